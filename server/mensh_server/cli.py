"""`mensh-server`."""

import logging
import platform
from pathlib import Path

from mensh_protocol.game.options import Options
from mensh_protocol.game.text import MAX_NAME, clean_name, printable
from mensh_protocol.support.commandline import Parser, pace, prepare_process, run_async
from mensh_protocol.support.deckfile import read_deck
from mensh_protocol.support.errors import Problem
from mensh_protocol.support.files import default_data_dir
from mensh_protocol.transport.broker import Broker

LOOPBACK = "127.0.0.1"


def main() -> None:
    prepare_process()
    parser = _parser()
    args = parser.parse_args()
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%H:%M:%S")
    logging.getLogger("mensh").setLevel(logging.WARNING if args.private else logging.INFO)
    folder = None if args.private else args.data_dir or default_data_dir()
    try:
        if folder and args.status:
            from mensh_server.storage.status import report

            for line in report(folder):
                print(line, flush=True)
            return
        from mensh_server.run import Setup, run

        broker = Broker(LOOPBACK, 0) if args.private else args.broker or Broker("localhost")
        setup = Setup(
            name=args.name or printable(platform.node())[:MAX_NAME].strip() or "mensh",
            broker=broker.with_access(args.broker_user, args.broker_password, args.broker_ca),
            must_be_built_in=args.private or args.broker is None,
            bind=LOOPBACK if args.private else args.bind,
            folder=folder,
            pace=args.pace,
            options=Options(custom_deck=args.deck),
            idle_exit=args.idle_exit,
            ready_json=args.ready_json,
        )
        run_async(run(setup))
    except Problem as problem:
        parser.fail(problem)
    except KeyboardInterrupt:
        pass


def _parser() -> Parser:
    parser = Parser("mensh-server", "Deals and judges games of Менше п'яти (Low Five).")
    add = parser.add_argument
    add(
        "--broker",
        metavar="HOST[:PORT]",
        type=parser.checked(Broker.parse),
        help="the MQTT broker; with none, or none on this computer, a built-in one runs",
    )
    add(
        "--bind",
        metavar="ADDRESS",
        help="where a built-in broker listens; 127.0.0.1 also turns the LAN announcement off",
    )
    add(
        "--name",
        "--server",
        type=parser.checked(clean_name),
        help="what players call this server (default: the computer's name)",
    )
    add("--data-dir", metavar="DIR", type=Path, help="where the key and the journal are kept")
    add(
        "--deck",
        metavar="FILE",
        type=parser.checked(lambda path: read_deck(Path(path))),
        help="a TOML deck that new tables start with",
    )
    add(
        "--pace",
        metavar="X",
        type=parser.checked(pace),
        default=1.0,
        help="multiplies bots' thinking and the time to snap; 0 removes them",
    )
    add(
        "--idle-exit",
        metavar="SECONDS",
        type=int,
        help="stop when no person has been connected for this long",
    )
    add("--ready-json", action="store_true", help="also report being ready in a line of JSON")
    exclusive = parser.add_mutually_exclusive_group().add_argument
    exclusive("--status", action="store_true", help="list the tables of this --data-dir, and exit")
    exclusive(
        "--private",
        action="store_true",
        help="a throwaway server on loopback that stops when its standard input closes",
    )
    parser.add_broker_access()
    return parser
