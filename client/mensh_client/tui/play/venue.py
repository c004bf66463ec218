"""What the screen must know about a table beyond its events."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from mensh_client.i18n.language import _
from mensh_client.tui.play.lines import Line

if TYPE_CHECKING:
    from mensh_client.tutorial import Lesson


@dataclass(frozen=True, slots=True)
class Venue:
    is_shared: bool = False
    """Other people can come, and the server may have other tables."""
    invitation: str | None = None
    is_hosted_here: bool = False
    lesson: "Callable[[], Lesson] | None" = None

    def welcome(self) -> list[Line]:
        lines = []
        if self.invitation:
            lines.append(Line(_("Friends join with: {command}").format(command=self.invitation)))
        if self.is_hosted_here:
            lines.append(Line(hosting_line(), "faint"))
        return lines


def hosting_line() -> str:
    return _("Your server stays up if you leave, and stops ten minutes after everyone has gone.")
