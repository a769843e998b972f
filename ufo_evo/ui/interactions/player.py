"""The player's saucer: a guest seat in the fleet, which never enters the pool."""

import numpy as np

from ufo_evo.runs.live import LiveRun
from ufo_evo.scenarios.base import Scenario
from ufo_evo.scenarios.crowd import Crowd
from ufo_evo.ui.figures import Counts, fate_text
from ufo_evo.ui.interactions.player_controls import PlayerControls

CHARGE = 1.5  # the player's top speed in a crowd, over a middling agent's
LEAST_RADIUS = 9  # px on the screen; on a large map, taking off zooms in to this


class Player:
    world: Scenario
    greeting = f"Your saucer is marked 'you': {PlayerControls.how}"

    def __init__(self, run: LiveRun, controls: type[PlayerControls]) -> None:
        self.run, self.world = run, run.world
        self.seat = run.admit_guest()
        self.player_controls = controls(run.world, self.seat)
        self._fleet_before = run.totals()
        run.log_event("the player took off")

    def land(self) -> None:
        self.run.dismiss_guest()
        self.run.log_event("the player landed")

    @property
    def least_scale(self) -> float:
        """The least zoom that is needed to fly, in window pixels per world pixel."""
        return 0.0

    def advance(self, last_generation: int | None) -> None:
        """One tick."""
        self.player_controls.steer()
        self.run.advance(1, last_generation)

    def death_notice(self) -> str:
        """Call it on the tick on which the saucer dies, before the next takes its seat."""
        ufo = self.run.fleet[self.seat]
        return f"You died after {ufo.age:,.1f} s: {fate_text(ufo)}. Your new saucer is marked 'you'"

    def counts(self) -> tuple[Counts, Counts]:
        """The player's tallies and the fleet's, both since take-off."""
        own, fleet = self.run.fleet.totals(slice(self.seat, None)), self.run.totals() - self._fleet_before
        return self.run.world.counts(own), self.run.world.counts(fleet)


class CrowdPlayer(Player):
    """It is faster than the crowd and does not yield. Only walls stop it."""

    world: Crowd
    greeting = f"{Player.greeting}. It is for the crowd to get out of your way"

    def __init__(self, run: LiveRun, controls: type[PlayerControls]) -> None:
        super().__init__(run, controls)
        self.world.fleet.agents[self.seat].top_speed = CHARGE * self.world.settings.max_speed
        run.fleet.tally[:, self.seat] = 0  # to appear at its goal is no delivery
        self._touches, self._touching = 0, np.zeros(self.seat, bool)

    @property
    def least_scale(self) -> float:
        return LEAST_RADIUS / self.world.settings.radius

    def advance(self, last_generation: int | None) -> None:
        super().advance(last_generation)
        position, agents = self.world.fleet.position, self.world.fleet.agents
        distance = np.hypot(*(position[:, :-1] - position[:, -1:]))
        touching = agents["touched"][:-1] & (distance < agents["radius"][:-1] + agents["radius"][-1])
        self._touches += int(np.count_nonzero(touching & ~self._touching))
        self._touching = touching

    def counts(self) -> tuple[Counts, Counts]:
        """Uses its own count of touches, which the world gives to the one touched. It is never stuck."""
        own, fleet = super().counts()
        return {**own, "touches": self._touches, "stuck": 0}, fleet
