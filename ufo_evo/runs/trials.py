"""What every search by trials needs: flying candidates on several cores."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor, wait
from threading import Event
from typing import TypeVar

import numpy as np
from numpy.random import Generator

from ufo_evo.network import MAX_WEIGHT, Genome
from ufo_evo.scenarios import scenario_of
from ufo_evo.scenarios.base import Scenario
from ufo_evo.scenarios.pilots import Pilot
from ufo_evo.settings import Settings
from ufo_evo.sim.fleet import TICKS, Doubles

Task = TypeVar("Task")
Outcome = TypeVar("Outcome")
ShouldStop = Callable[[], bool]

LARGEST_FLEET = 200  # a larger one only takes longer
HEAD_COUNTS = {"parked", "unyielding"}  # settings that shrink with the fleet


class Stopped(Exception):
    """`should_stop` cut some work short. The run is as it was before that work."""


def smaller_fleet(settings: Settings) -> Settings:
    """Returns settings with at most LARGEST_FLEET UFOs and the default length, to keep flights quick."""
    everyone = settings.replace(species="").population if settings.species else settings.population
    fleet = max(settings.population * min(everyone, LARGEST_FLEET) // everyone, 1)
    counts = settings.model_dump(include=HEAD_COUNTS)
    shares = {key: count * fleet // settings.population for key, count in counts.items()}
    return settings.replace(population=fleet, seconds=None, **shares)


def worlds_for(
    settings: Settings, plan: Callable[[Settings, Generator], list[Settings]], rng: Generator
) -> list[Scenario]:
    """Returns the world at the start of each trial that `plan` gives, with evolution off."""
    trials = plan(settings.replace(frozen=True), rng)
    return list(map(scenario_of(settings), trials, rng.spawn(len(trials))))


def as_genome(weights: Doubles | Genome) -> Genome:
    return weights.clip(-MAX_WEIGHT, MAX_WEIGHT).astype(np.float32)


def trial_ticks(world: Scenario) -> int:
    return max(world.settings.ticks(world.settings.trial_seconds), 1)


def ticks_flown(world: Scenario) -> int:
    """Returns the ticks that a finished trial took."""
    return int(world.fleet.tally[TICKS].max()) if world.ends_one_by_one else trial_ticks(world)


def fly_lesson(start: Scenario, genome: Genome, should_stop: ShouldStop) -> Scenario:
    """Returns a copy of `start` in which a whole fleet of `genome` has flown one trial."""
    world = start.twin()
    Pilot(world, genome).fly_trial(trial_ticks(world), should_stop)
    return world


def in_threads(
    work: Callable[[Task, ShouldStop], Outcome],
    tasks: Iterable[Task],
    jobs: int,
    should_stop: ShouldStop = lambda: False,
) -> list[Outcome]:
    """Returns `work` of each task, in order, or raises `Stopped`. The kernels release the GIL."""
    abandoned = Event()

    def is_over() -> bool:
        return abandoned.is_set() or should_stop()

    def do(task: Task) -> Outcome:
        if not is_over():
            outcome = work(task, is_over)
            if not is_over():
                return outcome
        raise Stopped

    with ThreadPoolExecutor(jobs) as threads:
        try:
            futures = [threads.submit(do, task) for task in tasks]
            while wait(futures, timeout=0.2).not_done:
                pass  # on Windows, a wait with no timeout is deaf to Ctrl-C
        finally:
            abandoned.set()  # Ctrl-C reaches only this thread, so tell the others
    return [future.result() for future in futures]
