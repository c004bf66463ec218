"""Guests' folders: each browser's cookie names one, which holds its keys, settings and history."""

import contextlib
import os
import re
import shutil
import time
from collections.abc import Container
from hashlib import sha256
from pathlib import Path

MAX_FOLDERS = 1000
HISTORY_KEPT_SECONDS = 24 * 3600
"""However full the limit is, a guest who has played is kept for this long after a visit."""

_NAME = re.compile(r"[0-9a-f]{32}")


class GuestFolders:
    def __init__(self, data_dir: Path) -> None:
        self._root = data_dir / "guests"

    def of(self, token: str) -> Path:
        """Returns the folder of a cookie. Its name does not give the cookie away."""
        return self._root / sha256(token.encode()).hexdigest()[:32]

    def admit(self, folder: Path, in_use: Container[Path]) -> bool:
        """Notes a visit, and returns whether the folder exists or may be made.

        At the limit this deletes the folder that is missed least: one in which no round was
        played, or else the one with the shortest history. The longest unused goes first.
        """
        if folder.exists():
            with contextlib.suppress(OSError):
                os.utime(folder)
            return True
        others = [path for path in self._root.glob("*") if _NAME.fullmatch(path.name)]
        if len(others) < MAX_FOLDERS:
            return True
        cutoff, spare = time.time() - HISTORY_KEPT_SECONDS, []
        for other in others:
            with contextlib.suppress(OSError):
                history, last_visit = _history_size(other), other.stat().st_mtime
                if other not in in_use and (not history or last_visit < cutoff):
                    spare.append((history, last_visit, other))
        if spare:
            shutil.rmtree(min(spare)[2], ignore_errors=True)
        return bool(spare)


def _history_size(folder: Path) -> int:
    results = folder / "results.jsonl"
    return results.stat().st_size if results.exists() else 0
