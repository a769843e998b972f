"""What a user's class declares, sorted by species."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from ufo_evo.own.base import OwnWorld
from ufo_evo.own.blocks import WALL_BLOCKS
from ufo_evo.own.needs import declared, names_used
from ufo_evo.own.outside import ATTRIBUTE
from ufo_evo.scenario import Measure

PER_MINUTE = "per minute"


class Species(NamedTuple):
    inputs: tuple[str, ...]
    unit: str
    settings: dict[str, Any]
    """Only those that are its own."""
    units: dict[str, str]
    """Of its measures."""
    baselines: dict[str, Callable[..., Any]]

    @property
    def measures(self) -> dict[str, Measure]:
        """By the name of the counter behind each."""
        measures = {}
        for name, unit in self.units.items():
            key, label = name.replace(" ", "_"), name.replace("_", " ").capitalize()
            if unit == PER_MINUTE:
                measures[name] = Measure(f"{key}_per_minute", f"{label} {unit}", 1)
            else:
                measures[name] = Measure(key, f"{label}, {unit}".removesuffix(", "), 2, per="lives")
        return measures


class Declared:
    def __init__(self, kind: type[OwnWorld]) -> None:
        self.kind = kind
        self.counts: dict[str, int] = dict(declared(kind, "species"))
        self.is_continuous: bool = declared(kind, "continuous")
        self.settings = self._shared(_with_lists(kind.settings))
        self.parameters: dict[str, Any] = {
            name: value
            for name, value in declared(kind, "parameters").items()
            if type(value) in (bool, int, float, str) and str(name).isidentifier()
        }
        self.species = {name: self._species(kind, name) for name in self.counts or [""]}
        """A world without species has one, named ""."""
        self.counter_names = tuple({name: None for one in self.species.values() for name in one.units})
        self.goals: dict[str, tuple[str, float]] = dict(declared(kind, "goals"))
        self.has_map = "map" in self.settings or _calls_a_wall_block(kind)
        self.has_player = kind.player is not OwnWorld.player

    def _species(self, kind: type[OwnWorld], name: str) -> Species:
        def entries(attribute: str) -> dict[str, Any]:
            values = declared(kind, attribute)
            return self._shared(values) | values.get(name, {})

        inputs = kind.inputs[name] if isinstance(kind.inputs, Mapping) else kind.inputs
        unit = kind.unit if isinstance(kind.unit, str) else kind.unit[name]
        settings = _with_lists(kind.settings.get(name, {}))
        return Species(tuple(inputs), unit, settings, entries("measures"), entries("baselines"))

    def _shared(self, values: Mapping[str, Any]) -> dict[str, Any]:
        return {key: value for key, value in values.items() if key not in self.counts}


def _calls_a_wall_block(kind: type[OwnWorld]) -> bool:
    called = WALL_BLOCKS & names_used(kind, ATTRIBUTE) - names_used(kind, ("STORE_ATTR",))
    return any(getattr(kind, name) is getattr(OwnWorld, name) for name in called)


def _with_lists(values: Mapping[str, Any]) -> dict[str, Any]:
    return {key: list(value) if isinstance(value, tuple) else value for key, value in values.items()}
