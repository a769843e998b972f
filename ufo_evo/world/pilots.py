"""Ways to fly a fleet with evolution off. All of them meet the same physics."""

from collections.abc import Callable
from typing import Annotated, ClassVar, Self

import numpy as np
from pydantic import BaseModel, Field

from ufo_evo.evolution.genetic import random_genome
from ufo_evo.network import MAX_WEIGHT, Genome, NeuralNetwork
from ufo_evo.settings import STRICT, Activation
from ufo_evo.world.base import World


class Pilot:
    """Gives every UFO one genome. The default, all zeros, asks for nothing: a fleet that stands still.

    A subclass narrows the types of `settings` and `fleet` by declaring them again.
    """

    steers: ClassVar[bool] = False
    """True for a hand-written rule, whose `steer` is called before each tick."""

    def __init__(self, world: World, genome: Genome | None = None) -> None:
        self.world, self.fleet, self.settings = world, world.fleet, world.settings
        self.genome = np.zeros(world.topology.size, np.float32) if genome is None else genome
        for slot in range(len(world.fleet)):
            self.board(slot)
        world.brains_changed()

    @classmethod
    def missing(cls) -> str | None:
        """What must be installed before this pilot can fly, if anything."""
        return None

    def board(self, slot: int) -> None:
        self.fleet.genes[:, slot] = self.genome

    def steer(self) -> None:
        """Overwrite `fleet.wish`."""

    def fly(self, ticks: int, should_stop: Callable[[], bool] = lambda: False) -> None:
        for _ in self.world.fly(ticks, self.board, self.steer if self.steers else None):
            if should_stop():
                break


class RandomBrains(Pilot):
    """A new random brain for every life."""

    def board(self, slot: int) -> None:
        world = self.world
        world.fleet.genes[:, slot] = random_genome(world.topology, world.settings, world.rng)


class Opponent(BaseModel):
    """A saved brain as a fixed opponent. It is kept as a setting, so a run never needs the file again."""

    model_config = STRICT
    hidden: list[int]
    activation: Activation
    bias: bool
    weights: list[Annotated[float, Field(ge=-MAX_WEIGHT, le=MAX_WEIGHT)]]

    @classmethod
    def of(cls, network: NeuralNetwork) -> Self:
        shape, weights = network.topology, [float(str(weight)) for weight in network.genome]
        return cls(
            hidden=[*shape.layers[1:-1]], activation=shape.activation, bias=shape.bias, weights=weights
        )


def flown_by(species: str, name: str, network: NeuralNetwork) -> dict[str, str]:
    """The settings that give `species` this network wherever it is an opponent. `name` is for showing."""
    return {f"{species}_pilot": name, f"{species}_pilot_network": Opponent.of(network).model_dump_json()}
