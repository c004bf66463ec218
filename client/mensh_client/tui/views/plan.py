"""Where everything goes on a terminal of a given size."""

from dataclasses import dataclass, field
from functools import lru_cache
from math import ceil

from textual.geometry import Region, Size

from mensh_client.tui.play.scene import Place
from mensh_client.tui.views.panels import SMALLEST
from mensh_protocol.game.cards import HAND_SIZE

SIDEBAR = 38
CARD_SIZES = tuple(
    Size(*size)
    for size in [(13, 9), (11, 8), (9, 6), (7, 5), (5, 4), (4, 3), (3, 2), (2, 2), (2, 1), (1, 1)]
)
_NARROWEST_SEAT = 11
_ROOM_FOR_A_NAME = 24


@dataclass(slots=True)
class Plan:
    felt: Region
    centre: Region = field(default_factory=Region)
    """Holds the piles, and later the result."""
    remarks: Region = field(default_factory=Region)
    log: Region = field(default_factory=Region)
    hints: Region | None = None
    seats: dict[int, Region] = field(default_factory=dict)
    places: dict[Place, Region] = field(default_factory=dict)


@lru_cache(maxsize=16)
def plan_table(body: Region, hands: tuple[int, ...], near: int) -> Plan:
    """`hands` is each seat's number of slots, gaps included; `near` sits at the bottom."""
    has_sidebar = body.width >= SMALLEST.width + SIDEBAR
    plan = Plan(body.shrink((0, SIDEBAR * has_sidebar, 0, 0)))
    others = [(near + step) % len(hands) for step in range(1, len(hands))]
    if has_sidebar:
        plan.hints = Region(plan.felt.right + 2, body.y, SIDEBAR - 3, body.height)
    if plan.hints and body.height >= 33:
        _seat_around(plan, hands, near, others)
        plan.hints, plan.log = plan.hints.split_horizontal(min(22, body.height - 12))
    else:
        _seat_in_rows(plan, hands, near, others)
    return plan


def _seat_in_rows(plan: Plan, hands: tuple[int, ...], near: int, others: list[int]) -> None:
    """Opponents along the top; below them my cards, and beside those the piles and the log."""
    felt = plan.felt
    theirs = _tallest((felt.height - 4) * 0.21)
    top, bottom = felt.split_horizontal(2 * theirs.height + 2)
    _seat_row(plan, top, hands, others, theirs)
    mine = _tallest(min((bottom.height - 2) / 2, felt.width / 13))
    columns = max(3, ceil(hands[near] / 2))
    seat, rest = bottom.split_vertical(min(columns * (mine.width + 1) + 3, felt.width // 2))
    _seat(plan, near, seat, hands[near], mine)
    rest = rest.shrink((0, 1, 0, 2))
    pile = _tallest(min(bottom.height / 2, (rest.width - 12) / 4.5))
    plan.centre, plan.log = rest.split_horizontal(pile.height + 1)
    plan.remarks = plan.centre.shrink((1, 0, 0, 3 * (pile.width + 1) + 1))
    _lay_piles(plan, rest.x, pile, gap=1)


def _seat_around(plan: Plan, hands: tuple[int, ...], near: int, others: list[int]) -> None:
    """A real table: clockwise from my left, round the piles."""
    felt = plan.felt.shrink((0, 1, 0, 1))
    pile = _tallest((felt.height - 3) / 4.6)
    theirs = _tallest((felt.height - pile.height - 7) / 4.2)
    mine = _tallest((felt.height - pile.height - 2 * theirs.height - 7) / 2)
    spare = felt.height - pile.height - 2 * (theirs.height + mine.height) - 7
    top, lower = felt.shrink((spare // 4, 0, spare // 4, 0)).split_horizontal(2 * theirs.height + 2)
    middle, bottom = lower.split_horizontal(-2 * mine.height - 2)
    if len(others) >= 3 and max(hands) <= 10:
        side = min(3 * theirs.width + 6, (felt.width - 3 * mine.width - 10) // 2)
        y = lower.y + max(1, (lower.height - top.height) // 3)
        left, *others, right = others
        _seat(plan, left, Region(felt.x, y, side, top.height), hands[left], theirs)
        _seat(plan, right, Region(felt.right - side, y, side, top.height), hands[right], theirs)
        middle, bottom = (area.shrink((0, side + 1, 0, side + 1)) for area in (middle, bottom))
    _seat_row(plan, top, hands, others, theirs)
    _seat_row(plan, bottom, hands, [near], mine)
    plan.centre = middle.shrink(((middle.height - pile.height - 3) // 2, 0, 0, 0))
    plan.remarks = plan.centre.shrink((pile.height + 1, 0, 0, 0))
    _lay_piles(plan, middle.x + (middle.width - 3 * pile.width - 4) // 2, pile, gap=2)


def _lay_piles(plan: Plan, x: int, size: Size, gap: int) -> None:
    piles: tuple[Place, ...] = ("deck", "pile", "drawn")
    for number, place in enumerate(piles):
        plan.places[place] = Region(x + number * (size.width + gap), plan.centre.y, *size)


def _seat_row(
    plan: Plan, row: Region, hands: tuple[int, ...], seats: list[int], card: Size
) -> None:
    """Equal frames, so that cards stay put, until one hand grows too large for its share."""
    share = row.width // len(seats)
    columns = [max(3, ceil(hands[seat] / 2)) for seat in seats]
    widths = [count * (card.width + 1) + 3 for count in columns]
    if max(columns) == 3:
        widths = [min(share, max(widths[0], _ROOM_FOR_A_NAME))] * len(seats)
    elif sum(widths) > row.width:
        extras = [max(hands[seat] - HAND_SIZE, 0) for seat in seats]
        spare = row.width - _NARROWEST_SEAT * len(seats)
        widths = [_NARROWEST_SEAT + spare * extra // sum(extras) for extra in extras]
    gap = min(6, (row.width - sum(widths)) // len(seats))
    x = row.x + (row.width - sum(widths) - gap * (len(seats) - 1)) // 2
    for seat, width in zip(seats, widths, strict=True):
        _seat(plan, seat, Region(x, row.y, width, row.height), hands[seat], card)
        x += width + gap


def _seat(plan: Plan, seat: int, frame: Region, slots: int, largest: Size) -> None:
    """Slots 1 and 2 are the near row, 3 and 4 the far one; more cards add columns."""
    plan.seats[seat] = frame
    inner = frame.shrink((1, 1, 1, 1))
    for size in CARD_SIZES[CARD_SIZES.index(largest) :]:
        pitch = size.width + (size.width > 1)
        columns = max(2, min(ceil(slots / 2), (inner.width + pitch - size.width) // pitch))
        rows = max(2, ceil(slots / columns))
        if rows * size.height <= inner.height and 2 * size.width < inner.width:
            break
    x = inner.x + (inner.width - columns * pitch + pitch - size.width) // 2
    bottom = inner.bottom - (inner.height - rows * size.height + 1) // 2
    for slot in range(slots):
        if rows > 2:
            row, column = divmod(slot, columns)
        else:
            row, column = divmod(slot, 2) if slot < HAND_SIZE else (slot % 2, slot // 2)
        plan.places[seat, slot] = Region(
            x + column * pitch, bottom - (row + 1) * size.height, *size
        )


def _tallest(height: float) -> Size:
    return next(size for size in CARD_SIZES if size.height <= max(height, 3))
