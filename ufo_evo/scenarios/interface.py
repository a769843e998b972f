"""A world's observations and rewards for an outside learner. A scenario names its own as `interface`."""

from abc import ABC, abstractmethod

import numpy as np

from ufo_evo.network import Floats, Genome
from ufo_evo.scenarios.arena import ArenaSettings
from ufo_evo.scenarios.world import World
from ufo_evo.sim.fleet import Doubles, Ints


class Interface(ABC):
    """A subclass narrows the types of `world`, `fleet` and `settings` by declaring them again."""

    size: int
    """Numbers in one observation."""
    counted: tuple[str, ...]
    """The tallies that each agent's info reports."""
    limit: float = 1
    """No number in an observation is further from 0."""
    adapts_to: tuple[str, ...] = ()
    """The settings that a brain brings along, but does not need."""

    def __init__(self, world: World) -> None:
        self.world, self.fleet, self.settings = world, world.fleet, world.settings
        self.seats: Ints = np.arange(len(world.fleet))
        """The seats that the learner flies."""
        self.possible_seats = self.seats
        """Those that it may fly in any episode."""

    def ask(self, actions: Floats) -> None:
        """Pass on an action for each of `seats`."""
        self.fleet.wish.T[:] = actions * ArenaSettings.of(self.settings).max_speed

    @abstractmethod
    def observations(self) -> Floats:
        """A row of `size` for each of `seats`."""

    @abstractmethod
    def rewards(self, events: dict[str, Doubles]) -> Doubles:
        """`events` holds what each tally, and the fitness, gained in this tick, for each UFO."""

    @abstractmethod
    def act(self, genome: Genome, observation: Floats) -> Floats:
        """The action of a brain when it knows only `observation`."""


def nearest_first(rows: Floats, owners: Ints, distances: Floats, shape: tuple[int, int]) -> Doubles:
    """Sort `rows` into `shape` = (owners, slots for each), flat for each owner. A used slot begins with 1."""
    order = np.lexsort((distances, owners))
    rows, owners = np.column_stack([np.ones(len(rows)), rows])[order], owners[order]
    rank = np.arange(len(rows)) - np.searchsorted(owners, owners)
    slots, fits = np.zeros((*shape, rows.shape[1])), rank < shape[1]
    slots[owners[fits], rank[fits]] = rows[fits]
    return slots.reshape(shape[0], -1)
