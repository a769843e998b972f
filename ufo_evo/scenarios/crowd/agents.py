"""What crowd adds to each slot."""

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
# Their rows, after the shared ones.
DELIVERIES, PROGRESS, TRAVELLING, STUCK, TOUCHES, OVERLAPS, OVERLAP_DEPTH, CORRECTIONS = range(3, 11)

# Errands. A roamer gets a new trip with each delivery; a visitor makes one, and then stays, as the parked do.
ROAM, VISIT, STAY = range(3)


class Agent(Mind):
    """What the simulation adds to the rules' fields. Lengths are in px, and times in seconds."""

    errand: int
    destination: int  # whose field leads to the goal
    aim: int  # the cell that it heads for
    next_look: float  # radii until it takes aim again
    gained: float  # for the score: radii along its route since it last made progress
    idled: float  # and moments since then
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
