"""The hint card and the rules."""

from itertools import groupby

from mensh_client.i18n.language import _, spoken
from mensh_client.i18n.locales import LOCALE_DIR
from mensh_client.i18n.terms import points, power_line
from mensh_protocol.game.cards import FACES, Face
from mensh_protocol.game.options import Options


def hint_card(options: Options) -> list[tuple[tuple[Face, ...], str]]:
    """The faces in this table's deck, grouped by what they do and what they are worth."""

    def hint(face: Face) -> str:
        power, worth = power_line(face) or _("No power."), options.deck[face].points
        return power if str(worth) == face else f"{points(worth)}. {power}"

    in_play = [face for face in FACES if face in options.deck and options.deck[face].count]
    return [(tuple(faces), text) for text, faces in groupby(in_play, hint)]


def rules() -> str:
    """Markdown."""
    return (LOCALE_DIR / spoken() / "rules.md").read_text(encoding="utf-8")
