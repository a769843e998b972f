"""How long the real commands take: an hour of `train`, and the launch of the window. It needs a display:

xvfb-run python benchmarks/launch.py
"""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from ufo_evo.ui.display import has_display

ROOT = Path(__file__).resolve().parent.parent
# The real command, which leaves where it would wait after its first frame.
FIRST_FRAME = """
import os, runpy, time
time.sleep = lambda seconds: os._exit(0)
runpy.run_module("ufo_evo", run_name="__main__")
"""
HOUR = """
import sys, time, ufo_evo
ufo_evo.evolve(seconds=1)
began = time.perf_counter()
ufo_evo.evolve(seed=int(sys.argv[1]))
print(time.perf_counter() - began)
"""


def python(*arguments: str, is_cached: bool = True) -> tuple[float, str]:
    """Runs a new Python on this checkout, in an empty folder. Returns the wall seconds and the output."""
    with TemporaryDirectory() as folder:
        cache = {} if is_cached else {"NUMBA_CACHE_DIR": folder}
        env = os.environ | cache | {"PYTHONPATH": str(ROOT)}
        began = time.perf_counter()
        output = subprocess.run(
            [sys.executable, *arguments], cwd=folder, env=env, capture_output=True, check=True
        ).stdout
        return time.perf_counter() - began, output.decode()


# Each case has its number of repeats, and a function from a seed to the seconds taken.
CASES: dict[str, tuple[int, Callable[[str], float]]] = {
    "An hour of classic, with the champion's test": (20, lambda seed: float(python("-c", HOUR, seed)[1])),
    "The same as a whole `train` command": (
        20,
        lambda seed: python("-m", "ufo_evo", "train", "--seed", seed)[0],
    ),
    "From launch to the first frame": (9, lambda seed: python("-c", FIRST_FRAME)[0]),
    "The same with nothing compiled yet": (5, lambda seed: python("-c", FIRST_FRAME, is_cached=False)[0]),
}


def main() -> None:
    if not has_display():
        sys.exit(__doc__)
    for name, (repeats, measure) in CASES.items():
        seconds = [measure(str(seed)) for seed in range(repeats + 1)][1:]  # The first run fills the caches.
        print(f"{name}: {median(seconds):.2f} s, the median of {repeats}")


if __name__ == "__main__":
    main()
