"""Who can play in the arena: the levels, the baseline and outside programs."""

import re
from dataclasses import replace
from typing import NamedTuple

from mensh_bots.greedy import Habits
from mensh_bots.levels import CHARACTERS, Character
from mensh_bots.player import Tempo
from mensh_protocol.game.cards import MAX_SEATS, MIN_SEATS
from mensh_protocol.support.errors import Problem

PROGRAM_PREFIX = "exec:"
REACTION = 1.0

# Give or take a millisecond, so that chance and not the seat decides a dead heat.
EVEN_TEMPO = Tempo(reaction=(REACTION - 0.001, REACTION + 0.001, REACTION), thinking=1.0)
BASELINE = Character(EVEN_TEMPO, Habits())
"""Forgets nothing, is greedy, snaps every match it knows and knocks when it expects 5 or less."""

BUILT_IN: dict[str, Character] = {str(level): bot for level, bot in CHARACTERS.items()}
BUILT_IN["baseline"] = BASELINE


class Entrant(NamedTuple):
    name: str
    character: Character | None = None
    """None for an outside program."""

    @property
    def command(self) -> str:
        return self.name.removeprefix(PROGRAM_PREFIX).strip()

    def at_even_tempo(self) -> "Entrant":
        """As quick as an outside program. It overlooks as many discards as before."""
        if self.character is None:
            return self
        tempo = replace(EVEN_TEMPO, attention=self.character.tempo.attention)
        return self._replace(character=replace(self.character, tempo=tempo))


def parse_entrants(text: str) -> tuple[Entrant, ...]:
    """Commas part the players, except inside quotes."""
    names = re.findall(r"""(?:"[^"]*"|'[^']*'|[^,])+""", text)
    entrants = tuple(_entrant(name.strip()) for name in names)
    if not MIN_SEATS <= len(entrants) <= MAX_SEATS:
        limits = {"least": MIN_SEATS, "most": MAX_SEATS, "count": len(entrants)}
        raise Problem("A table seats {least} to {most} players, not {count}.", **limits)
    return entrants


def _entrant(name: str) -> Entrant:
    if name.lower() in BUILT_IN:
        return Entrant(name.lower(), BUILT_IN[name.lower()])
    if name.startswith(PROGRAM_PREFIX) and Entrant(name).command:
        return Entrant(name)
    raise Problem(
        "There is no player {name!r}: choose from {known} and exec:COMMAND.",
        name=name,
        known=", ".join(BUILT_IN),
    )
