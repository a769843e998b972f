"""Coming to rest short of a goal, and the status that tells a game what an agent is doing."""

from math import atan2, pi

from ufo_evo.scenarios.crowd.detours import SETTLE_AFTER, TOUCHING
from ufo_evo.scenarios.crowd.guard import SKIN
from ufo_evo.scenarios.crowd.library.mesh import distance_to
from ufo_evo.scenarios.crowd.library.route import Route
from ufo_evo.scenarios.crowd.mind import Mind, Minds, Seen, share_a_goal
from ufo_evo.scenarios.crowd.trips import HOME, REACH
from ufo_evo.sim.plane import cross, dot, length, unit

SLANT = 0.05  # radians within which a wall is square to its way, or two walls are parallel
QUEUE_AFTER = 16.0  # moments of seeking a way past a queue to a goal that is round a corner
QUEUE_GAP = 1.0  # radii within which it stops behind another
AHEAD = 0.5  # the cosine of the widest angle at which another is in its way
LAST_EDGES = 8  # walls can settle an agent only within this many edges of the end of its path

IDLE = 0
MOVING = 1
ARRIVED = 2
BLOCKED = 3


def stop_at_walls(me: Mind, route: Route, seen: Seen) -> None:
    """Settles an agent short of the end of its path, if a wall is straight ahead or two walls wedge it."""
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


def stop_in_queue(me: Mind, routes: list[Route], agents: Minds, seen: Seen, dt: float) -> None:
    """Settles an agent behind another that has settled, where walls leave no way round to a better place."""
    route = routes[me.slot]
    if me.is_chasing or not (route.is_cut_off or route.has_aim):
        return
    if me.settled > 0:  # any place there is as good, so it stays where it is nudged to
        me.settled += length(me.velocity) * dt
    elif max(me.waited, me.circled) > (SETTLE_AFTER if route.is_cut_off else QUEUE_AFTER):
        ahead = unit(me.preferred)
        for thing in seen[: me.agents_seen]:
            other = agents[thing.slot]
            is_ahead = thing.gap < QUEUE_GAP * me.radius and dot(thing.towards, ahead) > AHEAD
            are_cut_off = route.is_cut_off and routes[thing.slot].is_cut_off
            if is_ahead and other.settled > 0 and (are_cut_off or share_a_goal(me, other)):
                me.settled = me.left


def status_of(me: Mind, route: Route, agents: Minds) -> int:
    if not me.has_goal:
        return IDLE if me.wish == 0 else MOVING
    near = HOME * me.radius
    if me.target > 0:
        near = (1 + TOUCHING) * me.radius + agents[me.target - 1].radius
    if me.settled == 0 and me.left >= near:
        return MOVING
    return BLOCKED if route.is_wedged or route.shortfall > HOME * me.radius else ARRIVED
