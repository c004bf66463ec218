"""Choosing the server's broker: the one that was asked for, or the built-in one."""

import contextlib
from collections.abc import AsyncIterator
from dataclasses import replace

from mensh_protocol.support.errors import Problem
from mensh_protocol.transport.broker import Broker
from mensh_protocol.transport.connection import carries_dots, check_broker
from mensh_protocol.transport.errors import BrokerUnreachable
from mensh_protocol.transport.interfaces import is_listening, lan_addresses
from mensh_server.addresses import BrokerInUse, is_everywhere


@contextlib.asynccontextmanager
async def open_broker(
    wanted: Broker, must_be_built_in: bool, bind: str | None
) -> AsyncIterator[BrokerInUse]:
    """Checks the `wanted` broker, or runs the built-in one on its port while the block runs.

    The built-in one stands in only for a plain broker on this computer that does not answer.
    Raises Problem.
    """
    if not must_be_built_in and (external := await _external(wanted)):
        yield external
        return
    from mensh_server.builtin_broker import builtin_broker

    async with builtin_broker(bind, wanted.port) as port:
        if not is_everywhere(bind):
            host = str(bind)
        else:
            host = wanted.host if wanted.is_loopback else "localhost"
        note = f"Running the built-in broker (amqtt) on port {port}."
        yield BrokerInUse(Broker(host, port), is_built_in=True, carries_dots=True, notes=(note,))


async def _external(broker: Broker) -> BrokerInUse | None:
    """Returns None if the built-in broker may stand in. Raises Problem."""
    # An open broker is no stand-in for one that was meant to keep strangers out.
    is_plain = broker.scheme == "mqtt" and not broker.user and not broker.other_nodes
    is_at_own_address = is_plain and not broker.is_loopback and broker.host in lan_addresses()
    try:
        await check_broker(broker)
    except BrokerUnreachable:
        if is_at_own_address or (is_plain and broker.is_loopback):
            return None
        raise
    if is_at_own_address and await is_listening("127.0.0.1", broker.port):
        broker = await _through_loopback(broker)
    return BrokerInUse(broker, is_built_in=False, carries_dots=await carries_dots(broker))


async def _through_loopback(broker: Broker) -> Broker:
    """The same broker at an address that outlasts a change of network, if it has one."""
    loopback = replace(broker, host="127.0.0.1")
    with contextlib.suppress(Problem):
        await check_broker(broker, listen_at=loopback)
        return loopback
    return broker
