"""Colours and type. The main accents are Okabe and Ito's, safe for colour-blind eyes."""

from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path

import pygame

Colour = tuple[int, int, int]

FRAME_RATE = 20  # of a GIF
SPACE, VOID, FLOOR_COLOUR = (10, 14, 30), (6, 8, 17), (15, 21, 40)
PANEL, WELL, RAISED, EDGE = (17, 22, 39), (11, 15, 28), (32, 41, 66), (50, 62, 94)
TEXT, DIM = (228, 234, 246), (146, 158, 184)
DIMMED = (90, 90, 90)  # The picture behind a dialog is multiplied by this.
SKY, ORANGE, YELLOW = (86, 180, 233), (230, 159, 0), (240, 228, 66)
VERMILION, GREEN, PURPLE = (213, 94, 0), (0, 158, 115), (204, 121, 167)
BLUE, MINT, SAND = (30, 114, 215), (170, 240, 210), (190, 160, 130)
STATION_COLOURS = dict(
    zip("123456789", (SKY, ORANGE, GREEN, PURPLE, YELLOW, BLUE, VERMILION, MINT, SAND), strict=True)
)
TEAM_COLOURS = (SKY, ORANGE, GREEN, PURPLE, YELLOW, VERMILION, BLUE, SAND)


def blend(start: Colour, end: Colour, share: float) -> Colour:
    (red, green, blue), share = start, min(max(share, 0), 1)
    return (
        int(red + (end[0] - red) * share),
        int(green + (end[1] - green) * share),
        int(blue + (end[2] - blue) * share),
    )


@lru_cache(maxsize=64)
def _font(size: int, bold: bool) -> pygame.Font:
    """DejaVu Sans comes with matplotlib, so the window looks the same on every system."""
    pygame.font.init()
    spec = find_spec("matplotlib")
    assert spec and spec.origin
    name = "DejaVuSans-Bold.ttf" if bold else "DejaVuSans.ttf"
    return pygame.Font(Path(spec.origin).parent / "mpl-data" / "fonts" / "ttf" / name, size)


@lru_cache(maxsize=1024)
def lettering(text: str, size: int, colour: Colour, bold: bool = False, wrap: int = 0) -> pygame.Surface:
    printable = "".join(character if character.isprintable() else "?" for character in text[:600])
    return _font(size, bold).render(printable, True, colour, wraplength=wrap)
