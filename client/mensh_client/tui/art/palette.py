"""The two themes. No meaning rests on these colours alone."""

from dataclasses import dataclass, replace

from mensh_client.tui.art.canvas import Pen
from mensh_protocol.game.cards import Face

FACE_COLOURS: dict[Face, str] = {
    "0": "#f4f1e8",
    "1": "#8fe3f2",
    "2": "#74e3b6",
    "3": "#a9e26a",
    "4": "#e9ec6b",
    "5": "#e2bf94",
    "6": "#7db8ff",
    "7": "#b3a6ff",
    "8": "#e9a0f5",
    "9": "#ff9cbd",
    "circle": "#e8720c",
    "triangle": "#d92f45",
    "square": "#8a3fd1",
}
DARK_INK = "#14161f"
LIGHT_INK = "#fffdf5"


@dataclass(frozen=True, slots=True, eq=False)
class Palette:
    dark: bool
    page: str
    bar: str
    felt: str
    line: str
    text: str
    faint: str
    gold: str
    good: str
    bad: str
    back: str
    knot: str
    label: str
    seats: tuple[str, ...]

    def on_page(self, ink: str | None = None, bold: bool = False) -> Pen:
        return Pen(ink or self.text, self.page, bold)

    def on_felt(self, ink: str | None = None, bold: bool = False) -> Pen:
        return Pen(ink or self.text, self.felt, bold)

    def on_bar(self, ink: str | None = None, bold: bool = False) -> Pen:
        return Pen(ink or self.text, self.bar, bold)

    def badge(self, colour: str) -> Pen:
        """Reversed, so that it stands out with no colour too."""
        return Pen(colour, self.page, bold=True, reverse=True)


PALETTES = {
    "dark": Palette(
        dark=True,
        page="#0d1317",
        bar="#1a242b",
        felt="#10302e",
        line="#3a625d",
        text="#e6ebe6",
        faint="#8ba5a0",
        gold="#ffd050",
        good="#7fe0a0",
        bad="#ff7b72",
        back="#2b4a8f",
        knot="#f0c850",
        label="#c3d2f5",
        seats=("#6fd3ff", "#ffa868", "#c7a6ff", "#8ee58a", "#ff93c0", "#e8dc8a"),
    ),
    "light": Palette(
        dark=False,
        page="#faf6ec",
        bar="#e9e2d0",
        felt="#c5dbca",
        line="#7c9c88",
        text="#1d2622",
        faint="#4f6358",
        gold="#8a5200",
        good="#14632f",
        bad="#b3202a",
        back="#2b4a8f",
        knot="#f0c850",
        label="#dbe5fb",
        seats=("#075c8c", "#963f00", "#5f35b0", "#1c6420", "#a11c5c", "#5c5400"),
    ),
}

# A terminal with 256 colours would round the dark greens to garish ones.
COARSE_PALETTES = {
    "dark": replace(
        PALETTES["dark"], page="#121212", bar="#262626", felt="#1c1c1c", line="#626262"
    ),
    "light": replace(PALETTES["light"], page="#ffffff", bar="#dadada", felt="#eeeeee"),
}


@dataclass(frozen=True, slots=True)
class Look:
    palette: Palette
    outlines: bool = False
    """Cards are drawn with lines, for a terminal with few colours or no block characters."""
