"""The real lobby, journal and sessions, joined by a broker in memory on a simulated clock."""

import heapq
from dataclasses import dataclass
from hashlib import sha256
from itertools import count
from random import Random

from mensh_client.connect.server_info import ServerInfo
from mensh_client.session.events import Answered, Arrived, ContactChanged, Current, RoundChecked
from mensh_client.session.session import Session
from mensh_client.session.writer import JoinRequest
from mensh_protocol.game import events as ev
from mensh_protocol.game import moves as mv
from mensh_protocol.game.legal import owed_moves
from mensh_protocol.game.seat_view import SeatView
from mensh_protocol.game.shuffle import seeded_shuffle
from mensh_protocol.game.text import name_key
from mensh_protocol.transport.broker import Broker
from mensh_protocol.wire import topics
from mensh_protocol.wire.crypto import Identity
from mensh_server.play.table import Table
from mensh_server.storage.journal import Journal
from mensh_server.tables.registry import TableRegistry

ECHO_EVERY = 0.5


def identity(name):
    return Identity(sha256(name.encode()).digest())


@dataclass
class Weather:
    """Chances for each delivery. Jitter reorders them."""

    loss: float = 0.0
    doubling: float = 0.0
    jitter: float = 0.0


class Alarm:
    """Calls back at the earliest moment that it was set to, as the real timers do."""

    def __init__(self, world, ring):
        self.world, self.ring, self.at = world, ring, None

    def set(self, at):
        if at is not None and (self.at is None or at < self.at):
            self.at = at
            self.world.at(at, self._ring, at)

    def _ring(self, at):
        if at == self.at:
            self.at = None
            self.ring()


class World:
    def __init__(self, seed=0, pace=1.0, shuffler=seeded_shuffle, journal=None):
        self.now = 1000.0
        self.rng = Random(seed)
        self.weather = Weather()
        self.broker_is_up = True
        self.tap = []
        """All that was published: what a subscriber to `#` gets."""
        self.log = []
        self.players = []
        self.server = identity("server")
        self.journal = journal or Journal(None)
        self.registry = None
        self._new_table = lambda: Table(self.rng, pace, shuffler=shuffler)
        self._agenda, self._order = [], count()
        self._alarm = Alarm(self, lambda: self._serve(lambda registry: registry.tick(self.now)))
        self.start_server()
        self._echo()

    def at(self, moment, act, *args):
        heapq.heappush(self._agenda, (max(moment, self.now), next(self._order), act, args))

    def wait(self, seconds):
        end = self.now + seconds
        while self._agenda[0][0] <= end:
            self._step()
        self.now = end

    def until(self, condition, within=120.0):
        """Returns how long it took."""
        start = self.now
        while not condition():
            assert self.now - start <= within, f"still waiting after {within} s"
            self._step()
        return self.now - start

    def start_server(self):
        saved = self.journal.tables()
        self.registry = TableRegistry(
            self.server, "Test", self._new_table, self.rng, self.now, self.now, saved
        )
        self._serve(lambda registry: None)

    def kill_server(self):
        self.registry = None

    def set_broker(self, is_up):
        self.broker_is_up = is_up
        for player in self.players:
            player.act(lambda session: session.link_changed(is_up, self.now))

    def table(self, name="main"):
        return self.registry.sessions[name_key(name)].table

    def arrive(self, name, table="main", key=None, delay=0.001, **request):
        """Start a client, without waiting for it to be let in."""
        player = Player(self, identity(key or name), JoinRequest(name, table, **request), delay)
        self.players.append(player)
        player.act(lambda session: session.tick(self.now))
        return player

    def join(self, name, **details):
        player = self.arrive(name, **details)
        self.until(lambda: player.is_current or player.session.problem)
        return player

    def deal(self, *players, ready=True):
        """The first of them is the host."""
        assert players[0].play(mv.Start()) is None
        self.until(lambda: all(player.table.live_round for player in players))
        for player in players * ready:
            player.play(mv.Ready())
        self.settle()

    def settle(self):
        """Until every client that can has caught up."""
        self.until(lambda: all(p.is_in_step for p in self.players if p.is_online and p.is_running))

    def publish(self, topic, payload, delay=0.0):
        if not self.broker_is_up:
            return
        self.tap.append((topic, payload))
        if topic == topics.FIND or topic.startswith(topics.inbox(self.server.id, "")):
            self._carry(delay, self._to_server, topic, payload)
        for player in self.players:
            if topic in player.session.subscriptions:
                self._carry(delay + player.delay, player.receive, topic, payload)

    def _carry(self, delay, deliver, *message):
        weather, rng = self.weather, self.rng
        for _ in range(1 + (rng.random() < weather.doubling)):
            if rng.random() >= weather.loss:
                self.at(self.now + delay + rng.random() * weather.jitter, deliver, *message)

    def _step(self):
        self.now, _, act, args = heapq.heappop(self._agenda)
        act(*args)

    def _echo(self):
        self._to_server(topics.echo("server"), b"")
        self.at(self.now + ECHO_EVERY, self._echo)

    def _to_server(self, topic, payload):
        if self.broker_is_up:
            self._serve(lambda registry: registry.receive(topic, payload, self.now))

    def _serve(self, act):
        if self.registry is None:
            return
        act(self.registry)
        mail = self.registry.outbox.take()
        if mail.changes:
            self.journal.commit(mail.changes)
        for message in mail.messages:
            self.publish(*message)
        self.log += mail.notes
        self._alarm.set(self.registry.deadline(self.now))


class Player:
    """A client: a session, and all that it has told."""

    def __init__(self, world, me, request, delay):
        self.world, self.me, self.request, self.delay = world, me, request, delay
        server = ServerInfo("Test", world.server.id, Broker("memory"), (), world.server.key)
        self.session = Session(me, server, request, world.rng, world.now)
        self.is_online = True
        self.is_current = False
        self.view = SeatView()
        self.news = []
        self.on_news = lambda news: None
        self._alarm = Alarm(world, lambda: self.act(lambda session: session.tick(world.now)))

    @property
    def table(self):
        return self.view.table

    @property
    def seat(self):
        return self.table.room.seat_of(self.me.id)

    @property
    def owed(self):
        return [] if self.seat is None else list(owed_moves(self.table, self.seat))

    @property
    def is_running(self):
        return self in self.world.players and not (self.session.problem or self.session.has_left)

    @property
    def is_in_step(self):
        sitting = self.world.registry.sessions.get(name_key(self.request.table))
        return sitting is not None and self.table == sitting.table.public

    def told(self, kind):
        return [news for news in self.news if isinstance(news, kind)]

    def events(self, kind=object):
        return [news.event for news in self.told(ev.Happened) if isinstance(news.event, kind)]

    @property
    def secrets(self):
        return [secret for news in self.told(ev.Happened) for secret in news.secrets]

    @property
    def answers(self):
        return self.told(Answered)

    @property
    def contacts(self):
        return [news.contact for news in self.told(ContactChanged)]

    @property
    def verdicts(self):
        return [news.fairness for news in self.told(RoundChecked)]

    def send(self, move, reaction=None):
        self.act(lambda session: session.play(move, self.world.now, reaction))

    def play(self, move, reaction=None):
        """Send a move and wait for the answer. Returns the refusal, if it is one."""
        before = len(self.answers)
        self.send(move, reaction)
        self.world.until(lambda: len(self.answers) > before or not self.is_running)
        return self.answers[-1].refusal if self.is_running else None

    def kill(self):
        self.is_online = False
        self.world.players.remove(self)

    def receive(self, topic, payload):
        if self.is_online and self.world.broker_is_up:
            self.act(lambda session: session.receive(topic, payload, self.world.now))

    def act(self, act):
        if self not in self.world.players:
            return
        act(self.session)
        for letter in self.session.take_letters():
            if self.is_online:
                self.world.publish(*letter, self.delay)
        self._alarm.set(self.session.deadline)
        for news in self.session.take_events():
            self.news.append(news)
            if isinstance(news, Arrived):
                self.view, self.is_current = SeatView(), False
            elif isinstance(news, ev.Happened):
                self.view.observe(news)
            self.is_current |= isinstance(news, Current)
            self.on_news(news)
