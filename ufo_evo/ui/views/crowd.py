"""crowd: a floor with walls and stations, and agents at their own sizes in the colour of where they go."""

from functools import cached_property

import numpy as np
import pygame
from pygame import Rect

from ufo_evo.maps.aiming import GOAL, centre, take_aim
from ufo_evo.scenarios.base import Scenario
from ufo_evo.scenarios.crowd import Crowd
from ufo_evo.scenarios.crowd.agents import DELIVERIES, STAY, TOUCHES, Agent
from ufo_evo.scenarios.crowd.sight import SIGHT, WALL, look
from ufo_evo.scenarios.crowd.trips import REACH
from ufo_evo.sim.fleet import Doubles, Ints
from ufo_evo.sim.neighbours import find_neighbours
from ufo_evo.ui.camera import Camera, as_pairs
from ufo_evo.ui.gui import Gui
from ufo_evo.ui.sprites import FRAMES, PLAYER
from ufo_evo.ui.theme import DIM, GREEN, SKY, TEXT, Colour, blend
from ufo_evo.ui.views.base import LARGEST_SPRITE, MOST_DETAILS, MOST_SPRITES, SMALLEST_SPRITE
from ufo_evo.ui.views.map_layer import FLOOR_COLOUR, MapLayer
from ufo_evo.ui.views.skins import STUBBORN, Skins
from ufo_evo.ui.views.trips import MOST_NEW_EFFECTS, TripView

WAKE = 3.2  # radii, at top speed
CLOSEST = 70  # px that a radius can be zoomed to
MOST_GOALS = 100  # agents, above which their goals would only be clutter
MOST_CORNERS = 150  # of a route that are drawn; in a large maze it has many thousands


class CrowdView(TripView):
    world: Crowd
    has_floor = True
    goal = "Get there, among walls and strangers"
    legend = (
        "A saucer has the colour of the numbered station that it is going to, or else of its bearing. A grey "
        "square is parked, has arrived or is shut in. A white star does not yield: sparks mark its touch. A "
        "diamond is a goal and a ripple a delivery. Every few seconds a child's brain takes over each body. "
        "If that was in a jam, it vanishes in a cross and starts elsewhere. The guard stops all overlap."
    )

    def __init__(self, world: Scenario, camera: Camera) -> None:
        super().__init__(world, camera)
        camera.closest = CLOSEST / self.radius
        self.effects.backdrop = blend(FLOOR_COLOUR, DIM, 0.3)  # as light as a station's floor
        self._pictures: dict[int, pygame.Surface] = {}
        self._pictures_scale, self._scene = 0.0, self.world.scene
        self._last_goals = np.empty((0, 2))
        self._routes: dict[bool, tuple[object, list[complex]]] = {}

    def draw(
        self, gui: Gui, viewport: Rect, now: float, leader: int | None = None, guest: int | None = None
    ) -> None:
        if self._scene is not self.world.scene:  # the map was redrawn
            self._scene, self._routes = self.world.scene, {}
            vars(self).pop("map_layer", None)
            if self.skins.stations != self._scene.space.trip_stations:
                self.skins, self._pictures = Skins(self.world), {}
        super().draw(gui, viewport, now, leader, guest)

    @cached_property
    def map_layer(self) -> MapLayer:
        return MapLayer(self.world.scene.space.map, self.world.scene.ground.routes.cell)

    @cached_property
    def skins(self) -> Skins:
        return Skins(self.world, self.paint)

    @property
    def radius(self) -> float:
        return self.world.scene.largest_radius

    @property
    def radii(self) -> Doubles:
        return self.world.fleet.agents["radius"]

    def note_deaths(self, seats: list[int]) -> None:
        """Marks only the lives that ended in a jam. In the others the body flies on, with a new brain."""
        for seat in filter(self.world.ended_in_jam, seats[:MOST_NEW_EFFECTS]):
            self.effects.add("wall", self.world.fleet[seat].position)

    def draw_ground(self, gui: Gui) -> None:
        self.map_layer.draw(gui, self.camera)

    def draw_fleet(self, gui: Gui, places: Doubles, kinds: Ints, seats: Ints, now: float) -> None:
        fleet, s, worn = self.world.fleet, self.world.settings, self.skins.worn()[seats]
        self._note_events(seats)
        are_dots = 2 * s.radius * self.camera.scale < SMALLEST_SPRITE or len(seats) > MOST_SPRITES
        if not self.skins.stations and len(fleet) <= MOST_GOALS:
            goals = fleet.agents["goal"][fleet.agents["errand"] != STAY]
            self.draw_goals(gui, as_pairs(goals), 0.4 * s.radius, blend(FLOOR_COLOUR, DIM, 0.7))
        if len(seats) <= MOST_DETAILS and not are_dots:
            wakes = [blend(FLOOR_COLOUR, skin.colour, 0.3) for skin in self.skins.all]
            seconds = WAKE * s.radius / s.max_speed
            self.draw_wakes(gui, places, seats, seconds, s.max_speed, (wakes[one] for one in worn.tolist()))
        if self.followed is not None:
            self._draw_trip(gui, self.followed, blend(GREEN, TEXT, 0.3))
        if kinds[-1] == PLAYER:
            self._draw_trip(gui, len(fleet) - 1, TEXT)
        diameters = (
            (2 * self.camera.scale * self.radii[seats]).round().clip(1, LARGEST_SPRITE).astype(np.int64)
        )
        if are_dots:  # signs go over dots, which would hide them, but under saucers
            self._draw_dots(gui, places[seats], worn, diameters)
            self.map_layer.draw_signs(gui, self.camera)
        else:
            self.map_layer.draw_signs(gui, self.camera)
            self._draw_saucers(gui, places[seats], worn, diameters, (seats + int(now * 7)) % FRAMES)

    def _note_events(self, seats: Ints) -> None:
        fleet = self.world.fleet
        deliveries, touches = (fleet.tally[row] + fleet.past_tally[row] for row in (DELIVERIES, TOUCHES))
        self.note_events("delivery", deliveries, self._last_goals.T, seats)
        self.note_events("collision", touches, fleet.position, seats)
        self._last_goals = as_pairs(fleet.agents["goal"].copy())

    def _draw_dots(self, gui: Gui, places: Doubles, worn: Ints, diameters: Ints) -> None:
        looks = worn * (SMALLEST_SPRITE + 1) + diameters.clip(2, SMALLEST_SPRITE)
        for which in np.flatnonzero(np.bincount(looks))[::-1].tolist():
            skin, diameter = divmod(which, SMALLEST_SPRITE + 1)
            if skin == STUBBORN:  # a dot has no shape to tell them by
                diameter += 2
            self.dots(gui, places[looks == which], diameter, self.skins.all[skin].colour)

    def _draw_saucers(self, gui: Gui, places: Doubles, worn: Ints, diameters: Ints, frames: Ints) -> None:
        pictures, skins = self._pictures, self.skins.all
        if self._pictures_scale != self.camera.scale:
            self._pictures_scale = self.camera.scale
            pictures.clear()
        looks = ((diameters * FRAMES + frames) * len(skins) + worn).tolist()
        for which in set(looks).difference(pictures):
            rest, skin = divmod(which, len(skins))
            pictures[which] = skins[skin].picture(*divmod(rest, FRAMES))
        images = [pictures[which] for which in looks]
        corners = (places - np.array([image.width for image in images])[:, None] / 2).round().tolist()
        gui.surface.fblits(zip(images, corners, strict=True))

    def _draw_trip(self, gui: Gui, seat: int, colour: Colour) -> None:
        fleet = self.world.fleet
        me = fleet.agents[seat]
        if me.errand == STAY and me.preferred == 0:
            return
        key, is_guest = (me.goal, me.aim), seat >= self.world.settings.population
        if self._routes.get(is_guest, [None])[0] != key:
            self._routes[is_guest] = key, self._corners_ahead(me)
        corners = [complex(*fleet[seat].position), *self._routes[is_guest][1]]
        self.draw_route(gui, as_pairs(corners), colour, gui.px(2))
        self.draw_destination(gui, as_pairs(me.goal), REACH * me.radius, colour)

    def _corners_ahead(self, me: Agent) -> list[complex]:
        """Returns the corners of its route, from the one that it is heading for."""
        (walls, routes, _), aim, corners = self.world.scene.ground, int(me.aim), list[complex]()
        while aim > GOAL:
            if len(corners) == MOST_CORNERS:
                return corners
            corners.append(centre(routes, aim))
            onward = take_aim(routes, walls, me.destination, aim, corners[-1], me.goal, me.radius)
            aim = GOAL if onward == aim else onward
        return [*corners, me.goal]

    def draw_senses(self, gui: Gui) -> None:
        """A line across the gap to each hull and wall that it sees."""
        world, (agents, _, seen) = self.world, self.world.minds
        here, radius = complex(*world.fleet[0].position), agents[0].radius
        if not agents[0].yields:
            return
        everyone = find_neighbours(world.fleet.position, world.rules.search_radius)
        seen = seen[: look(0, world.fleet.position, agents, everyone, world.scene.ground.walls, seen)]
        starts = here + seen["towards"] * radius
        lines = self.camera.to_screen(as_pairs([starts, starts + seen["towards"] * seen["gap"]])).tolist()
        for start, end, seat in zip(*lines, seen["seat"].tolist(), strict=True):
            colour = SKY if seat == WALL else TEXT
            pygame.draw.aaline(gui.surface, colour, start, end)
            pygame.draw.aacircle(gui.surface, colour, end, gui.px(2))
        middle = self.camera.to_screen(as_pairs(here)).tolist()
        pygame.draw.aacircle(gui.surface, SKY, middle, (1 + SIGHT) * radius * self.camera.scale, 1)
