"""Walls as segments, sorted into square buckets so that a query costs the same on a map of any size."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ufo_evo.sim.fleet import Ints
from ufo_evo.sim.kernel import kernel, step
from ufo_evo.sim.plane import cross, length, nearest_on, scaled

Segments = NDArray[np.complex128]  # (segment, 2): its start and its end, with the floor on its right


class Walls(NamedTuple):
    """`listed[starts[b]:starts[b + 1]]` holds every segment within `reach` of any point of bucket b."""

    segments: Segments
    starts: Ints
    listed: NDArray[np.int32]
    columns: int
    rows: int
    side: float
    reach: float
    longest_list: int

    @classmethod
    def of(cls, segments: Segments, size: tuple[float, float], reach: float) -> "Walls":
        side = max(reach, max(size) / 1024)
        columns, rows = (int(extent / side) + 1 for extent in size)

        def span(values: NDArray[np.float64], count: int) -> tuple[Ints, Ints]:
            ends = np.array([values.min(axis=1) - reach, values.max(axis=1) + reach])
            first, last = (ends // side).astype(np.int64).clip(0, count - 1)
            return first, last - first + 1

        (left, wide), (top, high) = span(segments.real, columns), span(segments.imag, rows)
        segment = np.repeat(np.arange(len(segments), dtype=np.int32), wide * high)
        down, across = np.divmod(np.arange(len(segment)) - np.searchsorted(segment, segment), wide[segment])
        bucket = (top[segment] + down) * columns + left[segment] + across
        starts = np.concatenate([[0], np.bincount(bucket, minlength=columns * rows).cumsum()])
        listed = segment[bucket.argsort(kind="stable")]
        return cls(segments, starts, listed, columns, rows, side, reach, int(np.diff(starts).max()))


@step
def listed_near(walls: Walls, point: complex) -> tuple[int, int]:
    """The range of `walls.listed` that holds every segment within reach of `point`, and some more."""
    column = min(max(int(point.real / walls.side), 0), walls.columns - 1)
    bucket = min(max(int(point.imag / walls.side), 0), walls.rows - 1) * walls.columns + column
    return walls.starts[bucket], walls.starts[bucket + 1]


@step
def ends(walls: Walls, at: int) -> tuple[complex, complex]:
    segment = walls.listed[at]
    return walls.segments[segment, 0], walls.segments[segment, 1]


@kernel
def clearance(walls: Walls, point: complex) -> float:
    """The distance to the nearest wall, or `walls.reach` if that is less."""
    least = walls.reach
    for at in range(*listed_near(walls, point)):
        start, end = ends(walls, at)
        least = min(least, length(nearest_on(start, end, point) - point))
    return least


@kernel
def way_is_clear(walls: Walls, here: complex, there: complex, room: float) -> bool:
    """Whether the line from `here` to `there` keeps `room` from every wall, or as much as its own ends do.

    `room` is at most half of `walls.reach`.
    """
    way = there - here
    stops, span = int(length(way) / (2 * (walls.reach - room))) + 1, length(way)
    for stop in range(stops):
        for at in range(*listed_near(walls, here + way * ((stop + 0.5) / stops))):
            start, end = ends(walls, at)
            one, other = cross(way, start - here), cross(way, end - here)
            if min(one, other) > room * span or max(one, other) < -room * span:
                continue
            if one * other < 0 and cross(end - start, here - start) * cross(end - start, there - start) < 0:
                return False
            passes = length(nearest_on(here, there, start) - start)  # its end is another segment's start
            if passes < room and passes < 0.99 * min(length(here - start), length(there - start)):
                return False
    return True


@kernel
def cast_ray(walls: Walls, here: complex, direction: complex, longest: float) -> float:
    """How far the first wall is along the unit vector `direction`, or `longest` if that is less."""
    free, searched = longest, 0.0
    while searched < free:
        for at in range(*listed_near(walls, here + scaled(direction, searched + walls.reach))):
            start, end = ends(walls, at)
            one, other = cross(direction, start - here), cross(direction, end - here)
            if one <= 0 <= other and one != other:  # across the ray, with its floor towards `here`
                away = cross(start - here, end - start) / (other - one)
                if 0 <= away < free:
                    free = away
        searched += 2 * walls.reach
    return free
