"""The test that picks a run's champion. One life is mostly luck, so each brain flies as a fleet of clones.

The candidates are narrowed down to one, which takes the champion's place only if it beats it on the same
starts. The flights have worlds and random streams of their own, so they never change a run's history.
candidates.py says who takes part.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from ufo_evo.evolution.pool import Individual, State, fittest, pack, unpack
from ufo_evo.jobs import ShouldStop, in_parallel
from ufo_evo.network import Genome
from ufo_evo.registry import scenario_of
from ufo_evo.runs.trials import fly_episode, smaller_fleet
from ufo_evo.scenario import Scenario
from ufo_evo.seeds import Purpose, stream
from ufo_evo.settings import Settings
from ufo_evo.sim.fleet import Doubles

CLEAR_LEAD = 3  # standard errors
MOST_FORMER = 3
BESIDE_STILL = (3, 60.0)  # flights, and the seconds in each
Plan = Callable[[int, Generator], list[Scenario]]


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
    """It holds nothing that a run goes on changing, so it can take place later, or in another thread."""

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
    """The standard errors by which it must be ahead then."""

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
    """Whether the mean of `lead` is that far above 0. A few starts are too few to tell the error from."""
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
    """The deaths of `genome`'s clones and of a fleet that stands still, from starts that picked no brain."""
    (count, seconds), scenario = BESIDE_STILL, scenario_of(settings)
    s = smaller_fleet(settings).replace(frozen=True, trial_seconds=seconds)
    starts = [scenario(s, stream(s.seed, Purpose.BESIDE_STILL, number)) for number in range(count)]

    def deaths(weights: Genome) -> int:
        worlds = in_parallel(lambda start, stop: fly_episode(start, weights, stop), starts, 1, should_stop)
        counts = worlds[0].counts(np.sum([world.fleet.totals() for world in worlds], axis=0))
        return int(sum(counts[failure] for failure in scenario.failures))

    return {"test_deaths": deaths(genome), "still_deaths": deaths(np.zeros_like(genome))}
