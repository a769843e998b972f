"""Trials: flights of a whole fleet of one brain, with evolution off."""

from collections.abc import Callable
from sys import maxsize

import numpy as np
from numpy.random import Generator

from ufo_evo.jobs import ShouldStop
from ufo_evo.network import MAX_WEIGHT, Genome
from ufo_evo.registry import scenario_of
from ufo_evo.scenario import Scenario
from ufo_evo.settings import Settings
from ufo_evo.sim.fleet import TICKS, Doubles
from ufo_evo.world.pilots import Pilot

LARGEST_FLEET = 200  # A trial with more UFOs takes longer, and shows nothing more.


def smaller_fleet(settings: Settings) -> Settings:
    """Returns settings with at most LARGEST_FLEET UFOs and the default length, to keep flights quick."""
    everyone = settings.replace(species="").population if settings.species else settings.population
    fleet = max(settings.population * min(everyone, LARGEST_FLEET) // everyone, 1)
    counts = settings.model_dump(include={*settings.head_counts})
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
    return int(world.fleet.counters[TICKS].max()) if world.replacement.ends_one_by_one else trial_ticks(world)


def fly_episode(start: Scenario, genome: Genome, should_stop: ShouldStop) -> Scenario:
    """Returns a copy of `start` in which a whole fleet of `genome` has flown one trial."""
    world = start.twin()
    fly_trial(world, Pilot(world, genome), trial_ticks(world), should_stop)
    return world


def fly_trial(world: Scenario, pilot: Pilot, ticks: int, should_stop: ShouldStop = lambda: False) -> None:
    """Flies `ticks` ticks. If lives end one by one, it flies until the last has ended instead."""
    if world.replacement.ends_one_by_one:
        pilot.fly(maxsize, lambda: should_stop() or not world.has_living)
    else:
        pilot.fly(ticks, should_stop)
