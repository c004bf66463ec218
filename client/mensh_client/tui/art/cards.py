"""One card as a picture, at any size from a single cell up.

A face is light or bright and never has a `#`; a back is dark and never has a bare digit.
"""

from functools import lru_cache
from typing import Literal, NamedTuple

from textual.color import Color
from textual.geometry import Region, Size

from mensh_client.tui.art import pixels as px
from mensh_client.tui.art.canvas import DOUBLE, HEAVY, THIN, Canvas, Pen, Sprite
from mensh_client.tui.art.palette import DARK_INK, FACE_COLOURS, LIGHT_INK, Look
from mensh_protocol.game.cards import FACES, Face

SHAPES: dict[Face, str] = {"circle": "●", "triangle": "▲", "square": "■"}
_GLOWS = {"aim": "#ffd050", "snap": "#ff8a7a", "chosen": "#ffffff"}


class CardArt(NamedTuple):
    face: Face | None = None
    """None shows the back."""
    points: int | None = None
    label: str = ""
    note: str = ""
    """A few characters at the top of a back: what just happened to the card."""
    tint: str | None = None
    aid: Face | None = None
    """A face that the memory aid keeps on the back."""
    glow: Literal["aim", "snap", "chosen"] | None = None


def symbol(face: Face) -> str:
    return SHAPES.get(face, face)


def face_pen(face: Face) -> Pen:
    return Pen(FACE_COLOURS[face], LIGHT_INK if face in SHAPES else DARK_INK, True, reverse=True)


@lru_cache(maxsize=1024)
def card_sprite(art: CardArt, size: Size, look: Look, ground: str) -> Sprite:
    canvas = Canvas(*size, Pen(ground, ground))
    if size.height == 1 or (look.outlines and min(size) < 3):
        _chip(canvas, art, look)
    elif look.outlines:
        _outline(canvas, art, look, ground)
    elif art.face is None:
        _back(canvas, art, look, ground)
    else:
        _face(canvas, art, art.face, ground)
    return canvas.rows


@lru_cache(maxsize=64)
def gap_sprite(size: Size, note: str, pen: Pen) -> Sprite:
    """Where a card was, or will be."""
    canvas = Canvas(*size, pen)
    if min(size) >= 3:
        canvas.frame(canvas.area, pen, "╭╌╮╎╰╯")
    canvas.centre(canvas.area, size.height // 2, note or "·" * (min(size) < 3), pen)
    return canvas.rows


def _blank(size: Size, colour: str, ground: str) -> px.Pixels:
    """The top half cell stays empty, which parts a card from the one above it."""
    return [[ground] * size.width] + [[colour] * size.width for _ in range(size.height * 2 - 1)]


def _face(canvas: Canvas, art: CardArt, face: Face, ground: str) -> None:
    width, height = size = canvas.area.size
    pen = face_pen(face)
    colour, ink = pen.ink, pen.paper
    pixels = _blank(size, colour, ground)
    is_drawn = width >= 7 and height >= 5
    worth = "" if art.points is None or str(art.points) == face else str(art.points)
    if is_drawn:
        glyph = (px.LARGE_FONT if width >= 9 and height >= 6 else px.SMALL_FONT)[face]
        top = 1 + (height * 2 - 1 - len(glyph)) // 2
        px.draw(pixels, glyph, top - (bool(worth) and height < 8), {"#": ink})
    canvas.stamp(0, 0, px.to_cells(pixels, colour))
    if not is_drawn:
        canvas.centre(canvas.area, max(1, height // 2), symbol(face), pen)
    inset = 1 if width >= 11 else 0
    if is_drawn:
        is_crowded = face in SHAPES and height < 8
        canvas.text(inset, height - 1 if is_crowded else 1, symbol(face), pen)
    corner = worth or (symbol(face) if height >= 8 else "")
    if corner and height >= 3:
        canvas.text(width - inset - len(corner), height - 1, corner, pen)
    if art.glow and height >= 3:
        _band(canvas, art.label, _GLOWS[art.glow])


def _back(canvas: Canvas, art: CardArt, look: Look, ground: str) -> None:
    width, height = size = canvas.area.size
    palette, glow = look.palette, _GLOWS.get(art.glow or "")
    colour = _back_colour(art, look)
    stitch = glow or _blend(colour, LIGHT_INK, 0.25)
    pixels = _blank(size, colour, ground)
    room = height * 2 - 3
    stars = [s for s in (px.LARGE_STAR, px.STAR, px.SMALL_STAR) if len(s) + 2 <= min(width, room)]
    if stars and not art.note:
        top = 1 + (room + 1 - len(stars[0])) // 2
        px.draw(pixels, stars[0], top, {"#": stitch, "o": palette.knot})
    canvas.stamp(0, 0, px.to_cells(pixels, colour))
    middle = max(1, (height - 1) // 2)
    if not stars and height >= 3:
        canvas.centre(canvas.area, middle, "◆" * (2 - width % 2), Pen(stitch, colour))
    if glow:
        _band(canvas, art.label, glow)
    else:
        canvas.centre(canvas.area, height - 1, _fit(art.label, width), Pen(palette.label, colour))
    if art.note and not (glow and height < 3):
        note = art.note[:width].center(min(width, 5))
        canvas.centre(canvas.area, middle, note, Pen(LIGHT_INK, colour, bold=True))
    if art.aid:
        aid = symbol(art.aid).center(min(width, 4 - width % 2))
        canvas.centre(canvas.area, middle, aid, face_pen(art.aid))


def _band(canvas: Canvas, label: str, colour: str) -> None:
    """The foot of a lit card, with the keys that choose it."""
    width, height = canvas.area.size
    canvas.text(0, height - 1, _fit(label, width).center(width), Pen(DARK_INK, colour, bold=True))


def _outline(canvas: Canvas, art: CardArt, look: Look, ground: str) -> None:
    area, palette = canvas.area, look.palette
    inner = area.shrink((1, 1, 1, 1))
    edge = Pen(palette.gold if art.glow else art.tint or palette.text, ground, bool(art.glow))
    canvas.frame(area, edge, {None: THIN, "chosen": HEAVY}.get(art.glow, DOUBLE))
    middle = (area.height - 1) // 2
    if art.face:
        canvas.fill(inner, face_pen(art.face))
        canvas.centre(inner, middle, symbol(art.face), face_pen(art.face))
        if art.points is not None and str(art.points) != art.face:
            canvas.centre(area, area.height - 1, str(art.points), edge)
    else:
        canvas.stamp(1, 1, [[("░", Pen(palette.faint, ground))] * inner.width] * inner.height)
        if art.aid:
            canvas.centre(inner, middle, symbol(art.aid), face_pen(art.aid))
    if art.glow or not art.face:
        canvas.centre(area, area.height - 1, _fit(art.label, area.width), edge)
    canvas.centre(area, 0, art.note, edge._replace(bold=True))


def _chip(canvas: Canvas, art: CardArt, look: Look) -> None:
    """Too small for a picture: one line of text."""
    area = Region(0, canvas.area.height - 1, canvas.area.width, 1)
    if face := art.face or art.aid:
        text, pen = symbol(face), face_pen(face)
    else:
        text = art.note[: area.width] or _fit(art.label, area.width)
        pen = Pen(look.palette.label, _back_colour(art, look))
        if art.glow:
            pen = Pen(DARK_INK, _GLOWS[art.glow], bold=True)
    canvas.fill(area, pen)
    canvas.centre(area, area.y, text, pen)


def _back_colour(art: CardArt, look: Look) -> str:
    if art.tint is None:
        return look.palette.back
    return _blend(art.tint, DARK_INK, 0.45) if look.palette.dark else art.tint


def _fit(label: str, width: int) -> str:
    """`[b3]` shrinks to `b3`, and nothing ever to a bare digit."""
    keys, sign = label.strip("[]›‹#"), "#" if label.startswith("#") else "*"
    choices = (label, keys, sign + keys, sign)
    return next(text for text in choices if len(text) <= width and text not in FACES)


def _blend(colour: str, other: str, share: float) -> str:
    return Color.parse(colour).blend(Color.parse(other), share).hex6
