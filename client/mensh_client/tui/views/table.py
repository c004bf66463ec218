"""The card table."""

from random import Random

from textual.geometry import Region, Size

from mensh_client.i18n.language import _
from mensh_client.tui.art.canvas import Canvas, Pen
from mensh_client.tui.art.cards import CardArt, card_sprite, gap_sprite
from mensh_client.tui.art.palette import FACE_COLOURS, Look
from mensh_client.tui.play.scene import Moving, Place, Scene
from mensh_client.tui.views import panels
from mensh_client.tui.views.plan import Plan, plan_table
from mensh_client.tui.views.seats import draw_card, draw_seat
from mensh_protocol.game.cards import HAND_SIZE, Face
from mensh_protocol.game.round import Round


def draw_table(canvas: Canvas, look: Look, scene: Scene, round: Round) -> None:
    palette = look.palette
    plan = _plan(canvas, scene, round)
    canvas.fill(plan.felt, palette.on_felt())
    for seat in range(round.seats):
        draw_seat(canvas, look, plan, scene, round, seat)
    for place, area in plan.places.items():
        if not isinstance(place, str):
            draw_card(canvas, look, area, scene, round, place)
    if scene.is_decided:
        _draw_result(canvas, look, plan.centre, scene)
    else:
        _draw_piles(canvas, look, plan, scene, round)
        is_below = plan.remarks.x == plan.centre.x
        panels.draw_lines(canvas, palette, plan.remarks, scene.remarks, palette.felt, is_below)
    _draw_words(canvas, look, plan, scene, round)
    for moving in scene.moving:
        _draw_moving(canvas, look, plan, scene, moving)
    # The discard shows at once and nothing hides it: the race to snap has begun.
    if round.top and not scene.is_decided:
        pile = plan.places["pile"]
        art = _face_up(round, round.top)
        canvas.stamp(pile.x, pile.y, card_sprite(art, pile.size, look, palette.felt))
    if scene.confetti is not None and round.result:
        for seat in round.result.winners:
            _draw_confetti(canvas, look, plan, seat, scene.confetti)


def _plan(canvas: Canvas, scene: Scene, round: Round) -> Plan:
    """A slot that has ever held a card keeps its room, so a snap moves no other card."""
    hands = [HAND_SIZE] * round.seats
    for seat, slot in round.changed_at:
        hands[seat] = max(hands[seat], slot + 1)
    near = scene.me if scene.me is not None and scene.me < round.seats else 0
    return plan_table(panels.body_of(canvas), tuple(hands), near)


def _draw_piles(canvas: Canvas, look: Look, plan: Plan, scene: Scene, round: Round) -> None:
    palette = look.palette

    def draw(place: Place, art: CardArt | None, caption: str, key: str | None = None) -> None:
        area, pen = plan.places[place], palette.on_felt(palette.faint)
        if art is None:
            is_lit = place in scene.lit
            edge = palette.on_felt(palette.gold if is_lit else palette.line, is_lit)
            sprite = gap_sprite(area.size, f"[{key}]" * is_lit, edge)
        else:
            sprite = card_sprite(art, area.size, look, palette.felt)
        canvas.stamp(area.x, area.y, sprite)
        if place in scene.lit and key:
            canvas.offer(area.grow((0, 0, 1, 0)), key)
            caption, pen = caption.center(area.width), palette.badge(palette.gold)
        canvas.centre(area.grow((0, 1, 0, 0)), area.bottom, caption, pen)

    deck = CardArt(label=f"×{round.deck}", glow="aim" if "deck" in scene.lit else None)
    draw("deck", deck if round.deck else None, _("deck"), "space")
    draw("pile", None, _("discards"), "x")
    drawn, holder = None, ""
    if round.drawn is not None and round.active is not None:
        holder = _("drawn") if round.active == scene.me else round.names[round.active]
        if scene.drawn:
            drawn = _face_up(round, scene.drawn)
        elif all(moving.target != "drawn" for moving in scene.moving):
            drawn = CardArt()
    draw("drawn", drawn, holder)


def _face_up(round: Round, face: Face) -> CardArt:
    return CardArt(face, round.options.deck[face].points)


def _draw_result(canvas: Canvas, look: Look, centre: Region, scene: Scene) -> None:
    palette = look.palette
    width = min(centre.width, 60)
    height = min(centre.height, panels.height_of(scene.remarks, width - 4) + 4)
    x, y = centre.x + (centre.width - width) // 2, centre.y + (centre.height - height) // 2
    area = Region(x, y, width, height)
    canvas.frame(area, palette.on_felt(palette.gold))
    canvas.centre(area, y, " ★ ★ ★ ", palette.on_felt(palette.gold))
    margin = max(1, (height - panels.height_of(scene.remarks, width - 4)) // 2)
    inner = area.shrink((margin, 2, 1, 2))
    panels.draw_lines(canvas, palette, inner, scene.remarks, palette.felt, centred=True)


def _draw_words(canvas: Canvas, look: Look, plan: Plan, scene: Scene, round: Round) -> None:
    palette, log = look.palette, plan.log
    paper = palette.felt if plan.felt.overlaps(log) else palette.page
    if plan.hints:
        area = plan.hints.shrink((1, 0, 0, 0))
        area = panels.draw_heading(canvas, palette, area, _("Hint card"), palette.page)
        rest = panels.draw_hint_card(canvas, palette, area, round.options, palette.page)
        if paper == palette.page:
            log = log.union(rest).shrink((1, 0, 0, 0))
    if scene.lesson:
        heading, *text = scene.lesson
        log = panels.draw_heading(canvas, palette, log, heading.text, paper)
        log = panels.draw_lines(canvas, palette, log, text, paper, centred=False)
        if log.height < 4:
            return
        log = log.shrink((1, 0, 0, 0))
    log = panels.draw_heading(canvas, palette, log, _("Log") * (log.height > 8), paper)
    panels.draw_log(canvas, palette, log, scene.log, paper)


def _draw_moving(canvas: Canvas, look: Look, plan: Plan, scene: Scene, moving: Moving) -> None:
    if moving.progress < 0:
        return
    source, target = plan.places[moving.source], plan.places[moving.target]
    eased = moving.progress**2 * (3 - 2 * moving.progress)
    size: Size = min(source.size, target.size)
    (x0, y0), (x1, y1) = source.center, target.center
    x, y = x0 + (x1 - x0) * eased - size.width / 2, y0 + (y1 - y0) * eased - size.height / 2
    mark = None if isinstance(moving.target, str) else scene.marks.get(moving.target)
    art = CardArt(moving.face, tint=look.palette.seats[mark.by] if mark else None)
    canvas.stamp(round(x), round(y), card_sprite(art, size, look, look.palette.felt))


def _draw_confetti(canvas: Canvas, look: Look, plan: Plan, seat: int, progress: float) -> None:
    """A burst from the winner's frame. It lands only on bare felt, so it hides nothing."""
    scatter, felt = Random(seat), plan.felt
    x0, y0 = plan.seats[seat].center
    bare = (" ", look.palette.on_felt())
    for colour in list(FACE_COLOURS.values()) * (felt.area // 200):
        reach = 1 - (1 - progress) ** 3
        x = int(x0 + scatter.uniform(-0.6, 0.6) * felt.width * reach)
        y = int(y0 + (scatter.uniform(-0.7, 0.4) * reach + 0.4 * progress**2) * felt.height)
        glyph, lifetime = scatter.choice("●▲■◆★"), scatter.uniform(0.5, 1)
        if progress < lifetime and felt.contains(x, y):
            around = canvas.rows[y][max(x - 1, 0) : x + 2]
            if all(cell == bare for cell in around):
                canvas.text(x, y, glyph, Pen(colour, look.palette.felt))
