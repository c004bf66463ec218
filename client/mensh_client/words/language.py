"""The player's language. Call `_` when text is shown, never at import: it can change."""

import gettext
import locale
import re
import sys
from collections.abc import Mapping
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


def language_of_locale(environ: Mapping[str, str]) -> Language:
    """The first language that we speak among those that the system asks for, else English."""
    in_force = environ.get("LC_ALL") or environ.get("LC_MESSAGES") or environ.get("LANG")
    for wish in [*environ.get("LANGUAGE", "").split(":"), in_force or _windows_locale()]:
        code = re.split(r"[-_.@]", wish.strip().lower())[0]
        for language in LANGUAGES:
            if code == language:
                return language
    return "en"


def _windows_locale() -> str:
    """Windows keeps the display language out of the environment."""
    if sys.platform == "win32":
        import ctypes

        return locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")
    return ""
