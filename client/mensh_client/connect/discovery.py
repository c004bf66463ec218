"""Looking for servers: at one address, or all around."""

import asyncio
import contextlib
from collections.abc import Iterable

from mensh_client.connect.scout import Scout
from mensh_client.connect.server_info import ServerInfo
from mensh_protocol.support.errors import N_, Problem
from mensh_protocol.transport.broker import Broker
from mensh_protocol.transport.discovery import browsing
from mensh_protocol.transport.mqtt import BrokerUnreachable

ANSWER_PATIENCE = 4.0
LAN_PATIENCE = 1.6
LINGER = 0.25
"""After the first server answers, the time that the others have."""


async def servers_at(broker: Broker, wanted: str | None) -> list[ServerInfo]:
    """One at least, or Problem. `wanted` is a server's name or id."""
    async with Scout() as scout:
        scout.ask(broker)
        if found := await _collect(scout, wanted, ANSWER_PATIENCE, LINGER, ends_on_problem=True):
            return found
    if scout.problems:
        raise scout.problems[broker]
    if scout.found:
        template = N_("No server called “{server}” is on {broker}; choose one of: {names}.")
        raise Problem(template, server=wanted, broker=broker, names=_names(scout))
    template = N_(
        "The broker at {broker} has no game server; start one with mensh-server --broker {broker}."
    )
    raise Problem(template, broker=broker)


async def servers_near(guesses: Iterable[Broker], wanted: str | None) -> list[ServerInfo]:
    """At these brokers, and at those that the LAN announces. There may be none."""
    async with Scout() as scout, contextlib.AsyncExitStack() as stack:
        for broker in guesses:
            scout.ask(broker)
        # Anyone can announce a broker, so those that are found this way get no password.
        with contextlib.suppress(OSError, RuntimeError):
            await stack.enter_async_context(browsing(scout.ask))
        if found := await _collect(scout, wanted, LAN_PATIENCE, LINGER * 2):
            return found
    for broker, problem in scout.problems.items():
        if broker.user and not isinstance(problem, BrokerUnreachable):
            raise problem
    if scout.found:
        template = N_("No server called “{server}” was found; choose one of: {names}.")
        raise Problem(template, server=wanted, names=_names(scout))
    return []


def _names(scout: Scout) -> str:
    return ", ".join(sorted(server.name for server in scout.found.values()))


async def _collect(
    scout: Scout, wanted: str | None, patience: float, linger: float, ends_on_problem: bool = False
) -> list[ServerInfo]:
    def matches() -> list[ServerInfo]:
        return [server for server in scout.found.values() if server.answers_to(wanted)]

    with contextlib.suppress(TimeoutError):
        async with asyncio.timeout(patience):
            while not matches() and not (ends_on_problem and scout.problems):
                scout.changed.clear()
                await scout.changed.wait()
        if matches() and wanted not in scout.found:
            await asyncio.sleep(linger)
    return sorted(matches(), key=lambda server: (server.name, server.id))
