"""The entity collection: every UFO's state in arrays whose last axis is the UFO."""

from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ufo_evo.evolution.pool import Individual
from ufo_evo.network import Floats, NeuralNetwork, Topology
from ufo_evo.sim.lanes import aligned_zeros

Doubles = NDArray[np.float64]
Ints = NDArray[np.int64]
Flags = NDArray[np.int8]

# Values of `Fleet.fate`.
ALIVE, WALL, COLLISION, TIME_UP, FINISH, TERMINATED = range(6)
CAUSES = (None, "wall", "collision", "time", "finish", "terminated")
SPENT = 1e-6  # counts as no energy, so that a rounding error cannot keep a UFO alive
# The first rows of `Fleet.tally`; a scenario's own follow.
TICKS, DISTANCE, VELOCITY_CHANGE = range(3)
SHARED_TALLIES = ("ticks", "distance", "velocity_change")
SERIAL, MOTHER, FATHER, MUTATED, FAMILY = range(5)  # rows of `Fleet.pedigree`


class Bodies(NamedTuple):
    """Kernels take the fleet's arrays in a few groups. `Fleet` says what each one holds."""

    position: Floats
    velocity: Floats
    wish: Floats


class Lives(NamedTuple):
    energy: Doubles
    fitness: Doubles
    fate: Flags
    tally: Doubles


class Fleet:
    """A fixed number of seats. When a UFO dies, its successor takes the same seat."""

    def __init__(self, size: int, topology: Topology, tick_rate: int, tallies: Sequence[str]) -> None:
        self.topology = topology
        self.tick_rate = tick_rate
        self.tally_names = (*SHARED_TALLIES, *tallies)
        self.position = np.zeros((2, size), np.float32)  # px; y points down
        self.velocity = np.zeros((2, size), np.float32)  # px/s
        # What the pilot asks of the next tick. Brains fill it in; any other pilot overwrites it.
        self.wish = np.zeros((2, size), np.float32)
        self.energy = np.zeros(size)
        self.fitness = np.zeros(size)
        self.fate = np.zeros(size, np.int8)
        self.tally = np.zeros((len(self.tally_names), size))  # counts for the present life
        self.past_tally = np.zeros_like(self.tally)  # and for the earlier lives in the seat
        # (gene, UFO), so that the forward pass runs across UFOs in vector registers.
        self.genes = aligned_zeros(topology.size, size)
        self.pedigree = np.zeros((5, size), np.int64)

    def __len__(self) -> int:
        return len(self.fate)

    def __getitem__(self, seat: int) -> "Ufo":
        return Ufo(self, range(len(self))[seat])

    def __iter__(self) -> Iterator["Ufo"]:
        return (Ufo(self, seat) for seat in range(len(self)))

    @property
    def arrays(self) -> dict[str, NDArray[Any]]:
        return {name: value for name, value in vars(self).items() if isinstance(value, np.ndarray)}

    def take(self, seats: Sequence[int]) -> Self:
        """A new fleet with copies of the given seats."""
        fleet = copy(self)
        vars(fleet).update({name: array.take(seats, axis=-1) for name, array in self.arrays.items()})
        return fleet

    def seat(self, seat: int, individual: Individual) -> None:
        self.genes[:, seat] = individual.genome
        self.pedigree[:, seat] = individual.pedigree

    def individual(self, seat: int, fitness: float) -> Individual:
        return Individual.of(self.genes[:, seat].copy(), self.pedigree[:, seat].tolist(), fitness)

    def totals(self, seats: slice = slice(None)) -> Doubles:
        """Each tally, summed over every life so far in `seats`."""
        return (self.tally[:, seats] + self.past_tally[:, seats]).sum(axis=1)


@dataclass(frozen=True, slots=True)
class Ufo:
    """A light view of one seat. A fitness function gets one as its life ends."""

    _fleet: Fleet
    seat: int

    @property
    def brain(self) -> NeuralNetwork:
        return NeuralNetwork(self._fleet.topology, self._fleet.genes[:, self.seat])

    @property
    def age(self) -> float:
        """Seconds alive."""
        return self._fleet.tally.item(TICKS, self.seat) / self._fleet.tick_rate

    @property
    def distance(self) -> float:
        """Pixels flown in this life."""
        return self._fleet.tally.item(DISTANCE, self.seat)

    @property
    def fitness(self) -> float:
        """The scenario's own fitness for this life so far."""
        return self._fleet.fitness.item(self.seat)

    @property
    def energy(self) -> float:
        return self._fleet.energy.item(self.seat)

    @property
    def position(self) -> tuple[float, float]:
        return self._fleet.position.item(0, self.seat), self._fleet.position.item(1, self.seat)

    @property
    def velocity(self) -> tuple[float, float]:
        return self._fleet.velocity.item(0, self.seat), self._fleet.velocity.item(1, self.seat)

    @property
    def cause_of_death(self) -> str | None:
        """Is "wall", "collision", "time", "finish" or, in a Gymnasium task, "terminated"; None if alive."""
        return CAUSES[self._fleet.fate.item(self.seat)]
