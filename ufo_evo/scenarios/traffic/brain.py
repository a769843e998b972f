"""Traffic's brain: one small network, run once for each neighbour, whose pushes are added up.

The network sees a neighbour in a frame that points at it, so what it learns holds in every direction.
A wall in sight is shown to it as a UFO that stands at the nearest point, sticking out a little.

    acceleration = max_acceleration x (pull x waypoint direction - drag x velocity / max_speed + pushes)

Asking for a change of velocity, rather than for a velocity, is what makes its flight smooth.
"""

import numpy as np

from ufo_evo.network import Floats
from ufo_evo.scenarios.traffic.physics import HUGE, cut_to_length
from ufo_evo.scenarios.traffic.settings import Rules
from ufo_evo.sim.fleet import Ints
from ufo_evo.sim.forward import ONE, ZERO, forward
from ufo_evo.sim.kernel import inline, kernel
from ufo_evo.sim.motion import clamp
from ufo_evo.sim.neighbours import Seats

INPUTS = (
    "closeness", "tightness", "my speed along", "my speed across", "its speed along", "its speed across",
    "waypoint along", "waypoint across", "threat", "threat side",
)  # fmt: skip
OUTPUTS = ("push along", "push across")
GAINS = ("pull", "drag")

BLOCK = 256  # pairs that go through the network together: few enough to stay in the processor's cache
TIGHT = np.float32(0.1)  # of the radius: the gap at which tightness is half its highest
LANE = np.float32(1.2)  # of the contact distance: a course that misses by more is no threat
WALL_DEPTH = np.float32(0.5)  # of the radius: how far behind a wall its stand-in has its centre
TINY = np.float32(1e-3)
# Rows of `pairs`: the offset to the neighbour, then two velocities and the direction to the waypoint.
OFFSET, MINE, ITS, GOAL = 0, 2, 4, 6


@kernel
def sense(pairs: Floats, inputs: Floats, count: int, rules: Rules) -> None:
    """Turn the first `count` columns of `pairs` into inputs. The offsets are left as unit vectors."""
    contact, slowness = rules.radius + rules.radius, ONE / rules.max_speed
    for p in range(count):
        distance = np.sqrt(pairs[OFFSET, p] * pairs[OFFSET, p] + pairs[OFFSET + 1, p] * pairs[OFFSET + 1, p])
        inputs[0, p] = max(distance, TINY)
    for axis in range(2):
        for p in range(count):
            pairs[OFFSET + axis, p] /= inputs[0, p]
    for row in (MINE, ITS, GOAL):
        scale = ONE if row == GOAL else slowness
        ux, uy, x, y, along, across = (
            pairs[0],
            pairs[1],
            pairs[row],
            pairs[row + 1],
            inputs[row],
            inputs[row + 1],
        )
        for p in range(count):
            along[p], across[p] = (x[p] * ux[p] + y[p] * uy[p]) * scale, (y[p] * ux[p] - x[p] * uy[p]) * scale
    for p in range(count):
        closing, passing = inputs[MINE, p] - inputs[ITS, p], inputs[MINE + 1, p] - inputs[ITS + 1, p]
        speed = np.sqrt(closing * closing + passing * passing) + TINY
        miss = inputs[0, p] * passing / (speed * LANE * contact)
        inputs[8, p] = max(closing, ZERO) * max(ONE - miss * miss, ZERO)
        inputs[9, p] = inputs[8, p] * miss / (abs(miss) + TIGHT)
    for p in range(count):
        tight = TIGHT * rules.radius
        inputs[1, p] = (tight + tight) / (max(inputs[0, p] - contact, ZERO) + tight)
        inputs[0, p] = (rules.sight - inputs[0, p]) / contact


@kernel
def push(
    pairs: Floats, owner: Seats, count: int, genes: Floats, clones: bool, plan: Ints, signals: Floats,
    wish: Floats, rules: Rules,
) -> None:  # fmt: skip
    """Run the network on `count` pairs, and add each push to its owner's wish."""
    sense(pairs, signals[0], count, rules)
    if clones:
        forward(genes[:, 0].copy(), plan, signals, count)
    else:
        gathered = np.empty((len(genes), count), np.float32)
        for gene in range(len(genes)):
            for p in range(count):
                gathered[gene, p] = genes[gene, owner[p]]
        forward(gathered, plan, signals, count)
    last = len(plan)
    for p in range(count):
        # Scaled by closeness, so that a neighbour fades in rather than arrives with a jolt.
        along, across = signals[last, 0, p] * signals[0, 0, p], signals[last, 1, p] * signals[0, 0, p]
        wish[0, owner[p]] += along * pairs[0, p] - across * pairs[1, p]
        wish[1, owner[p]] += along * pairs[1, p] + across * pairs[0, p]


@inline
def _write(pairs: Floats, row: int, p: np.uint32, x: np.float32, y: np.float32) -> None:
    pairs[row, p], pairs[row + 1, p] = x, y


@kernel
def steer(
    position: Floats, velocity: Floats, waypoint: Floats, starts: Seats, others: Seats, genes: Floats,
    clones: bool, plan: Ints, signals: Floats, wish: Floats, rules: Rules,
) -> int:  # fmt: skip
    """Fill `wish` for the UFOs that `starts` covers. Returns how many pairs are left in `signals`."""
    count, pull, drag = len(starts) - 1, len(genes) - 2, len(genes) - 1
    goal = np.empty((2, count), np.float32)
    for i in range(count):
        x, y = waypoint[0, i] - position[0, i], waypoint[1, i] - position[1, i]
        distance = max(np.sqrt(x * x + y * y), rules.reach)
        goal[0, i], goal[1, i] = x / distance, y / distance
    for axis in range(2):
        for i in range(count):
            wish[axis, i] = (
                genes[pull, i] * goal[axis, i] - genes[drag, i] * velocity[axis, i] / rules.max_speed
            )

    depth = WALL_DEPTH * rules.radius
    pairs, owner, p = np.empty((8, BLOCK), np.float32), np.empty(BLOCK, np.uint32), np.uint32(0)
    for i in range(count):
        x, y = position[0, i], position[1, i]
        near_wall = min(x, y, rules.width - x, rules.height - y) < rules.sight - depth
        for k in range(starts[i], starts[i + 1] + 4 * near_wall):
            if p == BLOCK:
                push(pairs, owner, BLOCK, genes, clones, plan, signals, wish, rules)
                p = np.uint32(0)
            if k < starts[i + 1]:
                j = others[k]
                dx, dy, vx, vy = position[0, j] - x, position[1, j] - y, velocity[0, j], velocity[1, j]
            else:
                wall, vx, vy = k - starts[i + 1], ZERO, ZERO
                away = max((x, y, rules.width - x, rules.height - y)[wall] + depth, ONE)
                dx, dy = (-away, ZERO, away, ZERO)[wall], (ZERO, -away, ZERO, away)[wall]
            _write(pairs, OFFSET, p, dx, dy)
            _write(pairs, MINE, p, velocity[0, i], velocity[1, i])
            _write(pairs, ITS, p, vx, vy)
            _write(pairs, GOAL, p, goal[0, i], goal[1, i])
            owner[p] = i
            p = np.uint32(p + (dx * dx + dy * dy < rules.sight * rules.sight))  # no branch to mispredict
    left = p + 0  # a signed number, like BLOCK, so that `push` is compiled once
    push(pairs, owner, int(left), genes, clones, plan, signals, wish, rules)

    for i in range(count):
        x = clamp(velocity[0, i] + rules.max_change * wish[0, i], HUGE)
        y = clamp(velocity[1, i] + rules.max_change * wish[1, i], HUGE)
        wish[0, i], wish[1, i] = cut_to_length(x, y, rules.max_speed)
    return int(left)
