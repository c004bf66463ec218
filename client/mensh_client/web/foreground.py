"""`mensh-client --serve`: a gateway that runs until it is stopped."""

import contextlib
import sys
from dataclasses import replace

import segno

from mensh_client.connect.connector import Connector
from mensh_client.i18n.translator import Translator
from mensh_client.options import ClientOptions
from mensh_client.storage.settings import SettingsFile
from mensh_client.web.gateway import Gateway, stop_signal
from mensh_client.web.invite import ALL_INTERFACES, PhoneInvitation, page_url
from mensh_protocol.support.commandline import shorten_collections
from mensh_protocol.transport.broker import is_loopback
from mensh_protocol.transport.invite import Invite


async def serve_until_stopped(options: ClientOptions, tr: Translator) -> None:
    """Raises Problem if the address is taken, or the server that was asked for is not found."""
    assert options.serve is not None
    host, port = options.serve
    stopped = stop_signal()
    async with Gateway(await _guest_options(options, tr)).listening(host, port):
        shorten_collections()
        _announce(host, port, tr)
        await stopped.wait()


async def _guest_options(options: ClientOptions, tr: Translator) -> ClientOptions:
    """Where there is one server, every guest goes straight to it."""
    guests = replace(options, name=None, serve=None)
    if options.bots or options.tutorial:
        return guests
    servers = await Connector(options, SettingsFile(options.data_dir)).find()
    if not servers:
        print(tr("No game was found: until mensh-server runs, guests can only play bots."))
    if len(servers) != 1:
        return guests
    if not (options.broker or options.join or servers[0].broker.is_loopback):
        # It was found on the network, where its address may change.
        return replace(guests, server=servers[0].id)
    # A link's password is left behind: guests type that themselves.
    table = options.table or (Invite.parse(options.join).table if options.join else None)
    return PhoneInvitation.to(servers[0], table).applied_to(guests)


def _announce(host: str, port: int, tr: Translator) -> None:
    url = page_url(host, port).rstrip("/")
    # A console that cannot draw the code still gets the address.
    with contextlib.suppress(UnicodeError):
        "█▀▄".encode(sys.stdout.encoding)
        segno.make_qr(url).terminal(sys.stdout, compact=True)
    if is_loopback(host):
        line = tr("The game is ready at {url}, on this computer only. For guests: --serve {open}")
    else:
        line = tr("The game is ready: guests open {url}")
    print(line.format(url=url, open=f"{ALL_INTERFACES}:{port}"))
    print(tr("For a television, open {url}", url=url + "/tv"), flush=True)
