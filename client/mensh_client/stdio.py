"""Standard input for an event loop, in the one way that works for pipes and consoles anywhere."""

import asyncio
import contextlib
import sys
import threading
from collections.abc import AsyncIterator, Iterator

from mensh_protocol.game.json_lines import MAX_MOVE_LINE

READ_AHEAD = 256


async def input_lines() -> AsyncIterator[bytes]:
    """Without their ends. A line past the limit is cut to one byte more than the limit."""
    loop = asyncio.get_running_loop()
    lines: asyncio.Queue[bytes | None] = asyncio.Queue()
    room = threading.Semaphore(READ_AHEAD)

    def pump() -> None:
        with contextlib.suppress(RuntimeError):
            for line in _lines():
                room.acquire()
                loop.call_soon_threadsafe(lines.put_nowait, line)
            loop.call_soon_threadsafe(lines.put_nowait, None)

    threading.Thread(target=pump, daemon=True).start()
    while (line := await lines.get()) is not None:
        room.release()
        yield line


def _lines() -> Iterator[bytes]:
    rest = b""
    # The raw file has no lock, so a thread that is blocked on it cannot hold up the exit.
    with contextlib.suppress(OSError, ValueError, AttributeError):
        while chunk := sys.stdin.buffer.raw.read(65536):  # type: ignore[union-attr]
            *whole, rest = (rest + chunk).split(b"\n")
            rest = rest[: MAX_MOVE_LINE + 1]
            yield from (line.removesuffix(b"\r")[: MAX_MOVE_LINE + 1] for line in whole)
    if rest:
        yield rest
