"""What is on the cards, and for how long."""

import pytest

from mensh_client.session.events import ContactChanged
from mensh_client.tui.play import stage
from mensh_client.tui.play.prompts import prompt_for
from mensh_client.tui.play.scene import Mark
from mensh_client.tui.play.sitting import Sitting
from mensh_protocol.game import events as ev
from mensh_protocol.game import moves as mv
from tests.client.tui.fakes import dealt
from tests.pictures import add_to, discard, draw, give, knock, look, ready, replace, snap, swap

HANDS = ("3 7 ■ 1", "7 0 9 ●", "2 5 6 8")


class Watcher:
    def __init__(self, table, animated=True):
        self.table, self.sitting = table, Sitting(table.player)
        self.sitting.animated = animated

    def scene(self, after=0.0):
        while not self.table.queue.empty():
            self.sitting.hear(self.table.queue.get_nowait(), self.table.clock())
        self.table.clock.now += after
        return self.sitting.scene(self.table.clock())

    @property
    def prompt(self):
        self.scene()
        return prompt_for(self.sitting, self.table.clock()).line.text


def watch(deck="", hands=HANDS, animated=True, **options):
    return Watcher(table := dealt(*hands, deck=deck, **options), animated), table


def test_my_first_two_cards_stay_up_until_i_am_ready():
    me, table = watch(ready=False)
    assert me.scene(after=50).faces == {(0, 0): "3", (0, 1): "7"}
    table.move(0, ready)
    assert me.scene().faces == {}


def test_a_drawn_card_stays_up_until_it_is_played_and_only_for_me():
    me, table = watch("4 2")
    table.move(0, draw)
    assert me.scene(after=50).drawn == "4"
    table.move(0, replace(0)).move(1, draw)
    assert (me.scene().drawn, me.scene().faces) == (None, {})


@pytest.mark.parametrize("animated", [True, False])
def test_a_card_that_i_look_at_shows_for_a_moment_and_is_never_in_the_log(animated):
    me, table = watch("8", animated=animated)
    table.move(0, draw, discard, look(1, 3))
    assert me.scene(after=stage.GLIMPSE - 0.1).faces == {(1, 3): "circle"}
    scene = me.scene(after=0.2)
    assert scene.faces == scene.aids == {}
    assert not any("circle" in line.text for line in scene.log)


def test_the_memory_aid_follows_a_card_that_i_have_seen():
    me, table = watch("●", memory_aid=True)
    table.move(0, draw, discard, swap((0, 1), (2, 3)))
    assert me.scene(after=50).aids == {(0, 0): "3", (2, 3): "7"}


@pytest.mark.parametrize(
    ("deck", "moves", "marks"),
    [
        ("4", [(1, draw), (1, replace(0))], {(1, 0): Mark("↓", 1)}),
        ("9", [(1, draw), (1, discard), (1, look(2, 1))], {(2, 1): Mark("◉", 1)}),
        ("0", [(1, draw), (1, discard), (1, add_to(2))], {(2, 4): Mark("+", 1)}),
        (
            "●",
            [(1, draw), (1, discard), (1, swap((0, 1), (2, 3)))],
            {(0, 1): Mark("⇄", 1), (2, 3): Mark("⇄", 1)},
        ),
        ("3", [(1, draw), (1, discard), (2, snap(0, 0))], {(0, 0): Mark("✓", 2)}),
        (
            "3",
            [(1, draw), (1, discard), (2, snap(0, 0)), (2, give(1))],
            {(0, 0): Mark("→", 2), (2, 1): Mark("→", 2)},
        ),
        (
            "3",
            [(1, draw), (1, discard), (2, snap(0, 1))],
            {(0, 1): Mark("✗", 2), (2, 4): Mark("+", 2)},
        ),
    ],
)
def test_every_event_is_marked_on_the_cards_with_no_animation_too(deck, moves, marks):
    me, table = watch(deck, first=1, animated=False)
    for seat, move in moves:
        table.move(seat, move)
    assert (me.scene().marks, me.scene().moving) == (marks, [])
    assert me.scene(after=stage.TRACE + 0.1).marks == {}


def test_a_wrongly_snapped_card_is_shown_to_all_for_a_moment():
    me, table = watch("3", first=1)
    table.move(1, draw, discard).move(2, snap(1, 2))
    assert me.scene().faces == {(1, 2): "9"}
    assert me.scene(after=stage.GLIMPSE).faces == {}


def test_nothing_that_i_see_depends_on_a_face_that_i_have_not_seen():
    def film(*hands, deck):
        me, table = watch(deck, hands, first=1)
        frames = []
        for move in (draw, replace(0), look(1, 2)):
            table.move(1, move)
            frames += [repr(me.scene(after=0.1)) for _frame in range(8)]
        return frames

    assert film("3 7 0 0", "7 0 0 0", deck="0") == film("3 7 ■ 9", "7 ■ ▲ 9", deck="■")


def finished(**options):
    me, table = watch("4 4", **options)
    table.move(0, knock).move(1, draw, discard).move(2, draw, discard)
    return me, table


def test_the_reveal_turns_the_knockers_cards_last_and_keeps_the_result_for_the_end():
    me, _table = finished()
    order = []
    while (scene := me.scene(after=0.05)).is_revealing:
        order += [card for card in scene.faces if card not in order]
        assert not any("wins" in line.text for line in [*scene.log, *scene.remarks])
    assert [seat for seat, _slot in order] == [1] * 4 + [2] * 4 + [0] * 4
    assert "Iryna wins" in scene.remarks[0].text and "Iryna wins" in scene.log[0].text
    assert "verified" in scene.remarks[1].text


def test_the_reveal_is_seen_even_if_a_seat_is_given_up_with_it():
    me, table = watch("4 4", me=2, animated=False)
    table.move(0, knock).move(1, draw, discard, mv.Leave()).move(2, draw, discard)
    scene = me.scene()
    assert len(table.public.room.seats) == 2
    assert (len(scene.faces), scene.me, me.sitting.in_lobby) == (12, 2, False)


def test_nothing_asks_for_a_timer_once_all_has_come_to_rest():
    me, table = finished()
    me.scene()
    assert me.sitting.next_change(table.clock()) is not None
    me.scene(after=10)
    assert me.sitting.next_change(table.clock()) is None


def test_the_past_is_not_acted_out_on_arrival():
    _me, table = watch("4")
    table.move(0, draw, replace(0))
    late = Sitting(table.player)
    for happened in table.round_log:
        late.hear(happened, 0)
    scene = late.scene(0)
    assert (scene.marks, scene.moving) == ({}, [])


def test_the_loser_of_a_race_is_told_the_margin():
    me, table = watch("7", first=1, pace=1)
    table.move(1, draw, discard)
    seen = table.public.seq
    table.wait(0.5)
    table.move(2, snap(1, 0))
    table.wait(0.06)
    table.play(snap(1, 0, seen))
    assert me.scene().remarks[0].text == "Iryna is 60 ms quicker than you."
    assert me.scene().captions[0] == "+0.06s"


def test_the_clock_is_mine_first_and_stops_in_an_outage():
    me, table = watch(ready=False, me=1)
    me.scene(after=15)
    assert me.sitting.clock(table.clock()) == (1, 45)
    table.tell(ContactChanged("no_broker"))
    assert "connection is lost" in me.prompt
    assert me.sitting.clock(table.clock()) is None


def test_a_player_is_told_if_the_deal_went_without_their_randomness():
    me, table = watch()
    table.table.dealer.announce(ev.Dealt(3, 0, (None, "0" * 64, "0" * 64)))
    table.settle()
    assert "too late for this shuffle" in me.scene().log[0].text


def test_the_prompt_says_what_a_newcomer_and_a_spectator_can_expect():
    me, table = watch(me=3)
    assert me.prompt == "You are watching. Olena is playing."
    table.table.seating.sit("id-3", "Max")
    table.settle()
    assert me.prompt == "You will be dealt in next round. Olena is playing."
