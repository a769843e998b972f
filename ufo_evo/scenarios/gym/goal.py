"""With no budget given, a run on a Gymnasium task ends as soon as its champion has solved the task.

The episodes that test this have a random stream of their own, so they never change a run's history.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from ufo_evo.evolution.pool import Individual
from ufo_evo.network import Genome
from ufo_evo.runs.base import Run
from ufo_evo.runs.live import LiveRun
from ufo_evo.seeds import Purpose, stream
from ufo_evo.world.pilots import Pilot

CONTENDERS = 3  # the best brains of a generation, which are tested against the threshold
BATCHES = (5, 15, 80)  # test episodes, played in batches because most brains fail in the first
MARGIN = 3  # standard errors, so that other episodes will reach the threshold too


def reaches(threshold: float, play: Callable[[int], Sequence[float]]) -> float | None:
    """Returns the mean reward if it surely reaches `threshold`. `play(n)` gives n new episodes' rewards."""
    rewards: list[float] = []
    for count in BATCHES:
        rewards += play(count)
        if np.mean(rewards) < threshold:
            return None
    mean = float(np.mean(rewards))
    return mean if mean - MARGIN * np.std(rewards) / len(rewards) ** 0.5 >= threshold else None


class Solving:
    most_generations = 100

    def __init__(self, run: Run) -> None:
        self.run, self._tried_generation = run, 0
        self.solver: Individual | None = None
        self._rewards: dict[bytes, float | None] = {}

    @property
    def _threshold(self) -> float | None:
        """The score at which the run ends, if there is one."""
        run = self.run
        has_budget = (run.first_settings.seconds, run.first_settings.generations) != (None, None)
        has_other_aim = run.settings.frozen or not run.tests_champion
        return None if has_budget or has_other_aim else run.scenario.threshold

    def is_reached(self) -> bool:
        if self._threshold is None:
            self.solver = None  # A solved run may be given a budget later.
        elif self._tried_generation < self.run.generation:
            self._tried_generation, self.solver = self.run.generation, self._find_solver(self._threshold)
        return bool(self.solver)

    def _contenders(self, threshold: float) -> list[Individual]:
        """The brains of the last generation that may have solved the task."""
        if isinstance(run := self.run, LiveRun):
            return [one for one in run.ga.pool.members[:CONTENDERS] if one.fitness >= threshold]
        return [run.untested_best()] if run.history[-1]["best_fitness"] >= threshold else []

    def _find_solver(self, threshold: float) -> Individual | None:
        """A contender that reaches the threshold becomes the champion, unless the champion beats it."""
        run = self.run
        for best in self._contenders(threshold):
            if self._sure_reward(best.genome, threshold) is None:
                continue
            run.champion_later(run.champions.take_due())()
            if run.champions.present and (test := run.champion_test()):
                best = replace(test, candidates=[best]).winner(run.champions, lambda: False)
            if (reward := self._sure_reward(best.genome, threshold)) is not None:
                run.champions.crown(solver := replace(best, fitness=reward, validation_score=reward))
                return solver
        return None

    def _sure_reward(self, genome: Genome, threshold: float) -> float | None:
        if (key := genome.tobytes()) not in self._rewards:
            self._rewards[key] = reaches(threshold, partial(self._play, genome))
        return self._rewards[key]

    def _play(self, genome: Genome, episodes: int) -> list[float]:
        """The rewards of `episodes` episodes, whose starts are the same for every brain."""
        s = self.run.settings.replace(population=episodes, frozen=True)
        world = self.run.scenario(s, stream(s.seed, Purpose.VALIDATION, episodes))
        Pilot(world, genome)
        world.advance(s.generation_ticks)
        return world.fleet.fitness.tolist()

    def outcome(self) -> str | None:
        if self._threshold is None:
            return None
        threshold = f"the task's threshold of {self._threshold:g}"
        if self.solver:
            score = f"a mean reward of {self.solver.fitness:,.1f} in {sum(BATCHES)} test episodes"
            return f"Solved: {score} reaches {threshold}. To go on, set generations."
        return f"No brain has reached {threshold}. To go on, set generations."


GOAL = Solving
