"""The compiled parts of instincts: finding the things in sight, and adding up the pushes from them."""

import math
from typing import NamedTuple

import numpy as np

from ufo_evo.network import Floats
from ufo_evo.scenarios.own.block_kernels import insert, is_on_floor, point_at, sweep
from ufo_evo.scenarios.own.instincts import (
    CLOSENESS_GAIN,
    DX,
    DY,
    FADING_GAIN,
    GAP,
    NEED,
    NEED_GAIN,
    OWN_COLUMNS,
    STEADY_GAIN,
    THING_COLUMNS,
    UNSEEN,
    VX,
    VY,
)
from ufo_evo.scenarios.own.scene import FLYING, Ground
from ufo_evo.sim.fleet import HUGE, Doubles, Flags, Ints, clamp, cut_to_length
from ufo_evo.sim.forward import BATCH, ONE, TOWARDS, Brains, Pairs, add_pushes
from ufo_evo.sim.kernel import entry, step
from ufo_evo.sim.plane import cross, dot, length, nearest_on, scaled, unit
from ufo_evo.sim.walls import Walls, ends, listed_near

SIGHT, NUMBER, MOVES, FADES, WALLS_HIDE, IS_SEEN, IS_UFO, IS_WALL = range(8)  # columns of `kinds`
RADIUS = 4  # the last column of a thing


class Found(NamedTuple):
    """What `find_things` fills in."""

    senses: Doubles
    row: Ints  # (kind, UFO): the row of the thing with the least gap, or -1
    gap: Doubles  # (kind, UFO)


@entry
def find_things(
    things: Doubles, starts: Ints, by_x: Ints, kinds: Doubles, needs: Doubles, status: Flags, ground: Ground,
    found: Found, room: Ints, squares: Doubles,
) -> None:  # fmt: skip
    """`things` has the UFOs' rows, and then those of each kind from `starts[kind]` on. `by_x` sorts them."""
    senses, column = found.senses, OWN_COLUMNS
    for kind in range(len(kinds)):
        sight, number, is_ufo = kinds[kind, SIGHT], int(kinds[kind, NUMBER]), kinds[kind, IS_UFO]
        first, end = (0, len(status)) if is_ufo else (starts[kind], starts[kind + 1])
        index, shown, largest = room[:number], room[number:], 0.0
        count = 0
        for row in by_x:
            if first <= row < end and things[row, RADIUS] > 0 and not (is_ufo and status[row] != FLYING):
                shown[count], largest, count = row, max(largest, things[row, RADIUS]), count + 1
        for i in range(len(status)):
            here, radius = point_at(things, i), things[i, RADIUS]
            senses[i, 0], senses[i, 1] = things[i, 2], things[i, 3]
            for rank in range(number):
                index[rank], squares[rank] = -1, (sight + radius + largest) ** 2
            if kinds[kind, IS_WALL]:
                _find_walls(here, ground.walls, index, squares[:number])
            elif count:
                hides = kinds[kind, WALLS_HIDE] > 0
                sweep(
                    here,
                    i if is_ufo else -1,
                    things,
                    shown[:count],
                    ground.walls,
                    hides,
                    index,
                    squares[:number],
                )
            found.row[kind, i], found.gap[kind, i] = -1, np.inf
            for rank in range(number):
                at, row = column + rank * THING_COLUMNS, index[rank]
                offset, velocity, gap = 0j, 0j, np.inf
                if row >= 0 and kinds[kind, IS_WALL]:
                    start, finish = ends(ground.walls, row)
                    offset = nearest_on(start, finish, here) - here
                    gap, row = length(offset) - radius, first
                elif row >= 0:
                    offset, velocity = point_at(things, row) - here, complex(things[row, 2], things[row, 3])
                    gap = length(offset) - radius - things[row, RADIUS]
                if gap < min(sight, found.gap[kind, i]):
                    found.row[kind, i], found.gap[kind, i] = row - first, gap
                senses[i, at + DX], senses[i, at + DY] = offset.real, offset.imag
                senses[i, at + VX], senses[i, at + VY] = velocity.real, velocity.imag
                senses[i, at + GAP] = gap if gap < sight and kinds[kind, IS_SEEN] else UNSEEN
                senses[i, at + NEED] = needs[kind, i]
            if kinds[kind, IS_WALL] and not is_on_floor(here, ground):  # A fast UFO may have jumped into one.
                found.row[kind, i], found.gap[kind, i] = 0, -radius
        column += number * THING_COLUMNS


@step
def _find_walls(here: complex, walls: Walls, index: Ints, squares: Doubles) -> None:
    """Finds the nearest stretches of wall that face `here`."""
    for at in range(*listed_near(walls, here)):
        start, end = ends(walls, at)
        offset = nearest_on(start, end, here) - here
        if cross(end - start, here - start) >= 0 and dot(offset, offset) < squares[-1]:
            insert(index, squares, at, dot(offset, offset))


@entry
def follow_instincts(
    senses: Doubles, rows: Ints, status: Flags, kinds: Doubles, speed: float, pairs: Pairs, brains: Brains,
    total: Floats,
) -> None:  # fmt: skip
    """Fills `total` (2, UFO) with the sum of each brain's pushes, cut to length 1."""
    for slot in range(len(rows)):
        total[0, slot] = total[1, slot] = 0
    column = OWN_COLUMNS
    for kind in range(len(kinds)):
        instinct = Brains(brains.genes[kind * len(pairs.genes) :], brains.plan, brains.signals)
        count = 0
        for _ in range(int(kinds[kind, NUMBER])):
            for slot, row in enumerate(rows):
                if status[slot] == FLYING and senses[row, column + GAP] < kinds[kind, SIGHT]:
                    _describe(senses[row], column, kinds[kind], speed, pairs, brains.signals, count)
                    pairs.owner[count], count = slot, count + 1
                if count == BATCH:
                    add_pushes(pairs, count, instinct, total)
                    count = 0
            column += THING_COLUMNS
        add_pushes(pairs, count, instinct, total)
    for slot in range(len(rows)):
        x, y = clamp(total[0, slot], HUGE), clamp(total[1, slot], HUGE)
        total[0, slot], total[1, slot] = cut_to_length(x, y, ONE)


@step
def _describe(
    senses: Doubles, at: int, kind: Doubles, speed: float, pairs: Pairs, signals: Floats, pair: int
) -> None:
    """Fills in one pair's frame and inputs, from the thing whose columns begin `at`."""
    towards = unit(complex(senses[at + DX], senses[at + DY]))
    passing = complex(senses[at + VX], senses[at + VY])
    if not kind[MOVES]:
        passing -= complex(senses[0], senses[1])
    passing = scaled(passing, 1 / speed)
    closeness, across = min(1 - senses[at + GAP] / kind[SIGHT], 1.0), cross(towards, passing)
    pairs.facts[TOWARDS, pair], pairs.facts[TOWARDS + 1, pair] = towards.real, towards.imag
    pairs.weight[pair] = FADING_GAIN * closeness**3 if kind[FADES] else STEADY_GAIN
    pairs.side[pair] = -1 if across < 0 else 1
    signals[0, 0, pair], signals[0, 1, pair] = CLOSENESS_GAIN * closeness, dot(towards, passing)
    signals[0, 2, pair], signals[0, 3, pair] = math.fabs(across), NEED_GAIN * senses[at + NEED]
