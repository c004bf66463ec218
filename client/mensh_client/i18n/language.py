"""The player's language. Call `_` when text is shown, never at import: it can change."""

import gettext

from mensh_client.i18n.locales import load_catalogue
from mensh_client.i18n.translator import Language
from mensh_protocol.support.errors import Problem

_language: Language = "en"
_catalogue = gettext.NullTranslations()


def speak(language: Language) -> None:
    global _language, _catalogue
    _language, _catalogue = language, load_catalogue(language)


def spoken() -> Language:
    return _language


def _(message: str) -> str:
    return _catalogue.gettext(message)


def ngettext(singular: str, plural: str, count: int) -> str:
    return _catalogue.ngettext(singular, plural, count)


def explain(problem: Problem) -> str:
    return _(problem.template).format(**problem.details)
