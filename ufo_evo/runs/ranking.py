"""Ranks the lives of a fleet, and remembers the best that have ended."""

from collections.abc import Callable
from heapq import nlargest

import numpy as np

from ufo_evo.evolution.pool import Individual
from ufo_evo.runs.packing import State, pack_individual, unpack_individual
from ufo_evo.scenarios.world import World
from ufo_evo.sim.fleet import TICKS, Fleet, Ufo


def fittest(*rivals: Individual | None) -> Individual | None:
    """Returns the fittest of `rivals`, skipping None. A tie favours the earlier."""
    return max(filter(None, rivals), key=lambda rival: rival.fitness, default=None)


class Ranking:
    def __init__(self, world: World, own_fitness: Callable[[Ufo], float] | None) -> None:
        self.world, self.own_fitness = world, own_fitness
        self.best: Individual | None = None
        """The best life so far, kept here because the pool and the fleet may lose it."""
        self.provisional: Individual | None = None
        """Stands in until there is a `best`: that of an earlier world, or of lives that cannot end."""

    def fitness(self, fleet: Fleet, seat: int) -> float:
        return self.own_fitness(fleet[seat]) if self.own_fitness else fleet.fitness.item(seat)

    def life_in(self, fleet: Fleet, seat: int) -> Individual:
        return fleet.individual(seat, self.fitness(fleet, seat))

    def leading_seats(self, fleet: Fleet, count: int, min_ticks: int = 0) -> list[int]:
        """Returns the `count` fittest seats that have flown `min_ticks`, best first, without the guest."""
        seats = np.flatnonzero(fleet.tally[TICKS, : self.world.settings.population] >= min_ticks)
        if self.own_fitness:
            return nlargest(count, seats.tolist(), key=lambda seat: self.fitness(fleet, seat))
        if count == 1 and len(seats):  # the window asks in every frame, and a huge fleet is slow to sort
            return [int(seats[fleet.fitness[seats].argmax()])]
        return seats[np.argsort(-fleet.fitness[seats], kind="stable")[:count]].tolist()

    def leaders(self, fleet: Fleet, count: int, min_ticks: int = 0) -> list[Individual]:
        seats = self.leading_seats(fleet, count, min_ticks)
        fitness = [self.fitness(fleet, seat) for seat in seats]
        return list(map(Individual.of, fleet.genes.T[seats], fleet.pedigree.T[seats].tolist(), fitness))

    def leader(self, fleet: Fleet, min_ticks: int = 0) -> Individual | None:
        return fittest(*self.leaders(fleet, 1, min_ticks))

    def offer(self, rival: Individual | None) -> None:
        self.best = fittest(self.best, rival)

    def forget_best(self) -> None:
        """Called when the world changes, since a score in the old one says nothing of the new."""
        self.best, self.provisional = None, self.best or self.provisional

    def seat_of(self, individual: Individual | None) -> int | None:
        """Returns the first seat that has this individual's genome, or None."""
        if individual is None:
            return None
        seats = np.flatnonzero((self.world.fleet.genes == individual.genome[:, None]).all(axis=0))
        return int(seats[0]) if len(seats) else None

    def state(self) -> State:
        return pack_individual("former_champion", self.best) | pack_individual("stand_in", self.provisional)

    def restore(self, state: State) -> None:
        self.best = unpack_individual("former_champion", state)
        self.provisional = unpack_individual("stand_in", state)
