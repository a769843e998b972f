"""Traffic's baselines."""

from typing import NamedTuple

import numpy as np

from ufo_evo.network import Floats
from ufo_evo.scenarios.shared.orca import RvoPilot
from ufo_evo.scenarios.traffic.settings import TrafficSettings
from ufo_evo.scenarios.traffic.tick import TrafficFleet
from ufo_evo.world.base import World
from ufo_evo.world.pilots import Pilot


class OrcaTuning(NamedTuple):
    padding: float  # px added to the true radius
    horizon: float  # s
    eagerness: float  # preferred speed over top speed; above 1, it would rather turn than slow down
    noise: float = 0  # on the preferred velocity, as a share of top speed


# The keys are densities, in UFOs per 1920 x 1080 px. The values are from benchmarks/tune_orca.py.
ORCA_TUNING = {80: OrcaTuning(0.5, 2, 2), 140: OrcaTuning(0.5, 2, 2), 200: OrcaTuning(0.5, 8, 4)}
ORCA_TUNING_FOR_LAYOUT = {
    "ring": {36: OrcaTuning(0.5, 2, 4, 0.05), 80: OrcaTuning(0.5, 4, 4)},
    "streams": {80: OrcaTuning(0.5, 2, 1)},
}
WALL_HORIZON = 0.5  # s
NEIGHBOURS = 18  # all that fit in sight; with only a few it collides


class Straight(Pilot):
    """Flies at full speed to the waypoint, through anyone in the way. Nothing can deliver more."""

    steers = True
    settings: TrafficSettings
    fleet: TrafficFleet

    def preferred(self) -> Floats:
        offset = self.fleet.waypoint - self.fleet.position
        return offset * (self.settings.max_speed / np.maximum(np.hypot(*offset), 1e-6))

    def steer(self) -> None:
        self.fleet.wish[:] = self.preferred()


class Orca(RvoPilot, Straight):
    """The RVO2 library picks each velocity; our physics then grants what it can."""

    def __init__(self, world: World, tuning: OrcaTuning | None = None) -> None:
        super().__init__(world)
        s = self.settings
        width, height = s.size
        density = s.population * 1920 * 1080 / (width * height)
        table = ORCA_TUNING_FOR_LAYOUT.get(s.layout, ORCA_TUNING)
        nearest = min(table, key=lambda tuned: abs(tuned - density))
        padding, horizon, self.eagerness, self.noise = tuning or table[nearest]
        self.rvo.set_agent_defaults(
            s.sight, NEIGHBOURS, horizon, WALL_HORIZON, s.radius + padding, s.max_speed
        )
        corners = [(0, 0), (0, height), (width, height), (width, 0)]  # clockwise: the inside is free
        self.rvo.add_obstacle(corners)
        self.rvo.process_obstacles()
        for position in world.fleet.position.T.tolist():
            self.rvo.add_agent(tuple(position))

    def wishes(self) -> Floats:
        wish = self.eagerness * self.preferred()
        if self.noise:
            wish += self.world.rng.normal(0, self.noise * self.settings.max_speed, wish.shape)
        return wish
