"""The features added since the first release, and which moves and rooms need them.

Clients and servers list the features that they support. A program of the first release lists
none. It skips fields and events that it does not know, which is harmless for most features. For
those in `CLIENT_FEATURES` it would fail to decode the table, or show the wrong game.
"""

from collections.abc import Collection
from typing import Literal, TypeAlias, get_args

from msgspec.structs import replace

from mensh_protocol.game import moves as mv
from mensh_protocol.game.options import Options
from mensh_protocol.game.room import Room, Seat

Feature: TypeAlias = Literal[
    "beginner", "powers_off", "score_limit", "handicaps",
    "pace", "rate_when_locked", "set_ready", "continue_match", "remove_spectator",
]  # fmt: skip

SUPPORTED: frozenset[Feature] = frozenset(get_args(Feature))
CLIENT_FEATURES: frozenset[Feature] = frozenset(
    {"beginner", "powers_off", "score_limit", "handicaps"}
)
"""Those that every client at a table must support. The rest concern only the server."""


def asked_of_server(move: mv.Move) -> frozenset[Feature]:
    """The features that a server must support to carry out this move."""
    match move:
        case mv.AddBot("beginner"):
            return frozenset({"beginner"})
        case mv.SetOptions(options):
            return _features_in(options)
        case mv.SetHandicap():
            return frozenset({"handicaps"})
        case mv.ContinueMatch(sheet):
            return _features_in(sheet.options, sheet.players).union(["continue_match"])
        case mv.SetReady():
            return frozenset({"set_ready"})
        case mv.RemoveSpectator():
            return frozenset({"remove_spectator"})
    return frozenset()


def needed_by(move: mv.Move) -> frozenset[Feature]:
    """The features that every client at the table must support before this move is played."""
    if isinstance(move, mv.SetHandicap) and not (move.memory_aid or move.head_start_ms):
        return frozenset()
    return asked_of_server(move) & CLIENT_FEATURES


def used_by(room: Room) -> frozenset[Feature]:
    """The features that a client must support to join this room."""
    return _features_in(room.options, (*room.seats, *room.absent)) & CLIENT_FEATURES


def as_meant(move: mv.Move, room: Room, supported: Collection[str]) -> mv.Move:
    """The move, changed so that it does not reset the options that its sender cannot see."""
    if not isinstance(move, mv.SetOptions):
        return move
    unseen = [name for name in ("pace", "rate_when_locked") if name not in supported]
    kept = {name: getattr(room.options, name) for name in unseen}
    return replace(move, options=replace(move.options, **kept))


def _features_in(options: Options, seats: Collection[Seat] = ()) -> frozenset[Feature]:
    in_use: dict[Feature, object] = {
        "beginner": any(seat.bot == "beginner" for seat in seats),
        "powers_off": options.powers == "off",
        "score_limit": options.score_limit,
        "handicaps": any(seat.memory_aid or seat.head_start_ms for seat in seats),
        "pace": options.pace != "normal",
        "rate_when_locked": options.rate_when_locked,
    }
    return frozenset(feature for feature, is_used in in_use.items() if is_used)
