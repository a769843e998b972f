"""The brains that there are to pick from: shipped, saved, and the champions of past runs."""

import json
import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from ufo_evo.errors import InputError
from ufo_evo.reading import ASSETS, read_text
from ufo_evo.store import files
from ufo_evo.store.brain import FORMAT, Brain
from ufo_evo.store.brain_lookup import SAVED_BRAINS
from ufo_evo.store.files import CHAMPION, LATEST, of_each_species

SHIPPED, SAVED, RUN = "shipped", "saved", "run"
MOST_LISTED, LONGEST_NAME = 300, 40
STAMP = re.compile(r"\d{8}-\d{6}[.\d]*-?(.*)")  # the time at the start of a name that `claim_name` gave


class Entry(NamedTuple):
    path: Path
    name: str
    kind: str
    scenario: str
    written: float
    """Seconds since 1970."""
    fitness: float | None
    map_name: str = ""
    """Only the champion of a run on a map has one."""
    species: str = ""

    @property
    def title(self) -> str:
        return f"{self.scenario} {self.species}".strip()

    @property
    def folder(self) -> Path:
        """The folder of the run whose champion this is."""
        return run_folder_of(self.path)


def run_folder_of(champion: Path) -> Path:
    return champion.parent.parent if files.is_species_folder(champion.parent) else champion.parent


def shipped_brains() -> list[Entry]:
    paths = sorted((ASSETS / "champions").rglob("*.json"))
    return [
        entry._replace(name=f"champion {entry.species}".strip(), kind=SHIPPED, fitness=None)
        for entry in entries_of(paths)
    ]


def own_brains(runs: Path) -> list[Entry]:
    """Lists the brains in `logs`, `runs`, the present folder and its folders of runs, newest first."""
    parents = (path.parent.parent for path in Path().glob(f"*/*/{LATEST}"))
    folders = dict.fromkeys((SAVED_BRAINS, files.LOGS, Path(), runs, *parents))
    paths = dict.fromkeys(path for folder in folders for path in brain_files(folder))
    return entries_of(files.newest_first(paths)[:MOST_LISTED])


def brain_files(folder: Path) -> list[Path]:
    """Returns the folder's own brain files, and the champions of the runs in it."""
    own = of_each_species(folder / CHAMPION) if (folder / LATEST).exists() else folder.glob("*.json")
    runs = (file for run in folder.glob(f"*/{LATEST}") for file in of_each_species(run.with_name(CHAMPION)))
    return sorted({*own, *folder.glob(f"*/{CHAMPION}"), *filter(Path.exists, runs)})


def entries_of(paths: Iterable[Path]) -> list[Entry]:
    """Reads each file without validating it, since there may be hundreds. Only brains are returned."""
    entries = []
    for path in paths:
        with suppress(OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
            content = json.loads(read_text(path, max_megabytes=20))
            if content["format"] != FORMAT:
                continue
            scenario, origin = str(content["scenario"]), content.get("origin", {})
            kind, map_name, species = SAVED, "", str(content.get("species", ""))
            if path.name == CHAMPION and (run_folder_of(path) / LATEST).exists():
                kind, map_name = RUN, str(content.get("world", {}).get("map_name", ""))
                if (run_folder_of(path) / files.DRAWING).exists():
                    map_name = "a drawing"
            name, score = _name(path, scenario, origin), origin.get("fitness")
            name, score = name if species in name else f"{species}, {name}", score and float(score)
            entries.append(Entry(path, name, kind, scenario, path.stat().st_mtime, score, map_name, species))
    return entries


def _name(path: Path, scenario: str, origin: dict[str, Any]) -> str:
    """Returns the name that the user gave. A generated name is only a time, so the origin replaces it."""
    name = run_folder_of(path.resolve()).name if path.name == CHAMPION else path.stem
    name = name.removesuffix(f"-{files.in_file_name(scenario)}")
    if stamp := STAMP.fullmatch(name):
        facts = [f"{key} {origin[key]}" for key in ("seed", "generation") if origin.get(key) is not None]
        return ", ".join(filter(None, (stamp[1], *facts))) or name
    return name


def told_apart(entries: list[Entry]) -> list[Entry]:
    """Numbers the entries that share a name, by path, since a running run's file keeps getting newer."""
    names, uses = {}, Counter[str]()
    for entry in sorted(entries, key=lambda entry: entry.path):
        uses[entry.name] += 1
        names[entry] = entry.name if uses[entry.name] == 1 else f"{entry.name} ({uses[entry.name]})"
    return [entry._replace(name=names[entry]) for entry in entries]


def keep_as(brain: Brain, name: str) -> Path:
    """Saves `brain` as `name` among the saved brains, where the window's L key looks too."""
    if not re.fullmatch(rf"\w[\w .+-]{{0,{LONGEST_NAME - 1}}}", name := name.strip()):
        raise InputError(
            f"The name cannot be {name!r}; use up to {LONGEST_NAME} letters, digits, spaces, dots or dashes"
        )
    if (path := SAVED_BRAINS / f"{name}-{files.in_file_name(brain.scenario)}.json").exists():
        raise InputError(f"{path}: it exists already; choose another name")
    brain.save(path)
    return path
