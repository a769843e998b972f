"""The heading, for a game to draw an agent by. No rule depends on it."""

from math import atan2, pi

from ufo_evo.scenarios.crowd.mind import Mind
from ufo_evo.sim.kernel import step
from ufo_evo.sim.plane import length, scaled

COURSE_LAG = 1.0  # moments over which its velocity is averaged
TURNING = 0.5  # radii of travel in which it turns most of the way


@step
def turn_heading(me: Mind, dt: float) -> None:
    """Turns it towards its mean velocity, by the distance covered. So a shuffle barely turns it."""
    speed = max(me.top_speed, length(me.granted))
    share = dt * speed / (dt * speed + COURSE_LAG * me.radius)
    velocity: complex = me.granted
    me.course += scaled(velocity - me.course, share)
    if velocity != 0:
        covered = length(me.course) * dt
        turn = within_half_turn(atan2(me.course.imag, me.course.real) - me.heading)
        me.heading = within_half_turn(me.heading + turn * covered / (covered + TURNING * me.radius))


@step
def within_half_turn(angle: float) -> float:
    return (angle + pi) % (2 * pi) - pi
