"""CMA-ES on fleet trials: each candidate is cloned into a whole fleet and scored on how that fleet flies."""

from collections.abc import Sequence
from copy import deepcopy
from functools import partial

import numpy as np
from threadpoolctl import ThreadpoolController

from ufo_evo.errors import InputError
from ufo_evo.evolution.cma import CmaOptimiser
from ufo_evo.evolution.pool import Individual, State
from ufo_evo.jobs import ShouldStop, Stopped, cpu_count, in_parallel
from ufo_evo.network import Genome
from ufo_evo.runs.base import Run
from ufo_evo.runs.champion import ChampionTest, Validation
from ufo_evo.runs.trials import as_genome, fly_episode, ticks_flown, worlds_for
from ufo_evo.scenario import Scenario
from ufo_evo.seeds import Purpose, stream
from ufo_evo.settings import Settings
from ufo_evo.sim.fleet import Doubles, Ints
from ufo_evo.world.pilots import Pilot


class CmaRun(Run):
    def __init__(self, settings: Settings, jobs: int | None = None) -> None:
        super().__init__(settings, settings.replace(changes=[]))
        self.species = [self]
        self.jobs = jobs or cpu_count()
        self.blas = ThreadpoolController()
        starts = partial(worlds_for, self.settings, self.scenario.validations)
        weights = [1] * settings.validation_rounds
        self.validation = Validation(settings.seed, lambda number, rng: starts(rng), weights, self.jobs)
        self._search_from(self.scenario.first_guess(self.topology))

    def adopt(self, genome: Genome) -> None:
        self.champions.crown(Individual(genome))  # The search may never beat it.
        self._search_from(genome)

    def _search_from(self, genome: Genome) -> None:
        s = self.settings
        self.cma = CmaOptimiser(genome.astype(np.float64), s.cma_sigma, s.cma_candidates, s.cma_mirrored)
        self.average = self.cma.mean
        """A running average of the mean, which wanders less than the mean does under noisy scores."""

    def train_a_little(self) -> None:
        """Runs one generation, whole or not at all, so that a stopped run resumes as an unbroken one."""
        before = deepcopy(self.cma.state()), self.average
        try:
            ticks, row = self._search()
            if (self.generation + 1) % self.settings.validate_every == 0:
                self.champion()
        except (Stopped, KeyboardInterrupt, InputError):
            state, self.average = before
            self.cma.restore(state)
            raise
        self.ticks += ticks
        self._record(*row)

    def _search(self) -> tuple[int, list[float]]:
        """Returns the ticks flown and the history's row. To be fair, all candidates get the same starts."""
        rng = stream(self.settings.seed, Purpose.TRAINING, self.generation)
        worlds = self._training_episodes()
        # Linear algebra split over threads would round differently on a different number of cores.
        with self.blas.limit(limits=1):
            self.cma.seed(int(rng.integers(2**32)))
            candidates = self.cma.ask()
            scores, totals, ticks = self._fly([(genome, world) for genome in candidates for world in worlds])
            scores = scores.reshape(len(candidates), -1).mean(axis=1)
            self.cma.tell(candidates, scores)
        kept = 1 - 1 / min(self.settings.cma_averaging, self.generation / 4 + 1)
        self.average = kept * self.average + (1 - kept) * self.cma.mean
        measures = worlds[0].measure(worlds[0].counts(totals))
        row = [scores.mean(), scores.max(), candidates.std(axis=0).mean(), *measures.values()]
        return self.scenario.ticks_in_generation(self.settings, ticks.reshape(len(candidates), -1)), row

    def champion_test(self) -> ChampionTest:
        s, starts = self.settings, self.settings.validation_rounds
        candidates = [self.untested_best()]
        return ChampionTest(s, self.generation, self.validation, candidates, starts, starts, starts)

    def untested_best(self) -> Individual:
        return Individual(as_genome(self.average))

    def _training_episodes(self) -> list[Scenario]:
        """The starts of the trials that every candidate flies in this generation."""
        s, episodes = self.settings, range(self.settings.episodes_in(self.generation))
        streams = (stream(s.seed, Purpose.TRAINING, self.generation, episode) for episode in episodes)
        return [world for rng in streams for world in worlds_for(s, self.scenario.training_episodes, rng)]

    def _fly(self, trials: Sequence[tuple[Doubles, Scenario]]) -> tuple[Doubles, Doubles, Ints]:
        """Flies `trials`, and returns each one's score, the summed counters and each one's ticks."""

        def fly(trial: tuple[Doubles, Scenario], should_stop: ShouldStop) -> tuple[float, Doubles, int]:
            world = fly_episode(trial[1], as_genome(trial[0]), should_stop)
            return world.episode_score(), world.fleet.totals(), ticks_flown(world)

        scores, totals, ticks = zip(*in_parallel(fly, trials, self.jobs, self.should_stop), strict=True)
        return np.array(scores), np.sum(totals, axis=0), np.array(ticks)

    def warm_up(self) -> None:
        Pilot(self._training_episodes()[0]).fly(1)

    def state(self) -> State:
        return {**self.cma.state(), "average": self.average, **self.champions.state()}

    def restore(self, state: State) -> None:
        self.cma.restore(state)
        self.average = state["average"]
        self.champions.restore(state)
