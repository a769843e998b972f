"""From world pixels to window pixels, with zoom and pan."""

import numpy as np
from numpy.typing import ArrayLike
from pygame import Rect

from ufo_evo.sim.fleet import Doubles

Point = tuple[float, float]


def as_pairs(points: ArrayLike) -> Doubles:
    """Converts complex numbers, of shape (...), to x and y, of shape (..., 2)."""
    return np.asarray(points, complex)[..., None].view(float)


class Camera:
    def __init__(self, size: tuple[float, float]) -> None:
        self.size = np.array(size, float)
        self.viewport = Rect(0, 0, 1, 1)
        self.closest = 4.0  # The largest zoom, in window pixels per world pixel.
        self.keep_to_arena()
        self.show_all()

    def keep_to_arena(self) -> None:
        self._least, self._most = np.zeros(2), self.size

    def allow(self, point: Point, margin: float) -> None:
        """Let the view pass the arena's edges as far as it takes to show `margin` around `point`."""
        self._least = np.minimum(np.subtract(point, margin), 0)
        self._most = np.maximum(np.add(point, margin), self.size)

    def show_all(self) -> None:
        self.zoom, self.centre = 1.0, self.size / 2

    @property
    def scale(self) -> float:
        return self.zoom * min(
            self.viewport.width / self.size.item(0), self.viewport.height / self.size.item(1)
        )

    def to_screen(self, points: ArrayLike) -> Doubles:
        """Converts points (..., 2) from world pixels to window pixels."""
        return (np.asarray(points) - self.centre) * self.scale + self.viewport.center

    def to_world(self, point: Point) -> Doubles:
        return np.subtract(point, self.viewport.center) / self.scale + self.centre

    def frame(self, margin: float = 0) -> Rect:
        """Returns the arena's rectangle in the window, less `margin` world pixels on each side."""
        (left, top), (right, bottom) = self.to_screen([(margin, margin), self.size - margin]).round().tolist()
        return Rect(left, top, right - left, bottom - top)

    def zoom_by(self, factor: float, pivot: Point) -> None:
        """Zooms so that what is under `pivot` stays there."""
        before = self.to_world(pivot)
        self.zoom = max(self.zoom * min(factor, self.closest / self.scale), 1.0)
        self.look_at(self.centre + before - self.to_world(pivot))

    def pan(self, pixels: Point) -> None:
        self.look_at(self.centre - np.divide(pixels, self.scale))

    def look_at(self, point: ArrayLike) -> None:
        """Centre on `point`, as nearly as the edges allow."""
        half = np.minimum(np.divide(self.viewport.size, 2 * self.scale), self.size / 2)
        self.centre = np.clip(np.asarray(point), self._least + half, self._most - half)
