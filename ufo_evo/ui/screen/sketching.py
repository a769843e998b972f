"""What the arena shows of the pencil: the stroke in the making, and the tip under the pointer."""

import numpy as np
import pygame
from pygame import Rect

from ufo_evo.maps.grid import FLOOR, WALL, Map
from ufo_evo.scenarios.mapped import MapSettings
from ufo_evo.ui.gui import Gui
from ufo_evo.ui.state.pencil import STATION_TIP, dab, station_at
from ufo_evo.ui.state.shown import State
from ufo_evo.ui.theme import STATION_COLOURS, TEXT, blend
from ufo_evo.ui.views.map_layer import FLOOR_COLOUR, RIM

INKS = {WALL: RIM, FLOOR: FLOOR_COLOUR} | {
    ord(digit): blend(FLOOR_COLOUR, ink, 0.7) for digit, ink in STATION_COLOURS.items()
}


def draw_pencil(gui: Gui, state: State) -> None:
    s, pencil, camera = MapSettings.of(state.run.settings), state.pencil, state.camera
    grid, surface = Map.of(s.map), gui.surface
    surface.set_clip(camera.viewport)
    if pencil.sketch:
        changed = pencil.sketch.cells != pencil.sketch.grid.cells
        corners = np.argwhere(changed)[:, None, ::-1] + [[0, 0], [1, 1]]
        boxes = camera.to_screen(corners * s.cell_side).round().reshape(-1, 4).tolist()
        for (left, top, right, bottom), cell in zip(
            boxes, pencil.sketch.cells[changed].tolist(), strict=True
        ):
            surface.fill(INKS[cell], Rect(left, top, right - left, bottom - top).clip(camera.viewport))
    if camera.viewport.collidepoint(gui.pointer) and not (pencil.sketch and pencil.tip == STATION_TIP):
        point = state.cell_at(gui.pointer)
        held = station_at(grid, point) if pencil.tip == STATION_TIP else None
        tip = grid.cells == ord(held) if held else dab(grid, point, pencil.widths[pencil.tip])
        outline = Map.with_floor(tip).outline * s.cell_side
        for start, end in camera.to_screen(np.stack([outline.real, outline.imag], -1)).tolist():
            pygame.draw.line(surface, TEXT, start, end, gui.px(2))
    surface.set_clip(None)
