"""Finding brokers on the LAN with multicast DNS. What is found is a hint, never trusted."""

import asyncio
import contextlib
import ipaddress
from collections.abc import AsyncIterator, Callable

import ifaddr

from mensh_protocol.support.errors import Problem
from mensh_protocol.transport.broker import Broker

SERVICE = "_mensh._tcp.local."
MAX_HINTS = 32


def lan_addresses() -> list[str]:
    """This computer's IPv4 addresses, the likeliest for a home or an office first."""
    found = [ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips]
    addresses = [ipaddress.ip_address(ip) for ip in found if isinstance(ip, str)]
    # Containers and VPNs favour 172.16/12, and 169.254/16 means that DHCP failed.
    addresses.sort(key=lambda ip: (ip.is_link_local, ip.packed[0] == 172, ip.packed[0] != 192))
    return [str(ip) for ip in addresses if not ip.is_loopback]


@contextlib.asynccontextmanager
async def announced(server: str, broker: Broker, addresses: list[str]) -> AsyncIterator[None]:
    """Tell the LAN of a broker at these addresses of ours, or elsewhere if there are none."""
    from zeroconf import ServiceInfo
    from zeroconf.asyncio import AsyncZeroconf

    info = ServiceInfo(
        SERVICE,
        f"{server}.{SERVICE}",
        port=broker.port,
        properties={"tls": str(int(broker.tls)), "host": "" if addresses else broker.host},
        server=f"mensh-{server}.local.",
        parsed_addresses=addresses or lan_addresses(),
    )
    async with AsyncZeroconf() as zeroconf:
        # The name comes from a key, so there is no need to spend a second probing for a clash.
        await zeroconf.async_register_service(info, cooperating_responders=True)
        yield


@contextlib.asynccontextmanager
async def browsing(found: Callable[[Broker], None]) -> AsyncIterator[None]:
    """Call `found` for each address that is announced while the block runs."""
    from zeroconf import ServiceStateChange
    from zeroconf.asyncio import AsyncServiceBrowser, AsyncZeroconf

    lookups: dict[str, asyncio.Task[None]] = {}

    async def look_up(name: str) -> None:
        info = await zeroconf.async_get_service_info(SERVICE, name)
        if info is None:
            return
        scheme = "mqtts" if info.properties.get(b"tls") == b"1" else "mqtt"
        elsewhere = (info.properties.get(b"host") or b"").decode(errors="replace")
        for host in [elsewhere] if elsewhere else info.parsed_addresses()[:MAX_HINTS]:
            with contextlib.suppress(Problem):
                found(
                    Broker.parse(f"{scheme}://{f'[{host}]' if ':' in host else host}:{info.port}")
                )

    def noticed(name: str, state_change: ServiceStateChange, **_: object) -> None:
        is_new = name not in lookups and len(lookups) < MAX_HINTS
        if is_new and state_change is not ServiceStateChange.Removed:
            lookups[name] = asyncio.create_task(look_up(name))

    async with (
        AsyncZeroconf() as zeroconf,
        AsyncServiceBrowser(zeroconf.zeroconf, SERVICE, handlers=[noticed]),
    ):
        try:
            yield
        finally:
            for lookup in lookups.values():
                lookup.cancel()
            await asyncio.gather(*lookups.values(), return_exceptions=True)
