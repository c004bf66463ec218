"""`--serve`: the same screen in guests' browsers."""

import asyncio
import contextlib
from dataclasses import replace
from importlib.util import find_spec

from mensh_client.doorway import Doorway
from mensh_client.settings import SettingsFile
from mensh_client.wishes import Wishes
from mensh_client.words.language import _
from mensh_protocol.commandline import run_async
from mensh_protocol.problem import N_, Problem


def serve(wishes: Wishes) -> None:
    assert wishes.serve is not None
    if find_spec("textual_serve") is None:
        raise Problem(N_("--serve needs the package textual-serve; install mensh's serve extra."))
    if wishes.replay or wishes.stats:
        raise Problem(
            N_("--serve shows guests none of your files; leave out --replay and --stats.")
        )
    if wishes.password:
        raise Problem(N_("Guests type a table's password themselves; leave out --password."))
    from mensh_client.tui.serve.site import Site

    site = Site(run_async(_for_guests(wishes)))
    with contextlib.suppress(KeyboardInterrupt):
        asyncio.run(site.run(*wishes.serve))


async def _for_guests(wishes: Wishes) -> Wishes:
    """Where there is one server, every guest goes straight to it."""
    guests = replace(wishes, name=None, serve=None)
    if wishes.bots or wishes.tutorial:
        return guests
    servers = await Doorway(wishes, SettingsFile(wishes.data_dir)).find()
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
