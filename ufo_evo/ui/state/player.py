"""The player's saucer: a guest seat in the fleet, whose wish comes from the keys or the pointer."""

import numpy as np

from ufo_evo.runs.live import LiveRun
from ufo_evo.scenarios.arena import ArenaSettings
from ufo_evo.scenarios.traffic import Traffic
from ufo_evo.sim.fleet import Doubles
from ufo_evo.ui.figures import Counts, fate_text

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
        world = self.run.world
        top_speed = ArenaSettings.of(world.settings).max_speed
        if self.target is None:
            wish = np.sum([(0, 0), *self.pushes], axis=0) * top_speed
        else:
            wish = (self.target - world.fleet.position[:, self.seat]) * self._ease
            wish = wish * top_speed / max(np.abs(wish).max(), top_speed)
        world.fleet.wish[:, self.seat] = self._fenced(world, wish) if isinstance(world, Traffic) else wish

    @property
    def _ease(self) -> float:
        return min(EASE, self.run.settings.tick_rate / 2)  # or a long tick would overshoot

    def _fenced(self, world: Traffic, wish: Doubles) -> Doubles:
        """Traffic's walls stop nobody, so brake in time: the saucer may scrape a wall, but not pass it."""
        s, position, velocity = (
            world.settings,
            world.fleet.position[:, self.seat],
            world.fleet.velocity[:, self.seat],
        )
        room = np.array([position, world.size - position]) - s.radius / 2  # (back or forth, axis)
        back, forth = np.minimum(room * self._ease, np.sqrt(np.abs(room) * s.max_acceleration))
        # Both axes share one engine. If braking takes half of it, nothing is spent on turning.
        braking = np.abs(velocity - velocity.clip(-back, forth)) * s.tick_rate > s.max_acceleration / 2
        if braking.any():
            wish = velocity.astype(float)
        return wish.clip(-back, forth)

    def obituary(self) -> str:
        """For the tick on which the saucer dies, before the next takes its seat."""
        ufo = self.run.fleet[self.seat]
        return f"You died after {ufo.age:,.1f} s: {fate_text(ufo)}. Your new saucer is marked 'you'"

    def counts(self) -> tuple[Counts, Counts]:
        """The player's tallies and the fleet's, both since take-off."""
        own, fleet = self.run.fleet.totals(slice(self.seat, None)), self.run.totals() - self._fleet_before
        return self.run.world.counts(own), self.run.world.counts(fleet)
