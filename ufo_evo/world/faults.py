"""What counts as a failure for `mend`, and its wording. A scenario names its own subclass as `faults`."""

from typing import ClassVar, NamedTuple

import numpy as np

from ufo_evo.network import Genome, NeuralNetwork
from ufo_evo.sim.fleet import COLLISION, WALL, Doubles
from ufo_evo.world.base import World

SIDES = ("left", "right", "top", "bottom")


class Failure(NamedTuple):
    what: str
    """What one UFO did: "hit the left wall"."""
    where: str
    """The words that follow "412 of 430 deaths were", such as "at the left wall"."""
    when: str = ""
    """A circumstance: "with another UFO in sight"."""
    weight: float = 1
    """How much it counts in the search. In the exam, every failure counts as one."""


class Faults:
    """By default, to fail is to end a life at a wall or in a collision."""

    noun: ClassVar[str] = "deaths"
    are_known: ClassVar[bool] = False
    """Whether these are all the ways to fail, so that a brain with no failure has nothing to mend."""
    lead_seconds: ClassVar[float] = 3
    """How long before a failure its replay begins."""
    clip_size: ClassVar[int] = 16
    """The UFOs in a replay that is trained on: the one that failed, and the nearest."""
    generations: ClassVar[int] = 48
    surveys: ClassVar[tuple[float, ...]] = (1,) * 5
    """The length of each flight of a survey, as a share of the exam's."""
    cure: ClassVar[str] = ""
    """What `known_cure` does, for the report."""
    side_effect: ClassVar[str] = ""
    """The key of a measure, in px/s², that a search can drive up while it removes failures."""

    def __init__(self, world: World) -> None:
        self.world = world

    def count(self) -> Doubles:
        """Returns how often each present life has failed, (kind, UFO)."""
        return np.equal.outer((WALL, COLLISION), self.world.fleet.outcome).astype(float)

    def describe(self, slot: int, kind: int) -> Failure:
        """Describes the failure of `kind` in `slot`. Call it just after `count` has risen."""
        return (Failure("hit a wall", "at a wall"), Failure("collided", "in collisions"))[kind]

    @staticmethod
    def known_cure(network: NeuralNetwork) -> Genome:
        """Returns the genome after a fix by rule; it needs biases. If harmless, all candidates get it."""
        return network.genome

    def counters(self, *names: str) -> Doubles:
        fleet = self.world.fleet
        return fleet.counters[[fleet.counter_names.index(name) for name in names]]

    def nearest_side(self, slot: int) -> str:
        (x, y), (width, height) = self.world.fleet[slot].position, self.world.size
        return SIDES[np.argmin([x, width - x, y, height - y])]

    def in_sight(self, slot: int) -> int:
        position = self.world.fleet.position
        return int(np.count_nonzero(np.hypot(*(position - position[:, [slot]])) < self.world.sight)) - 1

    def crowding(self, slot: int) -> str:
        return "with three or more others in sight" if self.in_sight(slot) >= 3 else "with few others near"
