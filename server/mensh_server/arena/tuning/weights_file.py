"""Weights as the source of `bots/expert/weights.py`, and the weights that tuning starts from."""

from mensh_bots.expert.judge import FIELDS, Weights

_HEADER = '''"""What each trait is worth. `python -m mensh_server.arena.tuning` writes this file."""

from mensh_bots.expert.judge import Weights

# fmt: off
'''
_PER_LINE = 10

_HAND = {"log_points": -1.5, "cards": -0.2, "blind": -0.15}
_COMMON_SENSE = {
    **{f"my {trait}": weight for trait, weight in _HAND.items()},
    **{f"their {trait}": -weight for trait, weight in _HAND.items()},
    "lead": 1.7,
    "turn": -5.0,
    "worst": -0.8,
}

UNTUNED: Weights = {
    moment: [_COMMON_SENSE.get(field, 0.0) for field in fields] for moment, fields in FIELDS.items()
}
"""A low, short, known hand is good, and a last turn helps whoever has it."""


def source_of(tables: dict[str, Weights]) -> str:
    lines = []
    for name, weights in tables.items():
        lines.append(f"{name}: Weights = {{")
        for moment, values in weights.items():
            lines.append(f'    "{moment}": (')
            for start in range(0, len(values), _PER_LINE):
                row = values[start : start + _PER_LINE]
                lines.append(" " * 8 + " ".join(f"{value:6.3f}," for value in row))
            lines.append("    ),")
        lines.append("}")
    return _HEADER + "\n".join(lines) + "\n# fmt: on\n"
