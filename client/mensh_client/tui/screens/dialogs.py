"""Questions: a choice from a list, or a line of text. Esc, or a click outside, answers None."""

from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

from textual import events
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Input, OptionList, Static

from mensh_client.i18n.language import _, explain
from mensh_client.tui.play.keys import key_name
from mensh_protocol.support.errors import Problem

Answer = TypeVar("Answer")


class Dialog(ModalScreen[Answer | None], Generic[Answer]):
    """All text goes in as `Content`, so no name is ever read as markup."""

    def __init__(self, title: str, text: str = "", back: str | None = None) -> None:
        super().__init__()
        self._title, self._text = title, text
        self._back = back or _("back")

    def body(self) -> ComposeResult:
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        with Vertical(id="box") as box:
            if self.has_class("low"):
                box.styles.margin = (0, 0, max(0, self.app.size.height - 28) // 2, 0)
            box.border_title = Content(self._title)
            box.border_subtitle = Content(f"Esc {self._back}")
            if self._text:
                yield Static(Content(self._text), id="text")
            yield from self.body()

    def answer(self, answer: Answer | None) -> None:
        if self.is_active:
            self.dismiss(answer)

    def key_escape(self, event: events.Key) -> None:
        event.stop()
        self.answer(None)

    def on_click(self, event: events.Click) -> None:
        box = self.query_one("#box").region
        is_on_back = event.screen_y == box.bottom - 1
        is_beside = not box.contains_point(event.screen_offset) and not self.has_class("low")
        if event.chain == 1 and (is_on_back or is_beside):
            self.answer(None)


class Menu(Dialog[Answer]):
    """Each entry is a key that picks it (or ""), its text, and the answer."""

    def __init__(
        self,
        title: str,
        entries: Sequence[tuple[str, str, Answer]],
        text: str = "",
        start: int = 0,
        back: str | None = None,
    ) -> None:
        super().__init__(title, text, back)
        self._entries, self._start = entries, start

    def body(self) -> ComposeResult:
        prompts = [
            Content.assemble((f" {key:1}  ", "bold"), text) for key, text, _a in self._entries
        ]
        options = OptionList(*prompts)
        options.highlighted = self._start
        yield options

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.answer(self._entries[event.option_index][2])

    def on_key(self, event: events.Key) -> None:
        pressed = key_name(event.key, event.character)
        if pressed == "space":
            self.query_one(OptionList).action_select()
        for key, _text, answer in self._entries:
            if key == pressed:
                self.answer(answer)


class Ask(Dialog[Answer]):
    """`parse` raises Problem for text that will not do, and the question stays up."""

    def __init__(
        self,
        title: str,
        text: str,
        parse: Callable[[str], Answer],
        value: str = "",
        secret: bool = False,
        back: str | None = None,
    ) -> None:
        super().__init__(title, text, back)
        self._parse = parse
        self._input = text_input(value, secret=secret, limit=1000)

    def body(self) -> ComposeResult:
        yield self._input
        yield Static(id="error")

    def on_input_submitted(self, event: Input.Submitted) -> None:
        try:
            self.answer(self._parse(event.value))
        except Problem as problem:
            self.query_one("#error", Static).update(Content(explain(problem)))


def text_input(value: str = "", *, secret: bool = False, limit: int) -> Input:
    """It takes no control or direction character, even from a paste."""
    safe = "[^\x00-\x1f\x7f-\x9f\u200e\u200f\u202a-\u202e\u2066-\u2069]*"
    field = Input(value, password=secret, max_length=limit, restrict=safe, classes="typing")
    # A blink would wake an idle client twice a second.
    field.cursor_blink = False
    return field


def numbered(entries: Sequence[tuple[str, Answer]]) -> list[tuple[str, str, Answer]]:
    return [(str(n) if n < 10 else "", *entry) for n, entry in enumerate(entries, start=1)]
