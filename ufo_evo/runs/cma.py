"""CMA-ES on fleet trials: each candidate is cloned into a whole fleet and scored on how that fleet flies."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from cmaes import CMA
from joblib import cpu_count
from threadpoolctl import ThreadpoolController

from ufo_evo.evolution.pool import Individual
from ufo_evo.network import MAX_WEIGHT, Genome
from ufo_evo.runs.base import Run, State
from ufo_evo.runs.packing import pack_individuals, unpack_individuals
from ufo_evo.scenarios.base import Scenario
from ufo_evo.scenarios.pilots import Pilot
from ufo_evo.seeds import Purpose, stream
from ufo_evo.settings import Settings
from ufo_evo.sim.fleet import Doubles

# The library's own __getstate__ rounds its covariance to a symmetric one, which would change a resumed run.
# Its generator is seeded anew in each generation, and its record of scores only serves a rule for stopping.
UNSAVED = ("_rng", "_funhist_values")


class CmaRun(Run):
    def __init__(self, settings: Settings, jobs: int | None = None) -> None:
        super().__init__(settings)
        self.default_budget = {"generations": self.scenario.cma_generations}
        self.jobs = jobs or cpu_count()
        self.blas = ThreadpoolController()
        self.best: Individual | None = None
        self._validated: Individual | None = None
        self.adopt(self.scenario.first_guess(self.topology))

    def adopt(self, genome: Genome) -> None:
        s = self.settings
        self.cma = CMA(genome.astype(np.float64), s.cma_sigma, population_size=s.cma_candidates)
        self._validated = None

    def train_a_little(self) -> None:
        """One generation. All candidates fly the same starts, so luck cannot tell them apart."""
        rng = stream(self.settings.seed, Purpose.LESSON, self.generation)
        worlds = self._lessons(Purpose.LESSON, self.generation)
        # Linear algebra split over threads would round differently on a different number of cores.
        with self.blas.limit(limits=1):
            self.cma.reseed_rng(int(rng.integers(2**32)))
            candidates = np.array([self.cma.ask() for _ in range(self.settings.cma_candidates)])
            scores, totals = self._fly([(genome, world) for genome in candidates for world in worlds])
            scores = scores.reshape(len(candidates), -1).mean(axis=1)
            self.cma.tell(list(zip(candidates, -scores, strict=True)))
        self._validated = None
        self.ticks += len(candidates) * sum(map(_trial_ticks, worlds))
        if (self.generation + 1) % self.settings.validate_every == 0:
            self.best = self.champion()
        measures = worlds[0].measure(worlds[0].counts(totals))
        self._record(scores.mean(), scores.max(), candidates.std(axis=0).mean(), *measures.values())

    def champion(self) -> Individual:
        """Of the search's present mean and those checked before, the best on the validation seeds."""
        if self._validated is None:
            rounds = range(self.settings.validation_rounds)
            worlds = [world for index in rounds for world in self._lessons(Purpose.VALIDATION, index)]
            scores, _ = self._fly([(self.cma.mean, world) for world in worlds])
            self._validated = Individual(_as_genome(self.cma.mean), fitness=float(scores.mean()))
        return max(filter(None, [self.best, self._validated]), key=lambda individual: individual.fitness)

    def _lessons(self, purpose: Purpose, index: int) -> list[Scenario]:
        rng = stream(self.settings.seed, purpose, index, 0)
        plan = self.scenario.lessons if purpose == Purpose.LESSON else self.scenario.validations
        lessons = plan(self.settings.replace(frozen=True), rng)
        return [
            self.scenario(lesson, own) for lesson, own in zip(lessons, rng.spawn(len(lessons)), strict=True)
        ]

    def _fly(self, trials: Sequence[tuple[Doubles, Scenario]]) -> tuple[Doubles, Doubles]:
        """Each trial's score, and the tallies of all. Threads are enough: the kernels release the GIL."""

        def fly(trial: tuple[Doubles, Scenario]) -> tuple[float, Doubles]:
            world = trial[1].twin()
            Pilot(world, _as_genome(trial[0])).fly(_trial_ticks(world))
            return world.lesson_score(), world.fleet.totals()

        with ThreadPoolExecutor(self.jobs) as threads:
            scores, totals = zip(*threads.map(fly, trials), strict=True)
        return np.array(scores), np.sum(totals, axis=0)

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
            **{f"cma.{name}": value for name, value in vars(self.cma).items() if name not in UNSAVED},
            **pack_individuals("best", [self.best] if self.best else []),
        }

    def restore(self, state: State) -> None:
        vars(self.cma).update({name[4:]: value for name, value in state.items() if name.startswith("cma.")})
        self.best = next(iter(unpack_individuals("best", state)), None)
        self._validated = None


def _trial_ticks(world: Scenario) -> int:
    return max(world.settings.ticks(world.settings.trial_seconds), 1)


def _as_genome(weights: Doubles) -> Genome:
    return weights.clip(-MAX_WEIGHT, MAX_WEIGHT).astype(np.float32)
