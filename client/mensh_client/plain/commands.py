"""The commands. Each is known by the first word of its help line, in English or translated."""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from mensh_client.i18n.language import _
from mensh_protocol.game import moves as mv
from mensh_protocol.support.errors import N_, Problem


class Command(NamedTuple):
    help: str
    move: type[mv.Move] | None = None
    only_in_full: bool = False
    """What cannot be undone, or affects everyone, must not happen by a slip."""

    @property
    def name(self) -> str:
        return _first_word(self.help)

    @property
    def word(self) -> str:
        return _first_word(_(self.help))

    @property
    def usage(self) -> str:
        return _(self.help).partition(":")[0]


IN_A_ROUND = (
    # Translators: in these help lines the first word is the command that the player types.
    Command(N_("ready: you have memorised your two cards"), mv.Ready),
    Command(N_("draw: take the deck's top card"), mv.Draw),
    Command(N_("discard: throw the drawn card away"), mv.Discard),
    Command(N_("replace NUMBER: keep the drawn card in place of that one"), mv.Replace),
    Command(N_("look CARD: see that card, when a power allows"), mv.Look),
    Command(N_("swap CARD CARD: exchange them, when a power allows"), mv.Swap),
    Command(N_("keep: swap nothing after a square"), mv.Keep),
    Command(N_("add PLAYER: who takes a card after a 0"), mv.AddTo),
    Command(N_("skip: do not play a power, if the table allows"), mv.Skip),
    Command(N_("snap CARD: it matches the discard pile; at any moment"), mv.Snap),
    Command(N_("give NUMBER: fill the gap after snapping an opponent's card"), mv.Give),
    Command(N_("knock: instead of drawing, if your sum is 5 or less"), mv.Knock, True),
)
FOR_THE_HOST = (
    Command(N_("start: deal a round"), mv.Start, True),
    Command(N_("bot LEVEL: add a novice, regular or expert bot"), mv.AddBot),
    Command(N_("remove PLAYER: send that player or bot away"), mv.Remove, True),
    Command(N_("set OPTION VALUE: change an option, as in set 6 90"), mv.SetOptions),
    Command(N_("password WORD: lock the table; with no word, open it"), mv.SetPassword, True),
    Command(N_("pause: stop the game for everyone"), mv.Pause, True),
    Command(N_("resume: go on after a pause"), mv.Resume),
)
HELP = Command(N_("help: this list"))
LEAVE = Command(N_("leave: give up your seat and end the program"), only_in_full=True)
ANY_TIME = (
    Command(N_("table: who has which cards, the discard pile, whose turn it is")),
    Command(N_("say TEXT: write to everyone at the table"), mv.Say),
    Command(N_("hints: what each card does")),
    Command(N_("rules: the rules in full")),
    Command(N_("options: this table's options")),
    Command(N_("review: go through the last round with all cards face up")),
    Command(N_("stats: your results so far")),
    Command(N_("back: take your seat back from a stand-in"), mv.Back),
    Command(N_("language CODE: en for English, uk for Ukrainian")),
    HELP,
    LEAVE,
)
AT_A_TABLE = (*IN_A_ROUND, *FOR_THE_HOST, *ANY_TIME)
IN_A_REPLAY = (
    Command(N_("next: one step on; an empty line does the same")),
    Command(N_("previous: one step back")),
    Command(N_("go NUMBER: to that step")),
    Command(N_("advice: on to the coach's next remark")),
    Command(N_("cards: every card as it lies at this step")),
    HELP,
    Command(N_("done: close the replay")),
)


def named(name: str) -> Command:
    return next(command for command in (*AT_A_TABLE, *IN_A_REPLAY) if command.name == name)


def command_for(kind: type[mv.Move]) -> Command:
    return next(command for command in AT_A_TABLE if command.move is kind)


def recognise(
    line: str, commands: Sequence[Command], legal: Collection[type[mv.Move]] = ()
) -> tuple[Command, str]:
    """The command and the rest of the line. A word's start will do if it can mean one thing."""
    first, *rest = line.split(maxsplit=1)
    typed = "help" if first == "?" else first.casefold()
    exact = [command for command in commands if typed in (command.name, command.word)]
    begun = [c for c in commands if c.name.startswith(typed) or c.word.startswith(typed)]
    quick = [command for command in begun if not command.only_in_full]
    for meant in (exact, quick, [command for command in quick if command.move in legal]):
        if len(meant) == 1:
            return meant[0], "".join(rest)
    if begun:
        words = ", ".join(command.word for command in begun)
        raise Problem(N_("Type the whole word: {words}."), words=words)
    template = N_("There is no command “{typed}”. Type {help} for the list.")
    raise Problem(template, typed=first[:40], help=HELP.word)


def _first_word(help: str) -> str:
    return re.split("[ :]", help)[0]
