"""A player's record, from a ledger of one short line a round. No replay is opened for it."""

import codecs
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Annotated, TypeAlias

import msgspec

from mensh_protocol.game import events as ev
from mensh_protocol.game.table import PublicTable
from mensh_protocol.game.text import name_key
from mensh_protocol.support.errors import N_, Problem
from mensh_protocol.support.files import cause_of

VERSION = 1
LEDGER = "results.jsonl"

Figure: TypeAlias = Annotated[int, msgspec.Meta(gt=-(2**53), lt=2**53)]


class Result(msgspec.Struct, frozen=True, gc=False):
    version: int
    round: str
    name: str
    """Empty if the player had not given one yet. Such a round counts under every name."""
    won: bool
    score: Figure
    snaps: int
    right_snaps: int
    reactions_ms: tuple[Figure, ...]
    """Of the right snaps that answered a discard at once, not after a look or a swap."""
    knock_held: bool | None = None
    """None unless this player knocked."""


@dataclass(frozen=True, slots=True)
class Stats:
    rounds: int
    wins: int
    """A shared win counts as a win."""
    mean_score: float | None
    snaps: int
    right_snaps: int
    mean_reaction_ms: float | None
    knocks: int
    knocks_held: int
    scores: list[int]
    """Oldest first."""
    problem: Problem | None = None
    """Lines that could not be read. They are left in the file, and the rest still count."""


def result_of(round_log: Sequence[ev.Happened], seat: int, round_id: str) -> Result:
    """What a stand-in snapped for the player is left out; the score is theirs all the same."""
    table = PublicTable()
    snaps: list[ev.Snapped] = []
    reactions: list[int] = []
    is_fresh = False
    for happened in round_log:
        table.apply(event := happened.event)
        if isinstance(event, ev.Discarded | ev.Looked | ev.Swapped | ev.Paused):
            is_fresh = isinstance(event, ev.Discarded)
        elif isinstance(event, ev.Snapped) and event.seat == seat:
            if not table.room.seats[seat].plays_in_person:
                continue
            snaps.append(event)
            if event.correct and is_fresh and event.ms:
                reactions.append(event.ms)
    round = table.round
    assert round is not None and round.result is not None
    return Result(
        VERSION,
        round_id,
        round.names[seat],
        won=seat in round.result.winners,
        score=round.result.scores[seat],
        snaps=len(snaps),
        right_snaps=sum(snap.correct for snap in snaps),
        reactions_ms=tuple(reactions),
        knock_held=round.result.knock_held if round.knocker == seat else None,
    )


def record(data_dir: Path, result: Result) -> None:
    path = data_dir / LEDGER
    line = msgspec.json.encode(result) + b"\n"
    try:
        path.touch(mode=0o600)
        with path.open("a+b") as ledger:
            # A line that a power cut left unfinished must not spoil the next one.
            if ledger.seek(0, os.SEEK_END):
                ledger.seek(-1, os.SEEK_END)
                line = line if ledger.read(1) == b"\n" else b"\n" + line
            ledger.write(line)
    except OSError as error:
        template = N_("Cannot write {path}: {cause}.")
        raise Problem(template, path=path, cause=cause_of(error)) from None


def statistics(data_dir: Path, player_name: str | None) -> Stats:
    """With no name: all the rounds that were played from this folder."""
    results, problem = _read(data_dir / LEDGER)
    if player_name is not None:
        spellings = {result.name for result in results}
        mine = {name for name in spellings if name_key(name) in ("", name_key(player_name))}
        results = [result for result in results if result.name in mine]
    scores = [result.score for result in results]
    reactions = [ms for result in results for ms in result.reactions_ms]
    return Stats(
        rounds=len(results),
        wins=sum(result.won for result in results),
        mean_score=fmean(scores) if scores else None,
        snaps=sum(result.snaps for result in results),
        right_snaps=sum(result.right_snaps for result in results),
        mean_reaction_ms=fmean(reactions) if reactions else None,
        knocks=sum(result.knock_held is not None for result in results),
        knocks_held=sum(result.knock_held is True for result in results),
        scores=scores,
        problem=problem,
    )


def trend(scores: Sequence[int], parts: int) -> list[tuple[range, float]]:
    """The mean score over at most `parts` runs of rounds; rounds are numbered from 1."""
    parts = min(parts, len(scores))
    runs = [
        range(len(scores) * n // parts + 1, len(scores) * (n + 1) // parts + 1)
        for n in range(parts)
    ]
    return [(run, fmean(scores[run.start - 1 : run.stop - 1])) for run in runs]


def _read(path: Path) -> tuple[list[Result], Problem | None]:
    decoder = msgspec.json.Decoder(Result)
    results: dict[str, Result] = {}
    unread = []
    for number, line in enumerate(_lines(path), start=1):
        if not line.strip():
            continue
        try:
            result = decoder.decode(line)
        except (msgspec.DecodeError, UnicodeError, RecursionError):
            result = None
        if result and result.version <= VERSION:
            results.setdefault(result.round, result)
        else:
            unread.append(number)
    template = N_(
        "{path}, line {line}: damaged, or from a newer mensh. Lines left out of the count: {count}."
    )
    problem = Problem(template, path=path, line=unread[0], count=len(unread)) if unread else None
    return list(results.values()), problem


def _lines(path: Path) -> list[bytes]:
    """As bytes, so that a line which breaks off in mid-letter costs only itself."""
    try:
        return path.read_bytes().removeprefix(codecs.BOM_UTF8).splitlines()
    except FileNotFoundError:
        return []
    except OSError as error:
        template = N_("Cannot read {path}: {cause}.")
        raise Problem(template, path=path, cause=cause_of(error)) from None
