"""Points and vectors as complex numbers, x + yj. Multiplying by 1j turns one a quarter to the right."""

from math import sqrt

import numpy as np

from ufo_evo.network import Floats
from ufo_evo.sim.kernel import kernel, step


@kernel
def vector(rows: Floats, seat: int) -> complex:
    """One column of an array such as `Fleet.position`."""
    return complex(np.float64(rows[0, seat]), np.float64(rows[1, seat]))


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
def scaled(a: complex, factor: float) -> complex:
    """`a * factor`, which Numba would work out as a product of two complex numbers."""
    return complex(a.real * factor, a.imag * factor)


@step
def unit(a: complex) -> complex:
    """Returns `a` scaled to length 1, or 0 if it is 0."""
    return scaled(a, 1 / max(length(a), 1e-30))


@step
def shorten(a: complex, limit: float) -> complex:
    return a if dot(a, a) <= limit * limit else scaled(a, limit / length(a))


@step
def nearest_on(start: complex, end: complex, point: complex) -> complex:
    """The point of a segment that is nearest to `point`."""
    line = end - start
    return start + scaled(line, min(max(dot(point - start, line) / max(dot(line, line), 1e-30), 0.0), 1.0))
