"""The course scenario: its starts, its redrawing, and how a flight along a track is judged."""

from cmath import rect
from collections.abc import Mapping, Sequence
from math import pi, radians, sqrt
from typing import ClassVar, NamedTuple

import numpy as np
from numpy.random import Generator

from ufo_evo.network import Floats
from ufo_evo.replacement.generational import OneByOne
from ufo_evo.scenario import Advice, Measure, Scenario
from ufo_evo.scenarios.course import tick
from ufo_evo.scenarios.course.generator import random_track
from ufo_evo.scenarios.course.kernels import Craft, Rules, run_ticks, steer
from ufo_evo.scenarios.course.settings import GENERATED, CourseSettings
from ufo_evo.scenarios.course.tick import CRASHED, DEAD_END, DRIVING, FINISHED, IDLE, LATE, CourseFleet
from ufo_evo.scenarios.course.track import route_left
from ufo_evo.settings import MAX_POPULATION, Settings
from ufo_evo.sim.fleet import TICKS, Doubles, Fleet
from ufo_evo.sim.plane import vector
from ufo_evo.world.faults import Failure, Faults
from ufo_evo.world.pilots import Pilot, RandomBrains

ASKEW = 20  # degrees to either side of the route, for a varied start
TRACKS_IN_TRAINING, CRAFT_ON_EACH, CRAFT_ON_A_MAP = 12, 2, 6
ENDINGS = {
    tick.CRASHED: "crashed",
    tick.FINISHED: "finished",
    tick.DEAD_END: "reached a dead end",
    tick.IDLE: "made no progress",
    tick.LATE: "ran out of time",
}


class Tuning(NamedTuple):
    """`benchmarks/course.py tune` found these, with the tracks and the score that trained the champion."""

    left: float = 3.86
    right: float = 6.78
    front: float = 10.64
    swerve: float = 4.17
    drift: float = -0.86
    cruise: float = 2.51
    brake: float = 9.79


class WhiskerRule(Pilot):
    """Turn towards the freer side, and swerve as the way ahead closes. Tuning left it at full speed."""

    steers = True
    tuning = Tuning()

    def steer(self) -> None:
        (left, front_left, front_right, right), k = self.world.signals[0, :4], self.tuning
        ahead = np.minimum(front_left, front_right)
        lopsided = (front_left - front_right) / (front_left + front_right + 1e-6)
        turn = k.left * left - k.right * right + k.front * lopsided + k.swerve * (1 - ahead) + k.drift
        self.fleet.wish[:] = turn, k.cruise + k.brake * ahead


class CourseFaults(Faults):
    world: "Course"
    are_known = True
    noun = "failures"
    lead_seconds = 2
    clip_size = 1
    generations = 32
    surveys = (1,) * 10

    def count(self) -> Doubles:
        return np.equal.outer((CRASHED, IDLE, LATE), self.world.fleet.state).astype(float)

    def describe(self, slot: int, kind: int) -> Failure:
        tenths = round(10 * self.counters("route").item(slot))
        when = f"about {10 * tenths}% of the way along" if tenths else "near the start"
        if kind:
            what = "stopped making headway" if kind == 1 else "ran out of time"
            return Failure(what, f"craft that {what}", when)
        turn = self.world.fleet.wish[0, slot]
        steering = "going straight" if abs(turn) < 0.2 else "turning left" if turn > 0 else "turning right"
        return Failure(f"crashed while {steering}", f"crashes while {steering}", when)


class Course(Scenario):
    settings: CourseSettings
    fleet: CourseFleet
    fleet_class = CourseFleet
    inputs, outputs, counter_names = tick.INPUTS, tick.OUTPUTS, tick.COUNTERS
    replacement = OneByOne
    settings_class = CourseSettings
    measures = (
        Measure("finished_percent", "Finished, %", 1, per="lives", limits=(0, 100)),
        Measure("route_percent", "Route gained, %", 0, per="lives"),
        Measure("crashed_percent", "Crashed, %", 0, per="lives"),
        Measure("finish_seconds", "Time to finish, s", 1, per="finish_seconds"),
    )
    tie_breakers: ClassVar = {"route_percent": 1, "finish_seconds": -1}
    fitness_unit = "points"
    baselines: ClassVar = {"random": RandomBrains, "whiskers": WhiskerRule}
    faults = CourseFaults
    exam_seconds = 60
    exam_trials = 20
    test_flights = 40
    cma_generations = 100

    def configure(self, settings: Settings) -> None:
        s = self.settings = CourseSettings.of(settings)
        self.track, self.rules, self.starts_differ = s.track, Rules.of(s), s.varied_starts
        self.size = self.track.grid.size(s.cell_side)

    def use(self, fleet: Fleet) -> None:
        super().use(fleet)
        self.craft = Craft(self.fleet.heading, self.fleet.state, self.fleet.milestone, self.fleet.trail)

    def place(self, slot: int) -> None:
        fleet, start, heading = self.fleet, self.track.start, self.track.heading
        if self.settings.varied_starts:
            away, angle, askew = self.rng.random(3).tolist()
            start += rect(sqrt(away) * self.track.leeway, 2 * pi * angle)
            heading += ASKEW * (2 * askew - 1)
        fleet.position[:, slot], fleet.heading[slot] = (start.real, start.imag), heading
        fleet.state[slot], fleet.fitness[slot], fleet.milestone[:, slot] = DRIVING, 0, (self.track.length, 0)

    def advance(self, ticks: int) -> int:
        return run_ticks(ticks, self.bodies, self.craft, self.lives, self.brains, self.rules)

    def observe(self) -> None:
        """Senses and thinks for every craft, even an ended one, so that its last inputs can be shown."""
        all_driving = self.craft._replace(state=np.zeros_like(self.fleet.state))
        steer(self.bodies, all_driving, self.brains, self.rules)

    @property
    def slice_ticks(self) -> int:
        """A tenth of the usual number, since whiskers cost more than a small brain does."""
        return max(super().slice_ticks // 10, 1)

    @property
    def has_living(self) -> bool:
        return DRIVING in self.fleet.state

    def ending(self, slot: int) -> str | None:
        is_cut_short = self.fleet.outcome.item(slot)
        return ENDINGS.get(self.fleet.state.item(slot), "was stopped" if is_cut_short else None)

    def end_lives(self) -> None:
        self.fleet.outcome[:] = np.take(tick.OUTCOMES, self.fleet.state)

    def wished_velocity(self, slot: int) -> Floats:
        """Returns the velocity that the present turn would give it in a tenth of a second."""
        s, (turn, throttle) = self.settings, self.fleet.wish[:, slot].tolist()
        heading = self.fleet.heading[slot] + s.turn * turn * s.tick_rate / 10
        velocity = rect((throttle + 1) / 2 * s.step * s.tick_rate, -radians(heading))
        return np.array([velocity.real, velocity.imag], np.float32)

    def redrawn(self) -> str | None:
        """Rescores each craft by its place on the new route, and crashes any that a new wall hits."""
        fleet, track, s = self.fleet, self.track, self.settings
        state, counters = fleet.state, fleet.counters
        places = [vector(fleet.position, slot) for slot in range(len(fleet))]
        left = np.array([route_left(track.route, place) for place in places])
        is_hit = (state == DRIVING) & [not track.has_room(place, s.radius) for place in places]
        state[is_hit], counters[tick.CRASHES, is_hit] = CRASHED, 1
        has_arrived = (state == (DEAD_END if track.is_cut_off else FINISHED)) & (left == 0)
        is_undone = np.isin(state, (FINISHED, DEAD_END)) & ~has_arrived
        state[is_undone] = IDLE
        counters[tick.FINISHES, is_undone] = counters[tick.FINISH_SECONDS, is_undone] = 0
        counters[tick.ROUTE] = (1 - left / track.length).clip(0)
        pace = np.minimum(track.length / (counters[TICKS].clip(1) * s.step), 1)
        fleet.fitness[:] = 100 * (counters[tick.ROUTE] + has_arrived * pace)
        fleet.milestone[:] = left, counters[TICKS]
        self.observe()
        return f"The new wall wrecked {is_hit.sum():,} craft." if is_hit.any() else None

    def map_trouble(self) -> str | None:
        if self.track.is_cut_off:
            return "The finish is cut off, so the craft drive as far as they can."
        return None

    def measure(self, counts: Mapping[str, float]) -> dict[str, float]:
        lives = max(counts["lives"], 1)
        return {
            "finished_percent": 100 * counts["finishes"] / lives,
            "route_percent": 100 * counts["route"] / lives,
            "crashed_percent": 100 * counts["crashes"] / lives,
            "finish_seconds": counts["finish_seconds"] / max(counts["finishes"], 1),
        }

    @classmethod
    def exam(cls, settings: Settings, rng: Generator) -> Settings:
        """Returns a trial's settings. Starts vary, since clones that all start alike would be one sample."""
        s = CourseSettings.of(settings)
        track = {"map": random_track(rng), "map_name": GENERATED} if s.generated else {}
        return s.replace(varied_starts=True, **track)

    @classmethod
    def training_episodes(cls, settings: Settings, rng: Generator) -> list[Settings]:
        if not CourseSettings.of(settings).generated:
            return [cls.exam(settings.replace(population=CRAFT_ON_A_MAP), rng)]
        few = settings.replace(population=CRAFT_ON_EACH)
        return [cls.exam(few, rng) for _ in range(TRACKS_IN_TRAINING)]

    def episode_score(self) -> float:
        return float(self.merits().mean())

    def merits(self) -> Doubles:
        """Each craft's fitness, reweighted so that finishing counts for more than speed does."""
        fitness = self.fleet.fitness
        return np.where(fitness > 100, 175 + (fitness - 100) / 4, fitness)

    @classmethod
    def cure_for_plateau(cls, settings: Settings, rows: Sequence[Mapping[str, float]]) -> Advice | None:
        s = CourseSettings.of(settings)
        if any(row["recent_finished_percent"] for row in rows):
            return None
        if s.track.is_cut_off and not s.generated:
            return Advice("The finish is cut off", "open a way to it", "open a way to it (D)")
        if s.generation_ticks * s.step < s.track.length:
            return Advice(
                "No craft can finish in so short a life", "raise --life-seconds", "shorten the track (D)"
            )
        is_ga = s.optimizer == "ga"
        if is_ga and (s.mutation == "none" or not s.mutation_chance):
            flags, keys = "use --mutation gaussian --mutation-chance 1", "turn mutation on in Tune (T)"
            return Advice("No craft finishes, and no child is mutated", flags, keys)
        fleet = f"--population {min(max(5 * s.population, 100), MAX_POPULATION)}"
        flags = f"start again with {'' if is_ga else '--optimizer ga '}{fleet}"
        return Advice("No craft finishes", flags, "start again (R), or ease the track (D)")
