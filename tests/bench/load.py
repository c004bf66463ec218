"""Many four-seat tables on one server, playing real rounds over real MQTT.

The generator shares the cores with the server and the broker, so it economises: a table's four
sessions share one MQTT connection and one signature check, and skip the audit after a round.
"""

import asyncio
import contextlib
import functools
import gc
import time
from random import Random
from unittest.mock import patch

import psutil

from mensh_client.session import witness
from mensh_client.session.news import Answered
from mensh_client.session.pen import Request
from mensh_client.session.session import Session
from mensh_protocol.game import events as ev
from mensh_protocol.game.view import View
from mensh_protocol.net.mqtt import Mqtt
from mensh_protocol.wire import codec
from tests.bench.figures import Row, cpu_seconds, spread
from tests.bench.players import next_move, server_at
from tests.pictures import NAMES
from tests.simulation.world import identity

SECONDS = 20
MEMORY_TABLES = 100
MEMORY_EVENTS = 700
"""Enough for a table's history to have reached its full length."""


class BusyTable:
    def __init__(self, number, server):
        self.rng, self.view, self.latencies = Random(number), View(), []
        self._sent_at = None
        self._sessions = [
            Session(identity(f"{number}{name}"), server, Request(name, f"t{number}"), self.rng, 0)
            for name in NAMES[:4]
        ]
        self.mqtt = Mqtt(server.broker, self._receive)

    @property
    def is_seated(self):
        return len(self.view.table.room.seats) == len(self._sessions)

    async def open(self):
        await self.mqtt.open({topic for s in self._sessions for topic in s.subscriptions})
        while not self.is_seated:
            self._tick()
            await asyncio.sleep(0.05)

    async def play(self, every):
        await asyncio.sleep(self.rng.random() * every)
        due = time.monotonic()
        while True:
            self._tick()
            if self._sent_at is None and (choice := next_move(self.view.table, self.rng)):
                player = self.view.table.room.seats[choice[0]].id
                session = next(s for s in self._sessions if s.player == player)
                self._sent_at = time.monotonic()
                session.play(choice[1], self._sent_at)
                self._carry_out(session)
            due += every
            await asyncio.sleep(max(due - time.monotonic(), every / 10))

    def _tick(self):
        for session in self._sessions:
            session.tick(time.monotonic())
            self._carry_out(session)

    def _receive(self, topic, payload):
        for session in self._sessions:
            if topic in session.subscriptions:
                session.receive(topic, payload, time.monotonic())
                self._carry_out(session)

    def _carry_out(self, session):
        for letter in session.take_letters():
            self.mqtt.send(*letter)
        for news in session.take_news():
            if isinstance(news, ev.Happened) and session is self._sessions[0]:
                self.view.observe(news)
            elif isinstance(news, Answered):
                self.latencies.append(time.monotonic() - self._sent_at)
                self._sent_at = None


@contextlib.asynccontextmanager
async def playing(address, count, every):
    server = await server_at(address)
    tables = [BusyTable(number, server) for number in range(count)]
    with (
        patch.object(codec, "verify", functools.lru_cache(8)(codec.verify)),
        patch.object(witness, "audit", lambda *_: None),
    ):
        games = []
        for start in range(0, count, 20):
            await asyncio.gather(*(table.open() for table in tables[start : start + 20]))
            games += [asyncio.create_task(t.play(every)) for t in tables[start : start + 20]]
        gc.disable()
        yield tables
        gc.enable()
        for game, table in zip(games, tables, strict=True):
            assert not game.done(), game.exception()
            game.cancel()
            table.mqtt.hang_up()


def measure(lab, broker, count):
    pid = lab.server().popen.pid

    async def sample():
        async with playing(lab.address, count, every=1.0) as tables:
            await asyncio.sleep(6)
            for table in tables:
                table.latencies.clear()
            before = cpu_seconds(pid)
            await asyncio.sleep(SECONDS)
            return [s for table in tables for s in table.latencies], cpu_seconds(pid) - before

    latencies, cpu = asyncio.run(sample())
    rate, cost = len(latencies) / SECONDS, cpu / len(latencies) * 1000
    figure = f"{spread(latencies)}; {rate:.0f} moves/s; server CPU {cost:.2f} ms a move"
    yield Row(f"{count} tables, {broker}", figure)


def memory(lab):
    server = psutil.Process(lab.server().popen.pid)
    empty = server.memory_info().rss

    async def sample():
        async with playing(lab.address, MEMORY_TABLES, every=0.06) as tables:
            while min(table.view.table.seq for table in tables) < MEMORY_EVENTS:
                await asyncio.sleep(0.5)
            return server.memory_info().rss

    each = (asyncio.run(sample()) - empty) / MEMORY_TABLES
    yield Row(
        "server memory a table (resident)", f"{each / 1000:.0f} kB", f"empty: {empty / 1e6:.0f} MB"
    )
