"""A server's life: open the folder, find or start a broker, say so, and wait to be stopped."""

import asyncio
import contextlib
import gc
import logging
import os
import secrets
import signal
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from random import SystemRandom

from mensh_protocol.game.options import Options
from mensh_protocol.support.keyfile import identity_in
from mensh_protocol.transport.broker import Broker
from mensh_protocol.transport.ready import ReadyReport
from mensh_protocol.wire.crypto import KEY_BYTES, Identity, InvalidMessage
from mensh_server.addresses import Reach, announce
from mensh_server.broker import open_broker
from mensh_server.play.table import Table
from mensh_server.service import Service
from mensh_server.storage.folder import KEY_FILE, claimed
from mensh_server.storage.journal import FILE_NAME, Journal
from mensh_server.tables.registry import TableRegistry

SHORT_COLLECTIONS = 1000, 2, 1000
"""Every table waits while garbage is collected, so take a little often and all of it seldom."""

log = logging.getLogger("mensh")


@dataclass(frozen=True, slots=True, kw_only=True)
class Setup:
    name: str
    broker: Broker
    must_be_built_in: bool
    bind: str | None
    folder: Path | None
    """None for a private game: it keeps nothing, and ends when standard input closes."""
    pace: float
    options: Options
    idle_exit: float | None
    ready_json: bool


async def run(setup: Setup) -> None:
    loop = asyncio.get_running_loop()
    stop: asyncio.Future[None] = loop.create_future()

    def ask_to_stop(*_: object) -> None:
        with contextlib.suppress(RuntimeError):
            loop.call_soon_threadsafe(lambda: None if stop.done() else stop.set_result(None))

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, ask_to_stop)
    async with contextlib.AsyncExitStack() as stack:
        if folder := setup.folder:
            stack.enter_context(claimed(folder))
        else:
            threading.Thread(target=_after_input_ends, args=[ask_to_stop], daemon=True).start()
        journal = stack.enter_context(Journal(folder and folder / FILE_NAME))
        identity = (
            identity_in(folder / KEY_FILE) if folder else Identity(secrets.token_bytes(KEY_BYTES))
        )
        registry = _restored_lobby(setup, identity, journal, loop.time())
        service = Service(registry, journal, stop)
        in_use = await stack.enter_async_context(
            open_broker(setup.broker, setup.must_be_built_in, setup.bind)
        )
        await service.connect(in_use.address)
        stack.push_async_callback(service.close)

        def follow(reach: Reach) -> None:
            registry.address = str(reach.broker)

        reach = await stack.enter_async_context(announce(identity.id, in_use, setup.bind, follow))
        print(*in_use.notes, *reach.lines(identity.id), sep="\n")
        print(f"The server “{setup.name}” (id {identity.id}) is ready.", flush=True)
        if setup.ready_json:
            print(ReadyReport(identity.id, str(in_use.address)).line(), flush=True)
        gc.freeze()
        gc.set_threshold(*SHORT_COLLECTIONS)
        while not stop.done():
            idle_for = loop.time() - registry.person_heard_at
            left = None if setup.idle_exit is None else setup.idle_exit - idle_for
            if left is not None and left <= 0:
                log.info("nobody has been connected for %d s", idle_for)
                ask_to_stop()
            await asyncio.wait([stop], timeout=left and max(left, 0.01))
        stop.result()
    log.info("stopped; the next start resumes every table")


def _restored_lobby(
    setup: Setup, identity: Identity, journal: Journal, now: float
) -> TableRegistry:
    rng, saved = SystemRandom(), journal.tables()
    if saved:
        log.info("tables resumed from the journal: %d", len(saved))
    try:
        return TableRegistry(
            identity,
            setup.name,
            lambda: Table(rng, setup.pace),
            rng,
            now,
            time.time(),
            saved,
            setup.options,
        )
    except (InvalidMessage, LookupError, ValueError) as error:
        raise journal.damaged(f"its events do not make a game: {error}") from None


def _after_input_ends(act: Callable[[], None]) -> None:
    with contextlib.suppress(OSError):
        while os.read(0, 4096):
            pass
    act()
