"""What a brain of instincts does with the things in sight, in plain NumPy.

Each instinct sees a thing in a frame that points at it, mirrored so that the thing crosses to the right. So
what it learns on one side holds on every side. instinct_kernels.py does the same faster, and exports copy it.
"""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ufo_evo.network import Floats
from ufo_evo.scenarios.own.declarations import Instinct
from ufo_evo.sim.fleet import Doubles

INPUTS = ("closeness", "its speed along", "its speed across", "need")
OUTPUTS = ("push along", "push across")
# Mutation changes all weights by similar amounts, so these gains set how much each input and push matters.
CLOSENESS_GAIN, NEED_GAIN, FADING_GAIN, STEADY_GAIN = 2.0, 1.5, 3.0, 0.5
# A UFO's senses are its own velocity, and then these columns for each thing that its instincts can attend to.
DX, DY, VX, VY, GAP, NEED = range(6)
OWN_COLUMNS, THING_COLUMNS = 2, 6
UNSEEN = 1e9  # the gap to a thing that is not in sight

Vectors = NDArray[np.complex128]


class Sight(NamedTuple):
    """Things of one kind, as UFOs sense them. Vectors are complex numbers, x + yj, and all shapes agree."""

    offset: Vectors
    """From the UFO's centre to the thing's, px."""
    velocity: Vectors
    """The thing's, px/s."""
    gap: Doubles
    """Between their edges, px. It is huge if there is no such thing in sight."""
    need: Doubles
    own_velocity: Vectors


def sights_in(senses: Doubles, instincts: Mapping[str, Instinct]) -> dict[str, Sight]:
    """Splits `senses` (UFO, column) by kind. Each array is (UFO, the instinct's number), nearest first."""
    vectors, sights, first = senses.view(complex), {}, 0
    things = vectors[:, 1:].reshape(len(senses), -1, THING_COLUMNS // 2)
    for kind, instinct in instincts.items():
        offset, velocity, rest = things[:, first : first + instinct.number].transpose(2, 0, 1)
        sights[kind] = Sight(offset, velocity, rest.real, rest.imag, vectors[:, :1])
        first += instinct.number
    return sights


def inputs_of(instinct: Instinct, sight: Sight, speed: float) -> tuple[Doubles, Vectors, Doubles]:
    """Returns the network's inputs (..., input), the direction to each thing, and -1 if it is mirrored."""
    towards = sight.offset / np.maximum(abs(sight.offset), 1e-9)
    passing = (sight.velocity if instinct.moves else sight.velocity - sight.own_velocity) / speed
    passing = passing * towards.conj()
    closeness = np.clip(1 - sight.gap / instinct.sight, 0, 1)
    inputs = CLOSENESS_GAIN * closeness, passing.real, abs(passing.imag), NEED_GAIN * sight.need
    return np.stack(np.broadcast_arrays(*inputs), axis=-1), towards, np.where(passing.imag < 0, -1.0, 1.0)


def pushes(network: Callable[[ArrayLike], Floats], instinct: Instinct, sight: Sight, speed: float) -> Vectors:
    """The push from each thing, as a share of the top speed. `network` is the instinct's own."""
    inputs, towards, side = inputs_of(instinct, sight, speed)
    closeness = inputs[..., 0] / CLOSENESS_GAIN
    weight = FADING_GAIN * closeness**3 if instinct.fades else STEADY_GAIN * (closeness > 0)
    along, across = np.moveaxis(network(inputs), -1, 0)
    return weight * (along + 1j * side * across) * towards


def cut_to_one(push: ArrayLike) -> Vectors:
    """The sum of a brain's pushes is cut to the top speed."""
    return np.divide(push, np.maximum(np.abs(push), 1))
