"""The command palette's entries: everything that the view offers."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, cast

from rich.text import Text
from textual.command import DiscoveryHit, Hit, Hits, Provider

if TYPE_CHECKING:
    from mensh_client.tui.app import MenshApp


class ViewCommands(Provider):
    """Labels go in as `Text`, since Textual's own provider would read a name as markup."""

    async def discover(self) -> Hits:
        for label, id in self._commands():
            yield DiscoveryHit(self._display(label, id), partial(self._app.action_act, id), label)

    async def search(self, query: str) -> Hits:
        matcher = self.matcher(query)
        hits = [
            Hit(score, self._display(label, id), partial(self._app.action_act, id), label)
            for label, id in self._commands()
            if (score := matcher.match(label))
        ]
        # Left with no hit, Textual would say so in English.
        nothing = Text(self._app.context.tr("There is no such command here."), "dim")
        for hit in hits or [Hit(1, nothing, lambda: None)]:
            yield hit

    @property
    def _app(self) -> "MenshApp":
        return cast("MenshApp", self.app)

    def _commands(self) -> Iterator[tuple[str, str]]:
        for action in [*self._app.offers.actions.values(), self._app.key_editor.entry()]:
            if label := action.label[:1].upper() + action.label[1:]:
                yield ": ".join(filter(None, [label, action.value])), action.id

    def _display(self, label: str, id: str) -> Text:
        return Text.assemble(label, "  ", (self._app.offers.key_label(id), "dim"))
