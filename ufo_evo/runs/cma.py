"""CMA-ES on fleet trials: each candidate is cloned into a whole fleet and scored on how that fleet flies."""

from collections.abc import Sequence
from copy import deepcopy
from functools import cached_property

import numpy as np
from joblib import cpu_count
from threadpoolctl import ThreadpoolController

from ufo_evo.errors import InputError
from ufo_evo.evolution.cma import CmaOptimiser
from ufo_evo.evolution.pool import Individual
from ufo_evo.network import Genome
from ufo_evo.runs.base import Run, State, Stopped
from ufo_evo.runs.champions import fittest
from ufo_evo.runs.packing import pack_individual, unpack_individual
from ufo_evo.runs.trials import ShouldStop, as_genome, fly_lesson, in_threads, ticks_flown
from ufo_evo.scenarios.base import Scenario
from ufo_evo.scenarios.pilots import Pilot
from ufo_evo.seeds import Purpose, stream
from ufo_evo.settings import Settings
from ufo_evo.sim.fleet import Doubles


class CmaRun(Run):
    def __init__(self, settings: Settings, jobs: int | None = None) -> None:
        super().__init__(settings, settings.replace(changes=[]))
        self.species = [self]
        self.default_budget = None, self.scenario.cma_generations
        self.jobs = jobs or cpu_count()
        self.blas = ThreadpoolController()
        self.best: Individual | None = None
        self.founder: Genome | None = None
        """A given brain that is still to be validated. The search may never beat it."""
        self._search_from(self.scenario.first_guess(self.topology))

    def adopt(self, genome: Genome) -> None:
        self.founder = genome
        self._search_from(genome)

    def recall_start(self, genome: Genome) -> None:
        self.founder = genome

    def _search_from(self, genome: Genome) -> None:
        s = self.settings
        self.cma = CmaOptimiser(genome.astype(np.float64), s.cma_sigma, s.cma_candidates, s.cma_mirrored)
        self.average = self.cma.mean
        """A running average of the mean, which wanders less than the mean does under noisy scores."""
        self._validated: Individual | None = None

    def train_a_little(self) -> None:
        """Runs one generation, whole or not at all, so that a stopped run resumes as an unbroken one."""
        before = deepcopy(self.cma.state()), self.average, self._validated
        try:
            ticks, row = self._search()
            if (self.generation + 1) % self.settings.validate_every == 0:
                self.best = self.champion()
        except (Stopped, KeyboardInterrupt, InputError):
            state, self.average, self._validated = before
            self.cma.restore(state)
            raise
        self.ticks += ticks
        self._record(*row)

    def _search(self) -> tuple[int, list[float]]:
        """Returns the ticks flown and the history's row. All candidates get the same starts, against luck."""
        rng = stream(self.settings.seed, Purpose.LESSON, self.generation)
        worlds = self._lessons(Purpose.LESSON, self.generation)
        # Linear algebra split over threads would round differently on a different number of cores.
        with self.blas.limit(limits=1):
            self.cma.seed(int(rng.integers(2**32)))
            candidates = self.cma.ask()
            scores, totals, ticks = self._fly([(genome, world) for genome in candidates for world in worlds])
            scores = scores.reshape(len(candidates), -1).mean(axis=1)
            self.cma.tell(candidates, scores)
        kept = 1 - 1 / min(self.settings.cma_averaging, self.generation / 4 + 1)
        self.average, self._validated = kept * self.average + (1 - kept) * self.cma.mean, None
        measures = worlds[0].measure(worlds[0].counts(totals))
        row = [scores.mean(), scores.max(), candidates.std(axis=0).mean(), *measures.values()]
        return ticks, row

    def champion(self) -> Individual:
        """Returns the best in validation of the given brain, the search's average and its earlier ones."""
        if self.founder is not None:
            self.remember(self._validate(self.founder.astype(np.float64)))
            self.founder = None
        if self._validated is None:
            self._validated = self._validate(self.average)
        return fittest(self.best, self._validated) or self._validated

    def best_at_hand(self) -> Genome:
        if best := fittest(self.best, self._validated):
            return best.genome
        return as_genome(self.average) if self.founder is None else self.founder

    def remember(self, champion: Individual) -> None:
        self.best = fittest(self.best, champion)

    def take_on_new_rules(self) -> None:
        self.best = self.best and self._validate(self.best.genome.astype(np.float64))

    def _validate(self, weights: Doubles) -> Individual:
        scores, *_ = self._fly([(weights, world) for world in self._validations])
        return Individual(as_genome(weights), fitness=float(scores.mean()))

    @cached_property
    def _validations(self) -> list[Scenario]:
        rounds = range(self.settings.validation_rounds)
        return [world for index in rounds for world in self._lessons(Purpose.VALIDATION, index)]

    def _lessons(self, purpose: Purpose, index: int) -> list[Scenario]:
        rng = stream(self.settings.seed, purpose, index, 0)
        plan = self.scenario.lessons if purpose == Purpose.LESSON else self.scenario.validations
        lessons = plan(self.settings.replace(frozen=True), rng)
        return [
            self.scenario(lesson, own) for lesson, own in zip(lessons, rng.spawn(len(lessons)), strict=True)
        ]

    def _fly(self, trials: Sequence[tuple[Doubles, Scenario]]) -> tuple[Doubles, Doubles, int]:
        """Flies `trials`, and returns each one's score, the summed tallies and the total ticks."""

        def fly(trial: tuple[Doubles, Scenario], should_stop: ShouldStop) -> tuple[float, Doubles, int]:
            world = fly_lesson(trial[1], as_genome(trial[0]), should_stop)
            return world.lesson_score(), world.fleet.totals(), ticks_flown(world)

        scores, totals, ticks = zip(*in_threads(fly, trials, self.jobs, self.should_stop), strict=True)
        return np.array(scores), np.sum(totals, axis=0), sum(ticks)

    def warm_up(self) -> None:
        world = self._lessons(Purpose.LESSON, 0)[0]
        Pilot(world).fly(1)

    @property
    def pool_average(self) -> float:
        return self.history[-1]["pool_average"] if self.generation else 0.0

    def recent(self) -> dict[str, float]:
        row = self.history[-1] if self.generation else {}
        return {key.removeprefix("recent_"): value for key, value in row.items() if key.startswith("recent_")}

    def state(self) -> State:
        return {
            **self.cma.state(),
            "average": self.average,
            **pack_individual("best", self.best),
        }

    def restore(self, state: State) -> None:
        self.cma.restore(state)
        self.average = state["average"]
        self.best = unpack_individual("best", state)
        self._validated = None
