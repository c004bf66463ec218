"""The bots that a table can seat."""

from random import Random

from mensh_protocol.game import moves as mv
from mensh_protocol.game.cards import KNOCK_LIMIT
from mensh_protocol.game.events import Happened
from mensh_protocol.game.legal import owed_moves, snaps
from mensh_protocol.game.room import Level
from mensh_protocol.game.view import View
from mensh_server.bots.bot import Bot, Plan

UNSEEN_POINTS = 7


class SimpleBot:
    """Replaces its worst card, snaps what it knows, and knocks when its sum is low."""

    def __init__(self, seat: int, rng: Random) -> None:
        self._seat, self._rng, self._view = seat, rng, View()

    def observe(self, happened: Happened) -> None:
        self._view.observe(happened)

    def plan(self) -> Plan | None:
        view, round = self._view, self._view.table.live_round
        if round is None:
            return None
        for snap in snaps(view.table, self._seat):
            if view.face(snap.card) == round.top:
                return Plan(snap, self._rng.uniform(1.0, 1.8))
        owed = list(owed_moves(view.table, self._seat))
        if not owed:
            return None
        deck = round.options.deck
        faces = {slot: view.face((self._seat, slot)) for slot in round.slots(self._seat)}
        points = {slot: deck[f].points if f else UNSEEN_POINTS for slot, f in faces.items()}
        move = self._rng.choice(owed)
        if mv.Draw() in owed:
            move = owed[-1] if sum(points.values()) <= KNOCK_LIMIT + 3 else mv.Draw()
        elif mv.Discard() in owed and view.holding:
            worse = [slot for slot in points if points[slot] > deck[view.holding].points]
            move = mv.Replace(max(worse, key=points.__getitem__)) if worse else mv.Discard()
        return Plan(move, self._rng.uniform(0.8, 1.6))


def make_bot(level: Level, seat: int, rng: Random) -> Bot:
    return SimpleBot(seat, rng)
