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
    if fitness[-1] <= 0:
        spread = fitness[0] - fitness[-1]
        fitness = fitness - fitness[-1] + (spread / len(fitness) or 1.0)
    slices = fitness.tolist()
    first = _spin(slices, rng)
    del slices[first]
    second = _spin(slices, rng)
    return first, second + (second >= first)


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
