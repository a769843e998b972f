"""Finding the brains that a name stands for: shipped, in a file, a run or a result, or saved with S."""

from glob import escape
from pathlib import Path

from ufo_evo.errors import InputError
from ufo_evo.reading import ASSETS, path_from, reading
from ufo_evo.store import files
from ufo_evo.store.brain import Brain, BrainLike, HasChampion, read_brain, read_brain_file

SAVED_BRAINS = files.LOGS / "brains"


def brain_paths(name: object, scenario: str, source: str) -> list[Path]:
    """The files that `name` stands for: one, or one for each species of a run or of a shipped champion."""
    path = path_from(name, source, "brain", 'give a Brain, a Result, a file name or "champion"')
    if name == "champion":
        shipped = ASSETS / "champions"
        if paths := [*shipped.glob(f"{escape(scenario)}.json"), *shipped.glob(f"{escape(scenario)}/*.json")]:
            return sorted(paths)
        raise InputError(f"{source}: no champion ships for {scenario}; give a brain file or a run's folder")
    with reading(path):
        return files.of_each_species(path / files.CHAMPION if path.is_dir() else path)


def find_brains(name: BrainLike, scenario: str, species: str, source: str) -> list[Brain]:
    """The brains in a file, a run's folder or a result, in their species' order, or that of `species`."""
    if isinstance(name, HasChampion):
        brains = [result.champion for result in name.species.values()] or [name.champion]
    elif isinstance(name, Brain):
        brains = [name]
    else:
        brains = [read_brain(path) for path in brain_paths(name, scenario, source)]
    brains.sort(key=lambda brain: ["", *brain._scenario.settings_class.all_species].index(brain.species))
    if not species:
        return brains
    if not (chosen := [brain for brain in brains if brain.species == species]):
        found = " or ".join(brain.species for brain in brains)
        cure = f"use {found}" if found else f"{brains[0].scenario} has none"
        raise InputError(f"{source}: species cannot be {species!r:.40} for {brains[0]._source}; {cure}")
    return chosen


def keep_brain(brain: Brain, label: str = "") -> Path:
    """Save `brain` under a new name, where `newest_kept` looks."""
    name = "-".join(filter(None, (label, brain.species, brain.scenario)))
    with files.new_file(SAVED_BRAINS, name, ".json") as path:
        brain.save(path, overwrite=True)
    return path


def newest_kept(scenario: str, species: str = "") -> Path | None:
    paths = files.newest_first(SAVED_BRAINS.glob(f"*-{files.in_file_name(scenario)}.json"))
    return next((path for path in paths if not species or read_brain_file(path).species == species), None)
