"""Reads and writes a player's `Settings`."""

from pathlib import Path
from typing import Any

import msgspec

from mensh_client.storage.models import Settings
from mensh_protocol.game.text import clean_name, printable
from mensh_protocol.support.errors import N_, Problem
from mensh_protocol.support.files import read_text, write_private

VERSION = 1

# Release 0.1 ignores a settings.json that has any key but these. So what the game records by
# itself goes to a second file, and a newer setting is written only once the player changes it.
_RELEASED = ("name", "language", "theme", "animation", "bell", "ascii", "broker", "server", "table")
_PROGRESS = ("level", "tutorial_chapter", "tutorial_offered", "first_names")
_CASELESS = ("language", "theme", "keyboard", "level")


class SettingsFile:
    """Change `values`, then `save`. A file that cannot be read is never written over."""

    def __init__(self, data_dir: Path) -> None:
        self.path = data_dir / "settings.json"
        self.problem: Problem | None = None
        """Why something was not read or saved, for the player to see. The game goes on."""
        self._progress_path = data_dir / "progress.json"
        self._unreadable: set[Path] = set()
        self.values = Settings(**self._read(self._progress_path) | self._read(self.path))
        self._saved_progress = msgspec.json.encode(self._split()[1])

    def save(self) -> None:
        """Writes `values`. A failure sets `problem` and raises nothing."""
        chosen, progress = self._split()
        self._write(self.path, chosen)
        encoded = msgspec.json.encode(progress)
        if encoded != self._saved_progress and self._write(self._progress_path, progress):
            self._saved_progress = encoded

    def _split(self) -> tuple[dict[str, Any], dict[str, Any]]:
        values, defaults = msgspec.structs.asdict(self.values), Settings()
        progress = {key: values.pop(key) for key in _PROGRESS}
        chosen = {k: v for k, v in values.items() if k in _RELEASED or v != getattr(defaults, k)}
        return chosen, progress

    def _read(self, path: Path) -> dict[str, Any]:
        try:
            return _parse(read_text(path)) if path.exists() else {}
        except (OSError, ValueError, RecursionError, Problem) as error:
            self._unreadable.add(path)
            self.problem = Problem(
                N_("The settings in {path} are not used ({cause}); fix or delete that file."),
                path=path,
                cause=printable(str(error))[:200],
            )
            return {}

    def _write(self, path: Path, fields: dict[str, Any]) -> bool:
        if path in self._unreadable:
            return False
        content = msgspec.json.format(msgspec.json.encode({"version": VERSION, **fields}))
        try:
            write_private(path, content + b"\n")
        except Problem as problem:
            self.problem = problem
            return False
        return True


def _parse(text: str) -> dict[str, Any]:
    """Returns the settings that the text gives. Raises ValueError or Problem if one is wrong."""
    fields = msgspec.json.decode(text.strip() or "{}", type=dict[str, object])
    fields = {key.strip().lower(): value for key, value in fields.items()}
    version = msgspec.convert(fields.pop("version", VERSION), int, strict=False)
    if version > VERSION:
        raise ValueError(f"version {version} is from a newer mensh")
    for key in _CASELESS:
        if isinstance(choice := fields.get(key), str):
            fields[key] = choice.strip().lower()
    if unknown := sorted(fields.keys() - Settings.__struct_fields__):
        raise ValueError(f"unknown setting `{unknown[0]}`")
    settings = msgspec.convert(fields, Settings, strict=False)
    settings.name = clean_name(settings.name) if settings.name else None
    return {key: getattr(settings, key) for key in fields}
