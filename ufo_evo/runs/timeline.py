"""A run over time: its score, its families and its milestones.

A generation may take an instant or minutes, so they are sampled by the clock. The samples get further apart,
so that ten hours need only some hundreds.
"""

from array import array
from collections import Counter

import numpy as np

from ufo_evo.evolution.pool import State
from ufo_evo.runs.milestones import Milestones
from ufo_evo.scenario import Scenario
from ufo_evo.sim.fleet import FAMILY, Ints

GROWTH = 25  # The time until the next sample is the run's age divided by this, or else a second.
MOST_FAMILIES = 80  # A census counts only the largest.


class Timeline:
    def __init__(self, world: Scenario) -> None:
        self.world, self.milestones = world, Milestones(world)
        self.scores: list[list[float]] = []
        """The seconds of each sample, and the scenario's recent score."""
        self.control: list[list[float]] = []
        """The same for the run's control, which only the window flies."""
        self._census = array("q")
        self.next_tick = world.settings.tick_rate
        self.changed_at = 0
        """The tick at which the world was last changed."""

    def sample(self, now: int, generation: int, counts: dict[str, float]) -> None:
        """`counts` are those of the recent past."""
        world, families = self.world, self.count_families()
        recent, tick_rate = world.measure(counts), world.settings.tick_rate
        self.scores.append([now / tick_rate, recent[world.measures[0].key]])
        self._census.extend([number for family in families for number in (now, *family)])
        self.milestones.check(now, generation, self.changed_at, counts, recent, families[0])
        self.next_tick = now + max(tick_rate, now // GROWTH)

    def count_families(self) -> list[tuple[int, int]]:
        """Families with their sizes, the largest first."""
        return Counter(self.world.fleet.pedigree[FAMILY].tolist()).most_common(MOST_FAMILIES)

    @property
    def census(self) -> Ints:
        """Rows of a tick, a family and its size."""
        return np.array(self._census, np.int64).reshape(-1, 3)

    def state(self) -> State:
        return self.milestones.state() | {
            "timeline.scores": np.array(self.scores),
            "timeline.control": np.array(self.control),
            "timeline.census": self.census,
            "timeline.ticks": [self.next_tick, self.changed_at],
        }

    def restore(self, state: State) -> None:
        self.milestones.restore(state)
        self.scores, self.control = state["timeline.scores"].tolist(), state["timeline.control"].tolist()
        self._census = array("q", state["timeline.census"].tobytes())
        self.next_tick, self.changed_at = state["timeline.ticks"]
