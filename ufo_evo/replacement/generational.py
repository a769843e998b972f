"""Generational replacement: the whole fleet flies together, and is then replaced at once."""

from collections import deque
from collections.abc import Callable, Sequence
from itertools import cycle

import numpy as np

from ufo_evo.evolution.genetic import GeneticAlgorithm
from ufo_evo.evolution.pool import Individual, State, fittest
from ufo_evo.replacement.base import Ranking, Replacement
from ufo_evo.sim.fleet import SERIAL, TICKS, Doubles
from ufo_evo.world.base import World

FEWEST_BRAINS = 4  # A small fleet gives each brain fewer lives, so that there are still some to choose from.
LONG_ENOUGH = 60  # A flight of this many seconds shows what a brain can do, whatever the timer says.
BARELY = 0.1  # A flight has barely begun until this share of a full one is over.


class Generational(Replacement):
    """The fleet takes off together, and all its lives end on a timer. Measures cover only whole flights."""

    generational = True

    def __init__(self, world: World, ga: GeneticAlgorithm, ranking: Ranking) -> None:
        super().__init__(world, ga, ranking)
        self._first_timer = world.settings.generation_ticks or world.settings.ticks(world.exam_seconds)
        self._ends = deque([world.fleet.totals()])
        """The fleet's totals after each recent whole flight, less `_uncounted`."""
        self._uncounted = np.zeros_like(self._ends[0])
        """The counters of flights that were cut short."""
        self._generation = 0
        self._episodes: list[Doubles] = []
        """Each slot's fitness in the flights that this generation has had."""

    def replace(self, dead: list[int], now: int, log_generation: Callable[[], bool]) -> None:
        s, fleet = self.world.settings, self.world.fleet
        self._close_flight()
        # Lives that have barely begun show nothing, so the last generation's parents breed again.
        is_ranked = not self.ga.pool.members or not self._has_barely_begun
        if is_ranked:
            self._record_winner()
        if is_ranked and not s.frozen:
            self._episodes.append(np.array([self.ranking.fitness(fleet, slot) for slot in range(len(fleet))]))
        if not s.frozen and (len(self._episodes) >= s.episodes_in(self._generation) or self._is_cut_short):
            self._breed(now)
            self._generation += 1
            log_generation()
        self.world.restart()
        self.world.brains_changed()

    def _record_winner(self) -> None:
        """Updates the best life. If that brain flew too, the winner replaces it, as the task may be new."""
        ranking = self.ranking
        winner = ranking.leader(self._finished_world().fleet)
        flew_too = not self.world.settings.frozen and ranking.slot_of(ranking.best) is not None
        if flew_too or fittest(winner, ranking.best) is winner:
            ranking.best = winner

    def _breed(self, now: int) -> None:
        """Keeps the fittest brain unchanged (elitism), and gives every other slot a new child."""
        fleet, pool, ranking = self.world.fleet, self.ga.pool, self.ranking
        # Only a whole flight can cost the best brain its slot.
        best = ranking.slot_of(ranking.best) if self._is_cut_short and pool.members else None
        leader = self._rank(now) if self._episodes else ranking.slot_of(pool.members[0])
        elite = [slot for slot in (best, leader) if slot is not None][: max(len(fleet) - 1, 1)]
        free = [slot for slot in range(len(fleet)) if slot not in elite]
        for _ in range(self._lives_per_brain - 1) if elite else ():
            fleet.put(free.pop(), fleet.individual(elite[-1], 0))
        self.fill(free, self.ga.breed, now)
        self.lineage.thin_if_due()

    def _rank(self, now: int) -> int:
        """Fills the pool with the brains whose lives were best on average. Returns the slot of the first."""
        fleet, pool = self.world.fleet, self.ga.pool
        _, slots, brains = np.unique(fleet.pedigree[SERIAL], return_index=True, return_inverse=True)
        fitness = np.bincount(brains, np.mean(self._episodes, axis=0)) / np.bincount(brains)
        order, self._episodes = np.lexsort((slots, -fitness))[: pool.size], []
        pool.clear()
        pool.update([], map(fleet.individual, slots[order].tolist(), fitness[order].tolist()))
        for slot in slots[order].tolist():
            self.lineage.note_death(slot, now)
        return slots.item(order[0])

    @property
    def _lives_per_brain(self) -> int:
        """How many UFOs each brain flies. Where starts differ, a single life would reward a lucky start."""
        s = self.world.settings
        most = max(s.population // FEWEST_BRAINS, 1)
        return min(s.lives_per_brain, most) if self.world.starts_differ else 1

    def fill(self, slots: Sequence[int], make: Callable[[], Individual], now: int) -> None:
        brains = [make() for _ in range(len(slots) // self._lives_per_brain)]
        for slot, brain in zip(slots, cycle(brains)):
            self.put(slot, brain, now)

    def abandon_lives(self) -> None:
        self._close_flight()
        self._episodes = []
        super().abandon_lives()

    @property
    def _ticks_flown(self) -> int:
        return int(self.world.fleet.counters[TICKS].max())

    @property
    def _full_ticks(self) -> int:
        """Ticks that a life must last to be ranked with the run's others. A shorter timer cannot lower it."""
        s = self.world.settings
        return min(max(self._first_timer, s.generation_ticks), s.ticks(LONG_ENOUGH))

    @property
    def _is_cut_short(self) -> bool:
        """Whether the flight would be cut short if it ended now."""
        return not 0 < self.world.settings.generation_ticks <= self._ticks_flown

    @property
    def _has_barely_begun(self) -> bool:
        return self._is_cut_short and self._ticks_flown < BARELY * self._full_ticks

    def _finished_world(self) -> World:
        """Returns the world at the end of a full flight. If that is still ahead, a copy flies the rest."""
        left = self._full_ticks - self._ticks_flown
        world = self.world.twin() if left > 0 else self.world
        while left > 0:
            left -= world.advance(left)
        return world

    def _close_flight(self) -> None:
        s, totals = self.world.settings, self.world.fleet.totals()
        if self._is_cut_short and self._ticks_flown < self._full_ticks:
            self._uncounted = totals - self._ends[-1]
            return
        self._ends.append(totals - self._uncounted)
        window = max(s.ticks(s.recent_seconds), 1) * s.population
        while self._ends[-1][TICKS] - self._ends[1][TICKS] >= window:
            self._ends.popleft()

    def fittest_life(self) -> Individual | None:
        """Returns the best life, but never from the pool, which may hold lives that were cut short."""
        if self.world.settings.frozen:
            return self.ranking.best
        return fittest(self.ranking.best, self.ranking.leader(self.world.fleet, self._full_ticks))

    def record_best(self) -> None:
        self.ranking.offer(self.ranking.leader(self._finished_world().fleet))

    def recent(self) -> Doubles:
        """The counters of the last whole flights, or of the present one if there is none or it has no end."""
        is_endless = not self.world.settings.generation_ticks and self._ticks_flown >= self._full_ticks
        if is_endless or len(self._ends) == 1:
            return self.world.fleet.counters.sum(axis=1)
        return self._ends[-1] - self._ends[0]

    def _recent_span(self) -> str:
        s = self.world.settings
        if (ticks := self.recent()[TICKS] / s.population) == self._ticks_flown:
            return "This flight so far"
        return f"The last {ticks / s.tick_rate:,.0f} seconds of whole flights"

    def recent_span(self, now: int) -> str:
        s, span = self.world.settings, self._recent_span()
        episodes = s.episodes_in(self._generation)
        return span if episodes == 1 or s.frozen else f"{span}; now {len(self._episodes) + 1} of {episodes}"

    def state(self) -> State:
        flights = np.array([self._uncounted, *self._ends])
        return {"flights": flights, "bred": self._generation, "episodes": np.array(self._episodes)}

    def restore(self, state: State) -> None:
        self._uncounted, *ends = state["flights"]
        self._ends = deque(ends)
        self._generation, self._episodes = state["bred"], [*state["episodes"]]


class OneByOne(Generational):
    """Lives end at different times, and a flight is complete when the last one has ended."""

    ends_one_by_one = True

    @property
    def _full_ticks(self) -> int:
        return 1  # Fitness only grows, so a life can be ranked at any age.

    @property
    def _is_cut_short(self) -> bool:
        return self.world.has_living

    @property
    def _has_barely_begun(self) -> bool:
        return self._is_cut_short and self._ticks_flown < self.world.settings.tick_rate

    def _finished_world(self) -> World:
        world = self.world.twin() if self._is_cut_short else self.world
        while world.has_living:
            world.advance(world.slice_ticks)
        return world

    def _close_flight(self) -> None:
        totals = self.world.fleet.totals()
        if self._is_cut_short:
            self._uncounted = totals - self._ends[-1]
        else:
            self._ends = deque([self._ends[-1], totals - self._uncounted])

    def _recent_span(self) -> str:
        return "The last whole flight" if len(self._ends) > 1 else "This flight so far"


class WholeEpisodes(OneByOne):
    """Rewards may be negative, so a life cannot be ranked until it is over."""

    @property
    def _full_ticks(self) -> int:
        return self.world.settings.generation_ticks
