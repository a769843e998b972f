"""Crossover: make a new genome from two parents' genomes."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from numpy.random import Generator

from ufo_evo.network import Genome, Topology

Crossover = Callable[[Genome, Genome, Generator], Genome]


def at_neuron(mother: Genome, father: Genome, rng: Generator, boundaries: Sequence[int]) -> Genome:
    """The mother's genes up to a neuron boundary, then the father's, so no neuron is cut in two."""
    child = mother.copy()
    if boundaries:
        cut = boundaries[int(rng.random() * len(boundaries))]
        child[cut:] = father[cut:]
    return child


def uniform(mother: Genome, father: Genome, rng: Generator) -> Genome:
    return np.where(rng.random(len(mother)) < 0.5, mother, father)


def copy_mother(mother: Genome, father: Genome, rng: Generator) -> Genome:
    return mother.copy()


CROSSOVERS: dict[str, Callable[[Topology], Crossover]] = {
    "neuron": lambda topology: partial(at_neuron, boundaries=topology.neuron_boundaries),
    "uniform": lambda topology: uniform,
    "none": lambda topology: copy_mother,
}
