"""crowd: a floor with walls and stations. An agent's shape says what it is, and its colour where it goes."""

import numpy as np
import pygame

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
from ufo_evo.ui.sprites import HURT, PAINTED, PARKED, PLAYER, UNYIELDING, Skin
from ufo_evo.ui.theme import DIM, GREEN, ORANGE, PURPLE, SKY, STATION_COLOURS, TEXT, Colour, blend
from ufo_evo.ui.views.base import MOST_DETAILS, MOST_NEW_EFFECTS, MOST_SPRITES, SMALLEST_SPRITE
from ufo_evo.ui.views.map_layer import FLOOR_COLOUR, MapLayer
from ufo_evo.ui.views.trips import TripView

WAKE = 3.2  # radii, at top speed
CLOSEST = 70  # px that a radius can be zoomed to
MOST_GOALS = 100  # agents, above which their goals would only be clutter
MOST_CORNERS = 150  # of a route that are drawn; in a large maze it has many thousands
COMPASS, BEARINGS = (SKY, GREEN, ORANGE, PURPLE), 12  # east, south, west, north; and the hues between
PLAIN_STATIONS = 2  # among more than these, colour alone is not enough, and each agent wears its number
OTHER_SKINS = [Skin(PARKED, (120, 130, 150)), Skin(HURT, (255, 90, 60)), Skin(UNYIELDING, TEXT)]


class CrowdView(TripView):
    world: Crowd
    has_floor, least_dot = True, 2
    goal = "Reach your goal, avoiding walls and other agents"
    legend = (
        "A saucer has the colour of the numbered station that it is going to, or else of its bearing. A grey "
        "square is parked, has arrived or is shut in. A white star does not yield: sparks mark its touch. A "
        "diamond is a goal and a ripple a delivery. Every few seconds a child's brain takes over each body. "
        "If that was in a jam, it vanishes in a cross and starts elsewhere. A guard prevents overlap."
    )

    def __init__(self, world: Scenario, camera: Camera) -> None:
        super().__init__(world, camera)
        camera.closest = CLOSEST / self.radius
        self.effects.backdrop = blend(FLOOR_COLOUR, DIM, 0.3)  # as light as a station's floor
        self._last_goals = np.empty((0, 2))
        self._routes: dict[bool, tuple[object, list[complex]]] = {}

    @property
    def _layer(self) -> MapLayer:
        return self.map_layer(self.world.scene.space.map, self.world.scene.ground.routes.cell)

    @property
    def _stations(self) -> list[str]:
        return [] if self.world.scene.roles else self.world.scene.space.trip_stations

    def skins(self) -> tuple[list[Skin], Ints]:
        """Returns the skins, and each seat's index in them. With no stations, colour goes by bearing."""
        agents = self.world.fleet.agents
        if self._stations:
            is_numbered = len(self._stations) > PLAIN_STATIONS
            skins = [
                Skin(PAINTED, STATION_COLOURS[one], one if is_numbered else "") for one in self._stations
            ]
            worn = agents["destination"].astype(np.int64)
        else:
            steps = (divmod(4 * bearing, BEARINGS) for bearing in range(BEARINGS))
            skins = [Skin(PAINTED, blend(COMPASS[n], COMPASS[n - 3], rest / BEARINGS)) for n, rest in steps]
            worn = (np.angle(agents["preferred"]) * (BEARINGS / 2 / np.pi)).round().astype(
                np.int64
            ) % BEARINGS
        for index, wearers in enumerate((agents["errand"] == STAY, agents["touched"], ~agents["yields"])):
            worn[wearers] = len(skins) + index
        return skins + OTHER_SKINS, worn

    def are_dots(self, seats: Ints) -> bool:
        """Goes by a middling agent, not the largest."""
        return (
            2 * self.world.settings.radius * self.camera.scale < SMALLEST_SPRITE or len(seats) > MOST_SPRITES
        )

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
        self._layer.draw(gui, self.camera)

    def draw_fleet(self, gui: Gui, places: Doubles, kinds: Ints, seats: Ints, now: float) -> None:
        fleet, s, (skins, worn) = self.world.fleet, self.world.settings, self.skins()
        self._note_events()
        are_dots = self.are_dots(seats)
        if not self._stations and len(fleet) <= MOST_GOALS:
            goals = fleet.agents["goal"][fleet.agents["errand"] != STAY]
            self.draw_goals(gui, as_pairs(goals), 0.4 * s.radius, blend(FLOOR_COLOUR, DIM, 0.7))
        if len(seats) <= MOST_DETAILS and not are_dots:
            inks = [
                blend(FLOOR_COLOUR, colour, 0.3) for colour in self.paint or (one.colour for one in skins)
            ]
            wakes = [inks[one] for one in (seats if self.paint else worn[seats]).tolist()]
            self.draw_wakes(gui, places, seats, WAKE * s.radius / s.max_speed, s.max_speed, wakes)
        if self.followed is not None:
            self._draw_trip(gui, self.followed, blend(GREEN, TEXT, 0.3))
        if kinds[-1] == PLAYER:
            self._draw_trip(gui, len(fleet) - 1, TEXT)
        if not are_dots:  # signs go under saucers, but over dots, which would hide them
            self._layer.draw_signs(gui, self.camera)
        self.draw_saucers(gui, places, seats, skins, worn[seats], now)
        if are_dots:
            self._layer.draw_signs(gui, self.camera)

    def _note_events(self) -> None:
        fleet = self.world.fleet
        deliveries, touches = (fleet.tally[row] + fleet.past_tally[row] for row in (DELIVERIES, TOUCHES))
        self.note_events("delivery", deliveries, self._last_goals.T)
        self.note_events("collision", touches, fleet.position)
        self._last_goals = as_pairs(fleet.agents["goal"].copy())

    def _draw_trip(self, gui: Gui, seat: int, colour: Colour) -> None:
        fleet = self.world.fleet
        me = fleet.agents[seat]
        if me.errand == STAY and me.preferred == 0:
            return
        key, is_guest = (me.goal, me.aim, self.world.settings.map), seat >= self.world.settings.population
        if self._routes.get(is_guest, [None])[0] != key:
            self._routes[is_guest] = key, self._corners_ahead(me)
        corners = [complex(*fleet[seat].position), *self._routes[is_guest][1]]
        self.draw_route(gui, as_pairs(corners), as_pairs(me.goal), REACH * me.radius, colour)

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
        world, agents, seen = self.world, self.world.fleet.agents, self.world.seen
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
