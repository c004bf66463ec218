"""The few words that belong to the page itself and are in no view."""

from functools import cache

from msgspec import Struct

from mensh_client.i18n.locales import load_translator
from mensh_client.i18n.translator import Language


class Labels(Struct, frozen=True):
    title: str
    connecting: str
    reconnecting: str
    open_again: str
    needs_scripts: str
    log: str
    chat: str
    message: str
    send: str
    close: str
    copy: str
    copied: str
    scores: str
    scan_to_play: str
    seconds_left: str


@cache
def labels_in(language: Language) -> Labels:
    tr = load_translator(language)
    return Labels(
        title=tr("Low Five"),
        connecting=tr("Connecting…"),
        reconnecting=tr("No connection. Trying again…"),
        open_again=tr("Open it again"),
        needs_scripts=tr("This page needs JavaScript."),
        log=tr("Log"),
        chat=tr("Chat"),
        message=tr("Your message"),
        send=tr("Send"),
        close=tr("Close"),
        copy=tr("Copy"),
        copied=tr("Copied"),
        scores=tr("Scores"),
        scan_to_play=tr("Scan to play"),
        seconds_left=tr("Seconds left"),
    )
