"""`mensh-arena`."""

import argparse
import sys
from collections.abc import Callable, Sequence
from typing import NoReturn

import msgspec

from mensh_protocol.game.cards import MAX_SEATS, MIN_SEATS
from mensh_protocol.game.options import Options
from mensh_protocol.game.text import printable
from mensh_protocol.problem import Problem
from mensh_server.arena.contest import Contest
from mensh_server.arena.cores import all_cores, unwind_when_terminated
from mensh_server.arena.entrants import BUILT_IN, Entrant, parse_entrants
from mensh_server.arena.program import Forfeit

MAX_ROUNDS = 10_000_000
MAX_JOBS = 1024
MAX_TIMEOUT = 86_400
INTERRUPTED = 130


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {printable(message)}\n")


def whole_number(most: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not (text.isdecimal() and 1 <= int(text) <= most):
            raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 1 to {most:,}.")
        return int(text)

    return parse


def main(argv: Sequence[str] | None = None) -> int:
    args = _parser().parse_args(argv)
    entrants = tuple(e.at_even_tempo() if args.equal_reactions else e for e in args.players)
    contest = Contest(entrants, args.rounds, args.seed, args.options, args.timeout, args.stderr)
    # Every worker imports this module, and none of them needs rich.
    from mensh_server.arena import report

    unwind_when_terminated()
    try:
        with report.progress_bar(contest.rounds) as on_progress:
            standings = contest.play(args.jobs, on_progress)
    except (Forfeit, OSError) as failure:
        print(f"mensh-arena: {failure}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return INTERRUPTED
    (report.print_json if args.json else report.print_table)(contest, standings)
    return 0


def _parser() -> Parser:
    parser = Parser(
        prog="mensh-arena",
        description="Play bots against each other on a simulated clock, rotating seats.",
        epilog='Example: mensh-arena --players "expert,exec:python my_bot.py" --rounds 2000',
    )
    add = parser.add_argument
    add(
        "--players",
        required=True,
        type=_players,
        metavar="A,B",
        help=f"{MIN_SEATS} to {MAX_SEATS} of {', '.join(BUILT_IN)} and exec:COMMAND",
    )
    add("--rounds", type=whole_number(MAX_ROUNDS), default=2000, metavar="N", help="default: 2000")
    add("--seed", type=int, default=1, metavar="N", help="one seed, one result; default: 1")
    add("--json", action="store_true", help="print the result as JSON")
    add("--equal-reactions", action="store_true", help="every player snaps in 1 s")
    add(
        "--options",
        type=_options,
        default=Options(),
        metavar="JSON",
        help="""table options, such as '{"snaps": "first"}'""",
    )
    add(
        "--jobs",
        type=whole_number(MAX_JOBS),
        default=all_cores(),
        metavar="N",
        help="processes to play in; default: one for each core",
    )
    add(
        "--timeout",
        type=_seconds,
        default=10.0,
        metavar="SECONDS",
        help="how long a program may take to answer; default: 10",
    )
    add("--stderr", action="store_true", help="show what programs write to standard error")
    return parser


def _players(text: str) -> tuple[Entrant, ...]:
    try:
        entrants = parse_entrants(text)
    except Problem as problem:
        raise argparse.ArgumentTypeError(str(problem)) from None
    if not MIN_SEATS <= len(entrants) <= MAX_SEATS:
        raise argparse.ArgumentTypeError(
            f"A table seats {MIN_SEATS} to {MAX_SEATS} players, not {len(entrants)}."
        )
    return entrants


def _options(text: str) -> Options:
    try:
        fields = msgspec.json.decode(text, type=dict[str, object])
        if unknown := sorted(fields.keys() - Options.__struct_fields__):
            raise ValueError(f"{unknown[0]!r} is none of {', '.join(Options.__struct_fields__)}")
        return msgspec.convert(fields, Options)
    except (msgspec.DecodeError, ValueError, RecursionError) as error:
        raise argparse.ArgumentTypeError(f"These are not table options: {error}.") from None


def _seconds(text: str) -> float:
    try:
        if 0 < float(text) <= MAX_TIMEOUT:
            return float(text)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"{text!r} is not a time above 0 and up to {MAX_TIMEOUT:,} s.")
