"""The server's output. A thread writes it, so a stopped terminal or a full pipe stops no game."""

import contextlib
import logging
import os
import queue
import sys
import threading
from typing import Self, TextIO

MAX_WAITING_LINES = 10_000
FLUSH_WAIT = 1.0
"""Seconds that stopping waits for output which nobody is reading."""


class ServerConsole(logging.Handler):
    """While it is entered, log records go to stderr through it. Past a backlog it drops lines."""

    def __init__(self) -> None:
        super().__init__()
        self.setFormatter(logging.Formatter("%(asctime)s %(message)s", "%H:%M:%S"))
        self._lines: queue.SimpleQueue[tuple[TextIO, str] | None] = queue.SimpleQueue()
        self._dropped = 0
        self._thread = threading.Thread(target=self._write_lines, daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        logging.getLogger().addHandler(self)
        return self

    def __exit__(self, *_: object) -> None:
        logging.getLogger().removeHandler(self)
        self._lines.put(None)
        self._thread.join(FLUSH_WAIT)

    def print(self, *lines: str) -> None:
        """Writes lines to stdout, in order with the log."""
        self._lines.put((sys.stdout, "\n".join(lines)))

    def emit(self, record: logging.LogRecord) -> None:
        if self._lines.qsize() >= MAX_WAITING_LINES:
            self._dropped += 1
            return
        if self._dropped:
            self._lines.put(
                (sys.stderr, f"lines dropped while output was blocked: {self._dropped}")
            )
            self._dropped = 0
        self._lines.put((sys.stderr, self.format(record)))

    def _write_lines(self) -> None:
        while line := self._lines.get():
            # The stream is None without a console, and fails once its terminal has closed.
            with contextlib.suppress(OSError, ValueError, AttributeError):
                _write(*line)


def _write(stream: TextIO, text: str) -> None:
    # Past the stream's buffer, whose lock Python needs in order to exit.
    raw = getattr(stream.buffer, "raw", stream.buffer)
    data = (text + "\n").replace("\n", os.linesep).encode(stream.encoding, "replace")
    while data and (written := raw.write(data)):
        data = data[written:]
