"""The real `tournament` command on a class's 30 classic brains. The target is a minute on two cores."""

import json
import resource
import subprocess
import sys
import time
import warnings
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory

import ufo_evo

BRAINS, JOBS, TARGET_SECONDS = 30, 2, 60
# As a class would have them: mostly the default shape, and trained for a moment or for some minutes.
RECIPES = [
    {"seconds": 10},
    {"seconds": 300},
    {"seconds": 300, "config": "cures"},
    {"seconds": 600},
    {"seconds": 300, "hidden": [4], "activation": "tanh"},
    {"seconds": 300, "hidden": [16, 16], "activation": "relu"},
]


def processor_seconds() -> float:
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def main() -> None:
    warnings.simplefilter("ignore", RuntimeWarning)  # a run that stalls still has a champion
    with TemporaryDirectory() as folder:
        for seed, first_settings in zip(range(BRAINS), cycle(RECIPES)):
            ufo_evo.evolve(seed=seed, **first_settings).champion.save(
                Path(folder, "class", f"student{seed}.json")
            )
        command = [sys.executable, "-m", "ufo_evo", "tournament", "class", "--json", "--jobs", str(JOBS)]
        began, used = time.perf_counter(), processor_seconds()
        ranking = json.loads(subprocess.check_output(command, cwd=folder))["ranking"]
        wall, processor = time.perf_counter() - began, processor_seconds() - used
    print(f"{len(ranking)} brains on {JOBS} cores: {wall:.1f} s (target: under {TARGET_SECONDS})")
    print(f"processor time, with the workers': {processor:.1f} s")


if __name__ == "__main__":
    main()
