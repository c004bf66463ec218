"""One stay at a table: its news is read out while typed commands are carried out."""

import asyncio

from msgspec.structs import replace

from mensh_client.connect.connector import Connector
from mensh_client.i18n.language import _, explain, speak
from mensh_client.i18n.narration import refusal_line
from mensh_client.i18n.translator import LANGUAGES
from mensh_client.plain import pages
from mensh_client.plain.commands import AT_A_TABLE, HELP, LEAVE, Command, recognise
from mensh_client.plain.commentary import Commentary
from mensh_client.plain.console import Console
from mensh_client.plain.options import numbered_options
from mensh_client.plain.pager import Pager
from mensh_client.plain.reading import misused, read_chat, read_move, spell, split_condition
from mensh_client.session.connection import Connection
from mensh_client.session.events import Answered, Current, SessionEvent
from mensh_client.storage.results import statistics
from mensh_client.tutorial import Tutorial
from mensh_protocol.game import events as ev
from mensh_protocol.game import moves as mv
from mensh_protocol.game.legal import judge, legal_moves
from mensh_protocol.support.errors import N_, Problem

TYPING_TIME = 1.0
"""Nobody reads an event and types a snap in fewer seconds, so the snap was begun before it."""
WARNING_TIME = 10


class Visit:
    def __init__(self, connection: Connection, console: Console, connector: Connector) -> None:
        self._connection = connection
        self._console = console
        self._client_options, self._settings = connector.client_options, connector.settings
        self._tutorial = connection if isinstance(connection, Tutorial) else None
        self._commentary = Commentary(connection.player)
        self._loop = asyncio.get_running_loop()
        self._pager: Pager | None = None
        self._unanswered = 0
        self._is_leaving = False
        self._is_listening = asyncio.Event()
        """Lines typed ahead wait for the table that the move before them leads to."""
        self._last_prompt: str | None = None
        self._warning: asyncio.TimerHandle | None = None

    async def run(self) -> None:
        """Until the player leaves. An interrupt only hangs up, and so keeps the seat."""
        hearing, obeying = map(asyncio.create_task, (self._hear_all(), self._obey_all()))
        try:
            self._console.say(_("Type {help} for the commands.").format(help=HELP.word))
            done, __ = await asyncio.wait([hearing, obeying], return_when=asyncio.FIRST_COMPLETED)
            for task in done:
                task.result()
            hearing.cancel()
            await self._connection.leave()
        finally:
            hearing.cancel()
            obeying.cancel()
            self._set_warning(None)
            await self._connection.close()

    async def _hear_all(self) -> None:
        async for news in self._connection.events():
            if self._hear(news):
                self._is_listening.set()
            else:
                self._is_listening.clear()

    def _hear(self, news: SessionEvent) -> bool:
        """Returns whether this is a moment to take the next command."""
        commentary = self._commentary
        lines = commentary.hear(news, self._loop.time())
        is_setting_up = bool(self._client_options.bots) and commentary.view.table.round is None
        if not is_setting_up and not (self._tutorial and isinstance(news, Current)):
            self._console.say(*lines)
        match news:
            case ev.Happened(event=ev.Turn(commentary.me)) if commentary.is_live:
                self._last_prompt = None
                if self._settings.values.bell:
                    self._console.ring()
            case ev.Happened(event=ev.Dealt()):
                self._pager = None
            case Answered(refusal=refusal):
                self._unanswered -= 1
                self._last_prompt = None if refusal else self._last_prompt
            case Current() if not is_setting_up:
                self._say_prompt()
                self._set_warning(commentary.time_runs_out_at)
        is_waiting = is_setting_up or self._unanswered > 0 or not commentary.is_live
        return commentary.contact != "online" or not (is_waiting or self._is_teachers_turn())

    def _is_teachers_turn(self) -> bool:
        lesson = self._tutorial and self._tutorial.lesson
        return bool(lesson and lesson.move is None and lesson.number < lesson.of)

    def _prompt(self) -> str | None:
        if self._tutorial is None:
            return self._commentary.prompt()
        text, move, number, of = self._tutorial.lesson
        line = _("Lesson {number} of {of}. {text}").format(number=number, of=of, text=text)
        command = spell(move, 0) if move else LEAVE.word if number == of else None
        return line + " " + _("Type {choices}.").format(choices=command) if command else line

    def _say_prompt(self, again: bool = False) -> None:
        prompt = self._prompt()
        if prompt and (again or prompt != self._last_prompt):
            self._console.say(prompt)
        self._last_prompt = prompt

    def _set_warning(self, end: float | None) -> None:
        if self._warning:
            self._warning.cancel()
        if end and end - WARNING_TIME > self._loop.time():
            self._warning = self._loop.call_at(end - WARNING_TIME, self._say_time_left)

    def _say_time_left(self) -> None:
        if (end := self._commentary.time_runs_out_at) and self._commentary.contact == "online":
            seconds = max(round(end - self._loop.time()), 0)
            self._console.say(_("Seconds left: {count}.").format(count=seconds))

    async def _obey_all(self) -> None:
        while not self._is_leaving:
            await self._is_listening.wait()
            try:
                self._obey(await self._console.read())
            except EOFError:
                return
            except Problem as problem:
                self._console.say(explain(problem))

    def _obey(self, line: str) -> None:
        table, me = self._commentary.view.table, self._commentary.me
        if line.casefold() in (LEAVE.name, LEAVE.word, "quit", "exit"):
            self._is_leaving = True
        elif self._pager:
            self._console.say(*self._pager.obey(line))
            if self._pager.is_closed:
                self._pager = None
                self._say_prompt(again=True)
        elif not line:
            self._console.say(self._prompt() or _("Nothing is waiting for you now."))
        else:
            legal = [] if me is None else list(map(type, legal_moves(table, me)))
            command, rest = recognise(line, AT_A_TABLE, legal)
            if command.move is None:
                self._serve(command, rest)
            elif command.move is mv.Say:
                self._send(read_chat(command, rest))
            elif me is None:
                raise Problem(N_("You are watching, so you can only talk."))
            else:
                self._play(command, rest, me)

    def _play(self, command: Command, rest: str, me: int) -> None:
        table = self._commentary.view.table
        seen = table.seq
        if command.move is mv.Snap:
            rest, face = split_condition(rest)
            if face and not (table.round and table.round.top == face):
                raise Problem(N_("That is not on top of the discard pile now. No penalty."))
            if not face and not self._tutorial:
                typing_time = TYPING_TIME * min(self._client_options.pace, 1)
                seen = self._commentary.seen_at(self._loop.time() - typing_time)
        move = replace(read_move(command, rest, table, me), seen=seen)
        if refusal := judge(table, me, move):
            self._console.say(refusal_line(move, refusal, me == table.room.host))
        else:
            self._send(move)

    def _send(self, move: mv.Move) -> None:
        self._unanswered += 1
        if self._commentary.contact == "online":
            self._is_listening.clear()
        self._connection.play(move)

    def _serve(self, command: Command, rest: str) -> None:
        """The commands that are not moves."""
        say, commentary = self._console.say, self._commentary
        room = commentary.view.table.room
        match command.name:
            case "table":
                say(*commentary.describe())
                self._say_time_left()
                self._say_prompt(again=True)
            case "hints":
                say(*pages.hint_lines(room.options))
            case "rules":
                say(*pages.rule_lines())
            case "options":
                say(*numbered_options(room.options))
            case "stats":
                name = None if commentary.me is None else room.names[commentary.me]
                say(*pages.statistics_lines(statistics(self._client_options.data_dir, name)))
            case "review":
                if commentary.last_round is None or commentary.view.table.live_round:
                    raise Problem(N_("A round can be reviewed once it is over."))
                self._pager = Pager(commentary.last_round)
                say(*self._pager.opening())
            case "language":
                self._switch_language(rest.lower())
            case "help":
                say(*pages.help_lines())
            case _:
                raise misused(command)

    def _switch_language(self, code: str) -> None:
        language = next((known for known in LANGUAGES if known == code), None)
        if language is None:
            raise Problem(N_("Choose one of: {choices}."), choices=", ".join(LANGUAGES))
        speak(language)
        self._settings.values.language = language
        self._settings.save()
        self._console.say(_("The game speaks English now."))
        self._say_prompt(again=True)
