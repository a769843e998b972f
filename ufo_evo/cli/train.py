"""Evolve without a window, until --seconds of simulated time or --generations. With neither, for an hour."""

import json
import time
from contextlib import ExitStack
from typing import Any

from ufo_evo.analysis.report import counts_behind
from ufo_evo.cli.flags import Parser, claim_folder, world_flag
from ufo_evo.cli.output import progress_bar, remark
from ufo_evo.cli.signals import deferred_signals, quit_on_signal
from ufo_evo.errors import InputError, quoted
from ufo_evo.jobs import PATIENCE, Job
from ufo_evo.runs.base import Run
from ufo_evo.runs.live import LiveRun
from ufo_evo.sim.kernel import compile_progress
from ufo_evo.store.files import CHAMPION
from ufo_evo.store.folder import RunFolder
from ufo_evo.training import train_in_steps

LISTED = (
    "scenario", "species", "seed", "population", "seconds", "generations", "hidden", "selection", "crossover",
    "mutation", "mutation_chance", "optimizer",
)  # fmt: skip


def main(arguments: list[str]) -> int:
    parser = Parser("train", __doc__)
    parser.add_run_options()
    parser.add_json()
    parser.add_jobs()
    parser.add_settings(arguments, *LISTED)
    options = parser.read(arguments)
    with deferred_signals() as signals:
        return train(claim_folder(options), signals, options.json, options.jobs)


def announce(folder: RunFolder) -> None:
    if folder.warning:
        remark(folder.warning)
    s = folder.setup.settings
    remark(f"{s.title}, seed {s.seed}, in {folder.path}")
    for name in s.evolving_species:
        if getattr(s, key := f"{name}_pilot") != s.default(key):
            remark(f"Every species evolves, so {key} is only for tests. To train against it, add --species.")


def train(folder: RunFolder, signals: list[int], as_json: bool, jobs: int | None = None) -> int:
    announce(folder)
    go_on = f"python -m ufo_evo train --resume {quoted(folder.path)}{world_flag(folder.setup.settings)}"
    farewell = f"Stopped early. Go on with: {go_on}"
    with ExitStack() as cleanup:
        cleanup.callback(folder.close, with_test=False)
        with progress_bar() as bar:
            task = bar.add_task("getting ready (the first launch compiles)", total=1)
            with quit_on_signal(farewell):
                shares, start = compile_progress(), Job(lambda report, should_stop: folder.start(jobs))
                while not start.wait(PATIENCE):
                    bar.update(task, completed=0.99 * next(shares))
                run = start.result()
            spent_already, began = run.progress >= 1 and run.ticks > 0, time.perf_counter()
            bar.update(task, completed=run.progress, description=f"generation {run.generation}")
            try:
                for notice in train_in_steps(run, folder, lambda: bool(signals)):
                    words = f"generation {run.generation}, pool average {run.pool_average:.2f}"
                    bar.update(task, completed=run.progress, description=words)
                    if notice:
                        remark(notice)
            except InputError as error:  # in the user's own world; the run is saved on the way out
                raise InputError(f"{error}. Then go on with: {go_on}") from None
            wall_seconds = time.perf_counter() - began
            cleanup.pop_all()
            bar.update(task, description="testing the champion" if run.tests_champion else "saving")
            trouble = None
            try:
                folder.close()
            except InputError as error:
                trouble = error
            bar.update(task, description=f"generation {run.generation}, pool average {run.pool_average:.2f}")
    if trouble:  # The summary is still worth having.
        remark(f"ufo_evo: {trouble}. Then bring it up to date with: {go_on}")
    if why := farewell if signals else _why_it_stopped(run, spent_already):
        remark(why)
    summaries = {one.settings.species: _summary(one, folder, wall_seconds) for one in run.species}
    summary = summaries[run.settings.species] | ({"species": summaries} if run.species[1:] else {})
    tables = "\n".join(_in_words(one, summaries[one.settings.species], folder) for one in run.species)
    brain = folder.path if run.species[1:] else folder.path / CHAMPION
    command = f"python -m ufo_evo evaluate {quoted(brain)}{world_flag(run.settings)}"
    print(json.dumps(summary) if as_json else f"{tables}\nSee what it learned: {command}")
    return 128 + signals[0] if signals else 2 if trouble else 0


def _why_it_stopped(run: Run, spent_already: bool) -> str | None:
    if outcome := run.goal and run.goal.outcome():
        return outcome
    ticks, generations = run.budget
    is_short = run.generation < (generations or 0)
    if is_short and ticks is None:
        return f"{run.shortfall()} To wait longer, raise --stall-seconds."
    if spent_already:
        return "This run is at its limit already. --seconds and --generations are totals: raise them."
    if is_short:
        cure = run.stall() or "Raise --seconds to go on."
        return f"Stopped at the limit of {run.seconds:,.0f} s, before generation {generations:,}. {cure}"
    return run.stall()


def _summary(run: Run, folder: RunFolder, wall_seconds: float) -> dict[str, Any]:
    champion = folder.champions.get(run.settings.species) or folder.on_disk.get(run.settings.species)
    origin = champion._origin if champion else {}
    return {
        "format_version": 1,
        **run.settings.model_dump(include={"scenario", "map_name", "seed", "population", "optimizer"}),
        "generation": run.generation,
        "ticks": run.ticks,
        "simulated_seconds": run.seconds,
        "wall_seconds": wall_seconds,
        "best_fitness": origin.get("fitness"),
        "champion_fitness": origin.get("fitness"),
        **{key: origin[key] for key in ("validation_score", "test_deaths", "still_deaths") if key in origin},
        "stall": run.stall(),
        "pool_average": run.pool_average,
        "recent": run.recent(),
        "folder": str(folder.path),
        "champion": str(folder.place_of(run.settings.species) / CHAMPION),
    }


def _in_words(run: Run, summary: dict[str, Any], folder: RunFolder) -> str:
    champion = folder.champions.get(run.settings.species) or folder.on_disk.get(run.settings.species)
    unit = f" {run.scenario.fitness_unit}" if run.settings.optimizer == "ga" else ""
    fitness = summary["champion_fitness"]
    measures = run.scenario.measures
    counts = run.recent_counts() if isinstance(run, LiveRun) else counts_behind(run.present_row(), measures)
    lines = {
        "Species": run.settings.species,
        "Seed": str(run.settings.seed),
        "Generation": f"{run.generation:,}",
        "Simulated time": f"{run.seconds:,.0f} s (this stretch took {summary['wall_seconds']:.1f} s)",
        "Pool average": f"{run.pool_average:,.2f}{unit}",
        "Champion's fitness": "" if fitness is None else f"{fitness:,.2f}{unit}",
        "Champion's test": champion._beside_still if champion else "",
    }
    if recent := summary["recent"]:
        for measure in measures:
            lines[f"{measure.label} (recent)"] = measure.text(recent[measure.key], counts)
    width = max(map(len, lines))
    return "".join(f"{label:<{width}}  {value}\n" for label, value in lines.items() if value)
