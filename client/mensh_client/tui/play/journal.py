"""The log. It keeps events, not sentences, so that it can change language with the player."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice

from mensh_client.i18n.language import spoken
from mensh_client.i18n.narration import narrate
from mensh_client.i18n.translator import Language
from mensh_client.tui.play.lines import Line, Teller, Tone
from mensh_protocol.game import events as ev
from mensh_protocol.game.table import PublicTable

KEPT_LINES = 200


@dataclass(slots=True)
class _Entry:
    tell: Teller
    tone: Tone
    is_result: bool = False
    told: dict[Language, str] = field(default_factory=dict)


class Journal:
    def __init__(self) -> None:
        self._entries: deque[_Entry] = deque(maxlen=KEPT_LINES)
        self._scrolled = 0

    def scroll(self, back: int) -> None:
        self._scrolled = max(0, min(self._scrolled + back, len(self._entries) - 2))

    def note(self, tell: Teller, tone: Tone) -> None:
        self._entries.append(_Entry(tell, tone))

    def record(self, event: ev.PublicEvent, table: PublicTable, me: int | None) -> Teller:
        """Call it before the table takes the event."""
        # The table itself shows these, and a short log has no room for them.
        if isinstance(event, ev.Turn | ev.Drew | ev.Held | ev.Readied):
            return str
        before = table.snapshot()

        def tell() -> str:
            return narrate(event, before, me) or ""

        self._entries.append(_Entry(tell, tone_of(event), isinstance(event, ev.Ended)))
        self._scrolled = 0
        return tell

    def lines(self, keep_suspense: bool = False) -> Iterator[Line]:
        """Newest first. With `keep_suspense` the last round's result is left out."""
        for entry in islice(reversed(self._entries), self._scrolled, None):
            if entry.is_result and keep_suspense:
                keep_suspense = False
                continue
            if spoken() not in entry.told:
                entry.told[spoken()] = entry.tell()
            if text := entry.told[spoken()]:
                yield Line(text, entry.tone)


def tone_of(event: ev.PublicEvent) -> Tone:
    match event:
        case ev.Said():
            return "chat"
        case ev.Snapped(correct=correct):
            return "good" if correct else "bad"
        case ev.Knocked() | ev.Ended() | ev.Outpaced():
            return "mine"
    return "plain"
