"""What crowd adds to each seat. A moment is the time in which an agent covers its own radius at top speed."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ufo_evo.network import Topology
from ufo_evo.sim.fleet import Fleet
from ufo_evo.sim.kernel import kernel
from ufo_evo.sim.plane import dot

TALLIES = (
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

FIELDS = [
    ("radius", float),  # px
    ("top_speed", float),  # px/s
    ("errand", int),
    ("goal", complex),
    ("destination", int),  # whose field leads to the goal
    ("aim", int),  # the cell that it heads for
    ("next_look", float),  # radii until it takes aim again
    ("left", float),  # px to the goal, as the crow flies
    ("straight", float),  # px to the aim
    ("preferred", complex),  # the velocity that its route asks for
    ("desired", complex),  # that velocity, after settling and detours
    ("former_desired", complex),  # `desired` a step before
    ("intent", complex),  # `desired` after giving way; what the others see
    ("asked", complex),  # the velocity that its pilot asked for
    ("granted", complex),  # the velocity that the guard allowed
    ("age", float),  # seconds since it set out
    ("lead", float),  # px gained since it last made headway
    ("moved", complex),  # its displacement since then
    ("waited", float),  # moments since then
    ("insisting", float),  # moments left of insisting on its right of way
    ("backing", float),  # moments left of backing off
    ("tries", int),  # times that it has given up insisting
    ("claim", float),  # its right of way: the age of whoever insists, or 0
    ("side", float),  # of its detour: 1 for the right, -1 for the left, 0 for none
    ("turned_back", float),  # px from the goal at which this detour began to lead away from it, or 0
    ("heap", float),  # the sum of the squared radii of all who share its goal
    ("circled", float),  # moments for which it has looked for a place in that heap
    ("settled", float),  # the distance from the goal at which it has settled, px, or 0
    ("company", float),  # from 0 when alone to 1 in a moving crowd
    ("gained", float),  # for the score: radii along its route since it last made progress
    ("idled", float),  # and moments since then
    ("overlap", float),  # the deepest that its present overlap has been, radii
    ("yields", bool),
    ("piloted", bool),  # flown by a pilot, and not by its brain
    ("unguarded", bool),
    ("wary", bool),  # it sees an agent that does not yield
    ("dodging", bool),
    ("touched", bool),
]
AGENT = np.dtype((np.record, np.dtype(FIELDS, align=True)))
Agent = np.record
Agents = NDArray[np.record]


@kernel
def rests(agent: Agent) -> bool:
    return agent.errand == STAY and agent.desired == 0


@kernel
def share_a_goal(me: Agent, other: Agent) -> bool:
    """Whether both want to stay where there is room for only one."""
    apart = me.goal - other.goal
    return me.errand != ROAM and other.errand != ROAM and dot(apart, apart) < (me.radius + other.radius) ** 2


class CrowdFleet(Fleet):
    def __init__(self, size: int, topology: Topology, tick_rate: int, tallies: Sequence[str]) -> None:
        super().__init__(size, topology, tick_rate, tallies)
        self.agents: Agents = np.zeros(size, AGENT)
        self.dice = np.zeros(size, np.uint64)  # the generators that draw the trips; checkpoints use this name
