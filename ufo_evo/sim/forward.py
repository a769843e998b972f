"""The forward pass of many networks at once, compiled. `NeuralNetwork` says the same in NumPy."""

import math
from typing import Any

import numpy as np

from ufo_evo.network import ACTIVATIONS, Floats, Topology
from ufo_evo.sim.fleet import Ints
from ufo_evo.sim.kernel import inline, kernel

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
def _at(weights: Any, column: int) -> np.float32:
    """One column's weight, from a row of them or from the single weight that all columns share."""
    if isinstance(weights, np.float32):
        return weights
    return weights[column]


@inline
def _four_terms(total: Floats, inputs: Floats, genes: Floats, first: int, k: int, columns: int) -> None:
    """Add the terms of inputs k to k + 3 to `total`. A gene past the neuron's own meets an input of 0."""
    last = len(genes) - 1
    a, b = genes[first + k], genes[min(first + k + 1, last)]
    c, d = genes[min(first + k + 2, last)], genes[min(first + k + 3, last)]
    w, x, y, z = inputs[k], inputs[k + 1], inputs[k + 2], inputs[k + 3]
    if k == 0:
        for i in range(columns):
            total[i] = _at(a, i) * w[i] + _at(b, i) * x[i] + _at(c, i) * y[i] + _at(d, i) * z[i]
    else:
        for i in range(columns):
            total[i] = total[i] + _at(a, i) * w[i] + _at(b, i) * x[i] + _at(c, i) * y[i] + _at(d, i) * z[i]


@kernel
def forward(genes: Floats, plan: Ints, signals: Floats, columns: int) -> None:
    """Run the first `columns` columns. `genes` is (gene, column), or (gene,) if all share one genome."""
    first = 0
    for layer in range(len(plan)):
        neurons, weights, activation = plan[layer, 0], plan[layer, 1], plan[layer, 2]
        inputs, outputs = signals[layer], signals[layer + 1]
        for neuron in range(neurons):
            total = outputs[neuron]
            for k in range(0, weights, 4):
                _four_terms(total, inputs, genes, first, k, columns)
            first += weights
            if activation == SOFTSIGN:
                for i in range(columns):
                    total[i] /= ONE + abs(total[i])
            elif activation == RELU:
                for i in range(columns):
                    total[i] = max(total[i], ZERO)
            elif activation == TANH:
                for i in range(columns):
                    total[i] = math.tanh(total[i])
