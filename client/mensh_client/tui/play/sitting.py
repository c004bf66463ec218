"""One player's time at one table: news goes in, and scenes come out."""

from copy import copy

from mensh_client.i18n.language import _
from mensh_client.i18n.narration import contact_line, fairness_line, refusal_line, unsaved_line
from mensh_client.i18n.terms import power_line
from mensh_client.session import events as nw
from mensh_client.tui.play.controls import Controls
from mensh_client.tui.play.journal import Journal
from mensh_client.tui.play.lines import Line, Teller, Tone
from mensh_client.tui.play.scene import Place, Scene
from mensh_client.tui.play.stage import Stage
from mensh_protocol.game import events as ev
from mensh_protocol.game import moves as mv
from mensh_protocol.game.cards import NEAR_SLOTS
from mensh_protocol.game.legal import judge
from mensh_protocol.game.round import Round
from mensh_protocol.game.seat_view import SeatView
from mensh_protocol.game.table import PublicTable

NOTICE = 4.0


class Sitting:
    def __init__(self, player: str) -> None:
        self.player = player
        self.table_name = self.server_name = ""
        self.contact: nw.Contact = "online"
        self.animated = True
        self.wants_lobby = self.shows_hints = False
        self._begin()

    def _begin(self) -> None:
        self.view = SeatView()
        self.controls = Controls(self.view.table)
        self.stage = Stage()
        self.journal = Journal()
        self.is_current = False
        """False while the past is being told."""
        self.checked: nw.RoundChecked | None = None
        self._at_the_end: PublicTable | None = None
        self._outpaced_at = float("-inf")
        self._deadlines: dict[int, float] = {}
        self._notice: tuple[Teller, Tone, float] | None = None
        self._result: Teller = str

    @property
    def table(self) -> PublicTable:
        return self.view.table

    @property
    def seat(self) -> int | None:
        return self.table.room.seat_of(self.player)

    @property
    def has_stand_in(self) -> bool:
        return self.seat is not None and self.table.room.seats[self.seat].presence != "here"

    @property
    def round(self) -> Round | None:
        """The round being played, or the last one, which lies there until the next deal."""
        return self.table.round

    @property
    def in_lobby(self) -> bool:
        return self.wants_lobby or self.round is None

    def may(self, move: mv.Move) -> bool:
        return self.seat is not None and judge(self.table, self.seat, move) is None

    def hear(self, news: nw.SessionEvent, now: float) -> None:
        match news:
            case nw.Arrived(table, server):
                self._begin()
                self.table_name, self.server_name = table, server
            case ev.Happened():
                self._observe(news, now)
            case nw.Current(clocks):
                self.is_current = True
                self._deadlines = {seat: now + left for seat, left in clocks.items()}
            case nw.Answered(move, refusal):
                self.controls.answered(move, refusal is not None, now)
                if refusal and not self._lost_race(move, now):
                    self.notify(lambda: refusal_line(move, refusal), "bad", now)
            case nw.RoundChecked(fairness=fairness, was_dealt_in=was_dealt_in, unsaved=unsaved):
                self.checked = news
                if fairness == "mismatch" or (fairness == "unsalted" and was_dealt_in):
                    self.journal.note(lambda: fairness_line(fairness), "bad")
                if unsaved:
                    self.journal.note(lambda: unsaved_line(unsaved), "bad")
            case nw.ContactChanged(contact):
                self.contact = contact
                tone: Tone = "good" if contact == "online" else "bad"
                self.journal.note(lambda: contact_line(contact), tone)

    def notify(self, tell: Teller, tone: Tone, now: float) -> None:
        self._notice = tell, tone, now + NOTICE

    def notice(self, now: float) -> Line | None:
        if self._notice is None or now >= self._notice[2]:
            return None
        return Line(self._notice[0](), self._notice[1])

    def clock(self, now: float) -> tuple[int, float] | None:
        """A seat and its seconds left: mine if it runs, else the one that ends first."""
        if self.contact != "online" or not self._deadlines:
            return None
        seat = min(self._deadlines, key=lambda seat: (seat != self.seat, self._deadlines[seat]))
        return seat, max(0.0, self._deadlines[seat] - now)

    def next_change(self, now: float) -> float | None:
        """When the scene will next change by itself. The clock is not part of it."""
        moments = (self.stage.next_change(now), self._notice and self._notice[2])
        return min((at for at in moments if at and at > now), default=None)

    def scene(self, now: float) -> Scene:
        # Seats may be given up as soon as a round ends; its cards stay where they lay.
        table = self.table if self.in_lobby else self._at_the_end or self.table
        scene = Scene(table, table.room.seat_of(self.player), drawn=self.view.holding)
        scene.log = list(self.journal.lines(keep_suspense=self.stage.is_revealing(now)))
        if round := self.round:
            self._show_faces(scene, round)
            self.stage.dress(scene, round, now)
            self._light_up(scene)
            scene.remarks = self._remarks(scene, round, now)
        return scene

    def _observe(self, happened: ev.Happened, now: float) -> None:
        event, table, me = happened.event, self.table, self.seat
        tell = self.journal.record(event, table, me)
        self.view.observe(happened)
        self.controls.seat = self.seat
        self.controls.observe(event, now)
        match event:
            case ev.Dealt(salts=salts):
                self.stage = Stage()
                self.checked = self._notice = self._at_the_end = None
                self.wants_lobby = self.shows_hints = False
                if me is not None and salts[me : me + 1] == (None,):
                    self.journal.note(_skipped_line, "bad")
            case ev.Ended():
                self._at_the_end = copy(table)
                self._result = tell
            case ev.Looked(card=card) if table.round:
                for secret in happened.secrets:
                    self.stage.glimpse(table.round.tags[card], secret.face, now)
            case ev.Outpaced() | ev.Knocked() | ev.TimedOut() | ev.Released() if self.is_current:
                if tell():
                    self.notify(tell, "mine", now)
        if isinstance(event, ev.Outpaced) and event.seat == me:
            self._outpaced_at = now
        if self.is_current and table.round:
            self.stage.show(event, table.round, now, self.animated)

    def _lost_race(self, move: mv.Move, now: float) -> bool:
        """Then the margin is on show, and says more than the refusal would."""
        return isinstance(move, mv.Snap) and now - self._outpaced_at < 1

    def _show_faces(self, scene: Scene, round: Round) -> None:
        known = {card: face for card in round.tags if (face := self.view.face(card))}
        if round.options.memory_aid and not round.result:
            scene.aids = known
        if round.is_memorising(self.seat):
            scene.faces = {card: face for card, face in known.items() if card[1] in NEAR_SLOTS}

    def _light_up(self, scene: Scene) -> None:
        controls = self.controls
        owed = [] if controls.snapping else controls.owed
        lit: set[Place] = set(controls.targets())
        if mv.Draw() in owed:
            lit.add("deck")
        if mv.Discard() in owed:
            lit.add("pile")
        scene.lit = frozenset(lit)
        scene.lit_seats = frozenset(move.seat for move in owed if isinstance(move, mv.AddTo))
        scene.snapping = controls.snapping
        scene.chosen = frozenset(
            filter(None, [controls.anchor, controls.cursor, controls.replacing])
        )

    def _remarks(self, scene: Scene, round: Round, now: float) -> list[Line]:
        if scene.is_decided:
            lines = [Line(self._result(), "mine")]
            if checked := self.checked:
                tone: Tone = "bad" if checked.fairness == "mismatch" else "faint"
                lines.append(Line(fairness_line(checked.fairness, checked.was_dealt_in), tone))
            return lines
        if notice := self.notice(now):
            return [notice]
        if self.table.room.paused:
            return [Line(_("The game is paused."), "mine")]
        if scene.drawn and (power := power_line(scene.drawn)):
            return [Line(_("If you discard it:"), "faint"), Line(power)]
        if round.power and round.top and round.active is not None:
            whose = _("Your power:") if round.active == self.seat else _("{name} has the power:")
            whose = whose.format(name=round.names[round.active])
            return [Line(whose, "faint"), Line(power_line(round.top) or "")]
        if round.knocker is not None and not round.result:
            return [
                Line(_("Last turns: {name} has knocked.").format(name=round.names[round.knocker]))
            ]
        return []


def _skipped_line() -> str:
    return _("Your randomness came too late for this shuffle.")
