"""traffic: waypoints, a ripple for each delivery and sparks for each contact."""

from itertools import repeat

import numpy as np
import pygame
from numpy.typing import NDArray

from ufo_evo.scenarios.traffic import Traffic
from ufo_evo.scenarios.traffic.tick import CONTACTS, DELIVERIES
from ufo_evo.sim.fleet import Doubles, Ints
from ufo_evo.ui.gui import Gui
from ufo_evo.ui.sprites import PLAYER
from ufo_evo.ui.theme import GREEN, SKY, SPACE, TEXT, Colour, blend
from ufo_evo.ui.views.base import MOST_DETAILS
from ufo_evo.ui.views.trips import TripView

WAKE_SECONDS = 0.8


class TrafficView(TripView):
    world: Traffic
    goal = "Reach your waypoints without touching anyone"

    @property
    def radius(self) -> float:
        return self.world.settings.radius

    def hurt(self) -> NDArray[np.bool_]:
        return self.world.fleet.touching != 0

    def draw_ground(self, gui: Gui) -> None:
        frame = self.camera.frame().clip(self.camera.viewport.inflate(20, 20))
        pygame.draw.rect(gui.surface, blend(SPACE, SKY, 0.5), frame, gui.px(2))

    def draw_fleet(self, gui: Gui, places: Doubles, kinds: Ints, seats: Ints, now: float) -> None:
        fleet, wake = self.world.fleet, blend(SPACE, SKY, 0.22)
        self.note_events("delivery", fleet.tally[DELIVERIES], fleet.origin)
        self.note_events("collision", fleet.tally[CONTACTS], fleet.position)
        if len(seats) <= MOST_DETAILS:
            self.draw_goals(gui, fleet.waypoint.T, 7, GREEN)
            self.draw_wakes(gui, places, seats, WAKE_SECONDS, self.world.settings.max_speed, repeat(wake))
        if kinds[-1] == PLAYER:
            self._draw_trip(gui, len(fleet) - 1, TEXT)
        super().draw_fleet(gui, places, kinds, seats, now)

    def _draw_trip(self, gui: Gui, seat: int, colour: Colour) -> None:
        here, goal = self.world.fleet.position[:, seat], self.world.fleet.waypoint[:, seat]
        self.draw_route(gui, [here, goal], goal, self.world.settings.reach, colour)

    def draw_senses(self, gui: Gui) -> None:
        self._draw_trip(gui, 0, GREEN)
        super().draw_senses(gui)
