"""A crowd library: the translated rules, and the network as straight-line code."""

from textwrap import wrap

from ufo_evo.export.languages import Language
from ufo_evo.export.translator.program import array_fields, translate
from ufo_evo.export.translator.symbols import Symbols
from ufo_evo.network import Floats, NeuralNetwork
from ufo_evo.scenarios.crowd import brain
from ufo_evo.store.brain import shortest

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
    names, lines = list(map(language.input.format, range(len(brain.INPUTS)))), []
    width = len(language.parts) or 1
    layers = zip(network.matrices, network.topology.activations, strict=True)
    for layer, (matrix, activation) in enumerate(layers, 1):
        is_last = layer == len(network.matrices)
        outputs = ["along", "across"] if is_last else [f"h{layer}_{index}" for index in range(len(matrix))]
        for first in range(0, len(matrix), width):
            lines += _weighted_sum(matrix[first : first + width], names, language)
            if language.parts:
                lines.append(language.local.format(sums := f"sums{layer}_{first}", "x"))
            for place, name in enumerate(outputs[first : first + width]):
                if language.parts:
                    lines.append(language.sum.format(f"{sums}.{language.parts[place]}"))
                lines.append(language.local.format(name, language.activations[activation]))
        names = outputs
    return "\n".join(lines)


def _weighted_sum(rows: Floats, names: list[str], language: Language) -> list[str]:
    """Gives x one neuron's sum, or a vector of several. A ~ stands for a space at which no line may end."""

    def number(weight: float) -> str:
        return language.number.format(repr(shortest(weight)))

    def term(weights: Floats) -> str:
        if language.parts:
            padded = [*weights, *[0.0] * len(language.parts)][: len(language.parts)]
            return "+~" + language.vector.format(",~".join(map(number, padded)))
        return f"{'-' if weights[0] < 0 else '+'}~{number(abs(weights[0]))}"

    terms = [f"{term(weights)}~*~{name}" for weights, name in zip(rows.T, names, strict=False)]
    terms += [term(-biases) for biases in rows.T[len(names) :]]  # their input is -1
    statement = language.sum.format(" ".join(terms).removeprefix("+~"))
    lines = wrap(statement, WIDTH, subsequent_indent=" " * 4, break_on_hyphens=False)
    return [line.replace("~", " ") for line in lines]
