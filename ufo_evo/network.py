"""A feed-forward network over a flat genome, in plain NumPy."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, pairwise

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ufo_evo.errors import InputError
from ufo_evo.settings import Activation

Floats = NDArray[np.float32]
Genome = Floats

MAX_WEIGHT = 1e6
ACTIVATIONS: dict[str, Callable[[Floats], Floats]] = {
    "none": lambda x: x,
    "tanh": np.tanh,
    "softsign": lambda x: x / (1 + np.abs(x)),
    "relu": lambda x: np.maximum(x, 0),
}


@dataclass(frozen=True)
class Topology:
    """How a genome is read: neuron by neuron, each its input weights and then a bias weight on input -1.

    With `instincts`, the genome holds one such network for each of them, one after another.
    `gains` names any further genes, stored last, that the scenario uses outside the network.
    """

    layers: tuple[int, ...]
    activation: Activation = "none"
    output_activation: Activation = "none"
    bias: bool = True
    gains: tuple[str, ...] = ()
    instincts: tuple[str, ...] = ()

    @cached_property
    def matrix_shapes(self) -> list[tuple[int, int]]:
        """(neurons, weights a neuron) for each layer after the inputs."""
        shapes = [(neurons, inputs + self.bias) for inputs, neurons in pairwise(self.layers)]
        return shapes * max(len(self.instincts), 1)

    @cached_property
    def one_network(self) -> "Topology":
        return replace(self, gains=(), instincts=())

    def genes_of(self, instinct: str) -> slice:
        first = self.instincts.index(instinct) * self.one_network.size
        return slice(first, first + self.one_network.size)

    @cached_property
    def size(self) -> int:
        return sum(neurons * weights for neurons, weights in self.matrix_shapes) + len(self.gains)

    @cached_property
    def neuron_ends(self) -> list[int]:
        """The position in the genome after each neuron's last weight."""
        return list(accumulate(weights for neurons, weights in self.matrix_shapes for _ in range(neurons)))

    @cached_property
    def biases(self) -> NDArray[np.int64]:
        """The position in the genome of each bias."""
        return np.array(self.neuron_ends if self.bias else [], np.int64) - 1

    @cached_property
    def neuron_boundaries(self) -> list[int]:
        """Positions in the genome where one neuron or gain ends and the next begins."""
        return [*self.neuron_ends[:-1], *range(self.neuron_ends[-1], self.size)]

    @property
    def activations(self) -> list[Activation]:
        return [self.activation] * (len(self.layers) - 2) + [self.output_activation]

    def __str__(self) -> str:
        return (
            f"{'-'.join(map(str, self.layers))}, activation {self.activation}, bias {str(self.bias).lower()}"
        )


@dataclass(frozen=True, eq=False)
class NeuralNetwork:
    topology: Topology
    genome: Genome

    @property
    def matrices(self) -> list[Floats]:
        """Views of the genome, (neurons, weights a neuron) for each layer."""
        shapes = self.topology.matrix_shapes
        ends = pairwise(accumulate((neurons * weights for neurons, weights in shapes), initial=0))
        return [self.genome[a:b].reshape(shape) for (a, b), shape in zip(ends, shapes, strict=True)]

    @property
    def gains(self) -> dict[str, float]:
        values = self.genome[self.topology.size - len(self.topology.gains) :]
        return dict(zip(self.topology.gains, values.tolist(), strict=True))

    def instinct(self, name: str) -> "NeuralNetwork":
        return NeuralNetwork(self.topology.one_network, self.genome[self.topology.genes_of(name)])

    def trace(self, inputs: ArrayLike) -> list[Floats]:
        """The values (..., neurons) of every layer, inputs first, for inputs (..., inputs)."""
        values = [np.atleast_1d(np.asarray(inputs, np.float32))]
        expected = self.topology.layers[0]
        if values[0].shape[-1] != expected:
            raise InputError(f"inputs: got {values[0].shape[-1]} values; give this network {expected}")
        for matrix, activation in zip(self.matrices, self.topology.activations, strict=True):
            total = values[-1] @ matrix[:, : values[-1].shape[-1]].T
            if self.topology.bias:
                total -= matrix[:, -1]
            values.append(ACTIVATIONS[activation](total))
        return values

    def __call__(self, inputs: ArrayLike) -> Floats:
        """The outputs (..., outputs), or with instincts those of each one: (..., instinct, outputs)."""
        if names := self.topology.instincts:
            return np.stack([self.instinct(name)(inputs) for name in names], axis=-2)
        return self.trace(inputs)[-1]


def trait_from(gene: ArrayLike) -> NDArray[np.float64]:
    """The factor that a trait's gene stands for. It is 1 for a gene of 0, and stays between 0.5 and 2."""
    return 2 ** np.tanh(0.4 * np.asarray(gene, float))
