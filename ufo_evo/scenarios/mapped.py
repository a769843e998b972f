"""Settings of a scenario that takes place on a map."""

from abc import abstractmethod
from math import sqrt
from pathlib import Path

from ufo_evo.maps.space import Space, cells_needed
from ufo_evo.settings import Settings, choice, setting

USUAL_MAP = (Path(__file__).parents[2] / "assets" / "maps" / "doors.txt").read_text()
ROOM_FOR = 100  # agents on the usual map; it grows for more
CELL = 2.5  # of the largest radius, so that one cell is a door for one agent


class MapSettings(Settings):
    map: str = choice(USUAL_MAP, "The walls and stations")
    cell: float | None = setting(None, "A map cell's side, px (2.5 times the largest radius)", 0.1, 10_000)

    @property
    @abstractmethod
    def largest_radius(self) -> float: ...

    @property
    def cell_side(self) -> float:
        growth = sqrt(max(self.population / ROOM_FOR, 1)) if self.map == USUAL_MAP else 1
        return self.cell or CELL * self.largest_radius * growth

    @property
    def space(self) -> Space:
        return Space.of(self.map, cells_needed(self.largest_radius, self.cell_side))
