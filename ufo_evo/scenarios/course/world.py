"""A fleet of craft on a track, which may be redrawn under them."""

from cmath import rect
from math import pi, radians, sqrt

import numpy as np

from ufo_evo.network import Floats
from ufo_evo.scenarios.course import tick
from ufo_evo.scenarios.course.kernels import Craft, Rules, run_ticks, steer
from ufo_evo.scenarios.course.settings import CourseSettings
from ufo_evo.scenarios.course.tick import CRASHED, DEAD_END, DRIVING, FINISHED, IDLE, CourseFleet
from ufo_evo.scenarios.course.track import route_left
from ufo_evo.scenarios.world import World
from ufo_evo.settings import Settings
from ufo_evo.sim.fleet import TICKS, Fleet
from ufo_evo.sim.plane import vector

ASKEW = 20  # degrees to either side of the route, for a varied start


class CourseWorld(World):
    settings: CourseSettings
    fleet: CourseFleet
    fleet_class = CourseFleet
    inputs, outputs, tallies = tick.INPUTS, tick.OUTPUTS, tick.TALLIES
    generational = ends_one_by_one = True

    def configure(self, settings: Settings) -> None:
        s = self.settings = CourseSettings.of(settings)
        self.track, self.rules = s.track, Rules.of(s)
        self.size = self.track.grid.size(s.cell_side)

    def use(self, fleet: Fleet) -> None:
        super().use(fleet)
        self.craft = Craft(self.fleet.heading, self.fleet.state, self.fleet.milestone, self.fleet.trail)

    def place(self, seat: int) -> None:
        fleet, start, heading = self.fleet, self.track.start, self.track.heading
        if self.settings.varied_starts:
            away, angle, askew = self.rng.random(3).tolist()
            start += rect(sqrt(away) * self.track.leeway, 2 * pi * angle)
            heading += ASKEW * (2 * askew - 1)
        fleet.position[:, seat], fleet.heading[seat] = (start.real, start.imag), heading
        fleet.state[seat], fleet.fitness[seat], fleet.milestone[:, seat] = DRIVING, 0, (self.track.length, 0)

    def advance(self, ticks: int) -> int:
        return run_ticks(ticks, self.bodies, self.craft, self.lives, self.brains, self.rules)

    def observe(self) -> None:
        """Senses and thinks for every craft, even an ended one, so that its last inputs can be shown."""
        all_driving = self.craft._replace(state=np.zeros_like(self.fleet.state))
        steer(self.bodies, all_driving, self.brains, self.rules)

    @property
    def slice_ticks(self) -> int:
        """A tenth of the usual, since whiskers cost more than a small brain does."""
        return max(super().slice_ticks // 10, 1)

    @property
    def has_living(self) -> bool:
        return DRIVING in self.fleet.state

    def end_lives(self) -> None:
        self.fleet.fate[:] = np.take(tick.FATES, self.fleet.state)

    def wished_velocity(self, seat: int) -> Floats:
        """Returns the velocity that the present turn would give it in a tenth of a second."""
        s, (turn, throttle) = self.settings, self.fleet.wish[:, seat].tolist()
        heading = self.fleet.heading[seat] + s.turn * turn * s.tick_rate / 10
        velocity = rect((throttle + 1) / 2 * s.step * s.tick_rate, -radians(heading))
        return np.array([velocity.real, velocity.imag], np.float32)

    def redrawn(self) -> str | None:
        """Rescores each craft by its place on the new route, and crashes any that a new wall hits."""
        fleet, track, s = self.fleet, self.track, self.settings
        state, tally = fleet.state, fleet.tally
        places = [vector(fleet.position, seat) for seat in range(len(fleet))]
        left = np.array([route_left(track.route, place) for place in places])
        is_hit = (state == DRIVING) & [not track.has_room(place, s.radius) for place in places]
        state[is_hit], tally[tick.CRASHES, is_hit] = CRASHED, 1
        has_arrived = (state == (DEAD_END if track.is_cut_off else FINISHED)) & (left == 0)
        is_undone = np.isin(state, (FINISHED, DEAD_END)) & ~has_arrived
        state[is_undone] = IDLE
        tally[tick.FINISHES, is_undone] = tally[tick.FINISH_SECONDS, is_undone] = 0
        tally[tick.ROUTE] = (1 - left / track.length).clip(0)
        pace = np.minimum(track.length / (tally[TICKS].clip(1) * s.step), 1)
        fleet.fitness[:] = 100 * (tally[tick.ROUTE] + has_arrived * pace)
        fleet.milestone[:] = left, tally[TICKS]
        self.observe()
        return f"The new wall wrecked {is_hit.sum():,} craft." if is_hit.any() else None

    def map_trouble(self) -> str | None:
        if self.track.is_cut_off:
            return "The finish is cut off, so the craft drive as far as they can."
        return None
