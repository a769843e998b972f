"""What the scenarios with trips draw alike: goals, routes, wakes, deliveries and contacts."""

from collections.abc import Iterable
from itertools import pairwise

import numpy as np
import pygame
from numpy.typing import ArrayLike

from ufo_evo.sim.fleet import Doubles, Ints
from ufo_evo.ui.gui import Gui
from ufo_evo.ui.theme import SPACE, Colour, blend
from ufo_evo.ui.views.base import MOST_DETAILS, View


class TripView(View):
    def leader_text(self, seat: int) -> str:
        return "fittest"

    def draw_goals(self, gui: Gui, goals: ArrayLike, size: float, colour: Colour) -> None:
        """Draws diamonds. `goals` (goal, 2) and `size` are in world pixels."""
        places, size = self.camera.to_screen(goals), max(size * self.camera.scale, 2)
        for x, y in places[self.on_screen(places)][:MOST_DETAILS].tolist():
            pygame.draw.aalines(
                gui.surface, colour, True, [(x - size, y), (x, y - size), (x + size, y), (x, y + size)]
            )

    def draw_wakes(
        self,
        gui: Gui,
        places: Doubles,
        seats: Ints,
        seconds: float,
        top_speed: float,
        colours: Iterable[Colour],
    ) -> None:
        """Draws a wake behind each UFO, as long as the way that it flies in `seconds`."""
        velocity = self.world.fleet.velocity.T[seats] * self.camera.scale
        side = velocity[:, ::-1] * (1, -1) * (0.45 * self.radii[seats, None] / top_speed)
        wakes = np.stack([side, -side, -seconds * velocity], axis=1) + places[seats, None]
        for wake, colour in zip(wakes.tolist(), colours, strict=False):
            pygame.draw.polygon(gui.surface, colour, wake)

    def draw_route(self, gui: Gui, corners: ArrayLike, goal: ArrayLike, reach: float, colour: Colour) -> None:
        """Draws a line through `corners` (corner, 2), and a ring at `goal`. All are in world pixels."""
        points, view = self.camera.to_screen(corners).tolist(), self.camera.viewport.inflate(20, 20)
        for start, end in pairwise(points):
            if view.clipline(start, end):
                pygame.draw.aaline(gui.surface, blend(SPACE, colour, 0.7), start, end, gui.px(2))
        middle, radius = self.camera.to_screen(goal).tolist(), max(reach * self.camera.scale, 4)
        pygame.draw.aacircle(gui.surface, colour, middle, radius, gui.px(2))
