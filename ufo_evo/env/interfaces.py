"""Each scenario's observations and rewards for an outside learner."""

from abc import ABC, abstractmethod

import numpy as np

from ufo_evo.network import Floats, Genome, NeuralNetwork
from ufo_evo.scenarios.arena import ArenaSettings
from ufo_evo.scenarios.base import Scenario
from ufo_evo.scenarios.classic import Classic
from ufo_evo.scenarios.classic.tick import asked_velocity
from ufo_evo.scenarios.traffic import Traffic
from ufo_evo.sim.fleet import TICKS, Doubles, Ints
from ufo_evo.sim.neighbours import find_neighbours
from ufo_evo.sim.vacancies import NOWHERE


class Interface(ABC):
    """A subclass narrows the type of `world` by declaring it again."""

    world: Scenario
    size: int
    """Numbers in one observation."""
    counted: tuple[str, ...]
    """The tallies that each agent's info reports."""
    adapts_to: tuple[str, ...] = ()
    """The settings that a brain brings along, but does not need."""

    def __init__(self, world: Scenario) -> None:
        self.world = world
        self.seats: Ints = np.arange(len(world.fleet))
        """The seats that the learner flies."""

    @property
    def possible_seats(self) -> Ints:
        """The seats that the learner may fly in any episode."""
        return self.seats

    @property
    def limit(self) -> float:
        """No number in an observation is further from 0."""
        return 1

    def ask(self, actions: Floats) -> None:
        """Pass on an action for each of `seats`."""
        self.world.fleet.wish.T[:] = actions * ArenaSettings.of(self.world.settings).max_speed

    @abstractmethod
    def observations(self) -> Floats:
        """A row of `size` for each of `seats`."""

    @abstractmethod
    def rewards(self, events: dict[str, Doubles]) -> Doubles:
        """`events` holds what each tally, and the fitness, gained in this tick, for each UFO."""

    @abstractmethod
    def act(self, genome: Genome, observation: Floats) -> Floats:
        """The action of a brain when it knows only `observation`."""


class ClassicInterface(Interface):
    world: Classic
    size = 7
    counted = ("wall_deaths", "collision_deaths")

    @property
    def limit(self) -> float:
        return max(1, self.world.settings.direction_gain, self.world.settings.wall_gain)

    def observations(self) -> Floats:
        has_sensed = self.world.fleet.tally[TICKS] > 0  # a newborn has not
        return (self.world.signals[0, : self.size] * has_sensed).T.copy()

    def rewards(self, events: dict[str, Doubles]) -> Doubles:
        return 0 - events["wall_deaths"] - events["collision_deaths"]

    def act(self, genome: Genome, observation: Floats) -> Floats:
        s = self.world.settings
        return asked_velocity(NeuralNetwork(self.world.topology, genome)(observation), s) / s.max_speed


class TrafficInterface(Interface):
    world: Traffic
    SLOTS = 18  # the most UFOs that fit in sight without touching
    OWN = 8
    size = OWN + 5 * SLOTS
    counted = ("deliveries", "contacts", "wall_contacts")
    PROGRESS_REWARD = 0.001  # for each px

    def __init__(self, world: Scenario) -> None:
        super().__init__(world)
        self._scratch = self.world.excerpt([0] * (1 + self.SLOTS))

    def observations(self) -> Floats:
        fleet, s = self.world.fleet, self.world.settings
        position, velocity, size = fleet.position.T, fleet.velocity.T / s.max_speed, np.array(s.size)
        walls = np.concatenate([position, size - position], axis=1)[:, [0, 2, 1, 3]]
        own = [velocity, (fleet.waypoint.T - position) / size.max(), (walls / s.sight).clip(-1, 1)]

        starts, others = find_neighbours(fleet.position, np.float32(s.sight))
        owners = np.repeat(np.arange(len(fleet)), np.diff(starts))
        offsets = (position[others] - position[owners]) / s.sight
        rows = np.column_stack([offsets, velocity[others]])
        slots = nearest_first(rows, owners, np.hypot(*offsets.T), (len(fleet), self.SLOTS))
        return np.concatenate([*own, slots], axis=1).clip(-1, 1).astype(np.float32)

    def rewards(self, events: dict[str, Doubles]) -> Doubles:
        return events["deliveries"] - events["contacts"] + self.PROGRESS_REWARD * events["fitness"]

    def act(self, genome: Genome, observation: Floats) -> Floats:
        """Rebuilds the observed scene in a scratch world, and returns the kernel's action."""
        fleet, s = self._scratch.fleet, self.world.settings
        size, (near, far) = np.array(s.size), observation[4:8].reshape(2, 2).T
        place = np.where(near < 1, near * s.sight, np.where(far < 1, size - far * s.sight, size / 2))
        slots = observation[self.OWN :].reshape(self.SLOTS, 5)
        fleet.position[:, 0], fleet.velocity[:, 0] = place, observation[:2] * s.max_speed
        fleet.position.T[1:] = np.where(slots[:, :1] > 0, place + slots[:, 1:3] * s.sight, NOWHERE)
        fleet.velocity.T[1:] = slots[:, 3:] * s.max_speed
        fleet.waypoint[:, 0], fleet.genes[:, 0] = place + observation[2:4] * size.max(), genome
        self._scratch.senses()
        return self._scratch.wished_velocity(0) / s.max_speed


def nearest_first(rows: Floats, owners: Ints, distances: Floats, shape: tuple[int, int]) -> Doubles:
    """Sort `rows` into `shape` = (owners, slots for each), flat for each owner. A used slot begins with 1."""
    order = np.lexsort((distances, owners))
    rows, owners = np.column_stack([np.ones(len(rows)), rows])[order], owners[order]
    rank = np.arange(len(rows)) - np.searchsorted(owners, owners)
    slots, fits = np.zeros((*shape, rows.shape[1])), rank < shape[1]
    slots[owners[fits], rank[fits]] = rows[fits]
    return slots.reshape(shape[0], -1)
