"""Requests that need no seat: each is passed on once, within limits, and its result is kept."""

from mensh_protocol.wire.crypto import Channel
from mensh_protocol.wire.messages import Query, QueryResult, Ticket
from mensh_protocol.wire.standings import RedeemLinkCode, StandingsResult, TryLater
from mensh_server.tables.limits import LINK_CODE_TRIES, QUERIES, TokenBucket
from mensh_server.tables.outbox import Outbox, PendingQuery
from mensh_server.tables.tickets import Tickets


class QueryRouter:
    def __init__(self, outbox: Outbox, tickets: Tickets) -> None:
        self._outbox = outbox
        self._tickets = tickets
        self._queries = TokenBucket(QUERIES)
        self._link_code_tries = TokenBucket(LINK_CODE_TRIES)
        self._results: dict[tuple[str, Ticket], StandingsResult | None] = {}
        """Kept while the ticket is valid, so that a repeat does nothing twice. None is pending."""

    def handle(self, player: str, channel: Channel, query: Query, now: float) -> None:
        """Pass on, repeat the result of, or refuse a query whose ticket is recent."""
        while self._results and not self._tickets.is_recent(
            (old := next(iter(self._results)))[1], now
        ):
            del self._results[old]
        key = player, query.ticket
        result: StandingsResult | None = None
        if not self._queries.take(now):
            result = TryLater()
        elif key in self._results:
            result = self._results[key]
        elif isinstance(query.request, RedeemLinkCode) and not self._link_code_tries.take(now):
            result = TryLater()
        else:
            self._results[key] = None
            pending = PendingQuery(player, query.request, query.ticket, channel)
            self._outbox.outgoing.queries.append(pending)
        if result:
            self._outbox.send(player, channel, QueryResult(query.ticket, result))

    def answer(self, query: PendingQuery, result: StandingsResult) -> None:
        if (query.player, query.ticket) in self._results:
            self._results[query.player, query.ticket] = result
        self._outbox.send(query.player, query.channel, QueryResult(query.ticket, result))
