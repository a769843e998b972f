"""brain.py, compiled. Pairs of a UFO and a neighbour are collected, and go through the network in batches."""

import numpy as np

from ufo_evo.network import Floats
from ufo_evo.scenarios.traffic import brain
from ufo_evo.scenarios.traffic.settings import Rules
from ufo_evo.sim.fleet import HUGE, Bodies, clamp, cut_to_length
from ufo_evo.sim.forward import BATCH, ONE, TOWARDS, ZERO, Brains, Pairs, add_pushes, in_frame, write
from ufo_evo.sim.kernel import kernel, step
from ufo_evo.sim.lanes import LANES, load, store
from ufo_evo.sim.neighbours import Neighbours

# Each of these has two rows, the same ones in `Pairs.facts` and in the inputs.
MINE, ITS, GOAL, FACT_ROWS = 2, 4, 6, 8
CLOSENESS, TIGHTNESS, THREAT, THREAT_SIDE = 0, 1, 8, 9
LANE, TIGHT, TINY, WALL_DEPTH = map(np.float32, (brain.LANE, brain.TIGHT, brain.TINY, brain.WALL_DEPTH))


@kernel
def steer(
    bodies: Bodies, waypoint: Floats, brains: Brains, near: Neighbours, pairs: Pairs, rules: Rules
) -> int:
    """Fill `wish` for the UFOs that `near` covers. Returns how many pairs the last batch held."""
    (position, velocity, wish), (starts, others), (facts, _, owner, _) = bodies, near, pairs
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
            # One that is out of sight is overwritten by the next, which leaves no branch to mispredict.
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
    """Turn the facts of the pairs from `at` on into inputs."""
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
