"""What the arena shows: a progress bar on standard error, then a table or JSON."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress
from rich.table import Column, Table
from rich.text import Text

from mensh_protocol.game.text import printable
from mensh_server.arena.contest import Contest
from mensh_server.arena.standings import CONFIDENCE, Standing


@contextmanager
def progress_bar(total: int) -> Iterator[Callable[[int], None]]:
    console = Console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task("Playing", total=total)
        yield lambda done: bar.update(task, completed=done)


def print_json(contest: Contest, standings: list[Standing]) -> None:
    players = [
        {
            "name": entrant.name,
            "win_rate": standing.win_rate,
            "mean_score": standing.mean_score,
            "win_rate_interval": standing.win_rate_interval,
            "mean_score_interval": standing.mean_score_interval,
        }
        for entrant, standing in zip(contest.entrants, standings, strict=True)
    ]
    print(json.dumps({"rounds": contest.rounds, "seed": contest.seed, "players": players}))


def print_table(contest: Contest, standings: list[Standing]) -> None:
    interval = f"{CONFIDENCE:.0%} interval"
    titles = ("wins", interval, "mean score", interval)
    figures = (Column(title, justify="right", no_wrap=True) for title in titles)
    table = Table(Column("player", overflow="fold"), *figures, box=None, pad_edge=False)
    for entrant, standing in zip(contest.entrants, standings, strict=True):
        scores = standing.mean_score_interval
        table.add_row(
            Text(printable(entrant.name)),
            f"{standing.win_rate:.1%}",
            "{:.1%} to {:.1%}".format(*standing.win_rate_interval),
            f"{standing.mean_score:.2f}",
            "{:.2f} to {:.2f}".format(*scores) if scores else "",
        )
    print(f"{contest.rounds:,} round{'s' * (contest.rounds > 1)}, seed {contest.seed}")
    Console().print(table)
