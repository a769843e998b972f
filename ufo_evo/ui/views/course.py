"""course: craft with their whiskers, the leader's trail, and a cross wherever one crashed."""

from collections import deque
from typing import NamedTuple

import numpy as np
import pygame
from numpy.typing import NDArray
from pygame import Rect

from ufo_evo.scenarios.base import Scenario
from ufo_evo.scenarios.course import Course
from ufo_evo.scenarios.course.tick import CRASHED, CRUMB_TICKS, CRUMBS, DEAD_END, DRIVING, FINISHED, ROUTE
from ufo_evo.scenarios.course.track import Track
from ufo_evo.sim.fleet import TICKS, Doubles, Ints
from ufo_evo.ui.camera import Camera, as_pairs
from ufo_evo.ui.gui import Gui
from ufo_evo.ui.sprites import LEADER, PLAYER
from ufo_evo.ui.theme import DIM, GREEN, ORANGE, SKY, TEXT, VERMILION, VOID, YELLOW, Colour, blend
from ufo_evo.ui.views.base import MOST_DETAILS, View
from ufo_evo.ui.views.effects import draw_cross
from ufo_evo.ui.views.map_layer import FLOOR_COLOUR

Points = NDArray[np.complex128]
HULL = np.array([1.35, 0.2 + 0.5j, -0.9 + 0.95j, -0.5, -0.9 - 0.95j, 0.2 - 0.5j])  # points along +x
FLAME = np.array([-0.55 + 0.3j, -0.55 - 0.3j])  # its root; the tip depends on the throttle
STATE_COLOURS = {DRIVING: SKY, CRASHED: VERMILION, FINISHED: GREEN}
FLIGHTS_REMEMBERED, MOST_CROSSES, MOST_WHISKERS = 3, 150, 30
CLOSEST = 40  # px that a radius can be zoomed to


class PastFlight(NamedTuple):
    """What stays drawn on the track after a flight is over."""

    track: Track
    crashes: Doubles
    best_trail: Points


class CourseView(View):
    world: Course
    has_floor = True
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
        self.effects.backdrop = FLOOR_COLOUR
        self._past: deque[PastFlight] = deque(maxlen=FLIGHTS_REMEMBERED)

    @property
    def radius(self) -> float:
        return self.world.settings.radius

    def leader_text(self, seat: int) -> str:
        fleet = self.world.fleet
        if fleet.state[seat] == FINISHED:
            return f"finished in {fleet[seat].age:.1f} s"
        if fleet.state[seat] == DEAD_END:
            return "dead end"
        return f"leader {fleet.tally[ROUTE, seat]:.0%}"

    def note_deaths(self, seats: list[int]) -> None:
        best = int(self.world.fleet.fitness.argmax())
        self._past.append(PastFlight(self.world.track, self._crashes(), self._trail(best)))

    def draw_ground(self, gui: Gui) -> None:
        track = self.world.track
        if self._past and self._past[0].track is not track:  # it was redrawn
            self._past.clear()
        layer = self.map_layer(track.grid, track.route.cell)
        layer.draw(gui, self.camera)
        self._draw_finish(gui)
        layer.draw_signs(gui, self.camera)
        if self._past:
            self._draw_trail(gui, self._past[-1].best_trail, blend(FLOOR_COLOUR, YELLOW, 0.3), 1)
        for age, flight in zip(range(len(self._past), 0, -1), self._past, strict=True):
            self._draw_crosses(gui, flight.crashes, blend(FLOOR_COLOUR, VERMILION, 0.85 - 0.18 * age), 0.6)
        self._draw_crosses(gui, self._crashes(), blend(VERMILION, TEXT, 0.2), 0.8)
        self.note_events("collision", self.world.fleet.state == CRASHED, self.world.fleet.position)

    def draw_fleet(self, gui: Gui, places: Doubles, kinds: Ints, seats: Ints, now: float) -> None:
        state, leaders = self.world.fleet.state, np.flatnonzero(kinds == LEADER)
        for seat in leaders.tolist():
            self._draw_trail(gui, self._trail(seat), YELLOW, gui.px(2))
        seats = seats[(state[seats] != CRASHED) & (kinds[seats] != LEADER)]
        driving = seats[state[seats] == DRIVING]
        if len(seats) > MOST_DETAILS:
            self.dots(gui, places[driving], gui.px(3), SKY)
        else:
            self._draw_whiskers(gui, driving[:MOST_WHISKERS], 0.45)
            for seat in seats[(state[seats] == DRIVING).argsort(kind="stable")].tolist():
                self._draw_craft(gui, seat, TEXT if kinds[seat] == PLAYER else self._colour_of(seat))
        for seat in leaders[state[leaders] != CRASHED].tolist():
            self._draw_whiskers(gui, leaders[state[leaders] == DRIVING], 0.85)
            self._draw_craft(gui, seat, YELLOW)

    def draw_death(self, gui: Gui) -> None:
        """Draws only the craft: the track is there already, and may have been redrawn since."""
        self._draw_craft(gui, 0, STATE_COLOURS.get(self.world.fleet.state[0], DIM))

    def draw_senses(self, gui: Gui) -> None:
        self._draw_trail(gui, self._trail(0), TEXT, 1)
        self._draw_whiskers(gui, np.arange(1), 1)

    def _colour_of(self, seat: int) -> Colour:
        if self.paint:
            return self.paint[seat]
        return STATE_COLOURS.get(self.world.fleet.state[seat], blend(FLOOR_COLOUR, DIM, 0.6))

    def _crashes(self) -> Doubles:
        fleet = self.world.fleet
        return fleet.position.T[fleet.state == CRASHED][:MOST_CROSSES].astype(float)

    def _trail(self, seat: int) -> Points:
        """Returns the path that the fleet recorded, which is whole however many ticks a frame takes."""
        fleet = self.world.fleet
        dropped = -(-int(fleet.tally[TICKS, seat]) // CRUMB_TICKS)
        x, y = fleet.trail[np.arange(max(dropped - CRUMBS, 0), dropped) % CRUMBS, :, seat].T
        return np.append(x + 1j * y, complex(*fleet[seat].position))

    def _draw_trail(self, gui: Gui, trail: Points, colour: Colour, width: int) -> None:
        """Draws `trail` with rounded corners, fading towards its tail."""
        middles = np.column_stack([3 * trail[:-1] + trail[1:], trail[:-1] + 3 * trail[1:]]).ravel() / 4
        path = self.camera.to_screen(as_pairs(np.concatenate([trail[:1], middles, trail[-1:]]))).tolist()
        for back in range(len(path) - 1, 0, -1):
            shade = blend(colour, FLOOR_COLOUR, (back / (2 * CRUMBS)) ** 2)
            pygame.draw.aaline(gui.surface, shade, path[-back - 1], path[-back], width)

    def _draw_finish(self, gui: Gui) -> None:
        cell, (rows, columns) = self.world.track.route.cell, self.world.track.line.nonzero()
        checks = 2 if cell * self.camera.scale >= 6 and len(rows) < MOST_DETAILS else 1  # along a cell's side
        down, across = np.indices((checks, checks)).reshape(2, -1, 1)
        squares = np.column_stack([(checks * columns + across).ravel(), (checks * rows + down).ravel()])
        lows, highs = (self.camera.to_screen((squares + end) * cell / checks).round() for end in (0, 1))
        for is_dark, low, size in zip(
            squares.sum(axis=1) % 2, lows.tolist(), (highs - lows).tolist(), strict=True
        ):
            gui.surface.fill(
                VOID if is_dark else blend(FLOOR_COLOUR, TEXT, 0.7),
                Rect(low, size).clip(self.camera.viewport),
            )

    def _draw_crosses(self, gui: Gui, places: Doubles, colour: Colour, radii: float) -> None:
        arm = max(radii * self.radius * self.camera.scale, gui.px(2))
        for middle in self.camera.to_screen(places).tolist():
            draw_cross(gui.surface, colour, middle, arm, gui.px(2))

    def _draw_whiskers(self, gui: Gui, seats: Ints, strength: float) -> None:
        if not len(seats):
            return
        probe, (angles, reaches) = self.world.excerpt(seats.tolist()), self.world.rules.whiskers.T
        probe.observe()
        free = probe.signals[0, : len(angles), : len(seats)].T
        rays = free * reaches * np.exp(-1j * np.radians(probe.fleet.heading[:, None] + angles))
        roots = self.camera.to_screen(probe.fleet.position.T)
        tips = roots[:, None] + as_pairs(rays) * self.camera.scale
        for root, ends, shares in zip(roots.tolist(), tips.tolist(), free.tolist(), strict=True):
            for tip, share in zip(ends, shares, strict=True):
                colour = blend(ORANGE, blend(SKY, TEXT, 0.3), 2 * share - 0.6)
                pygame.draw.aaline(gui.surface, blend(FLOOR_COLOUR, colour, strength), root, tip)
                if share < 1:
                    ink = blend(FLOOR_COLOUR, colour, strength + 0.3)
                    pygame.draw.aacircle(gui.surface, ink, tip, gui.px(1 + 2 * strength))

    def _draw_craft(self, gui: Gui, seat: int, colour: Colour) -> None:
        fleet, s = self.world.fleet, self.world.settings
        place = complex(*self.camera.to_screen(fleet.position[:, seat]))
        turn = max(self.radius * self.camera.scale, gui.px(7)) * np.exp(-1j * np.radians(fleet.heading[seat]))
        if fleet.state[seat] == DRIVING:
            throttle = np.hypot(*fleet.velocity[:, seat]) / (s.step * s.tick_rate)
            flame = as_pairs(place + turn * np.append(FLAME, -0.7 - 1.5 * throttle)).tolist()
            pygame.draw.polygon(gui.surface, blend(FLOOR_COLOUR, ORANGE, 0.85), flame)
        hull = as_pairs(place + turn * HULL).tolist()
        pygame.draw.polygon(gui.surface, blend(FLOOR_COLOUR, colour, 0.8), hull)
        pygame.draw.aalines(gui.surface, blend(colour, TEXT, 0.35), True, hull)
