"""Fitting weights so that the judge's chances match what came of its positions."""

from collections.abc import Sequence
from math import exp
from operator import mul
from typing import NamedTuple

from mensh_bots.expert.judge import dot

STEPS = 3
STIFFNESS = 3.0
"""Holds a weight near its old value where the samples say little about it."""


class Sample(NamedTuple):
    rows: list[tuple[float, ...]]
    """One for each rival."""
    target: float
    """The chance of winning that the position turned out to have."""


def fit(samples: Sequence[Sample], start: Sequence[float]) -> list[float]:
    """Maximum likelihood by Fisher scoring, which for two players is logistic regression."""
    weights = list(start)
    for _ in range(STEPS if samples else 0):
        slopes, errors, spreads = zip(*(_linearised(s, weights) for s in samples), strict=True)
        columns = list(zip(*slopes, strict=True))
        equations = []
        for n, column in enumerate(columns):
            weighted = list(map(mul, column, spreads))
            information = [dot(weighted, other) for other in columns]
            information[n] += STIFFNESS
            gradient = dot(column, errors) - STIFFNESS * (weights[n] - start[n])
            equations.append([*information, gradient])
        weights = [weight + step for weight, step in zip(weights, _solve(equations), strict=True)]
    return weights


def _linearised(sample: Sample, weights: Sequence[float]) -> tuple[list[float], float, float]:
    """The slope of the log-odds of winning by each weight, the error, and its variance."""
    threats = [exp(min(max(-dot(weights, row), -30), 30)) for row in sample.rows]
    total = sum(threats)
    shares = [threat / total for threat in threats]
    chance = 1 / (1 + total)
    slope = [dot(shares, values) for values in zip(*sample.rows, strict=True)]
    return slope, sample.target - chance, chance * (1 - chance)


def _solve(equations: list[list[float]]) -> list[float]:
    """Gauss–Jordan. The matrix is positive definite, so no pivot needs to be sought."""
    for n in range(len(equations)):
        pivot = [value / equations[n][n] for value in equations[n]]
        equations = [[a - row[n] * b for a, b in zip(row, pivot, strict=True)] for row in equations]
        equations[n] = pivot
    return [row[-1] for row in equations]
