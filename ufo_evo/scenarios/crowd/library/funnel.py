"""The funnel algorithm: finds the first corner on the shortest way through some edges, and aims past it."""

from math import asin, atan2, cos, inf, sin, sqrt

from ufo_evo.scenarios.crowd.library.mesh import Edge, area, distance_to, dot_at
from ufo_evo.sim.plane import Point


class Side:
    """One side of the funnel. Its bearings are not wrapped at 180 degrees, so the way may bend back."""

    sign: float  # 1 for the left side, which closes in as bearings grow, and -1 for the right
    last: Point  # its latest vertex
    bearing: float  # from the agent to that vertex, in radians
    limit: float  # the bearing that just clears all its vertices
    corner: float  # the bearing of the vertex that sets the limit
    distance: float  # from the agent to that corner
    run: float  # the distance from the agent to where its way bends round that corner


class Funnel:
    place: Point  # of the agent
    left: Side
    right: Side
    aim: Point  # the point to head for, once the funnel has closed
    run: float  # the distance to the first bend


def turn_between(place: Point, a: Point, b: Point) -> float:
    return atan2(area(place, a, b), dot_at(place, a, b))


def open_side(side: Side, sign: float, vertex: Point, bearing: float) -> None:
    side.sign = sign
    side.last = vertex
    side.bearing = bearing
    side.limit = -sign * inf


def open_funnel(funnel: Funnel, place: Point, first: Edge) -> None:
    funnel.place = place
    bearing = atan2(first.start.imag - place.imag, first.start.real - place.real)
    open_side(funnel.left, 1.0, first.start, bearing)
    open_side(funnel.right, -1.0, first.end, bearing + abs(turn_between(place, first.start, first.end)))


def narrow(funnel: Funnel, side: Side, other: Side, vertex: Point, clearance: float) -> bool:
    """Adds a vertex to one side, to be passed with some `clearance`. Returns whether the funnel closes."""
    side.bearing += turn_between(funnel.place, side.last, vertex)
    side.last = vertex
    distance = distance_to(funnel.place, vertex)
    limit = side.bearing + side.sign * asin(clearance / distance if distance > clearance else 1.0)
    if side.sign * (limit - side.limit) <= 0:
        return False
    side.limit = limit
    side.corner = side.bearing
    side.distance = distance
    side.run = sqrt(max(distance * distance - clearance * clearance, 0.0))
    if side.sign * (limit - other.limit) <= 0:
        return False
    if distance < other.distance and side.sign * (side.corner - other.corner) < 0:
        aim_past(funnel, side)  # it stands in front of the other side's corner
    else:
        aim_past(funnel, other)
    return True


def aim_past(funnel: Funnel, side: Side) -> None:
    funnel.aim = funnel.place + complex(cos(side.limit) * side.distance, sin(side.limit) * side.distance)
    funnel.run = side.run


def hides(funnel: Funnel, side: Side, end: Point, goes_on: bool) -> bool:
    """Whether a side's corner blocks the line to `end`, a point beyond the last edge. If so, aims past it.

    Unless the way `goes_on` from there, an end in front of the corner needs no clearance from it.
    """
    bearing = side.bearing + turn_between(funnel.place, side.last, end)
    is_in_front = distance_to(funnel.place, end) <= side.distance and side.sign * (bearing - side.corner) >= 0
    if (is_in_front and not goes_on) or side.sign * (bearing - side.limit) >= 0:
        return False
    aim_past(funnel, side)
    return True
