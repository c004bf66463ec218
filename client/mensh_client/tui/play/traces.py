"""What an event leaves on the cards, so that it can be followed without the log.

Only public events come here, so no mark or movement can depend on a hidden face.
"""

from typing import NamedTuple

from mensh_client.i18n.language import _
from mensh_client.tui.play.keys import SEAT_KEYS
from mensh_client.tui.play.scene import Mark, Place
from mensh_protocol.game import events as ev
from mensh_protocol.game.cards import Card, Face

LOOKED, SWAPPED, REPLACED, ADDED, GIVEN, RIGHT, WRONG = "◉⇄↓+→✓✗"


class Trip(NamedTuple):
    source: Place
    target: Place
    face: Face | None = None


def marks_of(event: ev.PublicEvent, active: int) -> dict[Card, Mark]:
    match event:
        case ev.Discarded(seat, _, int(slot)):
            return {(seat, slot): Mark(REPLACED, seat)}
        case ev.Looked(seat, card):
            return {card: Mark(LOOKED, seat)}
        case ev.Swapped(seat, cards):
            return dict.fromkeys(cards, Mark(SWAPPED, seat))
        case ev.Added(card, why):
            return {card: Mark(ADDED, active if why == "zero" else card[0])}
        case ev.Snapped(seat, card, _, correct):
            return {card: Mark(RIGHT if correct else WRONG, seat)}
        case ev.Gave(seat, slot, to):
            return dict.fromkeys([(seat, slot), to], Mark(GIVEN, seat))
    return {}


def caption_of(event: ev.PublicEvent) -> tuple[int, str] | None:
    """A seat, and a few characters for its frame about what it did."""
    match event:
        case ev.Discarded(seat, _, int(slot)):
            return seat, f"{REPLACED} #{slot + 1}"
        case ev.Looked(seat, card):
            return seat, f"{LOOKED} {_address(card)}"
        case ev.Swapped(seat, (one, other)):
            return seat, f"{_address(one)} {SWAPPED} {_address(other)}"
        case ev.Snapped(seat, card, _, correct, ms):
            time = "" if ms is None else " " + in_seconds(ms)
            return seat, f"{RIGHT if correct else WRONG} {_address(card)}{time}"
        case ev.Gave(seat, slot, to):
            return seat, f"#{slot + 1} {GIVEN} {_address(to)}"
        case ev.Outpaced(seat, _, ms):
            return seat, "+" + in_seconds(ms)
    return None


def trips_of(event: ev.PublicEvent) -> list[Trip]:
    match event:
        case ev.Drew():
            return [Trip("deck", "drawn")]
        case ev.Discarded(_, face, None):
            return [Trip("drawn", "pile", face)]
        case ev.Discarded(seat, face, int(slot)):
            return [Trip("drawn", (seat, slot)), Trip((seat, slot), "pile", face)]
        case ev.Swapped(_, (one, other)):
            return [Trip(one, other), Trip(other, one)]
        case ev.Added(card):
            return [Trip("deck", card)]
        case ev.Snapped(_, card, face, True):
            return [Trip(card, "pile", face)]
        case ev.Gave(seat, slot, to):
            return [Trip((seat, slot), to)]
        case ev.Reshuffled():
            return [Trip("pile", "deck")]
    return []


def _address(card: Card) -> str:
    return f"{SEAT_KEYS[card[0]]}{card[1] + 1}"


def in_seconds(ms: int) -> str:
    return _("{whole}.{hundredths:02}s").format(whole=ms // 1000, hundredths=ms % 1000 // 10)
