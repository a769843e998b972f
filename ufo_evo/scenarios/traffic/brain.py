"""Traffic's brain, in plain code: one small network, run once for each neighbour, whose pushes are added up.

    acceleration = max_acceleration x (pull x waypoint direction - drag x velocity / max_speed + pushes)

Asking for a change of velocity, rather than for a velocity, is what makes its flight smooth.
brain_kernels.py runs the same fast, and the tests hold it to this.
"""

import numpy as np

from ufo_evo.network import Floats
from ufo_evo.scenarios.traffic.fleet import TrafficFleet
from ufo_evo.scenarios.traffic.settings import TrafficSettings
from ufo_evo.sim.neighbours import plain_neighbours

INPUTS = (
    "closeness", "tightness", "my speed along", "my speed across", "its speed along", "its speed across",
    "waypoint along", "waypoint across", "threat", "threat side",
)  # fmt: skip
OUTPUTS = ("push along", "push across")
GAINS = {"pull": 1, "drag": 1}  # with these values and no pushes, it flies straight at the waypoint

TIGHT = np.float32(0.1)  # of the radius: the gap at which tightness is half its highest
LANE = np.float32(1.2)  # of the contact distance: a path that misses by more is no threat
WALL_DEPTH = np.float32(0.5)  # of the radius: how far behind a wall its stand-in has its centre
TINY = np.float32(1e-3)
TO_WALLS = np.array([(-1, 0), (1, 0), (0, -1), (0, 1)], np.float32)


def steer(fleet: TrafficFleet, seat: int, s: TrafficSettings) -> None:
    brain, velocity = fleet[seat].brain, fleet.velocity[:, seat]
    goal = shorten((fleet.waypoint[:, seat] - fleet.position[:, seat]) / s.reach, 1)
    total = brain.gains["pull"] * goal - brain.gains["drag"] * velocity / s.max_speed
    for offset, its_velocity in in_sight(fleet, seat, s):
        distance = float(max(np.hypot(*offset), TINY))
        # The network works along and across the line to the neighbour, so it holds in every direction.
        x, y = offset / distance
        frame = np.array([(x, y), (-y, x)])
        mine, its = frame @ velocity / s.max_speed, frame @ its_velocity / s.max_speed
        inputs = sense(distance, mine, its, frame @ goal, s)
        total += inputs[0] * brain(inputs) @ frame  # scaled by closeness, so that a neighbour fades in
    fleet.wish[:, seat] = shorten(velocity + total * s.max_acceleration / s.tick_rate, s.max_speed)


def in_sight(fleet: TrafficFleet, seat: int, s: TrafficSettings) -> list[tuple[Floats, Floats]]:
    """Returns each neighbour's offset and velocity. A wall counts as a still UFO, sunk into it."""
    here, near = fleet.position[:, seat], plain_neighbours(fleet.position, seat, s.sight)
    ufos = [(fleet.position[:, other] - here, fleet.velocity[:, other]) for other in near]
    walls = zip(np.maximum(s.wall_distances(here) + WALL_DEPTH * s.radius, 1), TO_WALLS, strict=True)
    return ufos + [(away * direction, 0 * direction) for away, direction in walls if away < s.sight]


def sense(distance: float, mine: Floats, its: Floats, goal: Floats, s: TrafficSettings) -> Floats:
    """The values of INPUTS for one neighbour. The vectors are (along, across)."""
    contact, tight = 2 * s.radius, TIGHT * s.radius
    closeness = (s.sight - distance) / contact
    tightness = 2 * tight / (max(distance - contact, 0) + tight)
    closing, passing = mine - its
    # How far apart the two will pass if neither steers, where 1 is just clear.
    miss = distance * passing / ((np.hypot(closing, passing) + TINY) * LANE * contact)
    threat = max(closing, 0) * max(1 - miss**2, 0)
    side = threat * miss / (abs(miss) + TIGHT)
    return np.array([closeness, tightness, *mine, *its, *goal, threat, side], np.float32)


def shorten(vector: Floats, limit: float) -> Floats:
    return vector * limit / max(np.hypot(*vector), limit)
