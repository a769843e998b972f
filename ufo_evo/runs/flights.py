"""Flights in a generational scenario: how long a full one is, and measures that cover only whole ones."""

from collections import deque

import numpy as np

from ufo_evo.runs.packing import State
from ufo_evo.scenarios.base import Scenario
from ufo_evo.sim.fleet import TICKS, Doubles

LONG_ENOUGH = 60  # seconds: a flight this long shows what a brain can do, whatever the timer
BARELY = 0.1  # of a full flight


class Flights:
    """Tracks flights that end on a timer. The fleet takes off together, so all lives are of one age."""

    def __init__(self, world: Scenario) -> None:
        self.world = world
        self._first_timer = world.settings.generation_ticks or world.settings.ticks(world.exam_seconds)
        self.ends = deque([world.fleet.totals()])
        """The fleet's totals after each recent whole flight, less `uncounted`."""
        self.uncounted = np.zeros_like(self.ends[0])
        """The tallies of flights that were cut short."""

    @property
    def flown(self) -> int:
        return int(self.world.fleet.tally.item(TICKS, 0))

    @property
    def full(self) -> int:
        """Ticks that a life must last to be ranked with the run's others. A shorter timer cannot lower it."""
        s = self.world.settings
        return min(max(self._first_timer, s.generation_ticks), s.ticks(LONG_ENOUGH))

    @property
    def is_cut_short(self) -> bool:
        """Whether ending the flight now would be before the timer does."""
        return not 0 < self.world.settings.generation_ticks <= self.flown

    @property
    def has_barely_begun(self) -> bool:
        return self.is_cut_short and self.flown < BARELY * self.full

    def flown_out(self) -> Scenario:
        """The world at the end of a full flight: a copy that flies the rest, if there is any."""
        left = self.full - self.flown
        world = self.world.twin() if left > 0 else self.world
        while left > 0:
            left -= world.advance(left)
        return world

    def close(self, totals: Doubles) -> None:
        """End the present flight, given the fleet's totals."""
        if self.is_cut_short and self.flown < self.full:
            self.uncounted = totals - self.ends[-1]
            return
        self.ends.append(totals - self.uncounted)
        s = self.world.settings
        window = max(s.ticks(s.recent_seconds), 1) * s.population
        while self.ends[-1][TICKS] - self.ends[1][TICKS] >= window:
            self.ends.popleft()

    def recent(self) -> Doubles:
        """The tallies of the last whole flights; of the present one if there is none, or it has no end."""
        endless = not self.world.settings.generation_ticks and self.flown >= self.full
        if endless or len(self.ends) == 1:
            return self.world.fleet.tally.sum(axis=1)
        return self.ends[-1] - self.ends[0]

    def recent_span(self) -> str:
        s = self.world.settings
        ticks = self.recent()[TICKS] / s.population
        return (
            "This flight so far"
            if ticks == self.flown
            else f"The last {ticks / s.tick_rate:,.0f} seconds of whole flights"
        )

    def state(self) -> State:
        return {"flights": np.array([self.uncounted, *self.ends])}

    def restore(self, state: State) -> None:
        self.uncounted, *ends = state["flights"]
        self.ends = deque(ends)


class UnevenFlights(Flights):
    """Flights in which lives end one by one. A flight is whole when the last has."""

    @property
    def flown(self) -> int:
        return int(self.world.fleet.tally[TICKS].max())

    @property
    def full(self) -> int:
        """A whole flight if fitness can fall; otherwise 1, as a life can then be ranked at any age."""
        return self.world.settings.generation_ticks if self.world.fitness_can_fall else 1

    @property
    def is_cut_short(self) -> bool:
        return self.world.has_living

    @property
    def has_barely_begun(self) -> bool:
        return self.is_cut_short and self.flown < self.world.settings.tick_rate

    def flown_out(self) -> Scenario:
        world = self.world.twin() if self.is_cut_short else self.world
        while world.has_living:
            world.advance(world.slice_ticks)
        return world

    def close(self, totals: Doubles) -> None:
        if self.is_cut_short:
            self.uncounted = totals - self.ends[-1]
        else:
            self.ends = deque([self.ends[-1], totals - self.uncounted])

    def recent(self) -> Doubles:
        """The tallies of the last whole flight, or of the present one if there is none."""
        return self.ends[-1] - self.ends[0] if len(self.ends) > 1 else self.world.fleet.tally.sum(axis=1)

    def recent_span(self) -> str:
        return "The last whole flight" if len(self.ends) > 1 else "This flight so far"
