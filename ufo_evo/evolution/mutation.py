"""Mutation: return an altered copy of a genome."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.random import Generator

from ufo_evo.network import Genome, Topology
from ufo_evo.settings import Settings

Mutation = Callable[[Genome, Generator], Genome]


def swap(genome: Genome, rng: Generator, settings: Settings) -> Genome:
    """Exchange two different genes, a random number of times. No new value ever appears."""
    size = len(genome)
    swaps = int(rng.random() * int(size * settings.swap_share))
    order = list(range(size))
    for first, step in (rng.random((swaps, 2)) * (size, size - 1)).astype(int).tolist():
        second = (first + 1 + step) % size
        order[first], order[second] = order[second], order[first]
    return genome.take(order)


def mixed(genome: Genome, rng: Generator, settings: Settings) -> Genome:
    """Each gene may flip its sign, be redrawn, grow or shrink."""
    shares = [settings.flip_share, settings.redraw_share, settings.grow_share, settings.shrink_share]
    roll, amount = rng.random((2, len(genome)))
    outcomes = [
        -genome,
        (2 * amount - 1) * settings.weight_range,
        genome * (1 + amount * (settings.grow_limit - 1)),
        genome * amount,
        genome,
    ]
    picked = np.searchsorted(np.cumsum(shares) * settings.mutation_rate, roll, side="right")
    return np.choose(picked, outcomes).astype(np.float32)


def gaussian(genome: Genome, rng: Generator, settings: Settings, topology: Topology) -> Genome:
    """Add normal noise to some of the genes."""
    noise = rng.normal(0, settings.mutation_sigma, len(genome))
    noise[topology.biases] *= settings.bias_scale
    return (genome + noise * (rng.random(len(genome)) < settings.mutation_rate)).astype(np.float32)


MUTATIONS: dict[str, Callable[[Settings, Topology], Mutation | None]] = {
    "swap": lambda settings, topology: partial(swap, settings=settings),
    "mixed": lambda settings, topology: partial(mixed, settings=settings),
    "gaussian": lambda settings, topology: partial(gaussian, settings=settings, topology=topology),
    "none": lambda settings, topology: None,
}
