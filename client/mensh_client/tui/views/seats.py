"""One player's place: a frame that says who they are and how they stand, round their cards."""

from textual.geometry import Region

from mensh_client.i18n.language import _
from mensh_client.i18n.terms import level_name, points, presence_name
from mensh_client.tui.art.canvas import DOUBLE, HEAVY, Canvas, Pen, shorten, width_of
from mensh_client.tui.art.cards import CardArt, card_sprite, gap_sprite
from mensh_client.tui.art.palette import Look, Palette
from mensh_client.tui.play.keys import SEAT_KEYS, card_keys
from mensh_client.tui.play.scene import Scene
from mensh_client.tui.views.plan import Plan
from mensh_protocol.game.cards import Card
from mensh_protocol.game.powers import Step
from mensh_protocol.game.round import Round


def draw_seat(
    canvas: Canvas, look: Look, plan: Plan, scene: Scene, round: Round, seat: int
) -> None:
    palette, area = look.palette, plan.seats[seat]
    has_won = scene.is_decided and round.result is not None and seat in round.result.winners
    is_active = seat == round.active and round.step not in (Step.CLOSING, Step.OVER)
    if has_won or seat in scene.lit_seats:
        canvas.frame(area, palette.on_felt(palette.gold), DOUBLE)
    elif is_active:
        canvas.frame(area, palette.on_felt(palette.seats[seat]), HEAVY)
    else:
        canvas.frame(area, palette.on_felt(palette.bad if seat == round.knocker else palette.line))
    if seat in scene.lit_seats:
        canvas.offer(area, SEAT_KEYS[seat])

    tally = _tally(scene, seat)
    x = canvas.text(area.x + 1, area.y, f" {SEAT_KEYS[seat]} ", palette.badge(palette.seats[seat]))
    room = area.right - x - 2
    name = round.names[seat]
    if seat == scene.me and width_of(name) + 12 < room and name.lower() != _("you"):
        name = _("{name} (you)").format(name=name)
    if tally and room - len(tally) >= 4:
        tally = f" {tally} " if width_of(name + tally) + 4 < room else tally
        canvas.text(area.right - len(tally) - 1, area.y, tally, palette.on_felt(palette.gold))
        room -= len(tally)
    pen = palette.on_felt(palette.seats[seat], bold=True)
    canvas.text(x, area.y, f" {shorten(name, room)} "[: None if width_of(name) < room else -1], pen)

    text, pen = _status(scene, round, seat, palette)
    if text:
        padded = f" {text} " if width_of(text) + 4 <= area.width else text
        canvas.centre(area.shrink((0, 1, 0, 1)), area.bottom - 1, padded, pen)


def draw_card(
    canvas: Canvas, look: Look, area: Region, scene: Scene, round: Round, card: Card
) -> None:
    palette, mark = look.palette, scene.marks.get(card)
    note = f"{mark.sign} {SEAT_KEYS[mark.by]}" if mark else ""
    tint = palette.seats[mark.by] if mark else None
    is_here = card in round.tags
    if is_here:
        canvas.offer(area, card)
    if not is_here or any(moving.target == card for moving in scene.moving):
        note = note.replace(" ", "") or "?" * (card in round.debts.values())
        pen = palette.on_felt(tint or palette.line, bold=bool(note))
        canvas.stamp(area.x, area.y, gap_sprite(area.size, note[: area.width], pen))
        return
    art = CardArt(label=f"#{card[1] + 1}", note=note, tint=tint, aid=scene.aids.get(card))
    if face := scene.faces.get(card):
        art = art._replace(face=face, points=round.options.deck[face].points)
    keys = card_keys(card, scene.me)
    if card in scene.chosen:
        art = art._replace(glow="chosen", label=f"›{keys or '#'}‹")
    elif card in scene.lit:
        keys = SEAT_KEYS[card[0]] if scene.lit_seats else keys
        art = art._replace(glow="snap" if scene.snapping else "aim", label=f"[{keys or '#'}]")
    if card in scene.turning:
        inset = int((area.width - 1) * (1 - scene.turning[card]) / 2 + 0.5)
        area = area.shrink((0, min(inset, (area.width - 1) // 2)) * 2)
        art = art._replace(label="", points=None)
    canvas.stamp(area.x, area.y, card_sprite(art, area.size, look, palette.felt))
    if art.face and mark and area.height > 1:
        canvas.centre(
            area, area.y, f" {note} "[area.width < 5 :][: area.width], _badge(palette, tint)
        )


def _badge(palette: Palette, tint: str | None) -> Pen:
    return palette.badge(tint or palette.text)


def _tally(scene: Scene, seat: int) -> str:
    """Nothing during the reveal: the new tally would give the result away."""
    room = scene.table.room
    if scene.is_revealing or seat >= len(room.seats):
        return ""
    sitter = room.seats[seat]
    if room.options.match:
        return f"Σ{sitter.total}" if room.match_played else ""
    return f"★{sitter.wins}" if sitter.wins else ""


def _status(scene: Scene, round: Round, seat: int, palette: Palette) -> tuple[str, Pen]:
    shown = [face for card, face in scene.faces.items() if card[0] == seat]
    if scene.is_decided and round.result:
        score = points(round.result.scores[seat])
        if seat in round.result.winners:
            return f"★ {score}", palette.badge(palette.gold)
        return score, palette.on_felt(bold=True)
    if seat in scene.captions:
        return scene.captions[seat], palette.badge(palette.seats[seat])
    if scene.shows_sums and shown:
        return points(sum(round.options.deck[face].points for face in shown)), palette.on_felt()
    if seat == round.knocker:
        return _("KNOCK"), palette.badge(palette.bad)
    sitter = scene.table.room.seats[seat]
    if sitter.presence != "here":
        return presence_name(sitter.presence), palette.on_felt(palette.bad)
    if round.is_memorising(seat):
        return _("looking…"), palette.on_felt(palette.faint)
    return level_name(sitter.bot) if sitter.bot else "", palette.on_felt(palette.faint)
