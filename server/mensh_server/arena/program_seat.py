"""Seats an external program at a table, and prompts it as `mensh-client --json` would."""

from msgspec.structs import replace

from mensh_protocol.game import events as ev
from mensh_protocol.game import moves as mv
from mensh_protocol.game.json_lines import Prompter, event_line, happened_lines, parse_move
from mensh_protocol.game.legal import judge, owes_move
from mensh_server.arena.entrants import REACTION
from mensh_server.arena.program import ExternalProgram, quote
from mensh_server.play.table import Outcome, Table

MOST_REFUSALS = 5
"""In a row, of moves that were not legal even when they were chosen."""


class ProgramSeat:
    """A program's seat. Each move takes `REACTION` seconds, and no prompt comes meanwhile."""

    def __init__(self, program: ExternalProgram, table: Table, table_name: str) -> None:
        self.due: float | None = None
        """When to call `play`, or None if the program has no move waiting."""
        self._program = program
        self._table = table
        self._seat = len(table.public.room.seats)
        self._id = f"program-{self._seat}"
        self._prompter = Prompter()
        self._move: mv.RoundMove | None = None
        """Chosen, and not yet settled."""
        table.sit(self._id, f"Program {self._seat}")
        program.send(event_line(ev.Seated(table_name, self._seat)))

    def play(self, now: float) -> None:
        """Play the move that is due."""
        assert self._move is not None
        self.due = None
        self._table.handle(self._id, self._move, now)

    def follow(self, outcome: Outcome, now: float) -> None:
        """Pass the events on, and ask for a move if one is possible. Raises ProgramFailure."""
        table = self._table.public
        for record in outcome.records:
            if record.seq >= self._table.history.checkpoint and table.round:
                self._program.send(happened_lines(record.seen_by(self._id)))
                self._prompter.observe(record.event)
        if self._id in outcome.answers:
            self._settle(outcome.answers[self._id])
        elif self._move and self.due and (spoiled := judge(table, self._seat, self._move)):
            self._settle(spoiled)
        if table.live_round and self._move is None:
            self._move = self._next_move()
            self.due = now + REACTION if self._move else None

    def _settle(self, refusal: mv.Reason | None) -> None:
        self._move = self.due = None
        if refusal:
            self._program.send(event_line(ev.Refused(refusal)))
        if refusal or owes_move(self._table.public, self._seat):
            self._prompter.insist()

    def _next_move(self) -> mv.RoundMove | None:
        table, program = self._table.public, self._program
        for _ in range(MOST_REFUSALS):
            prompt = self._prompter.due(table, self._seat)
            if prompt is None:
                return None
            line = program.ask(event_line(prompt))
            try:
                move = parse_move(line)
            except ValueError as error:
                cause = quote(str(error).encode())
                raise program.failure(
                    f"answered {quote(line)}, which is no move: {cause}"
                ) from None
            if isinstance(move, mv.Pass):
                if owes_move(table, self._seat):
                    raise program.failure("passed when it owed a move")
                return None
            refusal = judge(table, self._seat, move)
            if refusal is None and isinstance(move, mv.RoundMove):
                return replace(move, seen=table.seq)
            self._settle(refusal or "not_allowed")
        raise program.failure(
            f"answered {MOST_REFUSALS} prompts running with illegal moves, lastly {quote(line)}"
        )
