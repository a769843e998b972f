"""A brain as source code. Only numbers and this package's own text reach the output, never a file's text."""

from collections.abc import Iterable
from textwrap import indent

from ufo_evo.errors import InputError
from ufo_evo.export import crowd
from ufo_evo.export.languages import LANGUAGES, Language, notes
from ufo_evo.export.saving import PROMISE, with_checksum
from ufo_evo.network import NeuralNetwork
from ufo_evo.scenarios import make_settings, scenario_named
from ufo_evo.store.brain import Brain, shortest


def source_code(brain: Brain, language: Language, suffix: str = "") -> str:
    """Returns the exported code. `suffix` is the output file's, which may choose a form of module."""
    _check_support(brain, language)
    network, settings = brain._network, make_settings(("the brain", brain._values))
    is_library = language.has_library(brain.scenario)
    common = {
        "notes": language.commented(f"{notes(brain.scenario, tick_rate=settings.tick_rate)}\n{PROMISE}"),
        "exports": language.exports_by_suffix.get(suffix, language.exports).format(
            "Agent, Crowd" if is_library else "steer"
        ),
    }
    if is_library:
        constants, statements = crowd.constants(network), crowd.unrolled(network, language)
        code = language.fill(
            brain.scenario, constants=_constants(constants, language), network=statements, **common
        )
    else:
        code = language.fill(
            "frame",
            name=f"{brain.scenario.capitalize()}Brain",
            constants=_constants(
                scenario_named(brain.scenario).constants(settings) | network.gains, language
            ),
            steer=language.fill(brain.scenario).rstrip(),
            **network_values(network, language),
            **common,
        )
    return with_checksum(code, language)


def need_template(source: str, name: str, language: Language) -> None:
    if not language.supports(name):
        able = "|".join(key for key, other in LANGUAGES.items() if other.supports(name))
        cure = f"use --to {able}" if able else f"add {name}.txt to {language.folder}"
        raise InputError(f"{source}: {name} has no template in {language.title}; {cure}")


def _check_support(brain: Brain, language: Language) -> None:
    need_template(brain._source, brain.scenario, language)
    if language.has_library(brain.scenario) and (neurons := sum(brain.layers[1:-1])) > crowd.MOST_NEURONS:
        raise InputError(
            f"{brain._source}: hidden has {neurons} neurons, and a crowd library takes {crowd.MOST_NEURONS} "
            "at most; train a smaller brain"
        )


def _constants(values: dict[str, float], language: Language) -> str:
    return "\n".join(
        language.constant.format(name.upper(), _numbers([value], language)) for name, value in values.items()
    )


def network_values(network: NeuralNetwork, language: Language) -> dict[str, str]:
    """What a template needs to hold the network as a table."""
    no_bias = [] if network.topology.bias else [0.0]
    layers = (
        "\n".join(language.row.format(_numbers([*neuron, *no_bias], language)) for neuron in matrix)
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


def _numbers(values: Iterable[float], language: Language) -> str:
    return ", ".join(language.number.format(repr(shortest(value))) for value in values)
