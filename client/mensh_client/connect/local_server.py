"""Servers that the client starts: a private one for bots, and one that it hosts for others."""

import contextlib
import os
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from mensh_protocol.game.text import printable
from mensh_protocol.support.commandline import PASSWORD_VARIABLE
from mensh_protocol.support.errors import N_, Problem
from mensh_protocol.support.files import cause_of
from mensh_protocol.transport.broker import PORT, Broker
from mensh_protocol.transport.invite import DEFAULT_TABLE
from mensh_protocol.transport.ready import ReadyReport

if TYPE_CHECKING:
    import asyncio

    from mensh_client.connect.server_info import ServerInfo

HOST_IDLE_SECONDS = 600
START_PATIENCE = 30.0
LOG_FILE = "server.log"
LOG_HEAD = 65_536
"""The bytes of a child's log in which its ready line is looked for."""

# -P keeps a stray module in the working folder from being run.
_PYTHON = [sys.executable, "-P", "-X", "utf8", "-m"]
_NO_WINDOW, _NEW_PROCESS_GROUP = 0x08000000, 0x00000200

T = TypeVar("T")


class PrivateServer:
    """A server on loopback that stores nothing. Any number of games may share it, a table each.

    It holds our end of a pipe, so it ends when this process does, however that ends.
    """

    def __init__(self, pace: float) -> None:
        self._pace = pace
        self._child: subprocess.Popen[str] | None = None
        self._server: asyncio.Task[ServerInfo] | None = None
        self._tables = 0

    def start(self) -> None:
        """Starts the process unless it runs. Calling this early only saves time."""
        if self._child and self._child.poll() is None:
            return
        self.stop()
        self._child = subprocess.Popen(
            [*_PYTHON, "mensh_server", "--private", "--ready-json", f"--pace={self._pace}"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        )

    async def server(self) -> "ServerInfo":
        """Waits until the server is ready, starting it if need be. Raises Problem."""
        import asyncio

        try:
            self.start()
        except OSError as error:
            raise _not_started(cause_of(error)) from None
        task = self._server = self._server or asyncio.create_task(self._find())
        try:
            return await asyncio.shield(task)
        except Problem:
            if self._server is task:
                self.stop()
            raise

    def new_table(self, name: str | None = None) -> str:
        """A table's name that no earlier game here has had. The first is `name`, if given."""
        self._tables += 1
        return (name or DEFAULT_TABLE) if self._tables == 1 else f"{DEFAULT_TABLE} {self._tables}"

    def stop(self) -> None:
        child, self._child, self._server = self._child, None, None
        if child:
            child.kill()
            child.communicate()

    async def _find(self) -> "ServerInfo":
        import asyncio

        from mensh_client.connect.discovery import servers_at

        lines, output = self._child and self._child.stdout, ""
        with contextlib.suppress(ValueError):
            while lines and (line := await asyncio.to_thread(lines.readline)):
                if report := ReadyReport.find_in(line):
                    return (await servers_at(Broker.parse(report.broker), report.server))[0]
                output += line
        raise _not_started(output)


async def host_server(data_dir: Path, elsewhere: Broker | None = None) -> "ServerInfo":
    """Starts a server that outlives this process, unless it is still running. Raises Problem.

    It uses the broker `elsewhere`, or else runs its own.
    """
    from mensh_client.connect.discovery import servers_at

    if elsewhere:
        from mensh_protocol.transport.connection import check_broker

        # The child would stand in for a local broker that does not answer.
        await check_broker(elsewhere)
    if running := await _still_running(data_dir, elsewhere):
        return running
    broker = elsewhere or Broker("localhost", await _free_port(data_dir))
    flags = [f"--broker={broker}", f"--data-dir={data_dir}", f"--idle-exit={HOST_IDLE_SECONDS}"]
    flags += [f"--broker-user={broker.user}"] if broker.user else []
    flags += [f"--broker-ca={broker.ca}"] if broker.ca else []
    report = await start_detached(
        ["mensh_server", "--ready-json", *flags],
        data_dir / LOG_FILE,
        ReadyReport.find_in,
        {PASSWORD_VARIABLE: broker.password or ""},
    )
    return (await servers_at(broker, report.server))[0]


def last_hosted(data_dir: Path) -> ReadyReport | None:
    """What the server that was last hosted from this folder reported, running or not."""
    with contextlib.suppress(OSError, Problem):
        if report := ReadyReport.find_in(_head_of(data_dir / LOG_FILE)):
            Broker.parse(report.broker)
            return report
    return None


async def start_detached(
    arguments: list[str],
    log: Path,
    ready: Callable[[str], T | None],
    environment: dict[str, str] | None = None,
) -> T:
    """Runs `python -m ARGUMENTS` so that it outlives this process and its window.

    Its output goes to `log`. Returns what `ready` finds in that output, as soon as it finds
    something. Raises Problem, with the last line of the output, if the child ends or hangs first.
    """
    import asyncio

    try:
        log.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with log.open("w") as output:
            child = subprocess.Popen(
                [*_PYTHON, *arguments],
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=subprocess.STDOUT,
                env=os.environ | (environment or {}),
                start_new_session=True,
                # With DETACHED_PROCESS a venv's launcher would open a console for the real Python.
                creationflags=_NO_WINDOW | _NEW_PROCESS_GROUP if sys.platform == "win32" else 0,
            )
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(START_PATIENCE):
                while child.poll() is None:
                    if found := ready(_head_of(log)):
                        return found
                    await asyncio.sleep(0.03)
        child.kill()
        raise _not_started(_head_of(log))
    except OSError as error:
        raise _not_started(cause_of(error)) from None


async def _still_running(data_dir: Path, elsewhere: Broker | None) -> "ServerInfo | None":
    """The server last hosted from this folder. Raises Problem if it runs on another broker."""
    from mensh_client.connect.discovery import server_if_there

    if (last := last_hosted(data_dir)) is None:
        return None
    if elsewhere and (server := await server_if_there(elsewhere, last.server)):
        return server
    broker = Broker.parse(last.broker)
    server = None if last.broker == str(elsewhere) else await server_if_there(broker, last.server)
    if server and (elsewhere or not broker.is_loopback):
        template = N_(
            "You are still hosting a game on {broker}; join it, or wait until it stops, "
            "ten minutes after its last player has left."
        )
        raise Problem(template, broker=server.guest_broker)
    return server


async def _free_port(data_dir: Path) -> int:
    """Last time's port, where guests may be waiting; else the first from the usual one up."""
    from mensh_protocol.transport.interfaces import is_port_taken

    last = Broker.parse(report.broker) if (report := last_hosted(data_dir)) else None
    for port in [*([last.port] if last and last.is_loopback else []), *range(PORT, PORT + 100)]:
        if not await is_port_taken(port):
            return port
    return PORT


def _head_of(log: Path) -> str:
    with log.open("rb") as file:
        return file.read(LOG_HEAD).decode(errors="replace")


def _not_started(output: str) -> Problem:
    last_line = output.strip().rpartition("\n")[2]
    cause = printable(last_line).removeprefix("mensh-server: ").rstrip(".")
    return Problem(N_("The server did not start: {cause}."), cause=cause)
