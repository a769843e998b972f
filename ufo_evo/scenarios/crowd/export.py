"""Exports a crowd library: the translated rules, and the network unrolled into straight-line code."""

from collections.abc import Iterable, Iterator
from inspect import getmembers, isfunction
from pathlib import Path
from textwrap import fill, indent

import numpy as np

from ufo_evo.errors import InputError
from ufo_evo.export.languages import Language
from ufo_evo.export.source import WIDTH, filled, need_template
from ufo_evo.export.translator.program import array_fields, translate
from ufo_evo.export.translator.symbols import Symbols
from ufo_evo.export.translator.target import INDENT
from ufo_evo.network import Floats, NeuralNetwork
from ufo_evo.scenarios.crowd.brain import gains_of
from ufo_evo.scenarios.crowd.library import entries
from ufo_evo.store.brain import Brain

MOST_NEURONS = 150  # Lua allows 200 variables in a function
# The signs of a tile, as maps/text.py reads them. A grid in which there is a 0 is binary.
SIGNS = {
    "wall_signs": "#Xx*", "floor_signs": ". 123456789SsFfEeGg", "binary_floor_signs": "0 SsFfEeGg",
    "tile_advice": "use # for a wall and . for floor, or else only 1 and 0",
}  # fmt: skip
TEMPLATES = Path(__file__).parent / "templates"


def source_code(brain: Brain, language: Language, suffix: str = "") -> str:
    need_template(brain._source, brain.scenario, TEMPLATES, language)
    if (neurons := sum(brain.layers[1:-1])) > MOST_NEURONS:
        raise InputError(
            f"{brain._source}: hidden has {neurons} neurons, and a crowd library takes {MOST_NEURONS} "
            "at most; train a smaller brain"
        )
    gains = gains_of(*brain._network.gains.values())._asdict()
    symbols = Symbols(
        language.target(), given={"add_push"}, dropped={"Gains", "Batch"}, fixed=gains, lent={"Mind", "Route"}
    )
    values = translate(entries.__name__, [name for name, _ in getmembers(entries, isfunction)], symbols)
    world = symbols.class_kind(next(it for it in symbols.classes if it.name == "World"))
    values["frees"] = "\n".join(f"free(crowd->{path});" for path in array_fields(world, symbols))  # for C
    values["network"] = unrolled(brain._network, language)
    return filled(TEMPLATES, brain, language, symbols.target, suffix, "Agent, Crowd", values | SIGNS)


def unrolled(network: NeuralNetwork, language: Language) -> str:
    """Statements that work out `along` and `across` from the inputs. Plain loops would be far slower."""
    names, lines = list(map(language.input.format, range(network.topology.layers[0]))), list[str]()
    width, terms = (2, _transforms) if language.transform else (1, _products)
    if language.transform:
        pairs = list(map(language.vector.format, names[::2], names[1::2]))
        names = [f"in{index}" for index in range(len(pairs))]
        lines += map(language.local.format, names, pairs)
    activations = language.vector_activations or language.activations
    layers = zip(network.matrices, network.topology.activations, network.topology.layers, strict=False)
    for layer, (matrix, activation, inputs) in enumerate(layers, 1):
        rows = np.column_stack([matrix[:, :inputs], -matrix[:, inputs:].sum(axis=1)])  # a bias's input is -1
        outputs = [f"h{layer}_{index}" for index in range(0, len(rows), width)]
        if layer == len(network.matrices):
            outputs = ["push"] if language.transform else ["along", "across"]
        elif language.layer:
            lines.append(_loop(f"h{layer}", rows, names, activations[activation], language))
            names = [f"h{layer}[{index}]" for index in range(len(rows))]
            continue
        for name, first in zip(outputs, range(0, len(rows), width), strict=True):
            lines.append(_sum(terms(rows[first : first + width], names, language), language))
            lines.append(language.local.format(name, activations[activation]))
        names = outputs
    return "\n".join(lines)


def _sum(terms: Iterable[str], language: Language) -> str:
    """Returns a statement that sums signed terms into x. A ~ stands for a space at which no line may end."""
    total = " ".join(term.replace(" ", "~") for term in terms).removeprefix("+~")
    statement = language.sum.replace(" ", "~").format(total)
    return fill(statement, WIDTH, subsequent_indent=INDENT, break_long_words=False).replace("~", " ")


def _loop(name: str, rows: Floats, names: list[str], activation: str, language: Language) -> str:
    """Writes a layer as a loop over a table. Its neurons are padded to a multiple of 4, so it vectorises."""
    table = np.pad(rows.T, [(0, 0), (0, -len(rows) % 4)])
    text = "\n".join(fill(f"{{{language.numbers(row)}}},", WIDTH, subsequent_indent=" ") for row in table)
    total = _sum((f"+ {name}_weights[{k}][n]{factor}" for k, factor in enumerate(_factors(names))), language)
    return language.layer.format(
        name=name,
        size=table.shape[1],
        rows=indent(text, INDENT),
        sum=indent(total, INDENT),
        activation=activation,
    )


def _factors(names: list[str]) -> list[str]:
    return [*(f" * {name}" for name in names), ""]


def _products(rows: Floats, names: list[str], language: Language) -> Iterator[str]:
    """The terms of one neuron's sum. Its row holds the weights, and then a constant to add."""
    for weight, factor in zip(rows[0], _factors(names), strict=True):
        yield f"{'-' if weight < 0 else '+'} {language.numbers([abs(weight)])}{factor}"


def _transforms(rows: Floats, names: list[str], language: Language) -> Iterator[str]:
    """The terms of two neurons' sums at once. Each term is a 2 x 2 matrix times a vector of two inputs."""
    padded = np.zeros((2, 2 * len(names) + 1))
    padded[: len(rows), : rows.shape[1] - 1], padded[: len(rows), -1] = rows[:, :-1], rows[:, -1]
    columns = [language.vector.format(*(language.numbers([it]) for it in column)) for column in padded.T]
    for index, name in enumerate(names):
        yield f"+ {language.transform.format(*columns[2 * index : 2 * index + 2])} * {name}"
    yield f"+ {columns[-1]}"
