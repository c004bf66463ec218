"""Runs an external program as a subprocess, and exchanges lines with it under a timeout."""

import os
import shlex
import signal
import subprocess
import sys
from contextlib import suppress
from queue import Empty, SimpleQueue
from tempfile import TemporaryFile
from threading import Thread

from mensh_protocol.game.json_lines import MAX_MOVE_LINE
from mensh_protocol.game.text import printable
from mensh_server.arena.entrants import Entrant

EXIT_WAIT = 1.0
QUOTED = 120


class ProgramFailure(Exception):
    """A program broke the protocol. The message is one sentence that names it and the cause."""


def quote(output: bytes) -> str:
    """Return a program's output in quotation marks, shortened and safe to print."""
    text = printable(output.decode(errors="replace"))
    return f"«{text[:QUOTED]}{'…' * (len(text) > QUOTED)}»"


class ExternalProgram:
    """A running program. Pipes have no portable timeout, so a thread does the waiting on them."""

    def __init__(self, entrant: Entrant, timeout: float, show_stderr: bool) -> None:
        """Start the entrant's command. Raises ProgramFailure if it cannot be started."""
        self.progress = ""
        """How far the contest has come, such as "In round 3, ". It starts a failure's message."""
        self._name = entrant.name
        self._timeout = timeout
        self._unsent = bytearray()
        self._requests: SimpleQueue[tuple[bytes, bool]] = SimpleQueue()
        self._answers: SimpleQueue[bytes] = SimpleQueue()
        self._stderr = TemporaryFile()  # noqa: SIM115
        try:
            self._process = subprocess.Popen(
                entrant.command if sys.platform == "win32" else shlex.split(entrant.command),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=None if show_stderr else self._stderr,
                start_new_session=True,
            )
        except (OSError, ValueError) as error:
            self._stderr.close()
            cause = getattr(error, "strerror", None) or error
            raise self.failure(f"could not be started: {cause}") from None
        Thread(target=self._pump_pipes, daemon=True).start()

    def send(self, lines: bytes) -> None:
        """Queue lines for the program. They are written with the next `ask`."""
        self._unsent += lines

    def ask(self, line: bytes) -> bytes:
        """Write a line and return the answer. Raises ProgramFailure if none comes in time."""
        self._requests.put((bytes(self._unsent + line), True))
        self._unsent.clear()
        try:
            answer = self._answers.get(timeout=self._timeout)
        except Empty:
            raise self.failure(
                f"hung: no answer to a prompt within {self._timeout:g} s (is its output flushed?)"
            ) from None
        if not answer:
            raise self.failure(self._describe_exit())
        return answer

    def failure(self, cause: str) -> ProgramFailure:
        """Return the exception that reports this cause."""
        return ProgramFailure(f"{self.progress}{printable(self._name)} {cause}.")

    def close(self) -> None:
        """Close its input, wait a moment, and then kill it and all that it has started."""
        self._requests.put((bytes(self._unsent), False))
        try:
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(EXIT_WAIT)
        finally:
            with suppress(OSError):
                if sys.platform == "win32":
                    self._process.kill()
                else:
                    os.killpg(self._process.pid, signal.SIGKILL)
            self._process.wait()
            self._stderr.close()

    def _pump_pipes(self) -> None:
        stdin, stdout = self._process.stdin, self._process.stdout
        assert stdin and stdout
        wants_answer = True
        with suppress(OSError), stdout:
            with stdin:
                while wants_answer:
                    lines, wants_answer = self._requests.get()
                    with suppress(OSError):
                        stdin.write(lines)
                        stdin.flush()
                    if wants_answer:
                        self._answers.put(stdout.readline(MAX_MOVE_LINE + 1))
            # Whatever it prints on its way out must not meet a closed pipe.
            while stdout.read(MAX_MOVE_LINE):
                pass

    def _describe_exit(self) -> str:
        try:
            code = self._process.wait(EXIT_WAIT)
        except subprocess.TimeoutExpired:
            return "closed its output"
        ending = f"was ended by signal {-code}" if code < 0 else f"exited with code {code}"
        self._stderr.seek(max(0, self._stderr.seek(0, os.SEEK_END) - MAX_MOVE_LINE))
        errors = self._stderr.read().strip().splitlines()
        return f"{ending} after saying {quote(errors[-1])}" if errors else ending
