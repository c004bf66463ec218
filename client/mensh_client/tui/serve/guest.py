"""One guest's process. All that it is told comes from the site, never from the browser."""

import os
import shlex
import subprocess
import sys
from pathlib import Path

import msgspec

from mensh_client.i18n.translator import Language
from mensh_client.options import ClientOptions

TICKET = "MENSH_GUEST"
"""In the environment, where other users of this computer cannot read a broker's password."""


class Ticket(msgspec.Struct):
    client_options: ClientOptions
    browser_language: Language

    def encoded(self) -> str:
        return msgspec.json.encode(self, enc_hook=str).decode()


def command() -> str:
    words = [sys.executable, "-P", "-m", "mensh_client.tui.serve.guest"]
    return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)


def main() -> None:
    from mensh_client.connect.connector import Connector
    from mensh_client.i18n.language import speak
    from mensh_client.storage.settings import SettingsFile
    from mensh_client.tui.app import run

    ticket = msgspec.json.decode(
        os.environ.pop(TICKET), type=Ticket, dec_hook=lambda _kind, text: Path(text)
    )
    settings = SettingsFile(ticket.client_options.data_dir)
    speak(settings.values.language or ticket.client_options.language or ticket.browser_language)
    run(Connector(ticket.client_options, settings), is_visitor=True)


if __name__ == "__main__":
    main()
