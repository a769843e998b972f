"""Continuous replacement: each UFO that dies is replaced at once by a child of the pool."""

from collections.abc import Callable

import numpy as np

from ufo_evo.evolution.genetic import GeneticAlgorithm
from ufo_evo.evolution.pool import Individual
from ufo_evo.history import RecentTotals
from ufo_evo.runs.packing import State
from ufo_evo.runs.ranking import Ranking, fittest
from ufo_evo.runs.replacement import Replacement
from ufo_evo.scenarios.base import Scenario
from ufo_evo.sim.fleet import SERIAL, TICKS, TIME_UP, Doubles


class Continuous(Replacement):
    def __init__(self, world: Scenario, ga: GeneticAlgorithm, ranking: Ranking) -> None:
        super().__init__(world, ga, ranking)
        self._totals: Doubles | None = None
        self._retirement: int | None = None
        self._recent = RecentTotals(world.settings.ticks(world.settings.recent_seconds), self.totals())

    def replace(self, dead: list[int], now: int, finish_generation: Callable[[], bool]) -> None:
        world, ga, s = self.world, self.ga, self.world.settings
        if dead[0] < s.population:
            self._rank_the_living(now)
        for seat in dead:
            if seat < s.population and s.frozen:
                self.ranking.offer(self.ranking.life_in(world.fleet, seat))
            elif seat < s.population:
                self._offer_to_pool(seat)
                world.fleet.seat(seat, self._successor())
            world.spawn(seat)
            if ga.generation_is_over and finish_generation():
                return  # the rest of this tick's dead wait for the next call

    def _successor(self) -> Individual:
        return self.ga.breed()

    def _offer_to_pool(self, seat: int) -> None:
        fleet, pool = self.world.fleet, self.ga.pool
        pool.remove(fleet.pedigree.item(SERIAL, seat))  # if it entered while it lived
        if pool.admits(fitness := self.ranking.fitness(fleet, seat)):
            pool.add(fleet.individual(seat, fitness))

    def _rank_the_living(self, now: int) -> None:
        """Adds the fittest living to the pool, before each second's first birth, so that they can breed."""
        s, fleet = self.world.settings, self.world.fleet
        if s.living_in_pool and not s.frozen and self._ticks_since_birth() > now % s.tick_rate:
            leaders = self.ranking.leaders(fleet, s.pool_size, min_ticks=s.tick_rate)
            self.ga.pool.update(set(fleet.pedigree[SERIAL].tolist()), leaders)

    def limit(self, now: int, ticks: int) -> int:
        """Stops early to note the totals, and to retire a UFO: a fleet that stops dying must evolve too."""
        s, self._retirement = self.world.settings, None
        if s.retire_seconds and not s.frozen:
            self._retirement = now + max(s.ticks(s.retire_seconds) - self._ticks_since_birth(), 1)
            ticks = min(ticks, self._retirement - now)
        return min(ticks, self._recent.next_tick(now) - now)

    def advanced(self, now: int) -> None:
        s, fate, self._totals = self.world.settings, self.world.fleet.fate, None
        if now == self._retirement and not fate[: s.population].any():
            fate[self.ga.rng.integers(s.population)] = TIME_UP  # which counts as no death
        if now % self._recent.interval == 0:
            self._recent.snapshots.append(self.totals())
            if self._is_immortal:
                self.record_best()

    def _ticks_since_birth(self) -> int:
        return int(self.world.fleet.tally[TICKS, : self.world.settings.population].min())

    @property
    def _is_immortal(self) -> bool:
        return self.world.settings.frozen and self.world.immortal_when_frozen

    def fittest_life(self) -> Individual | None:
        # A newborn's fitness says nothing yet, and may be higher than any that can be earned.
        second = self.world.settings.ticks(1)
        living = None if self._is_immortal else self.ranking.leader(self.world.fleet, second)
        return fittest(self.ranking.best, *self.ga.pool.members[:1], living)

    def record_best(self) -> None:
        ranking = self.ranking
        ranking.offer(self.fittest_life())
        if self._is_immortal and not ranking.best:
            ranking.provisional = fittest(ranking.provisional, ranking.leader(self.world.fleet))

    def totals(self) -> Doubles:
        if self._totals is None:  # summed once a tick at most: a huge fleet ends many generations in one
            self._totals = super().totals()
        return self._totals

    def recent(self) -> Doubles:
        return self._recent.recent(self.totals())

    def recent_span(self, now: int) -> str:
        s = self.world.settings
        ticks = self.recent()[TICKS] / s.population
        return "Since the start" if ticks >= now else f"The last {ticks / s.tick_rate:,.0f} seconds"

    def state(self) -> State:
        return {"meter": np.array(self._recent.snapshots)}

    def restore(self, state: State) -> None:
        self._totals = None
        self._recent.snapshots.clear()
        self._recent.snapshots.extend(state["meter"])
