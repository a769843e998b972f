"""What a UFO in classic senses, and how its network's outputs become a velocity. `export` translates this."""

from collections.abc import Sequence
from math import sqrt

from ufo_evo.network import NeuralNetwork
from ufo_evo.scenarios.classic.settings import ClassicSettings
from ufo_evo.scenarios.shared.steering import Neighbour, Outputs, Velocity, clip, run_network


def steer(
    x: float, y: float, vx: float, vy: float, width: float, height: float, neighbours: Sequence[Neighbour],
    brain: NeuralNetwork, s: ClassicSettings,
) -> Velocity:  # fmt: skip
    """The velocity (vx, vy) to fly in the next tick. Each neighbour is (x, y, vx, vy)."""
    asked = asked_velocity(sense_and_think(x, y, width, height, neighbours, brain, s), s)
    return Velocity(smoothed(vx, asked.x, s), smoothed(vy, asked.y, s))


def sense_and_think(
    x: float, y: float, width: float, height: float, neighbours: Sequence[Neighbour], brain: NeuralNetwork,
    s: ClassicSettings,
) -> Outputs:  # fmt: skip
    """Runs the network on the nearest neighbour and the four walls. What it does not sense is 0."""
    nearest = s.sight
    nearest_x = 0.0
    nearest_y = 0.0
    for other in neighbours:
        dx = other.x - x
        dy = other.y - y
        distance = sqrt(dx * dx + dy * dy)
        if distance < nearest:
            nearest = distance
            nearest_x = dx
            nearest_y = dy
    closeness = 1 - nearest / s.sight
    scale = 1 / nearest if nearest > 0 else 0.0
    if s.direction_gain > 0:  # so that it does not jump from 0 to 1 at the edge of sight
        scale *= s.direction_gain * closeness
    gain = s.wall_gain if nearest < s.sight or s.sense_walls_alone else 0.0
    left = gain * wall_closeness(x, width, s)
    right = gain * wall_closeness(width - x, width, s)
    top = gain * wall_closeness(y, height, s)
    bottom = gain * wall_closeness(height - y, height, s)
    return run_network(brain, nearest_x * scale, nearest_y * scale, closeness, left, right, top, bottom)


def wall_closeness(distance: float, extent: float, s: ClassicSettings) -> float:
    return max(1 - distance / (s.wall_sight if s.wall_sight > 0 else extent), 0)


def asked_velocity(outputs: Outputs, s: ClassicSettings) -> Velocity:
    """Returns px/s. The dead zone lets a UFO hold still, where a small bias would drift it into a wall."""
    strength = sqrt(outputs[0] * outputs[0] + outputs[1] * outputs[1])
    gain = max(s.output_gain - s.dead_zone / strength, 0) if strength > 0 else 0.0
    return Velocity(clip(outputs[0] * gain, s.max_speed), clip(outputs[1] * gain, s.max_speed))


def smoothed(velocity: float, asked: float, s: ClassicSettings) -> float:
    return s.smoothing * velocity + (1 - s.smoothing) * asked
