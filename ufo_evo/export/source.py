"""A brain as source code. Only numbers and this package's own text reach the output, never a file's text."""

from collections.abc import Iterable
from pathlib import Path
from textwrap import fill, indent

from ufo_evo.errors import InputError
from ufo_evo.export.languages import LANGUAGES, Language, notes
from ufo_evo.export.saving import PROMISE, with_checksum
from ufo_evo.export.translator.program import translate
from ufo_evo.export.translator.symbols import Symbols
from ufo_evo.export.translator.target import FLOAT, Target
from ufo_evo.network import NeuralNetwork
from ufo_evo.registry import make_settings, part_of
from ufo_evo.store.brain import Brain

WIDTH = 108  # of a line of generated code, before its margin


def source_code(brain: Brain, language: Language, suffix: str = "") -> str:
    """Returns the exported code. `suffix` is the output file's, which may choose a form of module.

    It is the translation of `steer` in the scenario's brain.py, unless the scenario has an export.py.
    """
    if own := part_of(brain._scenario, "export"):
        return own.source_code(brain, language, suffix)
    need_template(brain._source, brain.scenario, "frame", language)
    settings, target = make_settings(("the brain", brain._values)), language.target(for_steer=True)
    constants = settings.model_dump(include={*settings.keys_with("flight")}) | brain._network.gains
    dropped = {"NeuralNetwork", "Gains", type(settings).__name__}
    symbols = Symbols(target, given={"run_network"}, dropped=dropped, fixed=constants)
    values = translate(f"{_package_of(brain)}.brain", ["steer"], symbols, public=True)
    return filled("frame", brain, language, target, suffix, "steer", values)


def filled(
    template: str | Path, brain: Brain, language: Language, target: Target, suffix: str, exports: str,
    values: dict[str, str],
) -> str:  # fmt: skip
    """`template` with `values`, the notes and the network in place. `exports` are its public names."""
    header = notes(_package_of(brain), tick_rate=brain._values["tick_rate"])
    code = language.fill(
        template,
        notes=language.commented(f"{header}\n{PROMISE}"),
        exports=language.exports_by_suffix.get(suffix, language.exports).format(exports),
        name=f"{brain.scenario.capitalize()}Brain",
        **network_values(brain._network, language),
        **_input_values(brain.layers[0], language, target),
        **values,
    )
    return with_checksum(code, language)


def _package_of(brain: Brain) -> str:
    return brain._scenario.__module__.rpartition(".")[0]


def need_template(source: str, name: str, template: str | Path, language: Language) -> None:
    if not language.path_of(template).is_file():
        able = "|".join(key for key, other in LANGUAGES.items() if other.path_of(template).is_file())
        raise InputError(f"{source}: {name} has no template in {language.title}; use --to {able}")


def _input_values(count: int, language: Language, target: Target) -> dict[str, str]:
    """The parameters of a function that takes the network's inputs, and statements that store them."""
    parameters = (target.form("parameter", f"i{index}", type=target.type(FLOAT)) for index in range(count))
    stores = map(language.store.format, range(count))
    return {"parameters": _in_lines(parameters, ", "), "stores": _in_lines(stores, " ")}


def _in_lines(items: Iterable[str], separator: str) -> str:
    """Breaks lines only between items."""
    return fill(separator.join(item.replace(" ", "~") for item in items), WIDTH).replace("~", " ")


def network_values(network: NeuralNetwork, language: Language) -> dict[str, str]:
    """What a template needs to hold the network as a table."""
    no_bias = [] if network.topology.bias else [0.0]
    layers = (
        "\n".join(language.row.format(language.numbers([*neuron, *no_bias])) for neuron in matrix)
        for matrix in network.matrices
    )
    sizes = network.topology.layers
    return {
        "weights": "\n".join(language.matrix.format(indent(rows, "    ")) for rows in layers),
        "hidden_activation": language.activations[network.topology.activation],
        "output_activation": language.activations[network.topology.output_activation],
        "inputs": str(sizes[0]),
        "outputs": str(sizes[-1]),
        "sizes": ", ".join(map(str, sizes)),
        "widest": str(max(sizes[1:])),
    }
