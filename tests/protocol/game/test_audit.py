import pytest
from msgspec.structs import replace

from mensh_protocol.game import events as ev
from mensh_protocol.game.audit import Mismatch, audit
from mensh_protocol.game.dealer import Dealer
from mensh_protocol.game.shuffle import seeded_shuffle
from tests.pictures import Game, discard, draw, finished_round, knock, ready, room_of

SEED = bytes(32)


def short_round(shuffler=seeded_shuffle):
    game = Game(Dealer(shuffler), room_of(2), SEED).play(0, ready).play(1, ready)
    game.play(0, knock).play(1, draw, discard)
    while not game.dealer.can_reveal:
        game.play(1, game.moves(1)[0])
    game.reveal()
    return game


def trading(a, b):
    """A shuffler that is honest but for two places in the deck."""

    def shuffler(seed, salts):
        def shuffle(faces):
            deck = seeded_shuffle(seed, salts)(faces)
            assert deck[a] != deck[b]
            deck[a], deck[b] = deck[b], deck[a]
            return deck

        return shuffle

    return shuffler


def caught_at(story, player="id-0"):
    with pytest.raises(Mismatch) as caught:
        audit(story, player)
    return story[caught.value.index].event


def with_changed(story, kind, **changes):
    index = next(n for n, happened in enumerate(story) if isinstance(happened.event, kind))
    changed = replace(story[index], event=replace(story[index].event, **changes))
    return [*story[:index], changed, *story[index + 1 :]]


@pytest.mark.parametrize("seats", range(2, 7))
@pytest.mark.parametrize("knock_rate", [0.1, 0])
def test_an_honest_round_passes_for_every_player_and_for_a_spectator(seats, knock_rate):
    game = finished_round(seats, seats, snap_rate=0.3, knock_rate=knock_rate, powers="optional")
    for seat in [*range(seats), "spectator"]:
        assert audit(game.story(seat), f"id-{seat}") is None


def test_a_player_who_came_back_without_their_faces_still_passes():
    story = [replace(happened, secrets=()) for happened in short_round().story(1)]
    assert audit(story, "id-1") is None


def test_chat_pauses_and_held_discards_do_not_disturb_it():
    game = Game(Dealer(), room_of(2), SEED).play(0, ready).play(1, ready).play(0, knock)
    game.announce(ev.Paused(True), ev.Said("Taras", "hi"), ev.Paused(False), ev.Unknown())
    game.play(1, draw).announce(ev.Held(1))
    game.dealer.play(1, discard)
    while not game.dealer.can_reveal:
        game.play(1, game.moves(1)[0])
    game.reveal()
    assert audit(game.story(0), "id-0") is None


@pytest.mark.parametrize(
    ("place", "event"),
    [(0, ev.Dealt), (8, ev.Discarded), (7, ev.Ended)],
    ids=["a card that I saw", "the first draw", "a card that nobody saw"],
)
def test_a_stacked_deck_is_caught_where_it_first_shows(place, event):
    assert isinstance(caught_at(short_round(trading(place, 59)).story(0)), event)


def test_a_seed_other_than_the_promised_one_is_caught():
    story = with_changed(short_round().story(0), ev.Ended, seed="ab" * 32)
    assert isinstance(caught_at(story), ev.Ended)


def test_a_withheld_seed_is_caught():
    assert caught_at(with_changed(short_round().story(0), ev.Ended, seed=None)).seed is None


def test_a_salt_that_was_announced_but_not_used_is_caught():
    story = with_changed(short_round().story(0), ev.Dealt, salts=("11" * 32, None))
    assert isinstance(caught_at(story), ev.Dealt)


@pytest.mark.parametrize(
    ("kind", "changes"),
    [
        (ev.Ended, {"scores": (0, 99)}),
        (ev.Ended, {"winners": (0, 1)}),
        (ev.Turn, {"seat": 1}),
        (ev.Knocked, {"seat": 1}),
        (ev.Drew, {"seat": 7}),
        (ev.Dealt, {"seats": 6}),
    ],
)
def test_a_false_score_or_an_illegal_move_is_caught(kind, changes):
    assert isinstance(caught_at(with_changed(short_round().story(0), kind, **changes)), kind)


def test_no_event_can_be_left_out():
    story = finished_round(3, 3, snap_rate=0.3).story(0)
    for index in range(len(story)):
        with pytest.raises(Mismatch):
            audit(story[:index] + story[index + 1 :], "id-0")
