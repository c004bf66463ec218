"""`replays/`: one file for each round, named by its local time and its id."""

import heapq
import os
import re
from collections.abc import Collection, Iterator
from datetime import datetime
from pathlib import Path

from mensh_client.storage import replays
from mensh_client.storage.models import Replay
from mensh_protocol.support.errors import Problem
from mensh_protocol.support.files import cannot_read, write_private

_FILE_NAME = re.compile(r"\d{4}-\d\d-\d\d-\d{6}-[0-9a-f]{12}\.jsonl")


def round_id_in(file_name: str) -> str:
    return file_name[-18:-6]


def file_name_for(played_at: datetime, round_id: str) -> str:
    return f"{played_at.astimezone():%Y-%m-%d-%H%M%S}-{round_id}.jsonl"


class ReplayFolder:
    """Each search is one pass over the names, and keeps only those that it returns."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def write(self, file_name: str, replay: Replay) -> None:
        write_private(self.path / file_name, replays.dump(replay))

    def outline(self, file_name: str) -> Replay | None:
        """Returns the first and last events of a replay, or None if it is damaged."""
        try:
            return replays.load_outline(self.path / file_name)
        except Problem:
            return None

    def search(self, round_ids: Collection[str], newest: int = 0) -> dict[str, str]:
        """Returns, by round id, the files of these rounds and of the `newest` latest ones."""
        found: dict[str, str] = {}
        latest = [""] * (newest or 1)
        for name in self._names():
            if round_id_in(name) in round_ids and _FILE_NAME.fullmatch(name):
                found[round_id_in(name)] = name
            if newest and name > latest[0] and _FILE_NAME.fullmatch(name):
                heapq.heapreplace(latest, name)
        return {round_id_in(name): name for name in latest if name} | found

    def newest(self, count: int) -> list[str]:
        """Returns the names of the latest files, newest first."""

        # A name is in local time, which goes back in autumn, so a few more are opened and compared.
        names = self.search((), count + 20).values()
        return sorted(names, key=self._saved_at, reverse=True)[:count]

    def oldest(self, count: int) -> dict[str, str]:
        """Returns, by round id, the names of the earliest files."""
        names = heapq.nsmallest(count, filter(_FILE_NAME.fullmatch, self._names()))
        return {round_id_in(name): name for name in names}

    def _saved_at(self, file_name: str) -> tuple[float, float]:
        """The header has whole seconds, and the file's own time changes when it is copied."""
        try:
            modified = (self.path / file_name).stat().st_mtime
        except OSError:
            return 0, 0
        outline = self.outline(file_name)
        return (
            outline.played_at.timestamp() if outline and outline.played_at else modified,
            modified,
        )

    def _names(self) -> Iterator[str]:
        try:
            with os.scandir(self.path) as entries:
                for entry in entries:
                    yield entry.name
        except (FileNotFoundError, NotADirectoryError):
            return
        except OSError as error:
            raise cannot_read(self.path, error) from None
