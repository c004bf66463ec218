"""Many four-seat tables on one server, playing real rounds over real MQTT.

The generator shares the cores with the server and the broker, so it economises: a table's four
sessions share one signature check and, except in `traffic`, one MQTT connection, and they skip the
audit after a round.
"""

import asyncio
import contextlib
import functools
import gc
import time
from collections import Counter
from random import Random
from unittest.mock import patch

import psutil

from benchmarks.figures import Row, cpu_seconds, ms, spread
from benchmarks.players import next_move, server_at
from mensh_client.session import verifier
from mensh_client.session.events import Answered
from mensh_client.session.session import Session
from mensh_client.session.writer import JoinRequest
from mensh_protocol.game import events as ev
from mensh_protocol.game.seat_view import SeatView
from mensh_protocol.transport.mqtt import MqttClient
from mensh_protocol.wire import codec
from tests.pictures import NAMES
from tests.simulation.world import identity

SECONDS = 20
WARM_UP = 6
TRAFFIC_TABLES = 200
MEMORY_TABLES = 100
MEMORY_EVENTS = 700
"""Enough for a table's history to have reached its full length."""


class BusyTable:
    def __init__(self, number, server, share_connection):
        self.rng, self.view, self.latencies, self.traffic = (
            Random(number),
            SeatView(),
            [],
            Counter(),
        )
        self._sent_at = None
        self._sessions = [
            Session(
                identity(f"{number}{name}"), server, JoinRequest(name, f"t{number}"), self.rng, 0
            )
            for name in NAMES[:4]
        ]
        groups = [self._sessions] if share_connection else [[one] for one in self._sessions]
        self.connections = {
            MqttClient(server.broker, functools.partial(self._receive, group)): group
            for group in groups
        }
        self._mqtt_of = {s: mqtt for mqtt, group in self.connections.items() for s in group}

    @property
    def is_seated(self):
        return len(self.view.table.room.seats) == len(self._sessions)

    async def open(self):
        for mqtt, group in self.connections.items():
            await mqtt.open({topic for session in group for topic in session.subscriptions})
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

    def _receive(self, group, topic, payload):
        self._count("to", topic, payload)
        for session in group:
            if topic in session.subscriptions:
                session.receive(topic, payload, time.monotonic())
                self._carry_out(session)

    def _count(self, way, topic, payload):
        self.traffic[way] += 1
        self.traffic[way, "bytes"] += len(topic) + len(payload)

    def _carry_out(self, session):
        for letter in session.take_letters():
            self._count("from", *letter)
            self._mqtt_of[session].send(*letter)
        for news in session.take_events():
            if isinstance(news, ev.Happened) and session is self._sessions[0]:
                self.view.observe(news)
            elif isinstance(news, Answered):
                self.latencies.append(time.monotonic() - self._sent_at)
                self._sent_at = None


@contextlib.asynccontextmanager
async def playing(address, count, every, share_connection=True):
    server = await server_at(address)
    tables = [BusyTable(number, server, share_connection) for number in range(count)]
    with (
        patch.object(codec, "verify", functools.lru_cache(8)(codec.verify)),
        patch.object(verifier, "audit", lambda *_: None),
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
            for mqtt in table.connections:
                mqtt.hang_up()


async def _window(lab, count, pid, share_connection=True):
    """The moves' latencies, the players' traffic and that process's CPU time, in steady play."""
    async with playing(lab.address, count, 1.0, share_connection) as tables:
        await asyncio.sleep(WARM_UP)
        for table in tables:
            table.latencies.clear(), table.traffic.clear()
        before = cpu_seconds(pid)
        await asyncio.sleep(SECONDS)
        cpu = cpu_seconds(pid) - before
        latencies = [seconds for table in tables for seconds in table.latencies]
        return latencies, sum((table.traffic for table in tables), Counter()), cpu


def measure(lab, broker, count):
    latencies, _, cpu = asyncio.run(_window(lab, count, lab.server().popen.pid))
    rate, cost = len(latencies) / SECONDS, cpu / len(latencies) * 1000
    figure = f"{spread(latencies)}; {rate:.0f} moves/s; server CPU {cost:.2f} ms a move"
    yield Row(f"{count} tables, {broker}", figure)


def traffic(lab):
    """What a broker carries when each player has a connection, as real players do."""
    broker = lab.mosquitto().popen.pid
    lab.server()
    latencies, sums, cpu = asyncio.run(_window(lab, TRAFFIC_TABLES, broker, share_connection=False))
    moves = len(latencies)
    yield Row(f"{TRAFFIC_TABLES} tables, a connection for each player", spread(latencies))
    for way in ("from", "to"):
        figure = f"{sums[way] / moves:.1f} messages, {sums[way, 'bytes'] / moves:.0f} bytes"
        yield Row(f"traffic {way} a table's players, a move", figure)
    yield Row("Mosquitto's CPU time a move", ms(cpu / moves))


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
