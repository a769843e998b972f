"""The player's saucer: a guest seat in the fleet, whose wish comes from the keys or the pointer."""

import numpy as np

from ufo_evo.runs.live import LiveRun
from ufo_evo.scenarios.arena import ArenaSettings
from ufo_evo.scenarios.base import Scenario
from ufo_evo.scenarios.crowd import Crowd
from ufo_evo.scenarios.traffic import Traffic
from ufo_evo.sim.fleet import Doubles
from ufo_evo.ui.figures import Counts, fate_text

EASE = 4.0  # px/s for each px from the pointer, so that the saucer settles on it
CHARGE = 1.5  # the player's top speed in a crowd, over a middling agent's
LEAST_RADIUS = 9  # px on the screen; on a large map, taking off zooms in to this


class Player:
    world: Scenario
    greeting = "Your saucer is marked 'you': use the arrow keys, or lead it with the mouse"

    def __init__(self, run: LiveRun) -> None:
        self.run, self.world = run, run.world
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

    @property
    def top_speed(self) -> float:
        return ArenaSettings.of(self.run.settings).max_speed

    @property
    def least_scale(self) -> float:
        """Window pixels to a world pixel that it takes to fly."""
        return 0.0

    def advance(self, last_generation: int | None) -> None:
        """One tick."""
        self.run.fleet.wish[:, self.seat] = self.wish()
        self.run.advance(1, last_generation)

    def wish(self) -> Doubles:
        if self.target is None:
            return np.sum([(0, 0), *self.pushes], axis=0) * self.top_speed
        wish = (self.target - self.run.fleet.position[:, self.seat]) * self._ease
        return wish * self.top_speed / max(np.abs(wish).max(), self.top_speed)

    @property
    def _ease(self) -> float:
        return min(EASE, self.run.settings.tick_rate / 2)  # or a long tick would overshoot

    def obituary(self) -> str:
        """For the tick on which the saucer dies, before the next takes its seat."""
        ufo = self.run.fleet[self.seat]
        return f"You died after {ufo.age:,.1f} s: {fate_text(ufo)}. Your new saucer is marked 'you'"

    def counts(self) -> tuple[Counts, Counts]:
        """The player's tallies and the fleet's, both since take-off."""
        own, fleet = self.run.fleet.totals(slice(self.seat, None)), self.run.totals() - self._fleet_before
        return self.run.world.counts(own), self.run.world.counts(fleet)


class TrafficPlayer(Player):
    world: Traffic

    def wish(self) -> Doubles:
        """Traffic's walls stop nobody, so brake in time: the saucer may scrape a wall, but not pass it."""
        world, wish = self.world, super().wish()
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


class CrowdPlayer(Player):
    """It is faster than the crowd and does not yield. Only walls stop it."""

    world: Crowd
    greeting = f"{Player.greeting}. It is for the crowd to get out of your way"

    def __init__(self, run: LiveRun) -> None:
        super().__init__(run)
        self.world.fleet.agents[self.seat].top_speed = self.top_speed
        run.fleet.tally[:, self.seat] = 0  # to appear at its goal is no delivery
        self._touches, self._touching = 0, np.zeros(self.seat, bool)

    @property
    def top_speed(self) -> float:
        return CHARGE * self.world.settings.max_speed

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
        """The world books a touch to the agent touched. And a player who stands still is not stuck."""
        own, fleet = super().counts()
        return {**own, "touches": self._touches, "stuck": 0}, fleet


PLAYERS: dict[str, type[Player]] = {"traffic": TrafficPlayer, "crowd": CrowdPlayer}


def player_for(run: LiveRun) -> type[Player] | None:
    """None where there is no saucer to fly."""
    return PLAYERS.get(run.settings.scenario, Player if isinstance(run.settings, ArenaSettings) else None)
