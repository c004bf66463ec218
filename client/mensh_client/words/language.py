"""The player's language. Call `_` when text is shown, never at import: it can change."""

import gettext
from pathlib import Path
from typing import Literal, TypeAlias, get_args

from mensh_protocol.problem import Problem

Language: TypeAlias = Literal["en", "uk"]
LANGUAGES: tuple[Language, ...] = get_args(Language)
LOCALE_DIR = Path(__file__).parent.parent / "locale"
DOMAINS = ("game", "screen")
"""`screen` holds the words of `tui/`, and `game` all others."""

_language: Language = "en"
_catalogue = gettext.NullTranslations()


def speak(language: Language) -> None:
    global _language, _catalogue
    _language, _catalogue = language, gettext.NullTranslations()
    for domain in DOMAINS:
        _catalogue.add_fallback(gettext.translation(domain, LOCALE_DIR, [language], fallback=True))


def spoken() -> Language:
    return _language


def _(message: str) -> str:
    return _catalogue.gettext(message)


def ngettext(singular: str, plural: str, count: int) -> str:
    return _catalogue.ngettext(singular, plural, count)


def explain(problem: Problem) -> str:
    return _(problem.template).format(**problem.details)
