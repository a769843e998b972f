"""Going on with a run: which settings may differ from its checkpoint's, and what becomes of them."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from ufo_evo.errors import InputError
from ufo_evo.evolution.pool import Individual
from ufo_evo.registry import make_settings
from ufo_evo.runs.base import Run
from ufo_evo.runs.live import LiveRun
from ufo_evo.settings import Change, Layer, Settings, last_to_give
from ufo_evo.store import files
from ufo_evo.store.brain import Brain, read_brain
from ufo_evo.store.checkpoint import Checkpoint, read_checkpoint
from ufo_evo.store.config import Setup, read_config, training_setup, without
from ufo_evo.store.files import CHAMPION, LATEST, SETTINGS
from ufo_evo.store.folder import RunFolder

MAP_KEYS = ("map", "start")  # the settings from which the grid is made


def resume(path: Path, *layers: Layer) -> RunFolder:
    """Claim the run in `path`. `layers`, and edits to its settings.toml, apply from where it stopped."""
    if not any((path / name).exists() for name in (SETTINGS, LATEST, files.PREVIOUS)):
        raise InputError(f"{path}: there is no run here to resume; give a folder that holds {LATEST}")
    folder = RunFolder(path)
    try:
        if any((path / name).exists() for name in files.RESULTS):
            _from_checkpoint(folder, read_checkpoint(path), layers)
        else:  # stopped before its first tick
            folder.begin_with(training_setup(read_config(path / SETTINGS), *layers).seeded())
    except InputError:
        folder.release()
        raise
    return folder


def _from_checkpoint(folder: RunFolder, checkpoint: Checkpoint, layers: tuple[Layer, ...]) -> None:
    path = folder.path
    edits, planned = _edits(path / SETTINGS, checkpoint)
    own = (path / SETTINGS).resolve()
    layers = (edits, *(layer for layer in layers if Path(layer[0]).resolve() != own))
    if checkpoint.settings.grid:
        layers = _without_maps(path, checkpoint.first_settings, layers)
    changed = _changed(path, checkpoint, layers)
    free = {key: changed.pop(key) for key in checkpoint.settings.keys_with("free") if key in changed}
    asks_for_budget = [key for key in ("seconds", "generations") if last_to_give(key, layers)[1]]

    def build(jobs: int | None) -> Run:
        run = checkpoint.revive(jobs)
        spent = {"seconds": run.seconds + 1 / run.settings.tick_rate, "generations": run.generation}
        for key, amount in spent.items():  # A limit that has been reached gives way to a new one.
            is_reached = (getattr(run.first_settings, key) or 0) <= amount
            if is_reached and asks_for_budget and key not in asks_for_budget:
                free[key] = None
        for one in run.species:
            one.first_settings = one.first_settings.replace(**free)
            one.settings = one.settings.replace(**free)
            if saved := recall_champion(one, folder.place_of(one.settings.species)):
                folder.on_disk[one.settings.species] = saved
        if isinstance(run, LiveRun):
            for change in planned:
                run.plan(change)
            run.change(**changed)
        return run

    with files.writing(path):
        if checkpoint.warning and (path / LATEST).exists():
            (path / LATEST).replace(path / files.DAMAGED)  # or it would push out the good one
        for draft in path.glob(".*.tmp"):
            draft.unlink()
    folder.setup = Setup(checkpoint.settings.replace(**changed, **free))
    warnings = checkpoint.warning, *_back_up_what_would_be_lost(folder, checkpoint)
    folder.build, folder.warning = build, ". ".join(filter(None, warnings)) or None


def _back_up_what_would_be_lost(folder: RunFolder, checkpoint: Checkpoint) -> Iterator[str]:
    """Backs up files that the resumed run would overwrite, and yields a sentence about each."""
    now, champions = checkpoint.settings, filter(Path.exists, files.of_each_species(folder.path / CHAMPION))
    backups = " and ".join(str(files.back_up(one)) for one in champions if checkpoint.is_of_other_rules)
    if backups:
        yield f"The world's code has changed. The champion of its old rules is kept as {backups}"
    if now.grid == checkpoint.first_settings.grid:
        return
    if edited := folder.back_up_edited_drawing(now.grid):
        yield f"{files.DRAWING} differs from the run's map, so it is kept as {edited}; --map opens it"


def recall_champion(run: Run, place: Path) -> Brain | None:
    """Tells `run` of the champion in the folder `place`, which may be newer than the checkpoint's."""
    try:
        brain = read_brain(place / CHAMPION)
    except InputError:  # The checkpoint is enough to go on with.
        return None
    if brain._network.topology != run.topology:
        return None
    if not brain._is_stand_in:
        champion = Individual(brain.weights, fitness=brain._origin.get("fitness") or 0.0)
        run.remember(champion, int(brain._origin.get("generation") or 0))
    return brain


def _edits(path: Path, checkpoint: Checkpoint) -> tuple[Layer, list[Change]]:
    """What settings.toml says that the checkpoint does not: values, and changes still to come."""
    if not path.exists():
        return (str(path), {}), []
    source, given = read_config(path)
    own_start = ("brain", path.with_name(files.START))
    values = {key: value for key, value in given.items() if (key, value) != own_start}
    first_settings = checkpoint.first_settings.model_dump()
    written = make_settings((source, first_settings | {"changes": values.pop("changes", [])}))
    planned = [change for change in written.changes if change not in checkpoint.first_settings.changes]
    if any(change.tick < checkpoint.state["ticks"] for change in planned):
        raise InputError(f"{path}: changes: the run is at tick {checkpoint.state['ticks']}; use a later tick")
    edited = {key: value for key, value in values.items() if first_settings.get(key) != value}
    return (source, edited), planned


def _without_maps(path: Path, first: Settings, layers: tuple[Layer, ...]) -> tuple[Layer, ...]:
    """Drops the map settings from `layers`. They, and the run's copy, must match the run's first map."""
    from ufo_evo.maps.formats import read_map

    copy = path / files.MAP
    refusal = f"map cannot change when {path} is resumed (it is {vars(first)['map_name']})"
    is_edited = copy.exists()
    with suppress(InputError):
        is_edited = read_map(copy, str(path)).text != first.grid
    if is_edited:
        raise InputError(f"{copy}: {refusal}; move this edited copy away, and the run writes it anew")
    for source, values in layers:
        named = {key: value for key, value in values.items() if key in MAP_KEYS}
        if named.get("map", copy) != copy and first.replace(source, **named).grid != first.grid:
            raise InputError(f"{source}: {refusal}; leave it as it was, or start a new run")
    return without(layers, *MAP_KEYS)


def _changed(path: Path, checkpoint: Checkpoint, layers: tuple[Layer, ...]) -> dict[str, Any]:
    """Returns the settings that `layers` change. Refuses any that a resumed run cannot change."""
    now = checkpoint.settings
    may_change = now.keys_with("free") + (now.keys_with("live") if now.optimizer == "ga" else [])

    def refuse(key: str) -> InputError:
        was = f" (it is {getattr(now, key)})" if key != "brain" else ""
        return InputError(
            f"{last_to_give(key, layers)[0]}: {key} cannot change when {path} is resumed{was}; "
            "leave it as it was, or start a new run"
        )

    if last_to_give("brain", layers)[1]:
        raise refuse("brain")
    if last_to_give("scenario", layers)[1].get("scenario", now.scenario) != now.scenario:
        raise refuse("scenario")
    asked = make_settings((str(path), now.model_dump()), *layers)
    changed = {key: value for key, value in asked if value != getattr(now, key)}
    for key in set(now.by_species) & set(may_change):  # a change to one goes to every species
        for name in now.all_species if last_to_give(key, layers)[1] else ():
            if changed.pop(f"{name}_{key}", None) is not None:
                changed[key] = getattr(asked, key)
    if fixed := [key for key in changed if key not in may_change]:
        raise refuse(fixed[0])
    return changed
