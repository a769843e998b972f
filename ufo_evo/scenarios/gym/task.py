"""A Gymnasium task with its inputs and outputs, and episodes of it that can be copied."""

import warnings
import weakref
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

from ufo_evo.errors import InputError
from ufo_evo.registry import GYM
from ufo_evo.scenarios.own.kernels import LARGEST
from ufo_evo.scenarios.own.scene import FINISHED, FLYING, LATE

MOST_VALUES = 1000  # inputs, or outputs
USUAL_RATE, USUAL_LIMIT = 30, 1000  # steps in a second and in an episode, for a task that does not say
SPACES = "spaces that are Box (for actions, with bounds), Discrete, MultiDiscrete, MultiBinary, Dict or Tuple"


class Task:
    def __init__(self, name: str) -> None:
        """Imports Gymnasium, and any module that `name` holds. Refuses a task that cannot be evolved on."""
        self.name = name
        try:
            from gymnasium import make, spec
        except ImportError as error:
            raise InputError(f'{name}: {error}; in the checkout, run pip install ".[gym]"') from None
        cure = "give the id of a task that is installed, as in gym:CartPole-v1"
        with self.reporting(cure), warnings.catch_warnings(action="ignore"):  # It warns of newer versions.
            env = make(name.removeprefix(GYM), disable_env_checker=True)
            env.close()
        # The environment's own spec lists its wrappers too, and not all of those can be made again.
        registered = spec(env.unwrapped.spec.id)
        self.make = partial(make, registered, disable_env_checker=True)
        self.longest: int = registered.max_episode_steps or USUAL_LIMIT
        self.threshold: float | None = registered.reward_threshold
        self.rate = min(max(round(env.metadata.get("render_fps") or USUAL_RATE), 1), 1000)
        self.has_picture = "rgb_array" in env.metadata.get("render_modes", ())
        self._read_spaces(env.observation_space, env.action_space)

    def _read_spaces(self, observed: Any, acted: Any) -> None:
        from gymnasium.spaces import Box, flatdim

        from ufo_evo.scenarios.gym.spaces import Observations, UnsupportedSpace, actions

        if any(space.is_np_flattenable and flatdim(space) > MOST_VALUES for space in (observed, acted)):
            cure = f"choose a task with at most {MOST_VALUES:,} observations, and as many actions"
            raise InputError(f"{self.name}: it is too large; {cure}")
        try:
            self.observations = {shrinks: Observations(observed, shrinks) for shrinks in (False, True)}
            """For each value of the setting shrink_observations."""
            labels, self.action = actions(acted)
        except UnsupportedSpace as error:
            raise InputError(f"{self.name}: {error}; choose a task with {SPACES}") from None
        self.outputs, self.has_box_actions = tuple(labels), isinstance(acted, Box)

    @contextmanager
    def reporting(self, cure: str = "correct the task, or choose another") -> Iterator[None]:
        """Turns an error in the task's code into one line."""
        try:
            yield
        except Exception as error:
            words = " ".join(str(error).split()).removesuffix(".")
            raise InputError(f"{self.name}: {type(error).__name__}: {words:.300}; {cure}") from error


class Episode:
    """A seed and the outputs so far. Not every environment can be copied or saved, so it is replayed.

    Each episode gets a new environment, since `reset` does not clear all that some tasks remember.
    """

    def __init__(self, task: Task, seed: int, limit: int, past: Sequence[Sequence[float]] = ()) -> None:
        self.task, self.seed, self.limit, self.past = task, seed, limit, list(past)
        self.env: Any = None
        self._close: Callable[[], object] = lambda: None

    def copy(self, steps: int | None = None) -> "Episode":
        """A copy as it is now, or as it was after `steps`. It gets an environment only if it takes a step."""
        return Episode(self.task, self.seed, self.limit, self.past[:steps])

    def start(self, env: Any = None) -> Any:
        """Brings `env`, or a new environment, to where this episode is. Returns the first observation."""
        self.env = env or self.task.make(max_episode_steps=self.limit)
        if not env:  # An episode may be dropped half-way, or outlast the run.
            self._close = weakref.finalize(self, self.env.close)
        observation, _ = self.env.reset(seed=self.seed)
        for outputs in self.past:
            self.env.step(self.task.action(outputs))
        return observation

    def step(self, outputs: Sequence[float]) -> tuple[Any, float, int]:
        """Returns the observation, the reward, and the life's status."""
        if not self.env:
            self.start()
        observation, reward, is_terminated, is_late, _ = self.env.step(self.task.action(outputs))
        if not abs(reward := float(reward)) <= LARGEST:
            raise ValueError(f"a reward cannot be {reward}")
        self.past.append(outputs)
        return observation, reward, FINISHED if is_terminated else LATE if is_late else FLYING

    def close(self) -> None:
        self.env = None
        self._close()
