"""Ways to fly a fleet with evolution off. All of them meet the same physics."""

from collections.abc import Callable
from sys import maxsize
from typing import ClassVar

import numpy as np

from ufo_evo.evolution.genetic import random_genome
from ufo_evo.network import Genome
from ufo_evo.scenarios.world import World


class Pilot:
    """Gives every UFO one genome. The default, all zeros, asks for nothing: a fleet that stands still.

    A subclass narrows the types of `settings` and `fleet` by declaring them again.
    """

    steers: ClassVar[bool] = False
    """True for a hand-written rule, whose `steer` is called before each tick."""

    def __init__(self, world: World, genome: Genome | None = None) -> None:
        self.world, self.fleet, self.settings = world, world.fleet, world.settings
        self.genome = np.zeros(world.topology.size, np.float32) if genome is None else genome
        for seat in range(len(world.fleet)):
            self.board(seat)
        world.brains_changed()

    @classmethod
    def missing(cls) -> str | None:
        """What must be installed before this pilot can fly, if anything."""
        return None

    def board(self, seat: int) -> None:
        self.fleet.genes[:, seat] = self.genome

    def steer(self) -> None:
        """Overwrite `fleet.wish`."""

    def fly(self, ticks: int, should_stop: Callable[[], bool] = lambda: False) -> None:
        for _ in self.world.fly(ticks, self.board, self.steer if self.steers else None):
            if should_stop():
                break

    def fly_trial(self, ticks: int, should_stop: Callable[[], bool] = lambda: False) -> None:
        """Like `fly`, but if lives end one by one it ignores `ticks` and runs until the last has ended."""
        world = self.world
        if world.ends_one_by_one:
            return self.fly(maxsize, lambda: should_stop() or not world.has_living)
        return self.fly(ticks, should_stop)


class RandomBrains(Pilot):
    """A new random brain for every life."""

    def board(self, seat: int) -> None:
        world = self.world
        world.fleet.genes[:, seat] = random_genome(world.topology, world.settings, world.rng)
