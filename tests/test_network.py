import numpy as np
import pytest

from ufo_evo.errors import InputError
from ufo_evo.network import ACTIVATIONS, NeuralNetwork, Topology
from ufo_evo.sim.forward import forward, make_signals, plan_layers


def test_classic_has_212_weights_in_22_neurons():
    topology = Topology((7, 10, 10, 2))
    assert topology.size == 212
    assert topology.neuron_boundaries == [*range(8, 81, 8), *range(91, 202, 11)]


def test_a_neuron_is_its_input_weights_then_a_bias_on_minus_one():
    network = NeuralNetwork(Topology((2, 2)), np.float32([1, 2, 3, 4, 5, 6]))
    assert network([10, 100]).tolist() == [10 + 200 - 3, 40 + 500 - 6]


def test_the_wrong_number_of_inputs_is_named():
    with pytest.raises(InputError, match="got 3 values; give this network 2"):
        NeuralNetwork(Topology((2, 1)), np.zeros(3, np.float32))([1, 2, 3])


@pytest.mark.parametrize("activation", ACTIVATIONS)
@pytest.mark.parametrize("bias", [True, False])
def test_the_compiled_pass_agrees_with_numpy_for_any_shape(activation, bias):
    rng = np.random.default_rng(1)
    for _ in range(20):
        layers = tuple(rng.integers(1, 12, rng.integers(2, 5)).tolist())
        topology = Topology(layers, activation, activation, bias, gains=("gain",) * rng.integers(2))
        genes = rng.uniform(-1, 1, (topology.size, 19)).astype(np.float32)
        inputs, signals = rng.uniform(-1, 1, (19, layers[0])), make_signals(topology, 19)
        signals[0, : layers[0]] = inputs.T
        forward(genes, plan_layers(topology), signals, 19)
        own = signals[-1, : layers[-1]].T.copy()
        expected = [NeuralNetwork(topology, genes[:, i])(inputs[i]) for i in range(19)]
        np.testing.assert_allclose(own, expected, atol=1e-4)
        forward(genes[:, 3:4].copy(), plan_layers(topology), signals, 19)
        assert (signals[-1, : layers[-1], 3] == own[3]).all()
