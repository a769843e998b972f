"""What traffic and crowd share: a brain that runs once for each neighbour, and births that look for room."""

from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import replace
from typing import ClassVar

import numpy as np
from numpy.random import Generator

from ufo_evo.evolution.pool import Individual, fittest
from ufo_evo.network import Floats, Genome, Topology
from ufo_evo.replacement.continuous import Continuous
from ufo_evo.scenario import Scenario
from ufo_evo.settings import Settings
from ufo_evo.sim.fleet import Fleet
from ufo_evo.sim.forward import BATCH, Pairs
from ufo_evo.sim.neighbours import Neighbours, NeighbourSearch, find_neighbours
from ufo_evo.sim.vacancies import NOWHERE, Vacancies


class ImmortalWhenFrozen(Continuous):
    """Nobody dies while evolution is off, so a life in that period cannot be ranked with the others."""

    def advanced(self, now: int) -> None:
        super().advanced(now)
        if self.world.settings.frozen and now % self._recent.interval == 0:
            self.record_best()

    def fittest_life(self) -> Individual | None:
        if self.world.settings.frozen:
            return fittest(self.ranking.best, *self.ga.pool.members[:1])
        return super().fittest_life()

    def record_best(self) -> None:
        super().record_best()
        if self.world.settings.frozen and not (ranking := self.ranking).best:
            ranking.provisional = fittest(ranking.provisional, ranking.leader(self.world.fleet))

    def unfreeze(self) -> None:
        """Restarts every life. Otherwise those that could not end would fill the pool with huge scores."""
        self.ranking.provisional = None
        for slot in range(len(self.world.fleet)):
            self.world.spawn(slot)
        self.world.brains_changed()


class PairwiseScenario(Scenario):
    gains: ClassVar[Mapping[str, float]]
    """The genes that follow the network's weights, and where CMA-ES starts each."""
    fact_rows: ClassVar[int]
    """The number of rows in `Pairs.facts`."""
    replacement = ImmortalWhenFrozen
    batch = BATCH
    spacing: float
    """The least distance between a newborn and any other, px."""
    _vacancies: Vacancies | None

    @classmethod
    def topology_for(cls, settings: Settings) -> Topology:
        return replace(super().topology_for(settings), gains=tuple(cls.gains))

    @classmethod
    def first_guess(cls, topology: Topology) -> Genome:
        genome = super().first_guess(topology)
        genome[-len(cls.gains) :] = list(cls.gains.values())
        return genome

    @classmethod
    def mending_trials(cls, settings: Settings, rng: Generator) -> list[Settings]:
        """Returns the world to mend in, and one training episode so that the brain keeps its skills."""
        episodes = cls.training_episodes(settings, rng)
        return [cls.exam(settings, rng), episodes[rng.integers(len(episodes))]]

    def use(self, fleet: Fleet) -> None:
        super().use(fleet)
        self.search, self._vacancies = NeighbourSearch(fleet.position), None
        self.pairs = Pairs.room(self.fact_rows, self.topology.size, clones=False)

    def restart(self) -> None:
        self.fleet.position[:], self._vacancies = NOWHERE, None
        super().restart()

    def vacancies(self) -> Vacancies:
        """Returns the grid in which births look for room. `advance` must discard it, since all then move."""
        self._vacancies = self._vacancies or Vacancies(self.fleet.position, self.size, self.spacing)
        return self._vacancies

    def brains_changed(self) -> None:
        clones = bool((self.fleet.genes == self.fleet.genes[:, :1]).all())
        self.pairs = Pairs.room(self.fact_rows, self.topology.size, clones)
        super().brains_changed()

    def check_clones(self, slot: int) -> None:
        """Leaves the fast path for a fleet that shares one genome, if the newborn in `slot` has another."""
        if self.pairs.clones and (self.fleet.genes[:, slot] != self.fleet.genes[:, slot - 1]).any():
            self.pairs = Pairs.room(self.fact_rows, self.topology.size, clones=False)

    def neighbours(self, count: int, radius: np.float32) -> Neighbours:
        starts, others = find_neighbours(self.fleet.position, radius + np.float32(1))
        return Neighbours(starts[: count + 1], others)

    @abstractmethod
    def think(self, count: int) -> int:
        """Fills `wish` for the first `count` slots. Returns how many pairs the last batch held."""

    def observe(self) -> None:
        self.think(len(self.fleet))

    def senses(self) -> Floats:
        pairs = self.think(1)
        return self.signals[0, : len(self.inputs), :pairs].T.copy()
