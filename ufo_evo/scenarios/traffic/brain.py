"""Traffic's brain, in plain code: one small network, run once for each neighbour, whose pushes are added up.

    acceleration = max_acceleration x (pull x waypoint direction - drag x velocity / max_speed + pushes)

Asking for a change of velocity, rather than for a velocity, is what makes its flight smooth.
`export` translates this. kernels.py does the same faster, and the tests compare the two.
"""

from collections.abc import Sequence
from math import sqrt
from typing import NamedTuple

from ufo_evo.network import NeuralNetwork
from ufo_evo.scenarios.shared.steering import Neighbour, Velocity, run_network
from ufo_evo.scenarios.traffic.settings import TrafficSettings

INPUTS = (
    "closeness", "tightness", "my speed along", "my speed across", "its speed along", "its speed across",
    "waypoint along", "waypoint across", "threat", "threat side",
)  # fmt: skip
OUTPUTS = ("push along", "push across")
GAINS = {"pull": 1, "drag": 1}  # with these values and no pushes, it flies straight at the waypoint

TIGHT = 0.1  # the gap, in radii, at which the tightness input is half of its maximum
LANE = 1.2  # a path that misses by more than this times the contact distance is no threat
WALL_DEPTH = 0.5  # radii behind a wall at which the still agent that stands in for it has its centre
TINY = 1e-3


class Gains(NamedTuple):
    pull: float
    drag: float


def steer(
    x: float, y: float, vx: float, vy: float, goal_x: float, goal_y: float, width: float, height: float,
    neighbours: Sequence[Neighbour], brain: NeuralNetwork, gains: Gains, s: TrafficSettings,
) -> Velocity:  # fmt: skip
    """Returns the velocity (vx, vy) to ask for. Each neighbour is (x, y, vx, vy)."""
    distance = max(length(goal_x - x, goal_y - y), s.reach)
    goal = Velocity((goal_x - x) / distance, (goal_y - y) / distance)
    mine = Velocity(vx / s.max_speed, vy / s.max_speed)
    total = Velocity(gains.pull * goal.x - gains.drag * mine.x, gains.pull * goal.y - gains.drag * mine.y)
    for other in neighbours:
        its = Velocity(other.vx / s.max_speed, other.vy / s.max_speed)
        total = with_push(total, other.x - x, other.y - y, mine, its, goal, brain, s)

    # A wall counts as a still agent, sunk into it.
    still = Velocity(0, 0)
    depth = WALL_DEPTH * s.radius
    total = with_push(total, -max(x + depth, 1), 0, mine, still, goal, brain, s)
    total = with_push(total, 0, -max(y + depth, 1), mine, still, goal, brain, s)
    total = with_push(total, max(width - x + depth, 1), 0, mine, still, goal, brain, s)
    total = with_push(total, 0, max(height - y + depth, 1), mine, still, goal, brain, s)

    change = s.max_acceleration / s.tick_rate
    wish = Velocity(vx + total.x * change, vy + total.y * change)
    scale = s.max_speed / max(length(wish.x, wish.y), s.max_speed)
    return Velocity(wish.x * scale, wish.y * scale)


def with_push(
    total: Velocity, dx: float, dy: float, mine: Velocity, its: Velocity, goal: Velocity,
    brain: NeuralNetwork, s: TrafficSettings,
) -> Velocity:  # fmt: skip
    """Returns `total` plus the push from a neighbour at offset (dx, dy), if that is in sight."""
    if not dx * dx + dy * dy < s.sight * s.sight:
        return total
    distance = max(length(dx, dy), TINY)
    # The network works along and across the line to the neighbour, so it holds in every direction.
    ux = dx / distance
    uy = dy / distance
    mine = in_frame(mine, ux, uy)
    its = in_frame(its, ux, uy)
    goal = in_frame(goal, ux, uy)
    contact = 2 * s.radius
    tight = TIGHT * s.radius
    closeness = (s.sight - distance) / contact
    tightness = 2 * tight / (max(distance - contact, 0) + tight)
    closing = mine.x - its.x
    passing = mine.y - its.y
    # How far apart the two will pass if neither steers, where 1 is just clear.
    miss = distance * passing / ((length(closing, passing) + TINY) * LANE * contact)
    threat = max(closing, 0) * max(1 - miss * miss, 0)
    side = threat * miss / (abs(miss) + TIGHT)
    push = run_network(
        brain, closeness, tightness, mine.x, mine.y, its.x, its.y, goal.x, goal.y, threat, side
    )
    along = closeness * push[0]  # so that a neighbour fades in
    across = closeness * push[1]
    return Velocity(total.x + along * ux - across * uy, total.y + along * uy + across * ux)


def in_frame(vector: Velocity, ux: float, uy: float) -> Velocity:
    """Returns the parts of `vector` along and across the unit vector (ux, uy)."""
    return Velocity(vector.x * ux + vector.y * uy, vector.y * ux - vector.x * uy)


def length(x: float, y: float) -> float:
    return sqrt(x * x + y * y)
