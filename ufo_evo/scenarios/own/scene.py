"""The parts of a user's world that the settings decide: its UFOs, its parameters and its walls."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from ufo_evo.maps.grid import Map, Mask
from ufo_evo.maps.space import Space, cells_needed
from ufo_evo.scenarios.own.things import Placed
from ufo_evo.sim.fleet import Doubles, Flags, Ints
from ufo_evo.sim.walls import Walls

REACH = 2  # radii: the side of the buckets that walls are sorted into
FLYING, CRASHED, FINISHED, LATE = range(4)  # the status of a life


class Ground(NamedTuple):
    """The walls, as a kernel can take them."""

    walls: Walls
    floor: Mask  # (row, column)
    cell_width: float
    cell_height: float
    radius: float


@dataclass(frozen=True, eq=False)
class Scene:
    tick_rate: int
    counts: Mapping[str, int]
    """How many UFOs each species has, in row order. A world without species has one, named ""."""
    longest: Ints
    """(UFO,): the ticks after which a life is over."""
    parameters: Mapping[str, Any]
    size: tuple[float, float]
    radius: float
    map: str | None
    """None if the arena's border is the only wall."""
    causes: Collection[str] = ()
    placed: Sequence[Placed] = ()
    unseen: Collection[str] = ()
    """The kinds of thing that the fleet is blind to."""

    @cached_property
    def count(self) -> int:
        return sum(self.counts.values())

    @cached_property
    def rows(self) -> dict[str, slice]:
        ends = dict(zip(self.counts, np.cumsum([*self.counts.values()]).tolist(), strict=True))
        return {name: slice(end - self.counts[name], end) for name, end in ends.items()}

    @cached_property
    def masks(self) -> dict[str, Mask]:
        names = np.repeat([*self.counts], [*self.counts.values()])
        return {name: names == name for name in self.counts}

    @cached_property
    def has_inner_walls(self) -> bool:
        return "#" in (self.map or "")

    @cached_property
    def ground(self) -> Ground:
        return self.ground_for(self.radius)

    def ground_for(self, radius: float) -> Ground:
        """The walls, sorted so that all those within twice `radius` px of a point can be found."""
        return _ground(self.map or ".", self.size, float(radius))

    @cached_property
    def free_cells(self) -> Doubles:
        """(cell, 2), px: the middles of the cells with room for a UFO, in the map's main region."""
        cell = self.ground.cell_width
        space = Space.of(self.map or ".", cells_needed(self.radius, cell))
        return (space.centres(space.used_cells) * cell).view(np.float64).reshape(-1, 2)

    def free_cell_near(self, place: Doubles) -> Doubles:
        return self.free_cells[np.hypot(*(self.free_cells - place).T).argmin()]


@lru_cache(maxsize=8)
def _ground(text: str, size: tuple[float, float], radius: float) -> Ground:
    grid = Map.of(text)
    width, height = np.divide(size, grid.cells.shape[::-1]).tolist()
    segments = grid.outline.real * width + 1j * grid.outline.imag * height
    return Ground(Walls.of(segments, size, REACH * radius), grid.floor, width, height, radius)


@dataclass(slots=True)
class Given:
    """What the user's object is told about its flight. This is not saved with its attributes."""

    scene: Scene
    ends: Flags
    ages: Ints  # ticks
    ticks: int
    rng: Generator
    measured: dict[str, Doubles]
    """What `measure` has added in this tick."""
    traits: Mapping[str, Doubles]
    """Each trait's factor, (UFO,)."""
