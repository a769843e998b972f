"""What every way of replacing lives has in common. A scenario names its own as `replacement`."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from heapq import nlargest
from typing import ClassVar

import numpy as np

from ufo_evo.evolution.genetic import GeneticAlgorithm
from ufo_evo.evolution.pool import Individual, State, fittest, pack, unpack
from ufo_evo.replacement.lineage import Lineage
from ufo_evo.sim.fleet import TICKS, Doubles, Fleet, Ufo
from ufo_evo.world.base import World


class Ranking:
    """Ranks the lives of a fleet, and remembers the best that have ended."""

    def __init__(self, world: World, own_fitness: Callable[[Ufo], float] | None) -> None:
        self.world, self.own_fitness = world, own_fitness
        self.best: Individual | None = None
        """The best life so far, kept here because the pool and the fleet may lose it."""
        self.provisional: Individual | None = None
        """Used until there is a `best`. It comes from before a change, or from lives that cannot end."""

    def fitness(self, fleet: Fleet, slot: int) -> float:
        return self.own_fitness(fleet[slot]) if self.own_fitness else fleet.fitness.item(slot)

    def leading_slots(self, fleet: Fleet, count: int, min_ticks: int = 0) -> list[int]:
        """Returns the `count` fittest slots that have flown `min_ticks`, best first."""
        slots = np.flatnonzero(fleet.counters[TICKS] >= min_ticks)
        if self.own_fitness:
            return nlargest(count, slots.tolist(), key=lambda slot: self.fitness(fleet, slot))
        if count == 1 and len(slots):  # The window asks in every frame, and a huge fleet is slow to sort.
            return [int(slots[fleet.fitness[slots].argmax()])]
        return slots[np.argsort(-fleet.fitness[slots], kind="stable")[:count]].tolist()

    def leaders(self, fleet: Fleet, count: int, min_ticks: int = 0) -> list[Individual]:
        slots = self.leading_slots(fleet, count, min_ticks)
        fitness = [self.fitness(fleet, slot) for slot in slots]
        return list(map(Individual.of, fleet.genes.T[slots], fleet.pedigree.T[slots].tolist(), fitness))

    def leader(self, fleet: Fleet, min_ticks: int = 0) -> Individual | None:
        return fittest(*self.leaders(fleet, 1, min_ticks))

    def offer(self, rival: Individual | None) -> None:
        self.best = fittest(self.best, rival)

    def forget_best(self) -> None:
        """Called when the world changes, since a score in the old one says nothing of the new."""
        self.best, self.provisional = None, self.best or self.provisional

    def slot_of(self, individual: Individual | None) -> int | None:
        """Returns the first slot that has this individual's genome, or None."""
        if individual is None:
            return None
        slots = np.flatnonzero((self.world.fleet.genes == individual.genome[:, None]).all(axis=0))
        return int(slots[0]) if len(slots) else None

    def state(self) -> State:
        return pack("former_champion", self.best) | pack("stand_in", self.provisional)

    def restore(self, state: State) -> None:
        self.best = fittest(*unpack("former_champion", state))
        self.provisional = fittest(*unpack("stand_in", state))


class Replacement(ABC):
    generational: ClassVar[bool] = False
    """Whether the whole fleet is replaced at once. Otherwise each death is replaced as it happens."""
    ends_one_by_one: ClassVar[bool] = False
    """Whether a generation's lives end at different times. The world reports them when the last has ended."""

    def __init__(self, world: World, ga: GeneticAlgorithm, ranking: Ranking) -> None:
        self.world, self.ga, self.ranking = world, ga, ranking
        self.lineage = Lineage(world, ga.pool)

    def fill(self, slots: Sequence[int], make: Callable[[], Individual], now: int) -> None:
        """Gives `slots` new brains from `make`."""
        for slot in slots:
            self.put(slot, make(), now)

    def put(self, slot: int, child: Individual, now: int) -> None:
        self.world.fleet.put(slot, child)
        self.lineage.note_birth(slot, child, now)

    def limit(self, now: int, ticks: int) -> int:
        """How many of `ticks` the world may run from the run's tick `now`, before `advanced` is called."""
        return ticks

    def advanced(self, now: int) -> None:  # noqa: B027
        """Called when the world has run up to the tick `now`."""

    @abstractmethod
    def replace(self, dead: list[int], now: int, log_generation: Callable[[], bool]) -> None:
        """Ranks and replaces the `dead`. At a generation's end it calls `log_generation`; True means stop."""

    def unfreeze(self) -> None:  # noqa: B027
        """Called when evolution is turned on again."""

    def forget_records(self) -> None:
        """Called when the world has changed in mid-flight, so that fitness from before no longer counts."""
        self.ranking.forget_best()

    def abandon_lives(self) -> None:
        """End every life without ranking it, and start again."""
        self.world.restart()

    @abstractmethod
    def fittest_life(self) -> Individual | None:
        """Returns the best life of the whole run among those that can be ranked fairly, if any can."""

    def pool_champion(self) -> Individual:
        """The brain that stands for the pool, which must not be empty."""
        return self.ga.pool.members[0]

    @abstractmethod
    def record_best(self) -> None:
        """Remember the fittest life, before the lives or the pool that hold it change."""

    @abstractmethod
    def recent(self) -> Doubles:
        """Returns the counters, summed over the fleet and over the time that the recent measures cover."""

    @abstractmethod
    def recent_span(self, now: int) -> str:
        """The time that `recent` covers, in words."""

    @abstractmethod
    def state(self) -> State: ...

    @abstractmethod
    def restore(self, state: State) -> None: ...
