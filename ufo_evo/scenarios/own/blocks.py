"""Building blocks for a user's world: senses, motion and walls. Names without an underscore are public.

Angles are in degrees, clockwise on the screen. In a UFO's own frame, x is ahead and y is to its right.
"""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from math import hypot
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ufo_evo.maps.grid import Mask
from ufo_evo.scenarios.own import block_kernels as kernels
from ufo_evo.scenarios.own.scene import FLYING, Given
from ufo_evo.sim.fleet import Doubles, Ints

WALL_BLOCKS = {"whiskers", "touches_wall", "slide", "fly", "free_places"}
FEW_THINGS = 100  # up to which it is quicker to try every pair than to sort them
FLOAT = np.dtype(np.float64)
FLIES = "_flies"  # an attribute that `fly` sets, so that headings are drawn


@dataclass(slots=True)
class Nearest:
    """With `number` above 1, `index` and `distance` are (count, number), nearest first."""

    index: Ints
    """(count,): the thing's row, or -1 if none is in sight."""
    distance: Doubles
    """(count,), px; infinite if none is in sight."""
    senses: Doubles
    """(count, 3 x number): each one's direction (ahead, right) and closeness, from 0 to 1; 0 if none."""


class Blocks:
    __slots__ = ("__dict__", "_given")
    _given: Given

    position: NDArray[Any]
    """(count, 2), px; y points down. Everyone is in the middle until `start` says otherwise."""

    @cached_property
    def heading(self) -> NDArray[Any]:
        """(count,), degrees. It begins at 0, which is along x."""
        return np.zeros(self._given.scene.count)

    @cached_property
    def velocity(self) -> NDArray[Any]:
        """(count, 2), px/s: how the last `fly` or `slide` really moved each UFO."""
        return np.zeros((self._given.scene.count, 2))

    def nearest(
        self,
        things: ArrayLike | None = None,
        sight: ArrayLike | None = None,
        number: int = 1,
        walls_hide: bool = False,
    ) -> Nearest:
        """What is nearest to each UFO within `sight` px, which is the arena's diagonal if not given.

        `things` are points (n, 2), or the UFOs where a mask (count,) is true, or else all the other UFOs.
        """
        scene, ends = self._given.scene, self._given.ends
        position, heading = self._rows("position", self.position, 2), self._rows("heading", self.heading)
        chosen = np.asarray(True if things is None else things)
        if are_ufos := chosen.dtype.kind == "b":
            points, rows = position, (chosen & (ends == FLYING)).nonzero()[0]
        else:
            points = _points("things", chosen)
            rows = np.arange(len(points))
        if number < 1:
            raise ValueError(f"number cannot be {number}: it is 1 or more")
        walls_hide = bool(walls_hide) and scene.has_inner_walls
        if is_sorted := bool(walls_hide or number > 1 or len(rows) > FEW_THINGS):
            rows = rows[points[rows, 0].argsort(kind="stable")]
        reach = self._rows("sight", hypot(*scene.size) if sight is None else sight)
        index, distance = np.empty(scene.count * number, np.int64), np.empty(scene.count * number)
        senses = np.empty((scene.count, 3 * number))
        kernels.find_nearest(
            position, heading, ends, reach, points, rows, are_ufos, scene.ground.walls, walls_hide,
            is_sorted, index, distance, senses,
        )  # fmt: skip
        if number == 1:
            return Nearest(index, distance, senses)
        return Nearest(index.reshape(-1, number), distance.reshape(-1, number), senses)

    def in_own_frame(self, vectors: ArrayLike) -> Doubles:
        """`vectors` (count, 2), each as its UFO sees it: (ahead, right)."""
        turned = self._filled("vectors", vectors, 2)
        kernels.turn_into_frames(turned, self._rows("heading", self.heading))
        return turned

    def whiskers(self, angles: ArrayLike, reach: float) -> Doubles:
        """(count, angles): a wall's closeness at each angle from the heading, from 0 at `reach` px to 1."""
        if not 0 < reach <= 1e6:
            raise ValueError(f"reach cannot be {reach}: it is a length in px")
        scene = self._given.scene
        directions = _directions(angles if isinstance(angles, tuple) else tuple(np.ravel(angles)))
        position, heading = self._rows("position", self.position, 2), self._rows("heading", self.heading)
        closeness = np.zeros((scene.count, len(directions)))
        kernels.cast_whiskers(position, heading, self._given.ends, directions, reach, scene.ground, closeness)
        return closeness

    def touches_wall(self, points: ArrayLike | None = None) -> Mask:
        """Which UFOs are at a wall or in one; or which of `points` (n, 2) would be, if they were UFOs."""
        places = _points("points", self.position if points is None else points)
        touches = np.empty(len(places), bool)
        kernels.find_touches(places, self._given.scene.ground, touches)
        return touches

    def free_places(self, number: int, room: float = 0) -> Doubles:
        """(number, 2): random places that UFOs can reach, and if possible `room` px from any wall."""
        scene, rng = self._given.scene, self._given.rng
        if room > 0:
            places, touches = Blocks.free_places(self, 2 * number + 4), np.empty(2 * number + 4, bool)
            kernels.find_touches(places, scene.ground_for(room), touches)
            return places[touches.argsort(kind="stable")[:number]]
        if not scene.map:
            return rng.uniform(scene.radius, np.subtract(scene.size, scene.radius), (number, 2))
        places = np.empty((number, 2))
        kernels.scatter(places, scene.free_cells, rng.random((number, 3)), scene.ground)
        return places

    def slide(self, velocity: ArrayLike) -> Mask:
        """Move for one tick at `velocity` (count, 2), px/s, sliding along walls. Returns who touched one."""
        scene, touched = self._given.scene, np.empty(self._given.scene.count, bool)
        self.position, dt = self._filled("position", self.position, 2), 1 / scene.tick_rate
        self.velocity = self._filled("velocity", velocity, 2)
        kernels.slide_along_walls(self.position, self.velocity, self._given.ends, dt, scene.ground, touched)
        return touched

    def fly(self, outputs: ArrayLike, speed: ArrayLike, turn: ArrayLike) -> Mask:
        """Turn and then `slide` ahead, by the first two columns of `outputs`. Returns who touched a wall.

        The first turns right at up to `turn` degrees a second. The second is a throttle: -1 stops, and 1 is
        `speed` px/s. Both limits may be arrays (count,).
        """
        scene, orders = self._given.scene, np.asarray(outputs)
        orders = self._rows("outputs", orders[:, :2] if orders.shape[1:] > (2,) else orders, 2)
        self.heading = self._rows("heading", self.heading).copy()
        self.position = self._rows("position", self.position, 2).copy()
        self.velocity, touched = np.empty(orders.shape), np.empty(scene.count, bool)
        vars(self)[FLIES] = True
        kernels.turn_and_slide(
            orders, self._rows("speed", speed), self._rows("turn", turn), self.heading, self.position,
            self.velocity, self._given.ends, 1 / scene.tick_rate, scene.ground, touched,
        )  # fmt: skip
        return touched

    def _rows(self, name: str, value: Any, *columns: int) -> Doubles:
        """Like `_filled`, but it may return a shared array, so it is for kernels that only read it."""
        count = self._given.scene.count
        if is_ready(value, (count, *columns)):
            return value
        is_number = type(value) in (int, float) and not columns
        return _repeated(value, count) if is_number else self._filled(name, value, *columns)

    def _filled(self, name: str, value: ArrayLike, *columns: int) -> Doubles:
        """A new array of `value` with a row for each UFO. Kernels do not check shapes, so this does."""
        array = np.empty((self._given.scene.count, *columns))
        try:
            array[:] = value
        except ValueError:
            raise ValueError(f"{name} has shape {np.shape(value)}, and must fit {array.shape}") from None
        return array


def is_ready(value: Any, shape: tuple[int, ...]) -> bool:
    """Whether a kernel can take `value` as it is."""
    return type(value) is np.ndarray and value.shape == shape and value.dtype is FLOAT and value.flags.carray


@lru_cache(maxsize=32)
def _repeated(number: float, count: int) -> Doubles:
    return np.full(count, float(number))


def _points(name: str, value: Any) -> Doubles:
    if is_ready(value, (getattr(value, "size", 0) // 2, 2)):
        return value
    points = np.array(value, np.float64, order="C", ndmin=2)
    if points.size and points.shape[1:] != (2,):
        raise ValueError(f"{name} has shape {np.shape(value)}, and must be points in shape (n, 2)")
    return points.reshape(-1, 2)


@lru_cache(maxsize=16)
def _directions(degrees: tuple[float, ...]) -> Doubles:
    return np.column_stack([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])
