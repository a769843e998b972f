"""classic: a deadly border, and saucers that show their damage."""

from typing import ClassVar

import numpy as np
import pygame
from numpy.typing import NDArray

from ufo_evo.scenario import Scenario
from ufo_evo.scenarios.classic.world import Classic
from ufo_evo.sim.fleet import Ints
from ufo_evo.ui.camera import Camera
from ufo_evo.ui.figures import brief
from ufo_evo.ui.gui import Gui
from ufo_evo.ui.player import Controls
from ufo_evo.ui.sprites import GAUGE_STEPS, Skin, gauge, stripes
from ufo_evo.ui.theme import VERMILION
from ufo_evo.ui.views.view import MOST_DETAILS, View, border_strips
from ufo_evo.world.pen import Pen


class ClassicView(View):
    world: Classic
    controls = Controls
    goal = "Stay alive: keep off each other and the border"
    legend = (
        "A saucer has its mother's colour, and turns orange while it is hurt; the arc is its energy. Sparks "
        "mark a death by collision, a cross one at the wall, and a shrinking ring a retirement."
    )
    sliders: ClassVar = {"smoothing": ("Smoothing", [step / 20 for step in range(20)])}

    def __init__(self, world: Scenario, camera: Camera) -> None:
        super().__init__(world, camera)
        self._energy, self._age, self._hurt = np.empty(0), np.empty(0), np.empty(0, bool)

    @property
    def radius(self) -> float:
        return max(self.world.settings.damage_range / 2, 5)

    def hurt(self) -> NDArray[np.bool_]:
        """Returns, for each UFO, whether it lost energy since the last frame in which time passed."""
        fleet = self.world.fleet
        if len(self._energy) != len(fleet):
            self._hurt = super().hurt()
        elif (fleet.fitness != self._age).any():
            self._hurt = fleet.energy < self._energy
        self._energy, self._age = fleet.energy.copy(), fleet.fitness.copy()
        return self._hurt

    def leader_text(self, slot: int) -> str:
        return f"oldest {brief(self.world.fleet[slot].age)} s"

    def draw_ground(self, gui: Gui) -> None:
        view, safe = self.camera.viewport, self.camera.frame(self.world.settings.wall_margin)
        for strip in border_strips(self.camera.frame().clip(view), safe):
            gui.surface.blit(stripes(view.size, gui.px(14)), strip, strip.move(-view.left, -view.top))
        pygame.draw.rect(gui.surface, VERMILION, safe.clip(view.inflate(20, 20)), gui.px(1))

    def skins(self, kinds: Ints) -> tuple[list[Skin], Ints]:
        return self.family_skins(kinds)

    def draw_fleet(self, gui: Gui, pen: Pen, kinds: Ints, now: float) -> None:
        super().draw_fleet(gui, pen, kinds, now)
        radius, fleet = round(1.22 * self.radius * self.camera.scale), self.world.fleet
        if not 7 < radius < 200:
            return
        places = self.camera.to_screen(fleet.position.T)
        if len(slots := self.on_screen(places)) <= MOST_DETAILS:
            shares = fleet.energy[slots] / self.world.settings.energy
            for share, place in zip(shares.tolist(), places[slots].round().tolist(), strict=True):
                if share < 1:
                    image = gauge(radius, max(int(share * GAUGE_STEPS), 1))
                    gui.surface.blit(image, image.get_rect(center=place))

    def draw_death(self, gui: Gui) -> None:
        self.draw_ground(gui)
        super().draw_death(gui)

    def sensed(self) -> list[int]:
        return super().sensed()[:1]


VIEW = ClassicView
