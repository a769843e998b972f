"""Paints the shapes that a `Pen` has noted."""

from collections.abc import Callable
from math import log2

import numpy as np
import pygame

from ufo_evo.sim.fleet import Doubles
from ufo_evo.ui.camera import Camera, as_pairs
from ufo_evo.ui.gui import Gui
from ufo_evo.ui.sprites import glow
from ufo_evo.ui.theme import FLOOR_COLOUR, Colour, blend
from ufo_evo.world.pen import Pen, Shapes

FARTHEST = 10_000  # px on the screen; pygame is slow with larger shapes, or refuses them
MOST_TRAIL_POINTS, MOST_RINGS = 2000, 60  # in one call; more would hide the fleet, and cost frames
LARGEST_GLOW = 256  # px of radius
FILL = 0.6  # the strength of a circle's or a box's inside
Points = list[list[float]]


def paint(gui: Gui, camera: Camera, pen: Pen) -> None:
    for shapes in pen._shapes:
        is_round = shapes.kind in ("circle", "ring", "glow")
        points = camera.to_screen(shapes.points).clip(-1e9, 1e9)
        sizes = (abs(shapes.sizes) * camera.scale).clip(1, FARTHEST) if is_round else shapes.sizes
        reach = np.add(gui.surface.get_clip().size, 2 * sizes[:, None] + 200) / 2  # The margin is for texts.
        offsets = points - gui.surface.get_clip().center
        shown = np.flatnonzero(((offsets.min(axis=1) < reach) & (offsets.max(axis=1) > -reach)).all(axis=1))
        shown = shown[: MOST_RINGS if shapes.kind == "ring" else None]
        if shapes.kind == "trail" and len(shown) * points.shape[1] > MOST_TRAIL_POINTS:
            continue
        if shapes.kind not in ("line", "arrow"):  # Those are cut to the view, which keeps their direction.
            points = points.clip(-FARTHEST, FARTHEST)
        for each in zip(
            points[shown].tolist(), sizes[shown].tolist(), _inks(shapes)[shown].tolist(), strict=True
        ):
            if shapes.kind == "text":
                gui.text(shapes.words, each[1], tuple(each[2]), center=each[0][0])
            else:
                PAINTERS[shapes.kind](gui, *each)


def _inks(shapes: Shapes) -> Doubles:
    return (FLOOR_COLOUR + (shapes.colours - FLOOR_COLOUR) * shapes.strengths.clip(0, 1)[:, None]).astype(int)


def _circle(gui: Gui, points: Points, radius: float, ink: Colour) -> None:
    if radius <= 1:  # There may be thousands of such specks.
        gui.surface.fill(ink, (points[0], (2, 2)))
        return
    pygame.draw.circle(gui.surface, blend(FLOOR_COLOUR, ink, FILL), points[0], radius)
    pygame.draw.aacircle(gui.surface, ink, points[0], radius, gui.px(1))


def _ring(gui: Gui, points: Points, radius: float, ink: Colour) -> None:
    pygame.draw.aacircle(gui.surface, ink, points[0], radius, gui.px(min(radius / 10, 2)))


def _glow(gui: Gui, points: Points, radius: float, ink: Colour) -> None:
    # Sizes and colours are rounded, so that few pictures are needed.
    radius = round(2 ** (round(8 * log2(min(radius, LARGEST_GLOW))) / 8))
    light = tuple(max(part - dark, 0) // 6 * 6 for part, dark in zip(ink, FLOOR_COLOUR, strict=True))
    corner = points[0][0] - radius, points[0][1] - radius
    gui.surface.blit(glow(radius, light), corner, special_flags=pygame.BLEND_RGB_ADD)


def _box(gui: Gui, points: Points, size: float, ink: Colour) -> None:
    pygame.draw.polygon(gui.surface, blend(FLOOR_COLOUR, ink, FILL), points)
    pygame.draw.polygon(gui.surface, ink, points, gui.px(1))


def _line(gui: Gui, points: Points, width: float, ink: Colour) -> None:
    is_near = max(map(abs, (*points[0], *points[1]))) < FARTHEST
    if ends := points if is_near else gui.surface.get_clip().inflate(8, 8).clipline(points):
        pygame.draw.aaline(gui.surface, ink, ends[0], ends[1], gui.px(min(width, 100)))


def _arrow(gui: Gui, points: Points, width: float, ink: Colour) -> None:
    """Points become complex numbers here, so that multiplying turns them."""
    start, tip = complex(*points[0]), complex(*points[1])
    if abs(tip - start) < 2:
        return _circle(gui, points, 1, ink)
    barb = (tip - start) * min(0.5, gui.px(4 + 2.5 * width) / max(abs(tip - start), 1))
    base, *head = as_pairs([tip - barb, tip, tip - barb * (1 + 0.5j), tip - barb * (1 - 0.5j)]).tolist()
    _line(gui, [points[0], base], width, ink)
    if abs(tip) < FARTHEST:
        pygame.draw.polygon(gui.surface, ink, head)
    return None


def _trail(gui: Gui, points: Points, size: float, ink: Colour) -> None:
    count = len(points)
    for newer in range(count - 2, -1, -1):
        share = 1 - (newer + 1) / count
        shade = blend(FLOOR_COLOUR, ink, 0.75 * share**1.2)
        pygame.draw.aaline(gui.surface, shade, points[newer + 1], points[newer], gui.px(1 + 1.2 * share))


PAINTERS: dict[str, Callable[[Gui, Points, float, Colour], object]] = {
    "circle": _circle,
    "ring": _ring,
    "glow": _glow,
    "box": _box,
    "line": _line,
    "arrow": _arrow,
    "trail": _trail,
    "polygon": lambda gui, points, size, ink: pygame.draw.polygon(gui.surface, ink, points),
    "outline": lambda gui, points, size, ink: pygame.draw.aalines(gui.surface, ink, True, points),
}
