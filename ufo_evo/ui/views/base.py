"""Draws a world: sky, ground, fleet and effects."""

from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np
import pygame
from numpy.typing import NDArray
from pygame import Rect

from ufo_evo.maps.grid import Map
from ufo_evo.network import Floats
from ufo_evo.scenarios.base import Scenario
from ufo_evo.sim.fleet import Doubles, Ints
from ufo_evo.ui.camera import Camera, Point
from ufo_evo.ui.figures import brief
from ufo_evo.ui.gui import Gui
from ufo_evo.ui.sprites import FRAMES, HURT, LEADER, ORDINARY, PAINTED, PLAYER, UNYIELDING, Skin, starfield
from ufo_evo.ui.theme import EDGE, ORANGE, SKY, SPACE, TEXT, VOID, YELLOW, Colour, blend
from ufo_evo.ui.views.effects import Effects
from ufo_evo.ui.views.map_layer import MapLayer

SMALLEST_SPRITE = 9  # px; anything smaller is drawn as a dot
LARGEST_SPRITE = 1000
MOST_SPRITES = 3000
MOST_DETAILS = 400  # UFOs on screen, above which energy arcs and the like are left out
SKINS = [
    Skin(ORDINARY, blend(SPACE, SKY, 0.85)),
    Skin(HURT, ORANGE),
    Skin(LEADER, YELLOW),
    Skin(PLAYER, TEXT),
]
MOST_NEW_EFFECTS = 6  # of one kind in a frame


def border_strips(outer: Rect, inner: Rect) -> list[Rect]:
    """Four rectangles that cover what is in `outer` but not in `inner`."""
    inner = inner.clip(outer)
    if not inner:
        return [outer]
    return [
        Rect(outer.left, outer.top, outer.width, inner.top - outer.top),
        Rect(outer.left, inner.bottom, outer.width, outer.bottom - inner.bottom),
        Rect(outer.left, inner.top, inner.left - outer.left, inner.height),
        Rect(inner.right, inner.top, outer.right - inner.right, inner.height),
    ]


class View:
    """A subclass narrows the type of `world` by declaring it again."""

    world: Scenario
    goal = ""
    legend = (
        "An orange saucer is being hurt, and an arc around it is the energy that it has left. Sparks mark a "
        "collision, a cross a death at the wall, a diamond a waypoint and a ripple a delivery."
    )
    has_floor = False  # if it has, stars are drawn only around the arena
    least_dot = 1  # px
    sliders: ClassVar[dict[str, tuple[str, Sequence[float]]]] = {}
    """The scenario's own live settings: a label and the stops of each."""

    def __init__(self, world: Scenario, camera: Camera) -> None:
        self.world, self.camera = world, camera
        self.effects = Effects()
        self.nebula = True
        self.followed: int | None = None
        self.inspected: Scenario | None = None
        """An excerpt whose first seat is the UFO in the inspector, dead or alive."""
        self.paint: Sequence[Colour] = ()
        """In a race, each seat's colour."""
        self.lag = 0.0
        """Simulated seconds by which a view may draw the fleet behind its last tick."""
        self._pictures: dict[tuple[Skin, int, int], pygame.Surface] = {}
        self._pictures_scale = 0.0
        self._map_layer: MapLayer | None = None
        self._counts: dict[str, NDArray[Any]] = {}

    @property
    def radius(self) -> float:
        """A UFO's size, in world pixels; the largest, if they differ."""
        return 25.0

    @property
    def radii(self) -> Doubles:
        return np.full(len(self.world.fleet), self.radius)

    @property
    def positions(self) -> Floats:
        """(2, UFO): where the fleet is drawn."""
        return self.world.fleet.position

    def hurt(self) -> NDArray[np.bool_]:
        return np.zeros(len(self.world.fleet), bool)

    def leader_text(self, seat: int) -> str:
        return f"fittest {brief(self.world.fleet.fitness[seat])}"

    def clicked_at(self, place: Doubles) -> dict[str, float]:
        """The live settings that a click on empty space changes."""
        return {}

    def note_deaths(self, seats: list[int]) -> None:
        for seat in seats[:20]:
            ufo = self.world.fleet[seat]
            self.effects.add(ufo.cause_of_death or "time", ufo.position)

    def map_layer(self, grid: Map, cell: float) -> MapLayer:
        """Returns the picture of `grid`, which is made when it is first needed and after each stroke."""
        if not self._map_layer or self._map_layer.grid is not grid:
            self._map_layer = MapLayer(grid, cell)
        return self._map_layer

    def note_events(self, kind: str, counts: NDArray[Any], places: Floats | Doubles) -> None:
        """Adds an effect for each seat whose count has risen since the last frame. `places` is (2, UFO)."""
        before, self._counts[kind] = self._counts.get(kind, counts[:0]), counts.copy()
        if len(before) == len(counts):
            risen = places.T[counts > before]
            for x, y in risen[self.on_screen(self.camera.to_screen(risen))[:MOST_NEW_EFFECTS]].tolist():
                self.effects.add(kind, (x, y))

    def seat_at(self, point: Point, world: Scenario) -> int | None:
        """`world` is this view's, or that of another species."""
        gap = np.hypot(*(self.camera.to_screen(world.fleet.position.T) - point).T)
        gap -= (self.radii if world is self.world else self.radius) * self.camera.scale
        return int(gap.argmin()) if gap.min() < 6 else None

    def draw(
        self, gui: Gui, viewport: Rect, now: float, leader: int | None = None, guest: int | None = None
    ) -> None:
        """Draws one frame. `now`, in seconds, is used only for animation."""
        surface, camera = gui.surface, self.camera
        camera.viewport = viewport
        camera.look_at(camera.centre)
        surface.set_clip(viewport)
        self.draw_sky(gui)
        self.draw_ground(gui)
        places = camera.to_screen(self.positions.T)
        kinds = np.where(self.hurt(), HURT, ORDINARY)
        marked = {seat: kind for seat, kind in ((leader, LEADER), (guest, PLAYER)) if seat is not None}
        for seat, kind in marked.items():
            kinds[seat] = kinds[seat] or kind
        self.effects.draw(surface, camera, self.radius * camera.scale, now)
        self.draw_fleet(gui, places, kinds, self.on_screen(places), now)
        for seat, kind in marked.items():
            if seat != self.followed:  # which has a tag of its own
                self.tag(gui, seat, "you" if kind == PLAYER else self.leader_text(seat), SKINS[kind].colour)
        surface.set_clip(None)

    def draw_death(self, gui: Gui) -> None:
        """Draws an excerpt whose first seat has just died, over whatever is drawn already."""
        places = self.camera.to_screen(self.world.fleet.position.T)
        kinds = np.where(np.arange(len(places)), ORDINARY, HURT)
        self.draw_ground(gui)
        self.draw_fleet(gui, places, kinds, self.on_screen(places)[::-1], 0)

    def on_screen(self, places: Doubles) -> Ints:
        view, (x, y) = self.camera.viewport.inflate([3 * self.radius * self.camera.scale] * 2), places.T
        return ((x > view.left) & (x < view.right) & (y > view.top) & (y < view.bottom)).nonzero()[0]

    def draw_sky(self, gui: Gui) -> None:
        view = self.camera.viewport
        stars, outside = starfield(view.size, self.nebula), border_strips(view, self.camera.frame())
        if self.has_floor:
            gui.surface.blits([(stars, strip, strip.move(-view.left, -view.top)) for strip in outside])
            return
        gui.surface.blit(stars, view)
        for strip in outside:
            gui.surface.fill(VOID, strip)

    def draw_ground(self, gui: Gui) -> None:
        pygame.draw.rect(gui.surface, EDGE, self.camera.frame(), 1)

    def draw_fleet(self, gui: Gui, places: Doubles, kinds: Ints, seats: Ints, now: float) -> None:
        self.draw_saucers(gui, places, seats, SKINS, kinds[seats], now)

    def are_dots(self, seats: Ints) -> bool:
        return 2 * self.radius * self.camera.scale < SMALLEST_SPRITE - 0.5 or len(seats) > MOST_SPRITES

    def draw_saucers(
        self, gui: Gui, places: Doubles, seats: Ints, skins: Sequence[Skin], worn: Ints, now: float
    ) -> None:
        """`worn` has an index into `skins` for each of `seats`. In a race, the teams' colours overrule it."""
        if self.paint:
            skins, worn = [Skin(PAINTED, colour) for colour in self.paint], seats
        sizes = (2 * self.camera.scale * self.radii[seats]).round().clip(1, LARGEST_SPRITE).astype(np.int64)
        if self.are_dots(seats):
            return self._draw_as_dots(gui, places[seats], skins, worn, sizes)
        if self._pictures_scale != self.camera.scale:
            self._pictures_scale, self._pictures = self.camera.scale, {}
        # One number for each picture, so that the work in Python is by picture, and not by UFO.
        looks = (sizes * FRAMES + (seats + int(now * 7)) % FRAMES) * len(skins) + worn
        looks, picks = np.unique(looks, return_inverse=True)
        images = []
        for look in looks.tolist():
            rest, skin = divmod(look, len(skins))
            if (key := (skins[skin], *divmod(rest, FRAMES))) not in self._pictures:
                self._pictures[key] = Skin.picture(*key)
            images.append(self._pictures[key])
        corners = places[seats] - np.array([image.width / 2 for image in images])[picks, None]
        gui.surface.fblits(
            zip([images[pick] for pick in picks.tolist()], corners.round().tolist(), strict=True)
        )

    def _draw_as_dots(
        self, gui: Gui, places: Doubles, skins: Sequence[Skin], worn: Ints, sizes: Ints
    ) -> None:
        looks = worn * (SMALLEST_SPRITE + 1) + sizes.clip(self.least_dot, SMALLEST_SPRITE)
        for look in np.flatnonzero(np.bincount(looks)).tolist():
            skin, size = divmod(look, SMALLEST_SPRITE + 1)
            if skins[skin].row == UNYIELDING:  # a dot has no shape to tell them by
                size += 2
            self.dots(gui, places[looks == look], size, skins[skin].colour)

    def dots(self, gui: Gui, places: Doubles, diameter: int, colour: Colour) -> None:
        """Draws dots straight into the pixels, which is far quicker than thousands of blits."""
        side, view = min(max(diameter, 1), SMALLEST_SPRITE), self.camera.viewport
        x, y = (places - side / 2).astype(np.int64).T
        inside = (x >= view.left) & (x <= view.right - side) & (y >= view.top) & (y <= view.bottom - side)
        dy, dx = np.nonzero(np.hypot(*(np.indices((side, side)) - (side - 1) / 2)) <= side / 2 - 0.1)
        row = gui.surface.get_pitch() // 4
        pixels = np.frombuffer(gui.surface.get_buffer(), np.uint32)  # type: ignore[call-overload]
        corners = np.sort((y * row + x)[inside])  # top to bottom, for the processor's cache
        pixels[corners[:, None] + (dy * row + dx)] = gui.surface.map_rgb(colour) & 0xFFFFFFFF

    def tag(self, gui: Gui, seat: int, text: str, colour: Colour) -> None:
        """Draws a ring around the UFO in `seat`, with a label."""
        x, y = self.camera.to_screen(self.positions[:, seat]).tolist()
        radius, view = max(1.45 * self.radii.item(seat) * self.camera.scale, gui.px(7)), self.camera.viewport
        if view.collidepoint(x, y):
            pygame.draw.aacircle(gui.surface, colour, (x, y), radius, gui.px(1))
            label = gui.letters(text, 11, colour, True)
            above = y - radius - label.height - 2 > view.top
            rect = label.get_rect(
                centerx=x, y=y - radius - label.height - 2 if above else y + radius + 2
            ).clamp(view)
            gui.box(rect.inflate(gui.px(6), 0), VOID)
            gui.surface.blit(label, rect)

    def draw_senses(self, gui: Gui) -> None:
        """Draws what the first seat has in sight. Meant for the view of an excerpt."""
        places = self.camera.to_screen(self.world.fleet.position.T).tolist()
        for seat in self.sensed():
            pygame.draw.aaline(gui.surface, TEXT, places[0], places[seat])
        if 1 < (sight := self.world.sight * self.camera.scale) < 5000:
            pygame.draw.aacircle(gui.surface, SKY, places[0], sight, 1)

    def sensed(self) -> list[int]:
        """The seats that the first one has in sight, nearest first."""
        position = self.world.fleet.position
        distance = np.hypot(*(position - position[:, :1]))
        return [seat for seat in distance.argsort().tolist() if seat and distance[seat] < self.world.sight]
