import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mensh_client.i18n.translator import LANGUAGES
from mensh_client.plain.commands import AT_A_TABLE, IN_A_REPLAY, recognise
from mensh_client.plain.describing import prompt_line
from mensh_client.plain.options import changed_options
from mensh_client.plain.pages import rule_lines, statistics_lines
from mensh_client.plain.places import read_cards
from mensh_client.plain.reading import read_move, spell
from mensh_client.storage.results import Stats
from mensh_protocol.game import moves as mv
from mensh_protocol.game.legal import owes_move
from mensh_protocol.game.options import Options
from mensh_protocol.support.errors import Problem
from tests.client.i18n.languages import speaking
from tests.pictures import deal, discard, draw, random_round

NAMES = ("Olena", "Мар’яна", "Player 2", "Player 21", "Bober", "a")


def typed(line, table, seat=0):
    return read_move(*recognise(line, AT_A_TABLE), table, seat)


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("commands", [AT_A_TABLE, IN_A_REPLAY])
def test_each_command_is_known_by_its_own_word_and_its_english_one(language, commands):
    with speaking(language):
        for command in commands:
            assert recognise(command.word.upper(), commands) == (command, "")
            assert recognise(f"{command.name}  a  b", commands) == (command, "a  b")


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_legal_move_can_be_typed_and_every_owed_one_is_asked_for(language):
    with speaking(language):
        for game in random_round(1, 3, snap_rate=0.2, powers="optional"):
            for seat in range(3):
                for move in game.moves(seat, mv.RoundMove)[:6]:
                    assert typed(spell(move, seat), game.table, seat) == move
                if owes_move(game.table, seat):
                    word = spell(game.moves(seat)[0], seat).split()[0]
                    assert word in prompt_line(game.table, seat)


@pytest.mark.parametrize(
    ("line", "legal", "name"),
    [("d", [mv.Draw], "draw"), ("d", [mv.Discard], "discard"), ("s", [mv.Snap], "snap"),
     ("t", [], "table"), ("?", [], "help")],
)  # fmt: skip
def test_the_start_of_a_word_means_the_move_that_is_open(line, legal, name):
    assert recognise(line, AT_A_TABLE, legal)[0].name == name


@pytest.mark.parametrize(
    ("line", "legal"),
    [("kno", [mv.Knock]), ("lea", []), ("star", [mv.Start]), ("s 3", [mv.Swap, mv.Snap])],
)
def test_a_slip_never_knocks_leaves_deals_or_turns_a_swap_into_a_snap(line, legal):
    with pytest.raises(Problem, match="whole word"):
        recognise(line, AT_A_TABLE, legal)


@pytest.mark.parametrize(
    ("text", "cards"),
    [
        ("3", [(0, 2)]),
        ("#12", [(0, 11)]),
        ("B3", [(1, 2)]),
        ("б 3", [(1, 2)]),
        ("a1", [(0, 0)]),
        ("мар'яна №3, 1", [(1, 2), (0, 0)]),
        ("bo 2 f4", [(4, 1), (5, 3)]),
        ("player 2 1", [(2, 0)]),
        ("Player 21 2 Player 2 3", [(3, 1), (2, 2)]),
    ],
)
def test_ways_to_name_cards(text, cards):
    with speaking("uk"):
        assert read_cards(text, NAMES, me=0) == cards


@pytest.mark.parametrize("text", ["b", "pl 1", "z1", "1234", "3 b"])
def test_an_unclear_card_is_not_guessed(text):
    with pytest.raises(Problem):
        read_cards(text, NAMES, me=0)


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("2", Options(snaps="first")),
        ("snaps first", Options(snaps="first")),
        ("powers skip", Options(powers="optional")),
        ("knock 10", Options(failed_knock=10)),
        ("5 3", Options(match=3)),
        ("clock off", Options(clock=0)),
        ("6 90", Options(clock=90)),
        ("Memory ON", Options(memory_aid=True)),
        ("memory off", Options()),
        ("deck", Options()),
    ],
)
def test_every_option_can_be_set(text, options):
    assert changed_options(Options(), text) == options


def test_a_deck_is_set_from_a_file(tmp_path):
    (path := tmp_path / "my deck.toml").write_text("square = { count = 8 }")
    assert changed_options(Options(), f'1 "{path}"').deck["square"].count == 8


@pytest.mark.parametrize("path", ["~nobody/deck.toml", "~/no such deck", "a\x00b", '""'], ids=ascii)
def test_a_deck_that_cannot_be_read_is_explained(path):
    with pytest.raises(Problem, match=r"Cannot read|not a TOML deck"):
        changed_options(Options(), f"deck {path}")


@pytest.mark.parametrize("text", ["", "8", "m", "snaps maybe", "clock", "clock -1", "match 1000"])
def test_a_bad_option_is_explained(text):
    with pytest.raises(Problem, match=r"Choose one of|Give a number"):
        changed_options(Options(), text)


@settings(max_examples=300)
@given(
    st.sampled_from([command for command in AT_A_TABLE if command.move not in (None, mv.Say)]),
    st.text() | st.text("ab 0129#,²٣~\x00"),
)
def test_any_text_after_a_command_is_a_move_or_a_problem(command, rest):
    game = deal("1 2 3 4", "1 2 3 4", deck="●").play(0, draw, discard)
    try:
        move = read_move(command, rest, game.table, 0)
    except Problem:
        return
    assert isinstance(move, command.move)


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_rules_are_read_out_without_markdown(language):
    with speaking(language):
        lines = rule_lines()
    assert len(lines) > 50
    assert not [line for line in lines if not line or {*line} & {*"*|\n"} or line[0] in "#-"]


def test_statistics_are_read_out_with_their_trend():
    stats = Stats(6, 2, 7.5, 4, 3, 1200.4, 2, 1, scores=[20, 9, 6, 5, 3, 2])
    assert statistics_lines(stats) == [
        "Rounds: 6. Wins: 2. Mean score: 7.5.",
        "Right snaps: 3 of 4.",
        "Mean reaction: 1200 ms.",
        "Knocks that held: 1 of 2.",
        "The trend of your score, oldest first; lower is better:",
        *("Round 1: 20.", "Round 2: 9.", "Round 3: 6.", "Round 4: 5.", "Rounds 5 to 6: 2.5."),
    ]
    with speaking("uk"):
        assert statistics_lines(stats)[0] == "Раундів: 6. Перемог: 2. Середні очки: 7,5."
