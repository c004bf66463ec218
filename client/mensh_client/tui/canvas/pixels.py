"""Pictures with two square pixels to a cell, and the glyphs that cards carry."""

from typing import TypeAlias

from mensh_client.tui.canvas.grid import Cell
from mensh_client.tui.themes import CellStyle
from mensh_protocol.game.cards import FACES, Face

Pixels: TypeAlias = list[list[str]]
Glyph: TypeAlias = tuple[str, ...]

_SMALL = """
### .#. ### ### #.# ### ### ### ### ### .###. ..... #####
#.# ##. ..# ..# #.# #.. #.. ..# #.# #.# ##### ..#.. #####
#.# .#. ### .## ### ### ### ..# ### ### ##### .###. #####
#.# .#. #.. ..# ..# ..# #.# ..# #.# ..# ##### ##### #####
### ### ### ### ..# ### ### ..# ### ### .###. ..... #####
"""
_LARGE = """
.###. ..#.. .###. ####. ...#. ##### .###. ##### .###. .###. ..###.. ....... #######
#...# .##.. #...# ....# ..##. #.... #.... ....# #...# #...# .#####. ....... #######
#...# ..#.. ....# ....# .#.#. ####. #.... ...#. #...# #...# ####### ...#... #######
#...# ..#.. ...#. .###. #..#. ....# ####. ..#.. .###. .#### ####### ..###.. #######
#...# ..#.. ..#.. ....# ##### ....# #...# ..#.. #...# ....# ####### .#####. #######
#...# ..#.. .#... ....# ...#. #...# #...# ..#.. #...# ....# .#####. ####### #######
.###. .###. ##### ####. ...#. .###. .###. ..#.. .###. .###. ..###.. ....... #######
"""


def _font(sheet: str) -> dict[Face, Glyph]:
    columns = zip(*(line.split() for line in sheet.strip().splitlines()), strict=True)
    return dict(zip(FACES, columns, strict=True))


SMALL_FONT, LARGE_FONT = _font(_SMALL), _font(_LARGE)

# The eight-pointed star of Ukrainian embroidery, in three sizes. `o` is the knot.
SMALL_STAR: Glyph = ("..#..", ".#.#.", "#.o.#", ".#.#.", "..#..")
STAR: Glyph = ("..#.#..", "..###..", "##.#.##", ".##o##.", "##.#.##", "..###..", "..#.#..")
LARGE_STAR: Glyph = (
    "..#...#..",
    "..##.##..",
    "##.#.#.##",
    ".##o.o##.",
    "...#o#...",
    ".##o.o##.",
    "##.#.#.##",
    "..##.##..",
    "..#...#..",
)


def draw(pixels: Pixels, glyph: Glyph, top: int, inks: dict[str, str]) -> None:
    """Draws a glyph, centred from side to side, with a colour for each kind of dot."""
    left = (len(pixels[0]) - len(glyph[0])) // 2
    for y, line in enumerate(glyph, top):
        for x, dot in enumerate(line, left):
            if dot in inks:
                pixels[y][x] = inks[dot]


def to_cells(pixels: Pixels, paper: str) -> list[list[Cell]]:
    """Returns rows of cells. All but `paper` is drawn with characters, so a copy keeps shapes."""

    def cell(upper: str, lower: str) -> Cell:
        if upper == lower:
            return " " if upper == paper else "█", CellStyle(upper, upper)
        return ("▀", CellStyle(upper, lower)) if lower == paper else ("▄", CellStyle(lower, upper))

    edge = [("▄", CellStyle(lower, upper)) for upper, lower in zip(*pixels[:2], strict=True)]
    rows = zip(pixels[2::2], pixels[3::2], strict=True)
    return [edge, *(list(map(cell, upper, lower)) for upper, lower in rows)]
