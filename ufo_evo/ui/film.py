"""Pictures of a world with no display: single frames, and GIFs."""

import io
from base64 import b64encode
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from numbers import Real
from os import PathLike
from pathlib import Path
from typing import Self

import pygame
from PIL import Image
from pygame import Rect

from ufo_evo.errors import InputError
from ufo_evo.history import clock_text
from ufo_evo.runs.live import LiveRun
from ufo_evo.store.files import path_to_save, replacing
from ufo_evo.ui.figures import measure_text
from ufo_evo.ui.gui import Gui
from ufo_evo.ui.theme import DIM, FRAME_RATE, PANEL, TEXT
from ufo_evo.ui.views.view import View, view_of

COLOURS = 127
CAPTION = 26  # points
USUAL_SECONDS = 6  # of film
SPEEDS, WIDTHS = (0.1, 10_000), (200, 1920)
MOST_PIXELS = 500_000_000  # All the frames are held in memory.


def count_frames(source: str, seconds: float | None, speed: float, pixels: int, panels: int = 1) -> int:
    """Returns the frames for `seconds` of simulated time. Refuses a film that cannot be made."""
    for key, value, (low, high) in (("speed", speed, SPEEDS), ("pixels", pixels, WIDTHS)):
        if not (isinstance(value, Real) and low <= float(value) <= high):
            raise InputError(
                f"{source}: {key} cannot be {value!r:.40}; use a number from {low:g} to {high:g}"
            )
    frames = max(round((USUAL_SECONDS if seconds is None else seconds / speed) * FRAME_RATE), 1)
    if frames > (most := MOST_PIXELS // (int(pixels) ** 2 * panels)):
        raise InputError(
            f"{source}: that is {frames:,} frames, over the limit of {most:,}; "
            "lower seconds or pixels, or raise speed"
        )
    return frames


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
    view.nebula = False  # Its gradient would use up the GIF's palette.
    run.on_deaths, first_tick = view.note_deaths, run.ticks
    for frame in range(frames):
        run.advance(first_tick + run.settings.ticks((frame + 1) * speed / FRAME_RATE) - run.ticks)
        view.leader = None if run.settings.frozen else run.fittest_slot()
        view.draw(gui, arena, frame / FRAME_RATE)
        gui.surface.fill(PANEL, caption)
        state = "Evolution off" if run.settings.frozen else f"Generation {run.generation:,}"
        state = f"Original rules: {state.lower()}" if run.settings.preset == "original" else state
        left = gui.text(
            f"{state}, {clock_text(run.seconds)}", 12, TEXT, True, midleft=(gui.px(8), caption.centery)
        ).right
        counts = run.recent_counts()
        scores = "   ".join(
            f"{one.label} {measure_text(run.world, one, counts)}" for one in run.world.headlines()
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


def write_gif(path: Path, gif: bytes) -> None:
    with replacing(path) as draft:
        draft.write_bytes(gif)


def as_gif(frames: Sequence[Image.Image]) -> bytes:
    """Encodes with one palette and no dithering, so that pixels that stand still take no space."""
    samples = frames[:: len(frames) // 6 + 1]
    sheet = Image.new("RGB", (frames[0].width, frames[0].height * len(samples)))
    for index, sample in enumerate(samples):
        sheet.paste(sample, (0, index * sample.height))
    palette = sheet.quantize(COLOURS, Image.Quantize.FASTOCTREE)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    gif = io.BytesIO()
    first.save(gif, "GIF", save_all=True, append_images=rest, duration=1000 // FRAME_RATE, loop=0)
    return gif.getvalue()


@dataclass(frozen=True, repr=False)
class Film:
    """What `ufo_evo.film` returns."""

    gif: bytes
    _title: str

    @classmethod
    def of(cls, run: LiveRun, frames: int, speed: float, width: int) -> Self:
        gif = as_gif(list(film(run, frames, speed, width)))
        return cls(gif, f"{run.settings.title}: {run.seconds:,g} s")

    def __repr__(self) -> str:
        return f"<Film of {self._title}, {len(self.gif) / 1e6:.1f} MB>"

    def _repr_html_(self) -> str:
        """Embeds the GIF in HTML, because some notebooks cannot show the type image/gif."""
        return f'<img alt="A brain in flight" src="data:image/gif;base64,{b64encode(self.gif).decode()}">'

    def save(self, path: str | PathLike[str], *, overwrite: bool = False) -> None:
        write_gif(path_to_save(path, overwrite), self.gif)
