"""What counts as a failure for `mend`, and its wording. A scenario names its own subclass as `faults`."""

from typing import ClassVar, NamedTuple

import numpy as np

from ufo_evo.network import Genome, NeuralNetwork
from ufo_evo.scenarios.world import World
from ufo_evo.sim.fleet import COLLISION, WALL, Doubles

SIDES = ("left", "right", "top", "bottom")


class Failure(NamedTuple):
    what: str
    """What one UFO did: "hit the left wall"."""
    where: str
    """The words that follow "412 of 430 deaths were", such as "at the left wall"."""
    when: str = ""
    """A circumstance: "with another UFO in sight"."""
    weight: float = 1
    """What it counts for in the search. The exam counts every failure as one."""


class Faults:
    """By default, to fail is to end a life at a wall or in a collision."""

    noun: ClassVar[str] = "deaths"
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
        return np.equal.outer((WALL, COLLISION), self.world.fleet.fate).astype(float)

    def describe(self, seat: int, kind: int) -> Failure:
        """Words the failure of `kind` in `seat`. Call it just after `count` rose."""
        return (Failure("hit a wall", "at a wall"), Failure("collided", "in collisions"))[kind]

    @staticmethod
    def known_cure(network: NeuralNetwork) -> Genome:
        """Returns the genome after a fix by rule; it needs biases. If harmless, all candidates get it."""
        return network.genome

    def tallies(self, *names: str) -> Doubles:
        fleet = self.world.fleet
        return fleet.tally[[fleet.tally_names.index(name) for name in names]]

    def nearest_side(self, seat: int) -> str:
        (x, y), (width, height) = self.world.fleet[seat].position, self.world.size
        return SIDES[np.argmin([x, width - x, y, height - y])]

    def in_sight(self, seat: int) -> int:
        position = self.world.fleet.position
        return int(np.count_nonzero(np.hypot(*(position - position[:, [seat]])) < self.world.sight)) - 1

    def crowding(self, seat: int) -> str:
        return "with three or more others in sight" if self.in_sight(seat) >= 3 else "with few others near"
