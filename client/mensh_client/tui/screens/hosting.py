"""The host's questions in the lobby. Each gives the move to send, or None if it was dropped."""

from collections.abc import Callable
from pathlib import Path

from msgspec.structs import replace

from mensh_client.i18n.language import _
from mensh_client.i18n.terms import level_name, option_lines
from mensh_client.tui.play.host import OPTION_KEYS, removals
from mensh_client.tui.play.keys import SEAT_KEYS
from mensh_client.tui.play.sitting import Sitting
from mensh_client.tui.screens.dialogs import Ask, Menu, numbered
from mensh_client.tui.shell import Shell
from mensh_protocol.game import moves as mv
from mensh_protocol.game.options import CHOICES, LIMITS, Options
from mensh_protocol.game.room import LEVELS
from mensh_protocol.game.text import checked_password
from mensh_protocol.support.errors import N_, Problem


class Hosting:
    def __init__(self, app: Shell, sitting: Sitting) -> None:
        self._app = app
        self._sitting = sitting

    async def move_for(self, key: str) -> mv.Move | None:
        ask = self._app.push_screen_wait
        match key:
            case "b":
                bots = numbered([(level_name(level), mv.AddBot(level)) for level in LEVELS])
                return await ask(Menu(_("Add a bot"), bots, start=1))
            case "r":
                names, moves = self._sitting.table.room.names, removals(self._sitting)
                entries = [(SEAT_KEYS[move.seat], names[move.seat], move) for move in moves]
                return await ask(Menu(_("Remove from the table"), entries))
            case "w":
                text = _("Newcomers will need it. Leave it empty to open the table to all.")
                return await ask(Ask(_("Table password"), text, _set_password, secret=True))
        options = await self._change_option(OPTION_KEYS.index(key))
        return mv.SetOptions(options) if options else None

    async def _change_option(self, index: int) -> Options | None:
        options = self._sitting.table.room.options
        name, label = Options.__struct_fields__[index], option_lines(options)[index][0]
        if name == "custom_deck":
            return await self._change_deck(label, options)
        if name in LIMITS:
            text = {
                "match": _("How many rounds? 0 plays single rounds."),
                "clock": _("How many seconds for a turn? 0 turns the clock off."),
            }[name]
            question = Ask(label, text, _number_up_to(LIMITS[name]), str(getattr(options, name)))
            number = await self._app.push_screen_wait(question)
            return None if number is None else replace(options, **{name: number})
        usual, other = CHOICES[name]
        return replace(options, **{name: other if getattr(options, name) == usual else usual})

    async def _change_deck(self, label: str, options: Options) -> Options | None:
        def with_deck(path: str) -> Options:
            from mensh_protocol.support.deckfile import read_deck

            path = path.strip().strip("\"'")
            return replace(options, custom_deck=read_deck(_expand(path)) if path else None)

        if self._app.is_visitor:
            entries = numbered([(_("The standard deck"), with_deck(""))])
            text = _("A deck from a file cannot be loaded in a browser.")
            return await self._app.push_screen_wait(Menu(label, entries, text))
        text = _("The path of a TOML deck file. Leave it empty for the standard deck.")
        return await self._app.push_screen_wait(Ask(label, text, with_deck))


def _expand(path: str) -> Path:
    try:
        return Path(path).expanduser()
    except RuntimeError:
        return Path(path)


def _set_password(typed: str) -> mv.SetPassword:
    return mv.SetPassword(checked_password(typed))


def _number_up_to(limit: int) -> Callable[[str], int]:
    def parse(typed: str) -> int:
        if not typed.strip().isdecimal() or int(typed) > limit:
            raise Problem(N_("Type a whole number from 0 to {limit}."), limit=limit)
        return int(typed)

    return parse
