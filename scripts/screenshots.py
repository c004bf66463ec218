"""`python -m scripts.screenshots` remakes the README's pictures from the real app."""

import asyncio
import tempfile
from pathlib import Path

from tests.client.tui.svg import svg_of

from mensh_protocol.game import events as ev
from tests.client.tui.fakes import dealt
from tests.client.tui.player import sitting
from tests.pictures import discard, draw, look, replace, snap, swap

DOCS = Path(__file__).parents[1] / "docs"
PICTURES = {
    "table.svg": ("en", ("Olena", "Taras", "Iryna", "Max"), "Who took my two?"),
    "table.uk.svg": ("uk", ("Олена", "Тарас", "Ірина", "Максим"), "Хто забрав мою двійку?"),
}


async def picture(language, names, remark):
    hands = "3 9 ■ 1", "7 0 2 ●", "4 5 6 8", "1 4 ▲ 9"
    table = dealt(*hands, deck="3 ● 2 5 ▲", first=1, names=names, pace=1)
    with tempfile.TemporaryDirectory() as folder:
        async with sitting(table, Path(folder), (128, 40), language) as me:
            table.move(1, draw, replace(0), look(1, 3)).wait(2)
            table.move(2, draw, discard, swap((1, 2), (2, 3))).wait(2)
            table.table.dealer.announce(ev.Said(names[1], remark))
            await me.settle()
            await me.wait(5)
            table.move(3, draw, replace(1)).wait(0.84)
            table.move(2, snap(2, 0)).wait(0.4)
            table.move(1, snap(3, 3))
            await me.press("space", gap=0.6)
            return svg_of(me.strips())


def main():
    for name, round_log in PICTURES.items():
        (DOCS / name).write_text(asyncio.run(picture(*round_log)), encoding="utf-8")
        print(f"docs/{name}")


if __name__ == "__main__":
    main()
