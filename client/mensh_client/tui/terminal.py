"""What the terminal can show, and how the bytes that it sends become text."""

import codecs
import locale
import re
import sys
from collections.abc import Mapping

from textual.geometry import Size

SMALLEST_WINDOW = Size(80, 24)

_ASCII_TERMINALS = re.compile(r"dumb|vt\d+.*")
_UNFINISHED_SEQUENCE = re.compile(r"\x1b\[[\d;:]{0,20000}\Z")
# kitty's keyboard protocol: a key, its modifiers, and the code points of the text that it types.
_KEY_WITH_TEXT = re.compile(r"\x1b\[[\d:]*;[\d:]*;(\d{1,7}(?::\d{1,7})+)u")


def terminal_encoding(environ: Mapping[str, str]) -> str:
    """Returns the encoding that the locale names. Python's own guess hides an ASCII locale."""
    if sys.platform == "win32":
        return "utf-8"
    names = [environ.get(variable, "") for variable in ("LC_ALL", "LC_CTYPE", "LANG")]
    if sys.flags.utf8_mode and names[1] == "C.UTF-8":
        names[1] = ""  # Python sets this by itself when it does not like the locale.
    name = next(filter(None, names), "C.UTF-8")
    if name in ("C", "POSIX"):
        return "ascii"
    try:
        return codecs.lookup(name.partition("@")[0].partition(".")[2]).name
    except LookupError:
        return "utf-8" if sys.flags.utf8_mode else codecs.lookup(locale.getencoding()).name


def has_unicode(environ: Mapping[str, str]) -> bool:
    """Returns whether lines, blocks and symbols can be drawn."""
    is_old = _ASCII_TERMINALS.fullmatch(environ.get("TERM", ""))
    return terminal_encoding(environ) == "utf-8" and not is_old


class InputDecoder:
    """Turns the terminal's bytes into text that Textual's parser can take. It never raises."""

    def __init__(self, encoding: str) -> None:
        self._decoder = codecs.getincrementaldecoder(encoding)(errors="replace")
        self._held_back = ""

    def feed(self, data: bytes) -> str:
        """Returns the text so far, less an escape sequence that has not ended yet."""
        text, self._held_back = self._held_back + self._decoder.decode(data), ""
        if unfinished := _UNFINISHED_SEQUENCE.search(text):
            text, self._held_back = text[: unfinished.start()], unfinished[0]
        return _KEY_WITH_TEXT.sub(_as_paste, text)

    def drop_unfinished(self) -> None:
        """Call it when the input falls silent: what was held back will never be finished."""
        self._held_back = ""


def _as_paste(key: re.Match[str]) -> str:
    """Returns an input method's text as a paste, since Textual gives up on so long a key."""
    points = (int(number) for number in key[1].split(":"))
    text = "".join(chr(point) for point in points if 0x20 <= point <= sys.maxunicode)
    return f"\x1b[200~{text}\x1b[201~"
