"""Squares sorted into hashed cells, so that a search costs the same in a world of any size."""

from math import floor
from typing import Annotated, Any

from numpy.typing import NDArray

from ufo_evo.scenarios.crowd.mind import Indices
from ufo_evo.sim.plane import Point

ROW_STRIDE = 7919  # a prime, by which the keys of two rows differ
Counts = Annotated[NDArray[Any], float]


class Grid:
    """Each cell has a chain of links, and each link holds the number of a square."""

    scale: float  # cells in a unit of length
    size: int  # how many chains there are: a power of two
    heads: Indices  # each chain's first link, or -1
    numbers: Indices
    onward: Indices  # each link's next, or -1
    links: int  # how many are in use
    room: int  # and how many there is memory for
    searches: float  # how many there have been; an int would overflow
    last_found: Counts  # for each number, the latest search that found it
    found: Indices


def reserve(array: NDArray[Any], count: int) -> bool:
    """Returns whether `array` has room for `count` items. An export grows it, and fails only in C."""
    return len(array) >= count


def reserve_links(grid: Grid, count: int) -> bool:
    if not reserve(grid.numbers, count) or not reserve(grid.onward, count):
        return False
    grid.room = count
    return True


def clear_grid(grid: Grid, side: float, numbers: int, squares: int) -> bool:
    """Makes it ready for about `squares` squares, whose numbers are below `numbers`."""
    size = 4
    while size < 3 * squares:
        size *= 2
    if not (
        reserve(grid.heads, size) and reserve(grid.last_found, numbers) and reserve(grid.found, numbers + 1)
    ):
        return False
    grid.scale = 1 / side
    grid.size = size
    grid.links = 0
    heads = grid.heads
    for key in range(size):
        heads[key] = -1
    return grid.room >= size or reserve_links(grid, size)


def add_square(grid: Grid, number: int, middle: Point, reach: float) -> bool:
    left = floor((middle.real - reach) * grid.scale)
    top = floor((middle.imag - reach) * grid.scale)
    columns = int((middle.real + reach) * grid.scale - left) + 1
    rows = int((middle.imag + reach) * grid.scale - top) + 1
    corner = int(left % grid.size + top % grid.size * ROW_STRIDE)
    links = grid.links + columns * rows
    if links > grid.room and not reserve_links(grid, 2 * links):
        return False
    for row in range(rows):
        for column in range(columns):
            key = (corner + column + row * ROW_STRIDE) % grid.size
            grid.numbers[grid.links] = number
            grid.onward[grid.links] = grid.heads[key]
            grid.heads[key] = grid.links
            grid.links += 1
    return True


def find_squares(grid: Grid, middle: Point, reach: float) -> int:
    """Fills `found` with the numbers of all that share a cell with this square. Returns how many."""
    left = floor((middle.real - reach) * grid.scale)
    top = floor((middle.imag - reach) * grid.scale)
    columns = int((middle.real + reach) * grid.scale - left) + 1
    rows = int((middle.imag + reach) * grid.scale - top) + 1
    size = grid.size
    corner = int(left % size + top % size * ROW_STRIDE)
    grid.searches += 1
    count = 0
    for row in range(rows):
        for column in range(columns):
            link = grid.heads[(corner + column + row * ROW_STRIDE) % size]
            while link >= 0:
                number = grid.numbers[link]
                if grid.last_found[number] != grid.searches:
                    grid.last_found[number] = grid.searches
                    grid.found[count] = number
                    count += 1
                link = grid.onward[link]
    return count
