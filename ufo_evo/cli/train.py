"""Evolve without a window, until --seconds of simulated time or --generations, whichever comes first."""

import json
import time
from contextlib import closing
from typing import Any

from ufo_evo.cli.flags import Parser, claim_folder
from ufo_evo.cli.terminal import deferred_signals, progress_bar, remark
from ufo_evo.runs.base import Run
from ufo_evo.store.folder import RunFolder
from ufo_evo.store.layout import CHAMPION


def main(arguments: list[str]) -> int:
    parser = Parser("train", __doc__)
    parser.add_run_options()
    parser.add_json()
    parser.add_jobs()
    parser.add_settings()
    options = parser.read(arguments)
    with deferred_signals() as signals:
        return train(claim_folder(options), signals, options.json, options.jobs)


def announce(folder: RunFolder) -> None:
    if folder.warning:
        remark(folder.warning)
    remark(f"{folder.setup.settings.scenario}, seed {folder.setup.settings.seed}, in {folder.path}")


def train(folder: RunFolder, signals: list[int], as_json: bool, jobs: int | None = None) -> int:
    announce(folder)
    with closing(folder), progress_bar() as bar:
        task = bar.add_task("getting ready (the first launch compiles)", total=1)
        run = folder.start(jobs)
        spent_already, began = run.progress >= 1 and run.ticks > 0, time.perf_counter()
        while True:
            bar.update(
                task,
                completed=run.progress,
                description=f"generation {run.generation}, pool average {run.pool_average:.2f}",
            )
            if run.progress >= 1 or signals:
                break
            run.train_a_little()
            folder.save_if_due()
        wall_seconds = time.perf_counter() - began
    if spent_already:
        remark("This run is at its limit already. --seconds and --generations are totals: raise them.")
    elif not signals and run.generation < (run.recipe.generations or 0) and run.recipe.seconds is None:
        remark(
            f"Stopped at the default limit of {run.seconds:.0f} simulated seconds; raise --seconds to go on."
        )
    if signals:
        remark(f"Stopped early. Go on with: python -m ufo_evo train --resume {folder.path}")
    summary = _summary(run, folder, wall_seconds)
    print(json.dumps(summary) if as_json else _in_words(run, summary))
    return 128 + signals[0] if signals else 0


def _summary(run: Run, folder: RunFolder, wall_seconds: float) -> dict[str, Any]:
    return {
        "format_version": 1,
        **run.settings.model_dump(include={"scenario", "seed", "population", "optimizer"}),
        "generation": run.generation,
        "ticks": run.ticks,
        "simulated_seconds": run.seconds,
        "wall_seconds": wall_seconds,
        "best_fitness": run.champion().fitness,
        "pool_average": run.pool_average,
        "recent": run.recent(),
        "folder": str(folder.path),
        "champion": str(folder.path / CHAMPION),
    }


def _in_words(run: Run, summary: dict[str, Any]) -> str:
    unit = f" {run.scenario.fitness_unit}" if run.settings.optimizer == "ga" else ""
    lines = {
        "Seed": str(run.settings.seed),
        "Generation": f"{run.generation:,}",
        "Simulated time": f"{run.seconds:,.0f} s (this stretch took {summary['wall_seconds']:.1f} s)",
        "Pool average": f"{run.pool_average:,.2f}{unit}",
        "Best fitness": f"{summary['best_fitness']:,.2f}{unit}",
        **{
            f"{measure.label} (recent)": measure.text(summary["recent"][measure.key])
            for measure in run.scenario.measures
            if summary["recent"]
        },
    }
    width = max(map(len, lines))
    return "\n".join(
        [
            *(f"{label:<{width}}  {value}" for label, value in lines.items()),
            f"\nSee what it learned: python -m ufo_evo evaluate {summary['champion']}",
        ]
    )
