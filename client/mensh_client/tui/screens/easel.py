"""The widget that shows a canvas, repainting only the cells that changed."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from operator import itemgetter

from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.geometry import Region
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from mensh_client.tui.art.canvas import Canvas, Cell, Pen


class Easel(Widget):
    @dataclass
    class Pressed(Message):
        x: int
        y: int
        is_right_button: bool

    class Resized(Message): ...

    def __init__(self) -> None:
        super().__init__()
        self.canvas = Canvas(0, 0, Pen("", ""))

    def show(self, canvas: Canvas) -> None:
        before, self.canvas = self.canvas, canvas
        if before.area != canvas.area:
            self.refresh()
            return
        pairs = enumerate(zip(before.rows, canvas.rows, strict=True))
        if changes := [_change(y, old, new) for y, (old, new) in pairs if old != new]:
            self.refresh(*changes)

    def render_line(self, y: int) -> Strip:
        if y >= self.canvas.area.height:
            return Strip.blank(self.size.width, self.rich_style)
        runs = groupby(self.canvas.rows[y], key=itemgetter(1))
        segments = [Segment("".join([text for text, _ in run]), _style(pen)) for pen, run in runs]
        return Strip(segments, self.canvas.area.width)

    def on_resize(self) -> None:
        self.post_message(self.Resized())

    def on_mouse_down(self, event: events.MouseDown) -> None:
        """Not a click: a snap should not wait for the button to come up."""
        self.post_message(self.Pressed(event.x, event.y, event.button == 3))

    def on_mouse_move(self, event: events.MouseMove) -> None:
        self.styles.pointer = "pointer" if self.canvas.spot_at(event.x, event.y) else "default"


def _change(y: int, old: list[Cell], new: list[Cell]) -> Region:
    columns = [x for x, cell in enumerate(new) if cell != old[x]]
    # One more on each side, so as not to cut a wide character in two.
    start, end = max(columns[0] - 1, 0), min(columns[-1] + 2, len(new))
    return Region(start, y, end - start, 1)


@lru_cache(maxsize=1024)
def _style(pen: Pen) -> Style:
    return Style(color=pen.ink, bgcolor=pen.paper, bold=pen.bold, reverse=pen.reverse)
