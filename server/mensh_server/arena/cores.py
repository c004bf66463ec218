"""Spreading work over the cores."""

import multiprocessing
import os
import signal
import sys
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

Task = TypeVar("Task")
Result = TypeVar("Result")

ROLL_CALL_SECONDS = 0.5


def all_cores() -> int:
    """Those that this process may use, where the system says."""
    usable = getattr(os, "sched_getaffinity", None)
    return len(usable(0)) if usable else os.cpu_count() or 1


def spread(
    work: Callable[[Task], Result], tasks: Sequence[Task], jobs: int
) -> Generator[Result, None, None]:
    """Like `map`. The first failure, or closing the iterator, ends the work that is left."""
    jobs = min(jobs, len(tasks))
    if jobs <= 1:
        yield from map(work, tasks)
        return
    with multiprocessing.get_context("spawn").Pool(jobs, _become_worker) as pool:
        workers, results = multiprocessing.active_children(), pool.imap(work, tasks)
        while True:
            try:
                yield results.next(ROLL_CALL_SECONDS)
            except StopIteration:
                break
            except multiprocessing.TimeoutError:
                # A pool replaces a killed worker, and then waits for its result for ever.
                if any(worker.exitcode for worker in workers):
                    raise ChildProcessError("One of the arena's processes was killed.") from None
        pool.close()
        pool.join()


@contextmanager
def unwind_when_terminated() -> Iterator[None]:
    """So that `finally` blocks run, and no outside program is left behind."""
    before = signal.signal(signal.SIGTERM, _unwind)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)


def _unwind(number: int, _: object) -> None:
    sys.exit(128 + number)


def _become_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, _unwind)
