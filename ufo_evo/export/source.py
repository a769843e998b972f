"""A brain as source code. Only numbers and this package's own text reach the output, never a file's text."""

from collections.abc import Iterable
from textwrap import fill, indent

from ufo_evo.errors import InputError
from ufo_evo.export import crowd
from ufo_evo.export.languages import LANGUAGES, Language, notes
from ufo_evo.export.saving import PROMISE, with_checksum
from ufo_evo.export.translator.program import translate
from ufo_evo.export.translator.symbols import Symbols
from ufo_evo.export.translator.target import FLOAT, Target
from ufo_evo.network import NeuralNetwork
from ufo_evo.scenarios import make_settings
from ufo_evo.scenarios.crowd import Crowd
from ufo_evo.settings import Settings
from ufo_evo.store.brain import Brain


def source_code(brain: Brain, language: Language, suffix: str = "") -> str:
    """Returns the exported code. `suffix` is the output file's, which may choose a form of module."""
    is_crowd = brain._scenario is Crowd
    template = "crowd" if is_crowd else "frame"
    need_template(brain._source, brain.scenario, template, language)
    if is_crowd and (neurons := sum(brain.layers[1:-1])) > crowd.MOST_NEURONS:
        raise InputError(
            f"{brain._source}: hidden has {neurons} neurons, and a crowd library takes {crowd.MOST_NEURONS} "
            "at most; train a smaller brain"
        )
    network, settings = brain._network, make_settings(("the brain", brain._values))
    code = language.fill(
        template,
        notes=language.commented(f"{notes(brain.scenario, tick_rate=settings.tick_rate)}\n{PROMISE}"),
        exports=language.exports_by_suffix.get(suffix, language.exports).format(
            "Agent, Crowd" if is_crowd else "steer"
        ),
        name=f"{brain.scenario.capitalize()}Brain",
        **network_values(network, language),
        **_input_values(brain.layers[0], language, language.target(for_steer=not is_crowd)),
        **crowd.library_values(network, language) if is_crowd else _steer_values(network, settings, language),
    )
    return with_checksum(code, language)


def need_template(source: str, name: str, template: str, language: Language) -> None:
    if not language.supports(template):
        able = "|".join(key for key, other in LANGUAGES.items() if other.supports(template))
        raise InputError(f"{source}: {name} has no template in {language.title}; use --to {able}")


def _steer_values(network: NeuralNetwork, settings: Settings, language: Language) -> dict[str, str]:
    """The translation of the scenario's `steer`, in which the settings and the gains are constants."""
    symbols = Symbols(
        language.target(for_steer=True),
        given={"run_network"},
        dropped={"NeuralNetwork", "Gains", type(settings).__name__},
        fixed={key: getattr(settings, key) for key in settings.keys_with("flight")} | network.gains,
    )
    return translate(f"ufo_evo.scenarios.{settings.scenario}.brain", ["steer"], symbols, public=True)


def _input_values(count: int, language: Language, target: Target) -> dict[str, str]:
    """The parameters of a function that takes the network's inputs, and statements that store them."""
    parameters = (target.form("parameter", f"i{index}", type=target.type(FLOAT)) for index in range(count))
    stores = map(language.store.format, range(count))
    return {"parameters": _in_lines(parameters, ", "), "stores": _in_lines(stores, " ")}


def _in_lines(items: Iterable[str], separator: str) -> str:
    """Breaks lines only between items."""
    return fill(separator.join(item.replace(" ", "~") for item in items), crowd.WIDTH).replace("~", " ")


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
