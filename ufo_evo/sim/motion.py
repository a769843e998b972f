"""Steps that every scenario's physics shares."""

import numpy as np

from ufo_evo.network import Floats
from ufo_evo.sim.fleet import DISTANCE, TICKS, VELOCITY_CHANGE, Doubles
from ufo_evo.sim.kernel import inline, kernel


@inline
def clamp(value: np.float32, limit: np.float32) -> np.float32:
    """`value` kept within plus or minus `limit`. NaN, from a network that overflowed, becomes 0."""
    return min(max(value, -limit), limit) if value == value else np.float32(0)


@kernel
def travel(position: Floats, velocity: Floats, granted: Floats, tally: Doubles, dt: np.float32) -> None:
    """Fly one tick at the `granted` velocity (2, UFO), and count it."""
    count = position.shape[1]
    for i in range(count):
        vx, vy = granted[0, i], granted[1, i]
        dx, dy = vx - velocity[0, i], vy - velocity[1, i]
        tally[TICKS, i] += 1
        tally[DISTANCE, i] += np.sqrt(vx * vx + vy * vy) * dt
        tally[VELOCITY_CHANGE, i] += np.sqrt(dx * dx + dy * dy)
    for axis in range(2):
        for i in range(count):
            velocity[axis, i] = granted[axis, i]
            position[axis, i] += granted[axis, i] * dt


@kernel
def begin_life(tally: Doubles, past_tally: Doubles, velocity: Floats, wish: Floats, seat: int) -> None:
    for row in range(len(tally)):
        past_tally[row, seat] += tally[row, seat]
        tally[row, seat] = 0
    for axis in range(2):
        velocity[axis, seat] = wish[axis, seat] = 0
