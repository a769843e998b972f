"""Traffic's observations and rewards for an outside learner."""

import numpy as np

from ufo_evo.network import Floats, Genome
from ufo_evo.scenarios.traffic.settings import TrafficSettings
from ufo_evo.scenarios.traffic.tick import TrafficFleet
from ufo_evo.sim.fleet import Doubles
from ufo_evo.sim.neighbours import find_neighbours
from ufo_evo.sim.vacancies import NOWHERE
from ufo_evo.world.base import World
from ufo_evo.world.interface import Interface, nearest_first


class TrafficInterface(Interface):
    settings: TrafficSettings
    fleet: TrafficFleet
    MOST_SEEN = 18  # the most UFOs that fit in sight without touching
    OWN = 8
    size = OWN + 5 * MOST_SEEN
    counted = ("deliveries", "contacts", "wall_contacts")
    PROGRESS_REWARD = 0.001  # for each px

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self._scratch = self.world.excerpt([0] * (1 + self.MOST_SEEN))

    def observations(self) -> Floats:
        fleet, s = self.fleet, self.settings
        position, velocity, size = fleet.position.T, fleet.velocity.T / s.max_speed, np.array(s.size)
        walls = np.concatenate([position, size - position], axis=1)[:, [0, 2, 1, 3]]
        own = [velocity, (fleet.waypoint.T - position) / size.max(), (walls / s.sight).clip(-1, 1)]

        starts, others = find_neighbours(fleet.position, np.float32(s.sight))
        owners = np.repeat(np.arange(len(fleet)), np.diff(starts))
        offsets = (position[others] - position[owners]) / s.sight
        rows = np.column_stack([offsets, velocity[others]])
        sighted = nearest_first(rows, owners, np.hypot(*offsets.T), (len(fleet), self.MOST_SEEN))
        return np.concatenate([*own, sighted], axis=1).clip(-1, 1).astype(np.float32)

    def rewards(self, events: dict[str, Doubles]) -> Doubles:
        return events["deliveries"] - events["contacts"] + self.PROGRESS_REWARD * events["fitness"]

    def act(self, genome: Genome, observation: Floats) -> Floats:
        """Rebuilds the observed scene in a scratch world, and returns the kernel's action."""
        fleet, s = self._scratch.fleet, self.settings
        assert isinstance(fleet, TrafficFleet)
        size, (near, far) = np.array(s.size), observation[4:8].reshape(2, 2).T
        place = np.where(near < 1, near * s.sight, np.where(far < 1, size - far * s.sight, size / 2))
        sighted = observation[self.OWN :].reshape(self.MOST_SEEN, 5)
        fleet.position[:, 0], fleet.velocity[:, 0] = place, observation[:2] * s.max_speed
        fleet.position.T[1:] = np.where(sighted[:, :1] > 0, place + sighted[:, 1:3] * s.sight, NOWHERE)
        fleet.velocity.T[1:] = sighted[:, 3:] * s.max_speed
        fleet.waypoint[:, 0], fleet.genes[:, 0] = place + observation[2:4] * size.max(), genome
        self._scratch.senses()
        return self._scratch.wished_velocity(0) / s.max_speed


INTERFACE = TrafficInterface
