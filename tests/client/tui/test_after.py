"""The review and the statistics."""

from mensh_client.session.events import RoundChecked
from mensh_client.storage.replays import Replay, save
from mensh_protocol.game import moves as mv
from tests.client.tui.fakes import FakeConnector, FakeTable, dealt
from tests.client.tui.player import arriving, options_for, sitting
from tests.pictures import discard, draw, finished_round, knock


def lost_round(me=0):
    """Olena sees her 3, lets a 3 go by, and knocks on far too much."""
    table = dealt("3 9 ■ 1", "7 0 2 1", deck="3 4", first=1, me=me, pace=1)
    table.move(1, draw, discard).wait(3)
    table.move(0, knock).move(1, draw, discard).wait(5)
    return table


async def test_the_review_shows_every_card_and_jumps_to_the_coachs_tips(tmp_path):
    async with sitting(lost_round(), tmp_path) as me:
        await me.press("v")
        assert "step 1 of" in me.text and "28 points" in me.text and "10 points" in me.text
        await me.press("n")
        assert "Coach" in me.text
        await me.press("end")
        assert "Taras wins" in me.text and "Deal verified" in me.text
        await me.click("left")
        assert "Taras wins" not in me.text
        await me.press("escape")
        assert "next round" in me.text


async def test_a_new_deal_brings_me_back_from_the_review(tmp_path):
    table = lost_round(me=1)
    async with sitting(table, tmp_path) as me:
        await me.press("v")
        table.move(0, mv.Start())
        await me.sees("Remember your two near cards")


async def test_a_deal_that_failed_its_check_is_shown_as_a_warning(tmp_path):
    table = lost_round()
    table.tell(RoundChecked(tuple(table.round_log), "mismatch", watched_live=True))
    async with sitting(table, tmp_path) as me:
        assert "Warning" in me.text and "verified" not in me.text


async def test_a_replay_opens_with_no_server(tmp_path):
    replay = Replay("id-0", tuple(finished_round(3, seats=6).round_log(0)), "verified")
    async with arriving(FakeConnector(options_for(tmp_path), FakeTable()), replay=replay) as me:
        await me.sees("step 1 of")
        await me.press("right", "l")
        assert "крок 2 з" in me.text and me.connector.calls == []


async def test_statistics_before_any_round_and_after_many(tmp_path):
    connector = FakeConnector(options_for(tmp_path, stats=True), FakeTable())
    async with arriving(connector) as me:
        await me.sees("No rounds yet")
    games = [finished_round(seed, seats=2, knock_rate=0.5) for seed in range(50)]
    for game in games:
        save(
            tmp_path, "id-0", RoundChecked(tuple(game.round_log(0)), "verified", watched_live=True)
        )
    async with arriving(connector) as me:
        await me.sees(f"{sum(0 in game.round.result.winners for game in games)} of 50")
        assert f"{sum(game.round.result.scores[0] for game in games) / 50:.1f}" in me.text
        assert "█" in me.text
