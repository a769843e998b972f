"""The forward pass of many networks at once, compiled. `NeuralNetwork` says the same in NumPy."""

import math

import numpy as np

from ufo_evo.network import ACTIVATIONS, Floats, Topology
from ufo_evo.sim.fleet import Ints
from ufo_evo.sim.kernel import kernel

TANH, SOFTSIGN, RELU = (list(ACTIVATIONS).index(name) for name in ("tanh", "softsign", "relu"))
ZERO, ONE = np.float32(0), np.float32(1)


def plan_layers(topology: Topology) -> Ints:
    """(layer, 3): neurons, weights a neuron and activation, in a form that a kernel can take."""
    codes = [list(ACTIVATIONS).index(name) for name in topology.activations]
    return np.array([(*shape, code) for shape, code in zip(topology.matrix_shapes, codes, strict=True)])


def make_signals(topology: Topology, columns: int) -> Floats:
    """(layer, neuron, column): inputs go in `signals[0]` and outputs come out in `signals[-1]`.

    After each layer's neurons come the bias input of -1 and rows of 0, so `forward` can go four at a time.
    """
    signals = np.zeros((len(topology.layers), max(topology.layers) + 4, columns), np.float32)
    for layer, neurons in enumerate(topology.layers):
        signals[layer, neurons] = -1 if topology.bias else 0
    return signals


@kernel
def _weight(genes: Floats, gene: int, column: int) -> np.float32:
    if genes.ndim == 1:
        return genes[gene]
    return genes[gene, column]


@kernel
def forward(genes: Floats, plan: Ints, signals: Floats, columns: int) -> None:
    """Run the first `columns` columns. `genes` is (gene, column), or (gene,) if all share one genome."""
    first, last = 0, len(genes) - 1
    for layer in range(len(plan)):
        neurons, weights, activation = plan[layer, 0], plan[layer, 1], plan[layer, 2]
        for neuron in range(neurons):
            for k in range(0, weights, 4):
                # A gene read past the neuron's own meets an input of 0.
                a = first + k
                b, c, d = min(a + 1, last), min(a + 2, last), min(a + 3, last)
                for i in range(columns):
                    signals[layer + 1, neuron, i] = (
                        (signals[layer + 1, neuron, i] if k else ZERO)
                        + _weight(genes, a, i) * signals[layer, k, i]
                        + _weight(genes, b, i) * signals[layer, k + 1, i]
                        + _weight(genes, c, i) * signals[layer, k + 2, i]
                        + _weight(genes, d, i) * signals[layer, k + 3, i]
                    )
            first += weights
            if activation == SOFTSIGN:
                for i in range(columns):
                    signals[layer + 1, neuron, i] /= ONE + abs(signals[layer + 1, neuron, i])
            elif activation == RELU:
                for i in range(columns):
                    signals[layer + 1, neuron, i] = max(signals[layer + 1, neuron, i], ZERO)
            elif activation == TANH:
                for i in range(columns):
                    signals[layer + 1, neuron, i] = math.tanh(signals[layer + 1, neuron, i])
