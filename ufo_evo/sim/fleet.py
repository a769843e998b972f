"""The fleet: every UFO's state in arrays whose last axis is the UFO, and the steps that move them all."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ufo_evo.evolution.pool import Individual
from ufo_evo.network import Floats, NeuralNetwork, Topology
from ufo_evo.sim.kernel import entry, kernel, step
from ufo_evo.sim.lanes import aligned_zeros

Doubles = NDArray[np.float64]
Ints = NDArray[np.int64]
Flags = NDArray[np.int8]

# Values of `Fleet.outcome`.
ALIVE, WALL, COLLISION, TIME_UP, FINISH, TERMINATED = range(6)
CAUSES = (None, "wall", "collision", "time", "finish", "terminated")
SPENT = 1e-6  # counts as no energy, so that a rounding error cannot keep a UFO alive
# The first rows of `Fleet.counters`; a scenario's own follow.
TICKS, DISTANCE, VELOCITY_CHANGE = range(3)
SHARED_COUNTERS = ("ticks", "distance", "velocity_change")
SERIAL, MOTHER, FATHER, MUTATED, FAMILY = range(5)  # rows of `Fleet.pedigree`
STORED_AS = {"counters": "tally", "past_counters": "past_tally", "outcome": "fate"}  # in a checkpoint
HUGE = np.float32(1e15)  # its square still fits a float32


class Bodies(NamedTuple):
    """Kernels take the fleet's arrays in a few groups. `Fleet` says what each one holds."""

    position: Floats
    velocity: Floats
    wish: Floats


class Lives(NamedTuple):
    energy: Doubles
    fitness: Doubles
    outcome: Flags
    counters: Doubles


class Fleet:
    """A fixed number of slots. When a UFO dies, its successor takes the same slot."""

    def __init__(self, size: int, topology: Topology, tick_rate: int, counter_names: Sequence[str]) -> None:
        self.topology = topology
        self.tick_rate = tick_rate
        self.counter_names = (*SHARED_COUNTERS, *counter_names)
        self.position = np.zeros((2, size), np.float32)  # px; y points down
        self.velocity = np.zeros((2, size), np.float32)  # px/s
        # The controls for the next tick, mostly a velocity. Brains fill it in; other pilots overwrite it.
        self.wish = np.zeros((2, size), np.float32)
        self.energy = np.zeros(size)
        self.fitness = np.zeros(size)
        self.outcome = np.zeros(size, np.int8)
        self.counters = np.zeros((len(self.counter_names), size))  # counts for the present life
        self.past_counters = np.zeros_like(self.counters)  # and for the earlier lives in the slot
        # (gene, UFO), so that the forward pass runs across UFOs in vector registers.
        self.genes = aligned_zeros(topology.size, size)
        self.pedigree = np.zeros((5, size), np.int64)

    def __len__(self) -> int:
        return len(self.outcome)

    def __getitem__(self, slot: int) -> "Ufo":
        return Ufo(self, range(len(self))[slot])

    @property
    def arrays(self) -> dict[str, NDArray[Any]]:
        return {name: value for name, value in vars(self).items() if isinstance(value, np.ndarray)}

    def stored(self, prefix: str) -> dict[str, NDArray[Any]]:
        """The arrays under the names that they have in a checkpoint."""
        return {prefix + STORED_AS.get(name, name): array for name, array in self.arrays.items()}

    def take(self, slots: Sequence[int]) -> Self:
        """A new fleet with copies of the given slots."""
        fleet = copy(self)
        vars(fleet).update({name: array.take(slots, axis=-1) for name, array in self.arrays.items()})
        return fleet

    def put(self, slot: int, individual: Individual) -> None:
        self.genes[:, slot] = individual.genome
        self.pedigree[:, slot] = individual.pedigree

    def individual(self, slot: int, fitness: float) -> Individual:
        return Individual.of(self.genes[:, slot].copy(), self.pedigree[:, slot].tolist(), fitness)

    def totals(self) -> Doubles:
        """Each counter, summed over every life so far."""
        return (self.counters + self.past_counters).sum(axis=1)


@dataclass(frozen=True, slots=True)
class Ufo:
    """A light view of one slot. A fitness function gets one as its life ends."""

    _fleet: Fleet
    slot: int

    @property
    def brain(self) -> NeuralNetwork:
        return NeuralNetwork(self._fleet.topology, self._fleet.genes[:, self.slot])

    @property
    def age(self) -> float:
        """Seconds alive."""
        return self._fleet.counters.item(TICKS, self.slot) / self._fleet.tick_rate

    @property
    def distance(self) -> float:
        """Pixels flown in this life."""
        return self._fleet.counters.item(DISTANCE, self.slot)

    @property
    def fitness(self) -> float:
        """The scenario's own fitness for this life so far."""
        return self._fleet.fitness.item(self.slot)

    @property
    def energy(self) -> float:
        return self._fleet.energy.item(self.slot)

    @property
    def position(self) -> tuple[float, float]:
        return self._fleet.position.item(0, self.slot), self._fleet.position.item(1, self.slot)

    @property
    def velocity(self) -> tuple[float, float]:
        return self._fleet.velocity.item(0, self.slot), self._fleet.velocity.item(1, self.slot)

    @property
    def cause_of_death(self) -> str | None:
        """None if alive, or else "wall", "collision", "time", "finish" or (in Gymnasium) "terminated"."""
        return CAUSES[self._fleet.outcome.item(self.slot)]


@step
def clamp(value: np.float32, limit: np.float32) -> np.float32:
    """`value` kept within plus or minus `limit`. NaN, from a network that overflowed, becomes 0."""
    return min(max(value, -limit), limit) if value == value else np.float32(0)


@step
def cut_to_length(x: np.float32, y: np.float32, limit: np.float32) -> tuple[np.float32, np.float32]:
    scale = limit / max(np.sqrt(x * x + y * y), limit)
    return x * scale, y * scale


def plain_travel(fleet: Fleet, slot: int, granted: Floats) -> None:
    """Does what `travel` does, for one UFO and in plain code."""
    dt = 1 / fleet.tick_rate
    fleet.counters[TICKS, slot] += 1
    fleet.counters[DISTANCE, slot] += np.hypot(*granted) * dt
    fleet.counters[VELOCITY_CHANGE, slot] += np.hypot(*(granted - fleet.velocity[:, slot]))
    fleet.velocity[:, slot] = granted
    fleet.position[:, slot] += granted * dt


@kernel
def travel(position: Floats, velocity: Floats, granted: Floats, counters: Doubles, dt: np.float32) -> None:
    """Fly one tick at the `granted` velocity (2, UFO), and count it."""
    count = position.shape[1]
    for i in range(count):
        vx, vy = granted[0, i], granted[1, i]
        dx, dy = vx - velocity[0, i], vy - velocity[1, i]
        counters[TICKS, i] += 1
        counters[DISTANCE, i] += np.sqrt(vx * vx + vy * vy) * dt
        counters[VELOCITY_CHANGE, i] += np.sqrt(dx * dx + dy * dy)
    for axis in range(2):
        for i in range(count):
            velocity[axis, i] = granted[axis, i]
            position[axis, i] += granted[axis, i] * dt


@entry
def begin_life(counters: Doubles, past_counters: Doubles, velocity: Floats, wish: Floats, slot: int) -> None:
    for row in range(len(counters)):
        past_counters[row, slot] += counters[row, slot]
        counters[row, slot] = 0
    for axis in range(2):
        velocity[axis, slot] = wish[axis, slot] = 0
