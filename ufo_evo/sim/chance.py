"""A random generator for each UFO (SplitMix64), so that what one draws never depends on the others."""

import numpy as np
from numpy.typing import NDArray

from ufo_evo.sim.kernel import kernel

Generators = NDArray[np.uint64]


@kernel
def draw_two(generators: Generators, slot: int) -> tuple[float, float]:
    """The next two numbers of `slot`'s generator, each uniform from 0 to 1."""
    generators[slot] += np.uint64(0x9E3779B97F4A7C15)
    bits = generators[slot]
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    bits ^= bits >> np.uint64(31)
    return (bits >> np.uint64(32)) / 2**32, (bits & np.uint64(0xFFFFFFFF)) / 2**32
