"""The physics that every pilot meets, for one agent at a time."""

import numpy as np

from ufo_evo.network import Floats
from ufo_evo.scenarios.crowd.agents import CORRECTIONS, OVERLAP_DEPTH, OVERLAPS, TOUCHES, Agent, Agents
from ufo_evo.scenarios.crowd.guard import SKIN, guard
from ufo_evo.scenarios.crowd.mind import Seen
from ufo_evo.scenarios.crowd.right_of_way import update_timers
from ufo_evo.scenarios.crowd.sight import WALL, see_agent, see_wall
from ufo_evo.scenarios.crowd.trips import count_progress
from ufo_evo.sim.fleet import DISTANCE, VELOCITY_CHANGE, Bodies, Doubles, Lives
from ufo_evo.sim.kernel import kernel, step
from ufo_evo.sim.neighbours import Neighbours
from ufo_evo.sim.plane import dot, is_shorter, length, shorten, vector
from ufo_evo.sim.walls import Walls, clearance, ends, listed_near


@kernel
def grant(
    slot: int, bodies: Bodies, agents: Agents, near: Neighbours, walls: Walls, seen: Seen, dt: float
) -> None:
    """Cut the pilot's wish to the top speed, and put it to the guard."""
    me = agents[slot]
    me.granted = me.asked = shorten(vector(bodies.wish, slot), me.top_speed)
    if me.unguarded or me.asked == 0:
        return
    _see_close(me, length(me.asked) * dt + SKIN * me.radius, agents, near, walls, seen)
    guard(me, seen, dt)

    # Positions are rounded to float32. The skin is there to absorb that, and this makes sure that it does.
    there = me.place + me.granted * dt
    moved = complex(np.float64(np.float32(there.real)), np.float64(np.float32(there.imag))) - me.place
    for thing in seen[: me.things_seen]:
        if thing.gap >= 0 and dot(moved, thing.towards) > 0.99 * thing.gap / (1 if thing.slot == WALL else 2):
            me.granted = 0j


@step
def _see_close(me: Agent, stride: float, agents: Agents, near: Neighbours, walls: Walls, seen: Seen) -> None:
    """Fills `seen` with all that could limit a step of `stride` px. The unyielding heed only walls."""
    me.agents_seen = 0
    for slot in near.others[near.starts[me.slot] : near.starts[me.slot + int(me.yields)]]:
        if is_shorter(agents[slot].place - me.place, me.radius + agents[slot].radius + 2 * stride):
            see_agent(me, agents[slot], seen)
    me.things_seen = me.agents_seen
    for listed in range(*listed_near(walls, me.place)):
        start, end = ends(walls, listed)
        see_wall(me, start, end, me.radius + stride, seen)


@kernel
def move(slot: int, me: Agent, bodies: Bodies, lives: Lives, shove_penalty: float, dt: float) -> None:
    """Moves one agent. Its fitness gains the px made along its route, less a penalty for being held back."""
    (position, velocity, _), counters, held_back = bodies, lives.counters, length(me.asked - me.granted) * dt
    counters[DISTANCE, slot] += length(me.granted) * dt
    counters[VELOCITY_CHANGE, slot] += length(me.granted - vector(velocity, slot))
    counters[CORRECTIONS, slot] += held_back
    there = vector(position, slot) + me.granted * dt
    position[0, slot], position[1, slot] = there.real, there.imag
    velocity[0, slot], velocity[1, slot] = me.granted.real, me.granted.imag
    lives.fitness[slot] += count_progress(slot, me, dt, counters) - shove_penalty * held_back
    update_timers(me, dt)


@kernel
def count_contacts(
    slot: int, position: Floats, agents: Agents, near: Neighbours, walls: Walls, counters: Doubles
) -> None:
    """Counts touches (by an agent that does not yield) and overlaps (with one that does, or a wall)."""
    me, here = agents[slot], vector(position, slot)
    if not me.yields:
        return
    touched, depth = False, me.radius - clearance(walls, here)
    for k in range(near.starts[slot], near.starts[slot + 1]):
        other, offset = agents[near.others[k]], vector(position, int(near.others[k])) - here
        if dot(offset, offset) < (me.radius + other.radius) ** 2:
            if other.yields:
                depth = max(depth, me.radius + other.radius - length(offset))
            else:
                touched = True
    depth = max(depth / me.radius, 0.0)
    counters[TOUCHES, slot] += touched and not me.touched
    counters[OVERLAPS, slot] += depth > 0 and me.overlap == 0
    counters[OVERLAP_DEPTH, slot] += max(depth - me.overlap, 0.0)  # so each overlap adds its deepest
    me.touched, me.overlap = touched, max(me.overlap, depth) if depth else 0.0
