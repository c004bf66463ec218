"""What a table can change about the rules. The defaults are the rules."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from mensh_protocol.game.cards import MAX_DECK, MIN_DECK, STANDARD_DECK, Deck, deck_size

GIVE_SECONDS = 10
MAX_CLOCK = 86_400
MAX_MATCH = 999


class Options(Struct, frozen=True, omit_defaults=True):
    custom_deck: Deck | None = None
    snaps: Literal["each", "first"] = "each"
    powers: Literal["compulsory", "optional"] = "compulsory"
    failed_knock: Literal[0, 10] = 0
    match: Annotated[int, Meta(ge=0, le=MAX_MATCH)] = 0
    """Rounds in a match; 0 plays single rounds with a tally of wins."""
    clock: Annotated[int, Meta(ge=0, le=MAX_CLOCK)] = 60
    """Seconds for a turn; 0 turns every clock off."""
    memory_aid: bool = False

    def __post_init__(self) -> None:
        if not MIN_DECK <= deck_size(self.deck) <= MAX_DECK:
            raise ValueError(f"a deck holds {MIN_DECK} to {MAX_DECK} cards")

    @property
    def deck(self) -> Deck:
        return STANDARD_DECK if self.custom_deck is None else self.custom_deck

    @property
    def give_clock(self) -> int:
        return min(self.clock, GIVE_SECONDS)


CHOICES: dict[str, tuple[Any, Any]] = {
    "snaps": ("each", "first"),
    "powers": ("compulsory", "optional"),
    "failed_knock": (0, 10),
    "memory_aid": (False, True),
}
"""The options that have two values, the default first."""
LIMITS = {"match": MAX_MATCH, "clock": MAX_CLOCK}
"""The options that are a number from 0 up to this."""
