"""traffic: waypoints, a ripple for each delivery and sparks for each contact."""

import numpy as np
import pygame
from numpy.typing import NDArray

from ufo_evo.scenarios.base import Scenario
from ufo_evo.scenarios.traffic import Traffic
from ufo_evo.scenarios.traffic.fleet import CONTACTS, DELIVERIES
from ufo_evo.sim.fleet import Doubles, Ints
from ufo_evo.ui.camera import Camera
from ufo_evo.ui.gui import Gui
from ufo_evo.ui.sprites import PLAYER
from ufo_evo.ui.theme import GREEN, SKY, SPACE, TEXT, Colour, blend
from ufo_evo.ui.views.base import MOST_DETAILS, View

WAKE_SECONDS = 0.8


class TrafficView(View):
    world: Traffic
    goal = "Reach your waypoints without touching anyone"
    best_label = "Best progress"

    def __init__(self, world: Scenario, camera: Camera) -> None:
        super().__init__(world, camera)
        self._counts = np.empty((2, 0))

    @property
    def radius(self) -> float:
        return self.world.settings.radius

    def hurt(self) -> NDArray[np.bool_]:
        return self.world.fleet.touching != 0

    def leader_text(self, seat: int) -> str:
        return "fittest"

    def draw_ground(self, gui: Gui) -> None:
        frame = self.camera.frame().clip(self.camera.viewport.inflate(20, 20))
        pygame.draw.rect(gui.surface, blend(SPACE, SKY, 0.5), frame, gui.px(2))

    def draw_fleet(self, gui: Gui, places: Doubles, kinds: Ints, seats: Ints, now: float) -> None:
        fleet, camera = self.world.fleet, self.camera
        self._note_events(seats)
        if len(seats) <= MOST_DETAILS:
            waypoints, size = camera.to_screen(fleet.waypoint.T), max(7 * camera.scale, 2)
            for x, y in waypoints[self.on_screen(waypoints)][:MOST_DETAILS].tolist():
                pygame.draw.aalines(
                    gui.surface, GREEN, True, [(x - size, y), (x, y - size), (x + size, y), (x, y + size)]
                )
            velocity = fleet.velocity.T[seats] * camera.scale
            side = velocity[:, ::-1] * (1, -1) * (0.45 * self.radius / self.world.settings.max_speed)
            wakes = np.stack([side, -side, -WAKE_SECONDS * velocity], axis=1) + places[seats, None]
            for wake in wakes.tolist():
                pygame.draw.polygon(gui.surface, blend(SPACE, SKY, 0.22), wake)
        if kinds[-1] == PLAYER:
            self._draw_route(gui, len(fleet) - 1, TEXT)
        super().draw_fleet(gui, places, kinds, seats, now)

    def _note_events(self, seats: Ints) -> None:
        fleet = self.world.fleet
        counts = fleet.tally[[DELIVERIES, CONTACTS]]
        if counts.shape == self._counts.shape:
            delivered, touched = counts[:, seats] > self._counts[:, seats]
            for kind, places in (
                ("delivery", fleet.origin[:, seats[delivered]]),
                ("collision", fleet.position[:, seats[touched]]),
            ):
                for x, y in places.T[:6].tolist():
                    self.effects.add(kind, (x, y))
        self._counts = counts

    def _draw_route(self, gui: Gui, seat: int, colour: Colour) -> None:
        fleet = self.world.fleet
        start, end = self.camera.to_screen([fleet.position[:, seat], fleet.waypoint[:, seat]]).tolist()
        pygame.draw.aaline(gui.surface, blend(SPACE, colour, 0.7), start, end)
        pygame.draw.aacircle(
            gui.surface, colour, end, max(self.world.settings.reach * self.camera.scale, 4), gui.px(2)
        )

    def draw_senses(self, gui: Gui) -> None:
        self._draw_route(gui, 0, GREEN)
        super().draw_senses(gui)
