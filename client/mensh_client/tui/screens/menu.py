"""The menu: all that has no key on show, and the player's preferences."""

from collections.abc import Callable, Sequence

from mensh_client.i18n.language import _, spoken
from mensh_client.tui.play.lines import Chip
from mensh_client.tui.screens.dialogs import Menu
from mensh_client.tui.shell import Shell


def other_language() -> str:
    """In that language, for someone who cannot read this one."""
    return "Українська" if spoken() == "en" else "English"


async def run_menu(app: Shell, commands: Callable[[], Sequence[Chip]]) -> str | None:
    """The key of the command that was chosen. A preference is switched, and the menu stays."""
    start = 0
    while True:
        entries: list[tuple[str, str, str | Callable[[], None]]] = [
            (chip.key or "", chip.text, chip.key or "") for chip in commands()
        ]
        entries += _preferences(app)
        choice = await app.push_screen_wait(Menu(_("Menu"), entries, start=start))
        if choice is None or isinstance(choice, str):
            return choice
        choice()
        start = [answer for _key, _text, answer in entries].index(choice)


async def confirm_leaving(app: Shell, text: str) -> bool:
    entries = [("n", _("Stay"), False), ("y", _("Leave"), True)]
    return bool(await app.push_screen_wait(Menu(_("Leave the table?"), entries, text)))


def _preferences(app: Shell) -> list[tuple[str, str, Callable[[], None]]]:
    def state(label: str, is_on: bool) -> str:
        return ": ".join([label, _("on") if is_on else _("off")])

    theme = _("Theme: dark") if app.look.palette.dark else _("Theme: light")
    return [
        ("l", other_language(), app.switch_language),
        ("1", theme, app.switch_theme),
        ("2", state(_("Animation"), app.is_animated), app.switch_animation),
        ("3", state(_("Bell"), app.settings.values.bell), app.switch_bell),
        ("4", state(_("ASCII only"), app.is_ascii), app.switch_ascii),
    ]
