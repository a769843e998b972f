"""seek: arrowheads with trails and their fitness, and the target."""

from collections import deque
from typing import ClassVar

import numpy as np
import pygame

from ufo_evo.network import Floats
from ufo_evo.scenarios.base import Scenario
from ufo_evo.scenarios.seek import Seek
from ufo_evo.sim.fleet import TICKS, Doubles, Ints
from ufo_evo.ui.camera import Camera
from ufo_evo.ui.gui import Gui
from ufo_evo.ui.sprites import HURT, LEADER
from ufo_evo.ui.theme import DIM, ORANGE, SKY, SPACE, TEXT, YELLOW, blend
from ufo_evo.ui.views.base import MOST_DETAILS, View

OUTLINE = np.array([1.2, -0.8 + 0.75j, -0.35, -0.8 - 0.75j])  # an arrowhead that points along +x
COLOURS = {LEADER: YELLOW, HURT: ORANGE}
TRAIL, MOST_TRAILS, MOST_LABELS = 100, 20, 40
LONGEST_STRIDE = 12  # ticks between two frames, beyond which a trail would cut corners


class SeekView(View):
    world: Seek
    goal = "Chase the target: click to move it"
    sliders: ClassVar = {"generation_seconds": ("Breeding timer, s (0: off)", [0, 2, 5, 10, 15, 20, 30, 60])}

    def __init__(self, world: Scenario, camera: Camera) -> None:
        super().__init__(world, camera)
        self._trail: deque[Floats] = deque(maxlen=TRAIL)
        self._tick = 0.0

    @property
    def radius(self) -> float:
        return 7.0

    def clicked_at(self, place: Doubles) -> dict[str, float]:
        x, y = place.round().clip(0, self.world.size).tolist()
        return {"target_x": x, "target_y": y}

    def note_deaths(self, seats: list[int]) -> None:
        self._trail.clear()

    @property
    def _target(self) -> list[float]:
        return self.camera.to_screen((self.world.settings.target_x, self.world.settings.target_y)).tolist()

    def draw_ground(self, gui: Gui) -> None:
        super().draw_ground(gui)
        for radius, width in ((11, 2), (6.5, 2), (2.5, 0)):
            pygame.draw.aacircle(
                gui.surface, ORANGE, self._target, max(radius * self.camera.scale, 2), width and gui.px(width)
            )

    def draw_fleet(self, gui: Gui, places: Doubles, kinds: Ints, seats: Ints, now: float) -> None:
        fleet = self.world.fleet
        self._draw_trails(gui, kinds)
        if len(seats) > MOST_DETAILS:
            return self.dots(gui, places[seats], gui.px(3), SKY)
        size = max(self.radius * self.camera.scale, 4)
        taken: list[pygame.Rect] = []
        for seat in seats[fleet.fitness[seats].argsort()].tolist():
            corners = complex(*places[seat]) + OUTLINE * size * np.exp(-1j * np.radians(fleet.heading[seat]))
            points = [(corner.real, corner.imag) for corner in corners.tolist()]
            colour = self.paint[seat] if self.paint else COLOURS.get(kinds[seat], SKY)
            taken.append(pygame.draw.polygon(gui.surface, blend(SPACE, colour, 0.75), points))
            pygame.draw.aalines(gui.surface, blend(colour, TEXT, 0.4), True, points)
        labels = MOST_LABELS if self.camera.zoom > 1 else 0  # they would crowd the first screen
        for seat in seats[(-fleet.fitness[seats]).argsort()][:labels].tolist():
            label = gui.letters(f"{fleet.fitness[seat]:.0f}", 11, DIM)
            rect = label.get_rect(midleft=(places[seat, 0] + 1.7 * size, places[seat, 1]))
            if kinds[seat] != LEADER and rect.collidelist(taken) < 0:  # a pile of labels reads as none
                taken.append(gui.surface.blit(label, rect))

    def _draw_trails(self, gui: Gui, kinds: Ints) -> None:
        tick = self.world.fleet.tally[TICKS, 0]
        if not 0 <= tick - self._tick <= LONGEST_STRIDE:
            self._trail.clear()
        if tick != self._tick:
            self._trail.append(self.world.fleet.position[:, :MOST_TRAILS].T.copy())
        self._tick = tick
        if len(self._trail) > 1:
            inks = self.paint or [YELLOW if kind == LEADER else SKY for kind in kinds[:MOST_TRAILS]]
            for ink, path in zip(
                inks, self.camera.to_screen(self._trail).swapaxes(0, 1).tolist(), strict=False
            ):
                for start in range(0, len(path) - 1, 10):
                    colour = blend(SPACE, ink, 0.75 * (start + 10) / (len(path) + 10))
                    pygame.draw.aalines(gui.surface, colour, False, path[start : start + 11])

    def draw_senses(self, gui: Gui) -> None:
        pygame.draw.aaline(
            gui.surface, ORANGE, self.camera.to_screen(self.world.fleet.position[:, 0]).tolist(), self._target
        )
