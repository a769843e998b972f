"""The directions in which a change to a brain's weights matters to what it does.

A step of one size in every weight changes some habits wildly and others hardly at all. A search along these
directions is gentler, and has few dimensions however large the brain is.
"""

from collections.abc import Iterable

import numpy as np

from ufo_evo.network import Floats, NeuralNetwork
from ufo_evo.scenario import Scenario
from ufo_evo.sim.fleet import Doubles

MOST_WEIGHTS = 1000  # of a larger brain, those nearest the outputs
MOST_DIRECTIONS = 40
MOST_INPUTS = 300
NUDGE = 0.01
WEAK = 0.03  # of the strongest effect: a weaker one is scaled up no further
NEGLIGIBLE = 1e-3  # of the strongest effect: a weaker one is dropped


def sensed(slots: Iterable[tuple[Scenario, int]]) -> Floats:
    """Returns the inputs (sample, input) that the networks in these slots are given."""
    rows = np.concatenate(
        [world.excerpt(np.roll(range(len(world.fleet)), -slot).tolist()).senses() for world, slot in slots]
    )
    return rows[:: len(rows) // MOST_INPUTS + 1]


def directions(network: NeuralNetwork, inputs: Floats) -> Doubles:
    """Returns (direction, gene). A unit step on any changes the outputs for `inputs` by about their size."""
    topology, genome = network.topology, network.genome
    weights = topology.size - len(topology.gains)
    free = range(max(weights - MOST_WEIGHTS, 0), weights)
    if not len(inputs):
        inputs = np.eye(topology.layers[0], dtype=np.float32)

    def outputs(gene: int, change: float) -> Floats:
        nudged = genome.copy()
        nudged[gene] += change
        return NeuralNetwork(topology, nudged)(inputs).ravel()

    with np.errstate(all="ignore"):  # huge weights overflow
        effects = np.array([outputs(gene, NUDGE) - outputs(gene, -NUDGE) for gene in free]) / (2 * NUDGE)
        effects, usual = (np.nan_to_num(one).astype(float) for one in (effects, network(inputs)))
    vectors, strengths, _ = np.linalg.svd(effects, full_matrices=False)
    if strengths[0]:
        count = min(np.count_nonzero(strengths > NEGLIGIBLE * strengths[0]), MOST_DIRECTIONS)
        size = max(float(np.linalg.norm(usual)), 0.1 * usual.size**0.5)
        vectors = vectors[:, :count] * size / np.maximum(strengths[:count], WEAK * strengths[0])
    steps = np.zeros((min(vectors.shape[1], MOST_DIRECTIONS), topology.size))
    steps[:, free] = vectors.T[:MOST_DIRECTIONS]
    gains = np.zeros((len(topology.gains), topology.size))
    gains[:, weights:] = np.diag(np.maximum(abs(genome[weights:]), 0.1))
    return np.concatenate([steps, gains])
