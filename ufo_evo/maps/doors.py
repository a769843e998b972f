"""Finds the parts of a map that agents of some width cannot reach, and the door that is too narrow."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
import scipy

from ufo_evo.maps.grid import Mask
from ufo_evo.maps.space import Space

NOOK = 4  # squares of an agent's width; a cut-off part that is no larger is ignored


class Door(NamedTuple):
    row: int
    column: int
    width: int


@lru_cache(maxsize=16)
def floor_cut_off(space: Space, tolerated_share: float) -> Mask | None:
    """The most open cells of the largest part that is behind narrow doors, if too much is.

    Nooks and sealed pockets do not count.
    """
    floor = Space(space.map, 1).joined_to(space.used)
    parts = scipy.ndimage.label(floor & ~space.under_used)[0]
    sizes = np.bincount(parts[parts > 0], minlength=1)
    if sizes[sizes > NOOK * space.width**2].sum() <= tolerated_share * floor.sum():
        return None
    depth = scipy.ndimage.distance_transform_cdt(np.pad(parts == sizes.argmax(), 1))[1:-1, 1:-1]
    return depth == depth.max()


def door_to(space: Space, target: Mask) -> Door | None:
    """The narrowest place on the widest way from the used floor to `target`. None if there is no way."""
    reached = space.under_used
    for width in range(space.width - 1, 0, -1):
        narrower = Space(space.map, width)
        further = narrower.under(narrower.joined_to(space.used))
        if (further & target).any():
            beyond = scipy.ndimage.binary_propagation(target & further & ~reached, mask=further & ~reached)
            row, column = np.argwhere(beyond & scipy.ndimage.binary_dilation(reached))[0]
            return Door(int(row), int(column), width)
        reached = further
    return None
