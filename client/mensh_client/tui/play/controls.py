"""Keys and clicks in, moves out. What is legal is asked of the game, never decided here."""

from typing import Literal, TypeAlias

from msgspec.structs import replace

from mensh_client.tui.play.keys import ARROWS, DOUBLE_CLICK, SEAT_KEYS, SLOT_KEYS
from mensh_protocol.game import events as ev
from mensh_protocol.game import moves as mv
from mensh_protocol.game.audit import move_behind
from mensh_protocol.game.cards import Card
from mensh_protocol.game.legal import cards_of, judge, owed_moves, snaps
from mensh_protocol.game.powers import Step
from mensh_protocol.game.table import PublicTable

CALM = 1.5
"""For this long after a choice is taken away from a player, their click is still meant for it."""

Objection: TypeAlias = Literal["not_a_target", "cannot_snap", "click_would_snap"]
Outcome: TypeAlias = mv.Move | Objection | None


class Controls:
    """The half-made choice of one seat, and what each key or click makes of it."""

    def __init__(self, table: PublicTable) -> None:
        self.table = table
        self.seat: int | None = None
        self.snapping = False
        self.knocking = False
        self.named_seat: int | None = None
        self.picked: Card | None = None
        """The first card of a swap."""
        self.cursor: Card | None = None
        self._seen: int | None = None
        """The table's `seq` at the first key of the choice."""
        self._unanswered: list[mv.Move] = []
        self._last_turn_move: mv.Move | None = None
        self._was_aiming = False
        self._calm_until = 0.0
        self._last_click: tuple[Card | None, float] = (None, 0.0)

    @property
    def owed(self) -> list[mv.RoundMove]:
        """Nothing while a move is on its way: the table that offers these is out of date."""
        if self.seat is None or any(not isinstance(m, mv.Snap) for m in self._unanswered):
            return []
        return list(owed_moves(self.table, self.seat))

    @property
    def can_snap(self) -> bool:
        return bool(self._snaps())

    @property
    def is_half_made(self) -> bool:
        return self._seen is not None or self.cursor is not None

    @property
    def is_aiming(self) -> bool:
        """Whether a click on a card may be meant for a replace, a power or a give."""
        round = self.table.live_round
        if round is None or self.seat is None:
            return False
        in_turn = round.active == self.seat and (round.step is Step.PLAY or bool(round.power))
        return in_turn or self.seat in round.debts

    @property
    def anchor(self) -> Card | None:
        """The card that a swap is already sure to move."""
        round = self.table.live_round
        if round and round.step is Step.SWAP_LOOKED and self.seat == round.active:
            return round.looked[0]
        return self.picked

    @property
    def replacing(self) -> Card | None:
        """The card that I chose, while the server holds my replace back."""
        round, move = self.table.live_round, self._last_turn_move
        if round and round.held and round.active == self.seat and isinstance(move, mv.Replace):
            return cards_of(move, round.active or 0)[0]
        return None

    def targets(self) -> dict[Card, mv.Move | None]:
        """The cards to light up, each with its move; None if it only begins a swap."""
        offers = self._snaps() if self.snapping else self._aims()
        return {card: move for card, move in offers.items() if self.named_seat in (None, card[0])}

    def takes(self, key: str) -> bool:
        """Whether the key goes on with a card's address, and so is not a command."""
        return (self.snapping or self.named_seat is not None) and key in SLOT_KEYS

    def key(self, key: str) -> Outcome:
        if self.seat is None or self.table.live_round is None:
            return None
        if self.knocking and key != "k":
            return self._send_owed(mv.Knock) if key == "y" else self.cancel()
        if self.takes(key) or (key.isdigit() and key in SLOT_KEYS):
            seat = self.seat if self.named_seat is None else self.named_seat
            return self._choose((seat, SLOT_KEYS.index(key)))
        if key in SEAT_KEYS:
            return self._name_seat(SEAT_KEYS.index(key))
        if key in ARROWS:
            self._move_cursor(key)
        elif key in ("space", "enter"):
            return self._choose(self.cursor) if self.cursor else self._go_on()
        elif key == "x":
            self.cancel()
            return self._send_owed(mv.Discard, mv.Keep, mv.Skip)
        elif key == "s":
            # Even with no snap to make: the digit that follows must not become a replace.
            self._begin_anew()
            self.snapping = True
        elif key == "k" and mv.Knock() in self.owed:
            self._begin_anew()
            self.knocking = True
        elif key in ("escape", "backspace"):
            self.cancel()
        return None

    def click(self, card: Card, now: float, to_snap: bool = False) -> Outcome:
        """`to_snap` is the right button, which means nothing else."""
        (last_card, last_at), self._last_click = self._last_click, (card, now)
        if self.seat is None or (card == last_card and now - last_at < DOUBLE_CLICK):
            return None
        if self.knocking:
            return self.cancel()
        self.named_seat = None
        if to_snap or self.snapping:
            return self._snap(card)
        if self.is_aiming and self.owed:
            return self._choose(card)
        if self.is_aiming or self._unanswered or now < self._calm_until:
            return "click_would_snap" if self.can_snap else None
        return self._snap(card) if self.table.live_round and self.table.live_round.top else None

    def cancel(self) -> Outcome:
        self.snapping = self.knocking = False
        self.named_seat = self.picked = self.cursor = self._seen = None
        return None

    def observe(self, event: ev.PublicEvent, now: float) -> None:
        """Call it after the table has taken the event."""
        round = self.table.round
        behind = move_behind(event, round.active or 0) if round else None
        by_me = behind is not None and behind[0] == self.seat
        was_aiming, self._was_aiming = self._was_aiming, self.is_aiming
        timed_out = isinstance(event, ev.TimedOut) and event.seat == self.seat
        if timed_out or (was_aiming and not self._was_aiming and not by_me):
            self._calm_until = now + CALM
        has_lapsed = self.is_half_made and not self.snapping and not self._choice_stands()
        if has_lapsed or isinstance(event, ev.Dealt | ev.Ended):
            self.cancel()

    def answered(self, move: mv.Move, refused: bool, now: float) -> None:
        if move in self._unanswered:
            self._unanswered.remove(move)
            if refused:
                self._calm_until = now + CALM

    def _choice_stands(self) -> bool:
        if self.knocking:
            return mv.Knock() in self.owed
        return bool(self.targets()) and self.cursor in (None, *self.targets())

    def _snaps(self) -> dict[Card, mv.Move | None]:
        if self.seat is None or any(isinstance(move, mv.Snap) for move in self._unanswered):
            return {}
        return {snap.card: snap for snap in snaps(self.table, self.seat)}

    def _aims(self) -> dict[Card, mv.Move | None]:
        offers: dict[Card, mv.Move | None] = {}
        round, anchor = self.table.live_round, self.anchor
        for move in self.owed:
            if isinstance(move, mv.AddTo) and round:
                offers |= {(move.seat, slot): move for slot in round.slots(move.seat)}
            elif isinstance(move, mv.Swap) and anchor in move.cards:
                offers[move.cards[move.cards[0] == anchor]] = move
            elif isinstance(move, mv.Swap):
                offers |= dict.fromkeys(() if anchor else move.cards)
            else:
                offers |= dict.fromkeys(cards_of(move, self.seat or 0), move)
        return offers

    def _name_seat(self, seat: int) -> Outcome:
        if not self.snapping and mv.AddTo(seat) in self.owed:
            return self._send(mv.AddTo(seat))
        # Named even if it has no target: the digit that follows must not mean my own card.
        if self.snapping or self._aims():
            self._begin()
            self.named_seat, self.cursor = seat, None
        return None

    def _choose(self, card: Card) -> Outcome:
        if self.snapping:
            return self._snap(card)
        self.named_seat = self.cursor = None
        aims = self._aims()
        if card == self.picked:
            return self.cancel()
        if card not in aims:
            self._seen = self._seen if self.picked else None
            return "not_a_target" if aims else None
        if move := aims[card]:
            return self._send(move)
        self._begin()
        self.picked = card
        return None

    def _snap(self, card: Card) -> Outcome:
        move = mv.Snap(card, seen=self._seen if self.snapping else None)
        # A late snap is sent all the same: the server says who was quicker, and by how much.
        is_late = self.seat is not None and judge(self.table, self.seat, move) == "too_late"
        if card not in self._snaps() and not is_late:
            self.cancel()
            return "cannot_snap"
        self._seen = move.seen
        return self._send(move)

    def _go_on(self) -> Outcome:
        self.cancel()
        may_keep = mv.Keep() in self.owed
        return self._send_owed(mv.Swap) if may_keep else self._send_owed(mv.Ready, mv.Draw)

    def _move_cursor(self, arrow: str) -> None:
        """Left and right go from card to card, up and down from seat to seat."""
        cards = sorted(self.targets(), reverse=arrow in ("left", "up"))
        if self.cursor in cards:
            here = cards.index(self.cursor)
            cards = cards[here + 1 :] + cards[: here + 1]
            if arrow in ("up", "down"):
                cards = [card for card in cards if card[0] != cards[-1][0]] or cards
        self.cursor = cards[0] if cards else None

    def _begin(self) -> None:
        self._seen = self.table.seq if self._seen is None else self._seen

    def _begin_anew(self) -> None:
        self.cancel()
        self._begin()

    def _send_owed(self, *kinds: type[mv.RoundMove]) -> Outcome:
        move = next((move for move in self.owed if isinstance(move, kinds)), None)
        return self._send(move) if move else self.cancel()

    def _send(self, move: mv.Move) -> mv.Move:
        self._begin()
        move = replace(move, seen=self._seen)
        self._unanswered.append(move)
        if isinstance(move, mv.TurnMove):
            self._last_turn_move = move
        self.cancel()
        return move
