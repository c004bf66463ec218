"""All that shows for a while and then goes: glimpses, marks, moving cards and the reveal."""

from typing import NamedTuple

from mensh_client.tui.play.scene import Mark, Moving, Scene
from mensh_client.tui.play.traces import Trip, caption_of, marks_of, trips_of
from mensh_protocol.game import events as ev
from mensh_protocol.game.cards import Card, Face
from mensh_protocol.game.round import Round

FRAME = 1 / 30
GLIMPSE = 3.0
TRACE = 4.0
QUICK_TRIP = 0.2
TRIP = 0.55
DEAL = 0.45
TURN_OVER = 0.24
REVEAL = 3.2
CONFETTI = 2.2


class _Flight(NamedTuple):
    trip: Trip
    start: float
    end: float


class Stage:
    def __init__(self) -> None:
        self._glimpses: dict[int, tuple[Face, float]] = {}
        """By tag, so that a face in sight goes with its card."""
        self._marks: dict[Card, tuple[Mark, float]] = {}
        self._captions: dict[int, tuple[str, float]] = {}
        self._flights: list[_Flight] = []
        self._turned_at: dict[Card, float] = {}
        self._revealed_at = self._confetti_until = 0.0

    def glimpse(self, tag: int, face: Face, now: float) -> None:
        self._glimpses[tag] = face, now + GLIMPSE

    def show(self, event: ev.PublicEvent, round: Round, now: float, animated: bool) -> None:
        """An event that has just happened, with the round after it."""
        for card, mark in marks_of(event, round.active or 0).items():
            self._marks[card] = mark, now + TRACE
        if caption := caption_of(event):
            self._captions[caption[0]] = caption[1], now + TRACE
        if isinstance(event, ev.Snapped) and not event.correct:
            self.glimpse(round.tags[event.card], event.face, now)
        if not animated:
            return
        self._flights = [flight for flight in self._flights if flight.end > now]
        for trip in trips_of(event):
            is_short = isinstance(trip.source, str) and isinstance(trip.target, str)
            self._flights.append(_Flight(trip, now, now + (QUICK_TRIP if is_short else TRIP)))
        if isinstance(event, ev.Dealt):
            for number, card in enumerate(sorted(round.tags, key=lambda card: card[::-1])):
                start = now + DEAL * number / len(round.tags)
                self._flights.append(_Flight(Trip("deck", card), start, start + QUICK_TRIP))
        elif isinstance(event, ev.Ended):
            self._plan_reveal(round, now)

    def is_revealing(self, now: float) -> bool:
        return now < self._revealed_at

    def skip_reveal(self) -> None:
        self._turned_at.clear()
        self._revealed_at = self._confetti_until = 0.0

    def dress(self, scene: Scene, round: Round, now: float) -> None:
        for card, tag in round.tags.items():
            if tag in self._glimpses and now < self._glimpses[tag][1]:
                scene.faces[card] = self._glimpses[tag][0]
        scene.moving = [
            Moving(*trip, progress=(now - start) / (end - start))
            for trip, start, end in self._flights
            if now < end
        ]
        if round.result:
            self._dress_reveal(scene, round.result, now)
            return
        scene.marks = {card: mark for card, (mark, end) in self._marks.items() if now < end}
        scene.captions = {seat: text for seat, (text, end) in self._captions.items() if now < end}

    def next_change(self, now: float) -> float | None:
        """None if the picture will stay as it is until something happens."""
        moving_until = max([self._confetti_until, *(flight.end for flight in self._flights)])
        if now < moving_until:
            return now + FRAME
        passing = (*self._glimpses.values(), *self._marks.values(), *self._captions.values())
        return min((end for _, end in passing if end > now), default=None)

    def _plan_reveal(self, round: Round, now: float) -> None:
        """Seat by seat round the table, with the knocker last and a breath between seats."""
        last = round.seats - 1 if round.knocker is None else round.knocker
        beat, at = REVEAL / (len(round.tags) + 2 * round.seats), now
        for step in range(1, round.seats + 1):
            seat = (last + step) % round.seats
            for slot in round.slots(seat):
                at += beat
                self._turned_at[seat, slot] = at
            at += 2 * beat
        self._glimpses.clear()
        self._revealed_at = at
        self._confetti_until = at + CONFETTI

    def _dress_reveal(self, scene: Scene, result: ev.Ended, now: float) -> None:
        scene.is_revealing = scene.shows_sums = self.is_revealing(now)
        for seat, hand in enumerate(result.hands):
            for slot, face in enumerate(hand):
                since = now - self._turned_at.get((seat, slot), float("-inf"))
                if face and since >= 0:
                    scene.faces[seat, slot] = face
                if abs(since) < TURN_OVER / 2:
                    scene.turning[seat, slot] = abs(since) / (TURN_OVER / 2)
        if self._revealed_at <= now < self._confetti_until:
            scene.confetti = (now - self._revealed_at) / CONFETTI
