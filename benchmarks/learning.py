"""What classic learns with no flags, beside its control and the original. Draws docs/images/learning.png.

The defaults were tuned on seeds from 1,000 up, so none of these had a say.
"""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from common import live_run
from joblib import Parallel, delayed
from numpy.typing import NDArray

from ufo_evo.analysis.charts import BLUE, GREY, ORANGE, chart
from ufo_evo.analysis.evaluate import Exam, Score
from ufo_evo.cli.terminal import table_text

SEEDS = range(21, 41)
SECONDS = range(10, 901, 10)
VARIANTS: dict[str, dict[str, Any]] = {
    "Default": {},
    "Control": {"selection": "none"},
    "Original": {"preset": "original"},
    "200 UFOs": {"population": 200},
    "Original, 200": {"preset": "original", "population": 200},
}
DRAWN = {
    "Default": ("The default rules", BLUE),
    "Original": ("The original's rules", ORANGE),
    "Control": ("The default rules, with no selection", GREY),
}


class Outcome(NamedTuple):
    curve: list[float]
    """The living fleet's recent UFO-seconds per death, at each of SECONDS."""
    jitter: float
    top: Score
    still: Score


def evolve(seed: int, values: dict[str, Any]) -> Outcome:
    run, curve = live_run(seed=seed, **values), []
    for second in SECONDS:
        run.advance(run.settings.ticks(second) - run.ticks)
        curve.append(run.recent()["seconds_per_death"])
    exam = Exam.of(run.settings.replace(seed=None))  # what `evaluate` does
    return Outcome(curve, run.recent()["jitter"], exam.sit("top", run.champion().genome), exam.sit("still"))


def figures(outcomes: list[Outcome]) -> dict[str, str]:
    curve = dict(zip(SECONDS, np.median([one.curve for one in outcomes], axis=0), strict=True))
    ratios = np.array([one.top.score / one.still.score for one in outcomes])
    walls = np.array([one.top.measures["wall_deaths"] for one in outcomes])
    return {
        "After 10 s": f"{curve[10]:,.1f}",
        "After 2 minutes": f"{curve[120]:,.0f}",
        "After 15 minutes": f"{curve[900]:,.0f}",
        "  the worst seed": f"{min(one.curve[-1] for one in outcomes):,.0f}",
        "Jitter after 15 minutes, px/s²": f"{np.median([one.jitter for one in outcomes]):,.1f}",
        "Top performer's exam over still's": f"{np.median(ratios):,.2f}",
        "  seeds above 1": f"{(ratios > 1).sum()} of {len(ratios)}",
        "  wall deaths": f"{np.median(walls):,.0f}",
        "  seeds with none": f"{(walls == 0).sum()} of {len(walls)}",
    }


def draw(curves: dict[str, NDArray[np.float64]]) -> None:
    minutes = np.array(SECONDS) / 60
    with chart(Path(__file__).parent.parent / "docs" / "images" / "learning.png", 7.5, 4.2) as figure:
        axis = figure.subplots()
        for name, (label, colour) in DRAWN.items():
            low, middle, high = np.percentile(curves[name], [25, 50, 75], axis=0)
            axis.fill_between(minutes, low, high, color=colour, alpha=0.2, linewidth=0)
            axis.plot(minutes, middle, color=colour, label=label)
        axis.set(xlabel="Simulated minutes", ylabel="UFO-seconds per death", yscale="log", xlim=(0, 15))
        axis.legend(loc="lower right")


def main() -> None:
    outcomes = {
        name: Parallel(n_jobs=-1)(delayed(evolve)(seed, values) for seed in SEEDS)
        for name, values in VARIANTS.items()
    }
    columns = [figures(group) for group in outcomes.values()]
    print(f"Medians of {len(SEEDS)} seeds. The first rows are recent UFO-seconds per death.")
    print(table_text(["", *VARIANTS], [[row, *(column[row] for column in columns)] for row in columns[0]]))
    draw({name: np.array([one.curve for one in group]) for name, group in outcomes.items()})


if __name__ == "__main__":
    main()
