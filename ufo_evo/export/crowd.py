"""A crowd library: the translated rules, and the network as straight-line code."""

from collections.abc import Iterator
from textwrap import wrap

import numpy as np

from ufo_evo.export.languages import Language
from ufo_evo.export.translator.program import array_fields, translate
from ufo_evo.export.translator.symbols import Symbols
from ufo_evo.export.translator.text import INDENT
from ufo_evo.network import Floats, NeuralNetwork
from ufo_evo.scenarios.crowd import brain

MOST_NEURONS = 150  # Lua allows 200 variables in a function
WIDTH = 100  # of a line of the network, before its margin
LIBRARY = "ufo_evo.export.library.world"
# What the templates call.
ENTRIES = (
    "is_size",
    "clear_walls",
    "add_wall",
    "clear_agents",
    "add_agent",
    "give_wish",
    "give_goal",
    "advance",
)


def library_values(network: NeuralNetwork, language: Language) -> dict[str, str]:
    """What crowd.txt needs. Without a batch, the rules lose its parameters and calls."""
    batching = {"Batch", "finish_pushes"}
    symbols = Symbols(
        language.target(),
        given={"add_push", *batching},
        dropped={"Gains"} if language.batches else {"Gains", *batching},
        fixed=brain.gains_of(*network.gains.values())._asdict(),
        lent={"Mind"},
    )
    values = translate(LIBRARY, ENTRIES, symbols)
    world = symbols.class_kind(next(it for it in symbols.classes if it.name == "World"))
    frees = "\n".join(f"free(crowd->{path});" for path in array_fields(world, symbols))
    return values | {"network": unrolled(network, language), "frees": frees}


def unrolled(network: NeuralNetwork, language: Language) -> str:
    """Statements that work out `along` and `across` from the inputs. Loops would be far slower."""
    names, lines = list(map(language.input.format, range(len(brain.INPUTS)))), list[str]()
    width, terms = (2, _transforms) if language.transform else (1, _products)
    if language.transform:
        pairs = list(map(language.vector.format, names[::2], names[1::2]))
        names = [f"in{index}" for index in range(len(pairs))]
        lines += map(language.local.format, names, pairs)
    activations = language.vector_activations or language.activations
    layers = zip(network.matrices, network.topology.activations, strict=True)
    for layer, (matrix, activation) in enumerate(layers, 1):
        groups = [matrix[first : first + width] for first in range(0, len(matrix), width)]
        outputs = [f"h{layer}_{index}" for index in range(len(groups))]
        if layer == len(network.matrices):
            outputs = ["push"] if language.transform else ["along", "across"]
        for name, rows in zip(outputs, groups, strict=True):
            inputs = network.topology.layers[layer - 1]
            biases = -rows[:, inputs:].sum(axis=1)  # their input is -1
            # A ~ stands for a space at which no line may end.
            total = " ".join(
                term.replace(" ", "~") for term in terms(rows[:, :inputs], biases, names, language)
            )
            statement = language.sum.replace(" ", "~").format(total.removeprefix("+~"))
            wrapped = wrap(
                statement, WIDTH, subsequent_indent=INDENT, break_on_hyphens=False, break_long_words=False
            )
            lines += [line.replace("~", " ") for line in wrapped]
            lines.append(language.local.format(name, activations[activation]))
        names = outputs
    return "\n".join(lines)


def _products(weights: Floats, biases: Floats, names: list[str], language: Language) -> Iterator[str]:
    """The terms of one neuron's sum."""
    for weight, factor in zip([*weights[0], *biases], [*(f" * {name}" for name in names), ""], strict=True):
        yield f"{'-' if weight < 0 else '+'} {language.numbers([abs(weight)])}{factor}"


def _transforms(weights: Floats, biases: Floats, names: list[str], language: Language) -> Iterator[str]:
    """The terms of two neurons' sums. Each transforms a vector of two inputs."""
    padded = np.zeros((2, 2 * len(names) + 1))
    padded[: len(weights), : weights.shape[1]], padded[: len(biases), -1] = weights, biases
    columns = [language.vector.format(*(language.numbers([it]) for it in column)) for column in padded.T]
    for index, name in enumerate(names):
        yield f"+ {language.transform.format(*columns[2 * index : 2 * index + 2])} * {name}"
    yield f"+ {columns[-1]}"
