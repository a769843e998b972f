"""Steps that every scenario's physics shares."""

import numpy as np

from ufo_evo.network import Floats
from ufo_evo.sim.fleet import DISTANCE, TICKS, VELOCITY_CHANGE, Doubles, Fleet
from ufo_evo.sim.kernel import entry, kernel, step

HUGE = np.float32(1e15)  # its square still fits a float32


@step
def clamp(value: np.float32, limit: np.float32) -> np.float32:
    """`value` kept within plus or minus `limit`. NaN, from a network that overflowed, becomes 0."""
    return min(max(value, -limit), limit) if value == value else np.float32(0)


@step
def cut_to_length(x: np.float32, y: np.float32, limit: np.float32) -> tuple[np.float32, np.float32]:
    scale = limit / max(np.sqrt(x * x + y * y), limit)
    return x * scale, y * scale


def plain_travel(fleet: Fleet, slot: int, granted: Floats) -> None:
    """Does what `travel` does, for one UFO and in plain code."""
    dt = 1 / fleet.tick_rate
    fleet.counters[TICKS, slot] += 1
    fleet.counters[DISTANCE, slot] += np.hypot(*granted) * dt
    fleet.counters[VELOCITY_CHANGE, slot] += np.hypot(*(granted - fleet.velocity[:, slot]))
    fleet.velocity[:, slot] = granted
    fleet.position[:, slot] += granted * dt


@kernel
def travel(position: Floats, velocity: Floats, granted: Floats, counters: Doubles, dt: np.float32) -> None:
    """Fly one tick at the `granted` velocity (2, UFO), and count it."""
    count = position.shape[1]
    for i in range(count):
        vx, vy = granted[0, i], granted[1, i]
        dx, dy = vx - velocity[0, i], vy - velocity[1, i]
        counters[TICKS, i] += 1
        counters[DISTANCE, i] += np.sqrt(vx * vx + vy * vy) * dt
        counters[VELOCITY_CHANGE, i] += np.sqrt(dx * dx + dy * dy)
    for axis in range(2):
        for i in range(count):
            velocity[axis, i] = granted[axis, i]
            position[axis, i] += granted[axis, i] * dt


@entry
def begin_life(counters: Doubles, past_counters: Doubles, velocity: Floats, wish: Floats, slot: int) -> None:
    for row in range(len(counters)):
        past_counters[row, slot] += counters[row, slot]
        counters[row, slot] = 0
    for axis in range(2):
        velocity[axis, slot] = wish[axis, slot] = 0
