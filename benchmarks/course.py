"""The figures in docs/course.md: python benchmarks/course.py [learning] [champion] [cures] [tune]

No default, brain or rule was tuned on the tracks of `learning` and `champion`.
"""

import sys
from collections import Counter
from statistics import median

import numpy as np
from cmaes import CMA
from course_tracks import HELD_OUT, maze, typed
from numpy.random import Generator

import ufo_evo
from ufo_evo.analysis.evaluate import Exam
from ufo_evo.cli.output import table_text
from ufo_evo.registry import make_settings
from ufo_evo.runs.live import LiveRun
from ufo_evo.runs.trials import fly_trial
from ufo_evo.scenarios.course.generator import random_track
from ufo_evo.scenarios.course.settings import CourseSettings
from ufo_evo.scenarios.course.world import TRACKS_IN_TRAINING, Course, Tuning, WhiskerRule
from ufo_evo.seeds import Purpose, stream
from ufo_evo.sim.fleet import Doubles

SEEDS = range(1, 11)
CHAMPION_GENERATIONS = 400
CURES: dict[str, dict[str, float | str]] = {
    "wait": {},
    "mutation_sigma = 2": {"mutation_sigma": 2.0},
}


def run_on(track: str, seed: int, **values: object) -> LiveRun:
    return LiveRun(make_settings(("benchmark", {"scenario": "course", "map": track, "seed": seed} | values)))


def first_finish(run: LiveRun, last: int) -> int | None:
    """Go on to generation `last`. Returns the first in which a craft finished."""
    run.advance(10**9, last)
    rows = (run.history[index] for index in range(run.generation))
    return next((int(row["generation"]) for row in rows if row["recent_finished_percent"]), None)


def learning() -> None:
    rows, tracks = [], {name: name for name in CourseSettings.offered} | HELD_OUT
    sets = {name: [track] * len(SEEDS) for name, track in tracks.items()}
    sets["generated, one a seed"] = [random_track(np.random.default_rng([2026, seed])) for seed in SEEDS]
    for name, maps in sets.items():
        runs = [run_on(track, seed) for track, seed in zip(maps, SEEDS, strict=True)]
        firsts = [first_finish(run, 100) or np.inf for run in runs]
        exams = [Exam.of(run.settings, 2).run("", run.champion().genome).score for run in runs]
        counts = (sum(first <= limit for first in firsts) for limit in (30, 100))
        rows.append([name, f"{median(firsts):g}", *map(str, counts), f"{np.mean(exams):.0f}"])
    head = ["Track", "First finish, median", "Seeds by 30", "by 100", "Champion at 100 finishes, %"]
    print(table_text(head, rows))


def champion() -> None:
    sets = {
        "50 generated": [{"generated": True, "trials": 50, "seed": 2026}],
        "30 typed": [{"map": track, "trials": 1} for track in typed()],
        **{name: [{"map": track}] for name, track in HELD_OUT.items()},
        **{name: [{"map": name}] for name in CourseSettings.offered},
    }
    pilots, rows = ("champion", *Course.baselines), []
    for name, exams in sets.items():
        rows.append([name])
        for pilot in pilots:
            results = [ufo_evo.evaluate(pilot, scenario="course", **exam) for exam in exams]
            shares, seconds = (
                [one[key] for one in results] for key in ("finished_percent", "finish_seconds")
            )
            lap = f" in {np.average(seconds, weights=shares):.1f} s" if any(shares) else ""
            rows[-1].append(f"{np.mean(shares):.1f}%{lap}")
    print(table_text(["Finished", *pilots], rows))


def cures() -> None:
    """Runs in mazes are given each cure at the moment when they first say that they have stalled."""
    stalled, rescued = 0, Counter[str]()
    genome = ufo_evo.load_brain("champion", "course").weights
    for seed in range(100):
        track = maze(np.random.default_rng(seed))
        run = run_on(track, seed)
        while not (run.stall() or run.generation == 60 or first_finish(run, run.generation + 1)):
            pass
        if not run.stall():
            continue
        stalled += 1
        for name, values in CURES.items():
            again = run_on(track, seed)
            again.advance(10**9, run.generation)
            again.change(**values)
            rescued[name] += bool(first_finish(again, run.generation + 50))
        rescued["another seed, anew"] += bool(first_finish(run_on(track, seed + 100), 50))
        rescued["population = 100, anew"] += bool(first_finish(run_on(track, seed, population=100), 50))
        (again := run_on(track, seed)).adopt(genome)
        rescued["the champion, anew"] += bool(first_finish(again, 50))
    head = [f"Of {stalled} stalled runs", "Finish within 50 generations"]
    print(table_text(head, [[name, str(count)] for name, count in rescued.items()]))


def merits(tunings: Doubles, tracks: int, rng: Generator) -> Doubles:
    """The mean score of each row of `tunings`. Each has a slot in one fleet."""
    settings, scores = run_on("circuit", 1, generated=True, population=len(tunings)).settings, []
    for _ in range(tracks):
        pilot = WhiskerRule(world := Course(Course.exam(settings, rng), rng))
        pilot.tuning = Tuning(*tunings.T)
        fly_trial(pilot.world, pilot, 0)
        scores.append(world.merits())
    return np.mean(scores, axis=0)


def tune() -> None:
    """CMA-ES over the hand-written rule's numbers, for as long as the champion had, and validated alike."""
    search, means = CMA(np.array([2.0, 2, 2, 0, 0, -1, 3]), 1.0, seed=1, population_size=24), []
    for generation in range(CHAMPION_GENERATIONS):
        candidates = np.array([search.ask() for _ in range(search.population_size)])
        scores = merits(candidates, TRACKS_IN_TRAINING, stream(1, Purpose.TRAINING, generation, 0))
        search.tell(list(zip(candidates, -scores, strict=True)))
        means.append(search.mean.copy())
    averages = np.reshape(means, (-1, 10, len(search.mean))).mean(axis=1).round(2)
    print(Tuning(*averages[merits(averages, 300, np.random.default_rng(1)).argmax()].tolist()))


if __name__ == "__main__":
    for part in sys.argv[1:] or ["learning", "champion", "cures"]:
        {"learning": learning, "champion": champion, "cures": cures, "tune": tune}[part]()
