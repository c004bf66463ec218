"""The client's flags, and their help in the player's language."""

import argparse
import os
from pathlib import Path

from mensh_client.i18n.language import _
from mensh_client.i18n.translator import LANGUAGES
from mensh_protocol.game.cards import MAX_SEATS, Deck
from mensh_protocol.game.room import LEVELS
from mensh_protocol.game.text import clean_name, printable
from mensh_protocol.support.commandline import Parser, pace
from mensh_protocol.support.errors import N_, Problem
from mensh_protocol.transport.broker import Broker

# argparse looks its own words up with gettext, but ships no catalogue for them.
_ARGPARSE_WORDS = (
    N_("usage: "),
    N_("options"),
    N_("unrecognized arguments: %s"),
    N_("expected one argument"),
    N_("not allowed with argument %s"),
    N_("argument %(argument_name)s: %(message)s"),
    N_("ignored explicit argument %r"),
)


def parser() -> Parser:
    """Every destination is a field of `ClientOptions`."""
    setattr(argparse, "_", _)  # noqa: B010
    flags = Parser("mensh-client", _("Play Менше п'яти (Low Five) in your terminal."), _)
    name, checked = flags.checked(clean_name), flags.checked

    add = flags.add_argument
    add("--name", type=name, help=_("what the others call you"))
    add(
        "--lang",
        dest="language",
        metavar="uk|en",
        type=checked(lambda text: _one_of(LANGUAGES, text)),
        help=_("the language (default: your locale's)"),
    )
    add("--data-dir", metavar="DIR", type=Path, help=_("where keys, settings and replays are kept"))

    add = flags.add_argument_group(_("playing with people")).add_argument
    add(
        "--broker",
        metavar="HOST[:PORT]",
        type=checked(_broker_address),
        help=_("where the game is (default: look on this computer and the LAN)"),
    )
    add("--server", metavar="NAME", type=name, help=_("which server, by name or id"))
    add("--table", metavar="NAME", type=name, help=_("the table to join or to open"))
    add(
        "--password",
        metavar="WORD",
        default=os.environ.get("MENSH_TABLE_PASSWORD"),
        help=_("the table's password, or set MENSH_TABLE_PASSWORD; a new table takes it"),
    )
    add("--deck", metavar="FILE", type=checked(_deck), help=_("a TOML deck for a table of yours"))
    add("--trust-new-key", action="store_true", help=_("accept a server whose key has changed"))

    group = flags.add_argument_group(_("other things to do"))
    add = group.add_mutually_exclusive_group().add_argument
    add("--watch", action="store_true", help=_("look on without a seat"))
    add("--bots", metavar="N", type=checked(_bots), help=_("play against N bots, at once"))
    add("--tutorial", action="store_true", help=_("learn by playing a short round"))
    add("--replay", metavar="FILE", type=Path, help=_("step through a saved round"))
    add("--stats", action="store_true", help=_("show your statistics"))
    group.add_argument(
        "--level",
        metavar="|".join(LEVELS),
        type=checked(lambda text: _one_of(LEVELS, text)),
        default="regular",
        help=_("how well those bots play"),
    )
    group.add_argument(
        "--pace", metavar="X", type=checked(pace), default=1.0, help=_("multiplies their waits")
    )

    group = flags.add_argument_group(_("how the game is shown"))
    group.add_argument("--ascii", action="store_true", help=_("draw with plain characters only"))
    group.add_argument("--no-animation", dest="still", action="store_true", help=_("keep still"))
    add = group.add_mutually_exclusive_group().add_argument
    add("--plain", action="store_true", help=_("as lines of text, for screen readers"))
    add("--json", action="store_true", help=_("as JSON Lines, for programs"))
    add(
        "--serve",
        metavar="[HOST:]PORT",
        type=checked(_listening_address),
        help=_("in guests' browsers; on this computer only, unless HOST is given"),
    )
    flags.add_broker_access()
    return flags


def _one_of(choices: tuple[str, ...], text: str) -> str:
    if text.lower() not in choices:
        raise Problem(N_("Choose one of: {choices}."), choices=", ".join(choices))
    return text.lower()


def _bots(text: str) -> int:
    return int(_one_of(tuple(map(str, range(1, MAX_SEATS))), text))


def _broker_address(text: str) -> str:
    Broker.parse(text)
    return text


def _deck(path: str) -> Deck:
    from mensh_protocol.support.deckfile import read_deck

    return read_deck(Path(path))


def _listening_address(text: str) -> tuple[str, int]:
    host, __, port = text.rpartition(":")
    if not (port.isascii() and port.isdigit() and len(port) <= 5 and 0 < int(port) < 65536):
        template = N_("“{address}” is not an address to listen on; write PORT or HOST:PORT.")
        raise Problem(template, address=printable(text))
    return host.strip("[]") or "127.0.0.1", int(port)
