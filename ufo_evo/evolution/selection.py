"""Selection: given the pool's fitness, best first, pick the ranks of two different parents."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from functools import partial
from itertools import accumulate

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from ufo_evo.evolution.pool import Individual, Pool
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
    entrants = rng.random((2, size)).tolist()  # 0 is the top of the ranking, and 1 is the bottom.
    first, second = int(min(entrants[0]) * len(fitness)), int(min(entrants[1]) * (len(fitness) - 1))
    return first, second + (second >= first)


def alike(fitness: Fitness, rng: Generator, size: int, pool: Pool) -> tuple[int, int]:
    """The mother wins a tournament, and the father is the member most like her.

    Two unrelated networks use their hidden neurons differently, so their child is seldom like either.
    """
    mother = tournament(fitness, rng, size)[0]
    return mother, _most_alike(pool.members, mother)


def _most_alike(members: Sequence[Individual], mother: int) -> int:
    """Returns the rank whose genes are nearest the mother's. Exact copies add nothing, so they come last."""
    genomes = np.array([member.genome for member in members])
    distance = np.abs(genomes - genomes[mother]).sum(axis=1, dtype=float)
    distance[distance == 0] = distance.max() + 1
    distance[mother] = np.inf
    return int(distance.argmin())


def best(fitness: Fitness, rng: Generator) -> tuple[int, int]:
    return 0, 1


# "none" has no parents at all: every child is random, which shows what chance alone gives.
SELECTIONS: dict[str, Callable[[Settings, Pool], Selection | None]] = {
    "alike": lambda settings, pool: partial(alike, size=settings.tournament_size, pool=pool),
    "roulette": lambda settings, pool: roulette,
    "tournament": lambda settings, pool: partial(tournament, size=settings.tournament_size),
    "best": lambda settings, pool: best,
    "none": lambda settings, pool: None,
}


# The window shows these with a birth: each rank's chance to be the first parent, and a matrix (first, second)
# of each rank's chance to be the second parent, given the first.
Chances = tuple[Fitness, NDArray[np.float64]]


def _roulette_chances(members: Sequence[Individual], settings: Settings) -> Chances:
    slices = _above_zero(np.array([member.fitness for member in members]))
    others = slices * (1 - np.eye(len(slices)))
    return slices / slices.sum(), others / others.sum(axis=1, keepdims=True)


def _tournament_chances(count: int, size: float) -> Chances:
    def among(rivals: int) -> Fitness:
        return np.abs(np.diff(np.linspace(1, 0, rivals + 1) ** size))

    return among(count), np.array([np.insert(among(count - 1), first, 0) for first in range(count)])


def _alike_chances(members: Sequence[Individual], settings: Settings) -> Chances:
    fathers = [_most_alike(members, mother) for mother in range(len(members))]
    return _tournament_chances(len(members), settings.tournament_size)[0], np.eye(len(members))[fathers]


CHANCES: dict[str, Callable[[Sequence[Individual], Settings], Chances]] = {
    "alike": _alike_chances,
    "roulette": _roulette_chances,
    "tournament": lambda members, settings: _tournament_chances(len(members), settings.tournament_size),
    "best": lambda members, settings: _tournament_chances(len(members), np.inf),
}
