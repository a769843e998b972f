"""What the family tree and the timeline cost: python benchmarks/lineage.py

The cost is the time spent in their methods, as a share of the rest of the same `train`, without its start-up.
Two separate runs would differ by more than that, through noise alone.
"""

import io
import time
from collections.abc import Callable
from contextlib import ExitStack, chdir, redirect_stderr, redirect_stdout
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

import numpy as np
from common import live_run

from ufo_evo.cli import main
from ufo_evo.replacement.lineage import Lineage
from ufo_evo.runs.timeline import Timeline
from ufo_evo.store.folder import RunFolder

RUNS = {
    "classic, an hour": "",
    "classic with the original rules, an hour": "--config original",
    "classic with 10,000 UFOs, a minute": "--population 10000 --seconds 60",
    "sandbox, 10 minutes": "--scenario sandbox --seconds 600",
    "hunt, 3 minutes": "--scenario hunt --seconds 180",
    "course, 100 generations": "--scenario course --generations 100",
    "seek, an hour": "--scenario seek",
    "traffic, 10 minutes": "--scenario traffic --seconds 600",
}
LONG_RUNS = {
    "classic with the original rules, ten hours": ({"preset": "original"}, 36_000),
    "seek, ten hours": ({"scenario": "seek"}, 36_000),
    "classic with 10,000 UFOs, 5 minutes": ({"population": 10_000}, 300),
}
METHODS = {
    Lineage: ("note_death", "note_birth", "thin_if_due", "state"),
    Timeline: ("sample", "state"),
    RunFolder: ("_save_lineage",),
}


def cost_of(flags: str) -> float:
    spent = 0.0

    def timed(method: Callable[..., Any]) -> Callable[..., Any]:
        def call(*arguments: Any) -> Any:
            nonlocal spent
            before = time.perf_counter()
            result = method(*arguments)
            spent += time.perf_counter() - before
            return result

        return call

    with ExitStack() as stack, redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
        stack.enter_context(chdir(stack.enter_context(TemporaryDirectory())))
        for kind, names in METHODS.items():
            for name in names:
                stack.enter_context(patch.object(kind, name, timed(getattr(kind, name))))
        began = time.perf_counter()
        main(["train", "--seed", "1", *flags.split()])
        return spent / (time.perf_counter() - began - spent)


def costs() -> None:
    for title, flags in RUNS.items():
        print(f"{title}: {median(cost_of(flags) for _ in range(3)):.1%}", flush=True)


def sizes() -> None:
    for title, (values, seconds) in LONG_RUNS.items():
        run, most = live_run(seed=1, **values), 0
        for _ in range(100):
            run.advance(run.settings.ticks(seconds / 100))
            most = max(most, len(run.lineage.records))
        state = run.lineage.state() | run.timeline.state()
        size = sum(value.nbytes for value in state.values() if isinstance(value, np.ndarray))
        print(f"{title}: {run.ga.births:,} births, at most {most:,} records, {size / 1e6:.2f} MB", flush=True)


if __name__ == "__main__":
    costs()
    sizes()
