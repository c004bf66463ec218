"""The main screens as pictures. After a change: `pytest --snapshot-update`, and look at them."""

import pytest
from syrupy.extensions.single_file import SingleFileSnapshotExtension, WriteMode

from benchmarks.paint import key_to_paint
from mensh_client.session.events import RoundChecked
from mensh_client.storage.replays import save
from mensh_client.tui.screens.table import TableScreen
from scripts.screenshots import PICTURES, picture
from tests.client.tui.fakes import FakeConnector, FakeTable
from tests.client.tui.player import arriving, options_for
from tests.client.tui.svg import svg_of
from tests.pictures import NAMES, discard, draw, finished_round, knock, ready, snap, stacked

HANDS = ("3 7 ■ 1", "7 0 9 ●", "2 5 6 8", "1 4 ▲ 9", "3 3 5 8", "4 6 2 0")


class Svg(SingleFileSnapshotExtension):
    _file_extension = "svg"
    _write_mode = WriteMode.TEXT


@pytest.mark.parametrize("language", ["en", "uk"])
@pytest.mark.parametrize("size", [(80, 24), (140, 42)], ids=["80x24", "140x42"])
async def test_screens(snapshot, tmp_path, size, language):
    snapshot = snapshot.use_extension(Svg)
    table = FakeTable(NAMES, shuffler=stacked(*HANDS, deck="▲ 3"))
    for seed in range(12):
        round_log = tuple(finished_round(seed, seats=2, knock_rate=0.5).round_log(0))
        save(tmp_path, "id-0", RoundChecked(round_log, "verified", watched_live=True))

    async with arriving(FakeConnector(options_for(tmp_path), table, []), size, language) as me:

        async def check(name):
            await me.wait(0)
            assert svg_of(me.strips()) == snapshot(name=name)

        await me.until(lambda: me.app.screen.query("OptionList"))
        await check("entrance")
        await me.press("1")
        await me.until(lambda: isinstance(me.app.screen, TableScreen))
        await check("lobby")
        table.deal(first=0, ready=False)
        for seat in range(1, 6):
            table.move(seat, ready)
        await check("first-look")
        await me.press("space", "space", "x", "c", "2")
        await check("power")
        await me.press("3")
        table.move(1, draw, discard).wait(0.7)
        table.move(4, snap(4, 0)).move(3, snap(1, 2)).move(2, knock)
        await check("snaps")
        for seat in (3, 4, 5, 0, 1):
            table.move(seat, draw, discard)
        await check("result")
        await me.press("v", "n")
        await check("review")
        await me.press("escape", "m", "1", "escape", "i")
        await check("statistics-light")


async def test_the_readmes_picture_can_be_remade():
    assert "Olena" in await picture(*PICTURES["table.svg"])


async def test_each_key_of_the_benchmark_brings_a_paint():
    assert len(await key_to_paint(4)) == 4
