"""When a server publishes its advert: on request, when it changes, and every so often."""

from collections.abc import Callable

from mensh_protocol.wire import codec, topics
from mensh_protocol.wire.messages import Advert
from mensh_server.tables.limits import ADVERTS_BY_ID, ADVERTS_TO_ALL, TokenBucket
from mensh_server.tables.outbox import Outbox

REPEAT_EVERY = 10.0
CHECK_EVERY = 1.0
MIN_GAP = 0.03


class Advertiser:
    """One advert answers every request that came before it, so searches cannot flood a broker."""

    def __init__(self, outbox: Outbox, describe: Callable[[], Advert], now: float) -> None:
        self._outbox = outbox
        self._describe = describe
        self._limits = {
            topics.FIND: TokenBucket(ADVERTS_TO_ALL),
            topics.find(outbox.identity.id): TokenBucket(ADVERTS_BY_ID),
        }
        self.topics = self._limits.keys()
        """Where requests come."""
        self._asked_on: set[str] = set()
        self._advert: Advert | None = None
        self._payload = b""
        self._published_at = float("-inf")
        self._publish_at = self.deadline = now

    def request(self, topic: str, now: float) -> None:
        self._asked_on.add(topic)
        soonest = max(now + self._limits[topic].wait(now), self._published_at + MIN_GAP)
        self._publish_at = min(self._publish_at, soonest)
        self.deadline = min(self.deadline, soonest)

    def tick(self, now: float) -> None:
        if now < self.deadline:
            return
        advert, identity = self._describe(), self._outbox.identity
        if advert != self._advert:
            self._advert, self._payload = advert, codec.sign_advert(identity, advert)
            self._publish_at = now
        if now >= self._publish_at:
            self._outbox.outgoing.messages.append((topics.advert(identity.id), self._payload))
            self._published_at, self._publish_at = now, now + REPEAT_EVERY
            while self._asked_on:
                self._limits[self._asked_on.pop()].take(now)
        self.deadline = min(self._publish_at, now + CHECK_EVERY)
