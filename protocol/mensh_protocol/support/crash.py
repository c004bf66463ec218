"""Reports an unexpected error: the traceback goes to a file, and the person gets one sentence."""

import contextlib
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from mensh_protocol.game.text import printable
from mensh_protocol.support.errors import N_, Problem
from mensh_protocol.support.files import default_data_dir

LOG_FILE = "errors.log"
MAX_LOG_BYTES = 1_000_000
"""A larger log is renamed to `errors.log.old`, replacing the last one."""


def log_crash(error: BaseException, data_dir: Path | None = None) -> Problem:
    """Appends the traceback to the error log, and returns the sentence that names that file.

    The log is in `data_dir`, which defaults to the user's, or else in a temporary file. It holds
    no variables' values, since those could be keys or cards. This function never raises.
    """
    import tempfile

    cause, entry = printable(f"{type(error).__name__}: {error}")[:120], _entry(error)
    with contextlib.suppress(OSError, RuntimeError):
        return _logged(cause, _append(entry, data_dir or default_data_dir()))
    with contextlib.suppress(OSError):
        with tempfile.NamedTemporaryFile(prefix="mensh-", suffix=".log", delete=False) as file:
            file.write(entry)
        return _logged(cause, Path(file.name))
    template = N_("An unexpected error occurred ({cause}), and no log could be written.")
    return Problem(template, cause=cause)


@contextlib.contextmanager
def crashes_reported(
    command: str, data_dir: Path | None = None, explain: Callable[[Problem], str] = str
) -> Iterator[None]:
    """Ends the process with status 1 and one line on stderr if the body raises.

    A Problem is shown as it is, and any other exception is logged first.
    """
    try:
        yield
    except Exception as error:
        problem = error if isinstance(error, Problem) else log_crash(error, data_dir)
        with contextlib.suppress(OSError, ValueError):
            print(f"{command}: {printable(explain(problem))}", file=sys.stderr, flush=True)
        raise SystemExit(1) from None


def _logged(cause: str, path: Path) -> Problem:
    template = N_("An unexpected error occurred ({cause}); the details are in {path}.")
    return Problem(template, cause=cause, path=path)


def _entry(error: BaseException) -> bytes:
    import traceback
    from datetime import datetime

    python = sys.version.split()[0]
    heading = f"{datetime.now():%Y-%m-%d %H:%M:%S} {Path(sys.argv[0]).name}"
    lines = [f"{heading}, Python {python} on {sys.platform}\n", *traceback.format_exception(error)]
    return ("".join(lines) + "\n").encode(errors="backslashreplace")


def _append(entry: bytes, folder: Path) -> Path:
    path = folder / LOG_FILE
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if path.exists() and path.stat().st_size > MAX_LOG_BYTES:
        path.replace(folder / f"{LOG_FILE}.old")
    path.touch(mode=0o600)
    with path.open("ab") as file:
        file.write(entry)
    return path
