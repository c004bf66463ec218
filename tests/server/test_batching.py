import selectors
import socket
from types import SimpleNamespace

import pytest

from mensh_server import batching
from mensh_server.batching import MIN_TABLES, PAUSE, BatchingSelector


@pytest.mark.parametrize(
    ("tables", "waiting", "timeout", "pauses"),
    [
        (MIN_TABLES, b"", 0.001, [PAUSE]),
        (MIN_TABLES - 1, b"", 0.001, []),
        (MIN_TABLES, b"a move", None, []),
        (MIN_TABLES, b"", 0, []),
    ],
    ids=["busy", "few tables", "input is waiting", "a callback is waiting"],
)
def test_only_a_busy_server_with_no_work_pauses(monkeypatch, tables, waiting, timeout, pauses):
    slept = []
    monkeypatch.setattr(batching, "time", SimpleNamespace(sleep=slept.append))
    server, broker = socket.socketpair()
    with BatchingSelector() as selector, server, broker:
        selector.register(server, selectors.EVENT_READ)
        selector.count_tables = lambda: tables
        broker.sendall(waiting)
        assert len(selector.select(timeout)) == bool(waiting)
    assert slept == pauses
