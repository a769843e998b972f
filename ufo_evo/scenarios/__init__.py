"""The scenarios by name, and settings for whichever one is asked for."""

from collections.abc import Mapping, Sequence
from reprlib import repr as short_repr
from typing import Any

from ufo_evo.errors import InputError
from ufo_evo.scenarios.base import Scenario
from ufo_evo.scenarios.classic import Classic
from ufo_evo.scenarios.course import Course
from ufo_evo.scenarios.crowd import Crowd
from ufo_evo.scenarios.gym import is_gym
from ufo_evo.scenarios.hunt import Hunt
from ufo_evo.scenarios.mapped import MapSettings
from ufo_evo.scenarios.own.loading import NAMED, PREFIX, OwnName, built_in, is_own
from ufo_evo.scenarios.seek import Seek
from ufo_evo.scenarios.traffic import Traffic
from ufo_evo.settings import Layer, Settings, last_to_give, sources_of

SCENARIOS: dict[str, type[Scenario]] = {
    "classic": Classic,
    "hunt": built_in(Hunt, "hunt"),
    "course": Course,
    "crowd": Crowd,
    "seek": Seek,
    "traffic": Traffic,
}
MAX_FLEET_GENES = 100_000_000
MAX_CMA_GENES = 1000  # CMA-ES keeps, and decomposes, a matrix of genes x genes


def scenario_named(name: object, source: str = "settings") -> type[Scenario]:
    """Looks up a scenario. Settings carry only its name, so a worker process can do the same."""
    if isinstance(name, OwnName):
        return name.scenario
    if isinstance(name, str) and (scenario := known_scenarios().get(name)):
        return scenario
    if is_gym(name):
        raise InputError(
            f"{source}: scenario {name!r:.80} is a Gymnasium task, which is imported only when you name it; "
            "if you trust it, add --scenario with that name (in Python, scenario=)"
        )
    if is_own(name) or str(name).startswith(PREFIX):
        raise InputError(
            f"{source}: scenario {name!r:.80} is a user's own world, whose code runs only when you name it; "
            "add --scenario FILE (in Python, scenario=FILE), with the .py file that defines it"
        )
    raise InputError(
        f"{source}: scenario cannot be {short_repr(name)}; use one of {', '.join(SCENARIOS)}, or a .py file, "
        "or gym:ID"
    )


def scenario_of(settings: Settings) -> type[Scenario]:
    """The scenario of `settings`; in a world with species, that of the chosen one or else the first."""
    return scenario_named(settings.scenario).of_species(settings.species)


def known_scenarios() -> dict[str, type[Scenario]]:
    """Returns the built-in scenarios and the user's loaded worlds, by name."""
    return {**SCENARIOS, **NAMED}


def refuse_other_labels(
    source: str,
    name: str,
    species: str,
    inputs: Sequence[str],
    outputs: Sequence[str],
    values: Mapping[str, Any],
) -> None:
    """Raises if a user's world has changed its inputs or outputs since `source` was evolved in it.

    `values` are the settings that it was evolved with.
    """
    scenario = scenario_named(name)
    if species not in (names := scenario.settings_class.all_species or ("",)):
        refuse_change(source, name, "species", [species] if species else [], [*filter(None, names)])
    if (scenario := scenario.of_species(species)).code_digest:
        refuse_change(source, name, "inputs", [*inputs], [*scenario.inputs_for(values)])
        refuse_change(source, name, "outputs", [*outputs], [*scenario.outputs])


def refuse_change(source: str, name: str, key: str, then: object, now: object) -> None:
    if then != now:
        raise InputError(
            f"{source}: it was evolved with the {key} {then!r:.200}, and {name} now has {now!r:.200}; "
            "put those back, or start a new run"
        )


def mapped_scenarios() -> list[str]:
    return [name for name, one in known_scenarios().items() if issubclass(one.settings_class, MapSettings)]


def scenario_in(*layers: Layer) -> type[Scenario]:
    """The scenario that the last layer to name one asks for."""
    named = [(values["scenario"], source) for source, values in layers if "scenario" in values]
    return scenario_named(*named[-1]) if named else scenario_named(Settings.default("scenario"))


def make_settings(*layers: Layer) -> Settings:
    """Validated settings from `layers`, later ones winning."""
    scenario = scenario_in(*layers)
    settings = scenario.settings_class.from_layers(*layers)
    if settings.optimizer == "cma":
        settings.need_one_species(f"{sources_of(layers)}: optimizer cma")
    genes = scenario_of(settings).topology_for(settings).size
    most = MAX_CMA_GENES if settings.optimizer == "cma" else MAX_FLEET_GENES
    most = min(most, MAX_FLEET_GENES // settings.population)
    if genes > most:
        raise InputError(
            f"{sources_of(layers)}: hidden gives {genes:,} weights, and the limit for this population and "
            f"optimizer is {most:,}; use fewer neurons"
        )
    later = settings.model_copy(update={"changes": []})
    for change in settings.changes:
        later = later.after(change, f"{last_to_give('changes', layers)[0]}: changes")
    return settings
