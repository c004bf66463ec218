from random import Random

from mensh_bots.bot import PlannedMove
from mensh_protocol.game import events as ev
from mensh_protocol.game.legal import owed_moves, snaps
from mensh_protocol.game.seat_view import SeatView
from mensh_server.play.table import Table
from tests.pictures import discard, draw, knock, ready, stacked


class Grabber:
    """Grabs the first card of the first seat whenever it may."""

    def __init__(self, level, seat, rng):
        self.seat, self.view = seat, SeatView()
        self.observe = self.view.observe

    def plan(self):
        table = self.view.table
        grabs = [move for move in snaps(table, self.seat) if move.card == (0, 0)]
        move = next(iter(grabs or owed_moves(table, self.seat)), None)
        return move and PlannedMove(move, 1.0)


def test_a_bot_whose_turn_comes_while_its_snap_is_judged_still_takes_it():
    table = Table(Random(1), pace=0, bots=Grabber, shuffler=stacked("3 3 3 3 " * 3))
    table.seating.sit("olena", "Olena"), table.seating.add_bot("novice")
    table.seating.sit("taras", "Taras")
    table.allowances["taras"] = 0.3
    table.dealer.deal(bytes(32), first=2)

    def events_by(now):
        events = [record.event for record in table.settle(now).records]
        while table.deadline is not None and table.deadline <= now:
            table.tick(now)
            events += [record.event for record in table.settle(now).records]
        return events

    for seat, move in [(0, ready), (2, ready), (2, draw), (2, discard), (0, knock)]:
        events_by(1.0)
        table.play(seat, move, 1.0)
    assert events_by(1.0) == [ev.Knocked(0), ev.Turn(1)] and table.referee.is_judging(1)
    assert events_by(1.3)[:1] == [ev.Drew(1)]
