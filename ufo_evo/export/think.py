"""An own world's brain as `think(inputs)`, from its file alone: the world's code is never run."""

import json
import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ufo_evo.errors import InputError
from ufo_evo.export.languages import Language, notes
from ufo_evo.export.saving import PROMISE, with_checksum
from ufo_evo.export.source import need_template, network_values
from ufo_evo.network import NeuralNetwork, Topology
from ufo_evo.registry import GYM, LOADERS, OWN, SCENARIOS, part_of, scenario_named
from ufo_evo.settings import Settings
from ufo_evo.store.brain import CURE, BrainFile, read_brain


def only_thinks(scenario: str) -> bool:
    """Whether the senses of `scenario` are code that cannot be translated."""
    if scenario.startswith(tuple(LOADERS)):
        return True
    return scenario in SCENARIOS and not part_of(scenario_named(scenario), "brain")


def think_code(path: Path, file: BrainFile, language: Language, suffix: str = "") -> str:
    need_template(str(path), "think", "think", language)
    words, rate = _words(file), file.settings.get("tick_rate")
    name = "".join(word[0].upper() + word[1:] for word in words)
    header = notes(
        LOADERS[GYM if file.scenario.startswith(GYM) else OWN].rpartition(".")[0],
        world=_inert(file.scenario) + (f", species {_inert(file.species)}" if file.species else ""),
        tick=f" (1/{rate} s)" if type(rate) is int else "",
        inputs=_listed(file.inputs),
        outputs=_listed(file.outputs),
    )
    code = language.fill(
        "think",
        notes=language.commented(f"{header}\n{PROMISE}"),
        name=name,
        prefix="_".join(words).lower(),
        macro="_".join(words).upper(),
        exports=language.think_exports.get(suffix, language.think_exports.get("", "")).format(name),
        **network_values(_network(path, file), language),
    )
    return with_checksum(code, language)


def _network(path: Path, file: BrainFile) -> NeuralNetwork:
    if file.scenario in SCENARIOS:
        return read_brain(path)._network
    shape = Settings.from_layers((str(path), {"hidden": file.layers[1:-1], "activation": file.activation}))
    topology = Topology(tuple(file.layers), shape.activation, "tanh", file.bias)
    rows = [(len(layer), *{len(neuron) for neuron in layer}) for layer in file.weights]
    for key, fits in [
        ("inputs", len(file.inputs) == file.layers[0] > 0),
        ("outputs", len(file.outputs) == file.layers[-1] > 0),
        ("gains", not file.gains),
        ("weights", rows == topology.matrix_shapes),
    ]:
        if not fits:
            raise InputError(f"{path}: its {key} do not fit a brain of {topology}; {CURE}")
    genes = [weight for layer in file.weights for neuron in layer for weight in neuron]
    return NeuralNetwork(topology, np.array(genes, np.float32))


def _words(file: BrainFile) -> list[str]:
    """The parts of a name that any language takes. A letter beyond ASCII becomes its code point."""
    text = f"{file.scenario.removeprefix(OWN).removeprefix(GYM)} {file.species} brain"
    words = re.findall("[A-Za-z0-9]+", re.sub(r"[^\0-\x7f]", lambda letter: f"u{ord(letter[0]):x}", text))
    return ["own", *words] if words[0][0].isdigit() else words


def _listed(labels: Sequence[str]) -> str:
    return "\n".join(f"    {_inert(label)}" for label in labels)


def _inert(text: str) -> str:
    """`text` as a JSON string on one line. The quote keeps a backslash from joining the next line to it."""
    escaped = "".join(json.dumps(letter, ensure_ascii=not letter.isprintable())[1:-1] for letter in text)
    return '"' + re.sub("(?<=[*?<])/", r"\\/", escaped) + '"'  # for */, a trigraph and </script>
