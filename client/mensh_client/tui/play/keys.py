"""Which key was meant, whatever the layout or Caps Lock, and whether it is only being held."""

from mensh_protocol.game.cards import Card

SEAT_KEYS = tuple("abcdef")
SLOT_KEYS = tuple("1234567890ghijklmnopqrtuvwxyz-=[];,.")
"""The digits work on their own; the others come after `s` or a seat's letter."""
ARROWS = ("left", "right", "up", "down")

_SAME_KEY = str.maketrans(
    "йцукенгшщзхїфівапролджєячсмитьбюыъэ{}:<>", "qwertyuiop[]asdfghjkl;'zxcvbnm,.s]'[];,."
)

REPEAT_DELAY = 0.7
"""The longest that keyboards wait before a held key begins to repeat."""
REPEAT_GAP = 0.15
DOUBLE_CLICK = 0.5


def key_name(key: str, character: str | None) -> str:
    """A printable key as its small Latin character; any other by Textual's name for it."""
    if character and character.isprintable() and not character.isspace():
        return character.lower().translate(_SAME_KEY)
    return key.removeprefix("shift+").lower().translate(_SAME_KEY)


def is_modifier(key: str) -> bool:
    """Some terminals report Shift or Caps Lock as a key press of its own."""
    return key.startswith(("left_", "right_", "iso_")) or key.endswith("_lock")


def card_keys(card: Card, me: int | None) -> str:
    """What to type for a card; nothing if only the arrows or the mouse reach it."""
    seat, slot = card
    if slot >= len(SLOT_KEYS):
        return ""
    key = SLOT_KEYS[slot]
    return key if seat == me and key.isdigit() else SEAT_KEYS[seat] + key


class Repeats:
    """Terminals report no key release, so a held key is told by its rhythm."""

    def __init__(self) -> None:
        self._key = ""
        self._at = 0.0
        self.is_held = False
        """The last key is surely being held down."""
        self.may_be_held = False
        """Or else it was pressed twice, quickly: the first repeat looks just the same."""

    def forget(self) -> None:
        self._key, self.is_held, self.may_be_held = "", False, False

    def press(self, key: str, now: float) -> None:
        gap = now - self._at if key == self._key and key not in ARROWS else float("inf")
        self.is_held = gap < REPEAT_GAP
        self.may_be_held = self.is_held or (gap < REPEAT_DELAY and not self.may_be_held)
        self._key, self._at = key, now
