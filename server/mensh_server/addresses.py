"""How other people reach this server, and what to tell them."""

import asyncio
import contextlib
import ipaddress
from dataclasses import replace
from typing import NamedTuple

from mensh_protocol.transport.broker import Broker, is_loopback
from mensh_protocol.transport.discovery import lan_addresses

KNOCK_SECONDS = 0.5


class Reach(NamedTuple):
    broker: Broker
    """As others would write it."""
    addresses: list[str] | None
    """This computer's, to announce. Empty for a broker elsewhere; None to announce nothing."""
    advice: str | None = None


async def reach_of(broker: Broker, is_built_in: bool, bind: str | None) -> Reach:
    if bind and is_loopback(bind):
        return Reach(broker, None)
    addresses = lan_addresses()
    if not broker.is_loopback and not is_built_in:
        return Reach(broker, [broker.host] if broker.host in addresses else [])
    if is_built_in and not is_everywhere(bind):
        addresses = [broker.host]
    if not addresses:
        return Reach(broker, None, "This computer is on no network, so nobody else can join.")
    if not is_built_in and not await _listens(addresses[0], broker.port):
        advice = (
            "The broker listens on loopback only, so no other computer can join. Start it with "
            f"mensh's mosquitto.conf, or add `listener {broker.port}` and `allow_anonymous true` "
            "to its own; or stop it, and mensh-server will run a broker itself."
        )
        return Reach(broker, None, advice)
    return Reach(replace(broker, host=addresses[0]), addresses)


def is_everywhere(bind: str | None) -> bool:
    with contextlib.suppress(ValueError):
        return not bind or ipaddress.ip_address(bind).is_unspecified
    return False


async def _listens(address: str, port: int) -> bool:
    try:
        _, writer = await asyncio.wait_for(asyncio.open_connection(address, port), KNOCK_SECONDS)
    except OSError:
        return False
    writer.close()
    return True
