"""Draws a world: sky, ground, its things, effects and the fleet. A scenario's view.py may refine it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, ClassVar

import numpy as np
import pygame
from numpy.typing import NDArray
from pygame import Rect

from ufo_evo.analysis.families import FAMILY_COLOURS, colour_of_family
from ufo_evo.network import Floats
from ufo_evo.registry import part_of
from ufo_evo.scenario import Scenario
from ufo_evo.sim.fleet import FAMILY, Doubles, Ints
from ufo_evo.ui.camera import Camera, Point
from ufo_evo.ui.figures import brief
from ufo_evo.ui.follower import Follower
from ufo_evo.ui.gui import Gui
from ufo_evo.ui.player import Controls, Round
from ufo_evo.ui.sprites import (
    FRAMES,
    HURT,
    LEADER,
    ORDINARY,
    PAINTED,
    PLAYER,
    TURNS,
    UNYIELDING,
    Skin,
    starfield,
)
from ufo_evo.ui.theme import EDGE, ORANGE, SKY, SPACE, TEXT, VOID, YELLOW, Colour, blend
from ufo_evo.ui.views.effects import COLOURS, Effects
from ufo_evo.ui.views.shapes import paint
from ufo_evo.world.pen import Pen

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
FAMILY_SKINS = [Skin(PAINTED, colour) for colour in FAMILY_COLOURS]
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
    senses_glide = False  # whether `draw_senses` allows for `lag`
    crosses = "A purple cross is a death at the wall, and an orange one a death by collision."
    least_dot, least_sprite = 1, 1  # px across
    sliders: ClassVar[dict[str, tuple[str, Sequence[float]]]] = {}
    """The scenario's own live settings: a label and the stops of each."""

    follower: ClassVar[type[Follower]] = Follower
    controls: ClassVar[type[Controls] | None] = None
    """How the user flies a saucer among the fleet, if that is possible."""
    round: ClassVar[type[Round] | None] = None
    """The scenario's game, if it has one."""
    space_breeds: ClassVar[bool] = False

    def __init__(self, world: Scenario, camera: Camera) -> None:
        self.world, self.camera, self.effects, self.nebula = world, camera, Effects(world.size), True
        self.leader: int | None = None
        self.player: int | None = None
        self.followed: int | None = None
        """These three are slots, which the caller sets before a frame."""
        self.marked_family = 0
        """The family whose members get a ring, if any."""
        self.inspected: Scenario | None = None
        """An excerpt whose first slot is the UFO in the inspector, dead or alive."""
        self.team_colours: Sequence[Colour] = ()
        """In a race, each slot's colour."""
        self.lag = 0.0
        """Simulated seconds by which a view may draw the fleet behind its last tick."""
        self._pictures: dict[tuple[Skin, int, int], pygame.Surface] = {}
        self._pictures_scale = 0.0
        self._counts: dict[str, NDArray[Any]] = {}

    @classmethod
    def has_game(cls, scenario: type[Scenario]) -> bool:
        return bool(cls.round and cls.round.roles(scenario))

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

    @property
    def headings(self) -> Doubles:
        """(UFO,): where a craft points, in degrees clockwise on the screen."""
        return np.degrees(np.arctan2(*self.world.fleet.velocity[::-1]))

    @property
    def rows(self) -> Ints:
        """Each slot's row in the masks that a pen is given."""
        return np.arange(len(self.world.fleet))

    def hurt(self) -> NDArray[np.bool_]:
        return np.zeros(len(self.world.fleet), bool)

    def leader_text(self, slot: int) -> str:
        return f"fittest {brief(self.world.fleet.fitness[slot])}"

    def clicked_at(self, place: Doubles) -> dict[str, float]:
        """The live settings that a click on empty space changes."""
        return {}

    def note_deaths(self, slots: list[int]) -> None:
        for slot in slots[:20]:
            ufo = self.world.fleet[slot]
            self.effects.add(ufo.cause_of_death or "time", ufo.position)

    def death_colours(self, slots: list[int]) -> list[Colour]:
        return [COLOURS[self.world.fleet[slot].cause_of_death or "time"] for slot in slots]

    def note_events(self, kind: str, counts: NDArray[Any], places: Floats | Doubles) -> None:
        """Adds an effect for each slot whose count has risen since the last frame. `places` is (2, UFO)."""
        before, self._counts[kind] = self._counts.get(kind, counts[:0]), counts.copy()
        if len(before) == len(counts):
            risen = places.T[counts > before]
            for x, y in risen[self.on_screen(self.camera.to_screen(risen))[:MOST_NEW_EFFECTS]].tolist():
                self.effects.add(kind, (x, y))

    def slot_at(self, point: Point, world: Scenario) -> int | None:
        """`world` is this view's, or that of another species."""
        gap = np.hypot(*(self.camera.to_screen(world.fleet.position.T) - point).T)
        gap -= (self.radii if world is self.world else self.radius) * self.camera.scale
        return int(gap.argmin()) if gap.min() < 6 else None

    def draw(self, gui: Gui, viewport: Rect, now: float) -> None:
        """Draws one frame. `now`, in seconds, is used only for animation."""
        camera, kinds = self.camera, np.where(self.hurt(), HURT, ORDINARY)
        camera.viewport = viewport
        camera.look_at(camera.centre)
        marked = {
            slot: kind for slot, kind in ((self.leader, LEADER), (self.player, PLAYER)) if slot is not None
        }
        for slot, kind in marked.items():
            kinds[slot] = kinds[slot] or kind
        with gui.clipped(viewport):
            self.draw_sky(gui)
            self.draw_ground(gui)
            with self.pen(gui) as pen:
                self.draw_things(pen)
                self.effects.draw(pen, self.radius, camera.scale, now)
            self.draw_fleet(gui, pen, kinds, now)
            if self.marked_family:
                self._mark_family(gui)
        for slot, kind in marked.items():
            if slot != self.followed:  # That one has a tag of its own.
                self.tag(gui, slot, "you" if kind == PLAYER else self.leader_text(slot), SKINS[kind].colour)

    def _mark_family(self, gui: Gui) -> None:
        slots = np.flatnonzero(self.world.fleet.pedigree[FAMILY] == self.marked_family)[:MOST_SPRITES]
        radii = np.maximum(1.6 * self.radii[slots], gui.px(6) / self.camera.scale)
        with self.pen(gui) as pen:
            pen.glow(self.positions.T[slots], 2 * radii, colour_of_family(self.marked_family), 0.5)
            pen.ring(self.positions.T[slots], radii, TEXT)

    def new_pen(self) -> Pen:
        return Pen(len(self.world.fleet))

    @contextmanager
    def pen(self, gui: Gui) -> Iterator[Pen]:
        """A pen whose shapes are painted in this view as the block ends."""
        yield (pen := self.new_pen())
        with gui.clipped(self.camera.viewport):
            paint(gui, self.camera, pen)

    def draw_death(self, gui: Gui) -> None:
        """Draws an excerpt whose first slot has just died, over whatever is drawn already."""
        with self.pen(gui) as pen:
            self.draw_things(pen)
        self.draw_fleet(gui, pen, np.where(np.arange(len(self.world.fleet)), ORDINARY, HURT), 0)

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

    def draw_things(self, pen: Pen) -> None:
        """Draws all that lies under the fleet, and tells the pen which UFOs are craft."""
        self.world.draw(pen)

    def skins(self, kinds: Ints) -> tuple[list[Skin], Ints]:
        """Returns the skins, and each slot's index in them, or -1 to hide it. `kinds` index SKINS."""
        return SKINS, kinds

    def family_skins(self, kinds: Ints) -> tuple[list[Skin], Ints]:
        """Like `skins`, but a saucer has its mother's colour."""
        if not (families := self.world.fleet.pedigree[FAMILY]).any():  # The brains were loaded, and not bred.
            return SKINS, kinds
        stands_out = (kinds == HURT) | (kinds == PLAYER)
        return SKINS + FAMILY_SKINS, np.where(stands_out, kinds, len(SKINS) + families % len(FAMILY_SKINS))

    def draw_fleet(self, gui: Gui, pen: Pen, kinds: Ints, now: float) -> None:
        skins, worn = self.skins(kinds)
        for who, colour, outline in pen._paints:
            # A craft keeps its colour as the leader, but a saucer does not.
            is_painted = who[self.rows] & (worn >= 0) & (bool(outline) | (kinds == ORDINARY))
            worn = np.where(is_painted, len(skins) + (kinds == PLAYER), worn)
            skins = [*skins, *(Skin(PAINTED, one, outline=outline) for one in (colour, TEXT))]
        if self.team_colours:
            pairs = zip(worn.tolist(), self.team_colours, strict=True)
            skins = [Skin(PAINTED, colour, outline=skins[index].outline) for index, colour in pairs]
            worn = np.where(worn < 0, -1, np.arange(len(worn)))
        places = self.camera.to_screen(self.positions.T)
        slots = self.on_screen(places)
        slots = slots[worn[slots] >= 0]
        if self.are_dots(slots):
            self._draw_as_dots(gui, places[slots], skins, worn[slots], self._sizes(slots))
        else:
            slots = slots[kinds[slots].argsort(kind="stable")]  # Those that stand out go on top.
            self._draw_sprites(gui, places, slots, skins, worn[slots], now)

    def _sizes(self, slots: Ints) -> Ints:
        return (2 * self.camera.scale * self.radii[slots]).round().clip(1, LARGEST_SPRITE).astype(np.int64)

    def are_dots(self, slots: Ints) -> bool:
        size = max(2 * self.radius * self.camera.scale, self.least_sprite)
        return size < SMALLEST_SPRITE - 0.5 or len(slots) > MOST_SPRITES

    def _draw_sprites(
        self, gui: Gui, places: Doubles, slots: Ints, skins: Sequence[Skin], worn: Ints, now: float
    ) -> None:
        frames = (slots + int(now * 7)) % FRAMES
        if (is_craft := np.array([bool(skin.outline) for skin in skins])[worn]).any():
            turns = (np.nan_to_num(self.headings[slots]) % 360 / 360 * TURNS).round().astype(int) % TURNS
            frames = np.where(is_craft, turns, frames)
        if self._pictures_scale != self.camera.scale:
            self._pictures_scale, self._pictures = self.camera.scale, {}
        # One number for each picture, so that the work in Python is by picture, and not by UFO.
        looks = (self._sizes(slots).clip(self.least_sprite) * TURNS + frames) * len(skins) + worn
        looks, picks = np.unique(looks, return_inverse=True)
        images = []
        for look in looks.tolist():
            rest, skin = divmod(look, len(skins))
            if (key := (skins[skin], *divmod(rest, TURNS))) not in self._pictures:
                self._pictures[key] = Skin.picture(*key)
            images.append(self._pictures[key])
        corners = places[slots] - np.array([image.width / 2 for image in images])[picks, None]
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
            self._draw_dots(gui, places[looks == look], size, skins[skin].colour)

    def _draw_dots(self, gui: Gui, places: Doubles, diameter: int, colour: Colour) -> None:
        """Draws dots straight into the pixels, which is far quicker than thousands of blits."""
        side, view = min(max(diameter, 1), SMALLEST_SPRITE), self.camera.viewport
        x, y = (places - side / 2).astype(np.int64).T
        inside = (x >= view.left) & (x <= view.right - side) & (y >= view.top) & (y <= view.bottom - side)
        dy, dx = np.nonzero(np.hypot(*(np.indices((side, side)) - (side - 1) / 2)) <= side / 2 - 0.1)
        row = gui.surface.get_pitch() // 4
        pixels = np.frombuffer(gui.surface.get_buffer(), np.uint32)  # type: ignore[call-overload]
        corners = np.sort((y * row + x)[inside])  # top to bottom, for the processor's cache
        pixels[corners[:, None] + (dy * row + dx)] = gui.surface.map_rgb(colour) & 0xFFFFFFFF

    def tag(self, gui: Gui, slot: int, text: str, colour: Colour) -> None:
        """Draws a ring around the UFO in `slot`, with a label."""
        x, y = self.camera.to_screen(self.positions[:, slot]).tolist()
        radius, view = max(1.45 * self.radii.item(slot) * self.camera.scale, gui.px(7)), self.camera.viewport
        if view.collidepoint(x, y):
            with gui.clipped(view):
                pygame.draw.aacircle(gui.surface, colour, (x, y), radius, gui.px(1))
            label = gui.letters(text, 11, colour, True)
            above = y - radius - label.height - 2 > view.top
            rect = label.get_rect(
                centerx=x, y=y - radius - label.height - 2 if above else y + radius + 2
            ).clamp(view.inflate(-gui.px(6), 0))
            gui.box(rect.inflate(gui.px(6), 0), VOID)
            gui.surface.blit(label, rect)

    def draw_senses(self, pen: Pen) -> None:
        """Draws what the first slot has in sight. Meant for the view of an excerpt."""
        places = self.world.fleet.position.T
        pen.line(places[0], places[self.sensed()], TEXT, width=1)
        if self.world.sight:
            pen.ring(places[0], self.world.sight, SKY, 0.6)

    def sensed(self) -> list[int]:
        """The slots that the first one has in sight, nearest first."""
        position = self.world.fleet.position
        distance = np.hypot(*(position - position[:, :1]))
        return [slot for slot in distance.argsort().tolist() if slot and distance[slot] < self.world.sight]


def view_class(scenario: type[Scenario]) -> type[View]:
    """The scenario's own, or else the plain one."""
    return getattr(part_of(scenario, "view"), "VIEW", View)


def view_of(world: Scenario, camera: Camera | None = None) -> View:
    return view_class(type(world))(world, camera or Camera(world.size))
