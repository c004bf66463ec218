"""The keys and the rules, to read and scroll."""

from textual import events
from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.content import Content
from textual.widgets import Markdown

from mensh_client.tui.play.keys import key_name
from mensh_client.tui.screens.dialogs import Dialog
from mensh_client.words.guide import rules
from mensh_client.words.language import _


class RulesScreen(Dialog[None]):
    def compose(self) -> ComposeResult:
        with VerticalScroll(id="box") as box:
            box.border_title = Content(self._title)
            box.border_subtitle = Content(_("↑↓ scroll · Esc back"))
            yield Markdown(self._text, open_links=False)

    def on_key(self, event: events.Key) -> None:
        if key_name(event.key, event.character) in ("?", "q"):
            self.answer(None)


def rules_screen() -> RulesScreen:
    keys = [
        (_("Space"), _("ready, draw, swap, deal")),
        ("1 2 3 4", _("one of your cards")),
        ("b 3", _("another player's card: their letter, then its number")),
        ("x", _("discard the drawn card; decline a swap or a power")),
        ("s 2 · s b 3", _("snap your own card, or another player's")),
        ("k y", _("knock")),
        ("← → ↑ ↓ Enter", _("walk over the lit cards, and choose one")),
        ("Esc", _("cancel a half-made choice")),
        (_("Click"), _("choose a lit card; with none lit, snap")),
        (_("Right click"), _("snap, at any time")),
        ("h t o l m", _("hint card, chat, table, language, menu")),
    ]
    table = "\n".join(f"- `{key}` {meaning}" for key, meaning in keys)
    return RulesScreen(_("Rules and keys"), "\n\n".join(["## " + _("Keys"), table, rules()]))
