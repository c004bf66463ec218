"""A replay as steps to page through, with every card face up."""

from collections.abc import Sequence
from dataclasses import dataclass

from mensh_client.i18n.translator import Translator
from mensh_client.presenter.wording.narration import narrate
from mensh_client.storage.models import Replay
from mensh_protocol.game import events as ev
from mensh_protocol.game.cards import Card, Face
from mensh_protocol.game.table import PublicTable


@dataclass(frozen=True, slots=True)
class ReviewStep:
    event: ev.PublicEvent
    table: PublicTable
    """As it stood after the event."""
    faces: dict[Card, Face]
    drawn: Face | None
    text: str


def review_steps(tr: Translator, replay: Replay) -> list[ReviewStep]:
    """Returns a step for each event that has a line in the log, from the deal to the reveal."""
    faces = _faces_by_tag(replay.round_log)
    table = PublicTable(seq=replay.round_log[0].seq - 1)
    steps = []
    for happened in replay.round_log:
        text = narrate(tr, happened.event, table, replay.seat)
        table.apply(happened.event)
        if text and (round := table.round):
            lying = {card: faces[tag] for card, tag in round.tags.items() if tag in faces}
            drawn = None if round.drawn is None else faces.get(round.drawn)
            steps.append(ReviewStep(happened.event, table.snapshot(), lying, drawn, text))
    return steps


def _faces_by_tag(round_log: Sequence[ev.Happened]) -> dict[int, Face]:
    """Returns every card that left the deck: each is turned up on the pile or at the reveal.

    So this needs no seed, and also shows a round whose seed did not match.
    """
    table = PublicTable()
    turned_up: dict[int | None, Face | None] = {}
    for happened in round_log:
        if round := table.round:
            match happened.event:
                case ev.Discarded(seat, face, slot):
                    turned_up[round.drawn if slot is None else round.tags.get((seat, slot))] = face
                case ev.Snapped(_, card, face):
                    turned_up[round.tags.get(card)] = face
                case ev.Ended(hands):
                    for seat, hand in enumerate(hands):
                        for slot, shown in enumerate(hand):
                            turned_up[round.tags.get((seat, slot))] = shown
        table.apply(happened.event)
    return {tag: face for tag, face in turned_up.items() if tag is not None and face}
