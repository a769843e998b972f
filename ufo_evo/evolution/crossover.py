"""Crossover: make a new genome from two parents' genomes."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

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


def blend(mother: Genome, father: Genome, rng: Generator) -> Genome:
    """Each gene lies between the parents' genes, so their luck partly cancels out."""
    return between(mother, father, rng.uniform(0.2, 0.8, len(mother)))


def between(mother: Genome, father: Genome, fathers_share: NDArray[np.floating]) -> Genome:
    share = fathers_share.astype(np.float32)
    # Rounding must not change a gene that the parents share.
    return np.where(mother == father, mother, (1 - share) * mother + share * father)


def copy_mother(mother: Genome, father: Genome, rng: Generator) -> Genome:
    return mother.copy()


CROSSOVERS: dict[str, Callable[[Topology], Crossover]] = {
    # This cuts before a neuron's last weight, so that neuron has the mother's weights and the father's bias.
    "before_bias": lambda topology: partial(one_cut, cuts=[end - 1 for end in topology.neuron_ends]),
    "neuron": lambda topology: partial(one_cut, cuts=topology.neuron_boundaries),
    "uniform": lambda topology: uniform,
    "blend": lambda topology: blend,
    "none": lambda topology: copy_mother,
}
