"""The curve of `--config original` beside the original program's. Draws docs/images/curve.png.

Any arguments are CSV files of that program's runs (seed, generation, pool_average_s), for a test by ranks.
"""

import csv
import sys
from pathlib import Path

import numpy as np
from common import live_run
from numpy.typing import NDArray
from scipy import stats

from ufo_evo.analysis.charts import BLUE, GREY, ORANGE, chart
from ufo_evo.runs.live import LiveRun

Doubles = NDArray[np.float64]

# Pool averages by generation, from the log published with "Experiments in AI: Evolution" by that games guy.
PUBLISHED = {
    1: 1.29, 10: 12.9, 30: 28.4, 50: 35.1, 70: 45.8, 90: 55.5, 100: 60.9, 130: 74.0, 170: 86.8, 210: 120.1,
    250: 165.6, 290: 275.7, 330: 421.4, 350: 560.2, 371: 778.8,
}  # fmt: skip
# That program's pool average by generation, over its seeds: the geometric mean, and the standard deviation of
# the logarithm.
ORIGINAL = {10: (12.12, 0.098), 25: (20.49, 0.095), 50: (32.13, 0.131), 100: (76.52, 0.464)}
ORIGINAL_SEEDS = 101
COMPARED_SEEDS, DRAWN_SEEDS = range(1, 201), range(1, 10)
MOST_HOURS = 48


def curve_of(run: LiveRun) -> Doubles:
    return np.array([row["pool_average"] for row in run.history])


def curve_until(generation: int, seed: int = 1, **values: str) -> Doubles:
    run = live_run(preset="original", seed=seed, **values)
    run.advance(10**9, last_generation=generation)
    return curve_of(run)


def against_original(ours: Doubles, generation: int) -> str:
    """The ratio of geometric means, with Welch's 95% interval and test on the logarithms."""
    mean, deviation = ORIGINAL[generation]
    logs, seeds = np.log(ours), np.array([len(ours), ORIGINAL_SEEDS])
    variances = np.array([logs.var(ddof=1), deviation**2]) / seeds
    freedom = variances.sum() ** 2 / (variances**2 / (seeds - 1)).sum()
    gap, noise = logs.mean() - np.log(mean), stats.t(freedom, scale=np.sqrt(variances.sum()))
    low, high = np.exp(gap + np.array(noise.interval(0.95)))
    return f"ratio {np.exp(gap):.2f} ({low:.2f} to {high:.2f}), p = {2 * noise.sf(abs(gap)):.1g}"


def compare_cuts(files: list[str]) -> None:
    rows = [row for file in files for row in csv.DictReader(Path(file).read_text().splitlines())]
    for crossover in ("before_bias", "neuron"):
        curves = np.array([curve_until(max(ORIGINAL), seed, crossover=crossover) for seed in COMPARED_SEEDS])
        for generation in ORIGINAL:
            ours = curves[:, generation - 1]
            theirs = [float(row["pool_average_s"]) for row in rows if int(row["generation"]) == generation]
            ranks = f"; by ranks, p = {stats.mannwhitneyu(ours, theirs).pvalue:.1g}" if theirs else ""
            print(
                f"{crossover}, generation {generation}: geometric mean {stats.gmean(ours):.1f}, "
                f"{against_original(ours, generation)}{ranks}"
            )


def pass_the_published_log() -> list[Doubles]:
    """Each seed's curve, until it passes the log's last value."""
    curves, passes = [], []
    for seed in DRAWN_SEEDS:
        run = live_run(preset="original", seed=seed)
        while run.pool_average <= PUBLISHED[max(PUBLISHED)] and run.seconds < 3600 * MOST_HOURS:
            run.advance(600)
        curves.append(curve_of(run))
        passes.append((run.seconds / 60, run.generation))
        print("seed {}: {:.0f} simulated minutes, generation {}".format(seed, *passes[-1]))
    print("medians: {:.0f} simulated minutes, generation {:.0f}".format(*np.median(passes, axis=0)))
    return curves


def draw(curves: list[Doubles], control: Doubles) -> None:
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
        axis.plot(range(1, len(control) + 1), control, color=GREY, label="no selection")
        axis.set(xlabel="Generation", ylabel="Pool average, s", yscale="log", xlim=(0, len(control)))
        axis.legend(loc="lower right")


if __name__ == "__main__":
    compare_cuts(sys.argv[1:])
    draw(pass_the_published_log(), control=curve_until(500, selection="none"))
