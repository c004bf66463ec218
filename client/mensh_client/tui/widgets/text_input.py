"""A field for one line of text."""

from textual import events
from textual.widgets import Input

from mensh_protocol.game.text import is_safe, printable

_EDITING_KEYS = ("enter", "backspace", "delete", "left", "right", "home", "end")


class TextInput(Input):
    """Takes no control or direction character. A paste of many lines becomes one."""

    def on_mount(self) -> None:
        # A blink would wake an idle client twice a second.
        self.cursor_blink = False

    def check_consume_key(self, key: str, character: str | None) -> bool:
        return key in _EDITING_KEYS or super().check_consume_key(key, character)

    def on_paste(self, event: events.Paste) -> None:
        event.prevent_default().stop()
        text = event.text if is_safe(event.text) else printable(event.text)
        start, end = sorted(self.selection)
        room = (self.max_length or len(text)) - len(self.value) + end - start
        self.replace(text[: max(room, 0)], start, end)

    async def on_key(self, event: events.Key) -> None:
        """Handles these two in the order of typing; their bindings would run after later keys."""
        if event.key == "backspace":
            self.action_delete_left()
        elif event.key == "enter":
            await self.action_submit()
        else:
            return
        event.prevent_default().stop()
