"""Following one UFO. All that is shown is worked out on a scratch copy, so the run never changes."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from ufo_evo.evolution.births import Birth
from ufo_evo.mending.clips import Clip, FailureRecorder
from ufo_evo.scenarios.base import Scenario
from ufo_evo.scenarios.course import Course
from ufo_evo.scenarios.course.tick import CRASHED, DEAD_END, FINISHED, IDLE, LATE, ROUTE
from ufo_evo.scenarios.gym import Gym
from ufo_evo.scenarios.own import scene as own
from ufo_evo.scenarios.own.scenario import Own
from ufo_evo.sim.fleet import Doubles, Ints, Ufo
from ufo_evo.sim.walls import way_is_clear
from ufo_evo.ui.camera import Camera
from ufo_evo.ui.figures import fate_text

FIELD_STEPS = 5  # arrows from the middle of the field to its edge
MOST_NEIGHBOURS = 60
MOST_MENDED = 2000  # UFOs in a fleet whose last seconds are kept, in several copies
COURSE_ENDINGS = {
    CRASHED: "crashed",
    FINISHED: "finished",
    DEAD_END: "reached a dead end",
    IDLE: "made no progress",
    LATE: "ran out of time",
}
OWN_ENDINGS = {own.CRASHED: "crashed", own.FINISHED: "finished", own.LATE: "ran out of time"}


class Fact(NamedTuple):
    label: str
    text: str
    stands_out: bool = False


class Follower:
    """A subclass narrows the types of `world` and `scene` by declaring them again."""

    world: Scenario
    scene: Scenario
    wish_label = "Desired velocity (green)"
    has_field = True
    is_saucer = True
    """If not, it has no place or velocity to show, and no failures to mend."""

    def __init__(self, world: Scenario, camera: Camera, seat: int, births: Mapping[int, Birth]) -> None:
        self._births = births
        self.world, self.camera, self.seat = world, camera, seat
        self.steers_camera = True
        self._zooming = True
        self.refresh()
        self.failure_clip: Clip | None = None
        """The clip of its last failure."""
        is_recorded = self.is_saucer and not self.fate and len(world.fleet) <= MOST_MENDED
        self.recorder = FailureRecorder(world, seat) if is_recorded else None
        if self.is_saucer and self.fate and world.ends_one_by_one:  # it was clicked where its life had ended
            self.failure_clip = flown_again(world, seat)

    def watch(self) -> Clip | None:
        """Returns the clip of a new failure. Call it when `recorder` is due, and before any respawn."""
        if not (recorder := self.recorder):
            return None
        known, self.failure_clip = self.failure_clip, recorder.clip()
        if self.fate:
            self.recorder = None
        else:
            recorder.note()
        return None if self.failure_clip is known else self.failure_clip

    @property
    def ufo(self) -> Ufo:
        return self.scene.fleet[0]

    @property
    def serial(self) -> int:
        return self.scene.fleet.pedigree.item(0, 0)

    @property
    def fate(self) -> str | None:
        return fate_text(self.ufo)

    @property
    def remark(self) -> str | None:
        """The words after its number on its tag in the arena."""
        return self.fate

    @property
    def close_up(self) -> float:
        """How far to zoom in on it, in window points per world pixel."""
        return 1.1

    @property
    def why_no_senses(self) -> str:
        return "nothing in sight"

    @property
    def field_radius(self) -> float:
        return 1.5 * self.world.sight or 80

    def refresh(self) -> None:
        """Copy the UFO, as the first seat, with all that it could sense from anywhere in its field."""
        world = self.world
        distance = np.hypot(*(world.fleet.position - world.fleet.position[:, self.seat, None]))
        distance[self.seat] = np.inf
        self.scene = world.excerpt([self.seat, *self.surroundings(distance)])
        self.senses = self.scene.senses()
        self.wish = self.scene.wished_velocity(0)
        self.birth = self._births.get(self.serial)

    def surroundings(self, distance: Doubles) -> Ints:
        near = (distance < 2.5 * self.world.sight).nonzero()[0]
        return near[distance[near].argsort()][:MOST_NEIGHBOURS]

    def facts(self) -> list[Fact]:
        """Returns the first rows of the inspector."""
        facts = [
            Fact("State", f"Dead: {self.fate}" if self.fate else "alive", bool(self.fate)),
            Fact("Age", f"{self.ufo.age:,.1f} s"),
        ]
        if full := getattr(self.scene.settings, "energy", None):
            facts.append(Fact("Energy", f"{max(self.ufo.energy, 0):.0f} of {full:g}"))
        return facts

    def note_deaths(self, seats: list[int]) -> None:
        if not self.fate and self.seat in seats:
            self.refresh()  # for the last time: the scene of its death stays

    def update(self, scale: float) -> None:
        if not self.fate:
            self.refresh()
        camera = self.camera
        camera.allow(self.ufo.position, self.field_radius)  # it may die at a wall, or in seek far beyond
        self._zooming = self._zooming and camera.scale < min(
            self.close_up * min(scale, 3), 0.99 * camera.closest
        )
        if self._zooming:
            camera.zoom_by(1.06, camera.viewport.center)
        if self.steers_camera:
            camera.look_at(
                camera.centre + (0.4 if self._zooming else 0.2) * (self.ufo.position - camera.centre)
            )

    def leave_zoom_alone(self) -> None:
        self._zooming = False

    def field_points(self) -> Doubles:
        grid = np.mgrid[-FIELD_STEPS : FIELD_STEPS + 1, -FIELD_STEPS : FIELD_STEPS + 1].reshape(2, -1).T
        reach = np.hypot(*grid.T)
        grid = grid[(reach > 0) & (reach < FIELD_STEPS + 0.4)]
        return self.ufo.position + grid * self.field_radius / FIELD_STEPS

    def field(self) -> tuple[Doubles, Doubles]:
        """Points around the UFO (point, 2), and the velocity that it would ask for if it stood at each."""
        points = self.field_points()
        probe, wishes = self.scene.excerpt(range(len(self.scene.fleet))), []
        for point in points:
            probe.fleet.position[:, 0] = point
            probe.observe()
            wishes.append(probe.wished_velocity(0))
        return points, np.array(wishes)


class CourseFollower(Follower):
    """Follows a craft, whose life may end long before its flight does."""

    world: Course
    scene: Course

    @property
    def fate(self) -> str | None:
        fleet = self.scene.fleet
        return COURSE_ENDINGS.get(fleet.state.item(0), "generation ended" if fleet.fate.item(0) else None)

    @property
    def close_up(self) -> float:
        return 10 / self.world.settings.radius

    @property
    def field_radius(self) -> float:
        return 12 * self.world.settings.radius

    def facts(self) -> list[Fact]:
        return [
            Fact("State", self.fate or "driving", bool(self.fate)),
            Fact("Driven for", f"{self.ufo.age:,.1f} s"),
            Fact("Route gained", f"{self.scene.fleet.tally[ROUTE, 0]:.0%}"),
        ]

    def field_points(self) -> Doubles:
        """Returns only the points that no wall hides from the craft."""
        points, walls, here = super().field_points(), self.scene.track.walls, complex(*self.ufo.position)
        return points[[way_is_clear(walls, here, complex(*point), 0.0) for point in points.tolist()]]


class OwnFollower(Follower):
    world: Own
    scene: Own
    wish_label = "Velocity (green arrow)"
    has_field = False  # only the user knows what the outputs mean

    @property
    def fate(self) -> str | None:
        """In a continuous world, one that dies of old age is followed on as its child."""
        end = self.scene.fleet.end.item(0)
        return None if end == own.LATE and not self.world.generational else OWN_ENDINGS.get(end)

    def surroundings(self, distance: Doubles) -> Ints:
        return distance.argsort()[: min(len(distance) - 1, MOST_NEIGHBOURS)]

    @property
    def close_up(self) -> float:
        return 0.0  # what it senses may be anywhere in the arena

    def facts(self) -> list[Fact]:
        return [Fact("State", self.fate or "flying", bool(self.fate)), *super().facts()[1:]]


class GymFollower(Follower):
    scene: Gym
    has_field = is_saucer = False

    @property
    def fate(self) -> str | None:
        return {own.FINISHED: "episode ended", own.LATE: "ran out of time"}.get(self.scene.fleet.end.item(0))

    def facts(self) -> list[Fact]:
        steps = f"{len(self.scene.episodes[0].past):,}"
        return [Fact("State", self.fate or "playing", bool(self.fate)), Fact("Steps", steps)]


def flown_again(world: Scenario, seat: int) -> Clip | None:
    """Replays the world's present flight from its start. Returns the failure of `seat`, if any."""
    world = world.twin()
    world.restart()
    world.brains_changed()
    recorder = FailureRecorder(world, seat)
    while not (clip := recorder.clip()) and not world.fleet.fate.any():
        recorder.note()
        world.advance(recorder.ticks_until_due)
    return clip
