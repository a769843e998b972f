"""seek: arrowheads with trails and their fitness, and the target."""

from collections import deque
from typing import ClassVar

import numpy as np

from ufo_evo.network import Floats
from ufo_evo.scenario import Scenario
from ufo_evo.scenarios.seek.world import Seek
from ufo_evo.sim.fleet import TICKS, Doubles
from ufo_evo.ui.camera import Camera
from ufo_evo.ui.theme import DIM, ORANGE, SKY, YELLOW
from ufo_evo.ui.views.view import View
from ufo_evo.world.pen import Pen

OUTLINE = [(1.2, 0), (-0.8, 0.75), (-0.35, 0), (-0.8, -0.75)]
TRAIL, MOST_TRAILS, MOST_LABELS = 100, 20, 40  # A trail has this many ticks, and a point for every fourth.
LONGEST_STRIDE = 12  # ticks between two frames, beyond which a trail would cut corners


class SeekView(View):
    world: Seek
    radius, least_dot, least_sprite, space_breeds = 7.0, 3, 9, True
    goal = "Chase the target: click to move it"
    sliders: ClassVar = {"generation_seconds": ("Breeding timer, s (0: off)", [0, 2, 5, 10, 15, 20, 30, 60])}

    def __init__(self, world: Scenario, camera: Camera) -> None:
        super().__init__(world, camera)
        self._trail: deque[Floats] = deque(maxlen=TRAIL)
        self._tick = 0.0

    @property
    def headings(self) -> Doubles:
        return -self.world.fleet.heading

    @property
    def _target(self) -> tuple[float, float]:
        return self.world.settings.target_x, self.world.settings.target_y

    def clicked_at(self, place: Doubles) -> dict[str, float]:
        x, y = place.round().clip(0, self.world.size).tolist()
        return {"target_x": x, "target_y": y}

    def note_deaths(self, slots: list[int]) -> None:
        self._trail.clear()

    def draw_things(self, pen: Pen) -> None:
        is_leader = self.rows == self.leader
        pen.ring(self._target, (11, 6.5), ORANGE)
        pen.circle(self._target, 2.5, ORANGE)
        pen.craft(~is_leader, OUTLINE, SKY)
        pen.craft(is_leader, OUTLINE, YELLOW)
        self._extend_trails()
        if len(self._trail) > 4:
            inks = self.team_colours or np.where(is_leader[:, None], YELLOW, SKY)
            pen.trail(np.swapaxes(self._trail, 0, 1)[:, ::4], inks[:MOST_TRAILS])
        if self.camera.zoom > 1:  # Labels would crowd the first screen, and a pile of them reads as none.
            fleet, scale = self.world.fleet, self.camera.scale
            slots = np.argsort(-fleet.fitness)[:MOST_LABELS]
            _, firsts = np.unique(fleet.position.T[slots] * scale // 60, axis=0, return_index=True)
            for slot in slots[firsts].tolist():
                beside = np.add(fleet.position[:, slot], (0, self.radius + 16 / scale))
                pen.text(beside, f"{fleet.fitness[slot]:.0f}", DIM, size=11)

    def _extend_trails(self) -> None:
        tick = self.world.fleet.counters[TICKS, 0]
        if not 0 <= tick - self._tick <= LONGEST_STRIDE:
            self._trail.clear()
        if tick != self._tick:
            self._trail.appendleft(self.world.fleet.position[:, :MOST_TRAILS].T.copy())
        self._tick = tick

    def draw_senses(self, pen: Pen) -> None:
        pen.line(self.world.fleet.position[:, 0], self._target, ORANGE, width=1)


VIEW = SeekView
