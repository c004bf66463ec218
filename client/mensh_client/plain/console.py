"""Whole lines in and whole lines out: no cursor moves, no colour, nothing redrawn."""

import contextlib
import locale
import sys
from collections.abc import AsyncIterator
from io import StringIO

from mensh_protocol.game.text import printable


class Console:
    def __init__(self, lines: AsyncIterator[bytes]) -> None:
        self._lines = lines

    def say(self, *lines: str) -> None:
        """Raises EOFError if nobody reads the output any more."""
        try:
            for line in lines:
                print(printable(line), flush=True)
        except BrokenPipeError:
            # What could not be written would fail again in the flush at exit.
            with contextlib.suppress(BrokenPipeError):
                sys.stdout.close()
            sys.stdout = StringIO()
            raise EOFError from None

    def ring(self) -> None:
        if sys.stdout.isatty():
            print("\a", end="", flush=True)

    async def read(self) -> str:
        """Raises EOFError at the end of the input."""
        line = await anext(self._lines, None)
        if line is None:
            raise EOFError
        try:
            return line.decode("utf-8-sig").strip()
        except UnicodeDecodeError:
            return line.decode(locale.getencoding(), errors="replace").strip()

    async def ask(self, *lines: str) -> str:
        self.say(*lines)
        return await self.read()
