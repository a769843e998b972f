"""Ways to fly a fleet with evolution off. All of them meet the same physics."""

from typing import Any, ClassVar

import numpy as np

from ufo_evo.evolution.genetic import random_genome
from ufo_evo.network import Genome


class Pilot:
    """Gives every UFO one genome. The default, all zeros, asks for nothing: a fleet that stands still."""

    steers: ClassVar[bool] = False
    """True for a hand-written rule, whose `steer` is called before each tick."""

    def __init__(self, world: Any, genome: Genome | None = None) -> None:
        self.world = world
        self.genome = np.zeros(world.topology.size, np.float32) if genome is None else genome
        for seat in range(len(world.fleet)):
            self.board(seat)
        world.brains_changed()

    @classmethod
    def missing(cls) -> str | None:
        """What must be installed before this pilot can fly, if anything."""
        return None

    def board(self, seat: int) -> None:
        self.world.fleet.genes[:, seat] = self.genome

    def steer(self) -> None:
        """Overwrite `world.fleet.wish`."""

    def fly(self, ticks: int) -> None:
        world = self.world
        while ticks > 0:
            self.steer()
            ticks -= world.advance(1 if self.steers else ticks)
            ended = world.fleet.fate.nonzero()[0].tolist()
            for seat in ended:
                self.board(seat)
                world.spawn(seat)
            if ended and world.generational:
                world.brains_changed()


class RandomBrains(Pilot):
    """A new random brain for every life."""

    def board(self, seat: int) -> None:
        world = self.world
        world.fleet.genes[:, seat] = random_genome(world.topology, world.settings, world.rng)
