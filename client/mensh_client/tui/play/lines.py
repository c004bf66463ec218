"""Words on their way to the screen."""

from collections.abc import Callable
from typing import Literal, NamedTuple, TypeAlias

Tone: TypeAlias = Literal["plain", "faint", "mine", "good", "bad", "chat"]
Teller: TypeAlias = Callable[[], str]
"""Words that are put together when shown, in the language of that moment."""


class Line(NamedTuple):
    text: str
    tone: Tone = "plain"


class Chip(NamedTuple):
    """A key and what it does. A click on it presses the key."""

    key: str | None
    text: str
    keys: str = ""
    """What to show for a whole range of keys."""


class Prompt(NamedTuple):
    line: Line
    chips: list[Chip]
