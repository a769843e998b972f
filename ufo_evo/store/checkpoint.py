"""A run's whole state in one .npz file: arrays as they are, and the rest as JSON."""

import json
import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ufo_evo.errors import InputError, quoted
from ufo_evo.evolution.pool import State
from ufo_evo.history import Event
from ufo_evo.registry import SCENARIOS, make_settings, refuse_change, refuse_other_labels, scenario_named
from ufo_evo.runs import make_run
from ufo_evo.runs.base import Run
from ufo_evo.scenario import Measure
from ufo_evo.settings import Settings
from ufo_evo.sim.fleet import Ints
from ufo_evo.store.files import CHAMPION, LATEST, PREVIOUS, SETTINGS, check_version, replacing
from ufo_evo.store.migrations import upgrade_checkpoint, upgrade_settings

VERSION = 3


@dataclass
class Checkpoint:
    first_settings: Settings
    settings: Settings
    state: State
    warning: str | None = None

    @property
    def is_of_other_rules(self) -> bool:
        """True if a user's own world has been edited since."""
        return self.state.get("edition", "") != scenario_named(self.settings.scenario).code_digest

    def revive(self, jobs: int | None = None) -> Run:
        first = make_run(self.first_settings, jobs=jobs)
        for run, state in zip(first.species, _by_species(self.state, self.first_settings), strict=True):
            run.settings, run.ticks = self.settings.replace(species=run.settings.species), self.state["ticks"]
            run.history.values.frombytes(state["history"].astype(np.float64).tobytes())
            run.history.events = [Event(*event) for event in state["marks"]]
            run.restore(state)
        for run in first.species if self.is_of_other_rules else ():
            run.take_on_new_rules()
            run.log_event("the world's code changed")
        return first


def _prefixes(first_settings: Settings) -> list[str]:
    """What the keys of each species' state begin with."""
    return [f"{name}/" for name in first_settings.evolving_species] or [""]


def _by_species(state: State, first_settings: Settings) -> list[State]:
    return [
        {key.removeprefix(prefix): value for key, value in state.items() if key.startswith(prefix)}
        for prefix in _prefixes(first_settings)
    ]


def write_checkpoint(folder: Path, first: Run) -> None:
    state: State = {
        "format_version": VERSION,
        "recipe": first.first_settings.model_dump(),
        "settings": first.shared_settings.model_dump(),
        "ticks": first.ticks,
        "own_functions": sorted(first.custom),
        "layout": first.scenario.layout(),
    }
    if code_digest := first.scenario.code_digest:
        labels = {measure.key: measure.label for run in first.species for measure in run.scenario.measures}
        state |= {"edition": code_digest, "labels": labels}
    for prefix, run in zip(_prefixes(first.first_settings), first.species, strict=True):
        own = run.state() | {"history": run.history.table(), "marks": run.history.events}
        if code_digest:
            own |= {"inputs": run.scenario.inputs_for(vars(run.settings)), "outputs": run.scenario.outputs}
        state |= {prefix + key: value for key, value in own.items()}
    arrays: dict[str, Any] = {name: value for name, value in state.items() if isinstance(value, np.ndarray)}
    rest = {name: value for name, value in state.items() if name not in arrays} | {"arrays": list(arrays)}
    text = json.dumps(rest, default=lambda scalar: scalar.item())
    with replacing(folder / LATEST) as draft:
        with draft.open("wb") as file:
            np.savez(file, json=np.frombuffer(text.encode(), np.uint8), **arrays)
            file.flush()
            os.fsync(file.fileno())  # or a power cut could leave both checkpoints empty
        with suppress(FileNotFoundError, PermissionError):  # the first one, or the one before is locked
            (folder / LATEST).replace(folder / PREVIOUS)


def _read_state(path: Path) -> State | None:
    try:
        with path.open("rb") as file, np.load(file, allow_pickle=False) as archive:
            state = json.loads(archive["json"].tobytes())
            return state | {name: archive[name] for name in state["arrays"]}
    except Exception:  # a damaged zip fails in many ways, and its checksums catch the rest
        return None


def stored_settings(folder: Path) -> dict[str, Any]:
    """The values in the newest checkpoint of `folder` that is whole, if it has one."""
    state = _read_state(folder / LATEST) or _read_state(folder / PREVIOUS) or {}
    return upgrade_settings(state["settings"], state["format_version"]) if "settings" in state else {}


def stored_measures(folder: Path) -> list[Measure]:
    """The measures of the run in `folder`. Those of a user's own world are stored, so its code is not run."""
    state = _read_state(folder / LATEST) or {}
    if (name := state.get("settings", {}).get("scenario")) not in SCENARIOS:
        return [Measure(key, label, 2) for key, label in state.get("labels", {}).items()]
    kinds = map(scenario_named(name).of_species, scenario_named(name).settings_class.all_species or ("",))
    return [measure for kind in kinds for measure in kind.measures]


def stored_story(folder: Path, species: str) -> tuple[tuple[Ints, int, int] | None, list[Event]]:
    """The run's census with its population and tick rate, if it has one, and its milestones."""
    state, prefix = _read_state(folder / LATEST) or {}, f"{species}/" if species else ""
    if not len(census := state.get(f"{prefix}timeline.census", ())):
        return None, []
    sizes = census, len(state[f"{prefix}lineage.born"]), state["settings"]["tick_rate"]
    return sizes, [Event(*event) for event in state[f"{prefix}milestones"][0]]


def read_checkpoint(folder: Path) -> Checkpoint:
    """The newest checkpoint in `folder` that is whole."""
    for name in (LATEST, PREVIOUS):
        if state := _read_state(folder / name):
            source = str(folder / name)
            check_version(folder / name, state.get("format_version"), VERSION)
            if state["own_functions"]:
                raise InputError(
                    f"{folder}: this run used its own Python {' and '.join(state['own_functions'])}, which a "
                    "checkpoint cannot hold; start a new run from its champion.json"
                )
            warning = f"{folder / LATEST} is damaged or missing; going on from the one before, {PREVIOUS}"
            name_of_world = state["recipe"]["scenario"]
            state = upgrade_checkpoint(state, scenario := scenario_named(name_of_world, source))
            refuse_change(source, name_of_world, "layout", state.get("layout", {}), scenario.layout())
            first_settings, settings = (make_settings((source, state[key])) for key in ("recipe", "settings"))
            names = first_settings.evolving_species or (first_settings.species,)
            for species, own in zip(names, _by_species(state, first_settings), strict=True):
                if "inputs" in own:
                    labels = own["inputs"], own["outputs"]
                    refuse_other_labels(source, settings.scenario, species, *labels, vars(settings))
            return Checkpoint(first_settings, settings, state, warning if name == PREVIOUS else None)
    if (folder / SETTINGS).exists():
        cure = f"repeat the run with --config {quoted(folder / SETTINGS)}"
        if (folder / CHAMPION).exists():
            cure += f", or go on from --brain {quoted(folder / CHAMPION)}"
        raise InputError(f"{folder}: {LATEST} and {PREVIOUS} are both damaged or missing; {cure}")
    raise InputError(f"{folder}: there is no {LATEST} here; give the folder of a run")
