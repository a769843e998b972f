"""Types and helpers for each scenario's `steer`, which `export` translates with all that it calls."""

from typing import Annotated, Any, NamedTuple

from numpy.typing import NDArray

from ufo_evo.network import NeuralNetwork
from ufo_evo.sim.fleet import Fleet
from ufo_evo.sim.neighbours import plain_neighbours

Outputs = Annotated[NDArray[Any], float]


class Velocity(NamedTuple):
    x: float
    y: float


class Neighbour(NamedTuple):
    x: float
    y: float
    vx: float
    vy: float


def neighbours_of(fleet: Fleet, slot: int, sight: float) -> list[Neighbour]:
    others = (fleet[other] for other in plain_neighbours(fleet.position, slot, sight))
    return [Neighbour(*other.position, *other.velocity) for other in others]


def run_network(brain: NeuralNetwork, *inputs: float) -> Outputs:
    """An export has its own version of this function, with the weights in a table."""
    return brain(inputs)


def clip(value: float, limit: float) -> float:
    return min(max(value, -limit), limit)
