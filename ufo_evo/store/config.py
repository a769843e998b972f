"""Settings files, and how they combine with flags and a brain."""

import tomllib
from os import PathLike
from pathlib import Path
from typing import NamedTuple

import tomli_w

from ufo_evo.errors import InputError
from ufo_evo.network import Genome
from ufo_evo.scenarios import make_settings, scenario_in
from ufo_evo.seeds import fresh_seed
from ufo_evo.settings import Layer, Settings, last_to_give
from ufo_evo.store.brain import Brain, find_brain
from ufo_evo.store.files import ASSETS, check_version, read_text

VERSION = 1


class Setup(NamedTuple):
    """What a run starts from."""

    settings: Settings
    brain: Brain | None = None

    @property
    def genome(self) -> Genome | None:
        return self.brain.weights if self.brain else None

    def seeded(self) -> "Setup":
        if self.settings.seed is not None:
            return self
        return self._replace(settings=self.settings.replace(seed=fresh_seed()))


def read_config(name: str | PathLike[str]) -> Layer:
    """A TOML file's values. A name without a folder or suffix may be one of the files that ship."""
    path = Path(name)
    if not path.exists() and path.name == name and (shipped := ASSETS / "settings" / f"{name}.toml").exists():
        path = shipped
    text = read_text(path, max_megabytes=1)
    try:
        values = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(
            f'{path}: this is not TOML ({error}); write lines such as mutation = "swap"'
        ) from None
    check_version(path, values.pop("format_version", VERSION), VERSION)
    if (brain := values.get("brain", "champion")) != "champion":
        if not isinstance(brain, str) or "\0" in brain:
            raise InputError(
                f'{path}: brain cannot be {brain!r:.40}; use a file name in quotes, or "champion"'
            )
        values["brain"] = path.parent / brain
    return str(path), values


def make_setup(*layers: Layer) -> Setup:
    """Later layers win. A layer's `brain` brings its own settings, which any layer may override."""
    brain = last_to_give("brain", layers)[1].get("brain")
    layers = tuple((source, {k: v for k, v in values.items() if k != "brain"}) for source, values in layers)
    asked = scenario_in(*layers).settings_class.default("scenario")
    if brain is None:
        return Setup(make_settings(*layers))
    if not isinstance(brain, Brain):
        brain = find_brain(brain, asked)
    if last_to_give("scenario", layers)[1] and asked != brain.scenario:
        raise InputError(
            f"{brain._source}: this brain's scenario is {brain.scenario}, not {asked}; "
            f"use it in {brain.scenario}, or choose a {asked} brain"
        )
    settings = make_settings((brain._source, brain._values), *layers)
    for key in ("hidden", "activation", "bias"):
        if getattr(settings, key) != brain._values[key]:
            raise InputError(
                f"{last_to_give(key, layers)[0]}: {key} does not fit {brain._source} "
                f"({brain._network.topology}); leave {key} out, or choose another brain"
            )
    return Setup(settings, brain)


def config_text(settings: Settings, brain: str | None = None) -> str:
    """Every setting with its help, as TOML that `read_config` takes back."""
    lines = ["# Give this file to --config to repeat the run.", f"format_version = {VERSION}"]
    if brain:
        lines.append(tomli_w.dumps({"brain": brain}).strip())
    fields = type(settings).model_fields
    for key, value in settings.model_dump(exclude={"changes"}).items():
        line = f"# {key} is not set" if value is None else " ".join(tomli_w.dumps({key: value}).split())
        lines.append(f"{line.replace('[ ', '[').replace(', ]', ']'):<32}  # {fields[key].description}")
    lines += [f"\n[[changes]]\n{tomli_w.dumps(change.model_dump())}".rstrip() for change in settings.changes]
    return "\n".join(lines) + "\n"
