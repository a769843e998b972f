"""What happens around a user's code in each tick, compiled."""

from typing import NamedTuple

import numpy as np

from ufo_evo.network import Floats
from ufo_evo.scenarios.own.scene import CRASHED, FINISHED, FLYING, LATE
from ufo_evo.sim.fleet import DISTANCE, TICKS, VELOCITY_CHANGE, Bodies, Doubles, Flags, Ints, Lives
from ufo_evo.sim.forward import Brains, forward
from ufo_evo.sim.kernel import entry

TALLIES = ("reward", "lives", "crashes", "finishes")
REWARD, LIVES, CRASHES, FINISHES, MEASURES = range(3, 8)  # rows of the tally, after the shared ones
LARGEST = 1e15  # its square still fits a float32


class Seats(NamedTuple):
    """The arrays that `OwnFleet` adds."""

    row: Ints
    end: Flags
    sensed: Floats
    orders: Floats


class Rows(NamedTuple):
    """One tick of all species, by the user's rows."""

    before: Flags  # each life's status
    ends: Flags  # and after it
    ages: Ints  # ticks
    outputs: Doubles
    places: Doubles
    earned: Doubles  # (the reward and then each measure, UFO)


@entry
def are_sound(values: Doubles, status: Flags) -> bool:
    """Whether `values` (UFO, column) are finite and not huge, for all that are flying."""
    for i in range(len(values)):
        for column in range(values.shape[1] if status[i] == FLYING else 0):
            if not abs(values[i, column]) <= LARGEST:
                return False
    return True


@entry
def gather(seats: Seats, tally: Doubles, rows: Rows, is_for_tick: bool) -> None:
    """Fills a fleet's part of `rows`. In a tick, an age is that at its end."""
    for seat, row in enumerate(seats.row):
        rows.before[row] = rows.ends[row] = seats.end[seat]
        rows.ages[row] = tally[TICKS, seat] + (is_for_tick and seats.end[seat] == FLYING)
        for output in range(len(seats.orders)):
            rows.outputs[row, output] = seats.orders[output, seat]
        for k in range(len(rows.earned)):
            rows.earned[k, row] = 0


@entry
def end_step(rows: Rows, longest: Ints, position: Doubles, reward: Doubles) -> tuple[bool, bool]:
    """Puts the dead back where they were, and ends lives whose time is up.

    Returns whether any has ended, and whether all that the living earned is finite and not huge.
    """
    has_ended, is_sound = False, True
    for i in range(len(position)):
        rows.earned[0, i] = reward[i]
        for k in range(len(rows.earned) if rows.before[i] == FLYING else 0):
            is_sound &= abs(rows.earned[k, i]) <= LARGEST
        if rows.before[i] != FLYING:
            position[i, 0], position[i, 1] = rows.places[i, 0], rows.places[i, 1]
        elif rows.ends[i] == FLYING and rows.ages[i] >= longest[i]:
            rows.ends[i] = LATE
        rows.places[i, 0], rows.places[i, 1] = position[i, 0], position[i, 1]
        has_ended |= rows.ends[i] != rows.before[i]
    return has_ended, is_sound


@entry
def record_tick(seats: Seats, bodies: Bodies, lives: Lives, rows: Rows, tick_rate: int) -> None:
    """Brings a fleet up to date with its part of `rows`."""
    (position, velocity, _), (_, fitness, _, tally), rate = bodies, lives, np.float32(tick_rate)
    for seat, row in enumerate(seats.row):
        x, y, end = np.float32(rows.places[row, 0]), np.float32(rows.places[row, 1]), rows.ends[row]
        vx, vy = (x - position[0, seat]) * rate, (y - position[1, seat]) * rate
        if seats.end[seat] == FLYING:
            tally[TICKS, seat] += 1
            tally[DISTANCE, seat] += np.hypot(vx, vy) / rate
            tally[VELOCITY_CHANGE, seat] += np.hypot(vx - velocity[0, seat], vy - velocity[1, seat])
            tally[REWARD, seat] += rows.earned[0, row]
            for k in range(1, len(rows.earned)):
                tally[MEASURES + k - 1, seat] += rows.earned[k, row]
        tally[LIVES, seat], fitness[seat], seats.end[seat] = 1, tally[REWARD, seat], end
        tally[CRASHES, seat], tally[FINISHES, seat] = end == CRASHED, end == FINISHED
        position[0, seat], position[1, seat], velocity[0, seat], velocity[1, seat] = x, y, vx, vy


@entry
def think(seats: Seats, senses: Doubles, first_row: int, brains: Brains) -> None:
    """From `senses`, which begin at `first_row`, to `seats.orders`. The dead keep their last senses."""
    (rows, end, sensed, orders), (genes, plan, signals) = seats, brains
    for k in range(len(sensed)):
        for seat in range(len(rows)):
            if end[seat] == FLYING and len(senses):
                sensed[k, seat] = senses[rows[seat] - first_row, k]
            signals[0, k, seat] = sensed[k, seat]
    forward(genes, plan, signals, len(rows))
    for k in range(len(orders)):
        for seat in range(len(rows)):
            output = signals[len(plan), k, seat]
            orders[k, seat] = output if end[seat] == FLYING and output == output else 0  # NaN: an overflow
