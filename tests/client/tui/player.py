"""A person at the real app, who can only press, click, wait and look."""

import asyncio
from contextlib import asynccontextmanager

from textual import events
from textual._context import visible_screen_stack
from textual.geometry import Size

from mensh_client.i18n.language import speak
from mensh_client.options import ClientOptions
from mensh_client.tui.app import MenshApp
from mensh_client.tui.screens.table import TableScreen
from tests.client.tui.fakes import FakeConnector

PATIENCE = 30


class Player:
    def __init__(self, app, table, connector):
        self.app, self.table, self.connector = app, table, connector

    @property
    def canvas(self):
        return self.app.screen.easel.canvas

    def strips(self):
        with self.app._context():
            visible_screen_stack.set(self.app._background_screens)
            return self.app.screen._compositor.render_strips()

    @property
    def text(self):
        return "\n".join(strip.text for strip in self.strips())

    async def settle(self):
        """Until no message is left anywhere, which is surer than waiting for an idle CPU."""
        async with asyncio.timeout(PATIENCE):
            calm = 0
            while calm < 12 and self.app.is_running and not self.app._exit:
                await asyncio.sleep(0.002 if self._is_laying_out() else 0)
                calm = 0 if self._is_busy() else calm + 1

    def _is_laying_out(self):
        screen = self.app.screen
        return screen._layout_required or not screen.is_mounted or not screen.size

    def _is_busy(self):
        screens = self.app.screen_stack
        nodes = [self.app, *(node for s in screens for node in s.walk_children(with_self=True))]
        is_listening = self.app._connection is self.table
        is_ours = is_listening and not self.table.is_closed and not self.table.queue.empty()
        has_mail = any(node.message_queue_size or node._next_callbacks for node in nodes)
        return is_ours or has_mail or self._is_laying_out()

    async def until(self, condition):
        try:
            async with asyncio.timeout(PATIENCE):
                while not condition():
                    await asyncio.sleep(0.005)
        except TimeoutError:
            raise AssertionError(f"It never happened. The screen:\n{self.text}") from None
        await self.settle()

    async def sees(self, text):
        await self.until(lambda: text in self.text)

    async def wait(self, seconds):
        self.table.wait(seconds)
        await self.settle()
        self.app.restyled.publish(None)
        await self.settle()

    async def press(self, *keys, gap=0.8):
        for key in keys:
            self.table.wait(gap)
            await self.settle()
            character = {"space": " "}.get(key, key if len(key) == 1 else None)
            self.app.post_message(events.Key(key, character))
            await self.settle()

    async def type(self, text):
        await self.press(*("space" if key == " " else key for key in text), "enter", gap=0.2)

    async def paste(self, text):
        self.app.post_message(events.Paste(text))
        await self.press("enter")

    def where(self, target):
        """The middle of a card or of a key's button; else of those words on the screen."""
        spots = self.canvas.spots if hasattr(self.app.screen, "easel") else []
        for area, spot in reversed(spots):
            if spot == target:
                return area.x + area.width // 2, area.y + area.height // 2
        lines = enumerate(self.text.splitlines())
        return next((line.index(target), y) for y, line in lines if target in line)

    async def click(self, target, button=1, gap=0.8):
        self.table.wait(gap)
        await self.settle()
        await self.click_at(*self.where(target), button)

    async def click_at(self, x, y, button=1):
        for kind in (events.MouseDown, events.MouseUp):
            self.app.post_message(kind(None, x, y, 0, 0, button, False, False, False, x, y))
        await self.settle()

    async def resize(self, width, height):
        size = self.app._driver._size = Size(width, height)
        self.app.post_message(events.Resize(size, size))
        await self.until(lambda: self.app.screen.outer_size == size)


@asynccontextmanager
async def arriving(connector, size=(80, 24), language="en", is_visitor=False, replay=None):
    speak(language)
    app = MenshApp(connector, replay, now=connector.table.clock)
    app.is_visitor = is_visitor
    try:
        async with app.run_test(size=size, notifications=True):
            player = Player(app, connector.table, connector)
            await player.settle()
            yield player
    finally:
        speak("en")


def options_for(folder, **client_options):
    return ClientOptions(data_dir=folder, **{"name": "Olena", "still": True, **client_options})


@asynccontextmanager
async def sitting(table, folder, size=(80, 24), language="en", **client_options):
    async with arriving(
        FakeConnector(options_for(folder, **client_options), table), size, language
    ) as player:
        await player.until(lambda: isinstance(player.app.screen, TableScreen))
        yield player
