"""Course's sensing and output, in the plain code that `export` translates."""

from typing import NamedTuple

from ufo_evo.network import NeuralNetwork
from ufo_evo.scenarios.course.settings import CourseSettings
from ufo_evo.scenarios.shared.steering import Outputs, clip, run_network


class Move(NamedTuple):
    turn: float
    speed: float


def steer(
    left: float, front_left: float, front_right: float, right: float, speed: float, brain: NeuralNetwork,
    s: CourseSettings,
) -> Move:  # fmt: skip
    """The degrees to turn in this tick, and the pixels to move: (turn, speed)."""
    outputs = controls(left, front_left, front_right, right, speed, brain, s)
    return move_for(outputs[0], outputs[1], s)


def controls(
    left: float, front_left: float, front_right: float, right: float, speed: float, brain: NeuralNetwork,
    s: CourseSettings,
) -> Outputs:  # fmt: skip
    """The network's turn and throttle. It senses each whisker as a share of its reach."""
    return run_network(
        brain,
        min(left / s.side_reach, 1),
        min(front_left / s.front_reach, 1),
        min(front_right / s.front_reach, 1),
        min(right / s.side_reach, 1),
        speed / s.step,
    )


def move_for(turn: float, throttle: float, s: CourseSettings) -> Move:
    return Move(s.turn * clip(turn, 1), s.step * (clip(throttle, 1) + 1) / 2)
