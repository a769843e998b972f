"""One tick of traffic, in plain code. kernels.py does the same faster, and the tests compare the two.

Every UFO flies to waypoints of its own. It gets the velocity that it asks for as fast as it can accelerate.
"""

from collections.abc import Sequence
from math import dist

import numpy as np

from ufo_evo.network import Floats, Topology
from ufo_evo.scenarios.shared.steering import neighbours_of
from ufo_evo.scenarios.traffic.brain import Gains, steer
from ufo_evo.scenarios.traffic.settings import TrafficSettings
from ufo_evo.sim.chance import draw_two
from ufo_evo.sim.fleet import COLLISION, SPENT, TIME_UP, WALL, Fleet, plain_travel
from ufo_evo.sim.neighbours import plain_neighbours

COUNTERS = ("deliveries", "contacts", "wall_contacts", "crowding")
DELIVERIES, CONTACTS, WALL_CONTACTS, CROWDING = range(3, 7)  # their rows, after the shared ones
TOUCHES_UFO, TOUCHES_WALL = 1, 2  # bits of `touching`


class TrafficFleet(Fleet):
    def __init__(self, size: int, topology: Topology, tick_rate: int, counter_names: Sequence[str]) -> None:
        super().__init__(size, topology, tick_rate, counter_names)
        self.waypoint = np.zeros((2, size), np.float32)
        self.origin = np.zeros((2, size), np.float32)  # the previous waypoint
        self.route = np.zeros(size, np.uint64)  # the state of the generator that draws the next waypoint
        self.touching = np.zeros(size, np.int8)


def tick(fleet: TrafficFleet, s: TrafficSettings) -> None:
    for slot in range(len(fleet)):
        move(fleet, slot, s)
        deliver(fleet, slot, s)
    for slot in range(len(fleet)):
        touch(fleet, slot, s)
        think(fleet, slot, s)
        if not s.frozen and slot < s.population:  # the player, in a slot after those, cannot die either
            drain(fleet, slot, s)


def move(fleet: TrafficFleet, slot: int, s: TrafficSettings) -> None:
    """Accelerates towards the wish, and adds the px gained towards the waypoint to the fitness."""
    velocity, asked = fleet.velocity[:, slot], shorten(fleet.wish[:, slot], s.max_speed)
    granted = velocity + shorten(asked - velocity, s.max_acceleration / s.tick_rate)
    heading = shorten(fleet.waypoint[:, slot] - fleet.position[:, slot], 1)
    fleet.fitness[slot] += granted @ heading / s.tick_rate
    plain_travel(fleet, slot, granted)


def deliver(fleet: TrafficFleet, slot: int, s: TrafficSettings) -> None:
    reached = fleet.waypoint[:, slot].copy()
    if dist(fleet.position[:, slot], reached) < s.reach:
        fleet.counters[DELIVERIES, slot] += 1
        if s.layout == "random":
            room = np.subtract(s.size, 2 * s.waypoint_margin)
            fleet.waypoint[:, slot] = s.waypoint_margin + room * draw_two(fleet.route, slot)
        else:
            fleet.waypoint[:, slot] = fleet.origin[:, slot]
        fleet.origin[:, slot] = reached


def touch(fleet: TrafficFleet, slot: int, s: TrafficSettings) -> None:
    """Counts a new contact, and crowding: how far the smallest gap is inside the safety margin, squared."""
    here, before = fleet.position[:, slot], fleet.touching[slot]
    near = plain_neighbours(fleet.position, slot, s.search_radius)
    gap = min((dist(here, fleet.position[:, other]) for other in near), default=np.inf) - 2 * s.radius
    wall_gap = s.wall_distances(here).min() - s.radius
    fleet.touching[slot] = TOUCHES_UFO * (gap < 0) + TOUCHES_WALL * (wall_gap < 0)
    if fleet.touching[slot] and not before:
        fleet.counters[CONTACTS, slot] += 1
    if wall_gap < 0 and not before & TOUCHES_WALL:
        fleet.counters[WALL_CONTACTS, slot] += 1
    fleet.counters[CROWDING, slot] += np.clip(1 - min(gap, wall_gap) / s.safety_margin, 0, 2) ** 2


def think(fleet: TrafficFleet, slot: int, s: TrafficSettings) -> None:
    me, neighbours = fleet[slot], neighbours_of(fleet, slot, s.sight)
    goal, gains = (fleet.waypoint.item(0, slot), fleet.waypoint.item(1, slot)), Gains(**me.brain.gains)
    fleet.wish[:, slot] = steer(*me.position, *me.velocity, *goal, *s.size, neighbours, me.brain, gains, s)


def shorten(vector: Floats, limit: float) -> Floats:
    return vector * limit / max(np.hypot(*vector), limit)


def drain(fleet: TrafficFleet, slot: int, s: TrafficSettings) -> None:
    touching = fleet.touching[slot]
    fleet.energy[slot] -= (s.ageing + (s.damage if touching else 0)) / s.tick_rate
    if fleet.energy[slot] < SPENT:
        fleet.outcome[slot] = WALL if touching & TOUCHES_WALL else COLLISION if touching else TIME_UP
