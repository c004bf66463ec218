import re

import pytest

from mensh_client.i18n.guide import hint_card, rules
from mensh_client.i18n.terms import option_lines, points, power_line
from mensh_client.i18n.translator import LANGUAGES
from mensh_protocol.game.cards import FACES, STANDARD_DECK, DeckEntry
from mensh_protocol.game.options import Options
from mensh_protocol.game.powers import POWERS
from scripts.catalogues import ROOT
from tests.client.i18n.languages import speaking

ODD_DECK = STANDARD_DECK | {"0": DeckEntry(0, 0), "7": DeckEntry(5, -7), "square": DeckEntry(8, 15)}


def rules_in(language):
    with speaking(language):
        return rules()


@pytest.mark.parametrize(("language", "page"), [("en", "rules.md"), ("uk", "rules.uk.md")])
def test_the_docs_page_is_the_rules_in_the_game_and_one_link(language, page):
    text = (ROOT / "docs" / page).read_text("utf-8")
    assert text.rpartition("\n[")[0] == rules_in(language)


def test_both_languages_have_the_same_sections_rulings_and_numbers():
    def outline(text):
        return re.findall(r"^#+ |^- |^\| |^\*\*", text, re.MULTILINE), {*re.findall(r"\d+", text)}

    assert outline(rules_in("uk")) == outline(rules_in("en"))


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_rules_name_each_option_as_the_table_does(language):
    with speaking(language):
        for label, _value in option_lines(Options()):
            assert f"| {label} |" in rules()


def test_every_power_has_a_line():
    assert [face for face in FACES if power_line(face)] == list(POWERS)


def test_the_hint_card_groups_faces_that_do_the_same():
    assert [" ".join(faces) for faces, _text in hint_card(Options())] == [
        *("0", "1 2 3 4 5", "6 7", "8 9", "circle", "triangle", "square")
    ]


def test_the_hint_card_follows_the_tables_deck():
    hints = dict(hint_card(Options(custom_deck=ODD_DECK)))
    assert ("0",) not in hints
    assert hints["7",] == "-7 points. Look at one of your cards."


def test_every_option_is_shown_and_changes_only_its_own_line():
    changed = Options(ODD_DECK, "first", "optional", 10, 3, 0, True)
    assert option_lines(changed)[0][1] == "custom, 61 cards: 0 x0, 7 x5 (-7 points), square x8"
    for index, field in enumerate(Options.__struct_fields__):
        lines = option_lines(Options(**{field: getattr(changed, field)}))
        assert [n for n, line in enumerate(lines) if line not in option_lines(Options())] == [index]


def test_ukrainian_plurals():
    with speaking("uk"):
        said = ", ".join(map(points, [0, 1, 2, 5, 11, 14, 21, 22, -1]))
    assert said == "0 очок, 1 очко, 2 очки, 5 очок, 11 очок, 14 очок, 21 очко, 22 очки, -1 очко"
