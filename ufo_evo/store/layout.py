"""The names of a run's files, and the guard that keeps other output from taking their place."""

import os
from pathlib import Path
from tempfile import TemporaryFile

from ufo_evo.errors import InputError
from ufo_evo.reading import path_from
from ufo_evo.store.files import writing

SETTINGS, CHAMPION, START, LOCK = "settings.toml", "champion.json", "start.json", ".lock"
MAP, DRAWING = "map.txt", "drawing.txt"
GA_LOG, HISTORY, FINAL, EVENTS = "ga_log.txt", "history.csv", "final.csv", "events.csv"
LATEST, PREVIOUS, DAMAGED = "checkpoint.npz", "checkpoint.previous.npz", "checkpoint.damaged.npz"
RESULTS = (CHAMPION, GA_LOG, HISTORY, FINAL, EVENTS, LATEST, PREVIOUS, DAMAGED)
"""What a run has once it has begun."""
RUN_FILES = (SETTINGS, START, *RESULTS)
"""Any of these shows that a folder is taken. MAP does not: it is a likely name for a user's own map."""


def existing(folder: Path, *names: str) -> list[str]:
    """Returns those of `names` that are in `folder`, even as a broken link."""
    return [name for name in names if os.path.lexists(folder / name)]


def of_each_species(path: Path) -> list[Path]:
    """`path`, or else its like in each folder that a run keeps for a species."""
    if path.exists() or not (path.parent / SETTINGS).exists():
        return [path]
    files = [folder / path.name for folder in sorted(path.parent.iterdir()) if is_species_folder(folder)]
    return [file for file in files if file.exists()] or [path]


def is_species_folder(folder: Path) -> bool:
    return folder.is_dir() and not (folder / SETTINGS).exists() and (folder.parent / SETTINGS).exists()


def refuse_to_replace(out: str | os.PathLike[str], *inputs: str | os.PathLike[str] | None) -> None:
    """Refuse an `out` that is one of a command's `inputs` or of a run's files, under whatever name."""
    for source in filter(None, inputs):
        if _same_file(out, source):
            raise InputError(f"{out}: this would replace the input {source}; choose another name")
    folders = [Path(source) for source in filter(None, inputs)]
    places = [Path(out), Path(os.path.realpath(out))]
    for folder in [*folders, *(path.parent for path in places + folders)]:
        # Not settings.toml or champion.json: a user may give those names to files of their own.
        if not existing(folder, LOCK, LATEST, PREVIOUS, GA_LOG):
            continue
        for name in (*RUN_FILES, MAP, DRAWING, LOCK):
            if _same_file(out, folder / name):
                raise InputError(f"{out}: this is the {name} of the run in {folder}; choose another name")


def check_output(out: Path, *inputs: str | os.PathLike[str] | None) -> None:
    """Fails now, rather than after the long work whose result goes to `out`."""
    refuse_to_replace(out, *inputs)
    if out.is_dir():
        raise InputError(f"{out}: this is a folder; give a file name")
    with writing(out):
        out.parent.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=out.parent).close()


def path_to_save(given: object, overwrite: bool) -> Path:
    """For the `save` methods of the API."""
    path = path_from(given, "save", "path")
    refuse_to_replace(path)
    with writing(path):
        if not overwrite and path.exists():
            raise InputError(f"{path}: it exists already; choose another name, or pass overwrite=True")
    return path


def _same_file(one: str | os.PathLike[str], other: str | os.PathLike[str]) -> bool:
    try:
        return Path(one).samefile(other)
    except OSError:  # one of them is not there yet
        return os.path.realpath(one) == os.path.realpath(other)
