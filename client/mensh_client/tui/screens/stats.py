"""My statistics."""

from mensh_client.storage.results import Stats, statistics
from mensh_client.tui.art.canvas import Canvas
from mensh_client.tui.screens.page import Page
from mensh_client.tui.shell import Shell
from mensh_client.tui.views.stats import draw_stats


class StatsScreen(Page[None]):
    def __init__(self, stats: Stats, name: str | None) -> None:
        super().__init__()
        self._stats = stats
        self._player = name

    def draw(self, canvas: Canvas) -> None:
        draw_stats(canvas, self.app.look.palette, self._stats, self._player)

    def press(self, key: str) -> None:
        if key == "l":
            self.app.switch_language()
        elif key in ("escape", "q") and self.is_active:
            self.dismiss()


def statistics_screen(app: Shell, name: str | None) -> StatsScreen:
    """Raises Problem if the record cannot be read at all."""
    stats = statistics(app.client_options.data_dir, name)
    if stats.problem:
        app.report(stats.problem)
    return StatsScreen(stats, name)
