"""Tracks for course.py that owe nothing to the scenario's own generator."""

import numpy as np
from numpy.random import Generator

from ufo_evo.maps.grid import FLOOR, WALL, Cells, Map

WINDING = """
########################################
#1....######..........######...........#
#......####............####............#
#.......##.....####.....##.....#####...#
####..........######..........######...#
#####........########........######....#
######......##########......######....##
#################################....###
####.......#########......######....####
###.........#######........####....#####
##....###....#####....##..........######
##...#####....###....####........#######
##...######.........####################
##....######.......#########.......#####
###....####################.........####
####.....#####.......#####....###.....2#
#####...........###..........#####.....#
#######........#####........#######....#
########################################
"""
SWITCHBACKS = """
##############################
#2.......#.........#.........#
#........#.........#.........#
#######..#...###...#..####...#
#######..#...###...#..####...#
#........#...###......####...#
#........#...###......####...#
#..#######...#############...#
#............#...............#
#............#...............#
##############...............#
#..........#......############
#..........#......############
#..........#.................#
#....##....#.................#
#....##....###############...#
#....##......................#
#....##......................#
#1...##......................#
##############################
"""


def snake(width: int, lanes: int = 5, long: int = 30) -> Cells:
    """Lanes joined by hairpins round a wall of one cell."""
    cells = np.full((lanes * (width + 1) - 1, long), FLOOR, np.uint8)
    for lane in range(1, lanes):
        cells[lane * (width + 1) - 1, slice(width, None) if lane % 2 == 0 else slice(-width)] = WALL
    cells[0, 0], cells[-1, -1 if lanes % 2 else 0] = b"12"
    return cells


def spiral(width: int, legs: int = 7) -> Cells:
    pitch = width + 1
    cells = np.full((5 * pitch - 1, 5 * pitch - 1), WALL, np.uint8)
    here, way = 0j, 1 + 0j
    for steps in (4, 4, 4, 3, 3, 2, 2)[:legs]:
        there = here + steps * pitch * way
        (left, right), (top, bottom) = (sorted(map(int, part([here, there]))) for part in (np.real, np.imag))
        cells[top : bottom + width, left : right + width] = FLOOR
        here, way = there, way * 1j
    cells[:width, 0], cells[int(here.imag), int(here.real) : int(here.real) + width] = b"12"
    return cells


def text_of(cells: Cells) -> str:
    return Map(np.pad(cells, 1, constant_values=WALL)).text


def typed() -> list[str]:
    """Snakes and spirals, 2 to 6 cells wide: as they are, mirrored, and turned about with ends swapped."""
    tracks = []
    for cells in (shape(width) for shape in (snake, spiral) for width in range(2, 7)):
        backwards = text_of(np.rot90(cells)).translate(str.maketrans("12", "21"))
        tracks += [text_of(cells), text_of(cells.T), backwards]
    return tracks


def maze(rng: Generator, side: int = 10, width: int = 2) -> str:
    """With forks and dead ends, which whiskers cannot tell from the way on."""
    rooms, path = np.full((2 * side - 1, 2 * side - 1), WALL, np.uint8), [(0, 0)]
    rooms[0, 0] = FLOOR
    while path:
        y, x = path[-1]
        onward = [(y + down, x + right) for down, right in ((0, 2), (2, 0), (0, -2), (-2, 0))]
        onward = [
            room for room in onward if min(room) >= 0 and max(room) < len(rooms) and rooms[room] == WALL
        ]
        if onward:
            path.append(room := onward[rng.integers(len(onward))])
            rooms[room] = rooms[(y + room[0]) // 2, (x + room[1]) // 2] = FLOOR
        else:
            path.pop()
    rooms[0, 0], rooms[-1, -1] = b"12"
    sizes = np.resize([width, 1], len(rooms))
    return text_of(rooms.repeat(sizes, 0).repeat(sizes, 1))


HELD_OUT = {
    "winding": WINDING,
    "switchbacks": SWITCHBACKS,
    "snake, 2 wide": text_of(snake(2)),
    "snake, 6 wide": text_of(snake(6)),
    "spiral, 4 wide": text_of(spiral(4)),
}
