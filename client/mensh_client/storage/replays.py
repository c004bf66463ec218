"""A finished round as one player saw it, and its file. docs/review.md gives the format."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from hashlib import sha256
from pathlib import Path
from typing import Literal, get_args

import msgspec

from mensh_client.i18n.narration import narrate
from mensh_client.session.events import Fairness, RoundChecked
from mensh_client.storage import results as stats
from mensh_protocol.game import events as ev
from mensh_protocol.game.audit import Mismatch, audit
from mensh_protocol.game.json_lines import happened_lines
from mensh_protocol.game.seat_view import SeatView
from mensh_protocol.game.text import printable
from mensh_protocol.support.errors import N_, Problem
from mensh_protocol.support.files import read_text, write_private

VERSION = 1
MAX_BYTES = 5_000_000

_PUBLIC_TYPES = {kind.__struct_config__.tag: kind for kind in get_args(ev.PublicEvent)}
_SECRET_TYPES = {kind.__struct_config__.tag: kind for kind in get_args(ev.Secret)}


@dataclass(frozen=True, slots=True)
class Replay:
    player: str
    round_log: tuple[ev.Happened, ...]
    """From the `players` right before the deal to `ended`."""
    fairness: Fairness
    played_at: datetime = field(default_factory=lambda: datetime.now(UTC))

    @property
    def seat(self) -> int | None:
        """None if the player only watched."""
        start = self.round_log[0].event
        return start.room.seat_of(self.player) if isinstance(start, ev.Players) else None


class _Header(msgspec.Struct):
    type: Literal["replay"]
    version: int
    player: str
    fairness: Fairness
    played_at: datetime


class _Line(msgspec.Struct):
    """What is needed to tell which kind of line this is."""

    type: str
    seq: int | None = None
    version: int = VERSION


def save(data_dir: Path, player: str, checked: RoundChecked, nameless: bool = False) -> Path:
    """Keep the round and count it in the statistics, once however often it is handed in."""
    replay = Replay(player, checked.round_log, checked.fairness)
    deal = b"".join(happened_lines(ev.Happened(0, start.event)) for start in replay.round_log[:2])
    round_id = sha256(deal + player.encode()).hexdigest()[:12]
    folder = data_dir / "replays"
    if earlier := next(folder.glob(f"*-{round_id}.jsonl"), None):
        return earlier
    path = folder / f"{replay.played_at.astimezone():%Y-%m-%d-%H%M%S}-{round_id}.jsonl"
    write_private(path, dump(replay))
    if replay.seat is not None and replay.fairness != "mismatch":
        result = stats.result_of(replay.round_log, replay.seat, round_id)
        stats.record(data_dir, msgspec.structs.replace(result, name="") if nameless else result)
    return path


def dump(replay: Replay) -> bytes:
    played_at = replay.played_at.replace(microsecond=0)
    header = _Header("replay", VERSION, replay.player, replay.fairness, played_at)
    return msgspec.json.encode(header) + b"\n" + b"".join(map(happened_lines, replay.round_log))


def load(path: Path) -> Replay:
    """Raises Problem, with the line, unless the file holds one whole round."""
    numbered = enumerate(read_text(path, MAX_BYTES).split("\n"), start=1)
    lines = [(number, line.strip()) for number, line in numbered if line.strip()]
    if not lines:
        raise Problem(N_("{path} is empty, so it is not a replay."), path=path)
    header = _read_header(path, *lines[0])
    round_log, line_of = _read_story(path, lines[1:])
    if not round_log or not isinstance(round_log[-1].event, ev.Ended):
        template = N_("{path}, line {line}: the replay stops before the round ends.")
        raise Problem(template, path=path, line=lines[-1][0])
    try:
        # A round that failed its check is worth opening too, if it can be followed at all.
        if header.fairness != "mismatch":
            audit(round_log, header.player)
        _follow(round_log)
    except Mismatch as mismatch:
        template = N_(
            "{path}, line {line}: the replay is damaged; this event, or a face shown right after "
            "it, does not follow from the shuffle and the rules."
        )
        raise Problem(template, path=path, line=line_of[mismatch.index]) from None
    return Replay(header.player, tuple(round_log), header.fairness, header.played_at)


def _read_header(path: Path, number: int, line: str) -> _Header:
    try:
        kind = msgspec.json.decode(line, type=_Line)
        if kind.type == "replay" and kind.version > VERSION:
            template = N_("{path} is a version {version} replay; update mensh to open it.")
            raise Problem(template, path=path, version=kind.version)
        return msgspec.json.decode(line, type=_Header)
    except (msgspec.DecodeError, RecursionError) as error:
        template = N_("{path}, line {line}: this is not the start of a mensh replay ({cause}).")
        raise Problem(template, path=path, line=number, cause=_cause(error)) from None


def _read_story(path: Path, lines: list[tuple[int, str]]) -> tuple[list[ev.Happened], list[int]]:
    """The story, and the line number of each of its events."""
    round_log: list[ev.Happened] = []
    line_of: list[int] = []
    for number, line in lines:
        try:
            seq, event = _decode(line)
        except (msgspec.DecodeError, RecursionError) as error:
            template = N_("{path}, line {line}: the replay is damaged ({cause}).")
            raise Problem(template, path=path, line=number, cause=_cause(error)) from None
        if isinstance(event, ev.Secret):
            if round_log:
                round_log[-1] = msgspec.structs.replace(
                    round_log[-1], secrets=(*round_log[-1].secrets, event)
                )
        elif seq is not None:
            if round_log and seq != round_log[-1].seq + 1:
                template = N_("{path}, line {line}: event {due} should come here, not {found}.")
                raise Problem(
                    template, path=path, line=number, due=round_log[-1].seq + 1, found=seq
                )
            round_log.append(ev.Happened(seq, event))
            line_of.append(number)
    return round_log, line_of


def _decode(line: str) -> tuple[int | None, ev.PublicEvent | ev.Secret]:
    head = msgspec.json.decode(line, type=_Line)
    if head.type in _PUBLIC_TYPES and head.seq is None:
        raise msgspec.ValidationError("Object missing required field `seq`")
    kind = _PUBLIC_TYPES.get(head.type) or _SECRET_TYPES.get(head.type)
    return head.seq, msgspec.json.decode(line, type=kind) if kind else ev.Unknown()


def _follow(round_log: list[ev.Happened]) -> None:
    """Raise Mismatch at the first event that cannot be shown, such as one for an empty seat."""
    view = SeatView()
    opening = (ev.Players, ev.Dealt)
    for index, happened in enumerate(round_log):
        if index < len(opening) and not isinstance(happened.event, opening[index]):
            raise Mismatch(index)
        try:
            narrate(happened.event, view.table, None)
            view.observe(happened)
        except (LookupError, ValueError):
            raise Mismatch(index) from None
        round, seated = view.table.round, view.table.room.names
        if round and not (len(round.names) == round.seats <= len(seated)):
            raise Mismatch(index)


def _cause(error: Exception) -> str:
    return printable(str(error))[:200]
