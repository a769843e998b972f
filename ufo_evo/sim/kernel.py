"""Decorators that compile with Numba. The result is cached on disk, under a hash of the sources.

Numba's own cache looks only at a function's own file, so it would hide an edit to a helper in another.
"""

import hashlib
import os
import shutil
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, wraps
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core.caching import FunctionCache
from numba.core.dispatcher import Dispatcher
from platformdirs import user_cache_path

Function = TypeVar("Function", bound=Callable[..., Any])
PACKAGE = Path(__file__).parent.parent
DIGITS, UNUSED_SECONDS = 16, 30 * 86_400  # the length of a cache folder's name; and its life when unused
# No fastmath, which would make results depend on the CPU. No runtime (`_nrt`), so a kernel cannot allocate:
# it gets its working room from the caller, and in return counts no references and compiles sooner.
OPTIONS = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True, "forceinline": True}
CHECKS_TYPES = bool(os.environ.get("UFO_EVO_CHECK_TYPES"))

_BY_FOLDER: dict[Path, list[Any]] = defaultdict(list)  # every kernel and step that has been imported


@cache
def cache_folder(home: Path) -> Path | None:
    """The folder for this version of what the kernels in `home` can call; None if nothing can be written."""
    folders = {PACKAGE / "sim", PACKAGE / "maps", home}
    sources = sorted([PACKAGE / "network.py", *(path for one in folders for path in one.glob("*.py"))])
    digest = hashlib.sha256(b"".join(source.read_bytes() for source in sources)).hexdigest()[:DIGITS]
    folder = Path(numba.config.CACHE_DIR or user_cache_path("ufo_evo")) / digest
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
        folder.touch()
    except OSError:
        return None
    _prune(folder.parent)
    return folder


def _prune(cache: Path) -> None:
    """Remove the folders of other versions that have not been used for a long time."""
    for folder in cache.glob("[0-9a-f]" * DIGITS):
        with suppress(OSError):
            if time.time() - folder.stat().st_mtime > UNUSED_SECONDS:
                shutil.rmtree(folder)


class _Cache(FunctionCache):  # type: ignore[misc]
    def load_overload(self, signature: object, context: object) -> object:
        """Numba's own version first imports its whole compiler and SciPy, which cached code does not need."""
        with self._guard_against_spurious_io_errors():
            return self._load_overload(signature, context)
        return None

    def save_overload(self, *entry: object) -> None:
        with suppress(OSError):  # such as a full disk: the next launch compiles again
            super().save_overload(*entry)


def kernel(function: Function) -> Function:
    """Compile `function` on its first call, or load it from the cache."""
    compiled, usual = _declare(function, nogil=True), numba.config.CACHE_DIR
    if not numba.config.DISABLE_JIT and (folder := cache_folder(Path(function.__code__.co_filename).parent)):
        numba.config.CACHE_DIR = str(folder)
        compiled._cache = _Cache(function)
        numba.config.CACHE_DIR = usual
    return compiled


def _declare(function: Callable[..., Any], **options: bool) -> Any:
    compiled = numba.njit(**options, **OPTIONS)(function)
    _BY_FOLDER[Path(function.__code__.co_filename).parent].append(compiled)
    return compiled


def compile_progress() -> Iterator[float]:
    """Each value estimates how far the compiler has come since the first, from 0 to 1.

    It counts the functions of the folders that the compiler is at work in, though some may not be needed.
    """

    def waiting() -> Counter[Path]:
        folders = [*_BY_FOLDER.items()]
        return Counter(home for home, each in folders for one in each if not getattr(one, "signatures", ()))

    at_first, share = waiting(), 0.0
    while True:
        yield share
        at_first |= (now := waiting())
        done = at_first - now
        share = max(share, done.total() / (sum(at_first[home] for home in done) or 1))


def _layout_of(value: object) -> object:
    """What compiled code takes on trust: each array's type of number, dimensions and order."""
    if isinstance(value, tuple):
        return [*map(_layout_of, value)]
    return (value.dtype, value.ndim, value.flags.c_contiguous) if isinstance(value, np.ndarray) else None


def _type_of(value: object, declared: object) -> object:
    """Returns Numba's type for `value`. A declared float stays one even if 0 is passed, not an int."""
    if isinstance(value, tuple):
        members = map(_type_of, value, type(value).__annotations__.values())
        return numba.types.BaseTuple.from_types(list(members), type(value))
    return numba.float64 if declared is float else numba.typeof(value)


def entry(function: Function) -> Function:
    """A kernel that only Python calls, and always with the types of its first call.

    Working out the types of some groups of arrays takes longer than a small fleet's tick, so it is done once.
    Another type would then give a wrong answer silently, so the tests check every call: see CHECKS_TYPES.
    """
    if numba.config.DISABLE_JIT:
        return function
    compiled, kinds = cast(Dispatcher, kernel(function)), function.__annotations__.values()
    direct, layout = None, None

    @wraps(function)
    def call(*arguments: object) -> object:
        nonlocal direct, layout
        if not direct:
            layout, direct = _layout_of(arguments), compiled.compile(tuple(map(_type_of, arguments, kinds)))
        if CHECKS_TYPES and _layout_of(arguments) != layout:
            raise TypeError(f"{function.__name__} takes arrays {layout}, not {_layout_of(arguments)}")
        return direct(*arguments)

    return cast(Function, call)


def step(function: Function) -> Function:
    """A kernel that only other kernels call. It compiles faster, because Python needs no way in."""
    return _declare(function, no_cpython_wrapper=True)


def inline(function: Function) -> Function:
    """A few lines that are pasted into the kernels that call them."""
    return numba.njit(inline="always", **OPTIONS)(function)
