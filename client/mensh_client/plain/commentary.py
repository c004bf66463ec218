"""A table's news as lines to read out. No I/O, and the clock is handed in."""

from collections import deque

from mensh_client.i18n.language import _
from mensh_client.i18n.narration import (
    contact_line,
    fairness_line,
    narrate,
    refusal_line,
    unsaved_line,
)
from mensh_client.i18n.terms import a_face, card_name
from mensh_client.plain.commands import named
from mensh_client.plain.describing import prompt_line, reveal_lines, table_lines, tally_line
from mensh_client.plain.options import numbered_options
from mensh_client.plain.places import lettered
from mensh_client.session import events as nw
from mensh_client.storage.replays import Replay
from mensh_protocol.game import events as ev
from mensh_protocol.game.cards import NEAR_SLOTS, Card, Face
from mensh_protocol.game.seat_view import SeatView

REMEMBERED_EVENTS = 64


class Commentary:
    def __init__(self, player: str) -> None:
        self.view = SeatView()
        self.is_live = False
        """False while the past is being caught up on. It is summed up, not read out."""
        self.contact: nw.Contact = "online"
        self.last_round: Replay | None = None
        self.time_runs_out_at: float | None = None
        self._player = player
        self._clock_is_playing = False
        self._unsaid: set[int] = set()
        """The tags of cards whose faces came with the past: this player has yet to see them."""
        self._heard_at: deque[tuple[float, int]] = deque(maxlen=REMEMBERED_EVENTS)

    @property
    def me(self) -> int | None:
        return self.view.table.room.seat_of(self._player)

    def hear(self, news: nw.SessionEvent, now: float) -> list[str]:
        match news:
            case nw.Arrived(table, server):
                self.view, self.is_live = SeatView(), False
                self._heard_at.clear()
                line = _("You are at the table “{table}” on the server “{server}”.")
                return [line.format(table=table, server=server)] if server else []
            case ev.Happened():
                return self._event(news, now)
            case nw.Current(clocks):
                left = None if self.me is None else clocks.get(self.me)
                self.time_runs_out_at = None if left is None else now + left
                was_live, self.is_live = self.is_live, True
                return [] if was_live else self._catch_up()
            case nw.Answered(move, refusal) if refusal:
                return [refusal_line(move, refusal)]
            case nw.RoundChecked(round_log, fairness, watched_live, was_dealt_in, unsaved):
                self.last_round = Replay(self._player, round_log, fairness)
                offer = _("Type {review} to go through the round face up.")
                lines = [fairness_line(fairness, was_dealt_in)]
                lines += [unsaved_line(unsaved)] if unsaved else []
                lines.append(offer.format(review=named("review").word))
                return lines if watched_live else []
            case nw.ContactChanged(self.contact):
                return []
            case nw.ContactChanged(contact):
                self.contact = contact
                return [contact_line(contact)]
        return []

    def prompt(self) -> str | None:
        return None if self._clock_is_playing else prompt_line(self.view.table, self.me)

    def describe(self) -> list[str]:
        lines = table_lines(self.view.table, self.me, self._face_on_show)
        return [*lines, *self._holding()]

    def seen_at(self, moment: float) -> int:
        """The `seq` of the last event that had been read out by then."""
        later = [seq for at, seq in self._heard_at if at > moment]
        return later[0] - 1 if later else self.view.table.seq

    def _event(self, happened: ev.Happened, now: float) -> list[str]:
        event, table = happened.event, self.view.table
        line = narrate(event, table, self.me) if self.is_live else None
        self.view.observe(happened)
        shown = [secret for secret in happened.secrets if isinstance(secret, ev.Shown)]
        if not self.is_live:
            if isinstance(event, ev.Dealt):
                self._unsaid.clear()
            if round := table.round:
                self._unsaid.update(round.tags[secret.card] for secret in shown)
            return []
        self._heard_at.append((now, happened.seq))
        if isinstance(event, ev.Turn | ev.Ended | ev.PresenceChanged | ev.Snapped):
            self._clock_is_playing = False
        elif isinstance(event, ev.TimedOut) and event.seat == self.me and (round := table.round):
            # The server now ends the turn by itself, so its steps are nothing to ask for.
            self._clock_is_playing = round.active == self.me and not round.debts
        if isinstance(event, ev.Discarded | ev.Swapped) and event.seat == self.me:
            # What a player did themselves is no news to them, however quickly they type.
            self._heard_at.clear()
        lines = [line] if line else []
        match event:
            case ev.Dealt(salts=salts):
                lines.append(_("At the table: {names}.").format(names=lettered(table.room.names)))
                if any(salt is None and seat == self.me for seat, salt in enumerate(salts)):
                    lines.append(_("Your randomness came too late to be part of this shuffle."))
            case ev.Drew():
                lines += self._holding()
            case ev.Ended() if table.round:
                lines = [*reveal_lines(table.round.names, event), *lines, tally_line(table)]
        return [*lines, *(self._glimpse(secret.card, secret.face) for secret in shown)]

    def _catch_up(self) -> list[str]:
        table, round = self.view.table, self.view.table.live_round
        lines = [_("You are watching.")] if self.me is None else []
        lines += [*numbered_options(table.room.options), *self.describe()]
        for card, tag in sorted(round.tags.items()) if round else ():
            if tag in self._unsaid and not self._face_on_show(card):
                lines.append(self._glimpse(card, self.view.known[tag]))
        self._unsaid.clear()
        return lines

    def _face_on_show(self, card: Card) -> Face | None:
        round = self.view.table.round
        if round is None:
            return None
        is_shown = round.options.memory_aid or (
            round.is_memorising(self.me) and card[1] in NEAR_SLOTS
        )
        return self.view.face(card) if is_shown else None

    def _glimpse(self, card: Card, face: Face) -> str:
        name = card_name(card, self.view.table.room.names, self.me, self.me)
        return _("You see {card}: {face}.").format(card=name, face=a_face(face))

    def _holding(self) -> list[str]:
        face = self.view.holding
        return [_("You are holding {face}.").format(face=a_face(face))] if face else []
