"""The game's walls, given as segments or as tiles, and a grid in which to find those near a place."""

from math import pi

from ufo_evo.scenarios.crowd.library.grid import Grid, clear_grid, link_disc, reserve, set_disc
from ufo_evo.scenarios.crowd.mind import HUGE
from ufo_evo.scenarios.crowd.sight import WALL_SIGHT
from ufo_evo.sim.plane import Point, length

CELL = 8.0  # the side of a grid's cells, in usual radii; the usual radius is the agents' root mean square
MOST_PIECES = 100_000  # that the walls are cut into for the grid, beyond one for each wall
FARTHEST = 1e12  # radii from the origin, where rounding begins to exceed GRAZE
SPARE = 1.01  # a search covers this much more than it must, for rounding


class Segment:
    start: Point
    end: Point


class Walls:
    count: int
    segments: list[Segment]
    stamp: float  # a hash of them, or 0 if there are none
    extent: float  # how far they reach from the start of the first
    grid: Grid
    indexed_for: float  # the usual radius when `grid` was filled, or 0


def is_size(value: float) -> bool:
    return value > 1 / HUGE and value < HUGE


def is_within(a: Point, limit: float) -> bool:
    """Whether |x| + |y| is below `limit`. It is false for a NaN."""
    return abs(a.real) + abs(a.imag) < limit


def clear_walls(walls: Walls) -> None:
    walls.count = 0
    walls.stamp = 0.0
    walls.extent = 0.0
    walls.indexed_for = 0.0


def note_end(walls: Walls, end: Point) -> None:
    """Adds a wall's end to `extent` and `stamp`. The stamp matches routes to walls, even after a save."""
    mixed = (walls.stamp * 997 + end.real * pi % 1) % 1
    walls.stamp = 1 + (mixed * 997 + (end.imag + 1) * pi % 1) % 1
    first: Point = walls.segments[0].start
    walls.extent = max(walls.extent, abs(end.real - first.real) + abs(end.imag - first.imag))


def add_wall(walls: Walls, start: Point, end: Point) -> bool:
    if not reserve(walls.segments, walls.count + 1):
        return False
    if is_within(start, HUGE) and is_within(end, HUGE):
        walls.segments[walls.count].start = start
        walls.segments[walls.count].end = end
        walls.count += 1
        note_end(walls, start)
        note_end(walls, end)
    return True


def copy_walls(walls: Walls, to: Walls) -> bool:
    """Adds them to those that are there."""
    for wall in walls.segments[: walls.count]:
        if not add_wall(to, wall.start, wall.end):
            return False
    return True


def index_walls(walls: Walls, usual: float) -> bool:
    """Cuts the walls into pieces no longer than a cell, and sorts those into `grid`, unless that is done."""
    if walls.indexed_for > usual / 2 and walls.indexed_for < 2 * usual:
        return True
    total = 0.0
    for wall in walls.segments[: walls.count]:
        line = wall.end - wall.start
        total += length(line)
    side = max(CELL * usual, total / MOST_PIECES)
    walls.indexed_for = 0.0
    margin = -SPARE * (1 + WALL_SIGHT) * usual
    if not clear_grid(walls.grid, side, margin, walls.count, walls.count + int(total / side)):
        return False
    for number in range(walls.count):
        wall = walls.segments[number]
        line = wall.end - wall.start
        set_disc(walls.grid, number, wall.start + line * 0.5, SPARE * length(line) / 2)
        pieces = int(length(line) / side) + 1
        reach = length(line) / pieces / 2
        for piece in range(pieces):
            share = (piece + 0.5) / pieces
            if not link_disc(walls.grid, number, wall.start + line * share, reach):
                return False
    walls.indexed_for = usual
    return True


class Tiles:
    columns: int
    rows: int
    is_floor: list[bool]  # row by row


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
    """Replaces the walls with the floor's outline, in long segments. `origin` is the grid's first corner."""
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
