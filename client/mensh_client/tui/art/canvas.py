"""A grid of cells to draw on, which remembers what can be clicked where."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from rich.cells import cell_len, get_character_cell_size
from textual.content import Content
from textual.geometry import Region

from mensh_protocol.game.cards import Card


class Pen(NamedTuple):
    ink: str
    paper: str
    bold: bool = False
    reverse: bool = False


Cell: TypeAlias = tuple[str, Pen]
"""A wide character is followed by a cell with no text."""
Sprite: TypeAlias = Sequence[Sequence[Cell]]
Spot: TypeAlias = Card | str
"""What a click lands on: a card, or something that stands for a key."""

THIN = "╭─╮│╰╯"
HEAVY = "┏━┓┃┗┛"
DOUBLE = "╔═╗║╚╝"

# Terminals disagree on how wide these make their neighbours.
_UNDRAWN = str.maketrans("", "", "\u200d\ufe0f")


@lru_cache(maxsize=2048)
def cells(text: str, pen: Pen) -> tuple[Cell, ...]:
    glyphs: list[str] = []
    for character in text.translate(_UNDRAWN):
        if size := get_character_cell_size(character):
            glyphs += [character, ""][:size]
        elif glyphs:
            glyphs[-1 if glyphs[-1] else -2] += character
    return tuple((glyph, pen) for glyph in glyphs)


def width_of(text: str) -> int:
    return cell_len(text.translate(_UNDRAWN))


def shorten(text: str, width: int) -> str:
    if width_of(text) <= width:
        return text
    while text and width_of(text) >= width:
        text = text[:-1]
    return text + "…" if width > 0 else ""


@lru_cache(maxsize=1024)
def wrap(text: str, width: int) -> tuple[str, ...]:
    lines = Content(text.translate(_UNDRAWN)).wrap(max(width, 2))
    return tuple(line.plain.rstrip() for line in lines)


class Canvas:
    """Whatever is drawn past an edge is cut off."""

    def __init__(self, width: int, height: int, pen: Pen) -> None:
        self.area = Region(0, 0, width, height)
        self.rows: list[list[Cell]] = [[(" ", pen)] * width for _ in range(height)]
        self.spots: list[tuple[Region, Spot]] = []

    def put(self, x: int, y: int, run: Sequence[Cell]) -> None:
        start, end = max(x, 0), min(x + len(run), self.area.width)
        if start >= end or not 0 <= y < self.area.height:
            return
        row = self.rows[y]
        cuts_left = not row[start][0] and start > 0
        row[start:end] = run[start - x : end - x]
        # Half a wide character would shift the rest of its line.
        if cuts_left:
            row[start - 1] = (" ", row[start - 1][1])
        if not row[start][0]:
            row[start] = (" ", row[start][1])
        if end < len(row) and not row[end][0]:
            row[end] = (" ", row[end][1])
        if end - x < len(run) and not run[end - x][0]:
            row[end - 1] = (" ", row[end - 1][1])

    def text(self, x: int, y: int, text: str, pen: Pen, width: int | None = None) -> int:
        """Returns the column after the text."""
        run = cells(text if width is None else shorten(text, width), pen)
        self.put(x, y, run)
        return x + len(run)

    def centre(self, area: Region, y: int, text: str, pen: Pen) -> None:
        text = shorten(text, area.width)
        self.text(area.x + (area.width - width_of(text)) // 2, y, text, pen)

    def paragraph(self, area: Region, text: str, pen: Pen, centred: bool = False) -> Region:
        """Returns what is left of the area below the text."""
        lines = wrap(text, area.width)[: max(area.height, 0)]
        for y, line in enumerate(lines, area.y):
            if centred:
                self.centre(area, y, line, pen)
            else:
                self.text(area.x, y, line, pen)
        return area.shrink((len(lines), 0, 0, 0))

    def stamp(self, x: int, y: int, sprite: Sprite) -> None:
        for offset, run in enumerate(sprite):
            self.put(x, y + offset, run)

    def fill(self, area: Region, pen: Pen) -> None:
        self.stamp(area.x, area.y, [[(" ", pen)] * area.width] * area.height)

    def frame(self, area: Region, pen: Pen, lines: str = THIN) -> None:
        top_left, across, top_right, down, bottom_left, bottom_right = tuple(lines)
        span = across * (area.width - 2)
        self.text(area.x, area.y, top_left + span + top_right, pen)
        self.text(area.x, area.bottom - 1, bottom_left + span + bottom_right, pen)
        side = ((down, pen),)
        for y in range(area.y + 1, area.bottom - 1):
            self.put(area.x, y, side)
            self.put(area.right - 1, y, side)

    def offer(self, area: Region, spot: Spot) -> None:
        self.spots.append((area, spot))

    def moves_cards_of(self, earlier: "Canvas") -> bool:
        """Whether any card is not where the earlier picture had it."""
        was_at = {spot: area for area, spot in earlier.spots if isinstance(spot, tuple)}
        return any(
            was_at.get(spot, area) != area for area, spot in self.spots if isinstance(spot, tuple)
        )

    def spot_at(self, x: int, y: int) -> Spot | None:
        return next((spot for area, spot in reversed(self.spots) if area.contains(x, y)), None)
