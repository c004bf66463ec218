"""Starting a server that outlives the client."""

import subprocess
import sys

import pytest

from mensh_client.connect.local_server import start_detached
from mensh_protocol.support.errors import Problem
from mensh_protocol.transport.ready import ReadyReport

CREATE_NO_WINDOW, DETACHED_PROCESS = 0x08000000, 0x8


async def test_on_windows_the_child_gets_no_console_window(tmp_path, monkeypatch):
    asked = {}

    def record(call, **options):
        asked.update(options)
        raise FileNotFoundError(2, "No such file")

    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.setattr(subprocess, "Popen", record)
    with pytest.raises(Problem, match="did not start: No such file"):
        await start_detached(["mensh_server"], tmp_path / "log", ReadyReport.find_in)
    assert asked["creationflags"] & (CREATE_NO_WINDOW | DETACHED_PROCESS) == CREATE_NO_WINDOW


async def test_a_child_that_fails_is_quoted(tmp_path):
    with pytest.raises(Problem, match=r"^The server did not start: .*pace is a number"):
        await start_detached(["mensh_server", "--pace=x"], tmp_path / "log", ReadyReport.find_in)


def test_only_the_line_of_json_means_ready():
    report = ReadyReport("abc", "localhost:1884")
    prose = 'The server “{"type":"ready"}” (id 123) is ready.\n{"server":"a"}\n[]\n'
    assert ReadyReport.find_in(prose + report.line()[:-1]) is None
    assert ReadyReport.find_in(f"{prose}{report.line()}\r\nmore\n") == report
