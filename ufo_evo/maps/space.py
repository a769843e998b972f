"""Where on a map an agent has room. `scipy.ndimage` is slow to load, so it is not imported by name.

An agent needs a square of `width` cells. Cell (row, column) stands for the square around it, which for an
even width reaches further right and down. A cell is "roomy" if that square is all floor.
"""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from math import ceil

import numpy as np
import scipy
from numpy.typing import NDArray

from ufo_evo.maps.grid import Map, Mask
from ufo_evo.sim.fleet import Ints

ELBOW_ROOM = 1.05  # an opening must be this many diameters wide


def cells_needed(radius: float, cell: float) -> int:
    return ceil(2 * radius * ELBOW_ROOM / cell - 1e-9)


@dataclass(frozen=True, eq=False)
class Space:
    map: Map
    width: int

    @staticmethod
    @lru_cache(maxsize=16)
    def of(text: str, width: int) -> "Space":
        return Space(Map.of(text), width)

    @cached_property
    def roomy(self) -> Mask:
        """The cells whose square is all floor."""
        return scipy.ndimage.minimum_filter(
            self.map.floor, self.width, mode="constant", origin=self.width % 2 - 1
        )

    @cached_property
    def regions(self) -> Ints:
        """A number for each set of roomy cells that are joined; 0 for the other cells."""
        return scipy.ndimage.label(self.roomy)[0]

    def under(self, cells: Mask) -> Mask:
        """The floor that the squares of these roomy cells cover."""
        return scipy.ndimage.maximum_filter(cells, self.width, mode="constant")

    def centres(self, cells: Ints) -> NDArray[np.complex128]:
        """The middles of the squares of these roomy cells, which are numbered row by row, as x + yj."""
        rows, columns = np.divmod(cells, self.map.cells.shape[1])
        return columns + 1j * rows + (1 - self.width % 2 / 2) * (1 + 1j)

    def at_station(self, digit: str) -> Mask:
        """The roomy cells whose square overlaps the station."""
        cells, origin = self.map.cells == ord(digit), self.width % 2 - 1
        return self.roomy & scipy.ndimage.maximum_filter(cells, self.width, mode="constant", origin=origin)

    def joined_to(self, cells: Mask) -> Mask:
        """The regions that hold any of `cells`."""
        return self.roomy & np.isin(self.regions, np.unique(self.regions[cells]))

    @cached_property
    def used(self) -> Mask:
        """The region in which trips take place: the one with the most stations, and of those the largest."""
        merit = np.bincount(self.regions[self.roomy], minlength=1)
        for digit in self.map.stations:
            merit[np.unique(self.regions[self.at_station(digit)])] += self.roomy.size
        return self.roomy & (self.regions == merit.argmax())

    @cached_property
    def under_roomy(self) -> Mask:
        return self.under(self.roomy)

    @cached_property
    def under_used(self) -> Mask:
        return self.under(self.used)

    @cached_property
    def reached_stations(self) -> list[str]:
        return [digit for digit in self.map.stations if (self.at_station(digit) & self.used).any()]

    @property
    def cut_off_stations(self) -> list[str]:
        return [digit for digit in self.map.stations if digit not in self.reached_stations]

    @property
    def trip_stations(self) -> list[str]:
        """The stations that trips go between. On an unfinished drawing, fewer than the map has."""
        return self.reached_stations if len(self.reached_stations) > 1 else []

    @cached_property
    def used_cells(self) -> Ints:
        """The flat indices of the `used` cells."""
        return np.flatnonzero(self.used)
