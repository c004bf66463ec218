"""Joins a table, and connects it to standard input and output."""

import asyncio
import contextlib
import os
import sys
from collections.abc import Iterable

from mensh_client.connect.connector import Connector
from mensh_client.i18n.narration import contact_line, unsaved_line
from mensh_client.jsonl.transcript import Transcript
from mensh_client.session.connection import Connection
from mensh_client.session.events import Answered, ContactChanged, RoundChecked
from mensh_client.stdio import input_lines
from mensh_protocol.game.json_lines import parse_move
from mensh_protocol.game.moves import Leave, Pass
from mensh_protocol.game.text import printable
from mensh_protocol.support.errors import N_, Problem

LAST_ANSWER_PATIENCE = 2.0
"""After the end of input, how long a silent server may hold up the exit."""


async def run(connector: Connector) -> None:
    connection = await _join(connector)
    try:
        await _Pipe(connection).run()
    except BrokenPipeError:
        # Python flushes once more on the way out, and would complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        await connection.leave()
    finally:
        await connection.close()


async def _join(connector: Connector) -> Connection:
    if connector.client_options.bots:
        return await connector.against_bots(connector.client_options.bots)
    servers = await connector.find()
    if not servers:
        raise Problem(N_("No game server was found; start mensh-server, or give --broker."))
    if len(servers) > 1:
        names = ", ".join(f"{server.name} ({server.id[:8]})" for server in servers)
        template = N_("Several servers were found; choose one with --server: {names}.")
        raise Problem(template, names=names)
    return await connector.join(servers[0])


class _Pipe:
    """Lines are dealt with one by one, so that refusals come in the order of their moves."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._transcript = Transcript(connection.player)
        self._lines: asyncio.Queue[bytes] = asyncio.Queue(maxsize=1000)
        self._answered = asyncio.Event()
        self._lines_done = 0

    async def run(self) -> None:
        jobs = [asyncio.create_task(job) for job in (self._print(), self._read(), self._obey())]
        try:
            done, _ = await asyncio.wait(jobs, return_when=asyncio.FIRST_COMPLETED)
            for job in done:
                job.result()
        finally:
            for job in jobs:
                job.cancel()
            await asyncio.gather(*jobs, return_exceptions=True)

    async def _print(self) -> None:
        async for news in self._connection.events():
            _write(self._transcript.lines(news))
            if isinstance(news, Answered):
                self._answered.set()
                if news.refusal == "slow_down":
                    asyncio.get_running_loop().call_later(news.wait, self._prompt_again)
            elif isinstance(news, ContactChanged):
                print(contact_line(news.contact), file=sys.stderr, flush=True)
            elif isinstance(news, RoundChecked) and news.unsaved:
                print(unsaved_line(news.unsaved), file=sys.stderr, flush=True)

    def _prompt_again(self) -> None:
        self._transcript.is_slowed = False
        with contextlib.suppress(BrokenPipeError):
            _write(self._transcript.prompt())

    async def _read(self) -> None:
        async for line in input_lines():
            if line.strip():
                await self._lines.put(line)
        done_before = -1
        while self._lines_done > done_before:
            done_before = self._lines_done
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self._lines.join(), LAST_ANSWER_PATIENCE)
        await self._connection.leave()

    async def _obey(self) -> None:
        while True:
            line = await self._lines.get()
            try:
                move = parse_move(line)
            except ValueError as error:
                print(f"not a move: {printable(str(error))[:200]}", file=sys.stderr, flush=True)
                _write([self._transcript.refusal("bad_message"), *self._transcript.prompt()])
            else:
                if isinstance(move, Leave):
                    return await self._connection.leave()
                if not isinstance(move, Pass):
                    self._answered.clear()
                    self._connection.play(move)
                    await self._answered.wait()
            self._lines_done += 1
            self._lines.task_done()


def _write(lines: Iterable[bytes]) -> None:
    if data := b"".join(lines):
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()
