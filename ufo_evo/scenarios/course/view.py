"""course: craft with their whiskers, the leader's trail, and a cross wherever one crashed."""

from collections import deque
from math import ceil
from typing import NamedTuple

import numpy as np

from ufo_evo.scenario import Scenario
from ufo_evo.scenarios.course import tick
from ufo_evo.scenarios.course.play import CourseRound
from ufo_evo.scenarios.course.track import Track
from ufo_evo.scenarios.course.world import Course
from ufo_evo.sim.fleet import TICKS, Doubles, Ints
from ufo_evo.sim.walls import way_is_clear
from ufo_evo.ui.camera import Camera, as_pairs
from ufo_evo.ui.follower import Fact, Follower
from ufo_evo.ui.gui import Gui
from ufo_evo.ui.sprites import HURT, Skin
from ufo_evo.ui.theme import DIM, FLOOR_COLOUR, GREEN, ORANGE, SKY, TEXT, VERMILION, YELLOW, blend
from ufo_evo.ui.views.map_layer import layer_of
from ufo_evo.ui.views.view import MOST_DETAILS, SKINS, View
from ufo_evo.world.pen import Colour, Pen

HULL = [(1.35, 0), (0.2, 0.5), (-0.9, 0.95), (-0.5, 0), (-0.9, -0.95), (0.2, -0.5)]
FLAME = np.array([-0.55 + 0.3j, -0.55 - 0.3j, -0.7])  # The throttle pushes its last corner further back.
MOST_CHECKS = 20_000  # squares of the finish line that are drawn
FLIGHTS_REMEMBERED, MOST_CROSSES, MOST_WHISKERS = 3, 150, 30
CLOSEST = 40  # px that a radius can be zoomed to


class PastFlight(NamedTuple):
    """What stays drawn on the track after a flight is over."""

    track: Track
    crashes: Doubles
    best_trail: Doubles


class CourseFollower(Follower):
    """Follows a craft, whose life may end long before its flight does."""

    world: Course
    scene: Course

    @property
    def close_up(self) -> float:
        return 10 / self.world.settings.radius

    @property
    def field_radius(self) -> float:
        return 12 * self.world.settings.radius

    def facts(self) -> list[Fact]:
        return [
            Fact("State", self.outcome or "driving", bool(self.outcome)),
            Fact("Driven for", f"{self.ufo.age:,.1f} s"),
            Fact("Route gained", f"{self.scene.fleet.counters[tick.ROUTE, 0]:.0%}"),
        ]

    def field_points(self) -> Doubles:
        """Returns only the points that no wall hides from the craft."""
        points, walls, here = super().field_points(), self.scene.track.walls, complex(*self.ufo.position)
        return points[[way_is_clear(walls, here, complex(*point), 0.0) for point in points.tolist()]]


class CourseView(View):
    world: Course
    follower, round = CourseFollower, CourseRound
    has_floor, least_dot, least_sprite = True, 3, 14
    goal = "Drive from 1 to the chequered line"
    legend = (
        "A craft senses only its speed and the distance to a wall along each whisker, which turns orange as "
        "a wall comes near. The leader is yellow, and the faint line is the last generation's best. A cross "
        "marks a crash, and fades over three generations. Grey craft made no progress; green ones finished. "
        "Fitness is the percent of the route gained, and up to 100 more for finishing fast."
    )

    def __init__(self, world: Scenario, camera: Camera) -> None:
        super().__init__(world, camera)
        camera.closest = CLOSEST / self.radius
        self._past: deque[PastFlight] = deque(maxlen=FLIGHTS_REMEMBERED)

    @property
    def radius(self) -> float:
        return self.world.settings.radius

    @property
    def headings(self) -> Doubles:
        return -self.world.fleet.heading

    def leader_text(self, slot: int) -> str:
        fleet = self.world.fleet
        if fleet.state[slot] == tick.FINISHED:
            return f"finished in {fleet[slot].age:.1f} s"
        if fleet.state[slot] == tick.DEAD_END:
            return "dead end"
        return f"leader {fleet.counters[tick.ROUTE, slot]:.0%}"

    def note_deaths(self, slots: list[int]) -> None:
        best = int(self.world.fleet.fitness.argmax())
        self._past.append(PastFlight(self.world.track, self._crashes(), self._trail(best)))

    def draw_ground(self, gui: Gui) -> None:
        track = self.world.track
        (layer := layer_of(track.grid, track.route.cell)).draw(gui, self.camera)
        with self.pen(gui) as pen:
            self._draw_finish(pen)
        layer.draw_signs(gui, self.camera)

    def draw_things(self, pen: Pen) -> None:
        fleet, is_leader = self.world.fleet, self.rows == self.leader
        if self._past and self._past[0].track is not self.world.track:  # It was redrawn.
            self._past.clear()
        for trail in [flight.best_trail for flight in self._past][-1:]:
            pen.line(trail[:-1], trail[1:], YELLOW, 0.3, width=1)
        arm = max(0.7 * self.radius, 2 / self.camera.scale)
        for age, crashes in enumerate([self._crashes(), *(one.crashes for one in reversed(self._past))]):
            pen.cross(crashes, arm, VERMILION, 1 - 0.25 * age)
        self.note_events("collision", fleet.state == tick.CRASHED, fleet.position)
        if len(driving := np.flatnonzero(fleet.state == tick.DRIVING)) <= MOST_DETAILS:
            self._draw_whiskers(pen, driving[:MOST_WHISKERS], 0.45)
            self._draw_flames(pen, driving)
        if self.leader is not None:
            self._draw_trail(pen, self.leader, YELLOW)
            self._draw_whiskers(pen, driving[driving == self.leader], 0.85)
        pen.craft(True, HULL, blend(FLOOR_COLOUR, DIM, 0.6))
        pen.craft(fleet.state == tick.DRIVING, HULL, SKY)
        pen.craft(fleet.state == tick.FINISHED, HULL, GREEN)
        pen.craft(is_leader, HULL, YELLOW)

    def skins(self, kinds: Ints) -> tuple[list[Skin], Ints]:
        """A craft that has crashed is only a cross, unless it is the one in the inspector."""
        return SKINS, np.where((self.world.fleet.state == tick.CRASHED) & (kinds != HURT), -1, kinds)

    def draw_senses(self, pen: Pen) -> None:
        self._draw_trail(pen, 0, TEXT)
        self._draw_whiskers(pen, np.arange(1), 1)

    def _crashes(self) -> Doubles:
        fleet = self.world.fleet
        return fleet.position.T[fleet.state == tick.CRASHED][:MOST_CROSSES].astype(float)

    def _trail(self, slot: int) -> Doubles:
        """The recorded path, newest first and with rounded corners. It has no gaps at any playback speed."""
        fleet = self.world.fleet
        recorded = ceil(fleet.counters[TICKS, slot] / tick.TRAIL_TICKS)
        newest_first = np.arange(recorded)[::-1][: tick.TRAIL_POINTS] % tick.TRAIL_POINTS
        path = np.vstack([fleet.position[:, slot], fleet.trail[newest_first, :, slot]])
        middles = np.hstack([3 * path[:-1] + path[1:], path[:-1] + 3 * path[1:]]).reshape(-1, 2) / 4
        return np.vstack([path[0], middles, path[-1]])

    def _draw_trail(self, pen: Pen, slot: int, colour: Colour) -> None:
        trail = self._trail(slot)
        age = np.arange(len(trail) - 1) / (2 * tick.TRAIL_POINTS)
        pen.line(trail[:-1], trail[1:], colour, 1 - age**2)

    def _draw_finish(self, pen: Pen) -> None:
        cell, (rows, columns) = self.world.track.route.cell, self.world.track.line.nonzero()
        checks = 2 if cell * self.camera.scale >= 6 and len(rows) < MOST_DETAILS else 1  # along a cell's side
        down, across = np.indices((checks, checks)).reshape(2, -1, 1)
        squares = np.column_stack([(checks * columns + across).ravel(), (checks * rows + down).ravel()])
        squares = squares[:MOST_CHECKS]
        corners = (squares[:, None] + [(0, 0), (1, 0), (1, 1), (0, 1)]) * cell / checks
        pen.polygon(corners, TEXT, np.where(squares.sum(axis=1) % 2, 0, 0.7))

    def _draw_whiskers(self, pen: Pen, slots: Ints, strength: float) -> None:
        if not len(slots):
            return
        probe, (angles, reaches) = self.world.excerpt(slots.tolist()), self.world.rules.whiskers.T
        probe.observe()
        free, roots = probe.signals[0, : len(angles), : len(slots)].T, probe.fleet.position.T[:, None]
        directions = np.exp(-1j * np.radians(probe.fleet.heading[:, None] + angles))
        tips = roots + as_pairs(free * reaches * directions)
        inks = ORANGE + np.subtract(blend(SKY, TEXT, 0.3), ORANGE) * (2 * free - 0.6).clip(0, 1)[..., None]
        pen.line(roots, tips, inks, strength, width=1)
        pen.circle(tips[free < 1], (1 + 2 * strength) / self.camera.scale, inks[free < 1])

    def _draw_flames(self, pen: Pen, slots: Ints) -> None:
        fleet, s = self.world.fleet, self.world.settings
        throttle = np.hypot(*fleet.velocity[:, slots]) / (s.step * s.tick_rate)
        size = max(self.radius, self.least_sprite / 2 / self.camera.scale)
        turn = size * np.exp(-1j * np.radians(fleet.heading[slots, None]))
        flames = as_pairs(turn * (FLAME - np.outer(throttle, (0, 0, 1.5))))
        pen.polygon(flames + fleet.position.T[slots, None], ORANGE, 0.85)


VIEW = CourseView
