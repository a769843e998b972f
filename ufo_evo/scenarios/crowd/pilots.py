"""Crowd's baselines. They get the same routes as a brain, and none of its written rules."""

from typing import NamedTuple

import numpy as np

from ufo_evo.network import Floats
from ufo_evo.scenarios.crowd.agents import CrowdFleet
from ufo_evo.scenarios.crowd.settings import CrowdSettings
from ufo_evo.scenarios.crowd.world import CrowdWorld
from ufo_evo.scenarios.shared.orca import RvoPilot
from ufo_evo.sim.walls import Segments
from ufo_evo.world.base import World
from ufo_evo.world.pilots import Pilot


class OrcaTuning(NamedTuple):
    """Lengths are in radii and times in moments, so a tuning serves any size and speed."""

    padding: float  # added to the true radius
    horizon: float
    wall_horizon: float
    eagerness: float  # preferred speed over top speed; above 1, it would rather turn than slow down
    noise: float  # on the preferred velocity, as a share of it
    noise_lasts: float  # the time between two draws of the noise
    sight: float  # the distance between centres
    neighbours: float  # the most that it considers, once rounded
    berth: float  # more padding for one who does not yield, and so never does its half of the avoiding


# The best tuning over ten kinds of crowd, from benchmarks/tune_crowd_orca.py.
ALL_ROUND = OrcaTuning(0.002, 4.2, 0.23, 3.3, 0.027, 3.7, 2.8, 4, 0.14)


class GuardAlone(Pilot):
    """Flies straight along the route, and is held back only by the guard."""

    steers = True
    settings: CrowdSettings
    fleet: CrowdFleet

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.fleet.agents["piloted"] = self.fleet.agents["yields"]

    def steer(self) -> None:
        preferred = self.fleet.agents["preferred"]
        self.fleet.wish[:] = preferred.real, preferred.imag


class Orca(RvoPilot, GuardAlone):
    """The RVO2 library picks each velocity. The guard is off, since RVO2's users have none."""

    def __init__(self, world: World, tuning: OrcaTuning = ALL_ROUND) -> None:
        assert isinstance(world, CrowdWorld)
        super().__init__(world)
        s, agents = self.settings, self.fleet.agents
        agents["unguarded"], self.flown = agents["yields"], agents["yields"].nonzero()[0].tolist()
        moment, tick = s.radius / s.max_speed, 1 / s.tick_rate
        self.tuning, self.noise_lasts, self.next_draw = tuning, tuning.noise_lasts * moment, 0.0
        # RVO2 wants the solid side on the left of each edge, with y up. Our outline has the floor there.
        for loop in _loops(world.scene.ground.walls.segments):
            self.rvo.add_obstacle([(corner.real, corner.imag) for corner in reversed(loop)])
        self.rvo.process_obstacles()
        # It is safe only for as long as its horizons, so they must outlast a tick.
        horizons = max(tuning.horizon * moment, tick), max(tuning.wall_horizon * moment, tick)
        # For the same reason it sees, whatever the sizes, any gap that two could close in a tick.
        gap = max((tuning.sight - 2) * s.radius, 2 * agents["top_speed"].max() * tick)
        for place, me in zip(self.fleet.position.T.tolist(), agents, strict=True):
            radius = me.radius * (1 + tuning.padding + (0 if me.yields else tuning.berth))
            sight = me.radius + gap + world.scene.largest_radius
            self.rvo.add_agent(tuple(place), sight, round(tuning.neighbours), *horizons, radius, me.top_speed)

    def wishes(self) -> Floats:
        """Returns the preferred velocities (2, slot). Noise is a factor, so it moves no agent at rest."""
        agents, tuning = self.fleet.agents, self.tuning
        if self.next_draw < 1e-6:
            self.next_draw = self.noise_lasts
            self.wobble = 1 + self.world.rng.normal(0, tuning.noise, 2 * len(agents)).view(complex)
        self.next_draw -= self.rvo.get_time_step()
        wish = agents["preferred"] * self.wobble
        wish[abs(agents["preferred"]) > 0.999 * agents["top_speed"]] *= tuning.eagerness
        return np.array([wish.real, wish.imag], np.float32)


def _loops(segments: Segments) -> list[list[complex]]:
    """Returns the outline as closed chains of corners."""
    onward: dict[complex, list[complex]] = {}
    for start, end in segments.tolist():
        onward.setdefault(start, []).append(end)
    loops = []
    for first, exits in onward.items():
        while exits:
            loop = [first, exits.pop()]
            while loop[-1] != first:
                loop.append(onward[loop[-1]].pop())
            loops.append(loop[:-1])
    return loops
