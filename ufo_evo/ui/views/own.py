"""A world on `OwnWorld`: the shapes that it draws, and its saucers or craft."""

from contextlib import suppress
from functools import cached_property, lru_cache

import numpy as np
import pygame

from ufo_evo.errors import InputError
from ufo_evo.maps.grid import Map
from ufo_evo.network import Floats
from ufo_evo.scenarios.base import Scenario
from ufo_evo.scenarios.own.blocks import FLIES
from ufo_evo.scenarios.own.pen import Paint, Pen
from ufo_evo.scenarios.own.scenario import Own
from ufo_evo.scenarios.own.scene import CRASHED, FINISHED, FLYING
from ufo_evo.sim.fleet import Doubles, Ints
from ufo_evo.ui.camera import Camera
from ufo_evo.ui.gui import Gui
from ufo_evo.ui.sprites import ORDINARY, PAINTED, PLAYER, TURNS, Skin, craft
from ufo_evo.ui.theme import DIM, TEAM_COLOURS, TEXT
from ufo_evo.ui.views.base import MOST_DETAILS, SKINS, View
from ufo_evo.ui.views.shapes import draw_shapes, ink_of

NOSE = (1.6, 0.7 + 0.5j, 0.7 - 0.5j)  # radii ahead, and to the right
SMALLEST_CRAFT, LARGEST_CRAFT = 2.5, 60  # px of radius; below the first it is a dot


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

    @property
    def positions(self) -> Floats:
        fleet = self.world.fleet
        return fleet.position - self.lag * fleet.velocity * (fleet.end == FLYING)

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
                draw_shapes(gui, self.camera, some)
            gui.surface.set_clip(self.camera.viewport)

    def draw_fleet(self, gui: Gui, places: Doubles, kinds: Ints, seats: Ints, now: float) -> None:
        for view in self._others:
            view._pen, view.lag = self._pen, self.lag
            others = self.camera.to_screen(view.positions.T)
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
        world, values = self.world, self.world.arena.snapshot.values
        usual = TEAM_COLOURS[[*world.kinds].index(world.name)] if world.name else None
        paints = [Paint(np.ones(world.scene.count, bool), usual or TEXT), *self._pen._paints]
        paint_of = np.zeros(len(kinds), int)
        for index, paint in enumerate(paints):
            paint_of[paint.who[world.fleet.row]] = index
        shown = seats[(world.fleet.end[seats] != CRASHED) | (kinds[seats] != ORDINARY)]
        shown = shown[kinds[shown].argsort(kind="stable")]
        headings = values.get("heading", np.zeros(world.scene.count))[world.fleet.row]
        is_craft = np.array([bool(paint.outline) for paint in paints])[paint_of]
        for index in np.unique(paint_of[is_craft]).tolist():
            some = shown[paint_of[shown] == index]
            self._draw_craft(gui, places[some], headings[some], kinds[some], paints[index])
        shown = shown[~is_craft[shown]]
        if FLIES in values and len(shown) <= MOST_DETAILS:
            self._draw_headings(gui, places[shown], headings[shown])
        skins = [*SKINS, *(Skin(PAINTED, ink_of(paint.colour)) for paint in paints)]
        is_painted = (kinds == ORDINARY) & ((paint_of > 0) | bool(usual))
        worn = np.where(is_painted, len(SKINS) + paint_of, kinds)
        self.draw_saucers(gui, places, shown, skins, worn[shown], now)

    def _draw_craft(self, gui: Gui, places: Doubles, degrees: Doubles, kinds: Ints, paint: Paint) -> None:
        """The leader keeps its colour, since it is its species' too. The player is white."""
        radius, ink = min(self.radius * self.camera.scale, LARGEST_CRAFT), ink_of(paint.colour)
        if radius < SMALLEST_CRAFT:
            return self.dots(gui, places, round(1.7 * radius * np.abs(paint.outline).max() + 0.5), ink)
        turns = (np.nan_to_num(degrees) % 360 / 360 * TURNS).round().astype(int) % TURNS
        colours = [TEXT if kind == PLAYER else ink for kind in kinds.tolist()]
        for place, turn, colour in zip(places.tolist(), turns.tolist(), colours, strict=True):
            image = craft(paint.outline, colour, round(radius), turn)
            gui.surface.blit(image, image.get_rect(center=place))
        return None

    def _draw_headings(self, gui: Gui, places: Doubles, degrees: Doubles) -> None:
        """A nose for each saucer."""
        ahead = self.radius * self.camera.scale * np.exp(1j * np.radians(degrees))
        corners = (places @ (1, 1j))[:, None] + np.outer(ahead, NOSE)
        for nose in corners[np.isfinite(corners).all(axis=1)].view(float).reshape(-1, 3, 2).tolist():
            pygame.draw.polygon(gui.surface, DIM, nose)

    def draw_death(self, gui: Gui) -> None:
        with suppress(InputError):  # the living world's view reports it
            super().draw_death(gui)


class HuntView(OwnView):
    legend = (
        "Blue prey are nimble, and orange hunters fast. Orange rings mark a catch, after which the hunter "
        "turns pale and rests for a second. A green ring marks a near miss. A wall kills a prey too."
    )


@lru_cache(maxsize=4)
def _without_stations(text: str) -> Map:
    return Map.with_floor(Map.of(text).floor)
