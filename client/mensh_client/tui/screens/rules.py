"""The keys and the rules, to read and scroll."""

from rich.markdown import Markdown
from rich.theme import Theme
from textual import events
from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.content import Content
from textual.widgets import Static

from mensh_client.i18n.guide import rules
from mensh_client.i18n.language import _
from mensh_client.tui.play.keys import key_name
from mensh_client.tui.screens.dialogs import Dialog


class RulesScreen(Dialog[None]):
    """Rich's Markdown in one widget: Textual's own holds up the game for most of a second."""

    def compose(self) -> ComposeResult:
        colours = self.app.current_theme
        styles = dict.fromkeys(("h1", "h2", "h3", "table.header"), f"bold {colours.accent}")
        styles |= dict.fromkeys(("table.border", "block_quote", "code"), f"{colours.secondary}")
        theme = Theme({f"markdown.{part}": style for part, style in styles.items()})
        self.app.console.push_theme(theme)
        with VerticalScroll(id="box") as box:
            box.border_title = Content(self._title)
            box.border_subtitle = Content(_("↑↓ scroll · Esc back"))
            yield Static(Markdown(self._text, hyperlinks=False))

    def on_unmount(self) -> None:
        self.app.console.pop_theme()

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
    rows = [(_("Key"), _("What it does")), ("-", "-"), *keys]
    table = "\n".join(f"| {key} | {meaning} |" for key, meaning in rows)
    return RulesScreen(_("Rules and keys"), "\n\n".join([rules(), "## " + _("Keys"), table]))
