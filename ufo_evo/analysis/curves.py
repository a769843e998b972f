"""The learning curves of a comparison. Import this late: matplotlib is slow to load."""

from collections.abc import Sequence
from math import ceil
from pathlib import Path
from textwrap import fill
from typing import Any

import numpy as np
from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from ufo_evo.analysis.charts import BLUE, GREY, ORANGE, PALE_BLUE, chart
from ufo_evo.analysis.compare import CONTROL, Outcome, Variant, counts_generations
from ufo_evo.scenario import Scenario
from ufo_evo.sim.fleet import Doubles

COLOURS = (BLUE, ORANGE, "#009e73", "#cc79a7", "#e69f00", PALE_BLUE, "#000000", "#882255")
DASHES = ("-", "-.", ":")  # once the colours run out
POINTS = 300
TIME, GENERATION = "simulated_seconds", "generation"


def draw_curves(
    outcomes: Sequence[Outcome],
    variants: dict[str, Variant],
    scenario: type[Scenario],
    title: str,
    path: Path,
) -> None:
    """A panel for the score, and one for each measure that a user's world counts itself."""
    measures = [scenario.measures[0], *getattr(scenario, "own_measures", {}).values()]
    x, looks = _x_column(variants), _looks(variants)
    columns = 1 if len(measures) < 4 else 2
    rows, legend_columns = ceil(len(measures) / columns), 2 if max(map(len, variants)) < 45 else 1
    with chart(path, 5 + 3 * columns, 2.4 + 2 * rows + 0.22 * len(variants) / legend_columns) as figure:
        rcParams["savefig.dpi"] = 200  # for print; `chart` puts it back
        for index, measure in enumerate(measures):
            axis = figure.add_subplot(rows, columns, index + 1)
            for name, look in looks.items():
                runs = [_points(one, x, measure.key) for one in outcomes if one.variant == name]
                _draw_band(axis, runs, look)
            axis.set_ylabel(fill(measure.label, 28))
            axis.set_xlim(left=0)
            axis.xaxis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10], integer=True))
            if not axis.lines:
                axis.text(0.5, 0.5, "No generation ended", ha="center", transform=axis.transAxes)
            elif scenario.failures and not index:
                axis.set_yscale("log")
                axis.set_ylabel(f"{measure.label} (log scale)")
                low, high = axis.get_ylim()
                axis.set_ylim(min(low, high / 10), high)  # a narrower range might have no tick
            if index >= len(measures) - columns:
                axis.set_xlabel("Simulated time, s" if x == TIME else "Generation")
        seeds = len(outcomes) // len(variants)
        figure.suptitle(fill(f"Learning in {title}", 80))
        figure.axes[0].set_title(
            f"Recent flights in training. Line: the median of {seeds} seeds. Band: their middle half", size=10
        )
        lines = [Line2D([], [], **look) for look in looks.values()]
        figure.legend(lines, list(looks), loc="outside lower center", ncols=legend_columns, frameon=False)
        figure.align_ylabels()


def _x_column(variants: dict[str, Variant]) -> str:
    """The budget's unit, so that all curves end together. Species share a clock, but no generations."""
    first = next(iter(variants.values())).setup.settings
    is_timed = first.seconds is not None or first.evolving_species or not counts_generations(variants)
    return TIME if is_timed else GENERATION


def _looks(variants: dict[str, Variant]) -> dict[str, dict[str, Any]]:
    """A control is dashed: in grey, or if worlds differ, in the colour of the first variant in its world."""
    looks, colours = {}, {"": GREY}
    for index, (name, variant) in enumerate(variants.items()):
        if name == variant.placed(CONTROL):
            looks[name] = {"color": colours[variant.place], "linestyle": "--", "linewidth": 1.2}
        else:
            colour, dashes = COLOURS[index % len(COLOURS)], DASHES[index // len(COLOURS) % len(DASHES)]
            looks[name] = {"color": colour, "linestyle": dashes, "linewidth": 2}
            colours.setdefault(variant.place, colour)
    return looks


def _points(run: Outcome, x: str, key: str) -> Doubles:
    """(point, 2): one for each generation and, against time, one for the end of training."""
    points = run.history.table()[:, [run.history.columns.index(name) for name in (x, f"recent_{key}")]]
    if x == TIME and len(points) and run.seconds > points[-1, 0]:
        return np.vstack([points, (run.seconds, run.recent[key])])
    return points


def _draw_band(axis: Axes, runs: Sequence[Doubles], look: dict[str, Any]) -> None:
    """Generations end at different times, so all runs are read at the same places, where most have begun."""
    if not len(places := np.unique(np.vstack(runs)[:, 0])):
        return
    places = np.union1d(places[:: ceil(len(places) / POINTS)], places[-1])
    values = np.array([np.interp(places, run[:, 0], run[:, 1], np.nan, np.nan) for run in runs if len(run)])
    if (is_known := 2 * np.isfinite(values).sum(axis=0) > len(runs)).any():
        low, median, high = np.nanpercentile(values[:, is_known], (25, 50, 75), axis=0)
        axis.plot(places[is_known], median, marker="o" if len(median) == 1 else "", **look)
        axis.fill_between(places[is_known], low, high, color=look["color"], alpha=0.15, linewidth=0)
