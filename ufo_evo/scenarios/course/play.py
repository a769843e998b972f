"""Course in Play: the player drives beside a brain's craft."""

from cmath import phase
from collections.abc import Mapping
from math import degrees

import numpy as np
from numpy.random import Generator

from ufo_evo.analysis.tournament import fair_settings
from ufo_evo.scenarios.course.tick import CRASHED, DRIVING, ROUTE
from ufo_evo.scenarios.course.world import Course
from ufo_evo.settings import Settings
from ufo_evo.sim.fleet import Doubles
from ufo_evo.store.brain import Brain
from ufo_evo.ui.player import Controls, Round
from ufo_evo.world.pilots import Pilot

KEY_TURN = 200  # degrees a second, at most: a brain can turn faster than fingers can follow
COASTING = -0.2  # the throttle with no key down
FULL_THROTTLE_AT = 20  # radii between the craft and the pointer
LONGEST_DRIVE = 55  # seconds
PAR, EASIEST_PAR = 1.3, 3  # The time to beat is 1.3 x the rival's, but at most 3 x the quickest possible.
LEAST_SLACK = 1.7  # The track is cut short unless a round lasts this many times the quickest possible time.
RIVAL, PLAYER = 0, 1  # slots


class CourseControls(Controls):
    world: Course
    how = "left and right turn, up is fast and down stops; or lead it with the mouse"

    def wish(self) -> Doubles:
        s, fleet = self.world.settings, self.world.fleet
        if self.target is None:
            turn, throttle = -self._push[0] * KEY_TURN / s.tick_rate, -self._push[1] or COASTING
        else:
            way = complex(*self.target - fleet.position[:, self.slot])
            turn = (-degrees(phase(way)) - fleet.heading[self.slot] + 180) % 360 - 180
            throttle = 2 * abs(way) / (FULL_THROTTLE_AT * s.radius) - 1
        return np.array([turn / max(s.turn, 1e-9), throttle]).clip(-1, 1)


class CourseRound(Round):
    """The player drives beside a brain's craft, whose time sets the time to beat. A crash restarts both."""

    world: Course
    higher_is_better = False

    def __init__(self, settings: Settings, brains: Mapping[str, Brain], role: str, rng: Generator) -> None:
        super().__init__(settings, brains, role, rng)
        endless = dict.fromkeys(("idle_seconds", "life_seconds"), 2.0 * LONGEST_DRIVE)
        s = settings.replace(population=2, optimizer="ga", changes=[], varied_starts=False, **endless)
        world = self.world = Course(fair_settings(brains[role], s), rng)
        Pilot(world, brains[role].weights)
        self.controls = CourseControls(world, PLAYER)
        quickest = world.track.length / world.settings.step / s.tick_rate
        self._share = min(LONGEST_DRIVE / (LEAST_SLACK * quickest), 1)
        """The share of the route to drive. It is less than 1 on a track that is too long for one round."""
        easiest = EASIEST_PAR * quickest * self._share
        self.seconds = round(min(PAR * self._rivals_time(), easiest, LONGEST_DRIVE), 1)
        what = "Finish" if self._share == 1 else f"Drive {self._share:.0%} of the track"
        self.task = f"{what} in {self.seconds:g} seconds"

    def _rivals_time(self) -> float:
        """Returns the seconds that the rival takes, or LONGEST_DRIVE if it does not get there."""
        rival = self.world.excerpt([RIVAL])
        while rival.fleet.state[0] == DRIVING:
            rival.advance(1)
            if rival.fleet.counters[ROUTE, 0] >= self._share:
                return rival.fleet[0].age
        return LONGEST_DRIVE

    def tick(self) -> None:
        self.controls.steer()
        self.ticks += self.world.advance(1)
        if self.world.fleet.state[PLAYER] == CRASHED:
            self.on_deaths([RIVAL, PLAYER])
            self.world.restart()
            self.world.brains_changed()
            self.ticks = 0

    @property
    def is_over(self) -> bool:
        return self.progress >= 1 or self.elapsed >= self.seconds

    @property
    def progress(self) -> float:
        return self.world.fleet.counters.item(ROUTE, PLAYER) / self._share

    @property
    def score(self) -> float | None:
        return round(self.elapsed, 2) if self.progress >= 1 else None

    def score_text(self, score: float | None) -> str:
        return f"{self.progress:.0%} of the way" if score is None else f"{score:.2f} s"
