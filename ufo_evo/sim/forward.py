"""The forward pass of many networks at once, compiled. `NeuralNetwork` says the same in NumPy."""

import math
from typing import NamedTuple

import numpy as np

from ufo_evo.network import ACTIVATIONS, Floats, Topology
from ufo_evo.sim.fleet import Ints
from ufo_evo.sim.kernel import kernel
from ufo_evo.sim.lanes import LANES, aligned_zeros, load, store

TANH, SOFTSIGN, RELU = (list(ACTIVATIONS).index(name) for name in ("tanh", "softsign", "relu"))
ZERO, ONE = np.float32(0), np.float32(1)


class Brains(NamedTuple):
    """The arguments of `forward`, as one group."""

    genes: Floats
    plan: Ints
    signals: Floats


def plan_layers(topology: Topology) -> Ints:
    """(layer, 3): neurons, weights a neuron and activation, in a form that a kernel can take."""
    codes = [list(ACTIVATIONS).index(name) for name in topology.activations]
    return np.array([(*shape, code) for shape, code in zip(topology.matrix_shapes, codes, strict=True)])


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
