"""A user's own world: the shapes that it draws, and plain saucers."""

from contextlib import suppress
from functools import cached_property, lru_cache

import numpy as np
import pygame
from pygame import Rect

from ufo_evo.errors import InputError
from ufo_evo.maps.grid import Map
from ufo_evo.scenarios.base import Scenario
from ufo_evo.scenarios.own.blocks import FLIES
from ufo_evo.scenarios.own.pen import COLOURS, Pen, Shapes
from ufo_evo.scenarios.own.pen import Colour as PenColour
from ufo_evo.scenarios.own.scenario import Own
from ufo_evo.scenarios.own.scene import CRASHED, FINISHED
from ufo_evo.sim.fleet import Doubles, Ints
from ufo_evo.ui.camera import Camera
from ufo_evo.ui.gui import Gui
from ufo_evo.ui.sprites import ORDINARY, PAINTED, Skin
from ufo_evo.ui.theme import (
    BLUE,
    DIM,
    GREEN,
    ORANGE,
    PURPLE,
    SPACE,
    TEAM_COLOURS,
    TEXT,
    YELLOW,
    Colour,
    blend,
)
from ufo_evo.ui.views.base import MOST_DETAILS, SKINS, View

RED = (235, 64, 64)  # the theme's vermilion turns brown when it is dimmed
PALETTE = dict(zip(COLOURS, (TEXT, DIM, RED, ORANGE, YELLOW, GREEN, BLUE, PURPLE), strict=True))
NOSE = (1.6, 0.7 + 0.5j, 0.7 - 0.5j)  # radii ahead, and to the right
FARTHEST = 10_000  # px on the screen; pygame is slow with larger shapes, or refuses them


class OwnView(View):
    world: Own
    legend = "Sparks mark a crash, and a ripple a finish. A life's fitness is the sum of its rewards."

    def __init__(self, world: Scenario, camera: Camera) -> None:
        super().__init__(world, camera)
        self._can_draw, kind = True, self.world.rules.kind
        self._pen, self.has_floor = Pen(self.world.scene.count), bool(self.world.scene.map)
        self.goal = (kind.__doc__ or "").strip().partition("\n")[0].removesuffix(".")

    @property
    def radius(self) -> float:
        return self.world.rules.kind.radius

    def note_deaths(self, seats: list[int]) -> None:
        self._mark_ends()
        if not self.world.generational:  # the seats are taken again before the next frame
            self._counts = {kind: np.zeros_like(counts) for kind, counts in self._counts.items()}

    def _mark_ends(self) -> None:
        fleet = self.world.fleet
        self.note_events("collision", fleet.end == CRASHED, fleet.position)
        self.note_events("delivery", fleet.end == FINISHED, fleet.position)

    def draw_ground(self, gui: Gui) -> None:
        """A mistake in the user's `draw` is raised once. After that the world is shown without its things."""
        scene = self.world.scene
        if scene.map:
            self.map_layer(_without_stations(scene.map), scene.ground.cell_width).draw(gui, self.camera)
        else:
            super().draw_ground(gui)
        if self._can_draw:
            self._can_draw, self._pen = False, Pen(scene.count)
            gui.surface.set_clip(None)
            self._pen, self._can_draw = self.world.drawing(), True
            gui.surface.set_clip(self.camera.frame().clip(self.camera.viewport))
            for some in self._pen._shapes:
                self._draw_shapes(gui, some)
            gui.surface.set_clip(self.camera.viewport)

    def _draw_shapes(self, gui: Gui, shapes: Shapes) -> None:
        surface, camera, (kind, numbers, colour, words) = gui.surface, self.camera, shapes
        ink = _ink(colour)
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
        for view in self._others:
            others = self.camera.to_screen(view.world.fleet.position.T)
            view._pen = self._pen
            view._draw_species(gui, others, np.full(len(others), ORDINARY), view.on_screen(others), now)
        self._draw_species(gui, places, kinds, seats, now)

    @cached_property
    def _others(self) -> list["OwnView"]:
        views = [OwnView(world, self.camera) for world in self.world.arena.worlds if world is not self.world]
        for view in views:
            view.effects = self.effects
        return views

    def _draw_species(self, gui: Gui, places: Doubles, kinds: Ints, seats: Ints, now: float) -> None:
        """Leaves out crashed UFOs, unless they are highlighted. Highlighted ones are drawn on top."""
        self._mark_ends()
        world, skins, worn = self.world, [*SKINS], kinds.copy()
        tints = self._pen._paints
        if world.name:
            tints = [
                (np.ones(world.scene.count, bool), TEAM_COLOURS[[*world.kinds].index(world.name)]),
                *tints,
            ]
        for who, colour, *_ in tints:
            worn[who[world.fleet.row] & (kinds == ORDINARY)] = len(skins)
            skins.append(Skin(PAINTED, _ink(colour)))
        shown = seats[(world.fleet.end[seats] != CRASHED) | (kinds[seats] != ORDINARY)]
        shown = shown[kinds[shown].argsort(kind="stable")]
        if FLIES in (values := world.arena.snapshot.values) and len(shown) <= MOST_DETAILS:
            self._draw_headings(gui, places[shown], values["heading"][world.fleet.row[shown]])
        self.draw_saucers(gui, places, shown, skins, worn[shown], now)

    def _draw_headings(self, gui: Gui, places: Doubles, degrees: Doubles) -> None:
        """A nose for each saucer."""
        ahead = self.radius * self.camera.scale * np.exp(1j * np.radians(degrees))
        corners = (places @ (1, 1j))[:, None] + np.outer(ahead, NOSE)
        for nose in corners[np.isfinite(corners).all(axis=1)].view(float).reshape(-1, 3, 2).tolist():
            pygame.draw.polygon(gui.surface, DIM, nose)

    def draw_death(self, gui: Gui) -> None:
        with suppress(InputError):  # the living world's view reports it
            super().draw_death(gui)


def _ink(colour: PenColour) -> Colour:
    return PALETTE[colour] if isinstance(colour, str) else colour


@lru_cache(maxsize=4)
def _without_stations(text: str) -> Map:
    return Map.with_floor(Map.of(text).floor)
