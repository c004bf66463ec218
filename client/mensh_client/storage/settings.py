"""What the client remembers between runs."""

from pathlib import Path
from typing import Literal

import msgspec

from mensh_client.i18n.translator import Language
from mensh_protocol.game.text import clean_name, printable
from mensh_protocol.support.errors import N_, Problem
from mensh_protocol.support.files import read_text, write_private

VERSION = 1


class Settings(msgspec.Struct, kw_only=True):
    version: int = VERSION
    name: str | None = None
    language: Language | None = None
    theme: Literal["dark", "light"] = "dark"
    animation: bool = True
    bell: bool = True
    ascii: bool = False
    broker: str | None = None
    server: str | None = None
    table: str | None = None
    """With `broker` and `server`: where the last game was."""


class SettingsFile:
    """Change `values`, then `save`. A file that cannot be read is never written over."""

    def __init__(self, data_dir: Path) -> None:
        self.path = data_dir / "settings.json"
        self.values = Settings()
        self.problem: Problem | None = None
        """For the player to see. It does not stop the game."""
        try:
            if self.path.exists():
                self.values = _parse(read_text(self.path))
        except (OSError, ValueError, RecursionError, Problem) as error:
            self.problem = Problem(
                N_("The settings in {path} are not used ({cause}); mend or delete that file."),
                path=self.path,
                cause=printable(str(error)),
            )

    def save(self) -> None:
        if self.problem:
            return
        try:
            write_private(self.path, msgspec.json.format(msgspec.json.encode(self.values)) + b"\n")
        except Problem as problem:
            self.problem = problem


def _parse(text: str) -> Settings:
    fields = msgspec.json.decode(text.strip() or "{}", type=dict[str, object])
    fields = {key.strip().lower(): value for key, value in fields.items()}
    for key in ("language", "theme"):
        if isinstance(choice := fields.get(key), str):
            fields[key] = choice.strip().lower()
    if unknown := sorted(fields.keys() - Settings.__struct_fields__):
        raise ValueError(f"unknown setting `{unknown[0]}`")
    settings = msgspec.convert(fields, Settings, strict=False)
    if settings.version > VERSION:
        raise ValueError(f"version {settings.version} is from a newer mensh")
    settings.name = clean_name(settings.name) if settings.name else None
    return settings
