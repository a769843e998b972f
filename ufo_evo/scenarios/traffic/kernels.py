"""tick.py, compiled: each step there has one of the same name here, for the whole fleet at once."""

import numpy as np

from ufo_evo.network import Floats
from ufo_evo.scenarios.traffic import tick
from ufo_evo.scenarios.traffic.brain_kernels import steer
from ufo_evo.scenarios.traffic.fleet import Trips
from ufo_evo.scenarios.traffic.settings import Rules
from ufo_evo.sim.chance import draw_two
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
from ufo_evo.sim.forward import ONE, Brains, Pairs
from ufo_evo.sim.kernel import entry, kernel, step
from ufo_evo.sim.neighbours import Neighbours, refresh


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
    """Stops after a tick in which somebody died, and returns the number run."""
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
