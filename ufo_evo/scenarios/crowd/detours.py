"""A written rule for going round agents that stand and do not yield, which no route knows of."""

from math import asin, atan2, cos, inf, pi, sin

from ufo_evo.scenarios.crowd.agents import Agent, Agents, rests, share_a_goal
from ufo_evo.scenarios.crowd.sight import WALL, Seen
from ufo_evo.sim.kernel import step
from ufo_evo.sim.plane import cross, dot, length, unit

TOUCHING, BERTH = 0.3, 0.1  # radii
TURNING_BACK = 1.7  # radians
WEDGED_AFTER = 2.0  # moments


@step
def turned(vector: complex, angle: float) -> complex:
    """Returns `vector` turned to the right by `angle` radians."""
    return vector * complex(cos(angle), sin(angle))


@step
def bars(me: Agent, other: Agent) -> bool:
    """Whether `other` stands still and does not yield. One on `me`'s goal is gathered at, not circled."""
    return not other.yields and other.intent == 0 and not share_a_goal(me, other)


@step
def go_round(me: Agent, wish: complex, agents: Agents, seen: Seen) -> complex:
    """Returns `wish` turned past the end of any row in its way, keeping to one side until it is passed."""
    nearest, least, walls = 0j, inf, 0j
    for thing in seen:
        if thing.seat == WALL:
            walls += thing.towards if thing.gap < TOUCHING * me.radius else 0j
        elif bars(me, agents[thing.seat]) and thing.gap < least:
            nearest, least = thing.towards, thing.gap
    if nearest == 0 or wish == 0:
        me.side = me.turned_back = 0
        return wish
    if me.side == 0:
        right, left = (
            turn_clear(me, wish, 1.0, False, agents, seen),
            turn_clear(me, wish, -1.0, False, agents, seen),
        )
        me.side, me.turned_back = 1 if right <= left else -1, 0
    if me.left < me.turned_back - me.radius:
        me.turned_back = 0
    if me.turned_back:  # follow the row: the way may look clear only because the dead end is out of sight
        wish = nearest * length(wish)
    turn = turn_clear(me, wish, me.side, False, agents, seen)
    if turn == 0:
        me.side = 0
    elif turn > TURNING_BACK and not me.turned_back:
        me.turned_back = me.left
    detour = turned(wish, me.side * turn)
    meets_wall = dot(walls, unit(detour)) > 0.1 and dot(walls, nearest) < 0.5
    if meets_wall and least < TOUCHING * me.radius and me.waited > WEDGED_AFTER:
        me.side, me.waited = -me.side, 0
    return detour


@step
def turn_clear(me: Agent, wish: complex, side: float, of_heap: bool, agents: Agents, seen: Seen) -> float:
    """Returns the least turn to `side`, in radians, that clears those who stand, or the goal's heap."""
    turn, grew = 0.0, wish != 0
    while grew and turn < 2 * pi:
        grew = False
        for thing in seen:
            if thing.seat == WALL:
                continue
            other = agents[thing.seat]
            contact = me.radius + other.radius
            if of_heap:
                counts = thing.gap < me.radius and rests(other) and share_a_goal(me, other)
            else:
                until_met = thing.gap + contact * (1 - abs(dot(thing.towards, unit(wish))))
                counts = bars(me, other) and (turn > 0 or me.turned_back > 0 or until_met <= me.straight)
            if counts:
                half = asin(min((contact + BERTH * me.radius) / (contact + thing.gap + 1e-9), 1.0))
                bearing = side * atan2(cross(wish, thing.towards), dot(wish, thing.towards))
                beyond = (bearing + half - turn) % (2 * pi)
                if 1e-6 < beyond < 2 * half:
                    turn, grew = turn + beyond, True
    return min(turn, 2 * pi)
