"""Points and vectors as complex numbers, x + yj. Multiplying by 1j turns one by 90 degrees to the right."""

from math import cos, radians, sin, sqrt
from typing import Annotated

import numpy as np

from ufo_evo.network import Floats
from ufo_evo.sim.kernel import kernel, step

Point = Annotated[complex, "exact"]
"""A vector that needs 64 bits, even in an export whose language has vectors of 32."""


@kernel
def vector(rows: Floats, slot: int) -> complex:
    """One column of an array such as `Fleet.position`."""
    return complex(np.float64(rows[0, slot]), np.float64(rows[1, slot]))


@step
def dot(a: complex, b: complex) -> float:
    return a.real * b.real + a.imag * b.imag


@step
def cross(a: complex, b: complex) -> float:
    """Positive if `b` points to the right of `a`, with y pointing down."""
    return a.real * b.imag - a.imag * b.real


@step
def length(a: complex) -> float:
    return sqrt(dot(a, a))


@step
def is_shorter(a: complex, limit: float) -> bool:
    return dot(a, a) < limit * limit


@step
def turned(a: complex, angle: float) -> complex:
    """Returns `a` turned to the right by `angle` radians."""
    along = cos(angle)
    across = sin(angle)
    return complex(a.real * along - a.imag * across, a.real * across + a.imag * along)


@step
def towards(degrees: float) -> complex:
    """Returns the unit vector that is turned from the x axis to the right by `degrees`."""
    return complex(cos(radians(degrees)), sin(radians(degrees)))


@step
def scaled(a: complex, factor: float) -> complex:
    """`a * factor`, which Numba would work out as a product of two complex numbers."""
    return complex(a.real * factor, a.imag * factor)


@step
def unit(a: complex) -> complex:
    """Returns `a` scaled to length 1, or 0 if it is 0."""
    factor = 1 / max(length(a), 1e-30)
    return scaled(a, factor)


@step
def shorten(a: complex, limit: float) -> complex:
    if dot(a, a) <= limit * limit:
        return a
    factor = limit / length(a)
    return scaled(a, factor)


@step
def nearest_on(start: complex, end: complex, point: complex) -> complex:
    """The point of a segment that is nearest to `point`."""
    line = end - start
    return start + scaled(line, min(max(dot(point - start, line) / max(dot(line, line), 1e-30), 0.0), 1.0))
