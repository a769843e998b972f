"""The pencil's panel: its tips, and the maps to start from."""

from collections.abc import Sequence
from functools import partial
from math import ceil

from pygame import Rect

from ufo_evo.scenarios import mapped_scenarios
from ufo_evo.scenarios.mapped import MapSettings
from ufo_evo.store.maps import Choice, first_maps, own_maps, saved_maps
from ufo_evo.ui.figures import measure_text
from ufo_evo.ui.gui import Column
from ufo_evo.ui.screen.panels.base import Panel
from ufo_evo.ui.state import drawing
from ufo_evo.ui.state.pencil import ERASER, STATION_TIP, TIPS, WALL_TIP
from ufo_evo.ui.state.shown import PENCIL_TAB
from ufo_evo.ui.theme import DIM, YELLOW
from ufo_evo.ui.views.map_layer import thumbnail

WIDTHS = ("1", "2", "3", "4", "6")
IN_A_ROW, TILE = 3, 68  # maps, and points of height for each with its label
HINTS = {
    WALL_TIP: "Drag to draw a wall. The right button erases.",
    ERASER: "Drag to cut a way through the walls.",
    STATION_TIP: "Drag a station to move it.",
}


class Draw(Panel):
    name, key, help, has_tab = PENCIL_TAB, "D", "Draw walls and stations, or open a map", False
    greeting = "Drag in the arena to draw. The simulation keeps running"
    _listed_for: object = None
    rows_a_notch = 1

    @property
    def applies(self) -> bool:
        return self.state.has_map and not self.state.mode

    def open(self) -> str:
        if not self.state.has_map:
            return f"{self.state.session.scenario} has no map. Draw in {' or '.join(mapped_scenarios())}"
        self.state.land()
        super().open()
        self._listed_for = None
        return drawing.why_no_strokes(self.state) or self.greeting

    def draw(self, column: Column) -> None:
        state, run, s = self.state, self.state.run, MapSettings.of(self.state.run.settings)
        if self._listed_for != (now := (state.session.folder.path, saved_maps(s.scenario)[:1])):
            self._listed_for, self._first_row = now, 0
            self._first, self._own = first_maps(s), own_maps(s.scenario, state.session.parent)
        score = run.world.measures[0]
        column.row("Generation", f"{state.session.kept_run.generation:,}")
        column.row(score.label, measure_text(run.world, score, run.recent_counts()))
        if why_not := drawing.why_no_strokes(state):
            column.paragraph(why_not, YELLOW)
            if state.session.search:
                return column.buttons(("", "Draw in a new run", partial(drawing.leave_the_search, state)))
        else:
            self._draw_tips(column, s)
        column.heading("Start a new run on")
        self._draw_maps(column, self._first, s)
        if self._own:
            rows = max(int((column.rect.height / column.gui.scale - 25) / TILE), 1)
            all_rows = ceil(len(self._own) / IN_A_ROW)
            first = self.first_row(all_rows, rows)
            column.heading("Your maps (scroll for more)" if all_rows > rows else "Your maps")
            self._draw_maps(column, self._own[first * IN_A_ROW :][: rows * IN_A_ROW], s)

    def _draw_tips(self, column: Column, s: MapSettings) -> None:
        state, pencil = self.state, self.state.pencil
        column.heading("Pencil")
        column.choice("tip", TIPS, pencil.tip, partial(setattr, pencil, "tip"))
        width = str(pencil.widths[pencil.tip])
        column.choice(
            "width", WIDTHS, width, lambda text: pencil.widths.update({pencil.tip: int(text)}), "Width"
        )
        column.buttons(
            ("U", "Undo", partial(drawing.undo, state)),
            ("", "Save the map", partial(drawing.save_map, state)),
        )
        hint = HINTS[pencil.tip]
        if pencil.tip == STATION_TIP and s.fixed_stations:
            hint += " On a lap, click the road to start a new run from there."
        elif pencil.tip == STATION_TIP:
            hint += " Click to add one, or to remove one."
        trouble = drawing.CUT_A_TRACK if state.awaits_a_track else state.run.world.map_trouble()
        Column(column.gui, column.take(48)).paragraph(trouble or hint, YELLOW if trouble else DIM)

    def _draw_maps(self, column: Column, choices: Sequence[Choice], s: MapSettings) -> None:
        gui, gap = column.gui, column.gui.px(5)
        width = (column.rect.width + gap) // IN_A_ROW
        for index, choice in enumerate(choices):
            if index % IN_A_ROW == 0:
                row = column.take(TILE)
            tile = Rect(row.left + index % IN_A_ROW * width, row.top, width - gap, row.height - gap)
            name, act = f"map {choice.label} {index}", partial(drawing.open_choice, self.state, choice)
            gui.button(name, tile, "", act)
            picture = thumbnail(choice.text, (tile.width - gui.px(8), tile.height - gui.px(21)))
            gui.surface.blit(picture, picture.get_rect(center=(tile.centerx, tile.centery - gui.px(6))))
            colour = YELLOW if choice.text == s.map else DIM
            gui.text(
                choice.label, 10, colour, room=tile.width, midbottom=(tile.centerx, tile.bottom - gui.px(2))
            )
