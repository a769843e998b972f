"""Settings files, and how they combine with flags and a brain."""

import tomllib
from collections.abc import Collection, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import tomli_w

from ufo_evo import registry
from ufo_evo.errors import InputError
from ufo_evo.evolution.custom import Custom
from ufo_evo.reading import ASSETS, read_text, reading
from ufo_evo.registry import make_settings, refuse_other_labels, scenario_in, scenario_named, scenario_of
from ufo_evo.runs import make_run
from ufo_evo.runs.base import Run
from ufo_evo.seeds import fresh_seed
from ufo_evo.settings import Change, Layer, Settings, in_any_case, last_to_give, sources_of
from ufo_evo.store.brain import SHAPE, Brain
from ufo_evo.store.brain_lookup import find_brains
from ufo_evo.store.files import MAP, check_version
from ufo_evo.store.migrations import upgrade_settings, with_stored_limit
from ufo_evo.world.pilots import flown_by

VERSION = 3
MAX_CMA_BYTES = 2_000_000_000


class Setup(NamedTuple):
    """What a run starts from."""

    settings: Settings
    brains: Sequence[Brain] = ()
    """The brains to start from: none, or one for each species that evolves."""

    def only_brain(self, source: str) -> Brain:
        self.settings.need_one_species(source)
        return self.brains[0]

    def make_run(self, custom: Custom | None = None, jobs: int | None = None) -> Run:
        return make_run(self.settings, *(brain.weights for brain in self.brains), custom=custom, jobs=jobs)

    def seeded(self) -> "Setup":
        if self.settings.seed is not None:
            return self
        return self._replace(settings=self.settings.replace(seed=fresh_seed()))


def read_config(name: str | PathLike[str]) -> Layer:
    """A TOML file's values. A name without a folder or suffix may be one of the files that ship."""
    path = Path(name)
    with reading(path):
        shipped = ASSETS / "settings" / f"{path.name}.toml"
        if path.name == name and not path.exists() and shipped.exists():
            path = shipped
    text = read_text(path, max_megabytes=1)
    try:
        values = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(
            f'{path}: this is not TOML ({error}); write lines such as mutation = "swap"'
        ) from None
    values = _in_lower_case(path, values)
    check_version(path, version := values.pop("format_version", VERSION), VERSION)
    values = upgrade_settings(values, version)
    _refuse_headers(path, values)
    if (brain := values.get("brain", "champion")) != "champion":
        if not isinstance(brain, str) or "\0" in brain:
            raise InputError(
                f'{path}: brain cannot be {brain!r:.40}; use a file name in quotes, or "champion"'
            )
        values["brain"] = path.parent / brain
    if "map" in values:
        from ufo_evo.maps.formats import find_map

        values["map"] = find_map(values["map"], str(path), path.parent)
    return str(path), values


def _in_lower_case(path: Path, table: dict[str, Any], name_key: str = "species") -> dict[str, Any]:
    """Lowers the case of the keys in `table`, of its scenario, and of the name that `name_key` holds."""
    values: dict[str, Any] = {}
    for given, value in table.items():
        if (key := _lowered(given)) in values:
            raise InputError(f"{path}: {key!r:.40} is set twice, in two letter cases; remove one")
        if key == "changes" and isinstance(value, list):
            value = [_in_lower_case(path, one, "key") if isinstance(one, dict) else one for one in value]
        elif key == "scenario":
            value = in_any_case(value, registry.SCENARIOS)
        elif key == name_key and isinstance(value, str):
            value = _lowered(value)
        values[key] = value
    return values


def _lowered(name: str) -> str:
    """An own world's parameters keep their case, since it may have both G and g."""
    is_own = any(name in world.settings_class.model_fields for world in registry.LOADED.values())
    return name if is_own else name.lower()


def _refuse_headers(path: Path, values: dict[str, Any]) -> None:
    """Refuses TOML headers: one takes in every key after it, so those settings would be missed."""
    for key, value in values.items():
        tables = [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, dict)]
        if tables and key != "changes":
            raise InputError(
                f"{path}: settings cannot be grouped under [{key:.40}]; remove that header, and keep its keys"
            )
        if strays := [name for table in tables for name in table if name not in Change.model_fields]:
            raise InputError(
                f"{path}: {strays[0]!r:.40} is under [[changes]], which takes only tick, key and value; "
                "move settings above the first [[changes]]"
            )


def without(layers: Sequence[Layer], *keys: str) -> tuple[Layer, ...]:
    return tuple((source, {k: v for k, v in values.items() if k not in keys}) for source, values in layers)


def world_only(layers: Sequence[Layer]) -> tuple[Layer, ...]:
    """Drops a settings file's budget and seed, which were for training. The last layer, the flags, stays."""
    return *without(layers[:-1], "seconds", "generations", "seed"), layers[-1]


def make_setup(*layers: Layer) -> Setup:
    """Later layers win. A layer's `brain` brings its settings and its world, which any layer may override."""
    giver, given = last_to_give("brain", layers)
    layers = without(layers, "brain")
    is_named = bool(last_to_give("scenario", layers)[1])
    asked = scenario_in(*layers).settings_class.default("scenario") if is_named else registry.DEFAULT
    species = last_to_give("species", layers)[1].get("species", "")
    brains = find_brains(given["brain"], asked, species, giver) if given else []
    for brain in brains if is_named else ():
        if asked != brain.scenario:
            raise InputError(
                f"{brain._source}: this brain's scenario is {brain.scenario}, not {asked}; "
                f"use it in {brain.scenario}, or choose a {asked} brain"
            )
        labels = brain.inputs, brain._scenario.outputs
        refuse_other_labels(brain._source, asked, brain.species, *labels, brain._values)
    scenario = brains[0].scenario if brains else asked
    source, with_map = last_to_give("map", layers)
    if with_map and "map" not in scenario_named(scenario).settings_class.model_fields:
        raise InputError(
            f"{source}: {scenario} has no map; leave it out, or use a scenario such as {registry.FOR_MAPS}"
        )
    layers = tuple(_with_opponents(layer, scenario) for layer in layers)
    return Setup(_settings_with(brains, layers) if brains else make_settings(*layers), brains)


def _with_opponents(layer: Layer, scenario: str) -> Layer:
    """Reads each brain that `layer` names as the pilot of a species."""
    (source, values), kind = layer, scenario_named(scenario).settings_class
    for species, written in getattr(kind, "written_pilots", {}).items():
        given = values.get(key := f"{species}_pilot", written[0])
        if given in written or values.get(f"{key}_network"):
            continue
        if isinstance(given, str) and given != "champion":
            with reading(Path(given)):  # A settings file names it from its own folder.
                given = (Path(source).parent if Path(source).is_file() else Path()) / given
                if not given.exists():
                    cure = f"use {', '.join(written)}, or a brain file"
                    raise InputError(f"{source}: {key}: there is no rule or file {values[key]!r:.60}; {cure}")
        brains = find_brains(given, scenario, "", f"{source}: {key}")
        brain = next((one for one in brains if one.species == species), brains[0])
        if (brain.scenario, brain.species) != (scenario, species):
            raise InputError(f"{source}: {key} is a {brain._title} brain; give a {scenario} {species} brain")
        name = str(values[key]) if isinstance(given, str | PathLike) else "a brain"
        values = {**values, **flown_by(species, name, brain._network)}
    return source, values


def _settings_with(brains: Sequence[Brain], layers: Sequence[Layer]) -> Settings:
    first = brains[0]
    values = world_under(first._world, first._scenario.settings_class, layers) | first._values
    if brains[1:]:
        keys = first._scenario.settings_class.by_species
        shapes = {f"{one.species}_{key}": one._values[key] for one in brains for key in SHAPE if key in keys}
        values |= shapes | {"species": ""}
    settings = make_settings((first._source, values), *without(layers, "species"))
    for brain in brains:
        for key in SHAPE:
            if getattr(settings, f"{brain.species}_{key}", getattr(settings, key)) != brain._values[key]:
                raise InputError(
                    f"{last_to_give(key, layers)[0]}: {key} does not fit {brain._source} "
                    f"({brain._network.topology}); leave {key} out, or choose another brain"
                )
    return settings


def world_under(world: Mapping[str, Any], kind: type[Settings], layers: Sequence[Layer]) -> dict[str, Any]:
    """Returns `world`. If `layers` name a map, it drops the settings that would generate another instead."""
    hidden = getattr(kind, "instead_of_map", ()) if last_to_give("map", layers)[1] else ()
    return {key: value for key, value in world.items() if key not in hidden}


def training_setup(*layers: Layer) -> Setup:
    """`make_setup` for a new run."""
    setup = make_setup(*layers)
    s = setup.settings
    weights = scenario_of(s).topology_for(s).size
    most = MAX_CMA_BYTES // (16 * weights**2)  # the library's update holds two matrices for each candidate
    if s.optimizer == "cma" and s.cma_candidates > most:
        raise InputError(
            f"{sources_of(layers)}: cma_candidates cannot be {s.cma_candidates} with {weights} weights, "
            f"which needs over {MAX_CMA_BYTES / 1e9:g} GB; use {most} or fewer, or fewer neurons"
        )
    if s.optimizer == "ga" and s.episodes > 1 and not scenario_of(s).replacement.generational:
        raise InputError(
            f"{last_to_give('episodes', layers)[0]}: episodes cannot be {s.episodes} in {s.scenario}, where "
            "each death is replaced at once; leave it out, or use --optimizer cma"
        )
    return setup._replace(settings=with_stored_limit(s, layers))


def config_text(settings: Settings, brain: str | None = None, own_functions: Collection[str] = ()) -> str:
    """Every setting with its help, as TOML that `read_config` takes back. A map goes beside it, in MAP."""
    use = "Give this file to --config to repeat the run."
    if own_functions:
        use = "This file alone does not repeat the run: give it to evolve(config=...), "
        use += f"with the run's own Python {' and '.join(sorted(own_functions))}."
    if scenario_of(settings).code_digest:
        world = settings.scenario if settings.scenario.startswith(registry.GYM) else "FILE"
        use += f" Name its world too, with --scenario {world}."
    lines = [f"# {use}", f"format_version = {VERSION}"]
    if brain:
        lines.append(tomli_w.dumps({"brain": brain}).strip())
    fields, no_species = type(settings).model_fields, () if settings.all_species else ("species",)
    for key, value in settings.model_dump(exclude={"changes", *settings.by_species, *no_species}).items():
        value = MAP if key == "map" else value
        line = f"# {key} is not set" if value is None else " ".join(tomli_w.dumps({key: value}).split())
        if key in own_functions:
            line = f"# {key} was a Python function"
        lines.append(f"{line.replace('[ ', '[').replace(', ]', ']'):<32}  # {fields[key].description}")
    lines += [f"\n[[changes]]\n{tomli_w.dumps(change.model_dump())}".rstrip() for change in settings.changes]
    return "\n".join(lines) + "\n"
