"""What all screens share: the player's preferences, the clock, and the keyboard's manners."""

import os
import sys
from collections.abc import Callable, Sequence
from typing import ClassVar

from textual import events
from textual.app import App
from textual.binding import Binding, BindingType
from textual.filter import LineFilter
from textual.signal import Signal
from textual.theme import Theme

from mensh_client.i18n.language import explain, speak, spoken
from mensh_client.options import ClientOptions
from mensh_client.storage.settings import SettingsFile
from mensh_client.tui.art.ascii import AsciiFilter
from mensh_client.tui.art.palette import COARSE_PALETTES, PALETTES, Look, Palette
from mensh_client.tui.play.keys import Repeats, is_modifier, key_name
from mensh_protocol.support.errors import Problem


class Shell(App[Problem | None]):
    CSS_PATH = "mensh.tcss"
    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+c,ctrl+q,ctrl+с,ctrl+й", "interrupt", priority=True, show=False)
    ]

    is_visitor = False
    """A guest in a browser, who must reach nothing of this computer but the game."""

    def __init__(
        self, client_options: ClientOptions, settings: SettingsFile, now: Callable[[], float]
    ) -> None:
        # Textual's own NO_COLOR still paints in greys, unless colours are left to the terminal.
        super().__init__(ansi_color=True if "NO_COLOR" in os.environ else None)
        self.client_options = client_options
        self.settings = settings
        self.now = now
        self.repeats = Repeats()
        self.restyled: Signal[None] = Signal(self, "restyled")
        self.is_ascii = client_options.ascii or settings.values.ascii or not _terminal_has_unicode()
        self.is_animated = settings.values.animation and not client_options.still
        self._ascii_filter = AsciiFilter()
        self._reported: Problem | None = None
        for name, palette in PALETTES.items():
            self.register_theme(_theme(name, palette))
        # Assigning to `theme` would have every stylesheet parsed twice before the first screen.
        self.set_reactive(App.theme, settings.values.theme)
        self.stylesheet.set_variables(self.get_css_variables())
        self.animation_level = "none"

    @property
    def look(self) -> Look:
        # With no terminal there is no limit to the colours.
        colours = "truecolor" if self.is_headless else self.console.color_system
        palettes = PALETTES if colours == "truecolor" else COARSE_PALETTES
        is_plain = self.is_ascii or self.no_color or colours not in ("truecolor", "256")
        return Look(palettes[self.settings.values.theme], outlines=is_plain)

    def get_line_filters(self) -> Sequence[LineFilter]:
        return [*super().get_line_filters(), *[self._ascii_filter] * self.is_ascii]

    async def on_event(self, event: events.Event) -> None:
        # It would take the focus from a question, and in a browser never give it back.
        if isinstance(event, events.AppBlur):
            return
        if isinstance(event, events.Key) and not event.is_forwarded:
            key = key_name(event.key, event.character)
            if is_modifier(key):
                return
            self.repeats.press(key, self.now())
            is_typing = self.focused is not None and self.focused.has_class("typing")
            if self.repeats.is_held and (key == "enter" or not is_typing):
                return
        await super().on_event(event)

    def action_interrupt(self) -> None:
        """At a table it asks first, as `q` does; pressed again it hangs up and keeps the seat."""
        if self.screen.has_class("asks-before-leaving"):
            self.screen.post_message(events.Key("q", "q"))
        elif not self.repeats.is_held:
            self.exit()

    def ring(self) -> None:
        if self.settings.values.bell:
            self.bell()

    def switch_language(self) -> None:
        self.settings.values.language = "uk" if spoken() == "en" else "en"
        speak(self.settings.values.language)
        self.remember()

    def switch_theme(self) -> None:
        self.settings.values.theme = "light" if self.theme == "dark" else "dark"
        self.theme = self.settings.values.theme
        self.remember()

    def switch_animation(self) -> None:
        self.settings.values.animation = self.is_animated = not self.is_animated
        self.remember()

    def switch_ascii(self) -> None:
        self.settings.values.ascii = self.is_ascii = not self.is_ascii
        self.remember()

    def switch_bell(self) -> None:
        self.settings.values.bell = not self.settings.values.bell
        self.remember()

    def remember(self) -> None:
        self.settings.save()
        self._report_settings()
        self.restyled.publish(None)

    def on_ready(self) -> None:
        if self.client_options.language and self.settings.values.language != spoken():
            self.settings.values.language = spoken()
            self.settings.save()
        self._report_settings()

    def _report_settings(self) -> None:
        if self.settings.problem is not self._reported and self.settings.problem:
            self._reported = self.settings.problem
            self.report(self._reported)

    def report(self, problem: Problem) -> None:
        self.notify(explain(problem), severity="warning", timeout=10, markup=False)


def _terminal_has_unicode() -> bool:
    encoding = getattr(sys.__stderr__, "encoding", None) or "utf-8"
    return encoding.lower().startswith("utf")


def _theme(name: str, palette: Palette) -> Theme:
    return Theme(
        name,
        primary=palette.gold,
        secondary=palette.faint,
        accent=palette.gold,
        warning=palette.gold,
        error=palette.bad,
        success=palette.good,
        foreground=palette.text,
        background=palette.page,
        surface=palette.bar,
        panel=palette.line,
        dark=palette.dark,
    )
