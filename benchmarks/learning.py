"""What classic learns with no flags, beside its control and the original. It makes the README's pictures.

With the argument `undo`, it takes back each of the default's changes in turn instead.
The defaults were tuned on seeds from 1,000 up, so none of these had a say.
"""

import sys
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from common import live_run
from joblib import Parallel, delayed
from numpy.typing import NDArray

from ufo_evo.analysis.charts import BLUE, GREY, ORANGE, chart
from ufo_evo.analysis.evaluate import Exam, Score
from ufo_evo.cli.output import table_text
from ufo_evo.ui.film import FRAME_RATE, as_gif, film, side_by_side, write_gif

IMAGES = Path(__file__).parent.parent / "docs" / "images"
SEEDS = range(21, 41)
SECONDS = range(10, 901, 10)
VARIANTS: dict[str, dict[str, Any]] = {
    "Default": {},
    "Control": {"selection": "none"},
    "Cannot move": {"output_gain": 0.0},
    "Original": {"preset": "original"},
    "200 UFOs": {"population": 200},
    "Control, 200": {"selection": "none", "population": 200},
    "Cannot move, 200": {"output_gain": 0.0, "population": 200},
}
UNDONE: dict[str, dict[str, Any]] = {
    "None": {},
    "No dead zone": {"dead_zone": 0.0},
    "No smoothing": {"smoothing": 0.0},
    "A direction of length 1": {"direction_gain": 0.0},
    "The original's wall inputs": {"sense_walls_alone": False, "wall_sight": 0.0, "wall_gain": 1.0},
    "Hidden layers of 10 and 10": {"hidden": [10, 10]},
    "No hidden layer": {"hidden": []},
    "Both parents by tournament": {"selection": "tournament"},
    "Roulette": {"selection": "roulette"},
    "Only the dead enter the pool": {"living_in_pool": False},
    "No retirement": {"retire_seconds": 0.0},
}
DRAWN = {
    "Default": ("The default rules", BLUE),
    "Original": ("The original's rules", ORANGE),
    "Cannot move": ("A fleet that cannot move", "#009e73"),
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
    return Outcome(curve, run.recent()["jitter"], exam.run("top", run.champion().genome), exam.run("still"))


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
    with chart(IMAGES / "learning.png", 7.5, 4.2) as figure:
        axis = figure.subplots()
        for name, (label, colour) in DRAWN.items():
            low, middle, high = np.percentile(curves[name], [25, 50, 75], axis=0)
            axis.fill_between(minutes, low, high, color=colour, alpha=0.2, linewidth=0)
            axis.plot(minutes, middle, color=colour, label=label)
        axis.set(xlabel="Simulated minutes", ylabel="UFO-seconds per death", yscale="log", xlim=(0, 15))
        figure.legend(loc="outside lower center", ncols=2, frameon=False)


def film_both(outcomes: list[Outcome]) -> None:
    """Four seconds of each fleet after two minutes, on the seed that is in the middle by then."""
    seed = SEEDS[np.argsort([one.curve[SECONDS.index(120)] for one in outcomes])[len(SEEDS) // 2]]
    runs = live_run(seed=seed, preset="original"), live_run(seed=seed)
    for run in runs:
        run.advance(run.settings.ticks(120))
    frames = map(side_by_side, *(film(run, 4 * FRAME_RATE, 1, 480) for run in runs))
    write_gif(IMAGES / "evolution.gif", as_gif(list(frames)))


def curve_only(seed: int, values: dict[str, Any]) -> list[float]:
    run, figures = live_run(seed=seed, **values), []
    for second in (120, 900):
        run.advance(run.settings.ticks(second) - run.ticks)
        figures.append(run.recent()["seconds_per_death"])
    return [*figures, run.recent()["jitter"], run.generation]


def undo_each_change() -> None:
    rows = []
    for name, values in UNDONE.items():
        medians = np.median(Parallel(n_jobs=-1)(delayed(curve_only)(seed, values) for seed in SEEDS), axis=0)
        rows.append([name, *(f"{median:,.0f}" for median in medians)])
    print(table_text(["One change undone", "2 minutes", "15 minutes", "Jitter", "Generations"], rows))


def main() -> None:
    outcomes = {
        name: Parallel(n_jobs=-1)(delayed(evolve)(seed, values) for seed in SEEDS)
        for name, values in VARIANTS.items()
    }
    columns = [figures(group) for group in outcomes.values()]
    print(f"Medians of {len(SEEDS)} seeds. The first rows are recent UFO-seconds per death.")
    print(table_text(["", *VARIANTS], [[row, *(column[row] for column in columns)] for row in columns[0]]))
    draw({name: np.array([one.curve for one in group]) for name, group in outcomes.items()})
    film_both(outcomes["Default"])


if __name__ == "__main__":
    if sys.argv[1:] == ["undo"]:
        undo_each_change()
    else:
        main()
