"""Ranks the lives of a fleet, and remembers the best that have ended."""

from collections.abc import Callable
from heapq import nlargest

import numpy as np

from ufo_evo.evolution.pool import Individual, State, fittest, pack, unpack
from ufo_evo.sim.fleet import TICKS, Fleet, Ufo
from ufo_evo.world.base import World


class Ranking:
    def __init__(self, world: World, own_fitness: Callable[[Ufo], float] | None) -> None:
        self.world, self.own_fitness = world, own_fitness
        self.best: Individual | None = None
        """The best life so far, kept here because the pool and the fleet may lose it."""
        self.provisional: Individual | None = None
        """Stands in until there is a `best`: that of an earlier world, or of lives that cannot end."""

    def fitness(self, fleet: Fleet, slot: int) -> float:
        return self.own_fitness(fleet[slot]) if self.own_fitness else fleet.fitness.item(slot)

    def life_in(self, fleet: Fleet, slot: int) -> Individual:
        return fleet.individual(slot, self.fitness(fleet, slot))

    def leading_slots(self, fleet: Fleet, count: int, min_ticks: int = 0) -> list[int]:
        """Returns the `count` fittest slots that have flown `min_ticks`, best first."""
        slots = np.flatnonzero(fleet.counters[TICKS] >= min_ticks)
        if self.own_fitness:
            return nlargest(count, slots.tolist(), key=lambda slot: self.fitness(fleet, slot))
        if count == 1 and len(slots):  # the window asks in every frame, and a huge fleet is slow to sort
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
