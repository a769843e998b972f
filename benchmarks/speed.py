"""`train` under the original's rules against batched NumPy, and memory over ten simulated hours."""

from statistics import median
from timeit import timeit

import numpy as np
from common import live_run, train
from numpy_tick import NumpyFleet

SEEDS = range(1, 10)


def check_baseline() -> None:
    run = live_run(preset="original")
    run.advance(5)
    baseline = NumpyFleet(run)
    baseline.tick()
    run.world.advance(1)
    np.testing.assert_allclose(baseline.wish, run.fleet.wish, atol=0.01)


def main() -> None:
    check_baseline()
    for population in (80, 200):
        ours, theirs = [], []
        for seed in SEEDS:  # in turns, so that a busy moment slows both
            summary = train(preset="original", population=population, seed=seed)
            ours.append(summary["wall_seconds"] / summary["ticks"] * 1e6)
            theirs.append(
                timeit(
                    NumpyFleet(live_run(preset="original", population=population, seed=seed)).tick,
                    number=5000,
                )
                * 200
            )
        print(
            f"{population} UFOs: train {median(ours):.1f} us a tick ({min(ours):.1f} to {max(ours):.1f}), "
            f"NumPy {median(theirs):.0f} us: {median(theirs) / median(ours):.1f} times the ticks a second"
        )
    for hours in (1, 10):
        print(
            f"{hours} simulated hours: peak memory {train(seed=1, seconds=3600 * hours)['megabytes']:.0f} MB"
        )


if __name__ == "__main__":
    main()
