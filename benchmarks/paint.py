"""Key to paint at a six-seat table, for the benchmark."""

import asyncio
import tempfile
from itertools import cycle, islice
from pathlib import Path
from time import perf_counter

from textual import events

from tests.client.tui.fakes import dealt
from tests.client.tui.player import sitting
from tests.pictures import discard, draw

BETWEEN_KEYS = 0.04


async def key_to_paint(samples, size=(80, 24)):
    """Seconds from a key event to the terminal's bytes, for keys that light or dim many cards."""
    table = dealt(*["3 7 ■ 1"] * 6, deck="4", first=1, clock=0).move(1, draw, discard)
    times, painted = [], asyncio.Queue()
    with tempfile.TemporaryDirectory() as folder:
        async with sitting(table, Path(folder), size, still=False) as me:
            await me.wait(10)
            app = me.app

            def display(_screen, update):
                # With no terminal, Textual would skip this last step.
                if update is not None:
                    update.render_segments(app.console)
                    painted.put_nowait(perf_counter())

            app._display = display
            for key in islice(cycle(["s", "c", "escape"]), samples):
                await asyncio.sleep(BETWEEN_KEYS)
                while not painted.empty():
                    painted.get_nowait()
                start = perf_counter()
                app.post_message(events.Key(key, key if len(key) == 1 else None))
                times.append(await asyncio.wait_for(painted.get(), 30) - start)
    return times
