"""The player's saucer: a guest seat in the fleet, whose wish comes from the keys or the pointer."""

import numpy as np

from ufo_evo.runs.live import LiveRun
from ufo_evo.scenarios.arena import ArenaSettings
from ufo_evo.sim.fleet import Doubles
from ufo_evo.ui.figures import Counts

EASE = 4.0  # px/s for each px from the pointer, so that the saucer settles on it


class Player:
    def __init__(self, run: LiveRun) -> None:
        self.run = run
        self.seat = run.admit_guest()
        self.pushes: set[tuple[int, int]] = set()
        """The direction of each arrow key that is down."""
        self.target: Doubles | None = None
        """Where the pointer is in the world, if it moved more recently than an arrow key."""
        self._fleet_before = run.totals()
        run.mark("the player took off")

    def land(self) -> None:
        self.run.dismiss_guest()
        self.run.mark("the player landed")

    def steer(self) -> None:
        fleet, top_speed = self.run.fleet, ArenaSettings.of(self.run.world.settings).max_speed
        if self.target is None:
            fleet.wish[:, self.seat] = np.sum([(0, 0), *self.pushes], axis=0) * top_speed
        else:
            wish = (self.target - fleet.position[:, self.seat]) * EASE
            fleet.wish[:, self.seat] = wish * top_speed / max(np.abs(wish).max(), top_speed)

    def counts(self) -> tuple[Counts, Counts]:
        """The player's tallies and the fleet's, both since take-off."""
        own, fleet = self.run.fleet.totals(slice(self.seat, None)), self.run.totals() - self._fleet_before
        return self.run.world.counts(own), self.run.world.counts(fleet)
