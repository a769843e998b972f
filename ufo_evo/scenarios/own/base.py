"""The class that a user's world subclasses. Every name in it without an underscore is public."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike, NDArray

from ufo_evo.scenarios.own.blocks import Blocks
from ufo_evo.scenarios.own.pen import Pen
from ufo_evo.scenarios.own.scene import CRASHED, FINISHED, FLYING


class _Age:
    """Works like a property, except that a world may set an attribute of its own with the same name."""

    def __get__(self, world: Blocks | None, owner: type) -> NDArray[np.float64]:
        return world._given.ages / world._given.scene.tick_rate if world else np.empty(0)


class OwnWorld(Blocks):
    """A world for a whole fleet at once: an array with something for each UFO has `count` rows.

    Every flight begins with a new object, and its attributes are all the state that there is.
    `inputs`, `unit`, `settings`, `measures` and `baselines` can differ by species: use its name as a key.
    """

    inputs: ClassVar[Sequence[str] | Mapping[str, Sequence[str]]]
    """A label for each column that `sense` returns."""
    outputs: ClassVar[Sequence[str]]
    """A label for each column that `step` is given."""
    size: tuple[float, float] = (1000, 600)
    """The arena's width and height, px. On a map, `self.size` is the map's."""
    radius: ClassVar[float] = 12
    """The radius of a saucer, px: as it is drawn, and as walls stop it."""
    unit: ClassVar[str | Mapping[str, str]] = "points"
    """The unit of the reward."""
    settings: ClassVar[Mapping[str, Any]] = {}
    """This world's defaults, such as population, hidden, life_seconds and map."""
    species: ClassVar[Mapping[str, int]] = {}
    """The number of UFOs of each species. Each species evolves separately."""
    continuous: ClassVar[bool] = False
    """True if each death is replaced at once. Otherwise the whole fleet is, when the last life has ended."""
    parameters: Mapping[str, Any] = {}
    """The world's own settings, with their defaults. `self.parameters` has the values in force."""
    measures: ClassVar[Mapping[str, Any]] = {}
    """The unit of each thing that `measure` counts. It is averaged over lives, unless "per minute"."""
    baselines: ClassVar[Mapping[str, Any]] = {}
    """Written rules to compare brains with: functions from inputs (n, inputs) to outputs (n, outputs)."""

    goals: ClassVar[Mapping[str, tuple[str, float]]] = {}
    """For each species that the `player` can be: the task in words, and the reward that wins a round."""

    age = _Age()
    """(count,): seconds alive. In `step`, this includes the present tick."""

    def start(self) -> None:
        """Set up a flight."""

    def born(self, who: NDArray[np.bool_]) -> None:
        """In a continuous world, set up the children that replace `who` (count,), which have just died."""

    def sense(self) -> ArrayLike | Mapping[str, ArrayLike]:
        """(count, inputs): what each brain is told, best within about -1 to 1. Called once a tick."""
        raise NotImplementedError

    def step(self, outputs: NDArray[np.float64]) -> ArrayLike:
        """One tick, for `outputs` (count, outputs) from -1 to 1. Returns each UFO's reward (count,)."""
        raise NotImplementedError

    def draw(self, pen: Pen) -> None:
        """Show the world's own things. Nothing that this changes is kept."""

    def player(self, push: NDArray[np.float64], me: int) -> ArrayLike:
        """The outputs of the player's UFO, in row `me`. `push` (x, y) is the arrow keys, up to 1 long."""
        raise NotImplementedError

    def crash(self, who: ArrayLike) -> None:
        """End the lives for which `who` (count,) is true, as failures."""
        self._end(who, CRASHED)

    def finish(self, who: ArrayLike) -> None:
        """End the lives for which `who` (count,) is true, as successes."""
        self._end(who, FINISHED)

    def measure(self, name: str, amounts: ArrayLike) -> None:
        """In `step`, add `amounts` (count,) to one of `measures`."""
        if name not in (measured := self._given.measured):
            raise ValueError(f'{name!r} is not among the measures: add measures = {{"{name}": "its unit"}}')
        measured[name] += self._rows("amounts", amounts)

    def is_a(self, species: str) -> NDArray[np.bool_]:
        """(count,): who is of that species."""
        if species not in (masks := self._given.scene.masks):
            raise ValueError(f"{species!r} is not among the species, which are {[*filter(None, masks)]}")
        return masks[species].copy()

    @property
    def count(self) -> int:
        """The number of UFOs in the flight, including those whose lives have ended."""
        return self._given.scene.count

    @property
    def alive(self) -> NDArray[np.bool_]:
        """(count,): who is still flying. The others stay where they are, and earn nothing more."""
        return self._given.ends == FLYING

    @property
    def time(self) -> float:
        """Seconds since the flight began. In `step`, this includes the present tick."""
        return self._given.ticks / self._given.scene.tick_rate

    @property
    def dt(self) -> float:
        """Seconds in a tick."""
        return 1 / self._given.scene.tick_rate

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
