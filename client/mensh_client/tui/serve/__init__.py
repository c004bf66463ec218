"""`--serve`: the same screen in guests' browsers."""

import asyncio
import contextlib
from dataclasses import replace
from importlib.util import find_spec

from mensh_client.connect.connector import Connector
from mensh_client.i18n.language import _
from mensh_client.options import ClientOptions
from mensh_client.storage.settings import SettingsFile
from mensh_protocol.support.commandline import run_async
from mensh_protocol.support.errors import N_, Problem


def serve(client_options: ClientOptions) -> None:
    assert client_options.serve is not None
    if find_spec("textual_serve") is None:
        raise Problem(N_("--serve needs the package textual-serve; install mensh's serve extra."))
    if client_options.replay or client_options.stats:
        raise Problem(
            N_("--serve shows guests none of your files; leave out --replay and --stats.")
        )
    if client_options.password:
        raise Problem(N_("Guests type a table's password themselves; leave out --password."))
    from mensh_client.tui.serve.site import Site

    site = Site(run_async(_for_guests(client_options)))
    with contextlib.suppress(KeyboardInterrupt):
        asyncio.run(site.run(*client_options.serve))


async def _for_guests(client_options: ClientOptions) -> ClientOptions:
    """Where there is one server, every guest goes straight to it."""
    guests = replace(client_options, name=None, serve=None)
    if client_options.bots or client_options.tutorial:
        return guests
    servers = await Connector(client_options, SettingsFile(client_options.data_dir)).find()
    if not servers:
        print(_("No game was found: until mensh-server runs, guests can only play bots."))
    if len(servers) != 1:
        return guests
    broker = servers[0].broker
    return replace(
        guests,
        server=servers[0].id,
        broker=str(broker),
        broker_user=broker.user,
        broker_password=broker.password,
        broker_ca=broker.ca,
    )
