"""Seek's sensing and output, in the plain code that `export` translates."""

from math import atan2, pi

from ufo_evo.network import NeuralNetwork
from ufo_evo.scenarios.seek.settings import SeekSettings
from ufo_evo.scenarios.shared.steering import clip, run_network


def steer(
    x: float,
    y: float,
    heading: float,
    target_x: float,
    target_y: float,
    brain: NeuralNetwork,
    s: SeekSettings,
) -> float:
    """The degrees to turn in this tick."""
    return s.turn * turn_share(x, y, heading, target_x, target_y, brain)


def turn_share(
    x: float, y: float, heading: float, target_x: float, target_y: float, brain: NeuralNetwork
) -> float:
    """The share of the sharpest turn to make, from -1 to 1."""
    bearing = atan2(y - target_y, target_x - x) * 180 / pi
    off_target = (heading - bearing + 180) % 360 - 180
    return clip(run_network(brain, off_target)[0], 1)
