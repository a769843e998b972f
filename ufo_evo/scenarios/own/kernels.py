"""The compiled parts of a tick: they carry data between the fleets and the user's code."""

from typing import NamedTuple

import numpy as np

from ufo_evo.network import Floats
from ufo_evo.scenarios.own.scene import CRASHED, FINISHED, FLYING, LATE
from ufo_evo.sim.fleet import DISTANCE, TICKS, VELOCITY_CHANGE, Bodies, Doubles, Flags, Ints, Lives
from ufo_evo.sim.forward import Brains, forward
from ufo_evo.sim.kernel import entry

COUNTERS = ("reward", "lives", "crashes", "finishes")
REWARD, LIVES, CRASHES, FINISHES, MEASURES = range(3, 8)  # rows of the counters, after the shared ones
LARGEST = 1e15  # its square still fits a float32


class OwnArrays(NamedTuple):
    """The arrays that `OwnFleet` adds."""

    row: Ints
    end: Flags
    sensed: Floats
    orders: Floats


class Rows(NamedTuple):
    """The data of one tick. As in the user's arrays, each UFO of every species has a row."""

    before: Flags  # each life's status before the tick
    ends: Flags  # and after it
    ages: Ints  # ticks
    outputs: Doubles
    places: Doubles
    earned: Doubles  # (the reward and then each measure, UFO)


@entry
def are_finite(values: Doubles, status: Flags) -> bool:
    """Whether `values` (UFO, column) are within ±LARGEST for all the UFOs that are flying."""
    for i in range(len(values)):
        for column in range(values.shape[1] if status[i] == FLYING else 0):
            if not abs(values[i, column]) <= LARGEST:
                return False
    return True


@entry
def gather(fleet: OwnArrays, counters: Doubles, rows: Rows, is_for_tick: bool) -> None:
    """Fills a fleet's part of `rows`. With `is_for_tick`, the ages count the coming tick too."""
    for slot, row in enumerate(fleet.row):
        rows.before[row] = rows.ends[row] = fleet.end[slot]
        rows.ages[row] = counters[TICKS, slot] + (is_for_tick and fleet.end[slot] == FLYING)
        for output in range(len(fleet.orders)):
            rows.outputs[row, output] = fleet.orders[output, slot]
        for k in range(len(rows.earned)):
            rows.earned[k, row] = 0


@entry
def end_step(rows: Rows, longest: Ints, position: Doubles, reward: Doubles) -> tuple[bool, bool]:
    """Puts the dead back where they were, and ends lives whose time is up.

    Returns whether any life has ended, and whether the rewards and measures are all within ±LARGEST.
    """
    has_ended, is_finite = False, True
    for i in range(len(position)):
        rows.earned[0, i] = reward[i]
        for k in range(len(rows.earned) if rows.before[i] == FLYING else 0):
            is_finite &= abs(rows.earned[k, i]) <= LARGEST
        if rows.before[i] != FLYING:
            position[i, 0], position[i, 1] = rows.places[i, 0], rows.places[i, 1]
        elif rows.ends[i] == FLYING and rows.ages[i] >= longest[i]:
            rows.ends[i] = LATE
        rows.places[i, 0], rows.places[i, 1] = position[i, 0], position[i, 1]
        has_ended |= rows.ends[i] != rows.before[i]
    return has_ended, is_finite


@entry
def record_tick(fleet: OwnArrays, bodies: Bodies, lives: Lives, rows: Rows, tick_rate: int) -> None:
    """Brings a fleet up to date with its part of `rows`."""
    (position, velocity, _), (_, fitness, _, counters), rate = bodies, lives, np.float32(tick_rate)
    for slot, row in enumerate(fleet.row):
        x, y, end = np.float32(rows.places[row, 0]), np.float32(rows.places[row, 1]), rows.ends[row]
        vx, vy = (x - position[0, slot]) * rate, (y - position[1, slot]) * rate
        if fleet.end[slot] == FLYING:
            counters[TICKS, slot] += 1
            counters[DISTANCE, slot] += np.hypot(vx, vy) / rate
            counters[VELOCITY_CHANGE, slot] += np.hypot(vx - velocity[0, slot], vy - velocity[1, slot])
            counters[REWARD, slot] += rows.earned[0, row]
            for k in range(1, len(rows.earned)):
                counters[MEASURES + k - 1, slot] += rows.earned[k, row]
        counters[LIVES, slot], fitness[slot], fleet.end[slot] = 1, counters[REWARD, slot], end
        counters[CRASHES, slot], counters[FINISHES, slot] = end == CRASHED, end == FINISHED
        position[0, slot], position[1, slot], velocity[0, slot], velocity[1, slot] = x, y, vx, vy


@entry
def think(fleet: OwnArrays, senses: Doubles, first_row: int, brains: Brains) -> None:
    """Runs the brains on `senses`, which begin at `first_row`. Dead UFOs keep their last senses."""
    (rows, end, sensed, orders), (genes, plan, signals) = fleet, brains
    for k in range(len(sensed)):
        for slot in range(len(rows)):
            if end[slot] == FLYING and len(senses):
                sensed[k, slot] = senses[rows[slot] - first_row, k]
            signals[0, k, slot] = sensed[k, slot]
    forward(genes, plan, signals, len(rows))
    for k in range(len(orders)):
        for slot in range(len(rows)):
            output = signals[len(plan), k, slot]
            orders[k, slot] = output if end[slot] == FLYING and output == output else 0  # NaN: an overflow
