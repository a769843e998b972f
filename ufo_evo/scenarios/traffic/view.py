"""traffic: waypoints, a ripple for each delivery and sparks for each contact."""

import numpy as np
from numpy.typing import NDArray

from ufo_evo.scenarios.shared.trips import TripView
from ufo_evo.scenarios.traffic.tick import CONTACTS, DELIVERIES
from ufo_evo.scenarios.traffic.world import Traffic
from ufo_evo.sim.fleet import Doubles
from ufo_evo.ui.gui import Gui
from ufo_evo.ui.player import Controls
from ufo_evo.ui.theme import GREEN, SKY, TEXT, Colour
from ufo_evo.ui.views.view import MOST_DETAILS
from ufo_evo.world.pen import Pen

WAKE_SECONDS = 0.8


class TrafficControls(Controls):
    world: Traffic

    def wish(self) -> Doubles:
        """Traffic's walls stop nobody, so brake in time: the saucer may scrape a wall, but not pass it."""
        fleet, s, wish = self.world.fleet, self.world.settings, super().wish()
        position, velocity = fleet.position[:, self.slot], fleet.velocity[:, self.slot]
        room = np.array([position, self.world.size - position]) - s.radius / 2  # (back or forth, axis)
        back, forth = np.minimum(room * self._ease, np.sqrt(np.abs(room) * s.max_acceleration))
        # Both axes share one engine. If braking takes half of it, nothing is spent on turning.
        braking = np.abs(velocity - velocity.clip(-back, forth)) * s.tick_rate > s.max_acceleration / 2
        if braking.any():
            wish = velocity.astype(float)
        return wish.clip(-back, forth)


class TrafficView(TripView):
    world: Traffic
    controls = TrafficControls
    goal = "Reach your waypoints without touching anyone"

    @property
    def radius(self) -> float:
        return self.world.settings.radius

    def hurt(self) -> NDArray[np.bool_]:
        return self.world.fleet.touching != 0

    def draw_ground(self, gui: Gui) -> None:
        with self.pen(gui) as pen:
            corners = np.multiply([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)], self.world.size)
            pen.line(corners[:-1], corners[1:], SKY, 0.5, width=3)

    def draw_things(self, pen: Pen) -> None:
        fleet = self.world.fleet
        self.note_events("delivery", fleet.counters[DELIVERIES], fleet.origin)
        self.note_events("collision", fleet.counters[CONTACTS], fleet.position)
        if len(slots := self.shown(fleet.position.T)) <= MOST_DETAILS:
            self.draw_goals(pen, fleet.waypoint.T, 7, GREEN)
            self.draw_wakes(pen, slots, WAKE_SECONDS, self.world.settings.max_speed, SKY)
        if self.player is not None:
            self._draw_trip(pen, self.player, TEXT)

    def _draw_trip(self, pen: Pen, slot: int, colour: Colour) -> None:
        here, goal = self.world.fleet.position[:, slot], self.world.fleet.waypoint[:, slot]
        self.draw_route(pen, np.array([here, goal]), goal, self.world.settings.reach, colour)

    def draw_senses(self, pen: Pen) -> None:
        self._draw_trip(pen, 0, GREEN)
        super().draw_senses(pen)


VIEW = TrafficView
