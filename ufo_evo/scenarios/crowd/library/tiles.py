"""Walls from a grid of tiles: the outline of its floor, in as few segments as will do."""

from typing import Annotated, Any

from numpy.typing import NDArray

from ufo_evo.scenarios.crowd.library.grid import reserve
from ufo_evo.scenarios.crowd.library.walls import Walls, add_wall, clear_walls
from ufo_evo.sim.plane import Point

Flags = Annotated[NDArray[Any], bool]


class Tiles:
    columns: int
    rows: int
    is_floor: Flags  # row by row


def clear_tiles(tiles: Tiles, columns: int, rows: int) -> bool:
    """Makes a grid that is all wall."""
    if not reserve(tiles.is_floor, columns * rows):
        return False
    tiles.columns = columns
    tiles.rows = rows
    for tile in range(columns * rows):
        tiles.is_floor[tile] = False
    return True


def set_floor(tiles: Tiles, column: int, row: int) -> None:
    tiles.is_floor[row * tiles.columns + column] = True


def floor_at(tiles: Tiles, column: int, row: int) -> int:
    """Returns 1 for floor, and 0 for a wall or the outside."""
    is_inside = column >= 0 and column < tiles.columns and row >= 0 and row < tiles.rows
    return 1 if is_inside and tiles.is_floor[row * tiles.columns + column] else 0


def outline_tiles(tiles: Tiles, walls: Walls, size: float, origin: Point) -> bool:
    """Replaces the walls. `origin` is the outer corner of the first tile."""
    clear_walls(walls)
    for row in range(tiles.rows + 1):
        first = 0
        for column in range(tiles.columns + 1):
            if floor_at(tiles, column, row - 1) == floor_at(tiles, column, row):
                start: Point = origin + complex(first, row) * size
                if first < column and not add_wall(walls, start, origin + complex(column, row) * size):
                    return False
                first = column + 1
    for x in range(tiles.columns + 1):
        top = 0
        for y in range(tiles.rows + 1):
            if floor_at(tiles, x - 1, y) == floor_at(tiles, x, y):
                upper: Point = origin + complex(x, top) * size
                if top < y and not add_wall(walls, upper, origin + complex(x, y) * size):
                    return False
                top = y + 1
    return True
