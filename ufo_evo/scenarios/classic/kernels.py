"""The fast version of tick.py. Each step there has a compiled one here, which runs on the whole fleet."""

from typing import NamedTuple

import numpy as np

from ufo_evo.network import Floats
from ufo_evo.scenarios.classic.settings import ClassicSettings
from ufo_evo.scenarios.classic.tick import COLLISION_DEATHS, WALL_DEATHS
from ufo_evo.sim.fleet import ALIVE, COLLISION, SPENT, TICKS, WALL, Bodies, Doubles, Lives, clamp, travel
from ufo_evo.sim.forward import ONE, ZERO, Brains, forward
from ufo_evo.sim.kernel import entry, kernel, step
from ufo_evo.sim.lanes import LANES, load, store
from ufo_evo.sim.neighbours import Neighbours, refresh

NEAREST_X, NEAREST_Y, CLOSENESS, LEFT, RIGHT, TOP, BOTTOM = range(7)  # rows of the inputs
# Rows of the array `found`, which holds what `look_around` found for each UFO.
OFFSET_X, OFFSET_Y, SQUARED, SENSES_WALLS, TOO_CLOSE = FOUND_ROWS = range(5)
TINY = np.float32(1e-20)
AT_REST = np.float32(1e-9)  # px/s. Less becomes 0, since arithmetic on denormal floats is slow.


class Rules(NamedTuple):
    """The settings, as a kernel can take them."""

    width: np.float32
    height: np.float32
    wall_sight_x: np.float32
    wall_sight_y: np.float32
    sight: np.float32
    damage_range: np.float32
    search_radius: np.float32
    wall_margin: np.float32
    output_gain: np.float32
    max_speed: np.float32
    stride: np.float32  # the most that a UFO moves in a tick, px
    smoothing: np.float32
    dt: np.float32
    dead_zone: np.float32
    direction_gain: np.float32
    wall_gain: np.float32
    tick_rate: float
    damage_per_tick: float
    sense_walls_alone: bool

    @classmethod
    def of(cls, s: ClassicSettings) -> "Rules":
        wall_sight = (s.wall_sight or extent for extent in s.size)
        ranges = (s.sight, s.damage_range, max(s.sight, s.damage_range), s.wall_margin)
        stride = 2**0.5 * s.max_speed / s.tick_rate  # the limit is for each axis
        motion = (s.output_gain, s.max_speed, stride, s.smoothing, 1 / s.tick_rate, s.dead_zone)
        singles = map(np.float32, (*s.size, *wall_sight, *ranges, *motion, s.direction_gain, s.wall_gain))
        return cls._make([*singles, float(s.tick_rate), s.damage / s.tick_rate, s.sense_walls_alone])


@entry
def run_ticks(
    ticks: int, bodies: Bodies, lives: Lives, brains: Brains, near: Neighbours, found: Floats, rules: Rules
) -> int:
    """Runs `ticks` ticks, but stops after one in which a UFO dies. Returns the number that it ran."""
    done, death = 0, False
    while done < ticks and not death:
        move(bodies, lives.counters, rules)
        refresh(near, bodies.position, done, ticks, rules.search_radius, rules.stride)
        think(bodies, brains, near, found, rules)
        death = take_damage(bodies.position, found, lives, rules)
        done += 1
    for i in range(len(lives.outcome)):
        lives.fitness[i] = lives.counters[TICKS, i] / rules.tick_rate
    return done


@step
def move(bodies: Bodies, counters: Doubles, rules: Rules) -> None:
    position, velocity, wish = bodies
    for axis in range(2):
        for i in range(position.shape[1]):
            asked = clamp(wish[axis, i], rules.max_speed)
            smoothed = rules.smoothing * velocity[axis, i] + (ONE - rules.smoothing) * asked
            at_rest = (rules.dead_zone > 0) & (abs(smoothed) < AT_REST)
            wish[axis, i] = ZERO if at_rest | (counters[TICKS, i] == 0) else smoothed
    travel(position, velocity, wish, counters, rules.dt)


@kernel
def think(bodies: Bodies, brains: Brains, near: Neighbours, found: Floats, rules: Rules) -> None:
    (position, _, wish), (genes, plan, signals) = bodies, brains
    look_around(position, near, found, rules)
    sense(position, found, signals[0], rules)
    forward(genes, plan, signals, wish.shape[1])
    outputs = signals[len(plan)]
    for i in range(wish.shape[1]):  # This is `asked_velocity`. A function of its own would compile slower.
        x, y = outputs[0, i] * rules.output_gain, outputs[1, i] * rules.output_gain
        share = max(ONE - rules.dead_zone / max(np.sqrt(x * x + y * y), TINY), ZERO)
        wish[0, i], wish[1, i] = clamp(x * share, rules.max_speed), clamp(y * share, rules.max_speed)


@step
def look_around(position: Floats, near: Neighbours, found: Floats, rules: Rules) -> None:
    """Fills `found`. With nobody in sight, a UFO counts as its own nearest, at the edge of sight."""
    for i in range(position.shape[1]):
        x, y = position[0, i], position[1, i]
        nearest, least, too_close = i, rules.sight * rules.sight, 0
        for k in range(near.starts[i], near.starts[i + 1]):
            other = near.others[k]
            dx, dy = position[0, other] - x, position[1, other] - y
            squared = dx * dx + dy * dy
            too_close += int(squared < rules.damage_range * rules.damage_range)
            nearest += (int(other) - nearest) * int(squared < least)  # an `if` is too often mispredicted
            least = min(least, squared)
        found[OFFSET_X, i], found[OFFSET_Y, i] = position[0, nearest] - x, position[1, nearest] - y
        found[SQUARED, i], found[TOO_CLOSE, i] = least, too_close
        found[SENSES_WALLS, i] = (nearest != i) | rules.sense_walls_alone


@step
def sense(position: Floats, found: Floats, inputs: Floats, rules: Rules) -> None:
    for i in range(0, position.shape[1], LANES):
        distance = np.sqrt(load(found, SQUARED, i))
        closeness = ONE - distance / rules.sight
        dx = load(found, OFFSET_X, i) / np.maximum(distance, TINY)
        dy = load(found, OFFSET_Y, i) / np.maximum(distance, TINY)
        if rules.direction_gain > 0:
            dx, dy = dx * rules.direction_gain * closeness, dy * rules.direction_gain * closeness
        store(inputs, NEAREST_X, i, dx)
        store(inputs, NEAREST_Y, i, dy)
        store(inputs, CLOSENESS, i, closeness)
        x, y = load(position, 0, i), load(position, 1, i)
        sensed = load(found, SENSES_WALLS, i) * rules.wall_gain
        store(inputs, LEFT, i, sensed * np.maximum(ONE - x / rules.wall_sight_x, ZERO))
        store(inputs, RIGHT, i, sensed * np.maximum(ONE - (rules.width - x) / rules.wall_sight_x, ZERO))
        store(inputs, TOP, i, sensed * np.maximum(ONE - y / rules.wall_sight_y, ZERO))
        store(inputs, BOTTOM, i, sensed * np.maximum(ONE - (rules.height - y) / rules.wall_sight_y, ZERO))


@step
def take_damage(position: Floats, found: Floats, lives: Lives, rules: Rules) -> bool:
    """Returns whether anyone died."""
    (energy, _, outcome, counters), deaths = lives, 0
    for i in range(len(energy)):
        x, y = position[0, i], position[1, i]
        at_wall = min(min(x, y), min(rules.width - x, rules.height - y)) < rules.wall_margin
        energy[i] -= found[TOO_CLOSE, i] * rules.damage_per_tick
        outcome[i] = WALL if at_wall else COLLISION if energy[i] < SPENT else ALIVE
        deaths |= outcome[i]
    if deaths:
        for i in range(len(energy)):
            counters[WALL_DEATHS, i] = outcome[i] == WALL
            counters[COLLISION_DEATHS, i] = outcome[i] == COLLISION
    return deaths != 0
