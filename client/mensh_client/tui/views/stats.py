"""A player's record: four figures, and a chart of their scores."""

from math import ceil, floor

from textual.geometry import Region

from mensh_client.i18n.language import _, ngettext
from mensh_client.i18n.terms import in_tenths
from mensh_client.storage.results import Stats, trend
from mensh_client.tui.art.canvas import Canvas
from mensh_client.tui.art.palette import Palette
from mensh_client.tui.play.lines import Chip, Line, Prompt
from mensh_client.tui.play.traces import in_seconds
from mensh_client.tui.views import panels
from mensh_protocol.game.cards import KNOCK_LIMIT

_EIGHTHS = " ▁▂▃▄▅▆▇█"
_AXIS = 5


def draw_stats(canvas: Canvas, palette: Palette, stats: Stats, name: str | None) -> None:
    panels.draw_title(canvas, palette, [_("statistics"), name or ""], [Chip("escape", _("close"))])
    body = panels.body_of(canvas)
    canvas.fill(body, palette.on_felt())
    side = max(1, (body.width - 120) // 2)
    tiles, chart = body.shrink((1, side, 0, side)).split_horizontal(5)
    if stats.rounds:
        _draw_figures(canvas, palette, tiles, stats)
        _draw_chart(canvas, palette, chart.shrink((1, 1, 0, 1)), stats.scores)
        line = _("Knocks that held: {held} of {knocks}.")
        summary = line.format(held=stats.knocks_held, knocks=stats.knocks)
    else:
        summary = _("Finish a round, and it will be counted here.")
        canvas.centre(body, body.y + body.height // 2, _("No rounds yet."), palette.on_felt())
    panels.draw_prompt(canvas, palette, Prompt(Line(summary), [Chip("escape", _("close"))]))


def _draw_figures(canvas: Canvas, palette: Palette, area: Region, stats: Stats) -> None:
    def share(part: int, whole: int) -> tuple[str, str]:
        counts = _("{part} of {whole}").format(part=part, whole=whole)
        return f"{part / whole:.0%}" if whole else "–", counts

    rounds = ngettext("{count} round", "{count} rounds", stats.rounds)
    mean = in_tenths(stats.mean_score or 0)
    ms = stats.mean_reaction_ms
    figures = [
        (_("Wins"), *share(stats.wins, stats.rounds)),
        (_("Mean score"), mean, rounds.format(count=stats.rounds)),
        (_("Right snaps"), *share(stats.right_snaps, stats.snaps)),
        (_("Reaction"), in_seconds(round(ms)) if ms else "–", _("on average")),
    ]
    width = area.width // len(figures)
    for number, (label, figure, detail) in enumerate(figures):
        tile = Region(area.x + number * width, area.y, width, area.height)
        canvas.frame(tile, palette.on_felt(palette.line))
        inner = tile.shrink((1, 1, 1, 1))
        canvas.centre(inner, inner.y, label, palette.on_felt())
        canvas.centre(inner, inner.y + 1, figure, palette.on_felt(palette.gold, bold=True))
        canvas.centre(inner, inner.y + 2, detail, palette.on_felt(palette.faint))


def _draw_chart(canvas: Canvas, palette: Palette, area: Region, scores: list[int]) -> None:
    """A bar for each round, or for each run of rounds once there are too many."""
    faint = palette.on_felt(palette.faint)
    heading = _("Score by round: lower is better")
    area = panels.draw_heading(canvas, palette, area, heading, palette.felt)
    plot = area.shrink((1, 0, 2, _AXIS))
    runs = trend(scores, plot.width // 2)
    low = min(0, *(floor(mean) for _run, mean in runs))
    top = max(2 * KNOCK_LIMIT, *(ceil(mean) for _run, mean in runs))
    for y in range(plot.y, plot.bottom):
        canvas.text(plot.x - 1, y, "│", palette.on_felt(palette.line))
    canvas.text(plot.x - 1, plot.bottom, "╰" + "─" * plot.width, palette.on_felt(palette.line))
    for value, y in ((top, plot.y), ((top + low) // 2, plot.y + plot.height // 2)):
        canvas.text(area.x, y, f"{value:3}", faint)
    canvas.text(area.x, plot.bottom, f"{low:3}", faint)
    pitch = min(6, plot.width // len(runs))
    for number, (run, mean) in enumerate(runs):
        x = plot.x + 1 + number * pitch
        eighths = max(1, round((mean - low) / (top - low) * plot.height * 8))
        pen = palette.on_felt(palette.good if mean <= KNOCK_LIMIT else palette.seats[0])
        for level in range(ceil(eighths / 8)):
            block = _EIGHTHS[min(8, eighths - 8 * level)]
            canvas.text(x, plot.bottom - 1 - level, block * (pitch - 1), pen)
        if number % ceil((len(str(len(scores))) + 2) / pitch) == 0:
            canvas.text(x, plot.bottom + 1, str(run.start), faint)
