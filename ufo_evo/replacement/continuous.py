"""Continuous replacement: each UFO that dies is replaced at once by a child of the pool."""

from collections.abc import Callable

import numpy as np

from ufo_evo.evolution.genetic import GeneticAlgorithm
from ufo_evo.evolution.pool import Individual, State, fittest
from ufo_evo.history import RecentTotals
from ufo_evo.replacement.base import Ranking, Replacement
from ufo_evo.sim.fleet import SERIAL, TICKS, TIME_UP, Doubles
from ufo_evo.world.base import World


class Continuous(Replacement):
    def __init__(self, world: World, ga: GeneticAlgorithm, ranking: Ranking) -> None:
        super().__init__(world, ga, ranking)
        self._totals: Doubles | None = None
        self._retirement: int | None = None
        self._recent = RecentTotals(world.settings.ticks(world.settings.recent_seconds), self.totals())

    def replace(self, dead: list[int], now: int, log_generation: Callable[[], bool]) -> None:
        """Offers each dead UFO to the pool of parents, and then puts a new child in its slot."""
        world, ga = self.world, self.ga
        self._rank_the_living(now)
        for slot in dead:
            if world.settings.frozen:  # Evolution is off, so the UFO starts again with the same brain.
                self.ranking.offer(world.fleet.individual(slot, self.ranking.fitness(world.fleet, slot)))
            else:
                self._offer_to_pool(slot)
                self.lineage.note_death(slot, now)
                self.put(slot, self._returning_parent() or ga.breed(), now)
                self.lineage.thin_if_due()
            world.spawn(slot)
            if ga.generation_is_over and log_generation():
                return  # The rest of this tick's dead wait for the next call.

    def _returning_parent(self) -> Individual | None:
        """A subclass may return a member of the pool here, to fly again in place of a new child."""
        return None

    def _offer_to_pool(self, slot: int) -> None:
        fleet, pool = self.world.fleet, self.ga.pool
        pool.remove(fleet.pedigree.item(SERIAL, slot))  # It may have entered the pool while it was alive.
        if pool.admits(fitness := self.ranking.fitness(fleet, slot)):
            pool.add(fleet.individual(slot, fitness))

    def _rank_the_living(self, now: int) -> None:
        """Before each second's first birth, adds the fittest living UFOs to the pool, so they can breed."""
        s, fleet = self.world.settings, self.world.fleet
        if s.living_in_pool and not s.frozen and self._ticks_since_birth() > now % s.tick_rate:
            leaders = self.ranking.leaders(fleet, s.pool_size, min_ticks=s.tick_rate)
            self.ga.pool.update(set(fleet.pedigree[SERIAL].tolist()), leaders)

    def forget_records(self) -> None:
        """The pool starts again from the fittest of the living, whose fitness counts from now."""
        super().forget_records()
        s, pool = self.world.settings, self.ga.pool
        living = self.ranking.leaders(self.world.fleet, s.pool_size if pool.members else 0)
        pool.clear()
        pool.update([], (Individual.of(one.genome, one.pedigree, 0.0) for one in living))
        self.world.reset_fitness()

    def limit(self, now: int, ticks: int) -> int:
        """Makes the world stop when a snapshot of the totals is due, or when a UFO must retire.

        A random UFO retires after `retire_seconds` with no birth, so a fleet that never dies still evolves.
        """
        s, self._retirement = self.world.settings, None
        if s.retire_seconds and not s.frozen:
            self._retirement = now + max(s.ticks(s.retire_seconds) - self._ticks_since_birth(), 1)
            ticks = min(ticks, self._retirement - now)
        return min(ticks, self._recent.next_tick(now) - now)

    def advanced(self, now: int) -> None:
        s, outcome, self._totals = self.world.settings, self.world.fleet.outcome, None
        if now == self._retirement and not outcome.any():
            outcome[self.ga.rng.integers(s.population)] = TIME_UP  # This does not count as a death.
        if now % self._recent.interval == 0:
            self._recent.snapshots.append(self.totals())

    def _ticks_since_birth(self) -> int:
        return int(self.world.fleet.counters[TICKS].min())

    def fittest_life(self) -> Individual | None:
        # A newborn's fitness says nothing yet, and may be higher than any that can be earned.
        living = self.ranking.leader(self.world.fleet, self.world.settings.ticks(1))
        return fittest(self.ranking.best, *self.ga.pool.members[:1], living)

    def record_best(self) -> None:
        self.ranking.offer(self.fittest_life())

    def totals(self) -> Doubles:
        if self._totals is None:  # It is cached, since a huge fleet ends many generations in one tick.
            self._totals = self.world.fleet.totals()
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
