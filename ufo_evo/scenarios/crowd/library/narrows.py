"""Narrow places: a gap that is only just as wide as an agent, and a way that standing agents plug."""

from math import cos, pi, sin

from ufo_evo.scenarios.crowd.guard import SKIN
from ufo_evo.scenarios.crowd.library.mesh import distance_to
from ufo_evo.scenarios.crowd.library.route import Route
from ufo_evo.scenarios.crowd.library.walls import Walls, add_wall
from ufo_evo.scenarios.crowd.mind import Mind, Minds, Seen, share_a_goal
from ufo_evo.sim.plane import Point, dot, is_shorter, length

FIT = 1e-5  # radii by which a gap may be too narrow, so that rounding cannot shut one that fits exactly
FACING = -0.8  # the cosine of the angle beyond which two walls are on opposite sides of an agent
PLUGGED_AFTER = 30.0  # moments of gaining no ground, after which those who stand in the way count as walls
SPOKES = 4  # A plug is this many walls that cross at its middle. So it has no inside in which to be caught.
PLUG_SIZE = 1.09  # radii to the end of a spoke, so that the ends enclose the agent


def squeeze(me: Mind, seen: Seen) -> bool:
    """Between two walls that leave it just enough room, the guard's skin thins to a quarter of that room."""
    for one in seen[me.agents_seen : me.things_seen]:
        if one.gap > 3 * SKIN * me.radius:
            continue
        for other in seen[me.agents_seen : me.things_seen]:
            across = one.towards * (one.gap + me.radius) - other.towards * (other.gap + me.radius)
            play = length(across) - 2 * me.radius
            is_between = other.gap <= 3 * SKIN * me.radius and dot(one.towards, other.towards) < FACING
            if is_between and play >= -FIT * me.radius:
                for wall in seen[me.agents_seen : me.things_seen]:
                    wall.gap += max((SKIN + FIT) * me.radius - play / 4, 0.0)
                return True
    return False


def find_plugs(me: Mind, agents: Minds, routes: list[Route], seen: Seen) -> None:
    """If it gets nowhere, those in its sight that stand and do not yield become plugs."""
    for thing in seen[: me.agents_seen]:
        other = agents[thing.slot]
        route = routes[thing.slot]
        if not (route.is_plug or other.yields or other.velocity != 0 or share_a_goal(me, other)):
            route.is_plug = True
            route.plug = other.place


def add_plug(plugs: Walls, me: Mind, route: Route) -> bool:
    """Adds the walls that stand for a plug, unless it has moved off."""
    route.is_plug = not me.yields and is_shorter(me.place - route.plug, me.radius / 4)
    for spoke in range(SPOKES if route.is_plug else 0):
        half: Point = complex(cos(pi * spoke / SPOKES), sin(pi * spoke / SPOKES)) * (PLUG_SIZE * me.radius)
        if not add_wall(plugs, route.plug - half, route.plug + half):
            return False
    return True


def is_under_plug(plugs: Walls, route: Route) -> bool:
    """Whether a route is cut off only by a plug that stands on its goal, such as the agent's own target."""
    for wall in plugs.segments[: plugs.count]:
        middle: Point = (wall.start + wall.end) * 0.5
        radius = distance_to(middle, wall.end)
        if max(distance_to(middle, route.goal), distance_to(middle, route.end)) <= 1.01 * radius:
            return True
    return False
