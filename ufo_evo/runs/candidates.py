"""Which brains a genetic algorithm sends to the champion's test, and how large a test its run can afford."""

from collections.abc import Sequence
from itertools import chain, zip_longest
from math import log2
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from ufo_evo.evolution.pool import Individual, State, mean_of
from ufo_evo.history import History
from ufo_evo.network import Genome
from ufo_evo.registry import scenario_of
from ufo_evo.replacement.base import Replacement
from ufo_evo.runs.trials import smaller_fleet, worlds_for
from ufo_evo.runs.validation import ChampionTest, Validation, distinct
from ufo_evo.scenario import Scenario
from ufo_evo.seeds import Purpose, stream
from ufo_evo.settings import Settings

FINAL_STARTS = (2, 4, 8, 16)  # the sizes that a genetic algorithm's test can have
# The seconds in a flight, where flights have no end of their own. A cost is counted in usual ones.
SHORTEST, USUAL, LONGEST = 3.0, 4.0, 30.0
# A slow drift into a wall, or a panic that spreads through the fleet, shows only in a long flight.
LONG_STARTS, LONGER = (7, 15), 7
LEAST_LEAD = 1  # standard errors
# What a test may cost, as a share of the run so far: at a stop, and on the way.
SHARE_AT_A_STOP, SHARE_ON_THE_WAY = 0.2, 0.05
LEAST_ON_THE_WAY = 40  # flights; a smaller test is not worth holding before a stop
ERA_GROWTH = 1.25  # so that a run of any length keeps only some dozens


class Era(NamedTuple):
    """The brain that stood for the pool as a generation ended."""

    generation: int
    ticks: int
    genome: Genome


class Candidates:
    def __init__(self, world: Scenario, replacement: Replacement, history: History) -> None:
        self.replacement, self.world, self.history = replacement, world, history
        self.eras: list[Era] = []
        self.tested_generation = 0

    def note_era(self, generation: int, ticks: int) -> None:
        if not self.eras or generation >= ERA_GROWTH * self.eras[-1].generation:
            self.eras.append(Era(generation, ticks, self.replacement.pool_champion().genome))

    def state(self) -> State:
        genomes = np.array([era.genome for era in self.eras], np.float32)
        return {"eras": np.array([era[:2] for era in self.eras], np.int64), "eras.genomes": genomes}

    def restore(self, state: State) -> None:
        eras = zip(state["eras"].tolist(), state["eras.genomes"], strict=True)
        self.eras = [Era(generation, ticks, genome) for (generation, ticks), genome in eras]

    def test(self, world: Settings, ticks: int) -> ChampionTest:
        """A test in `world` that takes a fraction of a second, and more for each of the run's `ticks`."""
        quick = self.world.quick_flights(world) / len(self.world.species)
        return self._test(world, quick + SHARE_AT_A_STOP * self._flights_in(ticks))

    def tests_on_the_way(self) -> list[ChampionTest]:
        """A long run is tested each time that its length doubles, so that no good brain is lost to drift."""
        before, now = [0, *(int(self.history[row]["ticks"]) for row in range(len(self.history))[-2:])][-2:]
        flights = SHARE_ON_THE_WAY * self._flights_in(now)
        is_due = now.bit_length() > before.bit_length() and flights >= LEAST_ON_THE_WAY
        return [self._test(self.world.settings, flights)] if is_due else []

    def _flights_in(self, ticks: int) -> float:
        """A run of `ticks` as a number of flights, shared among the species that have to be tested."""
        s, generations = self.world.settings, len(self.history) if ticks else 0
        episodes = generations * s.episodes_in(generations // 2)
        flights = episodes if self.world.replacement.generational else ticks / s.tick_rate / USUAL
        return flights / len(self.world.species)

    def _test(self, world: Settings, flights: float) -> ChampionTest:
        self.tested_generation = len(self.history)
        return pool_test(world, len(self.history), self._likeliest_first(), flights)

    def _likeliest_first(self) -> list[Individual]:
        """A small test takes only the first few."""
        pool, fittest_life = self.replacement.ga.pool.members, self.replacement.fittest_life()
        # Among related brains, luck cancels out in the mean of their weights.
        means = [mean_of(pool), mean_of(pool[: len(pool) // 4 + 1])] if pool else []
        past = [
            Individual(era.genome, fitness=self.history[era.generation - 1]["best_fitness"])
            for era in reversed(self.eras)
        ]
        mixed = chain.from_iterable(zip_longest(pool[1::2], pool[2::2], past))
        living = self.replacement.ranking.leaders(self.world.fleet, 2 * FINAL_STARTS[-1])
        for child in living if self.world.replacement.generational and pool else ():
            child.fitness = means[0].fitness  # Its own flight is not over, so it goes by its parents' mean.
        return [*pool[:1], *means, *filter(None, (fittest_life, *mixed)), *living]


def pool_test(
    settings: Settings, generation: int, candidates: Sequence[Individual], flights: float
) -> ChampionTest:
    """The largest test of the first `candidates` that costs about `flights` flights of the run's own fleet.

    Where flights have no end of their own, that means flights of USUAL seconds.
    """
    scenario, world = scenario_of(settings), smaller_fleet(settings)
    fleet = scenario.validation_flight(world, stream(0, Purpose.VALIDATION)).population
    flights *= settings.population / fleet
    # Where lives have a limit, a reward may come late in one. So a whole life matters more than many starts.
    life = 0 if scenario.replacement.generational else settings.generation_ticks / settings.tick_rate
    affordable = flights * USUAL / np.clip(life, USUAL, LONGEST)
    starts = max((count for count in FINAL_STARTS if cost_of(count) <= affordable), default=FINAL_STARTS[0])
    entrants, lengths = 2 * starts, [1] * FINAL_STARTS[-1]
    if (
        scenario.replacement.generational
    ):  # What is left over goes to more candidates, or else to longer flights.
        entrants += int(np.clip(flights - cost_of(starts), 0, entrants))
    else:
        lengths = [LONGER if number in LONG_STARTS else 1 for number in range(len(lengths))]
        long_flights = sum(2 * starts // (number + 1) for number in LONG_STARTS if number < starts)
        seconds = USUAL * flights // (cost_of(starts) + (LONGER - 1) * long_flights)
        world = world.replace(trial_seconds=float(np.clip(seconds, SHORTEST, LONGEST)))

    def plan(number: int, rng: Generator) -> list[Scenario]:
        own = world.replace(trial_seconds=lengths[number] * world.trial_seconds)
        return worlds_for(own, lambda own, rng: [scenario.validation_flight(own, rng)], rng)

    validation, chosen = Validation(settings.seed, plan, lengths), distinct(candidates)[:entrants]
    most = min(4 * starts, FINAL_STARTS[-1])
    return ChampionTest(settings, generation, validation, chosen, 1, starts, most, LEAST_LEAD)


def cost_of(final_starts: int) -> float:
    """The flights that it takes to narrow down twice as many candidates."""
    return final_starts * (2 + log2(final_starts))
