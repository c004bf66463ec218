"""All that opens over the table for a while: menus, the host's questions, the review."""

from typing import Literal, TypeAlias

from mensh_client.i18n.language import _
from mensh_client.tui.play.host import OPTION_KEYS, host_chips, lacks_company, may_set_options
from mensh_client.tui.play.lines import Chip
from mensh_client.tui.play.sitting import Sitting
from mensh_client.tui.play.venue import Venue
from mensh_client.tui.screens.hosting import Hosting
from mensh_client.tui.screens.menu import confirm_leaving, run_menu
from mensh_client.tui.shell import Shell
from mensh_protocol.game import moves as mv
from mensh_protocol.support.errors import Problem

Parting: TypeAlias = Literal["leave", "another_table", "play_bots"]


class Errands:
    def __init__(self, app: Shell, sitting: Sitting, venue: Venue) -> None:
        self._app = app
        self._sitting = sitting
        self._venue = venue

    def has(self, key: str) -> bool:
        sitting = self._sitting
        keys = {"m", "q", "?", "i"}
        if sitting.checked:
            keys.add("v")
        if self._venue.is_shared:
            keys.add("j")
        if lacks_company(sitting):
            keys.add("b")
        if sitting.in_lobby:
            keys |= {chip.key or "" for chip in host_chips(sitting)} & {"b", "r", "w"}
            keys.update(OPTION_KEYS if may_set_options(sitting) else ())
        return key in keys

    async def menu(self) -> str | None:
        return await run_menu(self._app, self._commands)

    async def run(self, key: str) -> mv.Move | Parting | None:
        """The screens that are seldom opened are imported only then, to keep the launch quick."""
        app, sitting = self._app, self._sitting
        if key in ("q", "j"):
            text = self._consequence()
            if key == "q" and self._venue.invitation and sitting.seat is not None:
                text += " " + _("To close the window and keep your seat, press Ctrl-C now.")
            is_sure = await confirm_leaving(app, text.strip())
            return ("leave" if key == "q" else "another_table") if is_sure else None
        if key == "?":
            from mensh_client.tui.screens.rules import rules_screen

            await app.push_screen_wait(rules_screen())
        elif key == "v" and (checked := sitting.checked):
            from mensh_client.storage.replays import Replay
            from mensh_client.tui.screens.review import ReviewScreen

            replay = Replay(sitting.player, checked.round_log, checked.fairness)
            await app.push_screen_wait(ReviewScreen(replay))
        elif key == "i":
            from mensh_client.tui.screens.stats import statistics_screen

            name = None if sitting.seat is None else sitting.table.room.names[sitting.seat]
            try:
                await app.push_screen_wait(statistics_screen(app, name))
            except Problem as problem:
                app.report(problem)
        else:
            return await Hosting(app, sitting).move_for(key)
        return None

    def _commands(self) -> list[Chip]:
        sitting = self._sitting
        offers = [
            (Chip("o", _("Players and options")), not sitting.in_lobby),
            (Chip("p", _("Pause")), sitting.may(mv.Pause())),
            (Chip("p", _("Go on")), sitting.may(mv.Resume())),
            (Chip("v", _("Review the round")), self.has("v")),
            (Chip("i", _("My statistics")), True),
            (Chip("j", _("Go to another table")), self.has("j")),
        ]
        return [chip for chip, is_offered in offers if is_offered]

    def _consequence(self) -> str:
        round, seat = self._sitting.table.live_round, self._sitting.seat
        if round is None or seat is None or seat >= round.seats:
            return ""
        if self._venue.is_shared:
            return _("A stand-in will finish the round with your cards.")
        return _("This round will not be counted.")
