"""Selection: given the pool's fitness, best first, pick the ranks of two different parents."""

from bisect import bisect_right
from collections.abc import Callable
from functools import partial
from itertools import accumulate

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from ufo_evo.settings import Settings

Fitness = NDArray[np.float64]
Selection = Callable[[Fitness, Generator], tuple[int, int]]


def roulette(fitness: Fitness, rng: Generator) -> tuple[int, int]:
    """Chances are proportional to fitness, shifted above zero first if any is zero or negative."""
    slices = _above_zero(fitness).tolist()
    first = _spin(slices, rng)
    del slices[first]
    second = _spin(slices, rng)
    return first, second + (second >= first)


def _above_zero(fitness: Fitness) -> Fitness:
    if fitness[-1] > 0:
        return fitness
    return fitness - fitness[-1] + ((fitness[0] - fitness[-1]) / len(fitness) or 1.0)


def _spin(slices: list[float], rng: Generator) -> int:
    edges = list(accumulate(slices))
    return bisect_right(edges, rng.random() * edges[-1], hi=len(edges) - 1)


def tournament(fitness: Fitness, rng: Generator, size: int) -> tuple[int, int]:
    """Each parent is the best of `size` entrants, drawn with replacement."""
    entrants = rng.random((2, size)).tolist()  # as shares of the way down the ranking
    first, second = int(min(entrants[0]) * len(fitness)), int(min(entrants[1]) * (len(fitness) - 1))
    return first, second + (second >= first)


def best(fitness: Fitness, rng: Generator) -> tuple[int, int]:
    return 0, 1


# "none" has no parents at all: every child is random, which shows what chance alone gives.
SELECTIONS: dict[str, Callable[[Settings], Selection | None]] = {
    "roulette": lambda settings: roulette,
    "tournament": lambda settings: partial(tournament, size=settings.tournament_size),
    "best": lambda settings: best,
    "none": lambda settings: None,
}


# For showing a birth: each rank's chance to be the first parent, and (first, second) to be the second then.
Chances = tuple[Fitness, NDArray[np.float64]]


def _roulette_chances(fitness: Fitness, settings: Settings) -> Chances:
    slices = _above_zero(fitness)
    others = slices * (1 - np.eye(len(slices)))
    return slices / slices.sum(), others / others.sum(axis=1, keepdims=True)


def _tournament_chances(count: int, size: float) -> Chances:
    def among(rivals: int) -> Fitness:
        return np.abs(np.diff(np.linspace(1, 0, rivals + 1) ** size))

    return among(count), np.array([np.insert(among(count - 1), first, 0) for first in range(count)])


CHANCES: dict[str, Callable[[Fitness, Settings], Chances]] = {
    "roulette": _roulette_chances,
    "tournament": lambda fitness, settings: _tournament_chances(len(fitness), settings.tournament_size),
    "best": lambda fitness, settings: _tournament_chances(len(fitness), np.inf),
}
