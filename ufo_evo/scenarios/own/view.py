"""Shows a user's world: the shapes that it draws, and its saucers or craft."""

from contextlib import suppress
from functools import cached_property, lru_cache

import numpy as np

from ufo_evo.errors import InputError
from ufo_evo.maps.grid import Map
from ufo_evo.network import Floats
from ufo_evo.scenario import Scenario
from ufo_evo.scenarios.own import pen as own_pen
from ufo_evo.scenarios.own.blocks import FLIES
from ufo_evo.scenarios.own.play import OwnRound
from ufo_evo.scenarios.own.scenario import Own
from ufo_evo.scenarios.own.scene import CRASHED, FINISHED, FLYING, LATE
from ufo_evo.sim.fleet import Doubles, Ints
from ufo_evo.ui.camera import Camera, as_pairs
from ufo_evo.ui.follower import MOST_NEIGHBOURS, Fact, Follower
from ufo_evo.ui.gui import Gui
from ufo_evo.ui.sprites import ORDINARY, Skin
from ufo_evo.ui.theme import DIM, TEAM_COLOURS
from ufo_evo.ui.views.map_layer import layer_of
from ufo_evo.ui.views.view import MOST_DETAILS, SKINS, View
from ufo_evo.world.pen import Pen

NOSE = (1.6, 0.7 + 0.5j, 0.7 - 0.5j)  # radii ahead, and to the right
ENDINGS = {CRASHED: "crashed", FINISHED: "finished", LATE: "ran out of time"}


class OwnFollower(Follower):
    world: Own
    scene: Own
    wish_label = "Velocity (green arrow)"
    has_field = False  # only the user knows what the outputs mean

    @property
    def outcome(self) -> str | None:
        """In a continuous world, a UFO that dies of old age is followed on as its child."""
        end = self.scene.fleet.end.item(0)
        return None if end == LATE and not self.world.replacement.generational else ENDINGS.get(end)

    def surroundings(self, distance: Doubles) -> Ints:
        return distance.argsort()[: min(len(distance) - 1, MOST_NEIGHBOURS)]

    @property
    def close_up(self) -> float:
        return 0.0  # what it senses may be anywhere in the arena

    def facts(self) -> list[Fact]:
        return [Fact("State", self.outcome or "flying", bool(self.outcome)), *super().facts()[1:]]


class OwnView(View):
    world: Own
    follower, round = OwnFollower, OwnRound
    legend = "Sparks mark a crash, and a ripple a finish. A life's fitness is the sum of its rewards."

    def __init__(self, world: Scenario, camera: Camera) -> None:
        """The first line of the world's docstring is its goal, and the rest is for the help page."""
        super().__init__(world, camera)
        self._can_draw, self.has_floor = True, bool(self.world.scene.map)
        goal, _, rest = (self.world.rules.kind.__doc__ or "").strip().partition("\n")
        self.goal, self.legend = goal.removesuffix("."), " ".join(rest.split())[:400] or self.legend

    @property
    def radius(self) -> float:
        return self.world.rules.kind.radius

    @property
    def positions(self) -> Floats:
        fleet = self.world.fleet
        return fleet.position - self.lag * fleet.velocity * (fleet.end == FLYING)

    @property
    def headings(self) -> Doubles:
        return self.world.arena.snapshot.values.get("heading", np.zeros(self.world.scene.count))[self.rows]

    @property
    def rows(self) -> Ints:
        return self.world.fleet.row

    def new_pen(self) -> Pen:
        return own_pen.Pen(self.world.scene.count)

    def note_deaths(self, slots: list[int]) -> None:
        self._mark_ends()
        if not self.world.replacement.generational:  # the slots are taken again before the next frame
            self._counts = {kind: np.zeros_like(counts) for kind, counts in self._counts.items()}

    def _mark_ends(self) -> None:
        fleet = self.world.fleet
        self.note_events("collision", fleet.end == CRASHED, fleet.position)
        self.note_events("delivery", fleet.end == FINISHED, fleet.position)

    def draw_ground(self, gui: Gui) -> None:
        if (scene := self.world.scene).map:
            layer_of(_without_stations(scene.map), scene.ground.cell_width).draw(gui, self.camera)
        else:
            super().draw_ground(gui)

    def draw_things(self, pen: Pen) -> None:
        """A mistake in the user's `draw` is raised once. After that the world is shown without its things."""
        for world, colour in zip(self.world.arena.worlds, TEAM_COLOURS, strict=False):
            if world.name:
                pen.tint(world.scene.masks[world.name], colour)
        if self._can_draw:
            self._can_draw = False
            self.world.draw(pen)
            self._can_draw = True
        for view in (*self._others, self):
            view.lag = self.lag
            view._mark_ends()
            view._draw_noses(pen)

    def _draw_noses(self, pen: Pen) -> None:
        """A saucer looks the same from all sides, so a nose shows the heading of one that flies by it."""
        if FLIES in self.world.arena.snapshot.values and len(self.rows) <= MOST_DETAILS:
            is_craft = np.any([paint.who[self.rows] for paint in pen._paints if paint.outline], axis=0)
            slots = ~is_craft & (self.world.fleet.end != CRASHED)
            ahead = self.radius * np.exp(1j * np.radians(self.headings[slots]))
            pen.polygon(self.positions.T[slots, None] + as_pairs(np.outer(ahead, NOSE)), DIM)

    def skins(self, kinds: Ints) -> tuple[list[Skin], Ints]:
        """Hides the UFOs that have crashed, unless they stand out."""
        return SKINS, np.where((self.world.fleet.end == CRASHED) & (kinds == ORDINARY), -1, kinds)

    def draw_fleet(self, gui: Gui, pen: Pen, kinds: Ints, now: float) -> None:
        for view in self._others:
            View.draw_fleet(view, gui, pen, np.full(len(view.rows), ORDINARY), now)
        super().draw_fleet(gui, pen, kinds, now)

    @cached_property
    def _others(self) -> list["OwnView"]:
        views = [OwnView(world, self.camera) for world in self.world.arena.worlds if world is not self.world]
        for view in views:
            view.effects = self.effects
        return views

    def draw_death(self, gui: Gui) -> None:
        with suppress(InputError):  # the living world's view reports it
            super().draw_death(gui)


@lru_cache(maxsize=4)
def _without_stations(text: str) -> Map:
    return Map.with_floor(Map.of(text).floor)


VIEW = OwnView
