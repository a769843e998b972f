"""The `kernel` decorator: compile with Numba, cached on disk under a hash of all compiled sources.

Numba's own cache looks only at a function's own file, so it would hide an edit to a helper in another.
"""

import hashlib
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import numba
from platformdirs import user_cache_path

Function = TypeVar("Function", bound=Callable[..., Any])
PACKAGE = Path(__file__).parent.parent


@cache
def cache_folder() -> Path | None:
    """The folder for this version of the sources, or None where nothing can be written."""
    sources = sorted(
        [PACKAGE / "network.py", *PACKAGE.glob("sim/**/*.py"), *PACKAGE.glob("scenarios/**/*.py")]
    )
    digest = hashlib.sha256(b"".join(source.read_bytes() for source in sources)).hexdigest()[:16]
    folder = Path(numba.config.CACHE_DIR or user_cache_path("ufo_evo")) / digest
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return None
    return folder


def kernel(function: Function) -> Function:
    """Compile `function` on its first call. No fastmath: it would make results depend on the CPU."""
    folder, usual = cache_folder(), numba.config.CACHE_DIR
    numba.config.CACHE_DIR = str(folder or "")
    try:
        return numba.njit(cache=folder is not None, nogil=True, error_model="numpy")(function)
    finally:
        numba.config.CACHE_DIR = usual


def inline(function: Function) -> Function:
    """A few lines that are pasted into the kernels that call them."""
    return numba.njit(inline="always", error_model="numpy")(function)
