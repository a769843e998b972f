"""What the arena shows of a mend: its progress, and then the old and the new brain side by side."""

import numpy as np
import pygame
from pygame import Rect

from ufo_evo.ui.gui import Gui
from ufo_evo.ui.looks import view_of
from ufo_evo.ui.state.mending import Mending, ReplayedFlight, Replays
from ufo_evo.ui.theme import EDGE, GREEN, ORANGE, PANEL, RAISED, SKY, TEXT, blend
from ufo_evo.ui.views.base import View

MARGIN = 7  # radii around the two paths


def draw_progress(gui: Gui, arena: Rect, mending: Mending) -> None:
    pill = Rect(0, 0, gui.px(330), gui.px(28)).move_to(midtop=(arena.centerx, arena.top + gui.px(8)))
    gui.box(pill, RAISED, EDGE)
    bar = pill.inflate(-gui.px(10), 0).move_to(top=pill.bottom - gui.px(5), height=gui.px(2))
    gui.surface.fill(SKY, bar.move_to(width=bar.width * mending.share))
    text = f"Mending #{mending.serial}: {mending.words}"
    gui.text(text, 12, room=bar.width, center=(pill.centerx, pill.centery - gui.px(1)))


class ReplayScreen:
    def __init__(self, mode: Replays) -> None:
        self.mode, self._views = mode, dict[ReplayedFlight, View]()
        paths = np.concatenate([flight.whole_path for flight in mode.flights])
        self._least, self._most = paths.min(axis=0), paths.max(axis=0)

    def draw(self, gui: Gui, arena: Rect, now: float) -> None:
        gui.surface.fill(PANEL, arena)
        width, head = (arena.width - gui.px(6)) // 2, gui.px(34)
        for flight, left in zip(self.mode.flights, (arena.left, arena.right - width), strict=True):
            failure = flight.replay.failure
            outcome = failure or ("gets through" if self.mode.is_at_end or flight.replay.is_over else "")
            colour = ORANGE if failure else blend(GREEN, TEXT, 0.4) if outcome else TEXT
            title = f"{flight.title}: {outcome}" if outcome else flight.title
            gui.text(
                title, 15, colour, True, width - gui.px(10), center=(left + width // 2, arena.top + head // 2)
            )
            view = self._view_of(flight, Rect(left, arena.top + head, width, arena.height - head))
            view.draw(gui, flight.camera.viewport, now)
            gui.surface.set_clip(flight.camera.viewport)
            if len(path := flight.camera.to_screen(flight.path).tolist()) > 1:
                pygame.draw.lines(gui.surface, colour, False, path, gui.px(2))
            view.tag(gui, self.mode.clip.seat, f"#{self.mode.serial}", colour)
            gui.surface.set_clip(None)

    def _view_of(self, flight: ReplayedFlight, viewport: Rect) -> View:
        """Returns the flight's view. Both flights' cameras stand still over the same part of the world."""
        if flight not in self._views or self._views[flight].world is not flight.replay.world:
            self._views[flight] = view_of(flight.replay.world, flight.camera)
        view, camera = self._views[flight], flight.camera
        half = (self._most - self._least) / 2 + MARGIN * view.radius
        camera.viewport, camera.zoom = viewport, 1
        camera.zoom = max(min(np.divide(viewport.size, 2 * half).min(), camera.closest) / camera.scale, 1)
        camera.allow((self._least + self._most) / 2, half.min())
        camera.look_at((self._least + self._most) / 2)
        return view
