"""Crowd's baselines. They get the same routes as a brain, and none of its written manners."""

from importlib.util import find_spec
from typing import NamedTuple

import numpy as np

from ufo_evo.scenarios.crowd.agents import CrowdFleet
from ufo_evo.scenarios.crowd.settings import CrowdSettings
from ufo_evo.scenarios.crowd.world import CrowdWorld
from ufo_evo.scenarios.pilots import Pilot
from ufo_evo.scenarios.world import World
from ufo_evo.sim.walls import Segments


class OrcaTuning(NamedTuple):
    padding: float = 0.03  # radii added to the true one
    horizon: float = 4.0  # moments
    wall_horizon: float = 0.5  # moments
    eagerness: float = 1.0  # preferred speed over top speed; above 1, it would rather turn than slow down
    noise: float = 0.05  # on the preferred velocity, as a share of it
    sight: float = 10.0  # radii, between centres


NOISE_MOMENTS = 3  # between new draws: noise on every tick would only add to its acceleration
NEIGHBOURS = 18


class GuardAlone(Pilot):
    """Straight along the route, held back only by the guard."""

    steers = True
    settings: CrowdSettings
    fleet: CrowdFleet

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.fleet.agents["piloted"] = self.fleet.agents["yields"]

    def steer(self) -> None:
        preferred = self.fleet.agents["preferred"]
        self.fleet.wish[:] = preferred.real, preferred.imag


class Orca(GuardAlone):
    """The RVO2 library picks each velocity. It has no guard, as its users would have none."""

    def __init__(self, world: World, tuning: OrcaTuning | None = None) -> None:
        import pyrvo

        assert isinstance(world, CrowdWorld)
        super().__init__(world)
        s, agents, self.tuning = self.settings, self.fleet.agents, tuning or OrcaTuning()
        agents["unguarded"] = agents["yields"]
        padding, horizon, wall_horizon, _, _, sight = self.tuning
        moment, self.rvo, self.ticks = s.radius / s.max_speed, pyrvo.RVOSimulator(), 0
        self.noise_ticks = max(s.ticks(NOISE_MOMENTS * moment), 1)
        self.rvo.set_time_step(1 / s.tick_rate)
        for loop in _loops(world.scene.ground.walls.segments):
            self.rvo.add_obstacle([(corner.real, corner.imag) for corner in reversed(loop)])
        self.rvo.process_obstacles()
        for place, me in zip(self.fleet.position.T.tolist(), agents, strict=True):
            horizons = horizon * moment, max(wall_horizon * moment, 1 / s.tick_rate)
            size = me.radius * (1 + padding), me.top_speed
            self.rvo.add_agent(tuple(place), sight * s.radius, NEIGHBOURS, *horizons, *size)

    @classmethod
    def missing(cls) -> str | None:
        return None if find_spec("pyrvo") else 'it needs pyrvo; in the checkout, run pip install ".[orca]"'

    def brief(self) -> None:
        """Tell RVO2 where everyone is, how they move and where they would like to go."""
        fleet, rvo, agents = self.fleet, self.rvo, self.fleet.agents
        if self.ticks % self.noise_ticks == 0:
            self.noise = self.world.rng.normal(0, self.tuning.noise, 2 * len(fleet)).view(complex)
        self.ticks += 1
        hurries = abs(agents["preferred"]) > 0.999 * agents["top_speed"]
        wish = agents["preferred"] * (1 + self.noise) * np.where(hurries, self.tuning.eagerness, 1)
        rows = np.vstack([fleet.position, fleet.velocity, wish.real, wish.imag]).T.tolist()
        for agent, (x, y, vx, vy, wish_x, wish_y) in enumerate(rows):
            rvo.set_agent_position(agent, (x, y))
            rvo.set_agent_velocity(agent, (vx, vy))
            rvo.set_agent_pref_velocity(agent, (wish_x, wish_y))

    def steer(self) -> None:
        self.brief()
        self.rvo.do_step()
        seats = self.fleet.agents["piloted"].nonzero()[0].tolist()
        self.fleet.wish.T[seats] = [self.rvo.get_agent_velocity(seat).to_tuple() for seat in seats]


def _loops(segments: Segments) -> list[list[complex]]:
    """The outline as closed chains of corners."""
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
