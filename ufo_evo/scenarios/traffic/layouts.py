"""Where UFOs start, and the far end of their shuttle. Training uses all but ring and streams."""

from math import cos, hypot, pi, sin

from numpy.random import Generator

from ufo_evo.scenarios.traffic.settings import TrafficSettings

Point = tuple[float, float]


def anywhere(s: TrafficSettings, margin: float, rng: Generator) -> Point:
    width, height = s.size
    return margin + rng.random() * (width - 2 * margin), margin + rng.random() * (height - 2 * margin)


def trip(s: TrafficSettings, seat: int, rng: Generator) -> tuple[Point, Point]:
    """The two ends of `seat`'s shuttle. It starts at the first, if there is room."""
    (width, height), margin = s.size, s.waypoint_margin
    spacing = max(1.25 * s.start_spacing, 1)
    if s.layout == "ring":  # outer rings fill first, and everyone swaps sides
        radius, left = min(width, height) / 2 - margin, s.population
        while seat >= (places := min(int(2 * pi * radius / spacing), left)) > 0:
            seat, left, radius = seat - places, left - places, radius - spacing
        if radius > 2 * s.reach and places > 0:
            x, y = radius * cos(2 * pi * seat / places), radius * sin(2 * pi * seat / places)
            return (width / 2 + x, height / 2 + y), (width / 2 - x, height / 2 - y)
    if s.layout == "streams":  # two blocks, exactly head on
        lanes = min(int((height - 2 * margin) / spacing) + 1, int(s.population**0.5))
        depth, lane = divmod(seat // 2, lanes)
        x, y = margin + depth * spacing, height / 2 + (lane - (lanes - 1) / 2) * spacing
        if x < width / 2 - spacing:
            return ((x, y), (width - x, y)) if seat % 2 else ((width - x, y), (x, y))
    while True:
        x, y = anywhere(s, margin, rng)
        # A start near the middle would make a trip too short to count.
        if s.layout == "depot":  # everyone shares one waypoint, and gets there at about the same time
            if 0.85 < hypot(x - width / 2, y - height / 2) / (min(width, height) / 2 - margin) < 1.1:
                return (x, y), (width / 2, height / 2)
        elif s.layout == "crossing" and seat % 2:
            if abs(y - height / 2) > (height / 2 - margin) / 2:
                return (x, y), (x, height - y)
        elif abs(x - width / 2) > (width / 2 - margin) / 2:
            return (x, y), (width - x, y if s.layout == "crossing" else height - y)
