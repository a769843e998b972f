"""A Gymnasium task as a scenario. Each UFO plays an episode of its own, and its fitness is the reward."""

from collections.abc import Mapping, Sequence
from copy import deepcopy
from functools import cache
from typing import Any, ClassVar, Self
from uuid import uuid4

import numpy as np
from numpy.random import Generator

from ufo_evo.errors import InputError
from ufo_evo.registry import LOADED, LoadedName
from ufo_evo.replacement.generational import WholeEpisodes
from ufo_evo.scenario import REWARD, Measure, Scenario
from ufo_evo.scenarios.gym.task import USUAL_LIMIT, Episode, Task
from ufo_evo.scenarios.own import kernels
from ufo_evo.scenarios.own.fleet import OwnFleet, ScriptedWorld
from ufo_evo.scenarios.own.scene import FINISHED, FLYING, LATE
from ufo_evo.scenarios.own.settings import NamedSettings
from ufo_evo.settings import Settings, choice, setting
from ufo_evo.sim.fleet import TERMINATED, TICKS, TIME_UP, Ints
from ufo_evo.world.pilots import Pilot, RandomBrains

STEPS = Measure("mean_steps", "Steps in an episode", 1, per="lives")
SLICE = 200  # steps: some milliseconds
MOST_ADDED = 9  # episodes
TEST_EPISODES = 5  # in one flight of the champion's test
OUTCOMES = np.array([0, 0, TERMINATED, TIME_UP], np.int8)  # A task ends an episode in success or in failure.
# A large bias makes one discrete action win whatever is seen. Continuous ones need large, nonlinear outputs.
FOR_DISCRETE = {"activation": "tanh", "weight_range": 0.7, "bias_scale": 0.1, "mutation_sigma": 0.35}
FOR_CONTINUOUS = {"activation": "relu", "weight_range": 1.5, "bias_scale": 0.5, "mutation_sigma": 0.5}


class GymSettings(NamedSettings):
    defaults: ClassVar[dict[str, Any]] = NamedSettings.defaults | {
        "population": 30, "hidden": [12], "pool_size": 8, "crossover": "uniform", "mutation_rate": 0.3,
    }  # fmt: skip

    population: int = setting(30, "Episodes played at once, each by a brain of its own", 1, 2000)
    max_episode_steps: int = setting(USUAL_LIMIT, "An episode is cut off after this many steps", 1, 10**7)
    shared_starts: bool = choice(True, "All the brains of a generation get the same starts", "training")
    add_episode_every: int = setting(
        15, "Generations after which each brain plays one more episode; 0 for never", 0, 10**6, "training"
    )
    shrink_observations: bool = choice(True, "Wide observations are scaled to ±1 by their bounds", "flight")

    @property
    def generation_ticks(self) -> int:
        return self.max_episode_steps

    def episodes_in(self, generation: int) -> int:
        """An easy task is solved on few episodes, and a hard one needs more to tell good brains apart."""
        added = generation // self.add_episode_every if self.add_episode_every else 0
        return self.episodes + min(added, MOST_ADDED)


class RandomActions(Pilot):
    steers = True
    fleet: OwnFleet

    def steer(self) -> None:
        self.fleet.orders[:] = self.world.rng.uniform(-1, 1, self.fleet.orders.shape)


class Gym(ScriptedWorld, Scenario):
    """`gym_task` makes a subclass for each task."""

    task: ClassVar[Task]
    settings: GymSettings
    counter_names = kernels.COUNTERS[:2]
    measures = (REWARD, STEPS)
    fitness_unit = "reward"
    baselines: ClassVar = {"random": RandomBrains, "random-actions": RandomActions}
    replacement, score_is_fitness, has_arena = WholeEpisodes, True, False
    exam_seconds, exam_trials = 10, 100
    test_flights = 3
    size = (600.0, 400.0)

    def __init__(self, settings: Settings, rng: Generator) -> None:
        s = GymSettings.of(settings)
        self.observations = self.task.observations[s.shrink_observations]
        self.starts_differ = not s.shared_starts
        self.episodes = [Episode(self.task, 0, 0) for _ in range(settings.population)]
        super().__init__(settings, rng)

    @classmethod
    def exam(cls, settings: Settings, rng: Generator) -> Settings:
        """A trial is one episode."""
        return settings.replace(population=1)

    @classmethod
    def validation_flight(cls, settings: Settings, rng: Generator) -> Settings:
        return settings.replace(population=TEST_EPISODES)

    @classmethod
    def validations(cls, settings: Settings, rng: Generator) -> list[Settings]:
        return [cls.validation_flight(settings, rng)]

    @classmethod
    def ticks_in_generation(cls, settings: Settings, ticks: Ints) -> int:
        """Brains that share a start count as playing at once, as those of a genetic algorithm do."""
        return int((ticks.max(axis=0) if GymSettings.of(settings).shared_starts else ticks).sum())

    @classmethod
    def inputs_for(cls, values: Mapping[str, Any]) -> tuple[str, ...]:
        return cls.task.observations[bool(values.get("shrink_observations", True))].labels

    def measure(self, counts: Mapping[str, float]) -> dict[str, float]:
        lives = max(counts["lives"], 1)
        return {REWARD.key: counts["reward"] / lives, STEPS.key: counts["ticks"] / lives}

    @property
    def has_living(self) -> bool:
        return FLYING in self.fleet.end.tolist()

    @property
    def slice_ticks(self) -> int:
        return max(SLICE // len(self.fleet), 1)

    def place(self, slot: int) -> None:
        """With evolution off, starts are never shared, since a fleet of clones would play one alike."""
        fleet, s = self.fleet, self.settings
        is_shared = slot and s.shared_starts and not s.frozen
        seed = self.episodes[0].seed if is_shared else int(self.rng.integers(2**31))
        self.episodes[slot] = Episode(self.task, seed, s.max_episode_steps)
        with self.task.reporting():
            fleet.sensed[:, slot] = self.observations.inputs([self.episodes[slot].start()])[0]
        fleet.end[slot], fleet.fitness[slot] = FLYING, 0

    def advance(self, ticks: int) -> int:
        for done in range(1, ticks + 1):
            try:
                self._tick()
            except InputError:
                # The run stays as it was before this tick. The ticks so far count, and the next call raises.
                self.episodes = [*map(Episode.copy, self.episodes, map(int, self.fleet.counters[TICKS]))]
                if done == 1:
                    raise
                return done - 1
            if not self.has_living:
                self.end_lives()
                return done
        return ticks

    def _tick(self) -> None:
        fleet, slots = self.fleet, (self.fleet.end == FLYING).nonzero()[0]
        playing = zip(slots.tolist(), fleet.orders.T[slots].tolist(), strict=True)
        if not len(slots):
            return
        with self.task.reporting():
            steps = [self.episodes[slot].step(outputs) for slot, outputs in playing]
            observations, rewards, ends = zip(*steps, strict=True)
            fleet.sensed.T[slots] = self.observations.inputs(observations)
        fleet.end[slots] = ends
        fleet.fitness[slots] += rewards
        fleet.counters[TICKS][slots] += 1
        fleet.counters[kernels.REWARD], fleet.counters[kernels.LIVES] = fleet.fitness, 1
        self.observe()

    def ending(self, slot: int) -> str | None:
        return {FINISHED: "ended its episode", LATE: "ran out of time"}.get(self.fleet.end.item(slot))

    def end_lives(self) -> None:
        self.fleet.end[self.fleet.end == FLYING] = LATE
        self.fleet.outcome[:] = OUTCOMES[self.fleet.end]
        with self.task.reporting():
            for episode in self.episodes:
                episode.close()

    def excerpt(self, slots: Sequence[int]) -> Self:
        scratch = super().excerpt(slots)
        scratch.episodes = [self.episodes[slot].copy() for slot in slots]
        return scratch

    def state(self) -> dict[str, Any]:
        outputs = np.array([step for episode in self.episodes for step in episode.past], np.float32)
        return {"episode_seeds": [episode.seed for episode in self.episodes], "episode_outputs": outputs}

    def restore(self, state: dict[str, Any]) -> None:
        pasts = np.split(state["episode_outputs"], self.fleet.counters[TICKS].cumsum().astype(int)[:-1])
        self.episodes = [
            Episode(self.task, seed, self.settings.max_episode_steps, past.tolist())
            for seed, past in zip(state["episode_seeds"], pasts, strict=True)
        ]


def gym_task(given: str, source: str = "") -> LoadedName:
    """Loads a task that the user has named, and returns the name. From then on, files may name it too."""
    return _loaded(str(given), uuid4().hex)  # Load it anew, as a notebook may have registered it again.


@cache
def _loaded(given: str, token: str) -> LoadedName:
    name, task = LoadedName(given), Task(given)

    class TaskSettings(GymSettings):
        defaults: ClassVar = {
            **GymSettings.defaults,
            **(FOR_CONTINUOUS if task.has_box_actions else FOR_DISCRETE),
            **{"scenario": name, "tick_rate": task.rate, "max_episode_steps": task.longest},
        }

    class TaskWorld(Gym):
        settings_class, inputs, outputs = TaskSettings, task.observations[True].labels, task.outputs
        threshold, code_digest = task.threshold, f"{task.longest} steps"

    _check_deterministic(task)
    TaskWorld.task, name.given, name.loader = task, given, (_loaded, (given, token))
    LOADED[name] = name.scenario = TaskWorld
    return name


def _check_deterministic(task: Task) -> None:
    """Copies, checkpoints and the picture all replay an episode, so its seed must decide it."""

    def trace() -> list[float]:
        episode, outputs = Episode(task, 0, task.longest), [0.5] * len(task.outputs)
        with task.reporting():
            observations, rewards, end = [episode.start()], list[float](), FLYING
            while end == FLYING and len(rewards) < 10:
                observation, reward, end = episode.step(outputs)
                observations.append(deepcopy(observation))
                rewards.append(reward)
            return [*task.observations[True].inputs(observations).flat, *rewards]

    if trace() != trace():
        raise InputError(f"{task.name}: two episodes from one seed differ; draw only from its np_random")
