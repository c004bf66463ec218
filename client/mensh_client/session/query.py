"""One request to a server that needs no seat, such as for its standings."""

from random import Random

from mensh_client.connect.server_info import ServerInfo
from mensh_client.session.retry import RetryTimer
from mensh_client.session.writer import MessageWriter
from mensh_protocol.support.errors import N_, Problem
from mensh_protocol.wire import capabilities, codec, topics
from mensh_protocol.wire import messages as msg
from mensh_protocol.wire import standings as st
from mensh_protocol.wire.crypto import Identity, InvalidMessage

ASK_AGAIN_AFTER = 0.4

_RESULT_OF = {
    st.GetStandings: st.Standings,
    st.GetLinkCode: st.LinkCode,
    st.RedeemLinkCode: st.Linked,
}


class QuerySession:
    """Call `receive` or `tick`, and take the messages, until there is a `result` or a `problem`."""

    def __init__(
        self, me: Identity, server: ServerInfo, request: st.StandingsRequest, rng: Random
    ) -> None:
        self.result: st.StandingsResult | None = None
        self.problem: Problem | None = None
        self.subscriptions = [topics.private(server.id, me.id)]
        self._server_name = server.name
        self._request = request
        self._writer = MessageWriter(me, server.key, rng)
        self._retry = RetryTimer(ASK_AGAIN_AFTER)

    @property
    def deadline(self) -> float | None:
        """When to call `tick`, or None once the query is over."""
        return None if self.result or self.problem else self._retry.due_at

    def take_messages(self) -> list[tuple[str, bytes]]:
        return self._writer.take_messages()

    def tick(self, now: float) -> None:
        if self.deadline is None or not self._retry.take(now):
            return
        if self._writer.ticket:
            self._writer.send(msg.Query(self._writer.ticket, self._request))
        else:
            self._writer.ask_for_ticket()

    def receive(self, topic: str, payload: bytes, now: float) -> None:
        try:
            message = codec.open_server_message(self._writer.channel, payload)
        except InvalidMessage:
            return
        match message:
            case msg.Offer() if self._writer.accept(message):
                self._retry.restart(now)
                if capabilities.STANDINGS not in self._writer.server_features:
                    self._fail(N_("The server “{server}” is too old to keep standings; update it."))
            case msg.Dismissed(self._writer.ticket):
                self._writer.drop_ticket()
                self._retry.restart(now)
            case msg.QueryResult(self._writer.ticket, result):
                if isinstance(result, st.TryLater):
                    self._fail(N_("The server “{server}” is busy; try again in a moment."))
                elif isinstance(result, _RESULT_OF[type(self._request)]):
                    self.result = result
        self.tick(now)

    def _fail(self, template: str) -> None:
        self.problem = Problem(template, server=self._server_name)
