"""The text around the table: the title bar, the prompt, the clock, the log and the hint card."""

from collections.abc import Sequence
from math import ceil

from textual.geometry import Region, Size

from mensh_client.i18n.guide import hint_card
from mensh_client.i18n.language import _
from mensh_client.tui.art.canvas import Canvas, Pen, width_of, wrap
from mensh_client.tui.art.cards import face_pen, symbol
from mensh_client.tui.art.palette import Palette
from mensh_client.tui.play.lines import Chip, Line, Prompt
from mensh_protocol.game.options import Options

SMALLEST = Size(80, 24)
CLOCK_WIDTH = 13
HURRY = 10


def body_of(canvas: Canvas) -> Region:
    """What the title bar, the prompt and its keys leave free."""
    return canvas.area.shrink((1, 0, 2, 0))


def pen_for(line: Line, palette: Palette, paper: str) -> Pen:
    ink = {
        "plain": palette.text,
        "faint": palette.faint,
        "mine": palette.gold,
        "good": palette.good,
        "bad": palette.bad,
        "chat": palette.seats[0],
    }[line.tone]
    return Pen(ink, paper, bold=line.tone == "mine")


def draw_title(canvas: Canvas, palette: Palette, parts: Sequence[str], chips: list[Chip]) -> None:
    width = canvas.area.width
    canvas.fill(Region(0, 0, width, 1), palette.on_bar())
    x = right = width - sum(width_of(f"{_cap(chip)} {chip.text}") + 2 for chip in chips) + 1
    for chip in chips:
        start, x = x, canvas.text(x, 0, _cap(chip), palette.on_bar(palette.gold, bold=True))
        x = canvas.text(x, 0, f" {chip.text}  ", palette.on_bar(palette.faint))
        canvas.offer(Region(start, 0, x - start - 2, 1), chip.key or "")
    x = canvas.text(1, 0, _("Low Five"), palette.on_bar(palette.gold, bold=True))
    for number, part in enumerate(filter(None, parts)):
        if number and x + width_of(part) + 4 > right:
            break
        x = canvas.text(x, 0, f" · {part}", palette.on_bar(), width=right - x - 1)


def draw_prompt(canvas: Canvas, palette: Palette, prompt: Prompt) -> None:
    width, y = canvas.area.width, canvas.area.height - 2
    canvas.fill(Region(0, y, width, 2), palette.on_bar())
    pen = pen_for(prompt.line, palette, palette.bar)
    sign = {"mine": "▶ ", "bad": "! "}.get(prompt.line.tone, "  ")
    canvas.text(1, y, sign + prompt.line.text, pen, width=width - 1)
    x = 1
    for chip in prompt.chips:
        start = x
        if cap := _cap(chip):
            x = canvas.text(x, y + 1, f" {cap} ", palette.badge(palette.faint))
        x = canvas.text(x, y + 1, f" {chip.text}", palette.on_bar())
        if chip.key:
            canvas.offer(Region(start, y + 1, x - start, 1), chip.key)
        x += 1 if len(prompt.chips) > 3 and width < 100 else 2


def clock_area(canvas: Canvas) -> Region:
    return Region(canvas.area.width - CLOCK_WIDTH - 1, canvas.area.height - 1, CLOCK_WIDTH, 1)


def draw_clock(canvas: Canvas, palette: Palette, left: float, limit: int, is_mine: bool) -> None:
    area, seconds = clock_area(canvas), ceil(left)
    ink = (palette.bad if seconds <= HURRY else palette.gold) if is_mine else palette.faint
    text = _("{count} s").format(count=seconds)
    text = f" {text:>4}"
    track = area.width - width_of(text)
    full = min(track, ceil(track * seconds / max(limit, 1)))
    x = canvas.text(area.x, area.y, "━" * full, palette.on_bar(ink))
    x = canvas.text(x, area.y, "─" * (track - full), palette.on_bar(palette.line))
    canvas.text(x, area.y, text, palette.on_bar(ink, bold=is_mine))


def draw_lines(
    canvas: Canvas, palette: Palette, area: Region, lines: list[Line], paper: str, centred: bool
) -> Region:
    for line in lines:
        area = canvas.paragraph(area, line.text, pen_for(line, palette, paper), centred)
    return area


def height_of(lines: list[Line], width: int) -> int:
    return sum(len(wrap(line.text, width)) for line in lines)


def draw_heading(canvas: Canvas, palette: Palette, area: Region, text: str, paper: str) -> Region:
    canvas.text(area.x, area.y, "─" * area.width, Pen(palette.line, paper))
    canvas.text(area.x, area.y, text and f"{text} ", Pen(palette.faint, paper, bold=True))
    return area.shrink((1, 0, 0, 0))


def draw_log(canvas: Canvas, palette: Palette, area: Region, log: list[Line], paper: str) -> None:
    """The newest line is the lowest and the brightest."""
    rows: list[tuple[str, Pen]] = []
    for age, line in enumerate(log):
        if len(rows) >= area.height:
            break
        pen = pen_for(Line("", "faint") if age and line.tone == "plain" else line, palette, paper)
        first, *more = wrap(line.text, area.width - 2)
        if rows and len(rows) + len(more) >= area.height:
            break
        lead = "· " if age else "› "
        rows[:0] = [(lead + first, pen), *(("  " + text, pen) for text in more)]
    for y, (text, pen) in enumerate(rows[: area.height], area.y):
        canvas.text(area.x, y, text, pen)


def draw_hint_card(
    canvas: Canvas, palette: Palette, area: Region, options: Options, paper: str
) -> Region:
    """Returns what is left of the area below it."""
    indent = 8
    for faces, text in hint_card(options):
        if area.height <= 0:
            break
        if len(faces) > 2:
            ends = (faces[0], faces[-1])
            canvas.text(area.x + 3, area.y, "-", Pen(palette.faint, paper))
        for number, face in enumerate(ends if len(faces) > 2 else faces):
            canvas.text(area.x + 4 * number, area.y, f" {symbol(face)} ", face_pen(face))
        rest = canvas.paragraph(area.shrink((0, 0, 0, indent)), text, Pen(palette.text, paper))
        area = area.shrink((rest.y - area.y, 0, 0, 0))
    return area


def draw_hint_overlay(canvas: Canvas, palette: Palette, options: Options) -> None:
    width = 76
    height = sum(len(wrap(text, width - 12)) for _faces, text in hint_card(options)) + 4
    x, y = (canvas.area.width - width) // 2, (canvas.area.height - height) // 2
    area = Region(x, y, width, height)
    canvas.fill(area, palette.on_page())
    canvas.frame(area, palette.on_page(palette.gold))
    canvas.text(x + 2, y, " " + _("Hint card") + " ", palette.on_page(palette.gold, bold=True))
    draw_hint_card(canvas, palette, area.shrink((2, 2, 1, 2)), options, palette.page)
    canvas.offer(canvas.area, "h")


def draw_too_small(canvas: Canvas, palette: Palette) -> bool:
    """Whether the pane is too small; if so the canvas now says that."""
    width, height = canvas.area.size
    if width >= SMALLEST.width and height >= SMALLEST.height:
        return False
    text = _("This window is too small: it is {now}, and the table needs {needed}.").format(
        now=f"{width}×{height}", needed=f"{SMALLEST.width}×{SMALLEST.height}"
    )
    area = canvas.area.shrink((max(0, height - len(wrap(text, width))) // 2, 0, 0, 0))
    canvas.paragraph(area, text, palette.on_page(palette.gold), centred=True)
    return True


def _cap(chip: Chip) -> str:
    names = {"space": _("Space"), "escape": "Esc", "enter": "Enter", "left": "←", "right": "→"}
    return chip.keys or names.get(chip.key or "", chip.key or "")
