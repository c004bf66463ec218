"""Trying several addresses without waiting for the dead ones."""

import asyncio
from collections.abc import Callable, Coroutine, Sequence
from typing import Any, TypeVar

T = TypeVar("T")


async def first_success(
    attempts: Sequence[Callable[[], Coroutine[Any, Any, T]]],
    stagger: float,
    discard: Callable[[T], object],
) -> T:
    """Starts each attempt when an earlier one fails, or `stagger` seconds after the last began.

    Returns the first result, cancels the other attempts, and gives `discard` any that succeeded
    too. If all fail, raises the error of the first.
    """
    if len(attempts) == 1:
        return await attempts[0]()
    tasks: list[asyncio.Task[T]] = []
    winner: asyncio.Task[T] | None = None

    def clean_up(task: asyncio.Task[T]) -> None:
        if not task.cancelled() and not task.exception() and task is not winner:
            discard(task.result())

    try:
        while len(tasks) < len(attempts) or not all(task.done() for task in tasks):
            if len(tasks) < len(attempts):
                tasks.append(asyncio.create_task(attempts[len(tasks)]()))
            running = [task for task in tasks if not task.done()]
            await asyncio.wait(running, timeout=stagger, return_when=asyncio.FIRST_COMPLETED)
            if winner := next((t for t in tasks if t.done() and not t.exception()), None):
                return winner.result()
        return tasks[0].result()
    finally:
        for task in tasks:
            task.cancel()
            task.add_done_callback(clean_up)
