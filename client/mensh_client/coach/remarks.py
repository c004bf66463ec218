"""Finds a player's slips and good moves.

Each move is judged before its event is observed, so a lucky guess is judged like an unlucky one.
"""

from collections.abc import Iterator
from statistics import median

from mensh_bots.expert.search import FAIR_BET
from mensh_client.coach.analysis import Evaluation, SeatAnalysis
from mensh_client.coach.models import PraiseKind, Remark, RemarkKind, SlipKind
from mensh_protocol.game import events as ev
from mensh_protocol.game import moves as mv
from mensh_protocol.game.audit import move_behind
from mensh_protocol.game.cards import Card
from mensh_protocol.game.legal import cards_of

LEAST_WORTH = 0.01
"""Nothing that is worth less chance of winning gets a remark."""
CLOSE_CALL = 0.16
"""A move is no slip if it cost less than this times `p * (1 - p)`, which is 4 points at even odds.

The evaluator cannot be trusted with finer differences. They shrink in a round that is all but
decided, and so does this limit.
"""
PRAISE_FROM: dict[PraiseKind, float] = {
    "good_snap": 0.03,
    "good_play": 0.06,
    "good_setup": 0.03,
    "good_swap": 0.04,
    "good_zero": 0.015,
    "good_knock": 0.02,
}
"""The gain in the chance of winning that earns each kind of praise."""

_NEED_A_WHOLE_LOG: tuple[RemarkKind, ...] = ("early_knock", "missed_knock", "blind_snap")


class RemarkFinder:
    """Call `before` and `after` around each event that the analysis observes."""

    def __init__(self, analysis: SeatAnalysis) -> None:
        self.remarks: list[Remark] = []
        self.my_moves: list[int] = []
        self._analysis = analysis
        self._view = analysis.view
        self._me = analysis.seat
        self._open_snaps: dict[int, Remark] = {}
        """By the card's tag, the remark for each snap that will be missed if it is not made."""
        self._clock_is_playing = False

    def before(self, happened: ev.Happened) -> None:
        """Judge the move that the event reports, if it is the player's own."""
        event, evaluation = happened.event, self._analysis.evaluation
        if evaluation is None or not self._is_in_person():
            return
        closes_snaps = isinstance(event, ev.Discarded | ev.Ended) or event == ev.Knocked(self._me)
        if closes_snaps and self._open_snaps:
            self._add(max(self._open_snaps.values(), key=lambda remark: remark.worth))
            self._open_snaps.clear()
        seat, move = move_behind(event, self._analysis.round.active or 0) or (None, None)
        if seat != self._me or move is None or isinstance(move, mv.Ready):
            return
        self.my_moves.append(happened.seq)
        if isinstance(move, mv.Snap):
            self._add(self._judge_snap(happened.seq, move.card))
        else:
            self._add(self._judge_choice(happened.seq, move, evaluation))

    def after(self, happened: ev.Happened) -> None:
        """Note the snaps that the event has made possible, or taken away."""
        event, evaluation = happened.event, self._analysis.evaluation
        if isinstance(event, ev.Turn) or event == ev.TimedOut(self._me):
            self._clock_is_playing = isinstance(event, ev.TimedOut)
        earlier, self._open_snaps = self._open_snaps, {}
        if evaluation is None or not self._is_in_person():
            return
        round = self._analysis.round
        for card, chance in evaluation.snaps.items():
            if card is not None and self._view.face(card) == round.top:
                worth = _difference(evaluation, chance, evaluation.snaps[None])
                tag = round.tags[card]
                self._open_snaps[tag] = earlier.get(tag) or self._remark(
                    "missed_snap", happened.seq, None, mv.Snap(card), worth
                )

    def _is_in_person(self) -> bool:
        """Return False while a stand-in, or a clock that ran out, moves for the player."""
        is_here = self._view.table.room.seats[self._me].presence == "here"
        return is_here and not self._clock_is_playing

    def _add(self, remark: Remark | None) -> None:
        if remark is None or remark.worth < LEAST_WORTH:
            return
        if self._analysis.has_gaps:
            cards = self._cards_of(remark.played, remark.better)
            lacks_drawn = remark.kind == "poor_play" and remark.drawn is None
            if remark.kind in _NEED_A_WHOLE_LOG or lacks_drawn or cards - remark.faces.keys():
                return
        self.remarks.append(remark)

    def _judge_snap(self, seq: int, card: Card) -> Remark | None:
        evaluation = self._analysis.evaluate(snap=card)
        snaps, played = evaluation.snaps, mv.Snap(card)
        best = max(snaps, key=snaps.__getitem__)
        if self._analysis.match_chance(card) > FAIR_BET:
            gain = _difference(evaluation, snaps[card], snaps[None])
            return self._praise("good_snap", seq, played, gain)
        if best is not None and self._view.face(best) is None:
            best = None
        kind: SlipKind = "wrong_snap" if self._view.face(card) else "blind_snap"
        cost = _difference(evaluation, snaps[best], snaps[card])
        return self._remark(kind, seq, played, None if best is None else mv.Snap(best), cost)

    def _judge_choice(self, seq: int, move: mv.RoundMove, evaluation: Evaluation) -> Remark | None:
        if isinstance(move, mv.Swap):
            move = mv.Swap((min(move.cards), max(move.cards)))
        if move not in evaluation.moves:
            evaluation = self._analysis.evaluate(also=cards_of(move, self._me))
        ratings = evaluation.moves
        # A choice that was held back while the table changed cannot be judged fairly.
        if move not in ratings:
            return None
        best = max(ratings, key=ratings.__getitem__)
        cost = _difference(evaluation, ratings[best], ratings[move])
        chance = evaluation.situation.calibrate(ratings[best])
        if cost >= CLOSE_CALL * chance * (1 - chance) or self._wasted_look(move, best):
            return self._remark(_slip_kind(move, best), seq, move, best, cost)
        if cost < LEAST_WORTH:
            for kind, plain_moves in self._grounds_for_praise(move, list(ratings)):
                plain = [ratings[other] for other in plain_moves if other != move]
                gain = _difference(evaluation, ratings[move], median(plain)) if plain else 0
                if praise := self._praise(kind, seq, move, gain):
                    return praise
        return None

    def _wasted_look(self, move: mv.RoundMove, best: mv.RoundMove) -> bool:
        """Return whether the move looks at a known card where the best looks at an unknown one."""
        if not (isinstance(move, mv.Look) and isinstance(best, mv.Look)):
            return False
        only_looks = len(self._analysis.round.power) == 1
        return only_looks and bool(self._view.face(move.card)) and not self._view.face(best.card)

    def _grounds_for_praise(
        self, move: mv.RoundMove, moves: list[mv.RoundMove]
    ) -> Iterator[tuple[PraiseKind, list[mv.RoundMove]]]:
        """Yield each kind of praise that fits the move, with the moves to compare it to."""
        match move:
            case mv.Knock():
                yield "good_knock", moves
            case mv.Swap():
                yield "good_swap", moves
            case mv.AddTo():
                yield "good_zero", [other for other in moves if other != mv.AddTo(self._me)]
            case mv.Replace(slot):
                face, targets = self._view.face((self._me, slot)), self._analysis.round.targets()
                if face and sum(self._view.face(card) == face for card in targets) > 1:
                    yield "good_setup", moves
                yield "good_play", [mv.Discard()]

    def _praise(self, kind: PraiseKind, seq: int, move: mv.RoundMove, gain: float) -> Remark | None:
        return self._remark(kind, seq, move, None, gain) if gain >= PRAISE_FROM[kind] else None

    def _remark(
        self,
        kind: RemarkKind,
        seq: int,
        played: mv.RoundMove | None,
        better: mv.RoundMove | None,
        worth: float,
    ) -> Remark:
        analysis, view = self._analysis, self._view
        touched = sorted(self._cards_of(played, better))
        faces = {card: face for card in touched if (face := view.face(card))}
        hand = [(self._me, slot) for slot in analysis.round.slots(self._me)]
        snap = played or better
        return Remark(
            kind,
            seq,
            played,
            better,
            worth,
            faces,
            drawn=view.holding,
            top=faces[touched[0]] if kind == "good_setup" else analysis.round.top,
            hand_points=round(sum(map(analysis.likely_points, hand))),
            unseen_cards=sum(view.face(card) is None for card in hand),
            match_chance=analysis.match_chance(snap.card) if isinstance(snap, mv.Snap) else None,
        )

    def _cards_of(self, *moves: mv.RoundMove | None) -> set[Card]:
        return {card for move in moves if move is not None for card in cards_of(move, self._me)}


def _difference(evaluation: Evaluation, raw_chance: float, lesser: float) -> float:
    """Return the calibrated difference between two raw chances."""
    return evaluation.situation.calibrate(raw_chance) - evaluation.situation.calibrate(lesser)


def _slip_kind(played: mv.RoundMove, better: mv.RoundMove) -> SlipKind:
    if isinstance(better, mv.Skip):
        return "needless_power"
    match played:
        case mv.Skip():
            return "skipped_power"
        case mv.Knock():
            return "early_knock"
        case mv.Draw():
            return "missed_knock"
        case mv.Give():
            return "poor_give"
        case mv.Look():
            return "poor_look"
        case mv.AddTo():
            return "poor_zero"
        case mv.Swap() | mv.Keep():
            return "poor_swap"
    return "poor_play"
