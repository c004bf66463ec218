"""Races between two JSON clients, one of them behind a proxy that adds 150 ms of round trip."""

import asyncio
import threading
import time

import psutil

from benchmarks.figures import Row, ms
from tests.processes import eventually, free_port

ONE_WAY = 0.075
USUAL_REACTION = 0.15
EDGE = 0.06
RACES = 100


async def _relay(reader, writer):
    loop = asyncio.get_running_loop()
    while data := await reader.read(65536):
        loop.call_later(ONE_WAY, writer.write, data)
    loop.call_later(ONE_WAY, writer.close)


def _start_proxy(port):
    async def connected(reader, writer):
        broker_reader, broker_writer = await asyncio.open_connection("127.0.0.1", port)
        await asyncio.gather(
            _relay(reader, broker_writer), _relay(broker_reader, writer), return_exceptions=True
        )

    async def serve():
        await (await asyncio.start_server(connected, "127.0.0.1", own_port)).serve_forever()

    own_port = free_port()
    threading.Thread(target=asyncio.run, args=[serve()], daemon=True).start()
    return f"127.0.0.1:{own_port}"


class Racer:
    """Grabs the first card that it may, a set time after it reads a discard."""

    def __init__(self, client):
        self.client, self.reaction, self.grabbed = client, USUAL_REACTION, None
        self._discard_read_at = None
        keep = client.on_line
        client.on_line = lambda line: (keep(line), self._react(client.events[-1]))

    def _react(self, event):
        if event["type"] == "discarded":
            self._discard_read_at = time.perf_counter()
        elif event["type"] == "prompt" and self._discard_read_at:
            wait = self.reaction - (time.perf_counter() - self._discard_read_at)
            self.grabbed = next((move for move in event["moves"] if move["do"] == "snap"), None)
            self._discard_read_at = None
            if self.grabbed:
                threading.Timer(wait, self.client.send, [self.grabbed]).start()

    def move_on(self):
        """Make the move that this player owes, if any, and let its consequences play out."""
        move = self.client.of_type("prompt")[-1]["moves"][0]
        if move["do"] != "pass":
            self.client.send({key: value for key, value in move.items() if key != "seen"})
            time.sleep(0.7 if move["do"] == "discard" else 0.2)
        return move["do"]


def races(lab):
    lab.mosquitto(), lab.server(pace=0.1)
    near = Racer(lab.client("Near", plays=False))
    far = Racer(lab.client("Far", address=_start_proxy(lab.port), plays=False))
    for edge, words in [(-EDGE, "sooner"), (EDGE, "later")]:
        far.reaction, winners = USUAL_REACTION + edge, []
        while len(winners) < RACES:
            for mover in (near, far):
                before = len(near.client.events)
                near.grabbed = far.grabbed = None
                if mover.move_on() == "discard" and near.grabbed and near.grabbed == far.grabbed:
                    snaps = [e for e in near.client.events[before:] if e["type"] == "snapped"]
                    winners += [snap["seat"] for snap in snaps[:1]]
        yield Row(f"races won with 150 ms more lag, 60 ms {words}", f"{sum(winners)} of {RACES}")


def recovery(lab):
    """From the broker's return until a move that was made meanwhile reaches the other player."""
    broker = psutil.Process(lab.mosquitto().popen.pid)
    lab.server()
    olena, taras = lab.client("Olena", plays=False), lab.client("Taras", plays=False)
    for mishap in ("frozen", "restarted"):
        times = []
        for seconds in (1, 3, 5, 8, 12):
            broker.suspend() if mishap == "frozen" else broker.kill()
            olena.send({"do": "say", "text": "hello"})
            time.sleep(seconds)
            began = time.perf_counter()
            if mishap == "frozen":
                broker.resume()
            else:
                broker = psutil.Process(lab.mosquitto().popen.pid)
            taras.next("said")
            times.append(time.perf_counter() - began)
            eventually(lambda: len(olena.of_type("said")) == len(taras.of_type("said")))
        yield Row(f"play resumes after a {mishap} broker, worst of 5", ms(max(times)))
