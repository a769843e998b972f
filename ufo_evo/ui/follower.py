"""Following one UFO. All that is shown is worked out on a scratch copy, so the run never changes."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from ufo_evo.evolution.births import Birth
from ufo_evo.mending.clips import Clip, FailureRecorder
from ufo_evo.scenario import Scenario
from ufo_evo.sim.fleet import Doubles, Ints, Ufo
from ufo_evo.ui.camera import Camera
from ufo_evo.ui.theme import GREEN, TEXT, blend

FIELD_STEPS = 5  # arrows from the middle of the field to its edge
MOST_NEIGHBOURS = 60
MOST_MENDED = 2000  # Above this many UFOs, keeping the last seconds for mending costs too much.


class Fact(NamedTuple):
    label: str
    text: str
    stands_out: bool = False


class Follower:
    """Follows one UFO. A subclass narrows the types of `world` and `scene` by declaring them again."""

    world: Scenario
    scene: Scenario
    wish_label, wish_colour = "Desired velocity (green)", blend(GREEN, TEXT, 0.3)
    has_field = True

    def __init__(self, world: Scenario, camera: Camera, slot: int, births: Mapping[int, Birth]) -> None:
        self._births = births
        self.world, self.camera, self.slot = world, camera, slot
        self.steers_camera = True
        self.is_zooming = True
        self.refresh()
        self.failure_clip: Clip | None = None
        """The clip of its last failure."""
        is_recorded = world.has_arena and not self.outcome and len(world.fleet) <= MOST_MENDED
        self.recorder = FailureRecorder(world, slot) if is_recorded else None
        if (
            world.has_arena and self.outcome and world.replacement.ends_one_by_one
        ):  # it was clicked where its life had ended
            self.failure_clip = flown_again(world, slot)

    def watch(self) -> Clip | None:
        """Returns the clip of a new failure. Call it when `recorder` is due, and before any respawn."""
        if not (recorder := self.recorder):
            return None
        known, self.failure_clip = self.failure_clip, recorder.clip()
        if self.outcome:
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
    def outcome(self) -> str | None:
        return self.scene.ending(0)

    @property
    def remark(self) -> str | None:
        """The words that follow the UFO's number on its tag in the arena."""
        return self.outcome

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
        """Copies the UFO into the first slot of `scene`, with all the others that it could sense."""
        world = self.world
        distance = np.hypot(*(world.fleet.position - world.fleet.position[:, self.slot, None]))
        distance[self.slot] = np.inf
        self.scene = world.excerpt([self.slot, *self.surroundings(distance)])
        self.senses = self.scene.senses()
        self.wish = self.scene.wished_velocity(0)
        self.birth = self._births.get(self.serial)

    def surroundings(self, distance: Doubles) -> Ints:
        near = (distance < 2.5 * self.world.sight).nonzero()[0]
        return near[distance[near].argsort()][:MOST_NEIGHBOURS]

    def facts(self) -> list[Fact]:
        """Returns the first rows of the inspector."""
        facts = [
            Fact("State", f"Dead: {self.outcome}" if self.outcome else "alive", bool(self.outcome)),
            Fact("Age", f"{self.ufo.age:,.1f} s"),
        ]
        if full := getattr(self.scene.settings, "energy", None):
            facts.append(Fact("Energy", f"{max(self.ufo.energy, 0):.0f} of {full:g}"))
        return facts

    def gains(self) -> dict[str, str]:
        """The genes outside its network, as text."""
        return {name: f"{gain:+z.2f}" for name, gain in self.ufo.brain.gains.items()}

    def note_deaths(self, slots: list[int]) -> None:
        if not self.outcome and self.slot in slots:
            self.refresh()  # This is the last refresh, so the scene of its death stays.

    def update(self, scale: float) -> None:
        if not self.outcome:
            self.refresh()
        camera = self.camera
        camera.allow(self.ufo.position, self.field_radius)  # It may have died at a wall, or beyond one.
        self.is_zooming = self.is_zooming and camera.scale < min(
            self.close_up * min(scale, 3), 0.99 * camera.closest
        )
        if self.is_zooming:
            camera.zoom_by(1.06, camera.viewport.center)
        if self.steers_camera:
            camera.look_at(
                camera.centre + (0.4 if self.is_zooming else 0.2) * (self.ufo.position - camera.centre)
            )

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
        return points, np.reshape(wishes, (-1, 2))


def flown_again(world: Scenario, slot: int) -> Clip | None:
    """Replays the world's present flight from its start. Returns the failure of `slot`, if any."""
    world = world.twin()
    world.restart()
    world.brains_changed()
    recorder = FailureRecorder(world, slot)
    while not (clip := recorder.clip()) and not world.fleet.outcome.any():
        recorder.note()
        world.advance(recorder.ticks_until_due)
    return clip
