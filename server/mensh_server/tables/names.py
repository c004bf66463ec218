"""Names that people would mistake for each other, such as `Марія` with a Latin `i`."""

from collections.abc import Iterable
from functools import lru_cache
from unicodedata import normalize

from mensh_protocol.game.text import name_key, visible


def is_taken(name: str, others: Iterable[str]) -> bool:
    """Whether the name looks like one of the others, as written or with case ignored."""
    return any(
        mine == theirs
        for other in others
        for mine, theirs in zip(_appearances(name), _appearances(other), strict=True)
    )


@lru_cache(maxsize=1024)
def _appearances(name: str) -> tuple[str, ...]:
    # Each case has its own look-alikes: Cyrillic `Т` looks like `T`, but `т` not like `t`.
    shown = normalize("NFKC", visible(name))
    return tuple(map(_skeleton, (shown, name_key(shown), shown.upper())))


def _skeleton(text: str) -> str:
    """Replace each character by one standard form of all that look like it (Unicode TS 39)."""
    return normalize("NFD", "".join(map(_standard_form, normalize("NFD", text))))


@lru_cache(maxsize=4096)
def _standard_form(character: str) -> str:
    # The table links each look-alike with its prototype only, so a group is two steps wide.
    near = _look_alikes(character)
    group = {character, *near, *(far for each in near for far in _look_alikes(each))}
    # The longest, so that `m` and the two letters `rn` come out the same.
    longest = max(group, key=lambda form: (form.isascii(), len(form), form))
    return longest if longest.isascii() else min(group)


def _look_alikes(text: str) -> list[str]:
    # Its table takes a moment to load, which a game against bots should not wait for.
    from confusable_homoglyphs.confusables import confusables_data

    return [each["c"].strip("\u200e") for each in confusables_data.get(text, ())]
