"""The table of scenarios. Each is imported only when it is named, and no other part of the core names one."""

import sys
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from importlib import import_module
from importlib.util import find_spec
from os import PathLike
from pkgutil import resolve_name
from reprlib import repr as short_repr
from types import ModuleType
from typing import Any

from ufo_evo.errors import InputError
from ufo_evo.scenario import Scenario
from ufo_evo.settings import Layer, Settings, in_any_case, last_to_give, sources_of

SCENARIOS = {
    "classic": "ufo_evo.scenarios.classic.world:Classic",
    "sandbox": "ufo_evo.scenarios.sandbox:Sandbox",
    "hunt": "ufo_evo.scenarios.hunt:Hunt",
    "course": "ufo_evo.scenarios.course.world:Course",
    "crowd": "ufo_evo.scenarios.crowd.scenario:Crowd",
    "seek": "ufo_evo.scenarios.seek.world:Seek",
    "traffic": "ufo_evo.scenarios.traffic.world:Traffic",
}
"""Where to find each one's class, which is a `Scenario` or an `OwnWorld`."""

DEFAULT, AFTER_DEFAULT = "classic", "sandbox"  # The window invites a newcomer from the one to the other.
FOR_PLAY, FOR_MAPS = "hunt", "crowd"  # The window goes to these from a scenario with no game, or no map.
IN_TOP_BAR = 4  # The window shows this many, and the rest under "more".
HOME_OF_BASELINE = {"orca": "traffic"}  # Several scenarios have this baseline, but the default does not.

OWN, GYM = "own.", "gym:"
LOADERS = {OWN: "ufo_evo.scenarios.own.loading:own_world", GYM: "ufo_evo.scenarios.gym.world:gym_task"}
"""The functions that load a world from outside, by how the names of such worlds begin."""

LOADED: dict[str, type[Scenario]] = {}
"""The worlds from outside that the user has named. A name in a file is looked up here, and never loaded."""

MAX_FLEET_GENES = 100_000_000
MAX_CMA_GENES = 1000  # CMA-ES keeps, and decomposes, a matrix of genes x genes


class LoadedName(str):
    """A world's name that also carries the world, so that settings, brains and workers get that very one."""

    scenario: type[Scenario]
    loader: tuple[Callable[..., "LoadedName"], tuple[Any, ...]]
    """A function and its arguments, with which another process loads the same world."""
    given = ""
    """What --scenario takes for it, if a command needs that flag."""

    def __reduce__(self) -> tuple[Any, ...]:
        return self.loader


def is_own(value: object) -> bool:
    """Whether `value` is a class or a file, rather than a scenario's name."""
    return isinstance(value, type | PathLike) or (isinstance(value, str) and value.lower().endswith(".py"))


def load_world(given: Any, source: str) -> Any:
    """Loads a file, a class or a task that the user has named, and returns any scenario's name."""
    prefix = GYM if str(given).startswith(GYM) else OWN if is_own(given) else None
    return resolve_name(LOADERS[prefix])(given, source) if prefix else in_any_case(given, SCENARIOS)


def scenario_named(name: object, source: str = "settings") -> type[Scenario]:
    """Looks up a scenario. Settings carry only its name, so a worker process can do the same."""
    if isinstance(name, LoadedName):
        return name.scenario
    if isinstance(name, str) and name in SCENARIOS:
        found = resolve_name(SCENARIOS[name])
        if issubclass(found, Scenario):
            return found
        return resolve_name("ufo_evo.scenarios.own.loading:built_in")(found, name).scenario
    if isinstance(name, str) and name in LOADED:
        return LOADED[name]
    if str(name).startswith(GYM):
        raise InputError(
            f"{source}: scenario {name!r:.80} is a Gymnasium task, which is imported only when you name it; "
            "if you trust it, add --scenario with that name (in Python, scenario=)"
        )
    if is_own(name) or str(name).startswith(OWN):
        raise InputError(
            f"{source}: scenario {name!r:.80} is a user's own world, whose code runs only when you name it; "
            "add --scenario FILE (in Python, scenario=FILE), with the .py file that defines it"
        )
    raise InputError(
        f"{source}: scenario cannot be {short_repr(name)}; use one of {', '.join(SCENARIOS)}, or a .py file, "
        "or gym:ID"
    )


@lru_cache(maxsize=64)
def part_of(scenario: type[Scenario], name: str) -> ModuleType | None:
    """Imports the module `name`, such as "view", from the scenario's folder. None if it has none."""
    for kind in scenario.__mro__[: scenario.__mro__.index(Scenario)]:
        package = sys.modules[kind.__module__].__package__
        if package and find_spec(f"{package}.{name}"):
            return import_module(f"{package}.{name}")
    return None


def scenario_of(settings: Settings) -> type[Scenario]:
    """The scenario of `settings`; in a world with species, that of the chosen one or else the first."""
    return scenario_named(settings.scenario).of_species(settings.species)


def scenario_names() -> list[str]:
    """The built-in scenarios, and then the worlds that the user has loaded."""
    return [*SCENARIOS, *LOADED]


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


def scenario_in(*layers: Layer) -> type[Scenario]:
    """The scenario that the last layer to name one asks for."""
    named = [(values["scenario"], source) for source, values in layers if "scenario" in values]
    return scenario_named(*named[-1]) if named else scenario_named(DEFAULT)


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
