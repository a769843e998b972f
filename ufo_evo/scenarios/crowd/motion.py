"""The physics that every pilot meets, for one agent at a time."""

from ufo_evo.network import Floats
from ufo_evo.scenarios.crowd.agents import CORRECTIONS, OVERLAP_DEPTH, OVERLAPS, TOUCHES, Agent, Agents
from ufo_evo.scenarios.crowd.guard import guard
from ufo_evo.scenarios.crowd.right_of_way import update_timers
from ufo_evo.scenarios.crowd.sight import Seen
from ufo_evo.scenarios.crowd.trips import count_progress
from ufo_evo.sim.fleet import DISTANCE, VELOCITY_CHANGE, Bodies, Doubles, Lives
from ufo_evo.sim.kernel import kernel
from ufo_evo.sim.neighbours import Neighbours
from ufo_evo.sim.plane import dot, length, shorten, vector
from ufo_evo.sim.walls import Walls, clearance


@kernel
def grant(
    seat: int, bodies: Bodies, agents: Agents, near: Neighbours, walls: Walls, seen: Seen, dt: float
) -> None:
    """Cut the pilot's wish to the top speed, and put it to the guard."""
    me = agents[seat]
    me.granted = me.asked = shorten(vector(bodies.wish, seat), me.top_speed)
    if not me.unguarded and me.asked != 0:
        me.granted = guard(seat, me.asked, dt, bodies.position, agents, near, walls, seen)


@kernel
def move(seat: int, me: Agent, bodies: Bodies, lives: Lives, shove_penalty: float, dt: float) -> None:
    """Moves one agent. Its fitness gains the px made along its route, less a penalty for being held back."""
    (position, velocity, _), tally, held_back = bodies, lives.tally, length(me.asked - me.granted) * dt
    tally[DISTANCE, seat] += length(me.granted) * dt
    tally[VELOCITY_CHANGE, seat] += length(me.granted - vector(velocity, seat))
    tally[CORRECTIONS, seat] += held_back
    there = vector(position, seat) + me.granted * dt
    position[0, seat], position[1, seat] = there.real, there.imag
    velocity[0, seat], velocity[1, seat] = me.granted.real, me.granted.imag
    lives.fitness[seat] += count_progress(seat, me, dt, tally) - shove_penalty * held_back
    update_timers(me, dt)


@kernel
def count_contacts(
    seat: int, position: Floats, agents: Agents, near: Neighbours, walls: Walls, tally: Doubles
) -> None:
    """Counts touches (by an agent that does not yield) and overlaps (with one that does, or a wall)."""
    me, here = agents[seat], vector(position, seat)
    if not me.yields:
        return
    touched, depth = False, me.radius - clearance(walls, here)
    for k in range(near.starts[seat], near.starts[seat + 1]):
        other, offset = agents[near.others[k]], vector(position, int(near.others[k])) - here
        if dot(offset, offset) < (me.radius + other.radius) ** 2:
            if other.yields:
                depth = max(depth, me.radius + other.radius - length(offset))
            else:
                touched = True
    depth = max(depth / me.radius, 0.0)
    tally[TOUCHES, seat] += touched and not me.touched
    tally[OVERLAPS, seat] += depth > 0 and me.overlap == 0
    tally[OVERLAP_DEPTH, seat] += max(depth - me.overlap, 0.0)  # so each overlap adds its deepest
    me.touched, me.overlap = touched, max(me.overlap, depth) if depth else 0.0
