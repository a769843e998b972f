"""A world's observations and rewards for an outside learner. A scenario has its own in interface.py."""

from abc import ABC, abstractmethod

import numpy as np

from ufo_evo.network import Floats, Genome
from ufo_evo.sim.fleet import Doubles, Ints
from ufo_evo.world.arena import ArenaSettings
from ufo_evo.world.base import World


class Interface(ABC):
    """A world as an outside learner sees it. A subclass narrows `world`, `fleet` and `settings`."""

    size: int
    """Numbers in one observation."""
    counted: tuple[str, ...]
    """The counters that each agent's info reports."""
    limit: float = 1
    """No number in an observation is further from 0."""
    adapts_to: tuple[str, ...] = ()
    """The settings that a brain brings along, but does not need."""

    def __init__(self, world: World) -> None:
        self.world, self.fleet, self.settings = world, world.fleet, world.settings
        self.slots: Ints = np.arange(len(world.fleet))
        """The slots that the learner flies."""
        self.possible_slots = self.slots
        """The slots that the learner may fly in any episode."""

    def ask(self, actions: Floats) -> None:
        """Applies one action to each of `slots`."""
        self.fleet.wish.T[:] = actions * ArenaSettings.of(self.settings).max_speed

    @abstractmethod
    def observations(self) -> Floats:
        """A row of `size` for each of `slots`."""

    @abstractmethod
    def rewards(self, events: dict[str, Doubles]) -> Doubles:
        """`events` holds what each UFO has gained in this tick, in each counter and in fitness."""

    @abstractmethod
    def act(self, genome: Genome, observation: Floats) -> Floats:
        """The action of a brain when it knows only `observation`."""


def nearest_first(rows: Floats, owners: Ints, distances: Floats, shape: tuple[int, int]) -> Doubles:
    """Sort `rows` into `shape` = (owners, rows for each), flat for each owner. A used row begins with 1."""
    order = np.lexsort((distances, owners))
    rows, owners = np.column_stack([np.ones(len(rows)), rows])[order], owners[order]
    rank = np.arange(len(rows)) - np.searchsorted(owners, owners)
    table, fits = np.zeros((*shape, rows.shape[1])), rank < shape[1]
    table[owners[fits], rank[fits]] = rows[fits]
    return table.reshape(shape[0], -1)
