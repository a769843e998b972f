"""The player's controls, and a round of Play. A scenario's view names its own of each."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import ClassVar

import numpy as np
from numpy.random import Generator

from ufo_evo.scenario import Scenario
from ufo_evo.settings import Settings
from ufo_evo.sim.fleet import Doubles
from ufo_evo.store.brain import Brain
from ufo_evo.world.arena import ArenaSettings

COUNTDOWN_SECONDS = 3
EASE = 4.0  # px/s for each px from the pointer, so that the saucer settles on it


class Controls:
    """Turns the keys, pointer or gamepad into the velocity that the UFO in `slot` asks for."""

    world: Scenario
    how = "steer with the arrow keys, or lead it with the mouse"

    def __init__(self, world: Scenario, slot: int) -> None:
        self.world, self.slot = world, slot
        self.pushes: set[tuple[int, int]] = set()
        """The direction of each arrow key that is down."""
        self.target: Doubles | None = None
        """Where the pointer is in the world, if it moved more recently than an arrow key."""
        self._stick = np.zeros(2)

    @property
    def least_scale(self) -> float:
        """The least zoom that is needed to fly, in window pixels per world pixel."""
        return 0.0

    def own_counts(self) -> dict[str, float]:
        """The player's counters that the world does not keep itself."""
        return {}

    def take_over(self, last: "Controls") -> None:
        self.pushes, self._stick = last.pushes, last._stick

    def push(self, direction: tuple[int, int], is_down: bool) -> None:
        (self.pushes.add if is_down else self.pushes.discard)(direction)
        self.target = None

    def tilt(self, axis: int, amount: float) -> None:
        """A gamepad's stick has moved along x or y, to `amount` from -1 to 1."""
        self._stick[axis] = amount
        if amount:
            self.target = None

    @property
    def is_in_use(self) -> bool:
        return self.target is not None or bool(self._push.any())

    def steer(self) -> None:
        """Sets the slot's wish. Call it before each tick."""
        self.world.fleet.wish[:, self.slot] = self.wish()

    @property
    def top_speed(self) -> float:
        return ArenaSettings.of(self.world.settings).max_speed

    def wish(self) -> Doubles:
        if self.target is None:
            return self._push * self.top_speed
        wish = (self.target - self.world.fleet.position[:, self.slot]) * self._ease
        return wish * self.top_speed / max(np.abs(wish).max(), self.top_speed)

    @property
    def _push(self) -> Doubles:
        return (np.sum([(0, 0), *self.pushes], axis=0) + self._stick).clip(-1, 1)

    @property
    def _ease(self) -> float:
        return min(EASE, self.world.settings.tick_rate / 2)  # Otherwise a long tick would overshoot.


class Round(ABC):
    """The player's task in a world that evolved brains fly.

    It is made from a run's settings, each species' brain, and the species that the player is.
    """

    world: Scenario
    controls: Controls
    task: str
    seconds: float
    """The round's time limit."""
    higher_is_better: ClassVar[bool] = True

    def __init__(self, settings: Settings, brains: Mapping[str, Brain], role: str, rng: Generator) -> None:
        self.ticks = 0
        self.on_deaths: Callable[[list[int]], None] = lambda slots: None

    @classmethod
    def roles(cls, scenario: type[Scenario]) -> dict[str, list[str]]:
        """The species that the player can be, each with the species whose brains it then meets."""
        return {"": [""]}

    @property
    def elapsed(self) -> float:
        return self.ticks / self.world.settings.tick_rate

    @abstractmethod
    def tick(self) -> None: ...

    @property
    @abstractmethod
    def is_over(self) -> bool: ...

    @property
    @abstractmethod
    def progress(self) -> float:
        """How much of the task is done. At 1 it is."""

    @property
    def is_won(self) -> bool:
        return self.progress >= 1

    @property
    @abstractmethod
    def score(self) -> float | None:
        """The score to compare with the player's record, or None if the round gave none."""

    @abstractmethod
    def score_text(self, score: float | None) -> str: ...
