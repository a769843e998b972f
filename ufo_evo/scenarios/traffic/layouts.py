"""Each layout gives the two points that a UFO shuttles between. Training never uses ring or streams."""

from collections.abc import Callable
from math import cos, pi, sin

from numpy.random import Generator

from ufo_evo.scenarios.traffic.settings import TrafficSettings

Point = tuple[float, float]
Trip = tuple[Point, Point]


def anywhere(size: Point, margin: float, rng: Generator) -> Point:
    width, height = size
    return margin + rng.random() * (width - 2 * margin), margin + rng.random() * (height - 2 * margin)


def _off_centre(s: TrafficSettings, axis: int, rng: Generator) -> Point:
    """Returns a random start away from the middle, where a trip would be too short to count."""
    middle = s.size[axis] / 2
    while True:
        point = anywhere(s.size, s.waypoint_margin, rng)
        if abs(point[axis] - middle) > (middle - s.waypoint_margin) / 2:
            return point


def _spacing(s: TrafficSettings) -> float:
    return max(1.25 * s.start_spacing, 1)


def hub(s: TrafficSettings, slot: int, rng: Generator) -> Trip:
    """Every trip passes through the centre."""
    (x, y), (width, height) = _off_centre(s, 0, rng), s.size
    return (x, y), (width - x, height - y)


def crossing(s: TrafficSettings, slot: int, rng: Generator) -> Trip:
    """Half go left and right, and half go up and down."""
    (x, y), (width, height) = _off_centre(s, slot % 2, rng), s.size
    return (x, y), (x, height - y) if slot % 2 else (width - x, y)


def depot(s: TrafficSettings, slot: int, rng: Generator) -> Trip:
    """All share the waypoint in the centre, and start scattered at about the same distance from it."""
    width, height = s.size
    angle = 2 * pi * rng.random()
    distance = (min(width, height) / 2 - s.waypoint_margin) * rng.uniform(0.8, 1)
    return (width / 2 + distance * cos(angle), height / 2 + distance * sin(angle)), (width / 2, height / 2)


def funnel(s: TrafficSettings, slot: int, rng: Generator) -> Trip:
    """A half circle closes in on one waypoint, so that UFOs flying side by side are slowly squeezed."""
    (width, height), margin = s.size, s.waypoint_margin
    radius, angle = min(width / 2 - margin, height - 2 * margin), pi * (slot + 0.5) / s.population
    return (width / 2 + radius * cos(angle), margin + radius * sin(angle)), (width / 2, margin)


def ring(s: TrafficSettings, slot: int, rng: Generator) -> Trip:
    """Evenly spaced on a circle, everyone swaps sides. Those that do not fit form inner rings."""
    (width, height), spacing = s.size, _spacing(s)
    radius, left, place = min(width, height) / 2 - s.waypoint_margin, s.population, slot
    while place >= (places := min(int(2 * pi * radius / spacing), left)) > 0:
        place, left, radius = place - places, left - places, radius - spacing
    if radius <= 2 * s.reach or places <= 0:
        return hub(s, slot, rng)
    x, y = radius * cos(2 * pi * place / places), radius * sin(2 * pi * place / places)
    return (width / 2 + x, height / 2 + y), (width / 2 - x, height / 2 - y)


def streams(s: TrafficSettings, slot: int, rng: Generator) -> Trip:
    """Two blocks, exactly head on."""
    (width, height), margin, spacing = s.size, s.waypoint_margin, _spacing(s)
    lanes = min(int((height - 2 * margin) / spacing) + 1, int(s.population**0.5))
    depth, lane = divmod(slot // 2, lanes)
    x, y = margin + depth * spacing, height / 2 + (lane - (lanes - 1) / 2) * spacing
    if x >= width / 2 - spacing:
        return hub(s, slot, rng)
    return ((x, y), (width - x, y)) if slot % 2 else ((width - x, y), (x, y))


# A UFO starts at the first end of its trip, if there is room.
LAYOUTS: dict[str, Callable[[TrafficSettings, int, Generator], Trip]] = {
    layout.__name__: layout for layout in (hub, crossing, depot, funnel, ring, streams)
}
