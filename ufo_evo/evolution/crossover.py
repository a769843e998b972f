"""Crossover: make a new genome from two parents' genomes."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from numpy.random import Generator

from ufo_evo.network import Genome, Topology

Crossover = Callable[[Genome, Genome, Generator], Genome]


def one_cut(mother: Genome, father: Genome, rng: Generator, cuts: Sequence[int]) -> Genome:
    """Takes the mother's genes up to a position drawn from `cuts`, and the father's from there on."""
    child = mother.copy()
    if cuts:
        cut = cuts[int(rng.random() * len(cuts))]
        child[cut:] = father[cut:]
    return child


def uniform(mother: Genome, father: Genome, rng: Generator) -> Genome:
    return np.where(rng.random(len(mother)) < 0.5, mother, father)


def copy_mother(mother: Genome, father: Genome, rng: Generator) -> Genome:
    return mother.copy()


CROSSOVERS: dict[str, Callable[[Topology], Crossover]] = {
    # This cuts before a neuron's last weight, so that neuron has the mother's weights and the father's bias.
    "before_bias": lambda topology: partial(one_cut, cuts=[end - 1 for end in topology.neuron_ends]),
    "neuron": lambda topology: partial(one_cut, cuts=topology.neuron_boundaries),
    "uniform": lambda topology: uniform,
    "none": lambda topology: copy_mother,
}
