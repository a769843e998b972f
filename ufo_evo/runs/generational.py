"""Generational replacement: the whole fleet flies together, and is then replaced at once."""

from collections.abc import Callable, Sequence
from itertools import cycle

import numpy as np

from ufo_evo.evolution.genetic import GeneticAlgorithm
from ufo_evo.evolution.pool import Individual
from ufo_evo.runs.flights import Flights, UnevenFlights
from ufo_evo.runs.packing import State
from ufo_evo.runs.ranking import Ranking, fittest
from ufo_evo.runs.replacement import Replacement
from ufo_evo.scenarios.base import Scenario
from ufo_evo.sim.fleet import SERIAL, Doubles

FEWEST_BRAINS = 4  # A small fleet gives each brain fewer lives, so that there are still some to choose from.


class Generational(Replacement):
    def __init__(self, world: Scenario, ga: GeneticAlgorithm, ranking: Ranking) -> None:
        super().__init__(world, ga, ranking)
        self.flights = UnevenFlights(world) if world.ends_one_by_one else Flights(world)
        self._bred = 0
        """The generations so far."""
        self._episodes: list[Doubles] = []
        """Each seat's fitness in the flights that this generation has had."""

    def replace(self, dead: list[int], now: int, finish_generation: Callable[[], bool]) -> None:
        s, fleet = self.world.settings, self.world.fleet
        self.flights.close(self.totals())
        # Lives that have barely begun show nothing, so the last generation's parents breed again.
        is_ranked = not self.ga.pool.members or not self.flights.has_barely_begun
        if is_ranked:
            self._record_winner()
        if is_ranked and not s.frozen:
            self._episodes.append(np.array([self.ranking.fitness(fleet, seat) for seat in range(len(fleet))]))
        if not s.frozen and (len(self._episodes) >= s.episodes_in(self._bred) or self.flights.is_cut_short):
            self._breed()
            self._bred += 1
            finish_generation()
        self.world.restart()
        self.world.brains_changed()

    def _record_winner(self) -> None:
        """Updates the best. If it flew too, the winner replaces it with any score: the task may be new."""
        ranking = self.ranking
        winner = ranking.leader(self.flights.flown_out().fleet)
        flew_too = not self.world.settings.frozen and ranking.seat_of(ranking.best) is not None
        if flew_too or fittest(winner, ranking.best) is winner:
            ranking.best = winner

    def _breed(self) -> None:
        """The fittest stays as it is, and every other seat gets a child of this generation."""
        fleet, pool, ranking = self.world.fleet, self.ga.pool, self.ranking
        # Only a whole flight can cost the best brain its seat.
        best = ranking.seat_of(ranking.best) if self.flights.is_cut_short and pool.members else None
        leader = self._rank() if self._episodes else ranking.seat_of(pool.members[0])
        elite = [seat for seat in (best, leader) if seat is not None][: max(len(fleet) - 1, 1)]
        free = [seat for seat in range(len(fleet)) if seat not in elite]
        for _ in range(self._lives - 1) if elite else ():
            fleet.seat(free.pop(), fleet.individual(elite[-1], 0))
        self.fill(free, self.ga.breed)

    def _rank(self) -> int:
        """Fills the pool with the brains whose lives were best on average. Returns the seat of the first."""
        fleet, pool = self.world.fleet, self.ga.pool
        _, seats, brains = np.unique(fleet.pedigree[SERIAL], return_index=True, return_inverse=True)
        fitness = np.bincount(brains, np.mean(self._episodes, axis=0)) / np.bincount(brains)
        order, self._episodes = np.lexsort((seats, -fitness))[: pool.size], []
        pool.clear()
        pool.update([], map(fleet.individual, seats[order].tolist(), fitness[order].tolist()))
        return seats.item(order[0])

    @property
    def _lives(self) -> int:
        """The UFOs that each brain flies at once. Where starts differ, one life would select lucky starts."""
        s = self.world.settings
        most = max(s.population // FEWEST_BRAINS, 1)
        return min(s.lives_per_brain, most) if self.world.starts_differ else 1

    def fill(self, seats: Sequence[int], make: Callable[[], Individual]) -> None:
        brains = [make() for _ in range(len(seats) // self._lives)]
        for seat, brain in zip(seats, cycle(brains)):
            self.world.fleet.seat(seat, brain)

    def abandon_lives(self) -> None:
        self.flights.close(self.totals())
        self._episodes = []
        super().abandon_lives()

    def fittest_life(self) -> Individual | None:
        """Returns the best life, but never from the pool, which may hold lives that were cut short."""
        if self.world.settings.frozen:
            return self.ranking.best
        return fittest(self.ranking.best, self.ranking.leader(self.world.fleet, self.flights.full))

    def record_best(self) -> None:
        self.ranking.offer(self.ranking.leader(self.flights.flown_out().fleet))

    def recent(self) -> Doubles:
        return self.flights.recent()

    def recent_span(self, now: int) -> str:
        s, span = self.world.settings, self.flights.recent_span()
        episodes = s.episodes_in(self._bred)
        return span if episodes == 1 or s.frozen else f"{span}; now {len(self._episodes) + 1} of {episodes}"

    def state(self) -> State:
        return self.flights.state() | {"bred": self._bred, "episodes": np.array(self._episodes)}

    def restore(self, state: State) -> None:
        self.flights.restore(state)
        self._bred, self._episodes = state["bred"], [*state["episodes"]]
