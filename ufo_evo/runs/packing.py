"""Individuals as plain arrays, for checkpoints."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ufo_evo.evolution.pool import Individual

# Values that JSON can hold, and NumPy arrays.
State = dict[str, Any]


def pack_individuals(name: str, individuals: Sequence[Individual]) -> State:
    return {
        f"{name}.genomes": np.array([one.genome for one in individuals], np.float32),
        f"{name}.pedigree": np.array([one.pedigree for one in individuals], np.int64),
        f"{name}.fitness": np.array([one.fitness for one in individuals], np.float64),
    }


def unpack_individuals(name: str, state: State) -> list[Individual]:
    columns = state[f"{name}.genomes"], state[f"{name}.pedigree"].tolist(), state[f"{name}.fitness"].tolist()
    return [Individual.of(*row) for row in zip(*columns, strict=True)]


def pack_individual(name: str, individual: Individual | None) -> State:
    return pack_individuals(name, [individual] if individual else [])


def unpack_individual(name: str, state: State) -> Individual | None:
    return next(iter(unpack_individuals(name, state)), None)
