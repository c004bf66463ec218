"""The whole window during a sitting: the title, the lobby or the cards, and the prompt."""

from mensh_client.i18n.language import _
from mensh_client.tui.art.canvas import Canvas
from mensh_client.tui.art.palette import Look
from mensh_client.tui.play.host import may_set_options
from mensh_client.tui.play.lines import Chip
from mensh_client.tui.play.prompts import prompt_for
from mensh_client.tui.play.sitting import Sitting
from mensh_client.tui.play.teaching import teach
from mensh_client.tui.play.venue import Venue
from mensh_client.tui.views import panels
from mensh_client.tui.views.lobby import draw_lobby
from mensh_client.tui.views.table import draw_table


def draw_sitting(canvas: Canvas, look: Look, sitting: Sitting, venue: Venue, now: float) -> None:
    palette = look.palette
    chips = [Chip("?", _("rules")), Chip("h", _("hints")), Chip("t", _("chat"))]
    chips += [Chip("m", _("menu")), Chip("q", _("leave"))]
    panels.draw_title(canvas, palette, _title(sitting), chips)
    is_about_to_deal = not venue.is_shared and sitting.table.round is None
    if not sitting.is_current or is_about_to_deal:
        canvas.fill(panels.body_of(canvas), palette.on_felt())
        return
    scene, prompt = sitting.scene(now), prompt_for(sitting, now)
    if sitting.in_lobby or sitting.round is None:
        scene.remarks = [*filter(None, [sitting.notice(now)]), *venue.welcome()]
        draw_lobby(canvas, palette, scene, may_set_options(sitting))
    else:
        if venue.lesson:
            prompt = teach(venue.lesson(), scene, prompt)
        draw_table(canvas, look, scene, sitting.round)
    panels.draw_prompt(canvas, palette, prompt)
    draw_clock(canvas, look, sitting, now)
    if sitting.shows_hints:
        panels.draw_hint_overlay(canvas, palette, sitting.table.room.options)


def draw_clock(canvas: Canvas, look: Look, sitting: Sitting, now: float) -> None:
    if (clock := sitting.clock(now)) and (round := sitting.table.live_round):
        seat, left = clock
        limit = round.options.give_clock if seat in round.debts else round.options.clock
        panels.draw_clock(canvas, look.palette, left, limit, is_mine=seat == sitting.seat)


def _title(sitting: Sitting) -> list[str]:
    room = sitting.table.room
    if sitting.round is None:
        return [sitting.table_name, sitting.server_name]
    is_live = sitting.table.live_round is not None
    if room.options.match:
        text = _("round {number} of {of}")
        return [text.format(number=room.match_played + is_live, of=room.options.match)]
    return [_("round {number}").format(number=room.rounds_played + is_live), sitting.table_name]
