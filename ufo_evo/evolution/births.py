"""Records how each child was made, for the window to show. It never draws from the algorithm's generator."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ufo_evo.evolution.crossover import Crossover, between, copy_mother
from ufo_evo.evolution.genetic import GeneticAlgorithm
from ufo_evo.evolution.pool import Individual
from ufo_evo.evolution.selection import CHANCES, Fitness
from ufo_evo.network import Genome
from ufo_evo.settings import Settings

LARGEST_FLEET = 10_000  # A larger fleet keeps no records, since each one holds a copy of the pool.
SPARE = 200  # extra records that may pile up before the old ones are dropped


@dataclass(frozen=True)
class Birth:
    """A record of one birth, taken after the parents are picked and before they are crossed."""

    settings: Settings
    pool: list[Individual]
    ranks: tuple[int, int]
    """The mother's and the father's ranks in the pool."""
    cross: Crossover
    rng_state: Mapping[str, Any]

    @property
    def parents(self) -> list[Individual]:
        """The mother and the father, or only the mother if there is no crossover."""
        return [self.pool[rank] for rank in self.ranks[: 1 if self.cross is copy_mother else 2]]

    @cached_property
    def chances(self) -> Fitness:
        """Each pool member's chance of being a parent of this child. They add up to 1."""
        first, second = CHANCES[self.settings.selection](self.pool, self.settings)
        return first if len(self.parents) == 1 else (first + first @ second) / 2

    @cached_property
    def fathers_share(self) -> Genome:
        """The father's share in each gene. Parents share values, so it repeats the crossover on 0s and 1s."""
        rng, marks = np.random.default_rng(0), np.zeros_like(self.pool[0].genome)
        rng.bit_generator.state = self.rng_state
        return self.cross(marks, marks + 1, rng)

    @property
    def crossed(self) -> Genome:
        """The child before any mutation."""
        return between(self.parents[0].genome, self.parents[-1].genome, self.fathers_share)


class Births(dict[int, Birth]):
    """Records of births, by the child's serial number."""

    def __init__(self, ga: GeneticAlgorithm) -> None:
        self.ga = ga
        if ga.settings.population <= LARGEST_FLEET:
            ga.on_parents = self.note

    def note(self, first: int, second: int) -> None:
        """Records the next child's birth. Meant for `GeneticAlgorithm.on_parents`."""
        ga = self.ga
        self[ga.births + 1] = Birth(
            ga.settings, ga.pool.members.copy(), (first, second), ga.cross, ga.rng.bit_generator.state
        )

    def forget_all_but(self, serials: NDArray[np.int64]) -> None:
        """Drops the other records, once enough of them have piled up."""
        if len(self) > 2 * len(serials) + SPARE:
            for serial in self.keys() - serials.tolist():
                del self[serial]
