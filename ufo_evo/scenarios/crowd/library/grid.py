"""A spatial hash of discs, so that finding those near a point costs the same in a world of any size."""

from collections.abc import Sized
from math import floor

from ufo_evo.sim.plane import Point

GOLDEN_SHARE = 0.382  # a grid's stride over its size; the multiples of this number spread evenly


class Grid:
    """Each cell hashes to a chain, which is a linked list. Each link holds the number of a disc."""

    scale: float  # cells in a unit of length
    margin: float  # taken off each disc and added to each search, so that most of either cover one cell
    size: int  # how many chains there are: a power of two
    stride: int  # the difference between the chains of two cells, one above the other
    heads: list[int]  # each chain's first link, or -1
    numbers: list[int]  # each link's disc
    onward: list[int]  # each link's next, or -1
    used: int  # how many links are in use
    room: int  # and how many there is memory for
    xs: list[float]  # of each disc, as are the next three
    ys: list[float]
    radii: list[float]
    last_met: list[float]  # the latest search that met it
    searches: float  # how many there have been; an int would overflow
    found: list[int]  # the discs that the latest search found


def reserve(array: Sized, count: int) -> bool:
    """Returns whether `array` has room for `count` items. An export grows it, and fails only in C."""
    return len(array) >= count


def clear_grid(grid: Grid, side: float, margin: float, discs: int, links: int) -> bool:
    """Empties the grid, and makes room for `discs` discs that cover about `links` cells between them."""
    size = 4
    while size < 3 * links:
        size *= 2
    if not (reserve(grid.xs, discs) and reserve(grid.ys, discs) and reserve(grid.radii, discs)):
        return False
    if not (reserve(grid.heads, size) and reserve(grid.last_met, discs + 1) and reserve(grid.found, discs)):
        return False
    grid.scale = 1 / side
    grid.margin = margin
    grid.size = size
    grid.stride = int(GOLDEN_SHARE * size)
    grid.used = 0
    heads = grid.heads
    for key in range(size):
        heads[key] = -1
    return grid.room >= size or make_room(grid, size)


def make_room(grid: Grid, links: int) -> bool:
    if not reserve(grid.numbers, links) or not reserve(grid.onward, links):
        return False
    grid.room = links
    return True


def set_disc(grid: Grid, number: int, middle: Point, radius: float) -> None:
    grid.xs[number] = middle.real
    grid.ys[number] = middle.imag
    grid.radii[number] = radius


def key_of(cell: Point, size: int, stride: int) -> int:
    """Returns the chain of a point that is measured in cells. The next column has the next chain."""
    return int((floor(cell.real) + floor(cell.imag) % size * stride) % size)


def link_disc(grid: Grid, number: int, middle: Point, radius: float) -> bool:
    """Lets a disc be found in the cells within `radius` of `middle`, which may cover only a part of it."""
    size = grid.size
    scale = grid.scale
    corner = middle * scale
    columns = 1
    cells = 1
    if radius > grid.margin:
        reach = (radius - grid.margin) * scale
        corner -= complex(reach, reach)
        columns = int(corner.real - floor(corner.real) + 2 * reach) + 1
        cells = columns * (int(corner.imag - floor(corner.imag) + 2 * reach) + 1)
    first = grid.used
    grid.used = first + cells
    if first + cells > grid.room and not make_room(grid, 2 * grid.used):
        return False
    key = key_of(corner, size, grid.stride)
    row_end = key + columns
    for link in range(first, first + cells):
        chain = key % size
        grid.numbers[link] = number
        grid.onward[link] = grid.heads[chain]
        grid.heads[chain] = link
        key += 1
        if key == row_end:
            key += grid.stride - columns
            row_end += grid.stride
    return True


def find_discs(grid: Grid, middle: Point, radius: float, skipped: int, most: int) -> int:
    """Fills `found` with up to `most` of the discs that overlap this one, but `skipped`. Returns how many."""
    size = grid.size
    scale = grid.scale
    heads = grid.heads
    reach = max(radius + grid.margin, 0.0) * scale
    corner: Point = complex(middle.real * scale - reach, middle.imag * scale - reach)
    key = key_of(corner, size, grid.stride)
    if reach == 0 and heads[key] < 0:
        return 0
    columns = int(corner.real - floor(corner.real) + 2 * reach) + 1
    cells = columns * (int(corner.imag - floor(corner.imag) + 2 * reach) + 1)
    row_end = key + columns
    search = grid.searches + 1
    grid.searches = search
    # Interpreters read a variable faster than a field.
    numbers = grid.numbers
    onward = grid.onward
    xs = grid.xs
    ys = grid.ys
    radii = grid.radii
    last_met = grid.last_met
    found = grid.found
    last_met[skipped] = search
    count = 0
    for _cell in range(cells):  # LuaJIT would be slower with a loop for the rows too
        link = heads[key % size]
        while link >= 0 and count < most:
            number = numbers[link]
            link = onward[link]
            if last_met[number] != search:
                last_met[number] = search
                dx = xs[number] - middle.real
                dy = ys[number] - middle.imag
                contact = radii[number] + radius
                found[count] = number  # outside the `if`, so that C needs no unpredictable branch
                if dx * dx + dy * dy < contact * contact:
                    count += 1
        key += 1
        if key == row_end:
            key += grid.stride - columns
            row_end += grid.stride
    return count
