"""Reading a file, with a clear message when that fails."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ufo_evo.errors import InputError

_PACKAGE = Path(__file__).parent
# Inside the package in a wheel, beside it in a checkout.
ASSETS = _PACKAGE / "assets" if (_PACKAGE / "assets").is_dir() else _PACKAGE.parent / "assets"


def path_from(value: object, source: str, key: str, cure: str = "give a file name") -> Path:
    """A Python caller's argument as a path."""
    if not isinstance(value, str | os.PathLike) or "\0" in str(value):
        raise InputError(f"{source}: {key} cannot be {value!r:.40}; {cure}")
    return Path(value)


@contextmanager
def reading(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cure = "its permissions" if isinstance(error, PermissionError) else "the path"
        raise InputError(f"{path}: cannot read it ({error.strerror}); check {cure}") from None


def read_text(path: Path, max_megabytes: int) -> str:
    try:
        with reading(path), path.open(encoding="utf-8-sig") as file:
            text = file.read(max_megabytes * 2**20 + 1)
    except UnicodeDecodeError:
        raise InputError(f"{path}: this is not UTF-8 text; check the path, or save it as UTF-8") from None
    if len(text) > max_megabytes * 2**20:
        raise InputError(
            f"{path}: it is over the limit of {max_megabytes} MB for such a file; check the path"
        )
    return text
