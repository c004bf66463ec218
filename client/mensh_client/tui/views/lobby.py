"""The lobby: who sits at the table, and its options."""

from textual.geometry import Region

from mensh_client.i18n.language import _, ngettext
from mensh_client.i18n.terms import level_name, option_lines, points, presence_name
from mensh_client.tui.art.canvas import Canvas, width_of
from mensh_client.tui.art.palette import Palette
from mensh_client.tui.play.keys import SEAT_KEYS
from mensh_client.tui.play.lines import Line
from mensh_client.tui.play.scene import Scene
from mensh_client.tui.views import panels
from mensh_protocol.game.cards import MAX_SEATS
from mensh_protocol.game.options import Options
from mensh_protocol.game.room import Room

WIDEST = 110


def draw_lobby(canvas: Canvas, palette: Palette, scene: Scene, may_edit: bool) -> None:
    body, room = panels.body_of(canvas), scene.table.room
    canvas.fill(body, palette.on_felt())
    side = max(0, body.width - WIDEST) // 2
    body = body.shrink((max(0, body.height - 24) // 6, side, 0, side))
    roomy = body.height >= 33 and body.width >= WIDEST
    top, rest = body.split_horizontal(17 if roomy else 11)
    seats, options = top.split_vertical(top.width * 2 // 5)
    pitch = 1 + roomy
    _draw_seats(canvas, palette, _panel(canvas, palette, seats, _("Players")), scene, pitch)
    title = _("Options") + (" · " + _("with a password") if room.locked else "")
    options = _panel(canvas, palette, options, title)
    _draw_options(canvas, palette, options, room.options, may_edit, pitch)
    rest = rest.shrink((0, 2, 0, 2))
    remarks = list(scene.remarks)
    if room.options.custom_deck:
        remarks.append(Line(": ".join(option_lines(room.options)[0])))
    rest = panels.draw_lines(canvas, palette, rest, remarks, palette.felt, centred=False)
    if roomy:
        rest, hints = rest.shrink((1, 0, 0, 0)).split_vertical(rest.width // 2)
        hints = hints.shrink((0, 0, 0, 3))
        hints = panels.draw_heading(canvas, palette, hints, _("Hint card"), palette.felt)
        panels.draw_hint_card(canvas, palette, hints, room.options, palette.felt)
    if rest.height > 1:
        rest = panels.draw_heading(canvas, palette, rest, _("Log"), palette.felt)
        panels.draw_log(canvas, palette, rest, scene.log, palette.felt)


def _panel(canvas: Canvas, palette: Palette, area: Region, title: str) -> Region:
    canvas.frame(area, palette.on_felt(palette.line))
    canvas.text(area.x + 2, area.y, f" {title} ", palette.on_felt(palette.gold, bold=True))
    return area.shrink((2, 2, 1, 2))


def _draw_seats(canvas: Canvas, palette: Palette, area: Region, scene: Scene, pitch: int) -> None:
    room, faint = scene.table.room, palette.on_felt(palette.faint)
    for number in range(MAX_SEATS):
        y, colour = area.y + number * pitch, palette.seats[number]
        if number >= len(room.seats):
            canvas.text(area.x, y, " ·  " + _("free seat"), palette.on_felt(palette.line))
            continue
        x = canvas.text(area.x, y, f" {SEAT_KEYS[number]} ", palette.badge(colour)) + 1
        about = _about(room, number, scene.me, brief=area.width < 36)
        name_room = max(8, area.right - x - width_of(about) - 1)
        x = canvas.text(x, y, room.names[number], palette.on_felt(colour, bold=True), name_room)
        x = max(x + 1, area.right - width_of(about))
        canvas.text(x, y, about, faint, width=area.right - x)
    if room.rounds_played:
        line = ngettext("{count} round played", "{count} rounds played", room.rounds_played)
        canvas.text(area.x, area.bottom - 1, line.format(count=room.rounds_played), faint)


def _about(room: Room, number: int, me: int | None, brief: bool) -> str:
    seat = room.seats[number]
    total = f"Σ{seat.total}" if brief else points(seat.total)
    facts = [
        _("you") if number == me else "",
        _("host") if number == room.host else "",
        level_name(seat.bot) if seat.bot else "",
        presence_name(seat.presence) if seat.presence != "here" else "",
        total if room.options.match and room.match_played else "",
        f"★{seat.wins}" if seat.wins else "",
    ]
    return " · ".join(filter(None, facts))


def _draw_options(
    canvas: Canvas, palette: Palette, area: Region, options: Options, may_edit: bool, pitch: int
) -> None:
    """What differs from the published game has a `*`."""
    lines, usual = option_lines(options), option_lines(Options())
    column = max(width_of(label) for label, _value in lines) + 1 + pitch // 2
    for number, (label, value) in enumerate(lines):
        x, y = area.x, area.y + number * pitch
        if may_edit:
            canvas.offer(Region(x, y, area.width, 1), str(number + 1))
            x = canvas.text(x, y, f"{number + 1} ", palette.on_felt(palette.gold, bold=True))
        canvas.text(x, y, label, palette.on_felt(palette.faint))
        is_usual = (label, value) in usual
        pen = palette.on_felt() if is_usual else palette.on_felt(palette.gold, bold=True)
        value = value if is_usual else f"*{value}"
        canvas.text(x + column, y, value, pen, width=area.right + 1 - x - column)
