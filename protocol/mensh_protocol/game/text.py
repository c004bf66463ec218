"""Text that players write: names and chat, which other terminals show, and passwords."""

import unicodedata

from mensh_protocol.support.errors import N_, Problem

MAX_NAME = 32
MAX_CHAT = 200
MAX_PASSWORD = 128

_UNSAFE_CATEGORIES = {"Cc", "Cf", "Cs", "Zl", "Zp"}
# Persian, Indic scripts and emoji are spelled with these two.
_JOINERS = "\u200c\u200d"
# Fillers, the empty Braille cell and variation selectors: harmless, but they leave no ink.
_INKLESS = "\u034f\u115f\u1160\u2800" + "".join(map(chr, range(0xFE00, 0xFE10)))
_LOOKS_THE_SAME = str.maketrans("’ʼ", "''", _JOINERS + _INKLESS)


def _is_unsafe(character: str) -> bool:
    return unicodedata.category(character) in _UNSAFE_CATEGORIES and character not in _JOINERS


def is_safe(text: str) -> bool:
    """Whether the text is free of control, escape and direction characters."""
    return text.isprintable() or not any(map(_is_unsafe, text))


def printable(text: str) -> str:
    """The text on one line, less everything that a terminal would obey."""
    return "".join(c for c in " ".join(text.split()) if not _is_unsafe(c)).strip()


def name_key(name: str) -> str:
    """What two names have in common when people would take them for one."""
    folded = unicodedata.normalize("NFKC", name).casefold().translate(_LOOKS_THE_SAME)
    return " ".join(folded.split())


def clean_name(typed: str) -> str:
    """A player's, table's or server's name as it is kept and shown."""
    if not is_safe(typed):
        raise Problem(N_("A name cannot hold control or direction characters."))
    name = unicodedata.normalize("NFC", " ".join(typed.split()))
    if not name_key(name):
        raise Problem(N_("A name needs at least one visible character."))
    if len(name) > MAX_NAME:
        raise Problem(N_("A name can be at most {limit} characters long."), limit=MAX_NAME)
    return name


def require_safe(*texts: str) -> None:
    """For `__post_init__`: unsafe text cannot be decoded, whoever sent or stored it."""
    if not all(map(is_safe, texts)):
        raise ValueError("text holds control or direction characters")


def checked_password(typed: str) -> str:
    if len(typed) > MAX_PASSWORD:
        raise Problem(N_("A password can be at most {limit} characters long."), limit=MAX_PASSWORD)
    return typed
