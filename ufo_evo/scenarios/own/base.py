"""The class that a user's world subclasses. Every name in it without an underscore is public."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike, NDArray

from ufo_evo.scenarios.own.blocks import Blocks
from ufo_evo.scenarios.own.declarations import Instinct, Tool
from ufo_evo.scenarios.own.pen import Pen
from ufo_evo.scenarios.own.scene import CRASHED, FINISHED, FLYING
from ufo_evo.world.pen import Colour

NEAREST, GAPS = "_nearest", "_gaps"  # attributes that hold what `closest` returns, (kind, UFO)


class Closest(NamedTuple):
    row: NDArray[np.int64]
    """(count,): the thing's row, or -1 if none is within the instinct's sight."""
    gap: NDArray[np.float64]
    """(count,): px between its edge and the UFO's. It is negative if they touch, and infinite for none."""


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
    instincts: ClassVar[Mapping[str, Instinct]] = {}
    """The kinds of thing that a brain has a network for. They take the place of `inputs` and `outputs`."""
    speed: Any
    """A world with instincts must give a UFO's top speed, px/s."""
    inherited_traits: ClassVar[Sequence[str]] = ()
    """Factors that evolve beside the brain. "size" also scales the radius, and "top_speed" the `speed`."""
    tools: ClassVar[Mapping[str, Tool]] = {}
    """The kinds of thing that the user can place."""
    causes_of_death: ClassVar[Mapping[str, tuple[str, Colour]]] = {}
    """In a continuous world whose aim is to stay alive: the words and the colour for each way to die."""
    goals: ClassVar[Mapping[str, tuple[str, float]]] = {}
    """For each species that the `player` can be: the task in words, and the reward that wins a round."""

    things: dict[str, NDArray[np.float64]]
    """For each instinct and tool, a row of x, y, vx, vy and radius for each thing. The user's come first."""
    age = _Age()
    """(count,): seconds alive. In `step`, this includes the present tick."""

    def start(self) -> None:
        """Set up a flight."""

    def born(self, who: NDArray[np.bool_]) -> None:
        """In a continuous world, set up the children that replace `who` (count,), which have just died."""

    def on_change(self) -> None:
        """Called when the user has changed the world. Without this, a new parameter restarts the flight."""

    def sense(self) -> ArrayLike | Mapping[str, ArrayLike]:
        """(count, inputs): what each brain is told, best within about -1 to 1. Called once a tick.

        With instincts it is optional, and returns the need (count,) for some kinds of thing, from 0 to 1.
        """
        return {}

    def step(self, outputs: NDArray[np.float64]) -> ArrayLike:
        """One tick, for `outputs` (count, outputs) from -1 to 1. Returns each UFO's reward (count,).

        With instincts, `outputs` is the velocity that each brain asks for: (count, 2), px/s.
        """
        raise NotImplementedError

    def draw(self, pen: Pen) -> None:
        """Show the world's own things. Nothing that this changes is kept."""

    def player(self, push: NDArray[np.float64], me: int) -> ArrayLike:
        """The outputs of the player's UFO, in row `me`. `push` (x, y) is the arrow keys, up to 1 long."""
        raise NotImplementedError

    def crash(self, who: ArrayLike, cause: str | None = None) -> None:
        """End the lives for which `who` (count,) is true, as failures, by one of any `causes_of_death`."""
        ended, causes = self._end(who, CRASHED), self._given.scene.causes
        if cause not in causes and (causes or cause):
            raise ValueError(f"cause cannot be {cause!r}: the causes_of_death are {[*causes]}")
        if causes and ended is not None:
            self._given.measured[f"{cause}_deaths"] += ended

    def finish(self, who: ArrayLike) -> None:
        """End the lives for which `who` (count,) is true, as successes."""
        self._end(who, FINISHED)

    def measure(self, name: str, amounts: ArrayLike) -> None:
        """In `step`, add `amounts` (count,) to one of `measures`."""
        if name not in (measured := self._given.measured):
            raise ValueError(f'{name!r} is not among the measures: add measures = {{"{name}": "its unit"}}')
        measured[name] += self._rows("amounts", amounts)

    def closest(self, kind: str) -> Closest:
        """The thing of one of the `instincts` that was closest as this tick began, even to a blind UFO."""
        if kind not in self.instincts:
            raise ValueError(f"{kind!r} is not among the instincts, which are {[*self.instincts]}")
        row, values = [*self.instincts].index(kind), vars(self)
        return Closest(values[NEAREST][row], values[GAPS][row])

    def trait(self, name: str) -> NDArray[np.float64]:
        """(count,): one of the `inherited_traits`, from 0.5 to 2. A child has it from its first `step`."""
        if name not in (traits := self._given.traits):
            raise ValueError(f"{name!r} is not among the inherited_traits, which are {[*traits]}")
        return traits[name]

    def placed(self, kind: str) -> int:
        """How many things of that kind the user has placed. They are the first rows of `things[kind]`."""
        return sum(one.kind == kind for one in self._given.scene.placed)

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

    def _end(self, who: ArrayLike, how: int) -> NDArray[np.bool_] | None:
        """Returns whose life it has ended, or None if `who` is nobody."""
        chosen = np.asarray(who)
        if chosen.dtype != bool or chosen.shape not in ((), (self.count,)):
            raise ValueError(
                f"who cannot be {chosen.dtype} of shape {chosen.shape}: it takes True or False for each UFO, "
                f"in shape ({self.count},)"
            )
        if not np.count_nonzero(chosen):
            return None
        self._given.ends[ended := chosen & self.alive] = how
        return ended
