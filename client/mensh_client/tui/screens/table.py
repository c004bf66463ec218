"""At a table: news comes in and is shown; keys and clicks go out as moves."""

import asyncio

from textual import events
from textual.app import ComposeResult
from textual.geometry import Offset

from mensh_client.i18n.language import _
from mensh_client.session.connection import Connection
from mensh_client.session.events import Current, SessionEvent
from mensh_client.tui.art.canvas import Canvas
from mensh_client.tui.play.controls import Outcome
from mensh_client.tui.play.keys import DOUBLE_CLICK
from mensh_client.tui.play.prompts import objection_line
from mensh_client.tui.play.sitting import Sitting
from mensh_client.tui.play.venue import Venue
from mensh_client.tui.screens.alarm import Alarm
from mensh_client.tui.screens.dialogs import text_input
from mensh_client.tui.screens.errands import Errands, Parting
from mensh_client.tui.screens.page import Page
from mensh_client.tui.views.panels import clock_area
from mensh_client.tui.views.sitting import draw_clock, draw_sitting
from mensh_protocol.game import events as ev
from mensh_protocol.game import moves as mv
from mensh_protocol.game.cards import Card
from mensh_protocol.game.text import MAX_CHAT, printable
from mensh_protocol.support.errors import Problem

_SCROLLS = {"pageup": 3, "pagedown": -3}


class TableScreen(Page[None]):
    DEFAULT_CLASSES = "asks-before-leaving"

    def __init__(self, connection: Connection, venue: Venue) -> None:
        super().__init__()
        self.sitting = Sitting(connection.player)
        self.parting: asyncio.Future[Parting] = asyncio.get_running_loop().create_future()
        """Raises Problem if the place is lost for good."""
        self._connection = connection
        self._venue = venue
        self._errands = Errands(self.app, self.sitting, venue)
        self._chat = text_input(limit=MAX_CHAT)
        self._next_scene = Alarm(self, self.redraw)
        self._next_second = Alarm(self, self._tick)
        self._is_on_errand = self._may_be_my_turn = False
        self._before_shift = self.easel.canvas, float("-inf")

    def compose(self) -> ComposeResult:
        yield self.easel
        self._chat.display = False
        yield self._chat

    def on_mount(self) -> None:
        self.run_worker(self._listen())

    async def _listen(self) -> None:
        try:
            async for news in self._connection.events():
                self._hear(news)
        except Problem as problem:
            if not self.parting.done():
                self.parting.set_exception(problem)
        self._part("leave")

    def _hear(self, news: SessionEvent) -> None:
        sitting = self.sitting
        sitting.animated = self.app.is_animated
        sitting.hear(news, self.app.now())
        if isinstance(news, ev.Happened) and isinstance(news.event, ev.Dealt | ev.Turn):
            self._may_be_my_turn = True
        elif isinstance(news, Current) and self._may_be_my_turn:
            self._may_be_my_turn = False
            if sitting.controls.owed:
                self.app.ring()
                sitting.wants_lobby = False
                # A review or the statistics give way; a question that is being answered does not.
                if self.app.screen is not self and isinstance(self.app.screen, Page):
                    self.app.screen.dismiss()
        self.redraw()

    def _part(self, parting: Parting) -> None:
        if not self.parting.done():
            self.parting.set_result(parting)

    def draw(self, canvas: Canvas) -> None:
        now = self.app.now()
        draw_sitting(canvas, self.app.look, self.sitting, self._venue, now)
        if canvas.moves_cards_of(self.easel.canvas):
            self._before_shift = self.easel.canvas, now
        change = self.sitting.next_change(now)
        self._next_scene.set(None if change is None else change - now)
        self._wait_for_next_second(now)

    def _tick(self) -> None:
        """The clock repaints only itself."""
        if not self.is_too_small:
            now = self.app.now()
            draw_clock(self.easel.canvas, self.app.look, self.sitting, now)
            self.easel.refresh(clock_area(self.easel.canvas))
            self._wait_for_next_second(now)

    def _wait_for_next_second(self, now: float) -> None:
        _seat, left = self.sitting.clock(now) or (None, 0)
        self._next_second.set((left % 1 or 1) + 0.005 if left else None)

    def press(self, key: str) -> None:
        sitting = self.sitting
        if self._is_on_errand:
            return
        if self._chat.display:
            self._close_chat()
        elif sitting.shows_hints:
            sitting.shows_hints = self.app.repeats.may_be_held and key == "h"
        else:
            is_command = not sitting.controls.takes(key) and self._command(key)
            if not is_command and not self.app.repeats.may_be_held and sitting.is_current:
                self._carry_out(self._move_for(key))

    def point(self, card: Card, at: Offset, is_right_button: bool) -> None:
        now, (before, shifted_at) = self.app.now(), self._before_shift
        # A new card has just pushed this one under the pointer.
        if now - shifted_at < DOUBLE_CLICK and before.spot_at(*at) != card:
            return
        if self.sitting.has_stand_in:
            self._carry_out(mv.Back())
        else:
            self._carry_out(self.sitting.controls.click(card, now, is_right_button))

    def _command(self, key: str) -> bool:
        """Whether the key was one of those that are not moves."""
        sitting = self.sitting
        if self._errands.has(key):
            self._is_on_errand = True
            self.run_worker(self._run_errand(key))
        elif key == "t":
            self._open_chat()
        elif key == "h":
            sitting.shows_hints = True
        elif key == "l":
            self.app.switch_language()
        elif key == "o" or (key == "escape" and sitting.wants_lobby):
            sitting.wants_lobby = not sitting.in_lobby
        elif key == "escape" and sitting.stage.is_revealing(self.app.now()):
            sitting.stage.skip_reveal()
        elif key in _SCROLLS:
            sitting.journal.scroll(_SCROLLS[key])
        else:
            return False
        sitting.controls.cancel()
        return True

    def _move_for(self, key: str) -> Outcome:
        sitting = self.sitting
        if sitting.has_stand_in:
            return mv.Back()
        if key == "p" and not sitting.controls.takes(key):
            pause = mv.Resume() if sitting.table.room.paused else mv.Pause()
            return pause if sitting.may(pause) else None
        if key in ("space", "enter") and sitting.table.between_rounds:
            if self._venue.lesson:
                self._part("play_bots")
            return mv.Start() if sitting.may(mv.Start()) else None
        return None if sitting.in_lobby else sitting.controls.key(key)

    def _carry_out(self, outcome: Outcome) -> None:
        if isinstance(outcome, str):
            self.sitting.notify(lambda: objection_line(outcome), "bad", self.app.now())
        elif outcome is not None:
            self._connection.play(outcome)

    async def _run_errand(self, key: str) -> None:
        chosen = await self._errands.menu() if key == "m" else None
        outcome = None if key == "m" else await self._errands.run(key)
        self._is_on_errand = False
        if chosen:
            self.app.repeats.forget()
            self.press(chosen)
        elif isinstance(outcome, str):
            self._part(outcome)
        else:
            self._carry_out(outcome)
        self.redraw()

    def _open_chat(self) -> None:
        self._chat.placeholder = _("Say something, then Enter. Esc closes.")
        self._chat.display = True
        self.set_focus(self._chat)

    def _close_chat(self) -> None:
        self._chat.display = False
        self.set_focus(None)

    def on_key(self, event: events.Key) -> None:
        """Keys typed hard on the heels of `t`, or after a click, are still part of the chat."""
        if self._chat.display:
            self.set_focus(self._chat)
            if event.is_printable and event.character:
                self._chat.insert_text_at_cursor(event.character)

    def on_input_submitted(self) -> None:
        if text := printable(self._chat.value):
            self._connection.play(mv.Say(text))
        self._chat.clear()
        self._close_chat()

    def on_mouse_scroll_up(self) -> None:
        self.sitting.journal.scroll(1)
        self.redraw()

    def on_mouse_scroll_down(self) -> None:
        self.sitting.journal.scroll(-1)
        self.redraw()
