"""The fleet of a world whose ticks run in outside Python code: the user's, or a Gymnasium task's."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ufo_evo.network import Topology
from ufo_evo.scenarios.own import kernels
from ufo_evo.scenarios.own.scene import LATE
from ufo_evo.settings import Settings
from ufo_evo.sim.fleet import Fleet
from ufo_evo.world.base import World

NO_SENSES = np.empty((0, 1))


class OwnFleet(Fleet):
    def __init__(self, size: int, topology: Topology, tick_rate: int, counter_names: Sequence[str]) -> None:
        super().__init__(size, topology, tick_rate, counter_names)
        self.row = np.arange(size)  # each slot's row in the user's arrays, which an excerpt keeps whole
        self.end = np.full(size, LATE, np.int8)  # each life's status: FLYING, or how it ended
        self.sensed = np.zeros((topology.layers[0], size), np.float32)
        self.orders = np.zeros((topology.layers[-1], size), np.float32)  # the outputs, for the next tick


class ScriptedWorld(World):
    fleet: OwnFleet
    fleet_class = OwnFleet

    @classmethod
    def topology_for(cls, settings: Settings) -> Topology:
        return replace(super().topology_for(settings), output_activation="tanh")

    def use(self, fleet: Fleet) -> None:
        super().use(fleet)
        self.arrays = kernels.OwnArrays(self.fleet.row, self.fleet.end, self.fleet.sensed, self.fleet.orders)

    def observe(self) -> None:
        """Runs the brains on what they sensed last."""
        kernels.think(self.arrays, NO_SENSES, 0, self.brains)
