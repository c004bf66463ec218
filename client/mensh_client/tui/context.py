"""What every widget needs in order to draw, apart from its part of the view."""

from collections.abc import Callable
from typing import NamedTuple

from mensh_client.i18n.translator import Translator
from mensh_client.tui.keymap import Keymap
from mensh_client.tui.themes import Appearance


class DrawContext(NamedTuple):
    tr: Translator
    appearance: Appearance
    keymap: Keymap
    clock: Callable[[], float]
    """The presenter's clock, on which the moments in a view are read."""
