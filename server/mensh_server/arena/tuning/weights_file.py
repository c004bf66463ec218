"""Writes weights as the source of `mensh_bots/expert/weights.py`."""

from mensh_bots.expert.evaluator import Weights

_HEADER = '''"""Tuned weights. `python -m mensh_server.arena.tuning` writes this file."""

from mensh_bots.expert.evaluator import Weights

# fmt: off
'''
_PER_LINE = 10


def source_of(tables: dict[str, Weights]) -> str:
    """Return the source of a module that defines these tables of weights."""
    lines = []
    for name, weights in tables.items():
        lines.append(f"{name}: Weights = {{")
        for stage, values in weights.items():
            lines.append(f'    "{stage}": (')
            for start in range(0, len(values), _PER_LINE):
                row = values[start : start + _PER_LINE]
                lines.append(" " * 8 + " ".join(f"{value:6.3f}," for value in row))
            lines.append("    ),")
        lines.append("}")
    return _HEADER + "\n".join(lines) + "\n# fmt: on\n"
