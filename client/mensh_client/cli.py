"""`mensh-client`. Each way of showing the game is imported only when it is chosen."""

import argparse
import contextlib
import os
import sys
from pathlib import Path

from mensh_client import flags
from mensh_client.connect.local_server import PrivateServer
from mensh_client.i18n.language import _, explain, speak
from mensh_client.i18n.locales import language_of_locale
from mensh_client.i18n.translator import LANGUAGES
from mensh_client.options import ClientOptions
from mensh_client.storage.settings import SettingsFile
from mensh_protocol.support.commandline import prepare_process, run_async
from mensh_protocol.support.errors import N_, Problem
from mensh_protocol.support.files import default_data_dir

INTERRUPTED = 130


def main() -> None:
    prepare_process()
    data_dir, language = _needed_for_help()
    settings = SettingsFile(data_dir)
    chosen = next((known for known in LANGUAGES if known == language.lower()), None)
    speak(chosen or settings.values.language or language_of_locale(os.environ))
    parser = flags.parser()
    args = parser.parse_args()
    args.data_dir = data_dir
    client_options = ClientOptions(**vars(args))
    if client_options.json and (
        client_options.tutorial or client_options.replay or client_options.stats
    ):
        parser.error(_("--json plays at a table; it has no tutorial, replay or statistics"))
    if client_options.json and not (
        client_options.name or client_options.bots or settings.values.name
    ):
        parser.error(_("--json needs --name"))
    try:
        _run(client_options, settings)
    except Problem as problem:
        parser.fail(problem)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)


def _needed_for_help() -> tuple[Path, str]:
    """The two flags that decide the language in which the others are explained."""
    early = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    early.add_argument("--data-dir", nargs="?", type=Path)
    early.add_argument("--lang", nargs="?")
    known = early.parse_known_args()[0]
    return known.data_dir or default_data_dir(), known.lang or ""


def _run(client_options: ClientOptions, settings: SettingsFile) -> None:
    if client_options.serve:
        from mensh_client.tui.serve import serve

        return serve(client_options)
    is_screen = not (client_options.json or client_options.plain)
    if is_screen and not (sys.stdout.isatty() or os.environ.get("TEXTUAL_DRIVER")):
        raise Problem(N_("The card table needs a terminal; in a pipe, use --plain or --json."))
    with contextlib.ExitStack() as stack:
        # The bots' server gets ready on another core while the rest is imported.
        child = PrivateServer(client_options.pace) if client_options.bots else None
        if child:
            stack.callback(child.stop)
        from mensh_client.connect.connector import Connector

        connector = Connector(client_options, settings, child)
        if client_options.json:
            from mensh_client.jsonl import pipe

            if settings.problem:
                print(explain(settings.problem), file=sys.stderr)
            return run_async(pipe.run(connector))
        if client_options.plain:
            from mensh_client.plain import game

            return run_async(game.run(connector))
        from mensh_client.tui import app

        return app.run(connector)
