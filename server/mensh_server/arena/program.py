"""An outside program as a process: lines go in, and one line comes back in time."""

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


class Forfeit(Exception):
    """One sentence that names a program and what it did. It can travel between processes."""


def quote(output: bytes) -> str:
    text = printable(output.decode(errors="replace"))
    return f"«{text[:QUOTED]}{'…' * (len(text) > QUOTED)}»"


class Program:
    """Pipes have no portable timeout, so a thread does all the waiting on them."""

    def __init__(self, entrant: Entrant, patience: float, show_stderr: bool) -> None:
        self.where = ""
        """How far the contest has come, for a forfeit to say."""
        self._name = entrant.name
        self._patience = patience
        self._unsent = bytearray()
        self._questions: SimpleQueue[tuple[bytes, bool]] = SimpleQueue()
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
            raise self.forfeit(f"could not be started: {cause}") from None
        Thread(target=self._converse, daemon=True).start()

    def tell(self, lines: bytes) -> None:
        """They go out with the next question."""
        self._unsent += lines

    def ask(self, line: bytes) -> bytes:
        self._questions.put((bytes(self._unsent + line), True))
        self._unsent.clear()
        try:
            answer = self._answers.get(timeout=self._patience)
        except Empty:
            raise self.forfeit(
                f"hung: no answer to a prompt within {self._patience:g} s (is its output flushed?)"
            ) from None
        if not answer:
            raise self.forfeit(self._last_words())
        return answer

    def forfeit(self, cause: str) -> Forfeit:
        return Forfeit(f"{self.where}{printable(self._name)} {cause}.")

    def close(self) -> None:
        """End its input, give it a moment, and then end it with all that it has started."""
        self._questions.put((bytes(self._unsent), False))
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

    def _converse(self) -> None:
        stdin, stdout = self._process.stdin, self._process.stdout
        assert stdin and stdout
        wants_answer = True
        with suppress(OSError), stdout:
            with stdin:
                while wants_answer:
                    lines, wants_answer = self._questions.get()
                    with suppress(OSError):
                        stdin.write(lines)
                        stdin.flush()
                    if wants_answer:
                        self._answers.put(stdout.readline(MAX_MOVE_LINE + 1))
            # Whatever it prints on its way out must not meet a closed pipe.
            while stdout.read(MAX_MOVE_LINE):
                pass

    def _last_words(self) -> str:
        try:
            code = self._process.wait(EXIT_WAIT)
        except subprocess.TimeoutExpired:
            return "closed its output"
        ending = f"was ended by signal {-code}" if code < 0 else f"exited with code {code}"
        self._stderr.seek(max(0, self._stderr.seek(0, os.SEEK_END) - MAX_MOVE_LINE))
        said = self._stderr.read().strip().splitlines()
        return f"{ending} after saying {quote(said[-1])}" if said else ending
