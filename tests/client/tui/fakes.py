"""The server's real table behind a connection in memory, on a clock that the test moves."""

import asyncio
from dataclasses import dataclass, field
from random import Random

from msgspec.structs import replace

from mensh_client.connect.connector import Connector
from mensh_client.session.events import Answered, Arrived, Current, RoundChecked
from mensh_client.storage.settings import SettingsFile
from mensh_protocol.game import events as ev
from mensh_protocol.game import moves as mv
from mensh_protocol.game.options import Options
from mensh_protocol.game.shuffle import seeded_shuffle
from mensh_server.play.table import Table
from tests.pictures import NAMES, stacked


class Clock:
    def __init__(self):
        self.now = 1000.0

    def __call__(self):
        return self.now

    def wait(self, seconds):
        self.now += seconds


class FakeTable:
    """A `Connection` for one player. The test moves for the other people; bots move in `wait`."""

    def __init__(self, names=NAMES[:3], me=0, seed=1, shuffler=seeded_shuffle, pace=0.0):
        self.clock = Clock()
        self.table = Table(Random(seed), pace, shuffler=shuffler)
        self.public = self.table.public
        self.player = f"id-{me}"
        self.sent, self.round_log = [], []
        self.has_left = self.is_closed = False
        self.queue = asyncio.Queue()
        self._awaited = []
        self.tell(Arrived("kitchen", "home"))
        for number, name in enumerate(names):
            self.table.seating.sit(f"id-{number}", name)
        self.settle()

    @property
    def round(self):
        return self.public.round

    def tell(self, news):
        """An exception is raised to the reader."""
        self.queue.put_nowait(news)

    def deal(self, first=None, ready=True, **options):
        if options:
            self.table.dealer.announce(ev.OptionsChanged(Options(**options)))
        if first is not None:
            self.public.room = replace(self.public.room, last_first=first - 1)
        self.table.start(self.clock.now)
        self.settle()
        for seat in self.people() * ready:
            self.move(seat, mv.Ready())
        return self

    def people(self):
        return [n for n, seat in enumerate(self.public.room.seats) if seat.bot is None]

    def move(self, seat, *moves):
        for move in moves:
            self.table.play(seat, move, self.clock.now)
            self.settle()
        return self

    def wait(self, seconds):
        end = self.clock.now + seconds
        while self.table.deadline is not None and self.table.deadline <= end:
            self.clock.now = max(self.clock.now, self.table.deadline)
            self.table.tick(self.clock.now)
            self.settle()
        self.clock.now = end

    def settle(self):
        """Tell the player what has happened, and do what is due at once."""
        now = self.clock.now
        if commitment := self.public.room.commitment:
            for seat in self.people():
                self.table.play(seat, mv.Salt(commitment, f"{seat:064x}"), now)
        outcome = self.table.settle(now)
        for record in outcome.records:
            self._pass_on(record.seen_by(self.player))
        if outcome.records:
            self.tell(Current({c.seat: c.rings_at - now for c in self.table.clocks.running()}))
        if self.player in outcome.answers and self._awaited:
            self.tell(Answered(self._awaited.pop(0), outcome.answers[self.player]))
        if self.table.deadline is not None and self.table.deadline <= now:
            self.table.tick(now)
            self.settle()

    def _pass_on(self, happened):
        if isinstance(happened.event, ev.Dealt):
            del self.round_log[:-1]
        self.round_log.append(happened)
        self.tell(happened)
        if isinstance(happened.event, ev.Ended):
            self.tell(RoundChecked(tuple(self.round_log), "verified", watched_live=True))

    async def events(self):
        while (news := await self.queue.get()) is not None:
            if isinstance(news, Exception):
                raise news
            yield news

    def play(self, move):
        self.sent.append(move)
        seat = self.public.room.seat_of(self.player)
        if isinstance(move, mv.Say):
            name = "Guest" if seat is None else self.public.room.names[seat]
            self.table.dealer.announce(ev.Said(name, move.text))
            self.settle()
        else:
            self._awaited.append(move)
            self.move(seat, move)
            self.wait(0.001)

    async def leave(self):
        self.has_left = True
        await self.close()

    async def close(self):
        self.is_closed = True
        self.tell(None)


def dealt(*hands, deck="", me=0, first=0, ready=True, names=NAMES, pace=0.0, **options):
    """A round from a picture, as in `tests.pictures.deal`."""
    table = FakeTable(names[: len(hands)], me, shuffler=stacked(*hands, deck=deck), pace=pace)
    return table.deal(first, ready, **options)


@dataclass
class FakeServer:
    name: str = "home"
    tables: tuple = ()
    broker: str = "192.0.2.7"
    invitation: str = "mensh-client --broker 192.0.2.7"

    @property
    def id(self):
        return self.name


@dataclass
class FakeConnector:
    """Each of `refusals` is raised by one `join`, before the first that succeeds."""

    client_options: object
    table: FakeTable
    servers: list = field(default_factory=lambda: [FakeServer()])
    refusals: list = field(default_factory=list)
    calls: list = field(default_factory=list)

    def __post_init__(self):
        self.settings = SettingsFile(self.client_options.data_dir)

    name, rename = Connector.name, Connector.rename

    async def find(self, address=None):
        self.calls.append(("find", address))
        if isinstance(self.servers, Exception):
            raise self.servers
        return self.servers

    async def join(self, server, table=None, password=None):
        self.calls.append(("join", server.name, table, password, self.name))
        if self.refusals:
            raise self.refusals.pop(0)
        return self.table

    async def host(self):
        self.calls.append(("host",))
        return FakeServer("mine")

    async def against_bots(self, count, level=None):
        self.calls.append(("bots", count, level))
        return self.table
