"""A run on a Gymnasium task. One episode is much luck, so brains are tested on more before they count.

The tests have a random stream of their own, so they never change a run's history.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from ufo_evo.evolution.custom import Custom
from ufo_evo.evolution.pool import Individual
from ufo_evo.network import Genome
from ufo_evo.runs.base import Stopped
from ufo_evo.runs.live import LiveRun
from ufo_evo.scenarios.pilots import Pilot
from ufo_evo.seeds import Purpose, stream
from ufo_evo.settings import Settings

DEFAULT_GENERATIONS = 100
CONTENDERS = 3  # of a generation, that may try for the threshold
BATCHES = (5, 15, 80)  # episodes; most brains fail in the first
MARGIN = 3  # standard errors, so that other episodes will reach the threshold too
KNOCKOUT = ((10, 5), (3, 15))  # brains, and the episodes that each plays


def reaches(threshold: float, play: Callable[[int], Sequence[float]]) -> float | None:
    """The mean reward, if it is surely at `threshold`. `play` gives the rewards of that many new episodes."""
    rewards: list[float] = []
    for count in BATCHES:
        rewards += play(count)
        if np.mean(rewards) < threshold:
            return None
    mean = float(np.mean(rewards))
    return mean if mean - MARGIN * np.std(rewards) / len(rewards) ** 0.5 >= threshold else None


class EpisodeRun(LiveRun):
    """With no budget given, it ends as soon as a brain has solved the task."""

    def __init__(self, recipe: Settings, custom: Custom | None = None) -> None:
        super().__init__(recipe, custom)
        self.default_budget = None, DEFAULT_GENERATIONS
        self._verdicts: dict[bytes, float | None] = {}

    @property
    def seeks_threshold(self) -> bool:
        has_other_aim = self.settings.frozen or "fitness" in self.custom
        has_budget = (self.recipe.seconds, self.recipe.generations) != (None, None)
        return self.scenario.threshold is not None and not has_budget and not has_other_aim

    def solver(self, contenders: Sequence[Individual] | None = None) -> Individual | None:
        """One of the last generation's best that reaches the threshold, with its mean reward as fitness."""
        if (threshold := self.scenario.threshold) is None or not self.seeks_threshold:
            return None
        for one in (self.ga.pool.members if contenders is None else contenders)[:CONTENDERS]:
            if one.fitness < threshold:
                break
            if (key := one.genome.tobytes()) not in self._verdicts:
                self._verdicts[key] = reaches(threshold, partial(self._play, one.genome))
            if (mean := self._verdicts[key]) is not None:
                return replace(one, fitness=mean)
        return None

    @property
    def progress(self) -> float:
        return 1.0 if self.solver() else super().progress

    def train_a_little(self) -> None:
        """Stops at a generation's end, where the task may be solved."""
        ticks, deadline = self.world.slice_ticks, self.deadline
        self.advance(ticks if deadline is None else min(ticks, deadline - self.ticks), self.generation + 1)

    def outcome(self) -> str:
        """How the search for the threshold has ended."""
        threshold = f"the task's threshold of {self.scenario.threshold:g}"
        if solver := self.solver():
            score = f"a mean reward of {solver.fitness:,.1f} in {sum(BATCHES)} test episodes"
            return f"Solved: {score} reaches {threshold}. To go on, set generations."
        return f"No brain has reached {threshold}. To go on, set generations."

    def shortfall(self) -> str | None:
        if not self.seeks_threshold:
            return super().shortfall()
        return None if self.solver() else self.outcome()

    def test_in(self, world: Settings) -> Callable[[], Individual]:
        founder, pool = (
            [] if self.ga.founder is None else [Individual(self.ga.founder)],
            self.ga.pool.members[:],
        )
        distinct = {one.genome.tobytes(): one for one in (self.fittest_life(), *founder, *pool)}
        return lambda: self.solver(pool) or self._knockout([*distinct.values()])

    def _knockout(self, candidates: list[Individual]) -> Individual:
        """The candidate with the best mean reward, which becomes its fitness."""
        ranked: list[tuple[Individual, list[float]]] = [(one, []) for one in candidates]
        for brains, episodes in KNOCKOUT:
            ranked = ranked[:brains]
            for one, rewards in ranked:
                rewards += self._play(one.genome, episodes)
                if self.should_stop():
                    raise Stopped
            ranked.sort(key=lambda entry: -sum(entry[1]))
        winner, rewards = ranked[0]
        return replace(winner, fitness=float(np.mean(rewards)))

    def _play(self, genome: Genome, episodes: int) -> list[float]:
        """The rewards of `episodes` episodes, whose starts are the same for every brain."""
        settings, rng = self.settings, stream(self.settings.seed, Purpose.VALIDATION, episodes)
        world = self.scenario(settings.replace(population=episodes), rng)
        Pilot(world, genome)
        world.advance(settings.generation_ticks)
        return world.fleet.fitness.tolist()
