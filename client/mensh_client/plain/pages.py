"""What can be read at leisure: help, the hint card, the rules and the statistics."""

import re
from collections.abc import Sequence

from mensh_client.i18n.guide import hint_card, rules
from mensh_client.i18n.language import _, explain
from mensh_client.i18n.terms import face_name, in_tenths
from mensh_client.plain import commands
from mensh_client.plain.places import spell_card
from mensh_client.plain.reading import IF
from mensh_client.storage.results import Stats, trend
from mensh_protocol.game.options import Options

TREND_PARTS = 5


def command_lines(listed: Sequence[commands.Command]) -> list[str]:
    return [f"{_(command.help)}." for command in listed]


def help_lines() -> list[str]:
    cards = _(
        "A CARD of yours is its number, as in 3. Someone else's is their letter or name and "
        "the number, as in {card}. The first letters of a command are enough."
    )
    condition = _("“{snap} 3 {word} 7” snaps only if a 7 is still on top of the discard pile.")
    return [
        _("In a round:"),
        *command_lines(commands.IN_A_ROUND),
        cards.format(card=spell_card((1, 2), 0)),
        condition.format(snap=commands.named("snap").word, word=_(IF)),
        _("For the host:"),
        *command_lines(commands.FOR_THE_HOST),
        _("At any time:"),
        *command_lines(commands.ANY_TIME),
        _("An empty line repeats what you can do now."),
    ]


def hint_lines(options: Options) -> list[str]:
    return [f"{', '.join(map(face_name, faces))}: {text}" for faces, text in hint_card(options)]


def rule_lines() -> list[str]:
    """The Markdown without its marks, and a paragraph to a line."""
    text = re.sub(r"^\|[-| ]+\|\n|^#+ |\*\*", "", rules(), flags=re.MULTILINE)
    blocks = re.split(r"\n\n+(?:- )?|\n- |\n(?=\|)", text.strip())
    return [" ".join(block.split()).strip("| ").replace(" | ", ": ") for block in blocks]


def statistics_lines(stats: Stats) -> list[str]:
    lines = [explain(stats.problem)] if stats.problem else []
    if stats.mean_score is None:
        return [*lines, _("No rounds have been played yet.")]
    summary = _("Rounds: {rounds}. Wins: {wins}. Mean score: {mean}.")
    lines.append(
        summary.format(rounds=stats.rounds, wins=stats.wins, mean=in_tenths(stats.mean_score))
    )
    if stats.snaps:
        line = _("Right snaps: {right} of {all}.")
        lines.append(line.format(right=stats.right_snaps, all=stats.snaps))
    if stats.mean_reaction_ms is not None:
        lines.append(_("Mean reaction: {ms:.0f} ms.").format(ms=stats.mean_reaction_ms))
    if stats.knocks:
        line = _("Knocks that held: {held} of {all}.")
        lines.append(line.format(held=stats.knocks_held, all=stats.knocks))
    if stats.rounds > 1:
        lines.append(_("The trend of your score, oldest first; lower is better:"))
        lines += [_trend_line(run, mean) for run, mean in trend(stats.scores, TREND_PARTS)]
    return lines


def _trend_line(run: range, mean: float) -> str:
    if len(run) == 1:
        return _("Round {first}: {mean:.0f}.").format(first=run[0], mean=mean)
    return _("Rounds {first} to {last}: {mean}.").format(
        first=run[0], last=run[-1], mean=in_tenths(mean)
    )
