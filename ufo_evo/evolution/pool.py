"""The ranked pool of parents."""

from bisect import bisect_right
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ufo_evo.network import Genome

State = dict[str, Any]  # A checkpoint holds NumPy arrays, and values that JSON can hold.


@dataclass(slots=True)
class Individual:
    """A genome with its pedigree. Serial numbers start at 1; a parent of 0 is no parent."""

    genome: Genome
    serial: int = 0
    parents: tuple[int, int] = (0, 0)
    mutated: bool = False
    fitness: float = 0.0
    family: int = 0
    """The serial number of its earliest ancestor on the mother's side."""
    validation_score: float | None = None
    """Its score in the test that made it the champion, if it has had that test."""

    @property
    def pedigree(self) -> tuple[int, ...]:
        return self.serial, *self.parents, self.mutated, self.family

    @classmethod
    def of(cls, genome: Genome, pedigree: Sequence[int], fitness: float) -> Self:
        serial, mother, father, mutated, family = pedigree
        return cls(genome, serial, (mother, father), bool(mutated), fitness, family)


def mean_of(individuals: Sequence[Individual]) -> Individual:
    """Returns a new individual whose weights and fitness are the means of those of `individuals`."""
    genome = np.mean([one.genome for one in individuals], axis=0)
    return Individual(genome, fitness=float(np.mean([one.fitness for one in individuals])))


def fittest(*rivals: Individual | None) -> Individual | None:
    """Returns the fittest of `rivals`, skipping None. A tie favours the earlier."""
    return max(filter(None, rivals), key=lambda rival: rival.fitness, default=None)


def pack(name: str, *given: Individual | None) -> State:
    """Turns individuals into arrays for a checkpoint, skipping None."""
    individuals = [*filter(None, given)]
    return {
        f"{name}.genomes": np.array([one.genome for one in individuals], np.float32),
        f"{name}.pedigree": np.array([one.pedigree for one in individuals], np.int64),
        f"{name}.fitness": np.array([one.fitness for one in individuals], np.float64),
    }


def unpack(name: str, state: State) -> list[Individual]:
    columns = state[f"{name}.genomes"], state[f"{name}.pedigree"].tolist(), state[f"{name}.fitness"].tolist()
    return [Individual.of(*row) for row in zip(*columns, strict=True)]


class Pool:
    """The fittest `size` individuals offered so far, best first. A tie favours the earlier one."""

    def __init__(self, size: int) -> None:
        self.size = size
        self.members: list[Individual] = []
        self.fitness: NDArray[np.float64] = np.empty(0)
        self.by_serial: dict[int, Individual] = {}

    def admits(self, fitness: float) -> bool:
        return len(self.members) < self.size or fitness > self.members[-1].fitness

    def add(self, individual: Individual) -> None:
        rank = bisect_right(self.members, -individual.fitness, key=lambda member: -member.fitness)
        self.members.insert(rank, individual)
        self._trim()

    def update(self, serials: Collection[int], individuals: Iterable[Individual]) -> None:
        """Drop the members with these `serials`, whose fitness is out of date, and add `individuals`."""
        kept = [member for member in self.members if member.serial not in serials]
        self.members = sorted([*kept, *individuals], key=lambda member: -member.fitness)
        self._trim()

    def remove(self, serial: int) -> None:
        if serial in self.by_serial:
            self.update([serial], [])

    def _trim(self) -> None:
        del self.members[self.size :]
        self.fitness = np.array([member.fitness for member in self.members])
        self.fitness.flags.writeable = False
        self.by_serial = {member.serial: member for member in self.members}

    def clear(self) -> None:
        self.members = []
        self._trim()

    @property
    def average(self) -> float:
        return float(self.fitness.mean()) if self.members else 0.0

    @property
    def diversity(self) -> float:
        """A gene's standard deviation across the pool, averaged over genes: 0 for a pool of clones."""
        if not self.members:
            return 0.0
        return float(np.array([member.genome for member in self.members]).std(axis=0).mean())
