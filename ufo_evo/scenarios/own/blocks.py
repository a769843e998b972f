"""Building blocks for a user's world: senses, motion and walls. All of it without an underscore is public.

Angles are in degrees, clockwise on the screen. In a UFO's own frame, x is ahead and y is to its right.
"""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from math import hypot
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ufo_evo.maps.grid import Mask
from ufo_evo.maps.space import ELBOW_ROOM
from ufo_evo.scenarios.own import block_kernels as kernels
from ufo_evo.scenarios.own.scene import FLYING, Given
from ufo_evo.sim.fleet import Doubles, Ints

WALL_BLOCKS = {"whiskers", "touches_wall", "slide", "fly", "free_places"}
SURE_ROOM = ELBOW_ROOM - 1  # radii that a UFO can go from the middle of a free cell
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
        scene, ends, position = (
            self._given.scene,
            self._given.ends,
            self._filled("position", self.position, 2),
        )
        chosen = np.asarray(True if things is None else things)
        if are_ufos := chosen.dtype == bool:
            points, rows = position, (chosen & (ends == FLYING)).nonzero()[0]
            by_x = rows[position[rows, 0].argsort(kind="stable")]
        else:
            points = _points("things", chosen)
            by_x = points[:, 0].argsort(kind="stable")
        if number < 1:
            raise ValueError(f"number cannot be {number}: it is 1 or more")
        reach = self._filled("sight", hypot(*scene.size) if sight is None else sight)
        shape = scene.count, number
        index, distance, senses = np.empty(shape, np.int64), np.empty(shape), np.empty((*shape, 3))
        kernels.find_nearest(
            position, self._filled("heading", self.heading), ends, reach, points, by_x, bool(are_ufos),
            scene.ground, bool(walls_hide), index, distance, senses,
        )  # fmt: skip
        if number == 1:
            return Nearest(index[:, 0], distance[:, 0], senses[:, 0])
        return Nearest(index, distance, senses.reshape(scene.count, -1))

    def in_own_frame(self, vectors: ArrayLike) -> Doubles:
        """`vectors` (count, 2), each as its UFO sees it: (ahead, right)."""
        turned = self._filled("vectors", vectors, 2)
        kernels.turn_into_frames(turned, self._filled("heading", self.heading))
        return turned

    def whiskers(self, angles: ArrayLike, reach: float) -> Doubles:
        """(count, angles): a wall's closeness at each angle from the heading, from 0 at `reach` px to 1."""
        if not 0 < reach <= 1e6:
            raise ValueError(f"reach cannot be {reach}: it is a length in px")
        scene, directions = self._given.scene, _directions(*np.asarray(angles).ravel().tolist())
        position, heading = self._filled("position", self.position, 2), self._filled("heading", self.heading)
        closeness = np.zeros((scene.count, len(directions)))
        kernels.cast_whiskers(position, heading, self._given.ends, directions, reach, scene.ground, closeness)
        return closeness

    def touches_wall(self, points: ArrayLike | None = None) -> Mask:
        """Which UFOs are at a wall or in one; or which of `points` (n, 2) would be, if they were UFOs."""
        places = _points("points", self.position if points is None else points)
        touches = np.empty(len(places), bool)
        kernels.find_touches(places, self._given.scene.ground, touches)
        return touches

    def free_places(self, number: int) -> Doubles:
        """(number, 2): random places that are clear of the walls, and that UFOs can reach."""
        scene, rng = self._given.scene, self._given.rng
        if not scene.map:
            return rng.uniform(scene.radius, np.subtract(scene.size, scene.radius), (number, 2))
        shares = rng.random((number, 3))
        middles = scene.free_cells[(shares[:, 0] * len(scene.free_cells)).astype(int)]
        offsets = (shares[:, 1:] - 0.5) * scene.ground.cell_width
        offsets[Blocks.touches_wall(self, middles + offsets)] *= (
            SURE_ROOM * scene.radius / scene.ground.cell_width
        )
        return middles + offsets

    def slide(self, velocity: ArrayLike) -> Mask:
        """Move for one tick at `velocity` (count, 2), px/s, sliding along walls. Returns who touched one."""
        scene, touched = self._given.scene, np.zeros(self._given.scene.count, bool)
        self.position = self._filled("position", self.position, 2)
        self.velocity = self._filled("velocity", velocity, 2)
        dt = 1 / scene.tick_rate
        kernels.slide_along_walls(self.position, self.velocity, self._given.ends, dt, scene.ground, touched)
        return touched

    def fly(self, turn: ArrayLike, speed: ArrayLike) -> Mask:
        """Turn for one tick at `turn` degrees a second, and then `slide` ahead at `speed` px/s."""
        scene, vars(self)[FLIES] = self._given.scene, True
        self.heading, velocity = self._filled("heading", self.heading), np.empty((scene.count, 2))
        degrees = self._filled("turn", turn) / scene.tick_rate
        kernels.turn_and_throttle(self.heading, degrees, self._filled("speed", speed), velocity)
        return Blocks.slide(self, velocity)

    def _filled(self, name: str, value: ArrayLike, *columns: int) -> Doubles:
        """A new array of `value` with a row for each UFO. Kernels do not check shapes, so this does."""
        array = np.empty((self._given.scene.count, *columns))
        try:
            array[:] = value
        except ValueError:
            raise ValueError(f"{name} has shape {np.shape(value)}, and must fit {array.shape}") from None
        return array


def _points(name: str, value: ArrayLike) -> Doubles:
    points = np.array(value, np.float64, order="C", ndmin=2)
    if points.size and points.shape[1:] != (2,):
        raise ValueError(f"{name} has shape {np.shape(value)}, and must be points in shape (n, 2)")
    return points.reshape(-1, 2)


@lru_cache(maxsize=16)
def _directions(*degrees: float) -> Doubles:
    return np.column_stack([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])
