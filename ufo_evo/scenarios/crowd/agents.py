"""What crowd adds to the fleet: its counters, and a record for each agent."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ufo_evo.network import Topology
from ufo_evo.scenarios.crowd.mind import Mind, record_type
from ufo_evo.sim.fleet import Fleet

COUNTERS = (
    "deliveries",
    "progress",
    "travelling",
    "stuck",
    "touches",
    "overlaps",
    "overlap_depth",
    "corrections",
)
# Their rows in `Fleet.counters`, after those that every scenario has.
DELIVERIES, PROGRESS, TRAVELLING, STUCK, TOUCHES, OVERLAPS, OVERLAP_DEPTH, CORRECTIONS = range(3, 11)

# Values of `errand`. ROAM begins a new trip after each delivery, and VISIT makes one trip and becomes STAY.
ROAM, VISIT, STAY = range(3)


class Agent(Mind):
    """The fields that only the simulation needs. Lengths are in px, and times in seconds."""

    errand: int
    destination: int  # the index of the flow field that leads to its goal
    aim: int  # the cell that it heads for
    next_look: float  # radii of travel until it chooses that cell again
    gained: float  # radii gained along its route since it last counted as making progress
    idled: float  # moments since then
    overlap: float  # the deepest that its present overlap has been, radii
    piloted: bool  # flown by a pilot, and not by its brain
    unguarded: bool
    touched: bool


AGENT = record_type(Agent)
Agents = NDArray[Any]


class CrowdFleet(Fleet):
    def __init__(self, size: int, topology: Topology, tick_rate: int, counter_names: Sequence[str]) -> None:
        super().__init__(size, topology, tick_rate, counter_names)
        self.agents: Agents = np.zeros(size, AGENT)
        self.dice = np.zeros(size, np.uint64)  # the generators that draw the trips; checkpoints use this name
