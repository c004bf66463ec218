"""Servers that the client starts: a private one for bots, and one that it hosts for others."""

import asyncio
import contextlib
import re
import socket
import subprocess
import sys
from pathlib import Path

from mensh_protocol.game.text import printable
from mensh_protocol.support.errors import N_, Problem
from mensh_protocol.support.files import cause_of
from mensh_protocol.transport.broker import PORT, Broker

HOST_IDLE_SECONDS = 600
START_PATIENCE = 30.0

# -P keeps a stray `mensh_server` in the working folder from being run.
_COMMAND = [sys.executable, "-P", "-X", "utf8", "-m", "mensh_server"]
_READY = re.compile(r"--broker (?P<broker>\S+)\n.*\(id (?P<id>\w+)\) is ready\.")


class PrivateServer:
    """It holds our end of a pipe, so it ends when this process does, however that ends."""

    def __init__(self, pace: float) -> None:
        pipe = subprocess.PIPE
        self._child = subprocess.Popen(
            [*_COMMAND, "--private", f"--pace={pace}"],
            stdin=pipe,
            stdout=pipe,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )

    async def ready(self) -> tuple[Broker, str]:
        """Where the server listens, and its id."""
        output = ""
        assert self._child.stdout
        while line := await asyncio.to_thread(self._child.stdout.readline):
            if ready := _READY.search(output := output + line):
                return Broker.parse(ready["broker"]), ready["id"]
        raise _failure(output)

    def stop(self) -> None:
        if self._child.returncode is None:
            self._child.kill()
            self._child.communicate()


async def start_hosted(data_dir: Path) -> tuple[Broker, str]:
    """Start a server that outlives this process. Returns where it listens, and its id."""
    broker, log = Broker("localhost", _free_port()), data_dir / "server.log"
    flags = [f"--broker={broker}", f"--data-dir={data_dir}", f"--idle-exit={HOST_IDLE_SECONDS}"]
    try:
        data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        with log.open("w") as output:
            child = subprocess.Popen(
                [*_COMMAND, *flags],
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=subprocess.STDOUT,
                start_new_session=True,
                creationflags=getattr(subprocess, "DETACHED_PROCESS", 0),
            )
    except OSError as error:
        raise _failure(cause_of(error)) from None
    with contextlib.suppress(TimeoutError):
        async with asyncio.timeout(START_PATIENCE):
            while child.poll() is None:
                if ready := _READY.search(log.read_text("utf-8", "replace")):
                    return broker, ready["id"]
                await asyncio.sleep(0.03)
    child.kill()
    raise _failure(log.read_text("utf-8", "replace"))


def _free_port() -> int:
    """The usual port if nothing listens there, since guests need not type that one."""
    with socket.socket() as probe:
        probe.settimeout(0.3)
        if probe.connect_ex(("127.0.0.1", PORT)):
            return PORT
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def _failure(output: str) -> Problem:
    last_words = output.strip().rpartition("\n")[2]
    cause = printable(last_words).removeprefix("mensh-server: ").rstrip(".")
    return Problem(N_("The server did not start: {cause}."), cause=cause)
