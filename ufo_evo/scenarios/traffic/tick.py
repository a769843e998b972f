"""One tick of traffic, in plain code. kernels.py runs the same fast, and the tests hold it to this.

Every UFO flies to waypoints of its own. It gets the velocity that it asks for as fast as it can accelerate.
"""

from math import dist

import numpy as np

from ufo_evo.network import Floats
from ufo_evo.scenarios.steering import neighbours_of
from ufo_evo.scenarios.traffic.brain import Gains, steer
from ufo_evo.scenarios.traffic.fleet import TrafficFleet
from ufo_evo.scenarios.traffic.settings import TrafficSettings
from ufo_evo.sim.chance import draw_two
from ufo_evo.sim.fleet import COLLISION, SPENT, TIME_UP, WALL
from ufo_evo.sim.motion import plain_travel
from ufo_evo.sim.neighbours import plain_neighbours

TALLIES = ("deliveries", "contacts", "wall_contacts", "crowding")
DELIVERIES, CONTACTS, WALL_CONTACTS, CROWDING = range(3, 7)  # their rows, after the shared ones
TOUCHES_UFO, TOUCHES_WALL = 1, 2  # bits of `touching`


def tick(fleet: TrafficFleet, s: TrafficSettings) -> None:
    for seat in range(len(fleet)):
        move(fleet, seat, s)
        deliver(fleet, seat, s)
    for seat in range(len(fleet)):
        touch(fleet, seat, s)
        think(fleet, seat, s)
        if not s.frozen and seat < s.population:  # the player, in a seat after those, cannot die either
            drain(fleet, seat, s)


def move(fleet: TrafficFleet, seat: int, s: TrafficSettings) -> None:
    """Accelerates towards the wish, and adds the px gained towards the waypoint to the fitness."""
    velocity, asked = fleet.velocity[:, seat], shorten(fleet.wish[:, seat], s.max_speed)
    granted = velocity + shorten(asked - velocity, s.max_acceleration / s.tick_rate)
    heading = shorten(fleet.waypoint[:, seat] - fleet.position[:, seat], 1)
    fleet.fitness[seat] += granted @ heading / s.tick_rate
    plain_travel(fleet, seat, granted)


def deliver(fleet: TrafficFleet, seat: int, s: TrafficSettings) -> None:
    reached = fleet.waypoint[:, seat].copy()
    if dist(fleet.position[:, seat], reached) < s.reach:
        fleet.tally[DELIVERIES, seat] += 1
        if s.layout == "random":
            room = np.subtract(s.size, 2 * s.waypoint_margin)
            fleet.waypoint[:, seat] = s.waypoint_margin + room * draw_two(fleet.route, seat)
        else:
            fleet.waypoint[:, seat] = fleet.origin[:, seat]
        fleet.origin[:, seat] = reached


def touch(fleet: TrafficFleet, seat: int, s: TrafficSettings) -> None:
    """Count a new contact, and crowding: how far the smallest gap is inside the safety margin, squared."""
    here, before = fleet.position[:, seat], fleet.touching[seat]
    near = plain_neighbours(fleet.position, seat, s.search_radius)
    gap = min((dist(here, fleet.position[:, other]) for other in near), default=np.inf) - 2 * s.radius
    wall_gap = s.wall_distances(here).min() - s.radius
    fleet.touching[seat] = TOUCHES_UFO * (gap < 0) + TOUCHES_WALL * (wall_gap < 0)
    if fleet.touching[seat] and not before:
        fleet.tally[CONTACTS, seat] += 1
    if wall_gap < 0 and not before & TOUCHES_WALL:
        fleet.tally[WALL_CONTACTS, seat] += 1
    fleet.tally[CROWDING, seat] += np.clip(1 - min(gap, wall_gap) / s.safety_margin, 0, 2) ** 2


def think(fleet: TrafficFleet, seat: int, s: TrafficSettings) -> None:
    me, neighbours = fleet[seat], neighbours_of(fleet, seat, s.sight)
    goal, gains = (fleet.waypoint.item(0, seat), fleet.waypoint.item(1, seat)), Gains(**me.brain.gains)
    fleet.wish[:, seat] = steer(*me.position, *me.velocity, *goal, *s.size, neighbours, me.brain, gains, s)


def shorten(vector: Floats, limit: float) -> Floats:
    return vector * limit / max(np.hypot(*vector), limit)


def drain(fleet: TrafficFleet, seat: int, s: TrafficSettings) -> None:
    touching = fleet.touching[seat]
    fleet.energy[seat] -= (s.ageing + (s.damage if touching else 0)) / s.tick_rate
    if fleet.energy[seat] < SPENT:
        fleet.fate[seat] = WALL if touching & TOUCHES_WALL else COLLISION if touching else TIME_UP
