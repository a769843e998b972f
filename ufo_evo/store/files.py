"""Writing that fails with a clear message and never leaves half a file."""

import csv
import errno
import io
import os
import re
import shutil
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Any

from ufo_evo.errors import InputError

LOGS = Path("logs")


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
    """Gives a draft to write to, which takes the place of `path` once it is whole."""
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
def new_file(folder: Path, label: str, suffix: str) -> Iterator[Path]:
    """Claims a name as `claim_name` does, and gives it up if the block fails to write the file."""
    path = claim_name(folder, label, suffix, Path.touch)
    with _removed_on_failure(path):
        yield path


@contextmanager
def _removed_on_failure(path: Path) -> Iterator[None]:
    try:
        yield
    except BaseException:
        path.unlink(missing_ok=True)
        raise


def back_up(path: Path) -> Path:
    """Copies a file to its `backup_name`."""
    with _removed_on_failure(backup := backup_name(path)), replacing(backup) as draft:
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
