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
from mensh_protocol.transport.discovery import announced, lan_addresses
from mensh_protocol.transport.mqtt import BrokerUnreachable
from mensh_protocol.wire.crypto import KEY_BYTES, Identity, InvalidMessage
from mensh_server.addresses import Reach, is_everywhere, reach_of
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
        broker, is_built_in = await _connect(setup, service, stack)
        stack.push_async_callback(service.close)
        reach = await reach_of(broker, is_built_in, setup.bind)
        registry.address = str(reach.broker)
        await _open_doors(setup.name, identity.id, reach, stack)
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


async def _connect(
    setup: Setup, service: Service, stack: contextlib.AsyncExitStack
) -> tuple[Broker, bool]:
    """Returns the broker in use, and whether it is the built-in one."""
    broker = setup.broker
    if not setup.must_be_built_in:
        try:
            await service.connect(broker)
            return broker, False
        except BrokerUnreachable:
            # An open broker is no stand-in for one that was meant to keep strangers out.
            is_local = broker.is_loopback or broker.host in lan_addresses()
            if not is_local or broker.tls or broker.user:
                raise
    from mensh_server.broker import builtin_broker

    port = await stack.enter_async_context(builtin_broker(setup.bind, broker.port))
    broker = Broker(broker.host if is_everywhere(setup.bind) else str(setup.bind), port)
    await service.connect(broker)
    print(f"Running the built-in broker (amqtt) on port {port}.")
    return broker, True


async def _open_doors(
    name: str, server: str, reach: Reach, stack: contextlib.AsyncExitStack
) -> None:
    if reach.advice:
        print(reach.advice)
    if reach.addresses is not None:
        try:
            await stack.enter_async_context(announced(server, reach.broker, reach.addresses))
            print("On this network people join with: mensh-client")
        except (OSError, RuntimeError) as error:
            print(f"Cannot announce the game on this network ({error}); give people the address.")
    print(f"To join by address: mensh-client --broker {reach.broker}")
    print(f"The server “{name}” (id {server}) is ready.", flush=True)


def _after_input_ends(act: Callable[[], None]) -> None:
    with contextlib.suppress(OSError):
        while os.read(0, 4096):
            pass
    act()
