"""What traffic adds to each slot."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ufo_evo.network import Floats, Topology
from ufo_evo.sim.chance import Generators
from ufo_evo.sim.fleet import Flags, Fleet


class Trips(NamedTuple):
    """`TrafficFleet`'s own arrays, as a group for the kernels."""

    waypoint: Floats
    origin: Floats
    route: Generators
    touching: Flags


class TrafficFleet(Fleet):
    def __init__(self, size: int, topology: Topology, tick_rate: int, counter_names: Sequence[str]) -> None:
        super().__init__(size, topology, tick_rate, counter_names)
        self.waypoint = np.zeros((2, size), np.float32)
        self.origin = np.zeros((2, size), np.float32)  # the waypoint before
        self.route = np.zeros(size, np.uint64)  # the state of the generator that draws the next
        self.touching = np.zeros(size, np.int8)
