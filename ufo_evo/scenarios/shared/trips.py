"""Draws goals, routes and wakes for the scenarios that have trips. Lengths are in the arena's px."""

import numpy as np
from numpy.typing import ArrayLike

from ufo_evo.network import Floats
from ufo_evo.sim.fleet import Doubles, Ints
from ufo_evo.ui.views.view import MOST_DETAILS, View
from ufo_evo.world.pen import Colour, Pen

DIAMOND = np.array([(-1, 0), (0, -1), (1, 0), (0, 1)])


class TripView(View):
    def leader_text(self, slot: int) -> str:
        return "fittest"

    def shown(self, places: ArrayLike) -> Ints:
        """Returns the rows of `places` (n, 2) that are on the screen."""
        return self.on_screen(self.camera.to_screen(places))

    def draw_goals(self, pen: Pen, goals: Doubles | Floats, size: float, colour: Colour) -> None:
        goals = goals[self.shown(goals)[:MOST_DETAILS]]
        pen.polygon(goals[:, None] + DIAMOND * max(size, 2 / self.camera.scale), colour, filled=False)

    def draw_wakes(self, pen: Pen, slots: Ints, seconds: float, top_speed: float, colour: Colour) -> None:
        """Draws a wake behind each UFO, as long as the way that it flies in `seconds`."""
        places, velocity = self.world.fleet.position.T[slots], self.world.fleet.velocity.T[slots]
        side = velocity[:, ::-1] * (1, -1) * (0.45 * self.radii[slots, None] / top_speed)
        pen.polygon(np.stack([side, -side, -seconds * velocity], axis=1) + places[:, None], colour, 0.25)

    def draw_route(self, pen: Pen, corners: Doubles, goal: ArrayLike, reach: float, colour: Colour) -> None:
        """Draws a line through `corners` (corner, 2), and a ring at `goal`."""
        pen.line(corners[:-1], corners[1:], colour, 0.7)
        pen.ring(goal, max(reach, 4 / self.camera.scale), colour)
