"""How a child was made, kept for showing. Nothing here draws from the algorithm's own generator."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ufo_evo.evolution.crossover import Crossover, copy_mother
from ufo_evo.evolution.genetic import GeneticAlgorithm
from ufo_evo.evolution.pool import Individual
from ufo_evo.evolution.selection import CHANCES, Fitness
from ufo_evo.network import Genome
from ufo_evo.settings import Settings


@dataclass(frozen=True)
class Birth:
    """The moment between the choice of two parents and their crossing."""

    settings: Settings
    pool: list[Individual]
    ranks: tuple[int, int]
    """Of the mother and the father."""
    cross: Crossover
    rng_state: Mapping[str, Any]

    @property
    def parents(self) -> list[Individual]:
        """A mere copy has no father."""
        return [self.pool[rank] for rank in self.ranks[: 1 if self.cross is copy_mother else 2]]

    @cached_property
    def chances(self) -> Fitness:
        """For each member of the pool, that of being one parent of this child. They add up to 1."""
        first, second = CHANCES[self.settings.selection](self.pool, self.settings)
        return first if len(self.parents) == 1 else (first + first @ second) / 2

    @cached_property
    def from_father(self) -> NDArray[np.bool_]:
        """The same crossover again, on marked genes, since real parents often share some."""
        rng, marks = np.random.default_rng(0), np.zeros_like(self.pool[0].genome)
        rng.bit_generator.state = self.rng_state
        return self.cross(marks, marks + 1, rng) == 1

    @property
    def crossed(self) -> Genome:
        """The child before any mutation."""
        return np.where(self.from_father, self.parents[-1].genome, self.parents[0].genome)


class Births(dict[int, Birth]):
    """By the child's serial number."""

    def __init__(self, ga: GeneticAlgorithm) -> None:
        self.ga = ga

    def note(self, first: int, second: int) -> None:
        """For `GeneticAlgorithm.on_parents`."""
        ga = self.ga
        self[ga.births + 1] = Birth(
            ga.settings, ga.pool.members.copy(), (first, second), ga.cross, ga.rng.bit_generator.state
        )

    def keep_only(self, serials: Collection[int]) -> None:
        for serial in self.keys() - serials:
            del self[serial]
