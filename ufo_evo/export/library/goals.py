"""What the rules are told of an agent's goal: the way there, and where it has to stop short."""

from math import atan2, pi

from ufo_evo.export.library.mesh import distance_to
from ufo_evo.export.library.route import Route
from ufo_evo.scenarios.crowd.detours import TOUCHING
from ufo_evo.scenarios.crowd.gathering import SETTLE_AFTER
from ufo_evo.scenarios.crowd.guard import SKIN
from ufo_evo.scenarios.crowd.mind import Mind, Minds, Seen
from ufo_evo.scenarios.crowd.sight import GOLDEN_ANGLE
from ufo_evo.scenarios.crowd.trips import HOME, REACH, arrival_speed, begin_trip
from ufo_evo.sim.plane import Point, cross, dot, length

SLANT = 0.05  # radians within which a wall is square to its way, or two walls are parallel
LAST_EDGES = 8  # of a way, which may lead into a corner that is too tight

# How an agent stands.
IDLE = 0
MOVING = 1
ARRIVED = 2
BLOCKED = 3


def set_out(me: Mind, dt: float) -> None:
    begin_trip(me)
    me.age = dt * (me.seat * GOLDEN_ANGLE % 1) / 2  # no two at once, so that one has the right of way


def drop_route(route: Route) -> None:
    route.has_path = False
    route.has_aim = False
    route.is_cut_off = False
    route.leeway = 0.0


def brief_route(route: Route, me: Mind, goal: Point, dt: float) -> None:
    """Tells the route where the two now are. After a leap of the goal, the old way is worse than none."""
    width = 2 * (1 + SKIN) * me.radius
    shift = distance_to(goal, route.goal)
    if width != route.width or (shift > width and 2 * shift > distance_to(goal, me.place)):
        drop_route(route)
    route.goal = goal
    route.here = me.place
    route.width = width
    route.leeway -= length(me.desired) * dt


def head_for_goal(me: Mind, route: Route, dt: float) -> None:
    """Sets `preferred`. One who is cut off takes the nearest point as its goal, and gathers there."""
    me.goal = route.end if route.is_cut_off else route.goal
    shortfall = distance_to(me.goal, route.goal)
    if abs(shortfall - route.shortfall) > HOME * me.radius:
        set_out(me, dt)
    route.shortfall = shortfall
    if shortfall > HOME * me.radius:
        me.target = 0
    if route.has_aim and not route.has_path and distance_to(route.aim, me.place) < me.radius:
        route.has_aim = False
    way = (route.aim if route.has_aim else me.goal) - me.place
    me.straight = length(way)
    me.left = me.straight + distance_to(route.aim, me.goal) if route.has_aim else me.straight
    pace = arrival_speed(me) / me.straight if me.straight > 0 else 0.0
    me.preferred = way * pace
    route.is_wedged = route.is_wedged and me.settled > 0


def stop_at_walls(me: Mind, route: Route, seen: Seen) -> None:
    """Settles an agent that walls keep from the end of its way: one is square ahead, or two hold it."""
    if me.settled > 0 or me.preferred == 0 or me.target > 0 or route.is_waiting or not route.has_path:
        return
    if route.last - route.first > LAST_EDGES or distance_to(route.goal, route.seen_goal) > me.radius / 2:
        return
    to_left = pi  # the least angle from its way to a wall that it touches
    to_right = pi
    for wall in seen[me.agents_seen : me.things_seen]:
        if wall.gap < 1.1 * SKIN * me.radius:
            angle = atan2(cross(me.preferred, wall.towards), dot(me.preferred, wall.towards))
            if angle < 0:
                to_left = min(to_left, -angle)
            else:
                to_right = min(to_right, angle)
    is_near = me.left < REACH * me.radius
    is_held = to_left + to_right < pi - SLANT and (is_near or me.waited > SETTLE_AFTER)
    if is_held or (is_near and min(to_left, to_right) < SLANT):
        me.settled = me.left
        route.is_wedged = not is_near


def status_of(me: Mind, route: Route, agents: Minds) -> int:
    if not me.has_goal:
        return IDLE if me.wish == 0 else MOVING
    near = HOME * me.radius
    if me.target > 0:
        near = (1 + TOUCHING) * me.radius + agents[me.target - 1].radius
    if me.settled == 0 and me.left >= near:
        return MOVING
    return BLOCKED if route.is_wedged or route.shortfall > HOME * me.radius else ARRIVED
