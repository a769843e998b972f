"""crowd: a floor with walls and stations. An agent's shape says what it is, and its colour where it goes."""

import numpy as np

from ufo_evo.maps.routes import GOAL, centre, take_aim
from ufo_evo.scenario import Scenario
from ufo_evo.scenarios.crowd.agents import DELIVERIES, STAY, TOUCHES, Agent
from ufo_evo.scenarios.crowd.follower import CrowdFollower
from ufo_evo.scenarios.crowd.scenario import Crowd
from ufo_evo.scenarios.crowd.sight import SIGHT, WALL
from ufo_evo.scenarios.crowd.trips import REACH
from ufo_evo.scenarios.shared.trips import TripView
from ufo_evo.sim.fleet import Doubles, Ints
from ufo_evo.ui.camera import Camera, as_pairs
from ufo_evo.ui.gui import Gui
from ufo_evo.ui.player import Controls
from ufo_evo.ui.sprites import HURT, PAINTED, PARKED, UNYIELDING, Skin
from ufo_evo.ui.theme import (
    DIM,
    FLOOR_COLOUR,
    GREEN,
    ORANGE,
    PURPLE,
    SKY,
    STATION_COLOURS,
    TEXT,
    Colour,
    blend,
)
from ufo_evo.ui.views.map_layer import MapLayer, layer_of
from ufo_evo.ui.views.view import MOST_DETAILS, MOST_NEW_EFFECTS, MOST_SPRITES, SMALLEST_SPRITE
from ufo_evo.world.pen import Pen

WAKE = 3.2  # the length of a wake at top speed, in radii
CLOSEST = 70  # the most px that a radius can be zoomed to
MOST_GOALS = 100  # with more agents than this, their goals would only be clutter
MOST_CORNERS = 150  # only so many are drawn, since a route through a large maze has thousands
COMPASS, BEARINGS = (SKY, GREEN, ORANGE, PURPLE), 12  # east, south, west, north; and the hues between
PLAIN_STATIONS = 2  # with more stations, colours are not enough, so each agent shows its station's number
CHARGE = 1.5  # the player's top speed, as a multiple of a middling agent's
LEAST_RADIUS = 9  # px on the screen; on a large map, taking off zooms in to this
OTHER_SKINS = [Skin(PARKED, (120, 130, 150)), Skin(HURT, (255, 90, 60)), Skin(UNYIELDING, TEXT)]


class CrowdControls(Controls):
    """The player is faster than the crowd and does not yield. Only walls stop it."""

    world: Crowd
    how = f"{Controls.how}. It is for the crowd to get out of your way"

    def __init__(self, world: Scenario, slot: int) -> None:
        super().__init__(world, slot)
        self.world.fleet.agents[slot].top_speed = self.top_speed
        self._touches, self._touching = 0, np.zeros(slot, bool)

    @property
    def top_speed(self) -> float:
        return CHARGE * self.world.settings.max_speed

    @property
    def least_scale(self) -> float:
        return LEAST_RADIUS / self.world.settings.radius

    def steer(self) -> None:
        position, agents = self.world.fleet.position, self.world.fleet.agents
        distance = np.hypot(*(position[:, :-1] - position[:, -1:]))
        touching = agents["touched"][:-1] & (distance < agents["radius"][:-1] + agents["radius"][-1])
        self._touches += int(np.count_nonzero(touching & ~self._touching))
        self._touching, agents[self.slot].piloted = touching, True
        super().steer()

    def own_counts(self) -> dict[str, float]:
        """The world counts a touch only for the agent touched, so the player's are counted here."""
        return {"touches": self._touches, "stuck": 0}


class CrowdView(TripView):
    world: Crowd
    follower, controls = CrowdFollower, CrowdControls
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
        self._last_goals = np.empty((0, 2))
        self._route: tuple[object, list[complex]] = None, []

    @property
    def _layer(self) -> MapLayer:
        return layer_of(self.world.scene.space.map, self.world.scene.ground.routes.cell)

    @property
    def _stations(self) -> list[str]:
        return [] if self.world.scene.roles else self.world.scene.space.trip_stations

    def skins(self, kinds: Ints) -> tuple[list[Skin], Ints]:
        """Colours each agent by the station that it is going to, or by its direction if there are none."""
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
            bearings = np.angle(agents["preferred"]) * (BEARINGS / 2 / np.pi)
            worn = bearings.round().astype(np.int64) % BEARINGS
        for index, wearers in enumerate((agents["errand"] == STAY, agents["touched"], ~agents["yields"])):
            worn[wearers] = len(skins) + index
        return skins + OTHER_SKINS, worn

    def are_dots(self, slots: Ints) -> bool:
        """Decides by the size of a middling agent, not of the largest."""
        size = 2 * self.world.settings.radius * self.camera.scale
        return size < SMALLEST_SPRITE or len(slots) > MOST_SPRITES

    @property
    def radius(self) -> float:
        return self.world.scene.largest_radius

    @property
    def radii(self) -> Doubles:
        return self.world.fleet.agents["radius"]

    def note_deaths(self, slots: list[int]) -> None:
        """Marks only the lives that ended in a jam. In the others the body flies on, with a new brain."""
        for slot in filter(self.world.ended_in_jam, slots[:MOST_NEW_EFFECTS]):
            self.effects.add("wall", self.world.fleet[slot].position)

    def draw_ground(self, gui: Gui) -> None:
        self._layer.draw(gui, self.camera)

    def draw_things(self, pen: Pen) -> None:
        fleet, s = self.world.fleet, self.world.settings
        self._note_events()
        if not self._stations and len(fleet) <= MOST_GOALS:
            goals = fleet.agents["goal"][fleet.agents["errand"] != STAY]
            self.draw_goals(pen, as_pairs(goals), 0.4 * s.radius, blend(FLOOR_COLOUR, DIM, 0.7))
        if len(slots := self.shown(fleet.position.T)) <= MOST_DETAILS and not self.are_dots(slots):
            skins, worn = self.skins(slots)
            inks = np.array(self.team_colours or [skins[index].colour for index in worn.tolist()])
            self.draw_wakes(pen, slots, WAKE * s.radius / s.max_speed, s.max_speed, inks[slots])
        for slot, colour in ((self.followed, blend(GREEN, TEXT, 0.3)), (self.player, TEXT)):
            if slot is not None:
                self._draw_trip(pen, slot, colour)

    def draw_fleet(self, gui: Gui, pen: Pen, kinds: Ints, now: float) -> None:
        """The stations' signs go under saucers, but over dots, which would hide them."""
        if not (are_dots := self.are_dots(self.rows)):
            self._layer.draw_signs(gui, self.camera)
        super().draw_fleet(gui, pen, kinds, now)
        if are_dots:
            self._layer.draw_signs(gui, self.camera)

    def _note_events(self) -> None:
        fleet = self.world.fleet
        deliveries = fleet.counters[DELIVERIES] + fleet.past_counters[DELIVERIES]
        touches = fleet.counters[TOUCHES] + fleet.past_counters[TOUCHES]
        self.note_events("delivery", deliveries, self._last_goals.T)
        self.note_events("collision", touches, fleet.position)
        self._last_goals = as_pairs(fleet.agents["goal"].copy())

    def _draw_trip(self, pen: Pen, slot: int, colour: Colour) -> None:
        fleet = self.world.fleet
        me = fleet.agents[slot]
        if me.errand == STAY and me.preferred == 0:
            return
        if self._route[0] != (key := (me.goal, me.aim, self.world.settings.map)):
            self._route = key, self._corners_ahead(me)
        corners = [complex(*fleet[slot].position), *self._route[1]]
        self.draw_route(pen, as_pairs(corners), as_pairs(me.goal), REACH * me.radius, colour)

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

    def draw_senses(self, pen: Pen) -> None:
        """Draws a line across the gap to each hull and wall that it sees."""
        here, me = complex(*self.world.fleet[0].position), self.world.fleet.agents[0]
        if not me.yields:
            return
        seen = self.world.seen_by([0])[0]
        starts = here + seen["towards"] * me.radius
        ends = as_pairs(starts + seen["towards"] * seen["gap"])
        inks = np.where(seen["slot"][:, None] == WALL, SKY, TEXT)
        pen.line(as_pairs(starts), ends, inks, width=1)
        pen.circle(ends, 2 / self.camera.scale, inks)
        pen.ring(as_pairs(here), (1 + SIGHT) * me.radius, SKY)


VIEW = CrowdView
