"""Starts a server, from its data folder to its "ready" line, and stops it cleanly."""

import asyncio
import contextlib
import logging
import os
import secrets
import signal
import sys
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from random import SystemRandom
from typing import Any

from mensh_protocol.game.options import Options
from mensh_protocol.support.commandline import shorten_collections
from mensh_protocol.support.crash import log_crash
from mensh_protocol.support.keyfile import identity_in
from mensh_protocol.transport.broker import Broker
from mensh_protocol.transport.ready import ReadyReport
from mensh_protocol.wire.crypto import KEY_BYTES, Identity, InvalidMessage
from mensh_server.addresses import Reach, announce
from mensh_server.batching import BatchingSelector
from mensh_server.broker import open_broker
from mensh_server.console import ServerConsole
from mensh_server.play.table import Table
from mensh_server.service import Service
from mensh_server.standings import store
from mensh_server.standings.worker import StandingsWorker
from mensh_server.storage.folder import KEY_FILE, locked
from mensh_server.storage.journal import FILE_NAME, Journal
from mensh_server.tables.registry import TableRegistry

THREAD_SLICE = 0.0005
"""Seconds for which the journal's or the standings' thread may keep the tables waiting."""
LOG_ERRORS_EVERY = 10.0

log = logging.getLogger("mensh")


@dataclass(frozen=True, slots=True, kw_only=True)
class ServerConfig:
    name: str
    broker: Broker
    must_be_built_in: bool
    bind: str | None
    folder: Path | None
    """None for a private game: it keeps nothing, and ends when standard input closes."""
    pace: float
    options: Options
    max_tables: int
    idle_exit: float | None
    link_with_credentials: bool
    ready_json: bool


async def run(config: ServerConfig, console: ServerConsole, selector: BatchingSelector) -> None:
    """Serves until a signal or `idle_exit` stops it. Raises Problem if it cannot start or go on."""
    loop, folder = asyncio.get_running_loop(), config.folder
    loop.set_exception_handler(_error_logger(folder))
    stop = _stop_on_request(when_input_ends=folder is None)
    async with contextlib.AsyncExitStack() as stack:
        if folder:
            stack.enter_context(locked(folder))
        journal = stack.enter_context(_open_journal(folder))
        identity = (
            identity_in(folder / KEY_FILE) if folder else Identity(secrets.token_bytes(KEY_BYTES))
        )
        registry = _restore_tables(config, identity, journal, loop.time())
        league = stack.enter_context(store.StandingsStore(folder and folder / store.FILE_NAME))
        standings = stack.enter_context(contextlib.closing(StandingsWorker(league)))
        service = Service(registry, journal, standings, stop)

        broker = await stack.enter_async_context(
            open_broker(config.broker, config.must_be_built_in, config.bind)
        )
        registry.escapes_dots = not broker.carries_dots
        selector.count_tables = lambda: len(registry.sessions)
        await service.connect(broker.address)
        stack.push_async_callback(service.close)

        def publish_address(reach: Reach) -> None:
            intro = (
                ["This computer's addresses have changed."] if registry.address else broker.notes
            )
            console.print(*intro, *reach.lines(identity.id, config.link_with_credentials))
            registry.address = str(reach.broker)
            service.flush()

        await stack.enter_async_context(announce(identity.id, broker, config.bind, publish_address))
        console.print(f"The server “{config.name}” (id {identity.id}) is ready.")
        if config.ready_json:
            console.print(ReadyReport(identity.id, str(broker.address)).line())
        shorten_collections()
        sys.setswitchinterval(THREAD_SLICE)
        if folder:
            standings.warm_up()
        await _wait_until_stopped(stop, registry, config.idle_exit)
    log.info("stopped; the next start resumes every table")


def _stop_on_request(when_input_ends: bool) -> asyncio.Future[None]:
    """Returns a future that Ctrl-C, SIGTERM or the closing of the terminal will finish."""
    loop = asyncio.get_running_loop()
    stop: asyncio.Future[None] = loop.create_future()

    def request(*_: object) -> None:
        with contextlib.suppress(RuntimeError):
            loop.call_soon_threadsafe(lambda: None if stop.done() else stop.set_result(None))

    for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK"):
        number = getattr(signal, name, None)
        # `nohup` ignores SIGHUP so that the server outlives its terminal.
        if number and (name != "SIGHUP" or signal.getsignal(number) != signal.SIG_IGN):
            signal.signal(number, request)
    if when_input_ends:
        threading.Thread(target=_after_input_ends, args=[request], daemon=True).start()
    return stop


def _after_input_ends(act: Callable[[], None]) -> None:
    with contextlib.suppress(OSError):
        while os.read(0, 4096):
            pass
    act()


def _error_logger(folder: Path | None) -> Callable[[object, dict[str, Any]], None]:
    """Returns a handler for errors in callbacks. One table's error must not end the others."""
    quiet_until = 0.0

    def handle(_: object, context: dict[str, Any]) -> None:
        nonlocal quiet_until
        if time.monotonic() >= quiet_until:
            quiet_until = time.monotonic() + LOG_ERRORS_EVERY
            error = context.get("exception")
            log.error("%s", log_crash(error, folder) if error else context["message"])

    return handle


def _open_journal(folder: Path | None) -> Journal:
    if folder and (folder / KEY_FILE).exists() and not (folder / FILE_NAME).exists():
        log.warning("%s has a key but no %s, so no table is resumed", folder, FILE_NAME)
    journal = Journal(folder and folder / FILE_NAME)
    for warning in journal.warnings:
        log.warning("%s", warning)
    return journal


def _restore_tables(
    config: ServerConfig, identity: Identity, journal: Journal, now: float
) -> TableRegistry:
    rng, saved = SystemRandom(), journal.tables()
    if saved:
        log.info("tables resumed from the journal: %d", len(saved))
    try:
        return TableRegistry(
            identity,
            config.name,
            lambda: Table(rng, config.pace),
            rng,
            now,
            time.time(),
            saved,
            config.options,
            config.max_tables,
        )
    except (InvalidMessage, LookupError, ValueError) as error:
        raise journal.damaged(f"its events do not make a game: {error}") from None


async def _wait_until_stopped(
    stop: asyncio.Future[None], registry: TableRegistry, idle_exit: float | None
) -> None:
    loop = asyncio.get_running_loop()
    while idle_exit is not None and not stop.done():
        idle_for = loop.time() - registry.last_activity_at
        if idle_for >= idle_exit:
            log.info("nobody has been connected for %d s", idle_for)
            stop.set_result(None)
        await asyncio.wait([stop], timeout=max(idle_exit - idle_for, 0.01))
    await stop
