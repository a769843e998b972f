"""Pictures of a world with no display: single frames, and GIFs."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import pygame
from PIL import Image
from pygame import Rect

from ufo_evo.runs.live import LiveRun
from ufo_evo.store.files import replacing
from ufo_evo.ui.figures import clock_text, measure_text
from ufo_evo.ui.gui import Gui
from ufo_evo.ui.theme import DIM, PANEL, TEXT
from ufo_evo.ui.views import view_of
from ufo_evo.ui.views.base import View

FRAME_RATE = 20
COLOURS = 127
CAPTION = 26  # points


def arena_height(size: tuple[float, float], width: int) -> int:
    return round(width * min(max(size[1] / size[0], 0.25), 1))


def still(view: View, width: int, seconds: float) -> Image.Image:
    gui = Gui(pygame.Surface((width, arena_height(view.world.size, width)), depth=32))
    view.draw(gui, gui.surface.get_rect(), seconds)
    return _as_image(gui.surface)


def film(run: LiveRun, frames: int, speed: float, width: int) -> Iterator[Image.Image]:
    """Advances `run`, and gives each frame with a caption under it."""
    scale, view = max(width / 560, 0.7), view_of(run.world)
    arena = Rect(0, 0, width, arena_height(run.world.size, width))
    gui = Gui(pygame.Surface((width, arena.height + round(CAPTION * scale)), depth=32), scale)
    caption = Rect(arena.bottomleft, (width, gui.surface.height - arena.height))
    view.nebula = False  # a gradient would use up the palette
    run.on_deaths, first_tick = view.note_deaths, run.ticks
    for frame in range(frames):
        run.advance(first_tick + run.settings.ticks((frame + 1) * speed / FRAME_RATE) - run.ticks)
        view.draw(gui, arena, frame / FRAME_RATE, None if run.settings.frozen else run.fittest_seat())
        gui.surface.fill(PANEL, caption)
        state = "Evolution off" if run.settings.frozen else f"Generation {run.generation:,}"
        left = gui.text(
            f"{state}, {clock_text(run.seconds)}", 12, TEXT, True, midleft=(gui.px(8), caption.centery)
        ).right
        counts = run.recent_counts()
        scores = "   ".join(
            f"{one.label} {measure_text(run.world, one, counts)}" for one in run.world.measures[:2]
        )
        gui.text(
            scores, 11, DIM, room=width - left - gui.px(18), midright=(width - gui.px(8), caption.centery)
        )
        yield _as_image(gui.surface)


def _as_image(surface: pygame.Surface) -> Image.Image:
    return Image.frombytes("RGB", surface.size, pygame.image.tobytes(surface, "RGB"))


def side_by_side(left: Image.Image, right: Image.Image) -> Image.Image:
    both = Image.new("RGB", (left.width + 6 + right.width, left.height), PANEL)
    both.paste(left)
    both.paste(right, (left.width + 6, 0))
    return both


def write_gif(path: Path, frames: Sequence[Image.Image]) -> None:
    """One palette for all frames, and no dithering, so that what stands still costs nothing."""
    samples = frames[:: len(frames) // 6 + 1]
    sheet = Image.new("RGB", (frames[0].width, frames[0].height * len(samples)))
    for index, sample in enumerate(samples):
        sheet.paste(sample, (0, index * sample.height))
    palette = sheet.quantize(COLOURS, Image.Quantize.FASTOCTREE)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    with replacing(path) as draft:
        first.save(draft, "GIF", save_all=True, append_images=rest, duration=1000 // FRAME_RATE, loop=0)
