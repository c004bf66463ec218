"""One stay at one table, through lost messages, lost brokers and restarted servers."""

from random import Random

from mensh_client.connect.server_info import ServerInfo
from mensh_client.session.commands import Commands, Order
from mensh_client.session.errors import JoinRefused
from mensh_client.session.events import Arrived, Contact, ContactChanged, Current, SessionEvent
from mensh_client.session.sequencer import EventSequencer
from mensh_client.session.verifier import DealVerifier
from mensh_client.session.writer import JoinRequest, MessageWriter
from mensh_protocol.game import events as ev
from mensh_protocol.game.moves import Move, Salt
from mensh_protocol.game.table import PublicTable
from mensh_protocol.support.errors import N_, Problem
from mensh_protocol.wire import codec, topics
from mensh_protocol.wire import messages as msg
from mensh_protocol.wire.crypto import Identity, InvalidMessage

ASK_AGAIN_AFTER = 0.4
GAP_PATIENCE = 0.15
"""The two topics may overtake each other by this much before the gap counts as a loss."""
SILENCE = 2 * msg.PULSE + 0.3
LOST_AFTER = SILENCE + 1.2
FIRST_ECHOES = 3
"""So many batches are answered at once, for the server to learn this player's round trip."""
CLOCK_DRIFT = 0.7


class Session:
    """Call `receive`, `play`, `link_changed` or `tick`; then take the letters and the news."""

    def __init__(
        self, me: Identity, server: ServerInfo, request: JoinRequest, rng: Random, now: float
    ) -> None:
        self.player = me.id
        self.has_arrived = False
        self.has_left = False
        self.problem: Problem | None = None
        """Why the place is lost for good."""
        self._private = topics.private(server.id, me.id)
        self._shared = topics.shared(server.id, request.table)
        self.subscriptions = [self._private, self._shared]
        self._me, self._server, self._request, self._rng = me, server, request, rng
        self._writer = MessageWriter(me, server.key, request, rng)
        self._commands = Commands()
        self._verifier = DealVerifier(me, rng)
        self._sequencer: EventSequencer | None = None
        self._news: list[SessionEvent] = []
        self._contact: Contact = "online"
        self._is_welcome = self._is_live = False
        self._table_name = request.table
        self._table_key: bytes | None = None
        self._salt_sent: Salt | None = None
        self._clocks_ring_at: dict[int, float] = {}
        self._latest_at = self._key_at = self._echoes = 0
        self._heard_at = self._ask_at = self._echo_at = now

    @property
    def deadline(self) -> float | None:
        if self.has_left or self.problem or self._contact == "no_broker":
            return None
        moments = [self._ask_at]
        if self._is_welcome and self._commands.is_waiting:
            moments.append(self._commands.due_at)
        if self._contact == "online":
            moments.append(self._heard_at + LOST_AFTER)
        return min(moments)

    @property
    def table(self) -> PublicTable:
        return self._verifier.view.table

    def take_letters(self) -> list[tuple[str, bytes]]:
        letters, self._writer.letters = self._writer.letters, []
        return letters

    def take_events(self) -> list[SessionEvent]:
        news, self._news = self._news, []
        return news

    def play(
        self, move: Move, now: float, reaction: float | None = None, silent: bool = False
    ) -> None:
        self._news += self._commands.add(Order(move, reaction, silent))
        self.tick(now)

    def link_changed(self, is_up: bool, now: float) -> None:
        self._report("no_server" if is_up else "no_broker")
        self._ask_at = now
        self.tick(now)

    def tick(self, now: float) -> None:
        if self.deadline is None:
            return
        if now >= self._heard_at + LOST_AFTER:
            self._report("no_server")
        sequencer = self._sequencer
        if sequencer and self._is_welcome and (order := self._commands.to_send(sequencer.seq, now)):
            self._writer.command(order)
        if now >= self._ask_at:
            self._ask_at = now + ASK_AGAIN_AFTER
            if sequencer and self._is_welcome:
                self._writer.heartbeat(sequencer.seq, behind=True)
            else:
                self._writer.knock(sequencer)

    def receive(self, topic: str, payload: bytes, now: float) -> None:
        if self.has_left or self.problem:
            return
        try:
            if topic == self._private:
                self._read(codec.open_reply(self._writer.channel, payload), now)
            elif topic == self._shared and self._is_welcome:
                self._overhear(
                    codec.open_batch(self._server.key, topic, payload, self._table_key), now
                )
        except InvalidMessage:
            return
        except (LookupError, ValueError):
            template = N_("The server sent events that break the rules; play on another.")
            self.problem = Problem(template)
        self.tick(now)

    def _read(self, reply: msg.ServerMessage, now: float) -> None:
        if isinstance(reply, msg.Offer):
            if self._writer.accept(reply):
                self._ask_at = now
        elif reply.ticket != self._writer.ticket:
            return
        elif isinstance(reply, msg.Dismissed):
            self._be_dismissed(reply.why, now)
        elif isinstance(reply, msg.Welcome) and not self._is_welcome:
            self._is_welcome, self._table_name, self._salt_sent = True, reply.table, None
            self._latest_at = self._key_at = self._echoes = 0
            self._commands.resume_after(reply.commands)
            self._update(reply.update, now)
        elif isinstance(reply, msg.Update) and self._is_welcome:
            self._update(reply, now)
        elif isinstance(reply, msg.Answer) and self._is_welcome and self._sequencer:
            self._commands.note(reply)
            self._expect(self._sequencer, reply.seq, now)
            if answered := self._commands.answered(self._sequencer.seq):
                self._news += answered
                self._tell_current(now)

    def _be_dismissed(self, why: msg.Dismissal, now: float) -> None:
        if why == "unknown":
            self._writer.drop_ticket()
            self._is_welcome, self._ask_at = False, now
        elif why == "left":
            self.has_left = True
        else:
            self.problem = JoinRefused(why, self._request.name, self._table_name)

    def _overhear(self, batch: msg.Batch, now: float) -> None:
        sequencer, ticket = self._sequencer, self._writer.ticket
        if (
            sequencer
            and ticket
            and (batch.boot, batch.table_id) == (ticket.boot, sequencer.table_id)
        ):
            if self.player in batch.told_privately:
                self._expect(sequencer, batch.first, now)
            else:
                self._follow(sequencer, batch, (), now)

    def _update(self, update: msg.Update, now: float) -> None:
        batch, sequencer = update.batch, self._sequencer
        is_latest = batch.at > self._key_at
        if is_latest:
            self._table_key, self._key_at = update.key, batch.at
        # Asking twice can bring two fresh starts, and the second must not undo the first.
        is_first = not self._latest_at
        if sequencer is None or (update.afresh and (is_first or batch.first > sequencer.seq + 1)):
            if sequencer:
                self._news += self._commands.abandon()
            sequencer = self._sequencer = EventSequencer(batch.table_id, batch.first - 1)
            self._verifier, self._is_live = DealVerifier(self._me, self._rng), False
            self._news.append(Arrived(self._table_name, self._server.name))
            self.has_arrived = True
        seq_before = sequencer.seq
        sequencer.expect(update.head)
        self._follow(sequencer, batch, update.glimpses, now)
        if seq_before < sequencer.seq < update.head:
            self._ask_at = now

    def _expect(self, sequencer: EventSequencer, seq: int, now: float) -> None:
        sequencer.expect(seq)
        if sequencer.is_behind:
            self._ask_at = min(self._ask_at, now + GAP_PATIENCE)

    def _follow(
        self,
        sequencer: EventSequencer,
        batch: msg.Batch,
        glimpses: tuple[msg.PrivateCard, ...],
        now: float,
    ) -> None:
        is_fresh, seq_before, was_shown = batch.at > self._latest_at, sequencer.seq, False
        clocks = None
        for taken, happenings in sequencer.take(batch, glimpses):
            for happened in happenings:
                self._tell(happened)
                was_shown |= any(isinstance(secret, ev.Shown) for secret in happened.secrets)
            if happenings and self.player in taken.accepted and self._writer.ticket:
                self._commands.note(msg.Answer(self._writer.ticket, taken.accepted[self.player], 0))
            if happenings or is_fresh:
                clocks = taken.clocks
        if is_fresh:
            self._latest_at, self._heard_at = batch.at, now
            self._report("online")
        if not sequencer.is_behind:
            self._ask_at = max(self._heard_at + SILENCE, min(self._ask_at, now + ASK_AGAIN_AFTER))
        self._expect(sequencer, 0, now)
        if was_shown or (is_fresh and (now >= self._echo_at or self._echoes < FIRST_ECHOES)):
            self._writer.heartbeat(sequencer.seq, echo=batch.at if is_fresh else None)
            self._echo_at, self._echoes = now + msg.HEARTBEAT, self._echoes + 1
        answered = self._commands.answered(sequencer.seq)
        self._news += answered
        has_drifted = clocks is not None and self._set_clocks(clocks, now)
        if sequencer.seq > seq_before or answered or has_drifted:
            self._tell_current(now)
        if self._is_live and (salt := self._verifier.salt()) and salt != self._salt_sent:
            self._salt_sent = salt
            self._commands.add(Order(salt, is_silent=True))

    def _tell(self, happened: ev.Happened) -> None:
        checked = self._verifier.observe(happened, self._is_live)
        self._news += [happened, checked] if checked else [happened]

    def _tell_current(self, now: float) -> None:
        if self._is_live or (self._sequencer and not self._sequencer.is_behind):
            self._is_live = True
            clocks = {seat: max(0.0, at - now) for seat, at in self._clocks_ring_at.items()}
            self._news.append(Current(clocks))

    def _set_clocks(self, clocks: dict[int, float], now: float) -> bool:
        """Returns whether they are not what the last report would lead one to expect."""
        before = self._clocks_ring_at
        after = self._clocks_ring_at = {seat: now + left for seat, left in clocks.items()}
        return before.keys() != after.keys() or any(
            abs(after[seat] - before[seat]) > CLOCK_DRIFT for seat in after
        )

    def _report(self, contact: Contact) -> None:
        if contact != self._contact:
            self._contact = contact
            self._news.append(ContactChanged(contact))
