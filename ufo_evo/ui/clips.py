"""Keeps the last seconds of the arena as it was shown, and saves them as a GIF."""

import zlib
from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor
from math import sqrt
from pathlib import Path

import pygame
from pygame import Rect

from ufo_evo.history import clock_text
from ufo_evo.jobs import Job
from ufo_evo.store.files import LOGS, new_file
from ufo_evo.ui.gui import Gui
from ufo_evo.ui.state.shown import State
from ufo_evo.ui.theme import DIM, FRAME_RATE, PANEL, TEXT

SECONDS = 10
PIXELS, CAPTION = 640 * 380, 24  # the most in a picture, and the height of the strip below it
Frame = tuple[tuple[int, int], Future[bytes]]  # its size, and its compressed pixels


class Clips:
    def __init__(self) -> None:
        self._frames: deque[Frame] = deque(maxlen=SECONDS * FRAME_RATE)
        # Uncompressed, the frames would double the program's memory.
        self._compressor = ThreadPoolExecutor(1)
        self._due = 0.0
        self._saving: list[Job[Path]] = []

    def note(self, state: State, surface: pygame.Surface, arena: Rect, now: float) -> None:
        """Called after the arena has been drawn. A slow frame is repeated, so that time stays true."""
        is_after_a_gap = now > self._due + 0.5
        if now < self._due or (self._frames and not self._frames[-1][1].done()) or not arena:
            return
        copies = 1 if is_after_a_gap else 1 + int((now - self._due) * FRAME_RATE)
        self._due = (now if is_after_a_gap else self._due) + copies / FRAME_RATE
        picture = arena.scale_by(min(sqrt(PIXELS / arena.width / arena.height), 1)).move_to(topleft=(0, 0))
        gui = Gui(pygame.Surface((picture.width, picture.height + CAPTION), 0, surface))
        pygame.transform.smoothscale(surface.subsurface(arena), picture.size, gui.surface.subsurface(picture))
        caption = gui.surface.fill(PANEL, (*picture.bottomleft, picture.width, CAPTION)).inflate(-16, 0)
        run = state.session.kept_run
        gui.text(
            f"ufo_evo: {state.session.scenario}", 12, TEXT, True, caption.width // 2, midleft=caption.midleft
        )
        gui.text(
            f"Generation {run.generation:,}, {clock_text(run.seconds)}", 12, DIM, midright=caption.midright
        )
        pixels = self._compressor.submit(zlib.compress, pygame.image.tobytes(gui.surface, "RGB"), 1)
        self._frames += [(gui.surface.size, pixels)] * copies

    def save(self, state: State) -> str:
        if not (frames := [*self._frames]):
            return "Nothing has moved yet, so there is nothing to save"
        label, after = state.session.scenario, self._saving[-1] if self._saving else None
        self._saving.append(Job(lambda report, should_stop: _write(frames, label), after=after))
        return f"Saving the last {max(len(frames) / FRAME_RATE, 1):.0f} s as a GIF..."

    def finish(self, seconds: float | None = 0) -> str | None:
        """Waits for up to `seconds` for each clip that is being saved. Returns a notice of the last."""
        notice = None
        while self._saving and self._saving[0].wait(seconds):
            notice = f"Saved the clip to {self._saving.pop(0).result().resolve()}"
        return notice


def _write(frames: list[Frame], label: str) -> Path:
    from PIL import Image, ImageOps  # It is slow to load.

    from ufo_evo.ui.film import as_gif, write_gif

    images = [Image.frombytes("RGB", size, zlib.decompress(pixels.result())) for size, pixels in frames]
    size = images[-1].size  # The arena may have changed its shape meanwhile.
    with new_file(LOGS / "clips", label, ".gif") as path:
        write_gif(path, as_gif([one if one.size == size else ImageOps.pad(one, size) for one in images]))
    return path
