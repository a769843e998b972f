"""Our classic curve beside the original program's published log. Draws docs/images/curve.png."""

import time
from pathlib import Path

import numpy as np
from common import live_run

from ufo_evo.analysis.charts import BLUE, GREY, ORANGE, chart

# Pool averages by generation, from the log published with "Experiments in AI: Evolution" by that games guy.
PUBLISHED = {
    1: 1.29, 10: 12.9, 30: 28.4, 50: 35.1, 70: 45.8, 90: 55.5, 100: 60.9, 130: 74.0, 170: 86.8, 210: 120.1,
    250: 165.6, 290: 275.7, 330: 421.4, 350: 560.2, 371: 778.8,
}  # fmt: skip
SEEDS = range(1, 10)
MOST_HOURS = 48


def main() -> None:
    curves, passes = [], []
    for seed in SEEDS:
        run, began = live_run(seed=seed), time.perf_counter()
        while run.pool_average <= PUBLISHED[371] and run.seconds < 3600 * MOST_HOURS:
            run.advance(600)
        passes.append((run.seconds / 60, time.perf_counter() - began, run.generation))
        print("seed {}: {:.0f} simulated minutes, {:.1f} s, generation {}".format(seed, *passes[-1]))
        curves.append(run.history.table()[:, run.history.columns.index("pool_average")])
    print("median: {:.0f} simulated minutes, {:.1f} s, generation {:.0f}".format(*np.median(passes, axis=0)))
    for generation in (10, 25, 50, 100):
        middle = np.median([curve[min(generation, len(curve)) - 1] for curve in curves])
        print(f"generation {generation}: median {middle:.1f}")
    control = live_run(selection="none")
    control.advance(10**9, last_generation=500)

    with chart(Path(__file__).parent.parent / "docs" / "images" / "curve.png", 7.5, 4.2) as figure:
        axis = figure.subplots()
        for index, curve in enumerate(curves):
            axis.plot(
                range(1, len(curve) + 1),
                curve,
                color=BLUE,
                alpha=0.5,
                label=None if index else "ufo_evo, seeds 1 to 9",
            )
        axis.plot(list(PUBLISHED), list(PUBLISHED.values()), "o--", color=ORANGE, label="the published log")
        axis.plot(
            range(1, 501), [row["pool_average"] for row in control.history], color=GREY, label="no selection"
        )
        axis.set(xlabel="Generation", ylabel="Pool average, s", yscale="log", xlim=(0, 500))
        axis.legend()


if __name__ == "__main__":
    main()
