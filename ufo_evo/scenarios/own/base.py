"""The class that a user's world subclasses. It is public, and so is all in it without an underscore."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike, NDArray

from ufo_evo.scenarios.own.pen import Pen

FLYING, CRASHED, FINISHED, LATE = range(4)  # the status of a life


class Given(NamedTuple):
    """What a world is told for one call. It is no part of the world's state."""

    ends: NDArray[np.int8]
    ticks: int
    tick_rate: int
    rng: Generator


class OwnWorld:
    """A world for a whole fleet at once: an array with something for each UFO has `count` rows.

    Every flight begins with a new object, and its attributes are all the state that there is.
    """

    __slots__ = ("__dict__", "_given")
    _given: Given

    inputs: ClassVar[Sequence[str]]
    """A label for each column that `sense` returns."""
    outputs: ClassVar[Sequence[str]]
    """A label for each column that `step` is given."""
    size: ClassVar[tuple[float, float]] = (1000, 600)
    """The arena's width and height, px. It has no walls but those that `step` gives it."""
    radius: ClassVar[float] = 12
    """The radius of a saucer as it is drawn, px."""
    unit: ClassVar[str] = "points"
    """The unit of the reward."""
    settings: ClassVar[Mapping[str, Any]] = {}
    """This world's defaults, such as population, hidden and life_seconds."""

    position: NDArray[Any]
    """(count, 2), px; y points down. Everyone is in the middle until `start` says otherwise."""

    def start(self) -> None:
        """Set up a flight."""

    def sense(self) -> ArrayLike:
        """(count, inputs): what each brain is told, best within about -1 to 1. Called once a tick."""
        raise NotImplementedError

    def step(self, outputs: NDArray[np.float64]) -> ArrayLike:
        """One tick, for `outputs` (count, outputs) from -1 to 1. Returns each UFO's reward (count,)."""
        raise NotImplementedError

    def draw(self, pen: Pen) -> None:
        """Show the world's own things. Nothing that this changes is kept."""

    def crash(self, who: ArrayLike) -> None:
        """End the lives for which `who` (count,) is true, as failures."""
        self._end(who, CRASHED)

    def finish(self, who: ArrayLike) -> None:
        """End the lives for which `who` (count,) is true, as successes."""
        self._end(who, FINISHED)

    @property
    def count(self) -> int:
        """UFOs in the flight, with those whose lives have ended."""
        return len(self._given.ends)

    @property
    def alive(self) -> NDArray[np.bool_]:
        """(count,): who is still flying. The others stay where they are, and earn nothing more."""
        return self._given.ends == FLYING

    @property
    def time(self) -> float:
        """Seconds since the flight began. In `step`, at the end of its tick."""
        return self._given.ticks / self._given.tick_rate

    @property
    def dt(self) -> float:
        """Seconds in a tick."""
        return 1 / self._given.tick_rate

    @property
    def rng(self) -> Generator:
        """The only random generator to use, so that one seed gives one history."""
        return self._given.rng

    def _end(self, who: ArrayLike, how: int) -> None:
        chosen = np.asarray(who)
        if chosen.dtype != bool or chosen.shape not in ((), (self.count,)):
            raise ValueError(
                f"who cannot be {chosen.dtype} of shape {chosen.shape}: it takes True or False for each UFO, "
                f"in shape ({self.count},)"
            )
        self._given.ends[chosen & self.alive] = how
