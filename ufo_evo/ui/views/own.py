"""A user's own world: the shapes that it draws, and plain saucers."""

from contextlib import suppress

import numpy as np
import pygame
from pygame import Rect

from ufo_evo.errors import InputError
from ufo_evo.scenarios.base import Scenario
from ufo_evo.scenarios.own.base import CRASHED, FINISHED
from ufo_evo.scenarios.own.pen import COLOURS, Shapes
from ufo_evo.scenarios.own.scenario import Own
from ufo_evo.sim.fleet import Doubles, Ints
from ufo_evo.ui.camera import Camera
from ufo_evo.ui.gui import Gui
from ufo_evo.ui.sprites import ORDINARY
from ufo_evo.ui.theme import BLUE, DIM, GREEN, ORANGE, PURPLE, SPACE, TEXT, YELLOW, blend
from ufo_evo.ui.views.base import View

RED = (235, 64, 64)  # the theme's vermilion turns brown when it is dimmed
PALETTE = dict(zip(COLOURS, (TEXT, DIM, RED, ORANGE, YELLOW, GREEN, BLUE, PURPLE), strict=True))
FARTHEST = 10_000  # px on the screen; pygame is slow with larger shapes, or refuses them


class OwnView(View):
    world: Own
    legend = (
        "The fleet takes off together, and the next generation is bred when the last life has ended. Sparks "
        "mark a crash, and a ripple a finish. Fitness is the sum of a life's rewards."
    )

    def __init__(self, world: Scenario, camera: Camera) -> None:
        super().__init__(world, camera)
        self._can_draw, kind = True, self.world.rules.kind
        self.goal = (kind.__doc__ or "").strip().partition("\n")[0].removesuffix(".")

    @property
    def radius(self) -> float:
        return self.world.rules.kind.radius

    def note_deaths(self, seats: list[int]) -> None:
        self._mark_ends()

    def _mark_ends(self) -> None:
        fleet = self.world.fleet
        self.note_events("collision", fleet.end == CRASHED, fleet.position)
        self.note_events("delivery", fleet.end == FINISHED, fleet.position)

    def draw_ground(self, gui: Gui) -> None:
        """A mistake in the user's `draw` is raised once. After that the world is shown without its things."""
        if self._can_draw:
            self._can_draw = False
            gui.surface.set_clip(None)
            shapes, self._can_draw = self.world.shapes(), True
            gui.surface.set_clip(self.camera.frame().clip(self.camera.viewport))
            for some in shapes:
                self._draw_shapes(gui, some)
            gui.surface.set_clip(self.camera.viewport)
        super().draw_ground(gui)

    def _draw_shapes(self, gui: Gui, shapes: Shapes) -> None:
        surface, camera, (kind, numbers, colour, words) = gui.surface, self.camera, shapes
        ink = PALETTE[colour] if isinstance(colour, str) else colour
        fill, width = blend(SPACE, ink, 0.6), gui.px(1)
        first, second = numbers[:, :2], numbers[:, 2:]
        starts = camera.to_screen(first)
        ends = camera.to_screen(second if kind == "line" else first + second)
        for start, end in np.stack([starts, ends], axis=1).clip(-1e9, 1e9).tolist():
            if kind == "line":
                if inside := camera.viewport.inflate(8, 8).clipline(start, end):
                    pygame.draw.aaline(surface, ink, *inside, gui.px(2))
            elif kind == "box":
                (left, right), (top, bottom) = np.sort([start, end], axis=0).clip(-FARTHEST, FARTHEST).T
                rect = Rect(round(left), round(top), round(right) - round(left), round(bottom) - round(top))
                pygame.draw.rect(surface, fill, rect)
                pygame.draw.rect(surface, ink, rect, width)
            elif max(map(abs, start)) > 2 * FARTHEST:
                continue
            elif kind == "text":
                gui.text(words, 14, ink, center=start)
            else:
                radius = min(max(abs(end[0] - start[0]), 1), FARTHEST)
                pygame.draw.circle(surface, fill, start, radius)
                pygame.draw.aacircle(surface, ink, start, radius, width)

    def draw_fleet(self, gui: Gui, places: Doubles, kinds: Ints, seats: Ints, now: float) -> None:
        """Leaves out crashed UFOs, unless they are highlighted. Highlighted ones are drawn on top."""
        self._mark_ends()
        is_shown = (self.world.fleet.end[seats] != CRASHED) | (kinds[seats] != ORDINARY)
        shown = seats[is_shown]
        super().draw_fleet(gui, places, kinds, shown[kinds[shown].argsort(kind="stable")], now)

    def draw_death(self, gui: Gui) -> None:
        with suppress(InputError):  # the living world's view reports it
            super().draw_death(gui)
