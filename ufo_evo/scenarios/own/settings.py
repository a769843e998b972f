"""The settings of a user's world, including its parameters and the settings of each species."""

import sys
from collections.abc import Callable, Mapping
from math import ceil, inf, sqrt
from pathlib import Path
from typing import Any, ClassVar, Self

from pydantic import ValidationError, create_model, field_validator

from ufo_evo.errors import InputError
from ufo_evo.maps.fit import check_unfinished
from ufo_evo.maps.formats import find_map
from ufo_evo.maps.grid import Drawing
from ufo_evo.scenarios.own.base import OwnWorld
from ufo_evo.scenarios.own.declarations import Parameter
from ufo_evo.scenarios.own.live_settings import LiveSettings, feature_fields, other_changes, parameter_fields
from ufo_evo.scenarios.own.rules import Rules
from ufo_evo.settings import Change, Layer, Role, Settings, choice, last_to_give, setting
from ufo_evo.world.mapped import CELL, MapSettings
from ufo_evo.world.pilots import Opponent

ALWAYS_BY_SPECIES = ("population", "hidden", "activation")
MAY_BE_BY_SPECIES = (
    *ALWAYS_BY_SPECIES, "life_seconds", "weight_range", "pool_size", "selection", "tournament_size",
    "crossover", "mutation", "mutation_chance", "mutation_rate", "mutation_sigma",
)  # fmt: skip
RESERVED = ("brain", "format_version", "map")  # keys that mean something else in a settings file
NO_NETWORK = "holds no brain for this world; remove it, and give the pilot a brain file"
NAME_IS_TAKEN = "has the name of a setting; give it another"
# With no hidden neurons, a weight means the same in every brain, so two parents can be blended.
INSTINCT_DEFAULTS = {
    "hidden": [], "weight_range": 2.0, "crossover": "blend", "mutation_rate": 0.45, "mutation_sigma": 0.2,
}  # fmt: skip
SURVIVAL_DEFAULTS = {
    "life_seconds": 3600.0, "living_in_pool": True, "retire_seconds": 5.0, "pool_size": 40,
    "tournament_size": 6, "trial_seconds": 30.0,
}  # fmt: skip


class NamedSettings(Settings):
    """The settings of a loaded world. They keep its `LoadedName` when they are copied or pickled."""

    defaults: ClassVar[dict[str, Any]] = {
        "population": 60, "hidden": [6], "activation": "tanh", "pool_size": 10, "selection": "tournament",
        "mutation": "gaussian", "mutation_chance": 1.0, "validation_rounds": 8,
    }  # fmt: skip

    @field_validator("scenario")
    @classmethod
    def _with_its_world(cls, name: str) -> str:
        """Keeps the `LoadedName`, which pydantic would turn into a plain string."""
        return cls.defaults["scenario"]

    def model_dump(self, **options: Any) -> dict[str, Any]:
        values = super().model_dump(**options)
        return values | {"scenario": self.scenario} if "scenario" in values else values

    def __reduce__(self) -> tuple[Any, ...]:
        return _settings_from, (self.model_dump(),)


class OwnSettings(NamedSettings, LiveSettings):
    """In a world with species, each key in `by_species` mirrors the setting `<species>_<key>`.

    That is for the chosen species. If none is chosen it is for the first, but `population` is the total.
    """

    defaults: ClassVar[dict[str, Any]] = NamedSettings.defaults | {"lives_per_brain": 2}
    written_pilots: ClassVar[Mapping[str, tuple[str, ...]]] = {}
    """The baselines that can fly each species as an opponent."""

    life_seconds: float = setting(10.0, "The longest life", 0.1, 3600)

    @classmethod
    def from_layers(cls, *layers: Layer) -> Self:
        if not cls.all_species:
            return super().from_layers(*layers)
        chosen, known = last_to_give("species", layers)[1].get("species", ""), dict(cls.defaults)
        spread = []
        for source, values in layers:
            spread.append((source, cls._spread(values, chosen, known)))
            known |= spread[-1][1]
        settings = super().from_layers(*spread)
        own = {key: getattr(settings, f"{chosen or cls.all_species[0]}_{key}") for key in cls.by_species}
        if not chosen:
            own["population"] = sum(settings.counts.values())
        return settings.model_copy(update=own)

    @classmethod
    def _spread(cls, values: Mapping[str, Any], chosen: object, known: Mapping[str, Any]) -> dict[str, Any]:
        """Copies each shared key to the `chosen` species, or to all. `population` scales every species."""
        names = [name for name in cls.all_species if name == chosen] or cls.all_species
        spread = {f"{name}_{key}": values[key] for key in cls.by_species if key in values for name in names}
        counts = {key: known.get(key, 1) for key in (f"{name}_population" for name in cls.all_species)}
        if all(type(count) is int and count > 0 for count in (values.get("population"), *counts.values())):
            growth = values["population"] / sum(counts[f"{name}_population"] for name in names)
            spread |= {key: max(round(count * growth), 1) for key, count in counts.items()}
        return spread | dict(values)

    def replace(self, source: str = "settings", /, **values: Any) -> Self:
        if self.all_species:
            values = self._spread(values, values.get("species", self.species), vars(self))
        return super().replace(source, **values)

    def after(self, change: Change, source: str = "settings") -> Self:
        if change.key in self.by_species:  # It goes to all species, as each holds the others' settings too.
            return self.replace(source, **self._spread({change.key: change.value}, "", {}))
        return super().after(change, source)

    def saved_opponent(self, species: str) -> Opponent | None:
        """The brain that flies `species` as an opponent, unless a baseline does."""
        if getattr(self, f"{species}_pilot") in self.written_pilots[species]:
            return None
        try:
            return Opponent.model_validate_json(getattr(self, f"{species}_pilot_network"))
        except ValidationError:
            raise InputError(f"settings: {species}_pilot_network {NO_NETWORK}") from None

    @property
    def counts(self) -> dict[str, int]:
        counts = {name: getattr(self, f"{name}_population") for name in self.all_species}
        return counts or {"": self.population}

    def life_ticks(self, species: str) -> int:
        return max(self.ticks(getattr(self, f"{species}_life_seconds", self.life_seconds)), 1)

    @property
    def generation_ticks(self) -> int:
        return self.life_ticks(self.species)


def _settings_from(values: dict[str, Any]) -> Settings:
    return values["scenario"].scenario.settings_class.model_validate(values)


class OwnMapSettings(OwnSettings, MapSettings):
    """UFOs pass through each other unless the world stops them, so a map needs room for only one."""

    radius: ClassVar[float]
    usual_cell: ClassVar[float]
    offered: ClassVar = ("pillars", "doors", "hall", "crossing")

    grow_above: int | None = setting(None, "Above this population an unset cell grows, for room", 1, 10**5)

    def check(self, drawing: Drawing) -> None:
        check_unfinished(drawing, self.cell_side, self.radius, number=1)

    @property
    def largest_radius(self) -> float:
        return self.radius

    @property
    def cell_side(self) -> float:
        growth = max(sum(self.counts.values()) / (self.grow_above or inf), 1)
        return self.cell or self.usual_cell * sqrt(growth)


def settings_class_for(name: str, rules: Rules, place: Callable[[str], str]) -> type[OwnSettings]:
    """`place` gives the file and line of one of the user's class attributes, for a message."""
    base = OwnMapSettings if rules.has_map else OwnSettings
    parameters, changes = parameter_fields(rules), (*base.other_changes, *other_changes(rules))
    for key in parameters:
        if hasattr(base, key) or key in (*base.model_fields, *changes, *RESERVED) or key[0] == "_":
            raise InputError(f"{place('parameters')}: the parameter {key} {NAME_IS_TAKEN}")
    own_keys = {key for species in rules.species.values() for key in species.settings}
    if strays := own_keys - set(MAY_BE_BY_SPECIES):
        cure = f"use {', '.join(MAY_BE_BY_SPECIES)}"
        raise InputError(f"{place('settings')}: a species cannot have its own {min(strays)}; {cure}")
    by_species = [key for key in MAY_BE_BY_SPECIES if key in (*ALWAYS_BY_SPECIES, *own_keys)]
    pilots = {}
    fields = {**feature_fields(rules)}
    for species in rules.counts:
        fields |= {f"{species}_{key}": _field_like(key, species) for key in by_species}
        names = pilots[species] = (*dict.fromkeys([*rules.species[species].baselines, "random", "still"]),)
        text = f"What flies the {species} species as an opponent: {', '.join(names)}, or a brain file"
        fields[f"{species}_pilot"] = str, choice(names[0], text, "training")
        text = f"Filled in from the brain file that {species}_pilot names"
        fields[f"{species}_pilot_network"] = str, choice("", text, "training")
    if twice := parameters.keys() & fields.keys():
        raise InputError(f"{place('parameters')}: the parameter {min(twice)} {NAME_IS_TAKEN}")

    made: Any = create_model(base.__name__, __base__=base, __module__=__name__, **parameters, **fields)
    made.written_pilots, made.world_rules, made.other_changes = pilots, rules, changes
    growing = (key for key, one in rules.parameters.items() if isinstance(one, Parameter) and one.grows)
    each_species = (f"{species}_{key}" for species in rules.counts for key in ("population", "pilot"))
    extras = ["things"] * bool(rules.tools) + ["life_seconds"] * (not rules.causes) + ["map"] * rules.has_map
    made.main_keys = (*each_species, *parameters, *extras)
    made.defaults = OwnSettings.defaults | {"scenario": name}
    if rules.instincts:
        made.defaults |= INSTINCT_DEFAULTS
    if rules.causes:
        made.defaults |= SURVIVAL_DEFAULTS
    if rules.has_map:
        made.radius, (made.usual_cell, empty) = float(rules.kind.radius), _empty_map(rules.kind)
        made.defaults |= {"map": empty, "map_name": "empty"}
        if "map" in rules.settings:
            made.usual_cell = rules.settings.get("cell") or CELL * made.radius
    given = {key: value for key, value in rules.settings.items() if key != "cell" or not rules.has_map}
    if "map" in given:  # A map's file is looked for beside the world's.
        folder = Path(getattr(sys.modules.get(rules.kind.__module__), "__file__", "")).parent
        given["map"] = find_map(given["map"], place("settings"), folder)
    if rules.counts:
        made.all_species, made.by_species = tuple(rules.counts), tuple(by_species)
        given = {key: made.default(key) for key in by_species} | given
        for species, count in rules.counts.items():
            own = {"population": count} | rules.species[species].settings
            given |= {f"{species}_{key}": value for key, value in own.items()}
    checked = made.from_layers((place("settings"), rules.settings | given))
    made.defaults |= {key: value for key, value in checked if key in given or value != made.default(key)}
    if "grow_above" in given and made.defaults.get("cell") == getattr(made, "usual_cell", None):
        made.defaults.pop("cell", None)  # A cell that is set cannot grow.
    made.head_counts = tuple(growing)
    return made


def _field_like(key: str, species: str) -> tuple[Any, Any]:
    field = OwnSettings.model_fields[key]
    roles: list[Role] = [] if key in OwnSettings.world_keys() else ["training"]
    text = f"{species}: {key.replace('_', ' ')}"
    return field.rebuild_annotation(), setting(field.default, text, *OwnSettings.limits(key), *roles)


def _empty_map(kind: type[OwnWorld]) -> tuple[float, str]:
    """Returns a cell's side and an empty grid of about the world's size. A UFO fits through one cell."""
    (width, height), least = kind.size, max(CELL * kind.radius, max(kind.size) / 100)
    most = max(int(height / least), 1)
    sides = [height / rows for rows in range(most, ceil(most / 2) - 1, -1)]
    side = max(min(sides, key=lambda side: round(abs(width - side * round(width / side)), 6)), least)
    return side, f"{'.' * max(round(width / side), 1)}\n" * max(round(height / side), 1)
