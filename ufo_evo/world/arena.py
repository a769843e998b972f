"""Settings of a walled arena in which UFOs see each other."""

from math import pi, sqrt

import numpy as np

from ufo_evo.network import Floats
from ufo_evo.settings import Settings, setting

BASE_SIZE = (1920.0, 1080.0)
MAX_PAIRS = 5_000_000


class ArenaSettings(Settings):
    width: float | None = setting(None, "Arena width, px (1920, more for a large fleet)", 100, 100_000)
    height: float | None = setting(None, "Arena height, px (1080, more for a large fleet)", 100, 100_000)
    grow_above: int = setting(
        200, "Above this population an unset arena grows to keep its density", 50, 10**5
    )
    sight: float = setting(100.0, "A UFO sees centres closer than this, px", 1, 10_000, "flight")
    max_speed: float = setting(80.0, "Speed limit, px/s", 1, 10_000, "flight")

    @property
    def size(self) -> tuple[float, float]:
        growth = sqrt(max(1, self.population / self.grow_above))
        return self.width or BASE_SIZE[0] * growth, self.height or BASE_SIZE[1] * growth

    def wall_distances(self, place: Floats) -> Floats:
        """Returns the distances from `place` to the left, right, top and bottom wall, px."""
        (x, y), (width, height) = place, self.size
        return np.array([x, width - x, y, height - y], np.float32)

    def check_room(self, reach: float, **margins: float) -> None:
        """Refuse an arena too small for its `margins`, or so crowded within `reach` that it would stall."""
        width, height = self.size
        for key, margin in margins.items():
            if 2 * margin >= min(width, height):
                raise ValueError(f"{key} = {margin:g} leaves no room; lower it, or raise width and height")
        if self.population**2 * min(1, pi * reach**2 / (width * height)) > MAX_PAIRS:
            raise ValueError(
                f"over {MAX_PAIRS:,} pairs of UFOs would be in range of each other; "
                "lower population or sight, or raise width and height"
            )
