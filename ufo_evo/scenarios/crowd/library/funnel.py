"""Where to aim, so as to pass through a row of edges by the shortest way: at the side of its first corner."""

from math import asin, atan2, cos, inf, sin, sqrt

from ufo_evo.scenarios.crowd.library.mesh import Edge, area, distance_to, dot_at
from ufo_evo.sim.plane import Point


class Flank:
    """One side of the funnel. Its bearings run on past a half turn, so the way may bend back."""

    sign: float  # 1 for the left side, which closes in as bearings grow, and -1 for the right
    last: Point  # its latest vertex
    bearing: float  # of that
    limit: float  # the bearing that just clears all its vertices
    corner: float  # the bearing of the one that sets the limit
    distance: float  # to that one
    run: float  # to where the way touches it


class Funnel:
    place: Point  # of the agent
    left: Flank
    right: Flank
    aim: Point  # the result, once it has closed
    run: float  # and the distance to the bend there


def turn_between(place: Point, a: Point, b: Point) -> float:
    return atan2(area(place, a, b), dot_at(place, a, b))


def open_flank(flank: Flank, sign: float, vertex: Point, bearing: float) -> None:
    flank.sign = sign
    flank.last = vertex
    flank.bearing = bearing
    flank.limit = -sign * inf


def open_funnel(funnel: Funnel, place: Point, first: Edge) -> None:
    funnel.place = place
    bearing = atan2(first.start.imag - place.imag, first.start.real - place.real)
    open_flank(funnel.left, 1.0, first.start, bearing)
    open_flank(funnel.right, -1.0, first.end, bearing + abs(turn_between(place, first.start, first.end)))


def narrow(funnel: Funnel, flank: Flank, other: Flank, vertex: Point, berth: float) -> bool:
    """Adds a vertex to one side, to be passed at a distance of `berth`. Returns whether the funnel closes."""
    flank.bearing += turn_between(funnel.place, flank.last, vertex)
    flank.last = vertex
    distance = distance_to(funnel.place, vertex)
    limit = flank.bearing + flank.sign * asin(berth / distance if distance > berth else 1.0)
    if flank.sign * (limit - flank.limit) <= 0:
        return False
    flank.limit = limit
    flank.corner = flank.bearing
    flank.distance = distance
    flank.run = sqrt(max(distance * distance - berth * berth, 0.0))
    if flank.sign * (limit - other.limit) <= 0:
        return False
    if distance < other.distance and flank.sign * (flank.corner - other.corner) < 0:
        aim_past(funnel, flank)  # it stands in front of the other side's corner
    else:
        aim_past(funnel, other)
    return True


def aim_past(funnel: Funnel, flank: Flank) -> None:
    reach = flank.distance
    funnel.aim = funnel.place + complex(cos(flank.limit) * reach, sin(flank.limit) * reach)
    funnel.run = flank.run


def hides(funnel: Funnel, flank: Flank, end: Point) -> bool:
    """Whether a side's corner is in the way to `end`, beyond the last edge. If so, aims past it."""
    bearing = flank.bearing + turn_between(funnel.place, flank.last, end)
    is_in_front = (
        distance_to(funnel.place, end) <= flank.distance and flank.sign * (bearing - flank.corner) >= 0
    )
    if is_in_front or flank.sign * (bearing - flank.limit) >= 0:
        return False
    aim_past(funnel, flank)
    return True
