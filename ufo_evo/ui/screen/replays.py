"""What the arena shows of a mend: its progress, and then the old and the new brain side by side."""

import numpy as np
import pygame
from pygame import Rect

from ufo_evo.ui.gui import Gui
from ufo_evo.ui.state.mending import Mending, ReplayedFlight, Replays
from ufo_evo.ui.theme import EDGE, GREEN, ORANGE, PANEL, RAISED, SKY, TEXT, blend
from ufo_evo.ui.views import view_of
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
    def __init__(self, stage: Replays) -> None:
        self.stage, self._views = stage, dict[ReplayedFlight, View]()
        paths = np.concatenate([take.whole_path for take in stage.takes])
        self._least, self._most = paths.min(axis=0), paths.max(axis=0)

    def draw(self, gui: Gui, arena: Rect, now: float) -> None:
        gui.surface.fill(PANEL, arena)
        width, head = (arena.width - gui.px(6)) // 2, gui.px(34)
        for take, left in zip(self.stage.takes, (arena.left, arena.right - width), strict=True):
            failure = take.replay.failure
            outcome = failure or ("gets through" if self.stage.is_at_end or take.replay.is_over else "")
            colour = ORANGE if failure else blend(GREEN, TEXT, 0.4) if outcome else TEXT
            title = f"{take.title}: {outcome}" if outcome else take.title
            gui.text(
                title, 15, colour, True, width - gui.px(10), center=(left + width // 2, arena.top + head // 2)
            )
            view = self._view_of(take, Rect(left, arena.top + head, width, arena.height - head))
            view.draw(gui, take.camera.viewport, now)
            gui.surface.set_clip(take.camera.viewport)
            if len(path := take.camera.to_screen(take.path).tolist()) > 1:
                pygame.draw.lines(gui.surface, colour, False, path, gui.px(2))
            view.tag(gui, self.stage.clip.seat, f"#{self.stage.serial}", colour)
            gui.surface.set_clip(None)

    def _view_of(self, take: ReplayedFlight, viewport: Rect) -> View:
        """Both stand still over the same part of the world."""
        if take not in self._views or self._views[take].world is not take.replay.world:
            self._views[take] = view_of(take.replay.world, take.camera)
        view, camera = self._views[take], take.camera
        half = (self._most - self._least) / 2 + MARGIN * view.radius
        camera.viewport, camera.zoom = viewport, 1
        camera.zoom = max(min(np.divide(viewport.size, 2 * half).min(), camera.closest) / camera.scale, 1)
        camera.allow((self._least + self._most) / 2, half.min())
        camera.look_at((self._least + self._most) / 2)
        return view
