"""Where a crowd is: its walls and routes, and the agents themselves if they are not to be drawn at random."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from ufo_evo.maps.grid import Map
from ufo_evo.maps.routes import GOAL, MOST_PATCHES, Routes
from ufo_evo.maps.space import ELBOW_ROOM, Space, cells_needed
from ufo_evo.scenarios.crowd.settings import CrowdSettings
from ufo_evo.scenarios.crowd.sight import WALL_SIGHT
from ufo_evo.sim.walls import Walls


class Role(NamedTuple):
    """How one agent starts, in px. With no goal it stays where it is."""

    start: complex
    goal: complex | None
    radius: float
    top_speed: float
    yields: bool = True
    priority: float = 0.0
    target: int | None = None  # the slot that it chases, in a straight line
    destination: int = GOAL

    @property
    def home(self) -> complex:
        return self.start if self.goal is None else self.goal


class Ground(NamedTuple):
    """What the kernels know of a map."""

    walls: Walls
    routes: Routes
    slack: float
    """How far the largest agent can be from the centre of a roomy cell and still clear the walls, px."""

    @classmethod
    def of(cls, space: Space, routes: Routes, largest_radius: float) -> "Ground":
        cell = routes.cell
        walls = Walls.of(space.map.outline * cell, space.map.size(cell), (1 + WALL_SIGHT) * largest_radius)
        return cls(walls, routes, min(max(space.width * cell / 2 - ELBOW_ROOM * largest_radius, 0), cell / 2))


class Scene(NamedTuple):
    space: Space
    ground: Ground
    largest_radius: float
    roles: Sequence[Role] = ()

    @property
    def size(self) -> tuple[float, float]:
        return self.space.map.size(self.ground.routes.cell)

    @classmethod
    def on_map(cls, s: CrowdSettings, rng: Generator, most_patches: int = MOST_PATCHES) -> "Scene":
        """Trips go between the map's stations, or between random places if it has none."""
        space, cell = s.space, s.cell_side
        routes = (
            Routes.between_stations(space, cell)
            if space.trip_stations
            else Routes.between_patches(space, cell, rng, most_patches)
        )
        return cls(space, Ground.of(space, routes, s.largest_radius), s.largest_radius)

    @classmethod
    def staged(cls, grid: Map, cell: float, roles: Sequence[Role]) -> "Scene":
        """Each of `roles` makes one trip, with a route of its own if there are walls to go round."""
        largest = max(role.radius for role in roles)
        space = Space(grid, cells_needed(largest, cell))
        goals = [] if grid.floor.all() else [role.home for role in roles]
        roomy = np.flatnonzero(space.roomy)
        centres = space.centres(roomy) * cell
        targets = [roomy[[abs(centres - goal).argmin()]] for goal in goals]
        roles = [role._replace(destination=slot if goals else GOAL) for slot, role in enumerate(roles)]
        return cls(space, Ground.of(space, Routes.to(space, cell, targets, targets), largest), largest, roles)
