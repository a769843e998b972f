"""Shows a user's world: the shapes that it draws, and its saucers or craft."""

from contextlib import suppress
from functools import cached_property, lru_cache

import numpy as np

from ufo_evo.errors import InputError
from ufo_evo.maps.grid import Map
from ufo_evo.network import Floats
from ufo_evo.scenario import Scenario
from ufo_evo.scenarios.own.blocks import FLIES
from ufo_evo.scenarios.own.declarations import WALL
from ufo_evo.scenarios.own.instinct_world import InstinctWorld
from ufo_evo.scenarios.own.pen import MOST_SHAPES
from ufo_evo.scenarios.own.play import OwnRound
from ufo_evo.scenarios.own.scenario import Own
from ufo_evo.scenarios.own.scene import CRASHED, FINISHED, FLYING, LATE
from ufo_evo.scenarios.own.survival import Survival
from ufo_evo.sim.fleet import Doubles, Ints
from ufo_evo.ui.camera import Camera, as_pairs
from ufo_evo.ui.follower import MOST_NEIGHBOURS, Fact, Follower
from ufo_evo.ui.gui import Gui
from ufo_evo.ui.sprites import ORDINARY, Skin
from ufo_evo.ui.theme import DIM, TEAM_COLOURS, TEXT, VERMILION, Colour
from ufo_evo.ui.views.effects import Death
from ufo_evo.ui.views.map_layer import WALL_COLOUR, layer_of
from ufo_evo.ui.views.view import MOST_DETAILS, SKINS, View
from ufo_evo.world.pen import Pen, colour_of

NOSE = (1.6, 0.7 + 0.5j, 0.7 - 0.5j)  # radii ahead, and to the right
ARROW = 90  # px, for a push of full speed
MOST_OPEN_CELLS = 2500  # A larger map is drawn on a floor, which is quicker.


class OwnFollower(Follower):
    world: Own
    scene: Own
    wish_label = "Velocity (green arrow)"
    has_field = False  # only the user knows what the outputs mean

    @property
    def outcome(self) -> str | None:
        """In a continuous world, a UFO that dies of old age is followed on as its child."""
        is_old = self.scene.fleet.end.item(0) == LATE and not self.world.replacement.generational
        return None if is_old else super().outcome

    def surroundings(self, distance: Doubles) -> Ints:
        return distance.argsort()[: min(len(distance) - 1, MOST_NEIGHBOURS)]

    @property
    def close_up(self) -> float:
        return 0.8 if self.world.rules.instincts else 0.0  # Other senses may reach anywhere in the arena.

    def refresh(self) -> None:
        super().refresh()
        if self.world.rules.instincts:  # A thing's arrow may be green.
            self.wish_label, self.wish_colour = "Velocity (white arrow)", TEXT

    def gains(self) -> dict[str, str]:
        factors = zip(self.world.rules.traits, self.scene.traits[:, 0], strict=True)
        return {name: f"{factor:.2f}" for name, factor in factors}

    def facts(self) -> list[Fact]:
        return [Fact("State", self.outcome or "flying", bool(self.outcome)), *super().facts()[1:]]


class OwnView(View):
    world: Own
    follower, round = OwnFollower, OwnRound
    legend = "Sparks mark a crash, and a ripple a finish. A life's fitness is the sum of its rewards."

    def __init__(self, world: Scenario, camera: Camera) -> None:
        """The first line of the world's docstring is its goal, and the rest is for the help page."""
        super().__init__(world, camera)
        rules, grid = self.world.rules, self.world.scene.map or ""
        self._can_draw, self.senses_glide = True, bool(rules.instincts)
        self.has_floor = bool(grid) and (WALL not in rules.causes or len(grid) > MOST_OPEN_CELLS)
        self._deaths = {name: Death(words, colour_of(ink)) for name, (words, ink) in rules.causes.items()}
        if rules.causes:
            self.effects.seconds, self.crosses = 1.3, "A cross is a death, in the colour of its cause."
        goal, _, rest = (self.world.rules.kind.__doc__ or "").strip().partition("\n")
        self.goal, self.legend = goal.removesuffix("."), " ".join(rest.split())[:400] or self.legend

    @property
    def radius(self) -> float:
        return self.world.rules.kind.radius

    @property
    def radii(self) -> Doubles:
        names = self.world.rules.traits
        return self.radius * self.world.traits[names.index("size")] if "size" in names else super().radii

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
        return Pen(self.world.scene.count, MOST_SHAPES)

    def _causes(self, slots: list[int]) -> list[Death | None]:
        """None for a UFO that has only been retired."""
        assert isinstance(self.world, Survival)
        return [self._deaths.get(cause or "") for cause in self.world.causes_in(slots)]

    def death_colours(self, slots: list[int]) -> list[Colour]:
        return [death.colour if death else DIM for death in self._causes(slots)]

    def note_deaths(self, slots: list[int]) -> None:
        if self._deaths:
            for slot, death in zip(slots[:20], self._causes(slots[:20]), strict=True):
                self.effects.add(death or "time", self.world.fleet[slot].position)
            return
        self._mark_ends()
        if not self.world.replacement.generational:  # the slots are taken again before the next frame
            self._counts = {kind: np.zeros_like(counts) for kind, counts in self._counts.items()}

    def _mark_ends(self) -> None:
        fleet = self.world.fleet
        self.note_events("collision", fleet.end == CRASHED, fleet.position)
        self.note_events("delivery", fleet.end == FINISHED, fleet.position)

    def draw_ground(self, gui: Gui) -> None:
        """Where walls kill, they stand in open space, and have a red edge as a warning."""
        scene = self.world.scene
        if not scene.map:
            return super().draw_ground(gui)
        grid, cell = _without_stations(scene.map), scene.ground.cell_width
        if self.has_floor:
            return layer_of(grid, cell).draw(gui, self.camera)
        with self.pen(gui) as pen:
            corners = np.argwhere(~grid.floor)[:, None, ::-1] + [(0, 0), (1, 0), (1, 1), (0, 1)]
            pen.polygon(corners * cell, WALL_COLOUR)
            inset = 1.5 / self.camera.scale  # Otherwise the outer edges would be cut off.
            edges = as_pairs(grid.outline * cell).clip(inset, np.subtract(self.world.size, inset))
            pen.line(edges[:, 0], edges[:, 1], VERMILION, 0.8)

    def draw_senses(self, pen: Pen) -> None:
        """With instincts, each thing in sight gets a thin line, and an arrow for its push, in its colour."""
        if not isinstance(world := self.world, InstinctWorld):
            return super().draw_senses(pen)
        place = self.positions[:, 0]
        for kind, (offsets, pushes) in world.first_pushes().items() if world.fleet.end[0] == FLYING else ():
            colour = world.rules.instincts[kind].colour
            pen.line(place, place + as_pairs(offsets), colour, 0.3, width=1)
            pen.arrow(
                place, place + as_pairs(ARROW * pushes / np.maximum(abs(pushes) / 2, 1)), colour, width=3
            )

    def draw_things(self, pen: Pen) -> None:
        """A mistake in the user's `draw` is raised once. After that the world is shown without its things."""
        for world, colour in zip(self.world.arena.worlds, TEAM_COLOURS, strict=False):
            if world.name:
                pen.tint(world.scene.masks[world.name], colour)
        if self._can_draw:
            self._can_draw = False
            self.world.draw(pen, self.lag)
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
        has_families = self._deaths and not self.are_dots(kinds[:0])
        skins, worn = self.family_skins(kinds) if has_families else (SKINS, kinds)
        return skins, np.where((self.world.fleet.end == CRASHED) & (kinds == ORDINARY), -1, worn)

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
