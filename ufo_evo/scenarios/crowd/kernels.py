"""The simulation's compiled code: the steps of a tick, and then `run_ticks`, which is tick.py compiled."""

from typing import NamedTuple

import numpy as np

from ufo_evo.network import Floats
from ufo_evo.scenarios.crowd.agents import (
    CORRECTIONS,
    OVERLAP_DEPTH,
    OVERLAPS,
    ROAM,
    STAY,
    TOUCHES,
    Agent,
    Agents,
)
from ufo_evo.scenarios.crowd.brain import Batch, add_pushes, choose_velocity, flush, gains_of
from ufo_evo.scenarios.crowd.guard import SKIN, guard
from ufo_evo.scenarios.crowd.mind import Mind, Minds, Seen, Thing, record_type
from ufo_evo.scenarios.crowd.right_of_way import set_intent, update_timers
from ufo_evo.scenarios.crowd.scene import Ground
from ufo_evo.scenarios.crowd.sight import WALL, WALL_SIGHT, find_visible_walls, see_agent, see_wall
from ufo_evo.scenarios.crowd.trips import count_progress, follow_route, follow_target
from ufo_evo.sim.chance import Generators
from ufo_evo.sim.fleet import DISTANCE, SPENT, TICKS, TIME_UP, VELOCITY_CHANGE, Bodies, Doubles, Lives
from ufo_evo.sim.forward import Brains, Pairs
from ufo_evo.sim.kernel import entry, kernel, step
from ufo_evo.sim.neighbours import Neighbours, refresh
from ufo_evo.sim.plane import dot, is_shorter, length, shorten, vector
from ufo_evo.sim.walls import Walls, clearance, ends, listed_near

THING = record_type(Thing)


def seen_buffer(agents: int, walls: Walls) -> Seen:
    """Returns an array with room for all that one agent can see."""
    return np.zeros(agents + walls.longest_list, THING)


@kernel
def copy_body(slot: int, position: Floats, agents: Agents) -> None:
    """Copies the slot, the position and the kind of errand into the fields that the rules read."""
    me = agents[slot]
    me.slot, me.place, me.has_goal = slot, vector(position, slot), me.errand != ROAM


@step
def look_around(me: Mind, agents: Minds, near: Neighbours, walls: Walls, seen: Seen) -> None:
    """Fills `seen` from the simulation's lists of neighbours and walls."""
    me.agents_seen = 0
    for slot in near.others[near.starts[me.slot] : near.starts[me.slot + 1]]:
        see_agent(me, agents[slot], seen)
    me.things_seen = me.agents_seen
    for listed in range(*listed_near(walls, me.place)):
        start, end = ends(walls, listed)
        see_wall(me, start, end, (1 + WALL_SIGHT) * me.radius, seen)
    find_visible_walls(me, seen)


@kernel
def look(slot: int, position: Floats, agents: Agents, near: Neighbours, walls: Walls, seen: Seen) -> int:
    """Between two ticks, fills `seen` with what the brain in `slot` would sense. Returns how many things."""
    copy_body(slot, position, agents)
    for other in near.others[near.starts[slot] : near.starts[slot + 1]]:
        copy_body(other, position, agents)
    me = agents[slot]
    look_around(me, agents, near, walls, seen)
    count = me.agents_seen
    for wall in seen[me.agents_seen : me.things_seen]:
        if wall.is_visible:
            seen[count].towards, seen[count].gap = wall.towards, wall.gap
            count += 1
    return count


@kernel
def grant(
    slot: int, bodies: Bodies, agents: Agents, near: Neighbours, walls: Walls, seen: Seen, dt: float
) -> None:
    """Cuts the pilot's wish to the top speed, and sets `granted` to what the guard allows of it."""
    me = agents[slot]
    me.granted = me.asked = shorten(vector(bodies.wish, slot), me.top_speed)
    if me.unguarded or me.asked == 0:
        return
    _see_close(me, length(me.asked) * dt + SKIN * me.radius, agents, near, walls, seen)
    guard(me, seen, dt)

    # Positions are rounded to float32. SKIN should absorb that; if it would not, the agent stands still.
    there = me.place + me.granted * dt
    moved = complex(np.float64(np.float32(there.real)), np.float64(np.float32(there.imag))) - me.place
    for thing in seen[: me.things_seen]:
        if thing.gap >= 0 and dot(moved, thing.towards) > 0.99 * thing.gap / (1 if thing.slot == WALL else 2):
            me.granted = 0j


@step
def _see_close(me: Agent, stride: float, agents: Agents, near: Neighbours, walls: Walls, seen: Seen) -> None:
    """Fills `seen` with all that could limit a step of `stride` px. Unless it yields, that is only walls."""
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


@kernel
def steer(
    bodies: Bodies,
    agents: Agents,
    brains: Brains,
    near: Neighbours,
    walls: Walls,
    pairs: Pairs,
    seen: Seen,
    dt: float,
) -> int:
    """Fills `wish` for the agents that `near` covers. Returns how many pairs the last batch held."""
    (position, velocity, wish), genes, covered = bodies, brains.genes, agents[: len(near.starts) - 1]
    batch = Batch(pairs, brains, wish)  # until the last loop, `wish` sums the pushes
    for slot in range(len(agents)):
        copy_body(slot, position, agents)
        agents[slot].velocity = vector(velocity, slot)

    for me in covered:
        if me.piloted or not me.yields:
            me.desired, me.dodging = me.preferred, False
            me.intent = me.velocity if me.piloted else me.preferred
        else:
            wish[0, me.slot] = wish[1, me.slot] = 0
            look_around(me, agents, near, walls, seen)
            set_intent(me, agents, len(agents), seen, dt)
            add_pushes(me, agents, seen, batch)
    last_batch = flush(batch)

    for me in covered:
        if me.piloted:
            continue
        slot, asked = me.slot, me.preferred
        if me.yields:
            if me.wary or me.in_wall or me.is_chasing:  # only these read `seen` in `choose_velocity`
                look_around(me, agents, near, walls, seen)
            pull, haste, calm = genes[-3, slot], genes[-2, slot], genes[-1, slot]
            me.pushes, last_asked = vector(wish, slot), me.asked
            gains = gains_of(np.float64(pull), np.float64(haste), np.float64(calm))
            choose_velocity(me, agents, seen, gains, dt)
            asked, me.asked = me.asked, last_asked  # restored, since the window compares it with `granted`
        wish[0, slot], wish[1, slot] = asked.real, asked.imag
    return last_batch


class Rules(NamedTuple):
    """The settings, as a kernel can take them."""

    steps: int  # in a tick
    dt: float  # of one step
    search_radius: np.float32
    stride: np.float32  # the most that an agent moves in a step, px
    shove_penalty: float
    evolving_slots: int  # only the slots below this number have their brains replaced


@entry
def run_ticks(
    ticks: int, bodies: Bodies, agents: Agents, generators: Generators, lives: Lives, brains: Brains,
    near: Neighbours, pairs: Pairs, seen: Seen, ground: Ground, rules: Rules,
) -> int:  # fmt: skip
    """Runs `ticks` ticks, or stops after one in which a brain's time is up. Returns the number run."""
    position, walls = bodies.position, ground.walls
    done, death = 0, False
    while done < ticks and not death:
        for _ in range(0 if _all_asleep(bodies, agents) else rules.steps):
            # One search serves before and after the move. Lists long enough for several steps are slower.
            reach = np.float32(rules.search_radius + 2 * rules.stride)
            refresh(near, position, 0, 1, reach, rules.stride)
            for slot in range(len(agents)):
                copy_body(slot, position, agents)
            for slot in range(len(agents)):
                grant(slot, bodies, agents, near, walls, seen, rules.dt)
            for slot in range(len(agents)):
                move(slot, agents[slot], bodies, lives, rules.shove_penalty, rules.dt)
            for slot in range(len(agents)):
                count_contacts(slot, position, agents, near, walls, lives.counters)
                follow_target(agents[slot], position)
                follow_route(slot, agents[slot], vector(position, slot), generators, ground, lives.counters)
            steer(bodies, agents, brains, near, walls, pairs, seen, rules.dt)
        for slot in range(len(agents)):
            lives.counters[TICKS, slot] += 1
            if slot < rules.evolving_slots:
                lives.energy[slot] -= rules.steps * rules.dt
                if lives.energy[slot] < SPENT:
                    lives.outcome[slot], death = TIME_UP, True
        done += 1
    return done


@step
def _all_asleep(bodies: Bodies, agents: Agents) -> bool:
    """Whether all are at rest at their goals. A step would change nothing, so training skips it."""
    for slot in range(len(agents)):
        me, moves = agents[slot], vector(bodies.wish, slot) != 0 or vector(bodies.velocity, slot) != 0
        if moves or me.errand != STAY or me.intent != 0 or me.desired != 0:
            return False
    return True
