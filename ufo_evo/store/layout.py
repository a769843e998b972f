"""The names of a run's files, and the guard that keeps other output from taking their place."""

import os
from pathlib import Path

from ufo_evo.errors import InputError
from ufo_evo.reading import path_from
from ufo_evo.store.files import writing

SETTINGS, CHAMPION, START, LOCK = "settings.toml", "champion.json", "start.json", ".lock"
MAP, DRAWING = "map.txt", "drawing.txt"
GA_LOG, HISTORY, EVENTS = "ga_log.txt", "history.csv", "events.csv"
LATEST, PREVIOUS, DAMAGED = "checkpoint.npz", "checkpoint.previous.npz", "checkpoint.damaged.npz"
RESULTS = (CHAMPION, GA_LOG, HISTORY, EVENTS, LATEST, PREVIOUS, DAMAGED)
"""What a run has once it has begun."""
RUN_FILES = (SETTINGS, START, *RESULTS)
"""Any of these shows that a folder is taken. MAP does not: it is a likely name for a user's own map."""


def refuse_to_replace(out: str | os.PathLike[str], *inputs: str | os.PathLike[str] | None) -> None:
    """Refuse an `out` that is one of a command's `inputs` or of a run's files, under whatever name."""
    for source in filter(None, inputs):
        if _same_file(out, source):
            raise InputError(f"{out}: this would replace the input {source}; choose another name")
    folders = [Path(source) for source in filter(None, inputs)]
    places = [Path(out), Path(os.path.realpath(out))]
    for folder in filter(_holds_a_run, [*folders, *(path.parent for path in places + folders)]):
        for name in (*RUN_FILES, MAP, DRAWING, LOCK):
            if _same_file(out, folder / name):
                raise InputError(f"{out}: this is the {name} of the run in {folder}; choose another name")


def path_to_save(given: object, overwrite: bool) -> Path:
    """For the `save` methods of the API."""
    path = path_from(given, "save", "path")
    refuse_to_replace(path)
    with writing(path):
        if not overwrite and path.exists():
            raise InputError(f"{path}: it exists already; choose another name, or pass overwrite=True")
    return path


def _holds_a_run(folder: Path) -> bool:
    # Not settings.toml or champion.json: a user may give those names to files of their own.
    return any(os.path.lexists(folder / name) for name in (LOCK, LATEST, PREVIOUS, GA_LOG))


def _same_file(one: str | os.PathLike[str], other: str | os.PathLike[str]) -> bool:
    try:
        return Path(one).samefile(other)
    except OSError:  # one of them is not there yet
        return os.path.realpath(one) == os.path.realpath(other)
