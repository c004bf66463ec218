"""The first screen: a fan of cards, and what the client is busy with."""

from collections.abc import Callable

from textual.geometry import Size

from mensh_client.i18n.language import _
from mensh_client.tui.art.canvas import Canvas
from mensh_client.tui.art.cards import CardArt, card_sprite
from mensh_client.tui.screens.page import Page

_FAN = (CardArt(), CardArt("0"), CardArt("1"), CardArt("3"), CardArt("triangle"), CardArt())


class EntranceScreen(Page[None]):
    def __init__(self) -> None:
        super().__init__()
        self._status: Callable[[], str] = str

    def say(self, status: Callable[[], str] = str) -> None:
        self._status = status
        self.redraw()

    def draw(self, canvas: Canvas) -> None:
        look, area = self.app.look, canvas.area
        palette = look.palette
        canvas.fill(area, palette.on_felt())
        size = Size(11, 8) if area.height >= 34 else Size(9, 6)
        pitch = size.width + 1
        x, y = (area.width - pitch * len(_FAN) + 1) // 2, max(0, area.height - 26) // 4
        for number, art in enumerate(_FAN):
            drop = abs(2 * number - len(_FAN) + 1) // 2
            canvas.stamp(x + number * pitch, y + drop, card_sprite(art, size, look, palette.felt))
        y += size.height + 2
        canvas.centre(area, y, " ".join(_("Low Five").upper()), palette.on_felt(palette.gold, True))
        tagline = _("Remember your cards. Get down to five. Knock.")
        canvas.centre(area, y + 1, tagline, palette.on_felt(palette.faint))
        canvas.centre(area, y + 5, self._status(), palette.on_felt())

    def press(self, key: str) -> None:
        if key == "q":
            self.app.exit()
