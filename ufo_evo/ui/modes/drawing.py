"""Drawing on the map while the run goes on: the pencil in the arena, and its tips and maps in the panel."""

from collections.abc import Sequence
from functools import partial
from math import ceil, floor

import numpy as np
import pygame
from pygame import Rect

from ufo_evo.maps.grid import FLOOR, MOST_CELLS, WALL, Map
from ufo_evo.registry import FOR_MAPS
from ufo_evo.store.maps import Choice, first_maps, own_maps, saved_maps
from ufo_evo.ui.camera import Point, as_pairs
from ufo_evo.ui.figures import measure_text
from ufo_evo.ui.gui import Column, Gui, Scroll
from ufo_evo.ui.modes.base import Action, Extras, Input, Mode, Stack
from ufo_evo.ui.state import maps
from ufo_evo.ui.state.commands import WAY_BACK
from ufo_evo.ui.state.pencil import (
    ERASER,
    STATION_TIP,
    TIPS,
    WALL_TIP,
    Pencil,
    Sketch,
    StationSketch,
    dab,
    station_at,
)
from ufo_evo.ui.theme import DIM, FLOOR_COLOUR, STATION_COLOURS, TEXT, YELLOW, blend
from ufo_evo.ui.views.map_layer import RIM, thumbnail
from ufo_evo.world.mapped import MapSettings
from ufo_evo.world.pen import Pen

INKS = {WALL: RIM, FLOOR: FLOOR_COLOUR} | {
    ord(digit): blend(FLOOR_COLOUR, ink, 0.7) for digit, ink in STATION_COLOURS.items()
}
CUT_A_TRACK = "Drag from 1 to 2 to cut a track. The craft wait for your first stroke."
WIDTHS = ("1", "2", "3", "4", "6")
IN_A_ROW, TILE = 3, 68  # maps, and points of height for each with its label
HINTS = {
    WALL_TIP: "Drag to draw a wall. The right button erases.",
    ERASER: "Drag to cut a way through the walls.",
    STATION_TIP: "Drag a station to move it.",
}


def enter(stack: Stack) -> str:
    if not stack.state.has_map:
        return f"{stack.state.session.scenario} has no map. To draw, go to a scenario such as {FOR_MAPS}"
    stack.open(mode := Drawing(stack))
    return mode.why_no_strokes or "Drag in the arena to draw. The simulation keeps running"


def draw_sketch(pen: Pen, sketch: Sketch | StationSketch, cell: float) -> None:
    """Shows the cells that a stroke in the making would change."""
    if (changed := sketch.cells != sketch.grid.cells).any():
        corners = np.argwhere(changed)[:, None, ::-1] + [(0, 0), (1, 0), (1, 1), (0, 1)]
        pen.polygon(corners * cell, [INKS[one] for one in sketch.cells[changed].tolist()])


class Drawing(Mode):
    tab = "Draw"

    def __init__(self, stack: Stack) -> None:
        super().__init__(stack)
        self.pencil = self.state.pencil = self.state.pencil or Pencil()
        self._scroll = Scroll()
        self._listed_for: object = None

    @property
    def suits_a_new_run(self) -> bool:
        return self.state.has_map

    @property
    def extras(self) -> Extras:
        return Extras()  # The pencil takes the place of any tools.

    @property
    def _settings(self) -> MapSettings:
        return MapSettings.of(self.state.run.settings)

    @property
    def why_no_strokes(self) -> str | None:
        if self.state.session.search:
            return "CMA-ES does not learn from the flight that you see, so drawing needs a run without it."
        if not self._settings.is_on_its_map:
            return "This world is generated, and has no map to draw on."
        if (cells := Map.of(self._settings.map).cells.size) > MOST_CELLS:
            return (
                f"This map has {cells:,} cells, and the limit for drawing is {MOST_CELLS:,}. Pick one below."
            )
        return None

    @property
    def _awaits_a_track(self) -> bool:
        """True for a new run on solid wall. It waits, or its craft would be rewarded for going nowhere."""
        return not self.state.run.ticks and "." not in self._settings.map

    def closed(self) -> None:
        self.pencil.sketch = None

    def advance(self, ticks: int) -> None:
        if not self._awaits_a_track:
            super().advance(ticks)

    def _cell_at(self, point: Point) -> complex:
        """From the window's pixels to the map's cells, as x + yj."""
        return complex(*self.state.camera.to_world(point)) / self._settings.cell_side

    def handle(self, given: Input) -> str | None:
        """A stroke is shown as it is made, and the world gets it when the button comes up."""
        (kind, point, value), pencil = given, self.pencil
        if kind == "press" and value != pygame.BUTTON_MIDDLE and not self.why_no_strokes:
            pencil.press(
                self._settings, self._cell_at(point), pencil.tip if value == pygame.BUTTON_LEFT else ERASER
            )
        elif kind == "drag" and pencil.sketch:
            pencil.sketch.extend(self._cell_at(point))
        elif kind == "release" and (sketch := pencil.sketch):
            notice = pencil.release(self.state.run)
            is_lost = isinstance(sketch, StationSketch) and not sketch.digit  # It holds no station.
            return (self._start_lap_at(self._cell_at(point)) if is_lost else None) or notice
        elif kind == "scroll":
            self._scroll.first -= int(value)
        else:
            return super().handle(given)
        return None

    def _start_lap_at(self, point: complex) -> str | None:
        setup = self.state.session.again()
        if not (moved := MapSettings.of(setup.settings).started_at(floor(point.imag), floor(point.real))):
            return None
        self.state.begin(setup._replace(settings=moved))
        return f"A new run, which starts there and goes clockwise. {WAY_BACK}"

    def _open_choice(self, choice: Choice) -> str:
        notice = maps.open_map(
            self.state, self.state.session.scenario, choice.text, choice.label, map_name=choice.name
        )
        self.pencil.tip = WALL_TIP if "." in choice.text else ERASER
        return CUT_A_TRACK if self._awaits_a_track else notice

    def _leave_the_search(self) -> str:
        setup = self.state.session.again()
        self.state.begin(setup._replace(settings=setup.settings.replace(optimizer="ga")))
        return f"A new run, with the genetic algorithm. {WAY_BACK}"

    def actions(self) -> dict[str, Action]:
        state, actions = self.state, super().actions()
        return actions | {
            "S": Action("Save", "Save the map", partial(maps.save_map, state)),
            "L": Action("Load", "Start a run on the newest saved map", partial(maps.open_newest_map, state)),
            "D": actions["D"]._replace(act=self.leave, is_lit=True),
            "U": Action("", "Undo a stroke; so does Ctrl+Z", partial(self.pencil.undo, state.run)),
        }

    def draw_arena(self, gui: Gui, arena: Rect, now: float) -> None:
        super().draw_arena(gui, arena, now)
        s, pencil, grid = self._settings, self.pencil, Map.of(self._settings.map)
        with self.shown.view.pen(gui) as pen:
            if pencil.sketch:
                draw_sketch(pen, pencil.sketch, s.cell_side)
            is_dragging_station = pencil.sketch and pencil.tip == STATION_TIP
            if arena.collidepoint(gui.pointer) and not is_dragging_station and not self.why_no_strokes:
                point = self._cell_at(gui.pointer)
                held = station_at(grid, point) if pencil.tip == STATION_TIP else None
                tip = grid.cells == ord(held) if held else dab(grid, point, pencil.widths[pencil.tip])
                outline = as_pairs(Map.with_floor(tip).outline * s.cell_side)
                pen.line(outline[:, 0], outline[:, 1], TEXT)

    def draw_panel(self, column: Column) -> None:
        state, run, s = self.state, self.state.run, self._settings
        if self._listed_for != (now := (state.session.folder.path, saved_maps(s.scenario)[:1])):
            self._listed_for, self._scroll.first = now, 0
            self._first, self._own = first_maps(s), own_maps(s.scenario, state.session.parent)
        score = run.world.measures[0]
        column.row("Generation", f"{state.session.kept_run.generation:,}")
        column.row(score.label, measure_text(run.world, score, run.recent_counts()))
        if why_not := self.why_no_strokes:
            column.paragraph(why_not, YELLOW)
            if state.session.search:
                return column.buttons(("", "Draw in a new run", self._leave_the_search))
        else:
            self._draw_tips(column, s)
        column.heading("Start a new run on")
        self._draw_maps(column, self._first, s)
        if self._own:
            rows = max(int((column.rect.height / column.gui.scale - 25) / TILE), 1)
            all_rows = ceil(len(self._own) / IN_A_ROW)
            first = self._scroll.visible(all_rows, rows).start
            column.heading("Your maps (scroll for more)" if all_rows > rows else "Your maps")
            self._draw_maps(column, self._own[first * IN_A_ROW :][: rows * IN_A_ROW], s)

    def _draw_tips(self, column: Column, s: MapSettings) -> None:
        state, pencil = self.state, self.pencil
        column.heading("Pencil")
        column.choice("tip", TIPS, pencil.tip, partial(setattr, pencil, "tip"))
        width = str(pencil.widths[pencil.tip])
        column.choice(
            "width", WIDTHS, width, lambda text: pencil.widths.update({pencil.tip: int(text)}), "Width"
        )
        column.buttons(
            ("U", "Undo", partial(self.stack.press, "U")),
            ("", "Save the map", partial(maps.save_map, state)),
        )
        hint = HINTS[pencil.tip]
        if pencil.tip == STATION_TIP and s.fixed_stations:
            hint += " On a lap, click the road to start a new run from there."
        elif pencil.tip == STATION_TIP:
            hint += " Click to add one, or to remove one."
        trouble = CUT_A_TRACK if self._awaits_a_track else state.run.world.map_trouble()
        Column(column.gui, column.take(48)).paragraph(trouble or hint, YELLOW if trouble else DIM)

    def _draw_maps(self, column: Column, choices: Sequence[Choice], s: MapSettings) -> None:
        gui, gap = column.gui, column.gui.px(5)
        width = (column.rect.width + gap) // IN_A_ROW
        for index, choice in enumerate(choices):
            if index % IN_A_ROW == 0:
                row = column.take(TILE)
            tile = Rect(row.left + index % IN_A_ROW * width, row.top, width - gap, row.height - gap)
            name, act = f"map {choice.label} {index}", partial(self._open_choice, choice)
            gui.button(name, tile, "", act)
            picture = thumbnail(choice.text, (tile.width - gui.px(8), tile.height - gui.px(21)))
            gui.surface.blit(picture, picture.get_rect(center=(tile.centerx, tile.centery - gui.px(6))))
            colour = YELLOW if choice.text == s.map else DIM
            gui.text(
                choice.label, 10, colour, room=tile.width, midbottom=(tile.centerx, tile.bottom - gui.px(2))
            )
