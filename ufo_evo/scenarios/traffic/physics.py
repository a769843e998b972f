"""Traffic's physics, which every pilot meets: motion, deliveries, contacts and energy."""

import numpy as np
from numpy.typing import NDArray

from ufo_evo.network import Floats
from ufo_evo.scenarios.traffic.settings import Rules
from ufo_evo.sim.fleet import COLLISION, SPENT, TIME_UP, WALL, Doubles
from ufo_evo.sim.forward import ONE
from ufo_evo.sim.kernel import inline, kernel
from ufo_evo.sim.motion import clamp, travel
from ufo_evo.sim.neighbours import Seats

DELIVERIES, CONTACTS, WALL_CONTACTS, CROWDING = range(3, 7)
TOUCHES_UFO, TOUCHES_WALL = 1, 2  # bits of `touching`
HUGE = np.float32(1e15)  # its square still fits a float32

Flags = NDArray[np.int8]
Routes = NDArray[np.uint64]


@inline
def cut_to_length(x: np.float32, y: np.float32, limit: np.float32) -> tuple[np.float32, np.float32]:
    scale = limit / max(np.sqrt(x * x + y * y), limit)
    return x * scale, y * scale


@kernel
def move(
    position: Floats, velocity: Floats, wish: Floats, waypoint: Floats, fitness: Doubles, tally: Doubles,
    rules: Rules,
) -> None:  # fmt: skip
    """Accelerate towards the wish and fly. Fitness is the distance gained towards the waypoints, px."""
    for i in range(len(fitness)):
        x, y = cut_to_length(clamp(wish[0, i], HUGE), clamp(wish[1, i], HUGE), rules.max_speed)
        x, y = cut_to_length(x - velocity[0, i], y - velocity[1, i], rules.max_change)
        wish[0, i], wish[1, i] = velocity[0, i] + x, velocity[1, i] + y
    for i in range(len(fitness)):
        x, y = waypoint[0, i] - position[0, i], waypoint[1, i] - position[1, i]
        fitness[i] += (wish[0, i] * x + wish[1, i] * y) * rules.dt / max(np.sqrt(x * x + y * y), ONE)
    travel(position, velocity, wish, tally, rules.dt)


@kernel
def draw_waypoint(waypoint: Floats, route: Routes, seat: int, rules: Rules) -> None:
    """Each UFO has a generator of its own (SplitMix64), so that all pilots get the same waypoints."""
    route[seat] += np.uint64(0x9E3779B97F4A7C15)
    bits = route[seat]
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    bits ^= bits >> np.uint64(31)
    margin = rules.waypoint_margin
    waypoint[0, seat] = margin + (bits >> np.uint64(32)) / 2**32 * (rules.width - 2 * margin)
    waypoint[1, seat] = margin + (bits & np.uint64(0xFFFFFFFF)) / 2**32 * (rules.height - 2 * margin)


@kernel
def deliver(
    position: Floats, waypoint: Floats, origin: Floats, route: Routes, tally: Doubles, rules: Rules
) -> None:
    for i in range(len(route)):
        x, y = waypoint[0, i] - position[0, i], waypoint[1, i] - position[1, i]
        if x * x + y * y < rules.reach * rules.reach:
            tally[DELIVERIES, i] += 1
            for axis in range(2):
                origin[axis, i], waypoint[axis, i] = waypoint[axis, i], origin[axis, i]
            if not rules.shuttle:
                draw_waypoint(waypoint, route, i, rules)


@kernel
def touch(
    position: Floats, starts: Seats, others: Seats, touching: Flags, tally: Doubles, rules: Rules
) -> None:
    """Count contacts, and crowding: the square of how far the smallest gap is inside the safety margin."""
    for i in range(len(touching)):
        x, y, nearest = position[0, i], position[1, i], HUGE
        for k in range(starts[i], starts[i + 1]):
            dx, dy = position[0, others[k]] - x, position[1, others[k]] - y
            nearest = min(nearest, dx * dx + dy * dy)
        gap = np.sqrt(nearest) - (rules.radius + rules.radius)
        wall_gap = min(x, y, rules.width - x, rules.height - y) - rules.radius
        now = TOUCHES_UFO * (gap < 0) + TOUCHES_WALL * (wall_gap < 0)
        if min(gap, wall_gap) < rules.safety_margin:
            tally[CROWDING, i] += min(ONE - min(gap, wall_gap) / rules.safety_margin, 2) ** 2
            tally[CONTACTS, i] += now != 0 and touching[i] == 0
            tally[WALL_CONTACTS, i] += now >= TOUCHES_WALL > touching[i]
        touching[i] = now


@kernel
def drain(touching: Flags, energy: Doubles, fate: Flags, rules: Rules) -> bool:
    """Returns whether anyone died."""
    death = False
    for i in range(min(rules.mortals, len(energy))):
        energy[i] -= rules.ageing_per_tick + (rules.damage_per_tick if touching[i] else 0)
        if energy[i] < SPENT:
            fate[i] = WALL if touching[i] >= TOUCHES_WALL else COLLISION if touching[i] else TIME_UP
            death = True
    return death
