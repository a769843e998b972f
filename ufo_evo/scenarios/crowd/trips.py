"""Trips: where an agent is going, and the velocity that its route asks for."""

from ufo_evo.maps.routes import GOAL, NO_AIM, centre, next_cell, take_aim
from ufo_evo.network import Floats
from ufo_evo.scenarios.crowd.agents import DELIVERIES, PROGRESS, STAY, STUCK, TRAVELLING, VISIT, Agent
from ufo_evo.scenarios.crowd.mind import Mind
from ufo_evo.scenarios.crowd.scene import Ground
from ufo_evo.sim.chance import Generators, draw_two
from ufo_evo.sim.fleet import Doubles
from ufo_evo.sim.kernel import kernel, step
from ufo_evo.sim.plane import dot, length, unit, vector
from ufo_evo.sim.walls import way_is_clear

REACH = 1.5  # radii from the goal within which it has arrived
HOME = 0.15  # radii from the goal within which it stops
EASE = 2.0  # radii from the goal within which it slows down
LOOK_EVERY = 1.0  # radii of travel, after which it chooses its next cell again
RETHINK_EVERY = 10.0  # moments of getting nowhere, after which it forgets that cell and chooses afresh
STUCK_AFTER, LEAST_GAIN = 100.0, 2.0  # stuck: gaining under LEAST_GAIN radii in STUCK_AFTER moments


@step
def restart_waiting(me: Mind) -> None:
    me.moved = 0j
    me.lead = 0.0
    me.waited = 0.0


@step
def begin_trip(me: Mind) -> None:
    """Forgets the last trip, and the seniority that came with it."""
    restart_waiting(me)
    me.age = 0.0
    me.insisting = 0.0
    me.settled = 0.0
    me.circled = 0.0
    me.heap = 0.0


@step
def arrival_speed(me: Mind) -> float:
    """Returns the speed to prefer if it is to stop at its goal."""
    if me.left < HOME * me.radius:
        return 0.0
    return me.top_speed * min(me.left / (EASE * me.radius), 1.0)


@kernel
def set_out(slot: int, me: Agent, generators: Generators, ground: Ground) -> None:
    """Begins a trip to a random goal, at a different destination from the last."""
    _, routes, slack = ground
    (which, spot), (x, y), count = draw_two(generators, slot), draw_two(generators, slot), len(routes.fields)
    if me.destination == GOAL:
        me.destination = int(which * count)
    else:
        me.destination = (me.destination + 1 + int(which * (count - 1))) % count
    first, last = routes.starts[me.destination], routes.starts[me.destination + 1]
    me.goal = (
        centre(routes, routes.spots[first + int(spot * (last - first))])
        + complex(2 * x - 1, 2 * y - 1) * slack
    )
    me.aim, me.next_look = NO_AIM, 0
    begin_trip(me)


@kernel
def follow_target(me: Agent, position: Floats) -> None:
    if me.target > 0:
        me.goal = vector(position, me.target - 1)


@kernel
def follow_route(
    slot: int, me: Agent, here: complex, generators: Generators, ground: Ground, counters: Doubles
) -> None:
    """Counts a delivery on arrival, chooses the next cell to head for when due, and sets `preferred`."""
    walls, routes, _ = ground
    if me.errand != STAY and (length(me.goal - here) < REACH * me.radius or me.settled):
        counters[DELIVERIES, slot] += 1
        if me.errand == VISIT or len(routes.fields) < 2:
            me.errand = STAY
        else:
            set_out(slot, me, generators, ground)
    if me.next_look <= 0 or (me.aim >= 0 and length(centre(routes, me.aim) - here) < me.radius / 2):
        me.next_look = LOOK_EVERY
        me.aim = take_aim(routes, walls, me.destination, me.aim, here, me.goal, me.radius)
        if me.aim != GOAL and next_cell(routes, me.destination, me.aim) == me.aim:
            if not way_is_clear(walls, centre(routes, me.aim), me.goal, me.radius):
                me.goal, me.aim = centre(routes, me.aim), GOAL  # this part of the station will do
            elif length(centre(routes, me.aim) - here) < me.radius:
                me.aim = GOAL
        if me.destination == GOAL and me.errand == STAY and not way_is_clear(walls, here, me.goal, 0.0):
            me.goal = here  # it was pushed round a corner and has no route back, so it stays here
    way = (me.goal if me.aim == GOAL else centre(routes, me.aim)) - here
    me.left, me.straight = length(me.goal - here), length(way)
    me.preferred = (arrival_speed(me) if me.errand == STAY else me.top_speed) * unit(way)


@kernel
def count_progress(slot: int, me: Agent, dt: float, counters: Doubles) -> float:
    """Returns the px gained along the route. PROGRESS counts the same in seconds at top speed."""
    me.next_look -= max(length(me.granted), length(me.desired)) * dt / me.radius
    if me.errand == STAY:
        return 0.0
    gain, moments = dot(me.granted, unit(me.preferred)) * dt, dt * me.top_speed / me.radius
    counters[PROGRESS, slot] += gain / me.top_speed
    counters[TRAVELLING, slot] += dt
    counters[STUCK, slot] += me.idled < STUCK_AFTER <= me.idled + moments
    if me.idled % RETHINK_EVERY + moments > RETHINK_EVERY:
        me.aim, me.next_look = NO_AIM, 0
    me.gained += gain / me.radius
    me.idled += moments
    if me.gained > LEAST_GAIN:
        me.gained = me.idled = 0
    return gain
