"""Whole evenings of random play under loss, delay, doubling, outages and restarts."""

from collections import Counter
from itertools import count

from mensh_client.session.events import Answered, Arrived, Current, RoundChecked
from mensh_protocol.game import events as ev
from mensh_protocol.game import moves as mv
from mensh_protocol.game.legal import legal_moves
from mensh_protocol.game.options import Options
from mensh_protocol.game.room import LEVELS
from tests.pictures import NAMES
from tests.simulation.world import Weather, World

MISHAP_EVERY = 20.0


class Guest:
    """Plays at random, and checks all that its clients are told."""

    def __init__(self, storm, name):
        self.storm, self.world, self.name = storm, storm.world, name
        self.start()

    def start(self):
        delay = self.world.rng.choice([0.001, 0.02, 0.1])
        self.player = self.world.arrive(self.name, delay=delay, password=self.storm.password)
        self.player.on_news = self.hear
        self.is_busy, self.seq = False, None

    def hear(self, news):
        storm = self.storm
        self.player.news.clear()
        match news:
            case Arrived():
                self.seq = None
            case ev.Happened(seq, event):
                assert self.seq in (None, seq - 1), "an event was skipped or told twice"
                assert storm.events.setdefault(seq, event) == event, "two clients disagree"
                self.seq = seq
                self.check_secrets(news)
            case RoundChecked(_, fairness):
                assert fairness != "mismatch", "an honest server was taken for a cheat"
            case Answered(move, refusal):
                self.is_busy = False
                assert refusal != "bad_message"
                if isinstance(move, mv.Say):
                    storm.said[move.text] = refusal is None
            case Current() if not self.is_busy:
                self.is_busy = True
                self.world.at(self.world.now + self.world.rng.random() / 2, self.act, self.player)

    def check_secrets(self, happened):
        is_mine = getattr(happened.event, "seat", -1) == self.player.seat
        is_due = isinstance(happened.event, ev.Drew | ev.Looked) and is_mine
        assert is_due or isinstance(happened.event, ev.Dealt) or not happened.secrets
        assert happened.secrets or not (is_due and self.player.is_current), "a face was lost"

    def act(self, player):
        if player is not self.player:
            return
        move = self.choose() if player.seat is not None and self.storm.is_on else None
        self.is_busy = move is not None
        if move:
            player.send(move, self.world.rng.random())

    def choose(self):
        rng, player = self.world.rng, self.player
        table = player.table
        if rng.random() < 0.03:
            return mv.Say(f"line {next(self.storm.lines)}")
        moves = legal_moves(table, player.seat)
        if mv.AddBot("novice") in moves and len(table.room.seats) < self.storm.seats:
            return mv.AddBot(rng.choice(LEVELS))
        if mv.Start() in moves:
            return mv.Start()
        snaps = [move for move in moves if isinstance(move, mv.Snap)]
        if snaps and rng.random() < 0.08:
            return mv.Snap(rng.choice(snaps).card, seen=table.seq)
        if table.room.seats[player.seat].presence == "idle":
            return mv.Back()
        return rng.choice(player.owed) if player.owed else None


class Storm:
    def __init__(self, seed):
        self.world = world = World(seed, pace=seed % 2 * 0.3)
        rng = world.rng
        self.events, self.said, self.lines = {}, {}, count()
        self.mishaps = Counter()
        self.is_on = False
        self.password = rng.choice(["", "борщ"])
        people = rng.randint(1, 6)
        self.seats = rng.randint(max(2, people), 6)
        self.guests = [Guest(self, name) for name in NAMES[:people]]
        world.until(lambda: all(guest.player.is_current for guest in self.guests))
        options = Options(clock=rng.choice([0, 5, 60]), snaps=rng.choice(["each", "first"]))
        world.settle()
        host = next(guest for guest in self.guests if guest.player.seat == 0)
        host.player.send(mv.SetOptions(options))
        world.weather = Weather(rng.choice([0, 0.02, 0.2]), rng.random() / 5, rng.random() / 5)
        self.is_on = True
        self._plan_mishap()

    def play(self, rounds):
        world = self.world
        for played in range(1, rounds + 1):
            world.until(lambda n=played: self.rounds_played >= n, within=3000)
            world.tap.clear()
        world.until(self.mishaps.total)
        self.is_on, world.weather = False, Weather()
        world.wait(50)
        world.settle()
        self._check()

    @property
    def rounds_played(self):
        return self.world.table().public.room.rounds_played if self.world.registry else 0

    def _check(self):
        assert all(guest.player.is_running for guest in self.guests)
        heard = Counter(event.text for event in self.events.values() if isinstance(event, ev.Said))
        assert all(times == 1 for times in heard.values()), "a move counted twice"
        assert all(heard[text] == was_taken for text, was_taken in self.said.items())

    def _plan_mishap(self):
        self.world.at(self.world.now + self.world.rng.random() * MISHAP_EVERY, self._mishap)

    def _mishap(self):
        if not self.is_on:
            return
        world = self.world
        guest = world.rng.choice(self.guests)
        kind = world.rng.choice(["server", "broker", "lid", "client"])
        self.mishaps[kind] += 1
        match kind:
            case "server":
                world.kill_server()
                mend = world.start_server
            case "broker":
                world.set_broker(False)
                mend = lambda: world.set_broker(True)  # noqa: E731
            case "lid":
                guest.player.is_online = False
                mend = lambda: setattr(guest.player, "is_online", True)  # noqa: E731
            case _:
                guest.player.kill()
                mend = guest.start
        end = world.now + world.rng.choice([0.1, 2, 30])
        world.at(end, mend)
        world.at(end, self._plan_mishap)


def weather_a_storm(seed, rounds):
    storm = Storm(seed)
    try:
        storm.play(rounds)
    except AssertionError as error:
        error.add_note(f"in the storm with seed {seed}")
        raise
    return storm.mishaps
