"""The test that picks a run's champion. One life is mostly luck, so each brain flies as a fleet of clones.

The candidates are narrowed down to one, which takes the champion's place only if it beats it on the same
starts. The flights have worlds and random streams of their own, so they never change a run's history.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain, zip_longest
from math import log2
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from ufo_evo.evolution.pool import Individual, State, fittest, mean_of, pack, unpack
from ufo_evo.history import History
from ufo_evo.jobs import ShouldStop, in_parallel
from ufo_evo.network import Genome
from ufo_evo.registry import scenario_of
from ufo_evo.replacement.base import Replacement
from ufo_evo.runs.trials import fly_episode, smaller_fleet, worlds_for
from ufo_evo.scenario import Scenario
from ufo_evo.seeds import Purpose, stream
from ufo_evo.settings import Settings
from ufo_evo.sim.fleet import Doubles

CLEAR_LEAD = 3  # standard errors
MOST_FORMER = 3
BESIDE_STILL = (3, 60.0)  # The comparison with standing still has this many flights of this many seconds.
Plan = Callable[[int, Generator], list[Scenario]]
FINAL_STARTS = (2, 4, 8, 16)  # the values of `final_starts` that a genetic algorithm's test can have
# The seconds in a flight, where flights have no end of their own. Costs are counted in USUAL flights.
SHORTEST, USUAL, LONGEST = 3.0, 4.0, 30.0
# A slow drift into a wall, or a panic that spreads through the fleet, shows only in a long flight.
LONG_STARTS, LONGER = (7, 15), 7  # The flights from these starts last LONGER times as long.
LEAST_LEAD = 1  # standard errors
# What a test may cost, as a share of the run so far: at a stop, and on the way.
SHARE_AT_A_STOP, SHARE_ON_THE_WAY = 0.2, 0.05
LEAST_ON_THE_WAY = 40  # flights; a smaller test is not worth holding before a stop
ERA_GROWTH = 1.25  # Each era's generation is this many times the last one's, so a run keeps only dozens.


class Validation:
    """Numbered starts that training never uses, and the scores of the brains that have flown them."""

    def __init__(self, seed: int | None, plan: Plan, weights: Sequence[int], jobs: int = 1) -> None:
        """`plan` gives the worlds of the start with that number, and `weights` how much it counts."""
        self.seed, self.plan, self.weights, self.jobs = seed, plan, weights, jobs
        self._starts: list[list[Scenario]] = []
        self._scores: dict[bytes, list[float]] = {}

    def scores(self, genome: Genome, count: int, should_stop: ShouldStop) -> Doubles:
        """(count,): the weighted scores of `genome`'s clones on the first `count` starts."""
        for number in range(len(self._starts), count):
            self._starts.append(self.plan(number, stream(self.seed, Purpose.VALIDATION, number, 0)))

        def fly(world: Scenario, should_stop: ShouldStop) -> float:
            return fly_episode(world, genome, should_stop).episode_score()

        known = self._scores.setdefault(genome.tobytes(), [])
        if starts := self._starts[len(known) : count]:
            scores = in_parallel(fly, [world for start in starts for world in start], self.jobs, should_stop)
            known += np.reshape(scores, (len(starts), -1)).mean(axis=1).tolist()
        return np.multiply(known[:count], self.weights[:count]) / np.mean(self.weights[:count])


@dataclass(frozen=True)
class ChampionTest:
    """Successive halving. It holds nothing that the run changes, so it can run later or in another thread."""

    settings: Settings
    generation: int
    validation: Validation
    candidates: Sequence[Individual]
    first_starts: int
    """Every candidate flies this many. Then the worse half is dropped, and the rest fly twice as many."""
    final_starts: int
    """The last two candidates fly this many, and so does the champion."""
    most_starts: int
    """Unless its lead over the champion is clear, the best candidate flies on, for up to this many."""
    least_lead: float = 0
    """After `most_starts`, it must lead the champion by this many standard errors."""

    def winner(self, champions: "Champions", should_stop: ShouldStop) -> Individual:
        """The brain that should be the champion after this test, with its score."""

        def scores(one: Individual, count: int) -> Doubles:
            return self.validation.scores(one.genome, count, should_stop)

        left, starts = distinct([*self.candidates, *champions.former]), self.first_starts
        while len(left) > 1:
            left.sort(key=lambda one: -scores(one, starts).mean())
            left, starts = left[: self.final_starts // starts], 2 * starts
        winner, champion, starts = left[0], champions.present, self.final_starts
        while champion and not np.array_equal(winner.genome, champion.genome):
            lead = scores(winner, starts) - scores(champion, starts)
            is_last = starts >= self.most_starts
            if _exceeds(lead, self.least_lead if is_last else CLEAR_LEAD):
                break
            if is_last or lead.mean() <= 0:
                winner = champion
            starts *= 2
        score = float(scores(winner, self.final_starts).mean())
        has_no_life = self.settings.optimizer == "cma" or scenario_of(self.settings).score_is_fitness
        return replace(winner, validation_score=score, fitness=score if has_no_life else winner.fitness)


def _exceeds(lead: Doubles, standard_errors: float) -> bool:
    """Whether the mean of `lead` is that far above 0. It takes at least four starts to estimate the error."""
    if not standard_errors:
        return bool(lead.mean() > 0)
    return len(lead) >= 4 and lead.mean() > standard_errors * lead.std(ddof=1) / len(lead) ** 0.5


def distinct(individuals: Iterable[Individual]) -> list[Individual]:
    """The first individual with each genome."""
    firsts: dict[bytes, Individual] = {}
    for one in individuals:
        firsts.setdefault(one.genome.tobytes(), one)
    return list(firsts.values())


class Champions:
    """A run's champion, those that it has replaced, and the tests that are still to take place."""

    def __init__(self) -> None:
        self.present: Individual | None = None
        self.former: list[Individual] = []
        """They stay candidates, since a change to the world may be undone."""
        self.due: list[ChampionTest] = []

    def take_due(self) -> list[ChampionTest]:
        due, self.due = self.due, []
        return due

    def crown(self, winner: Individual) -> None:
        others = distinct(filter(None, (winner, self.present, *self.former)))[1:]
        self.present, self.former = winner, others[:MOST_FORMER]

    def state(self) -> State:
        return pack("champion", self.present) | pack("replaced", *self.former)

    def restore(self, state: State) -> None:
        self.present = fittest(*unpack("champion", state))
        self.former = unpack("replaced", state)


def beside_still(settings: Settings, genome: Genome, should_stop: ShouldStop) -> dict[str, int]:
    """Counts the deaths of `genome`'s clones and of a fleet that stands still, on starts of their own."""
    (count, seconds), scenario = BESIDE_STILL, scenario_of(settings)
    count = min(count, scenario.most_still_flights)
    s = smaller_fleet(settings).replace(frozen=True, trial_seconds=seconds)
    starts = [scenario(s, stream(s.seed, Purpose.BESIDE_STILL, number)) for number in range(count)]

    def deaths(weights: Genome) -> int:
        worlds = in_parallel(lambda start, stop: fly_episode(start, weights, stop), starts, 1, should_stop)
        counts = worlds[0].counts(np.sum([world.fleet.totals() for world in worlds], axis=0))
        return int(sum(counts[failure] for failure in scenario.failures))

    return {"test_deaths": deaths(genome), "still_deaths": deaths(np.zeros_like(genome))}


class Era(NamedTuple):
    """The brain that stood for the pool as a generation ended."""

    generation: int
    ticks: int
    genome: Genome


class Candidates:
    """Decides which brains a genetic algorithm sends to the test, and how large a test it can afford."""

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
        before, now = [0, *(int(row["ticks"]) for row in self.history.rows(-2))][-2:]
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
        """Returns the candidates with the likeliest winners first, since a small test takes only a few."""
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
        is_blended = self.world.settings.crossover == "blend"  # Then a mean is likelier than any one brain.
        first = [*means, *pool[:1]] if is_blended else [*pool[:1], *means]
        return [*first, *filter(None, (fittest_life, *mixed)), *living]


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
    # Any flights that are left over pay for more candidates, or else for longer flights.
    if scenario.replacement.generational:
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
