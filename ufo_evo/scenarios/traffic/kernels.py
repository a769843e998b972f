"""tick.py and brain.py, compiled. Each function here does its step for the whole fleet at once."""

from typing import NamedTuple

import numpy as np

from ufo_evo.network import Floats
from ufo_evo.scenarios.traffic import brain, tick
from ufo_evo.scenarios.traffic.settings import Rules
from ufo_evo.sim.chance import Generators, draw_two
from ufo_evo.sim.fleet import (
    COLLISION,
    HUGE,
    SPENT,
    TIME_UP,
    WALL,
    Bodies,
    Doubles,
    Flags,
    Lives,
    clamp,
    cut_to_length,
    travel,
)
from ufo_evo.sim.forward import BATCH, ONE, TOWARDS, ZERO, Brains, Pairs, add_pushes, in_frame, write
from ufo_evo.sim.kernel import entry, kernel, step
from ufo_evo.sim.lanes import LANES, load, store
from ufo_evo.sim.neighbours import Neighbours, refresh

# Each of these has two rows, the same ones in `Pairs.facts` and in the inputs.
MINE, ITS, GOAL, FACT_ROWS = 2, 4, 6, 8
CLOSENESS, TIGHTNESS, THREAT, THREAT_SIDE = 0, 1, 8, 9
LANE, TIGHT, TINY, WALL_DEPTH = map(np.float32, (brain.LANE, brain.TIGHT, brain.TINY, brain.WALL_DEPTH))


class Trips(NamedTuple):
    """`TrafficFleet`'s own arrays, as a group for the kernels."""

    waypoint: Floats
    origin: Floats
    route: Generators
    touching: Flags


@entry
def run_ticks(
    ticks: int,
    bodies: Bodies,
    trips: Trips,
    lives: Lives,
    brains: Brains,
    near: Neighbours,
    pairs: Pairs,
    rules: Rules,
) -> int:
    """Runs `ticks` ticks, or stops after one in which a UFO dies. Returns the number run."""
    done, death = 0, False
    while done < ticks and not death:
        move(bodies, trips.waypoint, lives, rules)
        deliver(bodies.position, trips, lives.counters, rules)
        refresh(near, bodies.position, done, ticks, rules.search_radius, rules.stride)
        touch(bodies.position, near, trips.touching, lives.counters, rules)
        steer(bodies, trips.waypoint, brains, near, pairs, rules)
        death = drain(trips.touching, lives, rules)
        done += 1
    return done


@step
def move(bodies: Bodies, waypoint: Floats, lives: Lives, rules: Rules) -> None:
    (position, velocity, wish), (_, fitness, _, counters) = bodies, lives
    for i in range(len(fitness)):
        x, y = cut_to_length(clamp(wish[0, i], HUGE), clamp(wish[1, i], HUGE), rules.max_speed)
        x, y = cut_to_length(x - velocity[0, i], y - velocity[1, i], rules.max_change)
        wish[0, i], wish[1, i] = velocity[0, i] + x, velocity[1, i] + y
    for i in range(len(fitness)):
        x, y = waypoint[0, i] - position[0, i], waypoint[1, i] - position[1, i]
        fitness[i] += (wish[0, i] * x + wish[1, i] * y) * rules.dt / max(np.sqrt(x * x + y * y), ONE)
    travel(position, velocity, wish, counters, rules.dt)


@step
def deliver(position: Floats, trips: Trips, counters: Doubles, rules: Rules) -> None:
    waypoint, origin, route, _ = trips
    for i in range(len(route)):
        x, y = waypoint[0, i] - position[0, i], waypoint[1, i] - position[1, i]
        if x * x + y * y < rules.reach * rules.reach:
            counters[tick.DELIVERIES, i] += 1
            for axis in range(2):
                origin[axis, i], waypoint[axis, i] = waypoint[axis, i], origin[axis, i]
            if not rules.shuttle:
                draw_waypoint(trips, i, rules)


@kernel
def draw_waypoint(trips: Trips, slot: int, rules: Rules) -> None:
    (across, down), margin = draw_two(trips.route, slot), np.float64(rules.waypoint_margin)
    trips.waypoint[0, slot] = margin + across * (rules.width - 2 * margin)
    trips.waypoint[1, slot] = margin + down * (rules.height - 2 * margin)


@step
def touch(position: Floats, near: Neighbours, touching: Flags, counters: Doubles, rules: Rules) -> None:
    starts, others = near
    for i in range(len(touching)):
        x, y, nearest = position[0, i], position[1, i], HUGE
        for k in range(starts[i], starts[i + 1]):
            dx, dy = position[0, others[k]] - x, position[1, others[k]] - y
            nearest = min(nearest, dx * dx + dy * dy)
        gap = np.sqrt(nearest) - (rules.radius + rules.radius)
        wall_gap = min(min(x, y), min(rules.width - x, rules.height - y)) - rules.radius
        now = tick.TOUCHES_UFO * (gap < 0) + tick.TOUCHES_WALL * (wall_gap < 0)
        if min(gap, wall_gap) < rules.safety_margin:
            counters[tick.CROWDING, i] += min(ONE - min(gap, wall_gap) / rules.safety_margin, 2) ** 2
            counters[tick.CONTACTS, i] += now != 0 and touching[i] == 0
            counters[tick.WALL_CONTACTS, i] += now >= tick.TOUCHES_WALL > touching[i]
        touching[i] = now


@step
def drain(touching: Flags, lives: Lives, rules: Rules) -> bool:
    """Returns whether anyone died."""
    (energy, _, outcome, _), death = lives, False
    for i in range(min(rules.evolving_slots, len(energy))):
        energy[i] -= rules.ageing_per_tick + (rules.damage_per_tick if touching[i] else 0)
        if energy[i] < SPENT:
            outcome[i] = WALL if touching[i] >= tick.TOUCHES_WALL else COLLISION if touching[i] else TIME_UP
            death = True
    return death


@kernel
def steer(
    bodies: Bodies, waypoint: Floats, brains: Brains, near: Neighbours, pairs: Pairs, rules: Rules
) -> int:
    """Fills `wish` for the UFOs that `near` covers. Returns how many pairs the last batch held.

    Pairs of a UFO and a neighbour are collected, and go through the network in batches.
    """
    (position, velocity, wish), (starts, others), (facts, _, _, owner, _) = bodies, near, pairs
    count, depth, genes = len(starts) - 1, WALL_DEPTH * rules.radius, brains.genes
    batched = np.uint32(0)
    for i in range(count):
        x, y, my_vx, my_vy = position[0, i], position[1, i], velocity[0, i], velocity[1, i]
        goal_x, goal_y = waypoint[0, i] - x, waypoint[1, i] - y
        distance = max(np.sqrt(goal_x * goal_x + goal_y * goal_y), rules.reach)
        goal_x, goal_y, pull, drag = goal_x / distance, goal_y / distance, genes[-2, i], genes[-1, i]
        # Until the last loop, `wish` holds the sum of pull, drag and pushes.
        wish[0, i] = pull * goal_x - drag * my_vx / rules.max_speed
        wish[1, i] = pull * goal_y - drag * my_vy / rules.max_speed

        to_walls = x, y, rules.width - x, rules.height - y
        near_wall = min(min(x, y), min(to_walls[2], to_walls[3])) < rules.sight - depth
        first, first_wall = int(starts[i]), int(starts[i + 1])
        for k in range(first, first_wall + 4 * int(near_wall)):
            if batched == BATCH:
                push(pairs, np.int64(batched), brains, wish, rules)
                batched = np.uint32(0)
            if k < first_wall:
                j = others[k]
                dx, dy, vx, vy = position[0, j] - x, position[1, j] - y, velocity[0, j], velocity[1, j]
            else:
                wall, vx, vy = k - first_wall, ZERO, ZERO
                away = max(to_walls[wall] + depth, ONE)
                dx, dy = (-away, ZERO, away, ZERO)[wall], (ZERO, -away, ZERO, away)[wall]
            write(facts, TOWARDS, batched, dx, dy)
            write(facts, MINE, batched, my_vx, my_vy)
            write(facts, ITS, batched, vx, vy)
            write(facts, GOAL, batched, goal_x, goal_y)
            owner[batched] = i
            # A pair that is out of sight is overwritten by the next, so there is no branch to mispredict.
            batched = np.uint32(batched + (dx * dx + dy * dy < rules.sight * rules.sight))
    push(pairs, np.int64(batched), brains, wish, rules)

    for i in range(count):
        x = clamp(velocity[0, i] + rules.max_change * wish[0, i], HUGE)
        y = clamp(velocity[1, i] + rules.max_change * wish[1, i], HUGE)
        wish[0, i], wish[1, i] = cut_to_length(x, y, rules.max_speed)
    return int(batched)


@step
def push(pairs: Pairs, count: np.int64, brains: Brains, total: Floats, rules: Rules) -> None:
    for column in range(0, count, LANES):
        sense(pairs.facts, brains.signals[0], column, rules)
    for p in range(count):
        pairs.weight[p] = brains.signals[0, CLOSENESS, p]
    add_pushes(pairs, int(count), brains, total)


@step
def sense(facts: Floats, inputs: Floats, at: int, rules: Rules) -> None:
    """Works out the network's inputs for LANES pairs, starting at column `at`."""
    contact, tight, slowness = rules.radius + rules.radius, TIGHT * rules.radius, ONE / rules.max_speed
    dx, dy = load(facts, TOWARDS, at), load(facts, TOWARDS + 1, at)
    distance = np.maximum(np.sqrt(dx * dx + dy * dy), TINY)
    store(facts, TOWARDS, at, dx / distance)
    store(facts, TOWARDS + 1, at, dy / distance)
    store(inputs, CLOSENESS, at, (rules.sight - distance) / contact)
    store(inputs, TIGHTNESS, at, (tight + tight) / (np.maximum(distance - contact, ZERO) + tight))
    for row, scale in ((MINE, slowness), (ITS, slowness), (GOAL, ONE)):
        along, across = in_frame(facts, row, at)
        store(inputs, row, at, along * scale)
        store(inputs, row + 1, at, across * scale)
    closing = load(inputs, MINE, at) - load(inputs, ITS, at)
    passing = load(inputs, MINE + 1, at) - load(inputs, ITS + 1, at)
    miss = distance * passing / ((np.sqrt(closing * closing + passing * passing) + TINY) * LANE * contact)
    threat = np.maximum(closing, ZERO) * np.maximum(ONE - miss * miss, ZERO)
    store(inputs, THREAT, at, threat)
    store(inputs, THREAT_SIDE, at, threat * miss / (abs(miss) + TIGHT))
