"""Paints the shapes that an own world's `Pen` has noted."""

from itertools import pairwise

import numpy as np
import pygame
from pygame import Rect

from ufo_evo.scenarios.own.pen import COLOURS, Shapes
from ufo_evo.scenarios.own.pen import Colour as PenColour
from ufo_evo.ui.camera import Camera
from ufo_evo.ui.gui import Gui
from ufo_evo.ui.theme import BLUE, DIM, GREEN, ORANGE, PURPLE, TEXT, YELLOW, Colour, blend
from ufo_evo.ui.views.map_layer import FLOOR_COLOUR

RED = (235, 64, 64)  # the theme's vermilion turns brown when it is dimmed
PALETTE = dict(zip(COLOURS, (TEXT, DIM, RED, ORANGE, YELLOW, GREEN, BLUE, PURPLE), strict=True))
FARTHEST = 10_000  # px on the screen; pygame is slow with larger shapes, or refuses them
MOST_TRAIL_POINTS, MOST_RINGS = 2000, 60  # in one call; more would hide the fleet, and cost frames


def ink_of(colour: PenColour) -> Colour:
    return PALETTE[colour] if isinstance(colour, str) else colour


def draw_shapes(gui: Gui, camera: Camera, shapes: Shapes) -> None:
    {"trail": _draw_trails, "ring": _draw_rings}.get(shapes.kind, _draw_plain)(gui, camera, shapes)


def _draw_trails(gui: Gui, camera: Camera, shapes: Shapes) -> None:
    trails = camera.to_screen(shapes.numbers).clip(-FARTHEST, FARTHEST)
    trails = trails[_is_in_view(camera, trails[:, 0])]
    if trails.size > 2 * MOST_TRAIL_POINTS:
        return
    ink, points = ink_of(shapes.colour), trails.shape[1]
    for back, (older, newer) in enumerate(pairwise(trails.swapaxes(0, 1)[::-1].tolist()), 1):
        shade = blend(FLOOR_COLOUR, ink, 0.75 * (back / points) ** 1.2)
        for start, end in zip(older, newer, strict=True):
            pygame.draw.aaline(gui.surface, shade, start, end, gui.px(1 + 1.2 * back / points))


def _draw_rings(gui: Gui, camera: Camera, shapes: Shapes) -> None:
    rings = np.column_stack([camera.to_screen(shapes.numbers[:, :2]), shapes.numbers[:, 2:]])
    for x, y, radius, strength in rings[_is_in_view(camera, rings[:, :2])][:MOST_RINGS].tolist():
        shade, size = blend(FLOOR_COLOUR, ink_of(shapes.colour), strength), abs(radius) * camera.scale
        pygame.draw.aacircle(
            gui.surface, shade, (x, y), min(max(size, 1), FARTHEST), gui.px(min(size / 12, 2))
        )


def _is_in_view(camera: Camera, places: np.ndarray) -> np.ndarray:
    """Leaves a wide margin, for shapes that reach into the view."""
    return (abs(places - camera.viewport.center) < 0.7 * np.array(camera.viewport.size)).all(axis=1)


def _draw_plain(gui: Gui, camera: Camera, shapes: Shapes) -> None:
    surface, (kind, numbers, colour, words) = gui.surface, shapes
    ink = ink_of(colour)
    fill, width = blend(FLOOR_COLOUR, ink, 0.6), gui.px(1)
    first, second = numbers[:, :2], numbers[:, 2:]
    starts = camera.to_screen(first)
    ends = camera.to_screen(second if kind == "line" else first + second)
    for start, end in np.stack([starts, ends], axis=1).clip(-1e9, 1e9).tolist():
        if kind == "line":
            if inside := camera.viewport.inflate(8, 8).clipline(start, end):
                pygame.draw.aaline(surface, ink, *inside, gui.px(2))
        elif kind == "box":
            (left, right), (top, bottom) = np.sort([start, end], axis=0).clip(-FARTHEST, FARTHEST).T
            rect = Rect(round(left), round(top), round(right) - round(left), round(bottom) - round(top))
            pygame.draw.rect(surface, fill, rect)
            pygame.draw.rect(surface, ink, rect, width)
        elif max(map(abs, start)) > 2 * FARTHEST:
            continue
        elif kind == "text":
            gui.text(words, 14, ink, center=start)
        else:
            radius = min(max(abs(end[0] - start[0]), 1), FARTHEST)
            pygame.draw.circle(surface, fill, start, radius)
            pygame.draw.aacircle(surface, ink, start, radius, width)
