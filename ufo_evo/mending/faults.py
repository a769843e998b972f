"""What counts as a failure in each scenario, and its wording. One with no entry gets `Faults` itself."""

from dataclasses import replace
from typing import ClassVar, NamedTuple

import numpy as np
from numpy.random import Generator

from ufo_evo.network import Genome, NeuralNetwork
from ufo_evo.scenarios.base import Scenario
from ufo_evo.scenarios.classic import Classic
from ufo_evo.scenarios.course import Course
from ufo_evo.scenarios.course.tick import CRASHED, IDLE, LATE
from ufo_evo.scenarios.crowd import Crowd
from ufo_evo.scenarios.own.scenario import Own
from ufo_evo.scenarios.seek import Seek
from ufo_evo.scenarios.traffic import Traffic
from ufo_evo.settings import Settings
from ufo_evo.sim.fleet import COLLISION, TICKS, WALL, Doubles

SIDES = ("left", "right", "top", "bottom")
WALL_WEIGHT = 8.0  # in classic a wall can always be avoided, but a UFO may be born on top of another


class Failure(NamedTuple):
    what: str
    """What one UFO did: "hit the left wall"."""
    where: str
    """The words that follow "412 of 430 deaths were", such as "at the left wall"."""
    when: str = ""
    """A circumstance: "with another UFO in sight"."""
    weight: float = 1
    """What it counts for in the search. The exam counts every failure as one."""


class SideEffect(NamedTuple):
    """A measure that a search can drive up while it removes failures."""

    key: str
    slight: float
    """A value that nobody would notice."""


class Faults:
    """By default, to fail is to end a life at a wall or in a collision."""

    noun: ClassVar[str] = "deaths"
    lead_seconds: ClassVar[float] = 3
    """How long before a failure its replay begins."""
    clip_size: ClassVar[int] = 16
    """The UFOs in a replay that is trained on: the one that failed, and the nearest."""
    generations: ClassVar[int] = 48
    surveys: ClassVar[tuple[float, ...]] = (1,) * 5
    """The length of each flight of a survey, as a share of the exam's."""
    cure: ClassVar[str] = ""
    """What `known_cure` does, for the report."""
    side_effect: ClassVar[SideEffect | None] = None

    def __init__(self, world: Scenario) -> None:
        self.world = world

    def count(self) -> Doubles:
        """Returns how often each present life has failed, (kind, UFO)."""
        return np.equal.outer((WALL, COLLISION), self.world.fleet.fate).astype(float)

    def describe(self, seat: int, kind: int) -> Failure:
        """Words the failure of `kind` in `seat`. Call it just after `count` rose."""
        return (Failure("hit a wall", "at a wall"), Failure("collided", "in collisions"))[kind]

    @staticmethod
    def ordinary(scenario: type[Scenario], settings: Settings, rng: Generator) -> list[Settings]:
        """The trials that every candidate flies in one generation, beside the replays."""
        return scenario.lessons(settings, rng)

    @staticmethod
    def known_cure(network: NeuralNetwork) -> Genome:
        """Returns the genome after a fix by rule; it needs biases. If harmless, all candidates get it."""
        return network.genome

    def tallies(self, *names: str) -> Doubles:
        fleet = self.world.fleet
        return fleet.tally[[fleet.tally_names.index(name) for name in names]]

    def nearest_side(self, seat: int) -> str:
        (x, y), (width, height) = self.world.fleet[seat].position, self.world.size
        return SIDES[np.argmin([x, width - x, y, height - y])]

    def in_sight(self, seat: int) -> int:
        position = self.world.fleet.position
        return int(np.count_nonzero(np.hypot(*(position - position[:, [seat]])) < self.world.sight)) - 1

    def crowding(self, seat: int) -> str:
        return "with three or more others in sight" if self.in_sight(seat) >= 3 else "with few others near"


class ClassicFaults(Faults):
    generations = 32
    surveys = (0.1,) * 2 + (0.005,) * 60  # a good brain's few deaths come in the scramble at the start
    side_effect = SideEffect("jitter", 10)
    cure = "the output biases were set so that the UFO holds still when it senses nothing"

    @staticmethod
    def ordinary(scenario: type[Scenario], settings: Settings, rng: Generator) -> list[Settings]:
        return [settings.replace(trial_seconds=4.0, wall_penalty=WALL_WEIGHT, jitter_penalty=0.25)]

    @staticmethod
    def known_cure(network: NeuralNetwork) -> Genome:
        """Makes it hold still when it senses nothing, since the slightest drift ends at a wall."""
        still = replace(network, genome=network.genome.copy())
        still.matrices[-1][:, -1] += network(np.zeros(len(Classic.inputs)))  # a bias is subtracted
        return still.genome

    def describe(self, seat: int, kind: int) -> Failure:
        if kind:
            is_newborn = self.world.fleet[seat].age < self.lead_seconds
            when = "just after birth" if is_newborn else self.crowding(seat)
            return Failure("stayed too close to another UFO", "in collisions", when)
        wall = f"the {self.nearest_side(seat)} wall"
        when = "with another UFO in sight" if self.in_sight(seat) else "with no other UFO in sight"
        return Failure(f"hit {wall}", f"at {wall}", when, WALL_WEIGHT)


class SeekFaults(Faults):
    world: Seek
    noun = "missed targets"
    lead_seconds = Seek.exam_seconds
    clip_size = 1
    generations = 32
    surveys = (1,) * 100

    @staticmethod
    def ordinary(scenario: type[Scenario], settings: Settings, rng: Generator) -> list[Settings]:
        return [scenario.exam(settings.replace(population=1), rng) for _ in range(8)]

    def count(self) -> Doubles:
        s = self.world.settings
        allowed = min(s.generation_ticks or np.inf, s.ticks(self.lead_seconds))
        return (self.world.fleet.tally[TICKS] >= allowed) * (1 - self.tallies("arrivals"))

    def describe(self, seat: int, kind: int) -> Failure:
        s = self.world.settings
        way = complex(s.target_x - s.start_x, s.start_y - s.target_y)
        bearing = np.angle(way, deg=True) - s.start_heading
        side = ("ahead of", "to the left of", "behind", "to the right of")[round(bearing / 90) % 4]
        when = "far from it" if abs(way) > min(s.width, s.height) / 2 else "close to it"
        return Failure("never reached the target", f"{side} the start", when)


class BusyFaults(Faults):
    """For a scenario whose lessons are small worlds of their own, and costly."""

    @staticmethod
    def ordinary(scenario: type[Scenario], settings: Settings, rng: Generator) -> list[Settings]:
        """The world to mend in, and one lesson, so that the brain does not forget the others."""
        lessons = scenario.lessons(settings, rng)
        return [scenario.exam(settings, rng), lessons[rng.integers(len(lessons))]]


class TrafficFaults(BusyFaults):
    noun = "contacts"
    side_effect = SideEffect("mean_acceleration", 10)
    surveys = (0.5,) * 5

    def count(self) -> Doubles:
        return self.tallies("wall_contacts", "contacts")

    def describe(self, seat: int, kind: int) -> Failure:
        other = "another UFO" if kind else f"the {self.nearest_side(seat)} wall"
        return Failure(f"touched {other}", f"with {other}", self.crowding(seat))


class CrowdFaults(BusyFaults):
    noun = "failures"
    lead_seconds = 6
    clip_size = 24
    side_effect = SideEffect("mean_acceleration", 10)

    def count(self) -> Doubles:
        return self.tallies("stuck", "touches")

    def describe(self, seat: int, kind: int) -> Failure:
        if kind:
            toucher = "one that does not yield"
            return Failure(f"was touched by {toucher}", f"touches by {toucher}", self.crowding(seat))
        return Failure("got stuck", "agents that got stuck", self.crowding(seat))


class CourseFaults(Faults):
    world: Course
    noun = "failures"
    lead_seconds = 2
    clip_size = 1
    generations = 32
    surveys = (1,) * 10

    def count(self) -> Doubles:
        return np.equal.outer((CRASHED, IDLE, LATE), self.world.fleet.state).astype(float)

    def describe(self, seat: int, kind: int) -> Failure:
        tenths = round(10 * self.tallies("route").item(seat))
        when = f"about {10 * tenths}% of the way along" if tenths else "near the start"
        if kind:
            what = "stopped making headway" if kind == 1 else "ran out of time"
            return Failure(what, f"craft that {what}", when)
        turn = self.world.fleet.wish[0, seat]
        steering = "going straight" if abs(turn) < 0.2 else "turning left" if turn > 0 else "turning right"
        return Failure(f"crashed while {steering}", f"crashes while {steering}", when)


class OwnFaults(Faults):
    noun = "crashes"
    lead_seconds = 2
    generations = 16
    surveys = (1,) * 8

    def count(self) -> Doubles:
        return self.tallies("crashes")

    def describe(self, seat: int, kind: int) -> Failure:
        is_early = 2 * self.world.fleet.tally[TICKS, seat] < self.world.settings.generation_ticks
        return Failure("crashed", f"in the {'first' if is_early else 'second'} half of a flight")


FAULTS: dict[type[Scenario], type[Faults]] = {
    Classic: ClassicFaults,
    Seek: SeekFaults,
    Traffic: TrafficFaults,
    Crowd: CrowdFaults,
    Course: CourseFaults,
    Own: OwnFaults,
}


def faults_of(scenario: type[Scenario]) -> type[Faults]:
    return next((FAULTS[kind] for kind in scenario.__mro__ if kind in FAULTS), Faults)
