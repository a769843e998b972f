"""An hour of `train` and the launch, beside an earlier commit: python benchmarks/release.py COMMIT"""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parent.parent
# The real command, which leaves where it would wait after its first frame.
FIRST_FRAME = """
import os, runpy, time
time.sleep = lambda seconds: os._exit(0)
runpy.run_module("ufo_evo", run_name="__main__")
"""
HOUR = "import ufo_evo, time; ufo_evo.evolve(seconds=1); t = time.perf_counter(); ufo_evo.evolve(seed={}); "


def python(source: Path, *arguments: str, is_cached: bool = True) -> tuple[float, str]:
    """The wall seconds and the output, with the package that is in `source`."""
    with TemporaryDirectory() as folder:
        cache = {} if is_cached else {"NUMBA_CACHE_DIR": folder}
        env = os.environ | cache | {"PYTHONPATH": str(source)}
        began = time.perf_counter()
        done = subprocess.run(
            [sys.executable, *arguments], cwd=folder, env=env, capture_output=True, check=True
        )
        return time.perf_counter() - began, done.stdout.decode()


CASES: dict[str, tuple[int, Callable[[Path, int], float]]] = {
    "`train`, the whole command": (
        20,
        lambda at, n: python(at, "-m", "ufo_evo", "train", "--seed", str(n))[0],
    ),
    "The same, less the start": (
        20,
        lambda at, n: float(python(at, "-c", HOUR.format(n) + "print(time.perf_counter() - t)")[1]),
    ),
    "First frame, cached": (9, lambda at, n: python(at, "-c", FIRST_FRAME)[0]),
    "First frame, empty cache": (5, lambda at, n: python(at, "-c", FIRST_FRAME, is_cached=False)[0]),
}


@contextmanager
def checked_out(commit: str) -> Iterator[Path]:
    with TemporaryDirectory() as folder:
        archive = subprocess.run(["git", "archive", commit], cwd=ROOT, capture_output=True, check=True).stdout
        subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
        yield Path(folder)


def main(commit: str) -> None:
    with checked_out(commit) as earlier:
        sources = earlier, ROOT
        for name, (repeats, measure) in CASES.items():
            # In turns, so that a busy moment slows both. The first turn fills the caches.
            turns = [[measure(source, n) for source in sources] for n in range(repeats + 1)][1:]
            then, now = map(median, zip(*turns, strict=True))
            print(f"{name}: {now:.2f} s, against {then:.2f} s: {now / then:.2f} of the time")


if __name__ == "__main__":
    main(sys.argv[1])
