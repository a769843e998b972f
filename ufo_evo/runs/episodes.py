"""A run on a Gymnasium task. With no budget given, it ends as soon as its champion has solved the task.

The episodes that show that have a random stream of their own, so they never change a run's history.
"""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property, partial

import numpy as np

from ufo_evo.evolution.pool import Individual
from ufo_evo.network import Genome
from ufo_evo.runs.base import Budget, Run
from ufo_evo.runs.cma import CmaRun
from ufo_evo.runs.live import LiveRun
from ufo_evo.runs.validation import ChampionTest
from ufo_evo.scenarios.gym import GymSettings
from ufo_evo.scenarios.pilots import Pilot
from ufo_evo.seeds import Purpose, stream
from ufo_evo.sim.fleet import Ints

DEFAULT_GENERATIONS = 100
CONTENDERS = 3  # of a generation, that may try for the threshold
BATCHES = (5, 15, 80)  # episodes; most brains fail in the first
MARGIN = 3  # standard errors, so that other episodes will reach the threshold too


def reaches(threshold: float, play: Callable[[int], Sequence[float]]) -> float | None:
    """The mean reward, if it is surely at `threshold`. `play` gives the rewards of that many new episodes."""
    rewards: list[float] = []
    for count in BATCHES:
        rewards += play(count)
        if np.mean(rewards) < threshold:
            return None
    mean = float(np.mean(rewards))
    return mean if mean - MARGIN * np.std(rewards) / len(rewards) ** 0.5 >= threshold else None


class EpisodeRun(Run):
    """What is added to either optimiser's run."""

    _solver: Individual | None = None
    _tried_generation = 0

    @property
    def default_budget(self) -> Budget:
        return None, DEFAULT_GENERATIONS

    @property
    def _threshold(self) -> float | None:
        """The score at which this run ends, if there is one."""
        has_budget = (self.recipe.seconds, self.recipe.generations) != (None, None)
        has_other_aim = self.settings.frozen or not self.tests_champion
        return None if has_budget or has_other_aim else self.scenario.threshold

    @property
    def progress(self) -> float:
        if self._threshold is None:
            self._solver = None  # A solved run may be given a budget later.
        elif self._tried_generation < self.generation:
            self._tried_generation, self._solver = self.generation, self._find_solver(self._threshold)
        return 1.0 if self._solver else super().progress

    @abstractmethod
    def _contenders(self, threshold: float) -> Sequence[Individual]:
        """The brains of the last generation that may have solved the task."""

    def _find_solver(self, threshold: float) -> Individual | None:
        """A contender that reaches the threshold becomes the champion, unless the champion beats it."""
        for best in self._contenders(threshold):
            if self._sure_reward(best.genome, threshold) is None:
                continue
            self.champion_later(self.champions.take_due())()
            if self.champions.present and (test := self.champion_test()):
                best = replace(test, candidates=[best]).winner(self.champions, lambda: False)
            if (reward := self._sure_reward(best.genome, threshold)) is not None:
                self.champions.crown(solver := replace(best, fitness=reward, validation_score=reward))
                return solver
        return None

    @cached_property
    def _rewards(self) -> dict[bytes, float | None]:
        return {}

    def _sure_reward(self, genome: Genome, threshold: float) -> float | None:
        if (key := genome.tobytes()) not in self._rewards:
            self._rewards[key] = reaches(threshold, partial(self._play, genome))
        return self._rewards[key]

    def _play(self, genome: Genome, episodes: int) -> list[float]:
        """The rewards of `episodes` episodes, whose starts are the same for every brain."""
        settings, rng = self.settings, stream(self.settings.seed, Purpose.VALIDATION, episodes)
        world = self.scenario(settings.replace(population=episodes, frozen=True), rng)
        Pilot(world, genome)
        world.advance(settings.generation_ticks)
        return world.fleet.fitness.tolist()

    def tests_until_now(self) -> list[ChampionTest]:
        return [] if self._solver else super().tests_until_now()

    def outcome(self) -> str | None:
        if self._threshold is None:
            return None
        threshold = f"the task's threshold of {self._threshold:g}"
        if self._solver:
            score = f"a mean reward of {self._solver.fitness:,.1f} in {sum(BATCHES)} test episodes"
            return f"Solved: {score} reaches {threshold}. To go on, set generations."
        return f"No brain has reached {threshold}. To go on, set generations."

    def shortfall(self) -> str | None:
        return None if self._solver else self.outcome() or super().shortfall()


class LiveEpisodeRun(EpisodeRun, LiveRun):
    def _contenders(self, threshold: float) -> Sequence[Individual]:
        return [one for one in self.ga.pool.members[:CONTENDERS] if one.fitness >= threshold]

    def train_a_little(self) -> None:
        """Stops at a generation's end, where the task may be solved."""
        ticks, deadline = self.world.slice_ticks, self.deadline
        self.advance(ticks if deadline is None else min(ticks, deadline - self.ticks), self.generation + 1)


class CmaEpisodeRun(EpisodeRun, CmaRun):
    def _contenders(self, threshold: float) -> Sequence[Individual]:
        return [self.untested_best()] if self.history[-1]["best_fitness"] >= threshold else []

    def _time_taken(self, ticks: Ints) -> int:
        """Brains that share a start count as playing at once, as those of a genetic algorithm do."""
        is_at_once = GymSettings.of(self.settings).shared_starts
        return int(ticks.max(axis=0).sum()) if is_at_once else super()._time_taken(ticks)
