"""What the rules know of an agent, and of the things that it sees.

The rules are the functions that take a `Mind`. Numba compiles them for the simulation, and `export`
translates them for games, so they keep to the subset in docs/extending.md.

A moment is the time in which an agent covers its own radius at top speed.
"""

from typing import Annotated, Any, get_type_hints

import numpy as np
from numpy.typing import NDArray

from ufo_evo.sim.kernel import step
from ufo_evo.sim.plane import Point, is_shorter

HUGE = 1e30  # any number beyond it is a mistake


class Mind:
    """An agent's state: what it is told in each step, what the rules work out, and what it remembers."""

    place: Point
    radius: float
    yields: bool
    has_goal: bool
    slot: int  # its index among the agents
    velocity: complex
    intent: complex  # `desired` after giving way; what the others see
    age: float  # the time since it set out
    claim: float  # its right of way: the seniority of whoever insists, or 0
    relays: int  # how many agents in a chain, starting with itself, may make room for a higher priority
    top_speed: float
    priority: float  # the lower gives way
    target: int  # the slot of the agent that it chases plus 1, or 0 for none
    heading: float  # the way that it faces, in radians
    company: float  # from 0 when alone to 1 in a moving crowd

    preferred: complex  # the velocity that its route asks for
    desired: complex  # that velocity, after settling and detours
    former_desired: complex  # `desired` a step before
    pushes: complex  # the sum of the network's answers, in top speeds
    asked: complex  # the velocity that it asks the guard for
    granted: Point  # the velocity that the guard allowed

    agents_seen: int  # how many agents it sees, which come first in `seen`
    things_seen: int  # how many agents and walls it sees
    wary: bool  # it sees an agent that does not yield, or has another priority
    in_wall: bool
    dodging: bool
    sidestep: complex  # what it adds to its intent to make room for others
    course: complex  # its velocity, smoothed

    moved: complex  # its displacement since it last made headway
    lead: float  # the distance gained since then
    waited: float  # moments since then
    insisting: float  # moments left of insisting on its right of way
    backing: float  # moments left of backing off
    tries: int  # times that it has given up insisting
    delay: float  # moments since it last gained ground on the whole
    ground: float  # the distance gained since then, less what was lost
    overdue: float  # the time for which `delay` has been above OVERDUE_AFTER

    side: float  # of its detour: 1 for the right, -1 for the left, 0 for none
    turned_back: bool  # the detour has begun to lead away from the goal
    detour: float  # the distance lost since then

    goal: Point
    left: float  # the distance to the goal
    straight: float  # the distance to the next corner of its route
    heap: float  # the sum of the squared radii of all who share its goal, or 0 until it meets them
    circled: float  # moments for which it has looked for a place in that heap
    settled: float  # the distance from the goal at which it has settled, or 0

    is_chasing: bool  # it has a target, or its goal moves
    former_goal: Point  # `goal` a step before
    watching: float  # moments left in which another shift of the goal shows that it moves
    drift: complex  # the goal's velocity, smoothed
    way_round: float  # its way round the pack: 1 for the right, -1 for the left, 0 until it must choose
    recount: float  # the value of `circled` at which it counts the pack again

    # Only exports use the rest, to infer when a trip begins and how fast the game moves its player.
    wish: complex
    trip_goal: Point
    has_trip_goal: bool
    takes_part: bool  # the game gave it a valid place and radius in the latest step
    is_moved: bool  # that step set its place and velocity
    mean_velocity: Point  # over the substeps of that step
    status: int


class Thing:
    """An agent or a wall in sight."""

    towards: complex  # a unit vector
    gap: float
    slot: int  # the other's, or WALL
    limit: float  # the speed at which it may be approached
    start: complex  # a wall's ends, relative to the one who looks
    end: complex
    is_covered: bool  # the wall is on or behind the tangent of a visible one
    is_visible: bool


Minds = Annotated[NDArray[Any], Mind]
Seen = Annotated[NDArray[Any], Thing]


def record_type(fields: type) -> np.dtype[Any]:
    """Returns the NumPy type of a record that has the fields of a class."""
    return np.dtype((np.record, np.dtype(list(get_type_hints(fields).items()), align=True)))


@step
def chases(me: Mind, other: Mind) -> bool:
    return me.target == other.slot + 1


@step
def outranks(me: Mind, other: Mind) -> bool:
    """Priority counts only between agents that yield."""
    return me.priority > other.priority and me.yields and other.yields


@step
def holds_course(other: Mind, me: Mind) -> bool:
    """Whether `other` leaves all the avoiding to `me`."""
    return not other.yields or other.priority > me.priority


@step
def share_a_goal(me: Mind, other: Mind) -> bool:
    """Whether their goals overlap. If `other` does not yield, its present place counts as its goal."""
    if chases(me, other):
        return True
    if not me.has_goal or (other.yields and not other.has_goal):
        return False
    apart = me.goal - (other.goal if other.yields else other.place)
    contact = me.radius + other.radius
    return is_shorter(apart, contact)
