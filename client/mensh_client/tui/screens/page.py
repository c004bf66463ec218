"""A screen that is one picture, drawn anew whenever its state changes."""

from typing import TypeVar

from textual import events, getters
from textual.app import ComposeResult
from textual.geometry import Offset
from textual.screen import Screen

from mensh_client.tui.art.canvas import Canvas
from mensh_client.tui.play.keys import DOUBLE_CLICK, key_name
from mensh_client.tui.screens.easel import Easel
from mensh_client.tui.shell import Shell
from mensh_client.tui.views.panels import draw_too_small
from mensh_protocol.game.cards import Card

Result = TypeVar("Result")


class Page(Screen[Result]):
    AUTO_FOCUS = ""
    app = getters.app(Shell)

    def __init__(self) -> None:
        super().__init__()
        self.easel = Easel()
        self.is_too_small = False
        self._is_stale = False
        self._last_press = (Offset(), float("-inf"))

    def draw(self, canvas: Canvas) -> None:
        raise NotImplementedError

    def press(self, key: str) -> None:
        """A key, or a click on something that stands for it."""

    def point(self, card: Card, at: Offset, is_right_button: bool) -> None:
        """A click on a card."""

    def compose(self) -> ComposeResult:
        yield self.easel

    def on_mount(self) -> None:
        self.app.restyled.subscribe(self, self._restyle)
        self._paint()

    def redraw(self) -> None:
        """Once, however much changes before the screen next has a moment."""
        if not self._is_stale:
            self._is_stale = True
            self.call_next(self._paint)

    def on_easel_resized(self) -> None:
        self._paint()

    def on_key(self, event: events.Key) -> None:
        if self.focused is not None and event.key != "escape":
            return
        key = key_name(event.key, event.character)
        # Nobody should make a move at a table that they cannot see.
        if not self.is_too_small or key == "q":
            self.press(key)
            self.redraw()

    def on_easel_pressed(self, event: Easel.Pressed) -> None:
        at, now = Offset(event.x, event.y), self.app.now()
        (last_at, last_time), self._last_press = self._last_press, (at, now)
        spot = self.easel.canvas.spot_at(*at)
        if isinstance(spot, tuple):
            self.point(spot, at, event.is_right_button)
        # The second half of a double click would land on whatever took the button's place.
        elif spot in ("left", "right") or at != last_at or now - last_time >= DOUBLE_CLICK:
            self.app.repeats.forget()
            if spot and not event.is_right_button:
                self.press(spot)
        self.redraw()

    def _restyle(self, _none: None) -> None:
        self._paint()
        self.easel.refresh()

    def _paint(self) -> None:
        self._is_stale = False
        palette = self.app.look.palette
        canvas = Canvas(*(self.easel.size or self.app.size), palette.on_page())
        self.is_too_small = draw_too_small(canvas, palette)
        if not self.is_too_small:
            self.draw(canvas)
        self.easel.show(canvas)
