"""The forward pass of many networks at once, compiled. `NeuralNetwork` is the plain NumPy version."""

import math
from typing import NamedTuple

import numpy as np

from ufo_evo.network import ACTIVATIONS, Floats, Topology
from ufo_evo.sim.fleet import Ints
from ufo_evo.sim.kernel import inline, kernel, step
from ufo_evo.sim.lanes import LANES, Lanes, aligned_zeros, load, store
from ufo_evo.sim.neighbours import Slots

TANH, SOFTSIGN, RELU = (list(ACTIVATIONS).index(name) for name in ("tanh", "softsign", "relu"))
ZERO, ONE = np.float32(0), np.float32(1)
BATCH = 15 * LANES  # It fits the processor's cache. With a power of two, rows would evict each other.
TOWARDS = 0  # the first two rows of `Pairs.facts`


class Brains(NamedTuple):
    """The arguments of `forward`, as one group."""

    genes: Floats
    plan: Ints
    signals: Floats


def plan_layers(topology: Topology) -> Ints:
    """Returns (layer, 3): its neurons, the weights of each, and its activation, as a kernel needs them."""
    shapes = topology.one_network.matrix_shapes
    codes = [list(ACTIVATIONS).index(name) for name in topology.activations]
    return np.array([(*shape, code) for shape, code in zip(shapes, codes, strict=True)])


def make_signals(topology: Topology, columns: int) -> Floats:
    """(layer, neuron, column): inputs go in `signals[0]` and outputs come out in `signals[-1]`.

    After each layer's neurons comes the bias input of -1.
    """
    signals = aligned_zeros(len(topology.layers), max(topology.layers) + 1, columns)
    for layer, neurons in enumerate(topology.layers):
        signals[layer, neurons] = -1
    return signals


@kernel
def forward(genes: Floats, plan: Ints, signals: Floats, columns: int) -> None:
    """Run at least the first `columns` columns. `genes` is (gene, column), or (gene, 1) if all share one."""
    first = 0  # the present layer's first gene
    for layer in range(len(plan)):
        neurons, weights, activation = plan[layer, 0], plan[layer, 1], plan[layer, 2]
        inputs, outputs = signals[layer], signals[layer + 1]
        for neuron in range(neurons):
            for column in range(0, columns, LANES):
                if genes.shape[1] == 1:
                    total = genes[first, 0] * load(inputs, 0, column)
                    for k in range(1, weights):
                        total += genes[np.uint64(first + k), 0] * load(inputs, k, column)
                else:
                    total = load(genes, first, column) * load(inputs, 0, column)
                    for k in range(1, weights):
                        total += load(genes, first + k, column) * load(inputs, k, column)
                if activation == SOFTSIGN:
                    total /= ONE + abs(total)
                elif activation == RELU:
                    total = np.maximum(total, ZERO)
                store(outputs, neuron, column, total)
            if activation == TANH:  # one at a time: no processor has a vector tanh
                for column in range(columns):
                    outputs[neuron, column] = math.tanh(outputs[neuron, column])
            first += weights


class Pairs(NamedTuple):
    """Scratch arrays for one batch.

    A small network runs once for each pair. It sees the pair in a frame that points from the owner at the
    neighbour, so what it learns holds in every direction. Its outputs are a push, and these are added.
    """

    facts: Floats
    """(row, pair). The first two hold the offset to the neighbour, which sensing scales to length 1."""
    weight: Floats
    """What the push is scaled by. It grows with closeness, so that a neighbour fades in without a jolt."""
    side: Floats
    """1, or -1 if the frame is mirrored."""
    owner: Slots
    genes: Floats
    """(gene, pair): each owner's genome. It has one column if the whole fleet is known to share one."""

    @property
    def clones(self) -> bool:
        return self.genes.shape[1] == 1

    @classmethod
    def room(cls, rows: int, genes: int, clones: bool) -> "Pairs":
        genomes = np.empty((genes, 1 if clones else BATCH), np.float32)
        sides, owners = np.ones(BATCH, np.float32), np.zeros(BATCH, np.uint32)
        return cls(aligned_zeros(rows, BATCH), aligned_zeros(BATCH), sides, owners, genomes)


@inline
def write(facts: Floats, row: int, pair: np.uint32, x: float | np.float32, y: float | np.float32) -> None:
    facts[row, pair], facts[row + 1, pair] = x, y


@inline
def in_frame(facts: Floats, row: int, column: int) -> tuple[Lanes, Lanes]:
    """The vectors in `row` and the next, along and across the lines to the neighbours."""
    ux, uy = load(facts, TOWARDS, column), load(facts, TOWARDS + 1, column)
    x, y = load(facts, row, column), load(facts, row + 1, column)
    return x * ux + y * uy, y * ux - x * uy


@step
def add_pushes(pairs: Pairs, count: int, brains: Brains, total: Floats) -> None:
    """Run the network on `count` pairs whose inputs are filled in, and add each push to `total` (2, UFO)."""
    (facts, weight, side, owner, genes), signals, last = pairs, brains.signals, len(brains.plan)
    for gene in range(len(genes)):
        for p in range(min(count, genes.shape[1])):
            genes[gene, p] = brains.genes[gene, owner[p]]
    forward(genes, brains.plan, signals, count)
    for p in range(count):
        along, across = signals[last, 0, p] * weight[p], signals[last, 1, p] * weight[p] * side[p]
        ux, uy = facts[TOWARDS, p], facts[TOWARDS + 1, p]
        total[0, owner[p]] += along * ux - across * uy
        total[1, owner[p]] += along * uy + across * ux
