"""A Gymnasium task as a network meets it: what goes in, what comes out, and episodes that can be copied."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

import numpy as np

from ufo_evo.errors import InputError
from ufo_evo.network import Floats
from ufo_evo.scenarios.own.kernels import LARGEST
from ufo_evo.scenarios.own.scene import FINISHED, FLYING, LATE

PREFIX = "gym:"
MOST_VALUES = 1000  # inputs, or outputs
USUAL_RATE = 30  # steps in a second, for a task that does not say


class Task:
    def __init__(self, name: str) -> None:
        """Imports Gymnasium, and any module that `name` holds. Refuses a task that cannot be evolved on."""
        self.name = name
        self.spare: list[Any] = []
        """Environments that no episode is using. Some are slow to make."""
        try:
            from gymnasium import make
            from gymnasium.spaces import Box, Discrete
        except ImportError as error:
            raise InputError(f'{name}: {error}; in the checkout, run pip install ".[gym]"') from None
        cure = "give the id of a task that is installed, as in gym:CartPole-v1"
        with self.reporting(cure), warnings.catch_warnings(action="ignore"):  # of newer versions
            env = make(name.removeprefix(PREFIX), disable_env_checker=True)
        self.make = partial(make, env.spec)
        seen, actions = env.observation_space, env.action_space
        self.actions, self.is_discrete = actions, isinstance(actions, Discrete)
        if not isinstance(seen, Box) or len(seen.shape) != 1:
            raise self._unfit(f"its observation is {_kind(seen)}", "a flat Box of numbers")
        if not (self.is_discrete or (isinstance(actions, Box) and actions.is_bounded())):
            kind = "unbounded" if isinstance(actions, Box) else _kind(actions)
            raise self._unfit(f"its actions are {kind}", "Discrete actions, or a Box with bounds")
        if max(seen.shape[0], actions.n if self.is_discrete else actions.low.size) > MOST_VALUES:
            raise self._unfit("it is too large", f"at most {MOST_VALUES:,} observations, and as many actions")
        if not env.spec.max_episode_steps:
            raise self._unfit("an episode may never end", "max_episode_steps in its registration")
        self.longest: int = env.spec.max_episode_steps
        self.threshold: float | None = env.spec.reward_threshold
        self.rate = min(max(round(env.metadata.get("render_fps") or USUAL_RATE), 1), 1000)
        self.has_picture = "rgb_array" in env.metadata.get("render_modes", ())
        # A number that stays far below 1 would need huge weights to count, so it is stretched to reach 1.
        reaches = np.maximum(abs(seen.low.astype(float)), abs(seen.high.astype(float)))
        self.scales = np.array([float(f"{reach:.2g}") if 0 < reach < 1 else 1 for reach in reaches])
        self.inputs = tuple(_label(f"obs[{k}]", -by, by) for k, by in enumerate(self.scales))
        if self.is_discrete:
            self.outputs = tuple(f"action {actions.start + k} if largest" for k in range(actions.n))
        else:
            self._bounds = np.column_stack([actions.low.ravel(), actions.high.ravel()]).tolist()
            self.outputs = tuple(_label(f"action[{k}]", *bounds) for k, bounds in enumerate(self._bounds))
        self.spare.append(env)

    def _unfit(self, trouble: str, need: str) -> InputError:
        return InputError(f"{self.name}: {trouble}; choose a task with {need}")

    @contextmanager
    def reporting(self, cure: str = "correct the task, or choose another") -> Iterator[None]:
        """Turns an error in the task's code into one line."""
        try:
            yield
        except Exception as error:
            words = " ".join(str(error).split()).removesuffix(".")
            raise InputError(f"{self.name}: {type(error).__name__}: {words:.300}; {cure}") from error

    def action(self, outputs: Sequence[float]) -> Any:
        space = self.actions
        if self.is_discrete:
            return int(space.start) + outputs.index(max(outputs))
        values = [
            low + (high - low) * (output + 1) / 2
            for output, (low, high) in zip(outputs, self._bounds, strict=True)
        ]
        return np.array(values if space.dtype.kind == "f" else np.round(values), space.dtype).reshape(
            space.shape
        )


def _label(name: str, low: float, high: float) -> str:
    """The formula that takes `name` from `low` and `high` to -1 and 1."""
    middle, half = (low + high) / 2, (high - low) / 2
    centred = f"({name} {'-' if middle > 0 else '+'} {abs(middle):g})" if middle else name
    return centred if half == 1 else f"{centred} / {half:g}"


def _kind(space: Any) -> str:
    return type(space).__name__ + (f" of shape {space.shape}" if space.shape else "")


class Episode:
    """A seed and the outputs so far. Environments cannot all be copied or saved, but these replay one."""

    def __init__(self, task: Task, seed: int, past: Sequence[Sequence[float]] = ()) -> None:
        self.task, self.seed, self.past = task, seed, list(past)
        self._env: Any = None

    def copy(self) -> "Episode":
        """It gets an environment only if it takes a step."""
        return Episode(self.task, self.seed, self.past)

    def start(self, env: Any = None) -> Floats:
        """Brings `env`, or a spare one, to where this episode is. Returns the first observation."""
        try:
            env = env or self.task.spare.pop()
        except IndexError:
            env = self.task.make()
        observation, _ = env.reset(seed=self.seed)
        for outputs in self.past:
            env.step(self.task.action(outputs))
        self._env = env
        return observation

    def step(self, outputs: Sequence[float]) -> tuple[Floats, float, int]:
        """Returns the observation, the reward, and the life's status."""
        if not self._env:
            self.start()
        env, self._env = self._env, None  # if the step fails, it is in no known state
        observation, reward, has_ended, is_late, _ = env.step(self.task.action(outputs))
        if not abs(reward := float(reward)) <= LARGEST:
            raise ValueError(f"a reward cannot be {reward}")
        self._env = env
        self.past.append(outputs)
        return observation, reward, FINISHED if has_ended else LATE if is_late else FLYING

    def release(self) -> None:
        if self._env:
            self.task.spare.append(self._env)
            self._env = None
