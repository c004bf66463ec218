"""The real client in a pseudo-terminal of 80×24, beside a Textual app with one label."""

import asyncio
import fcntl
import os
import pty
import select
import struct
import subprocess
import sys
import termios
import time

from benchmarks.figures import Row, cpu_seconds, median, ms, ratio, spread
from tests.processes import ENVIRONMENT, PATIENCE, command

LAUNCHES = 11
IDLE_SECONDS = 30
ONE_LABEL = """
from textual.app import App
from textual.widgets import Label

class One(App):
    def compose(self):
        yield Label("Low Five")

One().run()
"""


class Terminal:
    def __init__(self, *args):
        self._ours, theirs = pty.openpty()
        fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 24, 80, 0, 0))
        self.began = time.perf_counter()
        self.popen = subprocess.Popen(
            [str(arg) for arg in args],
            **dict.fromkeys(["stdin", "stdout", "stderr"], theirs),
            env=ENVIRONMENT | {"TERM": "xterm-256color"},
        )
        os.close(theirs)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.popen.kill()
        self.popen.wait()
        os.close(self._ours)

    def shows(self, text):
        """The seconds from the launch until this text is drawn."""
        drawn = b""
        while text.encode() not in drawn:
            assert select.select([self._ours], [], [], PATIENCE)[0], f"no {text!r} in {drawn!r}"
            drawn += os.read(self._ours, 65536)
        return time.perf_counter() - self.began

    def drain(self, seconds):
        end = time.perf_counter() + seconds
        while (left := end - time.perf_counter()) > 0:
            if select.select([self._ours], [], [], left)[0]:
                os.read(self._ours, 65536)


def _client(lab, *flags):
    return command("mensh-client"), "--lang", "en", "--data-dir", lab.folder / "screen", *flags


def launch(lab):
    lab.mosquitto(), lab.server()
    calls = {
        "label": ((sys.executable, "-c", ONE_LABEL), "Low Five"),
        "first": (_client(lab, "--name", "Olena", "--broker", lab.address), FIRST_SCREEN),
        "bots": (_client(lab, "--name", "Olena", "--bots", 2), CARDS_ARE_DEALT),
    }
    times = {name: [] for name in calls}
    for name in [*calls] * LAUNCHES:
        call, text = calls[name]
        with Terminal(*call) as terminal:
            times[name].append(terminal.shows(text))
        time.sleep(0.3)
    label = times["label"]
    for name, measure in [("first", "launch to the first screen"), ("bots", "`--bots 2` to cards")]:
        yield Row(measure, ms(median(times[name])), ms(median(label)), ratio(times[name], label))


def paint(lab):
    from benchmarks.paint import key_to_paint

    yield Row("key to paint, six seats", spread(asyncio.run(key_to_paint(300)), 0.95))


def idle(lab, broker):
    """A player who is thinking, with the turn clock counting down on the screen."""
    server, host = lab.server(), lab.client("Taras", plays=False)
    with Terminal(*_client(lab, "--name", "Olena", "--broker", lab.address)) as terminal:
        terminal.shows("Taras")
        host.send({"do": "start"})
        terminal.shows(CARDS_ARE_DEALT)
        terminal.drain(5)
        pids = terminal.popen.pid, server.popen.pid
        before = [cpu_seconds(pid) for pid in pids]
        terminal.drain(IDLE_SECONDS)
        shares = [(cpu_seconds(p) - b) / IDLE_SECONDS for p, b in zip(pids, before, strict=True)]
    yield Row(f"idle client, idle server, {broker}", "{:.2%}, {:.2%} of a core".format(*shares))


FIRST_SCREEN = "Get down to five"
CARDS_ARE_DEALT = "Remember your two"
