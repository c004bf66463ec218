"""One step of a replay."""

from mensh_client.i18n.language import _, ngettext
from mensh_client.i18n.narration import fairness_line
from mensh_client.presenter.review_steps import Frame
from mensh_client.storage.replays import Replay
from mensh_client.tui.art.canvas import Canvas
from mensh_client.tui.art.palette import Look, Palette
from mensh_client.tui.play.journal import tone_of
from mensh_client.tui.play.lines import Chip, Line, Prompt
from mensh_client.tui.play.scene import Scene
from mensh_client.tui.play.traces import caption_of, marks_of
from mensh_client.tui.views import panels
from mensh_client.tui.views.table import draw_table


def draw_review(canvas: Canvas, look: Look, replay: Replay, frames: list[Frame], step: int) -> None:
    frame, palette = frames[step], look.palette
    round = frame.table.round
    assert round is not None
    scene = Scene(frame.table, replay.seat, frame.faces, drawn=frame.drawn, shows_sums=True)
    scene.marks = marks_of(frame.event, round.active or 0)
    scene.captions = dict(filter(None, [caption_of(frame.event)]))
    scene.log = [Line(past.text, tone_of(past.event)) for past in frames[step::-1][:60]]
    tips = sum(len(each.advice) for each in frames)
    if frame.advice:
        scene.lesson = [Line(_("Coach")), *(Line(text, "mine") for text in frame.advice)]
    if scene.is_decided:
        fairness = fairness_line(replay.fairness, replay.seat is not None)
        scene.remarks = [Line(frame.text, "mine"), Line(fairness, "faint")]
    elif step == 0 and replay.seat is not None:
        count = ngettext("The coach has {count} tip.", "The coach has {count} tips.", tips)
        scene.remarks = [Line(count.format(count=tips) if tips else _("The coach saw no slip."))]

    title = [_("review"), _("step {number} of {of}").format(number=step + 1, of=len(frames))]
    panels.draw_title(canvas, palette, title, [Chip("escape", _("close"))])
    draw_table(canvas, look, scene, round)
    chips = [Chip("left", _("back")), Chip("right", _("next"))]
    chips += [Chip("n", _("next tip"))] * bool(tips)
    panels.draw_prompt(canvas, palette, Prompt(Line(frame.text), chips))
    _draw_timeline(canvas, palette, frames, step)


def _draw_timeline(canvas: Canvas, palette: Palette, frames: list[Frame], step: int) -> None:
    """How far the round has come, with a `!` wherever the coach has something to say."""
    width, y = canvas.area.width - 52, canvas.area.height - 1

    def column(step: int) -> int:
        return 50 + step * (width - 1) // max(len(frames) - 1, 1)

    canvas.text(column(0), y, "─" * width, palette.on_bar(palette.line))
    canvas.text(column(0), y, "━" * (column(step) - column(0)), palette.on_bar(palette.faint))
    for number, frame in enumerate(frames):
        if frame.advice:
            canvas.text(column(number), y, "!", palette.on_bar(palette.gold, bold=True))
    canvas.text(column(step), y, "●", palette.on_bar())
