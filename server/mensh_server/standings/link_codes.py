"""Short codes with which one device proves that it belongs to another's owner. Does no I/O."""

from collections import deque
from random import Random
from typing import NamedTuple

from mensh_protocol.wire.standings import LinkCode, TryLater

DIGITS = 8
"""Digits are typed the same way on every keyboard layout, and on a phone's number pad."""
LIFETIME = 300
MAX_CODES = 1000
WRONG_TRIES_A_DEVICE = 5
WRONG_TRIES_IN_ALL = 500
"""Both are counted over a code's lifetime. Keys cost nothing, so the second is the real limit."""


class CodeOwner(NamedTuple):
    player: str
    name: str
    expires_at: float


class LinkCodes:
    """Codes are kept in memory only, so a restart cancels them."""

    def __init__(self, rng: Random) -> None:
        self._rng = rng
        self._owners: dict[str, CodeOwner] = {}
        self._wrong_tries: deque[tuple[float, str]] = deque()

    def issue(self, player: str, name: str, now: float) -> LinkCode | TryLater:
        """Returns a new code for this device, which replaces its last one."""
        self._owners = {
            digits: owner
            for digits, owner in self._owners.items()
            if owner.expires_at > now and owner.player != player
        }
        digits = f"{self._rng.randrange(10**DIGITS):0{DIGITS}}"
        if len(self._owners) >= MAX_CODES or digits in self._owners:
            return TryLater()
        self._owners[digits] = CodeOwner(player, name, now + LIFETIME)
        return LinkCode(f"{digits[: DIGITS // 2]} {digits[DIGITS // 2 :]}", LIFETIME)

    def redeem(self, player: str, typed: str, now: float) -> CodeOwner | TryLater | None:
        """Spends a code and returns its owner, or None if it is wrong, spent or expired.

        After too many wrong tries even a right code gets `TryLater`, so guessing learns nothing.
        """
        while self._wrong_tries and self._wrong_tries[0][0] <= now - LIFETIME:
            self._wrong_tries.popleft()
        own_tries = sum(guesser == player for _, guesser in self._wrong_tries)
        if own_tries >= WRONG_TRIES_A_DEVICE or len(self._wrong_tries) >= WRONG_TRIES_IN_ALL:
            return TryLater()
        digits = "".join(str(int(character)) for character in typed if character.isdecimal())
        owner = self._owners.get(digits)
        if owner is None or owner.expires_at <= now:
            self._wrong_tries.append((now, player))
            return None
        # Typing it on the device that shows it is a slip, which must not spend the code.
        if owner.player != player:
            del self._owners[digits]
        return owner
