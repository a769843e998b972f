"""Connects an agent to its route: passes its goal on, and turns the route into a preferred velocity."""

from ufo_evo.scenarios.crowd.guard import LONGEST_STEP
from ufo_evo.scenarios.crowd.library.mesh import distance_to
from ufo_evo.scenarios.crowd.library.narrows import FIT, is_under_plug
from ufo_evo.scenarios.crowd.library.route import Route
from ufo_evo.scenarios.crowd.library.walls import Walls
from ufo_evo.scenarios.crowd.mind import Mind
from ufo_evo.scenarios.crowd.sight import GOLDEN_ANGLE
from ufo_evo.scenarios.crowd.trips import HOME, arrival_speed, begin_trip
from ufo_evo.sim.plane import Point, length


def set_out(me: Mind, dt: float) -> None:
    begin_trip(me)
    me.age = dt * (me.slot * GOLDEN_ANGLE % 1) / 2  # unequal ages settle who has the right of way


def drop_route(route: Route) -> None:
    route.has_path = False
    route.has_aim = False
    route.is_cut_off = False
    route.leeway = 0.0


def inform_route(route: Route, me: Mind, goal: Point, stamp: float, dt: float) -> None:
    """Tells the route where the agent and its goal are. If the goal has jumped, the old path is dropped."""
    width = (2 - FIT / 2) * me.radius
    shift = distance_to(goal, route.goal)
    if width != route.width or (shift > width and 2 * shift > distance_to(goal, me.place)):
        drop_route(route)
    if route.is_wedged and route.stamp != stamp:  # the walls that held it may have gone
        me.settled = 0.0
    route.goal = goal
    route.here = me.place
    route.width = width
    route.leeway -= length(me.desired) * dt


def head_for_goal(me: Mind, route: Route, plugs: Walls, dt: float) -> None:
    """Sets `preferred`. An agent that cannot reach its goal heads for the nearest point that it can."""
    is_short = route.is_cut_off and not is_under_plug(plugs, route)
    me.goal = route.end if is_short else route.goal
    shortfall = distance_to(me.goal, route.goal)
    if abs(shortfall - route.shortfall) > HOME * me.radius:
        set_out(me, dt)
    route.shortfall = shortfall
    if shortfall > HOME * me.radius:
        me.target = 0
    way = (route.aim if route.has_aim else me.goal) - me.place
    me.straight = length(way)
    me.left = me.straight + distance_to(route.aim, me.goal) if route.has_aim else me.straight
    pace = arrival_speed(me) / me.straight if me.straight > 0 else 0.0
    pace = min(pace, me.top_speed / (LONGEST_STEP * me.radius))  # if no new aim comes, it waits at the last
    me.preferred = way * pace
    route.is_wedged = route.is_wedged and me.settled > 0
