"""`mensh-client`. Each way of showing the game is imported only when it is chosen."""

import argparse
import contextlib
import os
import sys
from pathlib import Path

from mensh_client import flags
from mensh_client.children import PrivateServer
from mensh_client.settings import SettingsFile
from mensh_client.wishes import Wishes
from mensh_client.words.language import LANGUAGES, _, explain, language_of_locale, speak
from mensh_protocol.commandline import prepare_process, run_async
from mensh_protocol.files import default_data_dir
from mensh_protocol.problem import N_, Problem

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
    wishes = Wishes(**vars(args))
    if wishes.json and (wishes.tutorial or wishes.replay or wishes.stats):
        parser.error(_("--json plays at a table; it has no tutorial, replay or statistics"))
    if wishes.json and not (wishes.name or wishes.bots or settings.values.name):
        parser.error(_("--json needs --name"))
    try:
        _run(wishes, settings)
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


def _run(wishes: Wishes, settings: SettingsFile) -> None:
    if wishes.serve:
        from mensh_client.tui.serve import serve

        return serve(wishes)
    is_screen = not (wishes.json or wishes.plain)
    if is_screen and not (sys.stdout.isatty() or os.environ.get("TEXTUAL_DRIVER")):
        raise Problem(N_("The card table needs a terminal; in a pipe, use --plain or --json."))
    with contextlib.ExitStack() as stack:
        # The bots' server gets ready on another core while the rest is imported.
        child = PrivateServer(wishes.pace) if wishes.bots else None
        if child:
            stack.callback(child.stop)
        from mensh_client.doorway import Doorway

        doorway = Doorway(wishes, settings, child)
        if wishes.json:
            from mensh_client.jsonl import pipe

            if settings.problem:
                print(explain(settings.problem), file=sys.stderr)
            return run_async(pipe.run(doorway))
        if wishes.plain:
            from mensh_client.plain import game

            return run_async(game.run(doorway))
        from mensh_client.tui import app

        return app.run(doorway)
