"""The names of a run's files, and writing that never leaves half a file or replaces what it should not."""

import csv
import errno
import io
import os
import re
import shutil
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from itertools import count
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from ufo_evo.errors import InputError
from ufo_evo.reading import path_from

LOGS = Path("logs")
SETTINGS, CHAMPION, START, LOCK = "settings.toml", "champion.json", "start.json", ".lock"
MAP, DRAWING = "map.txt", "drawing.txt"
GA_LOG, HISTORY, FINAL, EVENTS = "ga_log.txt", "history.csv", "final.csv", "events.csv"
LINEAGE = "lineage.csv"
LATEST, PREVIOUS, DAMAGED = "checkpoint.npz", "checkpoint.previous.npz", "checkpoint.damaged.npz"
RESULTS = (CHAMPION, GA_LOG, HISTORY, FINAL, EVENTS, LINEAGE, LATEST, PREVIOUS, DAMAGED)
"""What a run has once it has begun."""
RUN_FILES = (SETTINGS, START, *RESULTS)
"""Any of these shows that a folder is taken. MAP does not: it is a likely name for a user's own map."""


def check_version(path: Path, found: Any, newest: int) -> None:
    if isinstance(found, bool) or found not in range(1, newest + 1):
        cure = "upgrade ufo_evo" if isinstance(found, int | float) and found > newest else f"use {newest}"
        raise InputError(f"{path}: format_version cannot be {found!r:.20} in this release; {cure}")


@contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise InputError(f"{path}: cannot write it, because the disk is full; make some room") from None
        locked = "close any program that has it open, or " if isinstance(error, PermissionError) else ""
        raise InputError(
            f"{path}: cannot write there ({error.strerror}); {locked}use a writable folder"
        ) from None


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Gives a temporary file to write to, which replaces `path` once it is complete."""
    with writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.parent / f".{path.name}.{os.getpid()}.tmp"
        try:
            yield draft
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8", newline="")


def in_file_name(label: str) -> str:
    """A Gymnasium task's name has a colon, and may have a slash, which a file's name cannot."""
    return re.sub("[:/]", "-", label)


def claim_name(folder: Path, label: str, suffix: str, create: Callable[..., None]) -> Path:
    """A new `<time>-<label><suffix>` in `folder`. `create` is `Path.mkdir` or `Path.touch`."""
    stamp = time.strftime("%Y%m%d-%H%M%S")
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        for attempt in count(1):
            path = folder / f"{stamp}{f'.{attempt}' if attempt > 1 else ''}-{in_file_name(label)}{suffix}"
            with suppress(FileExistsError):
                create(path, exist_ok=False)
                break
    return path


@contextmanager
def _removed_on_failure(path: Path) -> Iterator[Path]:
    try:
        yield path
    except BaseException:
        path.unlink(missing_ok=True)
        raise


def new_file(folder: Path, label: str, suffix: str) -> AbstractContextManager[Path]:
    """Claims a name as `claim_name` does, and gives it up if the block fails to write the file."""
    return _removed_on_failure(claim_name(folder, label, suffix, Path.touch))


def back_up(path: Path) -> Path:
    """Copies a file to its `backup_name`."""
    with _removed_on_failure(backup_name(path)) as backup, replacing(backup) as draft:
        shutil.copyfile(path, draft)
    return backup


def backup_name(path: Path) -> Path:
    """Claims `<name>.<number>.bak`. With the original suffix, a tool would read the backup too."""
    with writing(path):
        for number in count(1):
            backup = path.with_name(f"{path.name}.{number}.bak")
            with suppress(FileExistsError):
                backup.touch(exist_ok=False)
                break
    return backup


def newest_first(paths: Iterable[Path]) -> list[Path]:
    """Returns the files among `paths`, newest first, without empty ones: those are only claimed names."""
    files = [path for path in paths if path.is_file() and path.stat().st_size]
    return sorted(files, key=lambda path: (path.stat().st_mtime_ns, path.name), reverse=True)


def csv_text(rows: Iterable[Iterable[Any]]) -> str:
    """Returns `rows` as CSV. Text that a spreadsheet would run as a formula gets a leading apostrophe."""

    def inert(cell: Any) -> Any:
        return f"'{cell}" if isinstance(cell, str) and cell.startswith(tuple("=+-@\t\r")) else cell

    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(inert, row) for row in rows)
    return text.getvalue()


def existing(folder: Path, *names: str) -> list[str]:
    """Returns those of `names` that are in `folder`, even as a broken link."""
    return [name for name in names if os.path.lexists(folder / name)]


def of_each_species(path: Path) -> list[Path]:
    """Returns `path` or, in a run with several species, the file of that name in each species' folder."""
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
    """Checks the path that was given to one of the API's `save` methods."""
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
