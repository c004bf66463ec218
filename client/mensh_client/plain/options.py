"""The `options` and `set` commands. An option is named by its number or by a word of its label."""

import re
from pathlib import Path

from msgspec.structs import replace

from mensh_client.i18n.language import _
from mensh_client.i18n.terms import option_lines
from mensh_protocol.game.options import CHOICES, LIMITS, Options
from mensh_protocol.support.deckfile import read_deck
from mensh_protocol.support.errors import N_, Problem


def numbered_options(options: Options) -> list[str]:
    lines = enumerate(option_lines(options), start=1)
    return [f"{number}. {label}: {value}." for number, (label, value) in lines]


def changed_options(options: Options, typed: str) -> Options:
    which, *rest = typed.split(maxsplit=1) or [""]
    value = "".join(rest)
    labels = [f"{number} {label}" for number, (label, __) in enumerate(option_lines(options), 1)]
    index = int(which) - 1 if re.fullmatch("[1-7]", which) else _pick(which, labels)
    field = Options.__struct_fields__[index]
    if field in CHOICES:
        both = [replace(options, **{field: choice}) for choice in CHOICES[field]]
        if not value:
            return next(other for other in both if other != options)
        return both[_pick(value, [option_lines(other)[index][1] for other in both])]
    if field in LIMITS:
        return replace(options, **{field: _read_number(value, LIMITS[field])})
    return replace(options, custom_deck=read_deck(_read_path(value)) if value else None)


def _pick(typed: str, phrases: list[str]) -> int:
    """The one phrase in which these words begin a word."""
    start = re.compile(rf"(?<!\w){re.escape(typed)}", re.IGNORECASE)
    meant = [index for index, phrase in enumerate(phrases) if start.search(phrase)]
    if len(meant) != 1:
        raise Problem(N_("Choose one of: {choices}."), choices="; ".join(phrases))
    return meant[0]


def _read_number(typed: str, limit: int) -> int:
    if typed.casefold() in ("off", _("off")):
        return 0
    if not re.fullmatch(r"\d{1,9}", typed) or int(typed) > limit:
        raise Problem(N_("Give a number from 1 to {limit}, or 0 to turn it off."), limit=limit)
    return int(typed)


def _read_path(typed: str) -> Path:
    """No shell stands in between to take off quotes or to expand `~`."""
    path = Path(typed.strip("\"'"))
    return path.expanduser() if path.parts[:1] == ("~",) else path
