"""A Gymnasium task as a scenario. Each UFO plays an episode of its own, and its fitness is the reward."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import Any, ClassVar, Self
from uuid import uuid4

import numpy as np
from numpy.random import Generator

from ufo_evo.errors import InputError
from ufo_evo.network import Floats, Topology
from ufo_evo.scenarios.base import Measure, Scenario
from ufo_evo.scenarios.gym_task import PREFIX, Episode, Task
from ufo_evo.scenarios.own import kernels
from ufo_evo.scenarios.own.loading import NAMED, OwnName
from ufo_evo.scenarios.own.scenario import REWARD
from ufo_evo.scenarios.own.scene import FLYING, LATE
from ufo_evo.scenarios.own.settings import NamedSettings
from ufo_evo.scenarios.own.world import FATES, NO_SENSES, OwnFleet
from ufo_evo.scenarios.pilots import Pilot, RandomBrains
from ufo_evo.settings import Settings, setting
from ufo_evo.sim.fleet import TICKS, Fleet

STEPS = Measure("mean_steps", "Steps in an episode", 1, per="lives")
SLICE = 200  # steps: some milliseconds


class GymSettings(NamedSettings):
    defaults: ClassVar[dict[str, Any]] = NamedSettings.defaults | {
        "population": 30, "hidden": [8], "weight_range": 2.0, "pool_size": 6, "mutation_sigma": 0.6,
    }  # fmt: skip
    longest: ClassVar[int]

    population: int = setting(30, "Episodes played at once, each by a brain of its own", 1, 2000)

    @property
    def generation_ticks(self) -> int:
        return self.longest

    @property
    def tests_champion(self) -> bool:
        return True


class RandomActions(Pilot):
    steers = True
    fleet: OwnFleet

    def steer(self) -> None:
        self.fleet.orders[:] = self.world.rng.uniform(-1, 1, self.fleet.orders.shape)


class Gym(Scenario):
    """`gym_task` makes a subclass for each task."""

    task: ClassVar[Task]
    fleet: OwnFleet
    fleet_class = OwnFleet
    tallies = kernels.TALLIES[:2]
    measures = (REWARD, STEPS)
    fitness_unit = "reward"
    baselines: ClassVar = {"random": RandomBrains, "random-actions": RandomActions}
    generational = ends_one_by_one = fitness_can_fall = True
    exam_seconds, exam_trials, cma_generations = 10, 100, 30
    size = (600.0, 400.0)

    def __init__(self, settings: Settings, rng: Generator) -> None:
        self.episodes = [Episode(self.task, 0) for _ in range(settings.population)]
        super().__init__(settings, rng)

    @classmethod
    def topology_for(cls, settings: Settings) -> Topology:
        return replace(super().topology_for(settings), output_activation="tanh")

    @classmethod
    def exam(cls, settings: Settings, rng: Generator) -> Settings:
        """A trial is one episode."""
        return settings.replace(population=1)

    def measure(self, counts: Mapping[str, float]) -> dict[str, float]:
        lives = max(counts["lives"], 1)
        return {REWARD.key: counts["reward"] / lives, STEPS.key: counts["ticks"] / lives}

    def use(self, fleet: Fleet) -> None:
        super().use(fleet)
        self.seats = kernels.Seats(
            np.arange(len(fleet)), self.fleet.end, self.fleet.sensed, self.fleet.orders
        )

    @property
    def has_living(self) -> bool:
        return FLYING in self.fleet.end.tolist()

    @property
    def slice_ticks(self) -> int:
        return max(SLICE // len(self.fleet), 1)

    def place(self, seat: int) -> None:
        fleet = self.fleet
        self.episodes[seat].release()
        self.episodes[seat] = Episode(self.task, int(self.rng.integers(2**31)))
        with self.task.reporting():
            fleet.sensed[:, seat] = self.episodes[seat].start() / self.task.scales
        fleet.end[seat], fleet.fitness[seat] = FLYING, 0

    def advance(self, ticks: int) -> int:
        for done in range(1, ticks + 1):
            if self.has_living:
                self._tick()
            if not self.has_living:
                self.end_lives()
                return done
        return ticks

    def _tick(self) -> None:
        fleet, seats = self.fleet, (self.fleet.end == FLYING).nonzero()[0]
        playing = zip(seats.tolist(), fleet.orders.T[seats].tolist(), strict=True)
        with self.task.reporting():
            steps = [self.episodes[seat].step(outputs) for seat, outputs in playing]
            observations, rewards, ends = zip(*steps, strict=True)
            fleet.sensed.T[seats] = np.array(observations) / self.task.scales
        fleet.end[seats] = ends
        fleet.fitness[seats] += rewards
        fleet.tally[TICKS][seats] += 1
        fleet.tally[kernels.REWARD], fleet.tally[kernels.LIVES] = fleet.fitness, 1
        self.observe()

    def observe(self) -> None:
        kernels.think(self.seats, NO_SENSES, 0, self.brains)

    def senses(self) -> Floats:
        return self.fleet.sensed[:, :1].T.copy()

    def end_lives(self) -> None:
        self.fleet.end[self.fleet.end == FLYING] = LATE
        self.fleet.fate[:] = FATES[self.fleet.end]
        for episode in self.episodes:
            episode.release()

    def excerpt(self, seats: Sequence[int]) -> Self:
        scratch = super().excerpt(seats)
        scratch.episodes = [self.episodes[seat].copy() for seat in seats]
        return scratch

    def state(self) -> dict[str, Any]:
        outputs = np.array([step for episode in self.episodes for step in episode.past], np.float32)
        return {"episode_seeds": [episode.seed for episode in self.episodes], "episode_outputs": outputs}

    def restore(self, state: dict[str, Any]) -> None:
        pasts = np.split(state["episode_outputs"], self.fleet.tally[TICKS].cumsum().astype(int)[:-1])
        self.episodes = [
            Episode(self.task, seed, past.tolist())
            for seed, past in zip(state["episode_seeds"], pasts, strict=True)
        ]


class GymName(OwnName):
    def __reduce__(self) -> tuple[Any, ...]:
        return _loaded, (str(self), self.token)


def is_gym(value: object) -> bool:
    return isinstance(value, str) and value.startswith(PREFIX)


def refuse_gym(scenario: str, what: str, cure: str) -> None:
    if is_gym(scenario):
        raise InputError(f"{scenario}: {what} is not for a Gymnasium task; {cure}")


def gym_task(given: str) -> GymName:
    """Loads a task that the user has named, and returns the name. From then on, files may name it too."""
    return _loaded(str(given), uuid4().hex)  # anew, as a notebook may have registered it again


@cache
def _loaded(given: str, token: str) -> GymName:
    name, task = GymName(given), Task(given)

    class TaskSettings(GymSettings):
        defaults: ClassVar = GymSettings.defaults | {"scenario": name, "tick_rate": task.rate}
        longest: ClassVar = task.longest

    class TaskWorld(Gym):
        settings_class, inputs, outputs = TaskSettings, task.inputs, task.outputs
        threshold, code_digest = task.threshold, f"{task.longest} steps"

    _refuse_chance(task)
    TaskWorld.task, name.token = task, token
    NAMED[name] = name.scenario = TaskWorld
    return name


def _refuse_chance(task: Task) -> None:
    """Copies, checkpoints and the picture all replay an episode, so its seed must decide it."""

    def trace() -> list[float]:
        episode, outputs = Episode(task, 0), [0.5] * len(task.outputs)
        with task.reporting():
            numbers = [*episode.start() / task.scales]
            for _ in range(10):
                observation, reward, end = episode.step(outputs)
                numbers += [*observation, reward]
                if end != FLYING:
                    break
        episode.release()
        return numbers

    if not np.array_equal(trace(), trace(), equal_nan=True):
        raise InputError(f"{task.name}: two episodes from one seed differ; draw only from its np_random")
