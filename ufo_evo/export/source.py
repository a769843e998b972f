"""Turns a brain into source code. Text from a brain file appears only as quoted labels in comments."""

import json
import re
from collections.abc import Iterable, Sequence
from importlib import import_module
from pathlib import Path
from textwrap import fill, indent

import numpy as np

from ufo_evo.errors import InputError
from ufo_evo.export.languages import LANGUAGES, Language, notes
from ufo_evo.export.saving import PROMISE, with_checksum
from ufo_evo.export.translator.program import translate
from ufo_evo.export.translator.symbols import Symbols
from ufo_evo.export.translator.target import FLOAT, Target
from ufo_evo.network import NeuralNetwork, Topology, trait_from
from ufo_evo.registry import GYM, LOADERS, OWN, SCENARIOS, make_settings, part_of, scenario_named
from ufo_evo.settings import Activation, Settings
from ufo_evo.store.brain import CURE, Brain, BrainFile, read_brain

OWN_PACKAGE = LOADERS[OWN].rpartition(".")[0]
WIDTH = 108  # of a line of generated code, before its margin


def source_code(brain: Brain, language: Language, suffix: str = "") -> str:
    """Returns the exported code. `suffix` is the output file's, which may choose a form of module.

    The code is a translation of `steer` in the scenario's brain.py, unless the scenario has an export.py.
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
    """Returns a built-in scenario's export. `values` is its translated code, `exports` its public names."""
    header = notes(_package_of(brain), tick_rate=brain._values["tick_rate"])
    inputs = range(brain.layers[0])
    parameters = (target.form("parameter", f"i{index}", type=target.type(FLOAT)) for index in inputs)
    own = {
        "name": f"{brain.scenario.capitalize()}Brain",
        "exports": language.exports_by_suffix.get(suffix, language.exports).format(exports),
        "parameters": _in_lines(parameters, ", "),  # of a function that takes the network's inputs
        "stores": _in_lines(map(language.store.format, inputs), " "),  # which copy those into an array
    }
    return whole_file(template, header, brain._network, language, values | own)


def _package_of(brain: Brain) -> str:
    return brain._scenario.__module__.rpartition(".")[0]


def need_template(source: str, name: str, template: str | Path, language: Language) -> None:
    if not language.path_of(template).is_file():
        able = "|".join(key for key, other in LANGUAGES.items() if other.path_of(template).is_file())
        raise InputError(f"{source}: {name} has no template in {language.title}; use --to {able}")


def _in_lines(items: Iterable[str], separator: str) -> str:
    """Joins `items`, and wraps the result without breaking any of them."""
    return fill(separator.join(item.replace(" ", "~") for item in items), WIDTH).replace("~", " ")


def whole_file(
    template: str | Path, header: str, network: NeuralNetwork, language: Language, values: dict[str, str]
) -> str:
    """Fills `template` with the header, the network as a table and `values`, and adds the checksum."""
    no_bias = [] if network.topology.bias else [0.0]
    layers = (
        "\n".join(language.row.format(language.numbers([*neuron, *no_bias])) for neuron in matrix)
        for matrix in network.matrices
    )
    sizes = network.topology.layers
    code = language.fill(
        template,
        notes=language.commented(f"{header}\n{PROMISE}"),
        weights="\n".join(language.matrix.format(indent(rows, "    ")) for rows in layers),
        hidden_activation=language.activations[network.topology.activation],
        output_activation=language.activations[network.topology.output_activation],
        inputs=str(sizes[0]),
        outputs=str(sizes[-1]),
        sizes=", ".join(map(str, sizes)),
        widest=str(max(sizes[1:])),
        **values,
    )
    return with_checksum(code, language)


def only_thinks(scenario: str) -> bool:
    """Whether `scenario` exports only its network, because its sensing code cannot be translated."""
    if scenario.startswith(tuple(LOADERS)):
        return True
    return scenario in SCENARIOS and not part_of(scenario_named(scenario), "brain")


def think_code(path: Path, file: BrainFile, language: Language, suffix: str = "") -> str:
    """Exports just the network, as `think(inputs)`, or instincts. The world's own code is never run."""
    if file.instincts:
        return import_module(f"{OWN_PACKAGE}.export_instincts").steer_code(path, file, language, suffix)
    need_template(str(path), "think", "think", language)
    values, rate = names_of(file), file.settings.get("tick_rate")
    header = notes(
        LOADERS[GYM if file.scenario.startswith(GYM) else OWN].rpartition(".")[0],
        world=inert(file.scenario) + (f", species {inert(file.species)}" if file.species else ""),
        tick=f" (1/{rate} s)" if type(rate) is int else "",
        inputs=_listed(file.inputs),
        outputs=_listed(file.outputs),
    )
    if file.gains:
        traits = (f"    {inert(name)}: {trait_from(gene):.3f}" for name, gene in file.gains.items())
        header += "\n".join(["\nIts inherited traits are these factors:", *traits])
    values["exports"] = language.think_exports.get(suffix, language.think_exports.get("", "")).format(
        values["name"]
    )
    return whole_file("think", header, network_in(path, file), language, values)


def network_in(path: Path, file: BrainFile) -> NeuralNetwork:
    if file.scenario in SCENARIOS:
        return read_brain(path)._network
    shape = Settings.from_layers((str(path), {"hidden": file.layers[1:-1], "activation": file.activation}))
    output: Activation = "none" if file.instincts else "tanh"
    topology = Topology(
        tuple(file.layers), shape.activation, output, file.bias, instincts=tuple(file.instincts)
    )
    rows = [(len(layer), *{len(neuron) for neuron in layer}) for layer in file.weights]
    for key, fits in [
        ("inputs", len(file.inputs) == file.layers[0] > 0),
        ("outputs", len(file.outputs) == file.layers[-1] > 0),
        ("weights", rows == topology.matrix_shapes),
    ]:
        if not fits:
            raise InputError(f"{path}: its {key} do not fit a brain of {topology}; {CURE}")
    genes = [weight for layer in file.weights for neuron in layer for weight in neuron]
    return NeuralNetwork(topology, np.array(genes, np.float32))


def names_of(file: BrainFile) -> dict[str, str]:
    """Three forms of the brain's name, valid in any language. A non-ASCII letter becomes its code point."""
    text = f"{file.scenario.removeprefix(OWN).removeprefix(GYM)} {file.species} brain"
    words = re.findall("[A-Za-z0-9]+", re.sub(r"[^\0-\x7f]", lambda letter: f"u{ord(letter[0]):x}", text))
    words = ["own", *words] if words[0][0].isdigit() else words
    name, prefix = "".join(word[0].upper() + word[1:] for word in words), "_".join(words)
    return {"name": name, "prefix": prefix.lower(), "macro": prefix.upper()}


def _listed(labels: Sequence[str]) -> str:
    return "\n".join(f"    {inert(label)}" for label in labels)


def inert(text: str) -> str:
    """Quotes `text` so that it cannot break out of a comment, or extend one by ending in a backslash."""
    escaped = "".join(json.dumps(letter, ensure_ascii=not letter.isprintable())[1:-1] for letter in text)
    return '"' + re.sub("(?<=[*?<])/", r"\\/", escaped) + '"'  # defuses */, ??/ and </script>
