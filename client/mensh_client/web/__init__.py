"""The phone page, and the gateway that plays for each browser that opens it."""

import contextlib

from mensh_client.i18n.translator import Translator
from mensh_client.options import ClientOptions
from mensh_protocol.support.commandline import run_async
from mensh_protocol.support.errors import N_, Problem


def serve(options: ClientOptions, tr: Translator) -> None:
    """Runs `--serve` until it is stopped. Raises Problem if it cannot start."""
    if options.replay or options.stats:
        raise Problem(
            N_("--serve shows guests none of your files; leave out --replay and --stats.")
        )
    if options.password:
        raise Problem(N_("Guests type a table's password themselves; leave out --password."))
    from mensh_client.web.foreground import serve_until_stopped

    with contextlib.suppress(KeyboardInterrupt):
        run_async(serve_until_stopped(options, tr))
