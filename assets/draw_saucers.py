"""Draws saucers.png: a row for each kind, a column for each step of the running lights."""

from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image

CELL, OVERSAMPLE, FRAMES, LAMPS = 160, 3, 4, 12
HULL_SHARE = 0.8  # of the cell; the glow takes the rest
# Hull, dome and shape: ordinary, hurt, leader, player; then crowd's traveller, parked and unyielding.
ROWS = [
    ((150, 170, 200), (86, 180, 233), "disc"),
    ((235, 110, 40), (255, 190, 120), "disc"),
    ((235, 215, 110), (250, 240, 90), "disc"),
    ((250, 250, 255), (204, 121, 167), "disc"),
    ((265, 265, 265), (255, 255, 255), "blank"),  # the window gives it a colour
    ((135, 145, 165), (105, 115, 140), "square"),
    ((290, 290, 300), (235, 70, 50), "star"),
]


def saucer(hull: ArrayLike, glass: ArrayLike, shape: str, frame: int) -> Image.Image:
    axis = np.linspace(-1, 1, CELL * OVERSAMPLE) / HULL_SHARE
    x, y = np.meshgrid(axis, axis)
    radius, angle = np.hypot(x, y), np.arctan2(y, x)
    edge = {
        "square": (x**6 + y**6) ** (1 / 6) / 0.85,
        "star": radius / (1.16 - 0.46 * abs((angle * 4 / np.pi + 1 / 2) % 1 - 1 / 2) * 2),
    }.get(shape, radius)  # 1 on the outline
    hull, glass = np.array(hull, float), np.array(glass, float)
    picture = np.broadcast_to(glass, (*x.shape, 3)).copy()

    def paint(colour: ArrayLike, cover: NDArray[np.generic], light: ArrayLike = 1.0) -> None:
        share = np.clip(cover.astype(float), 0, 1)[..., None]
        picture[:] = picture * (1 - share) + np.asarray(colour) * np.asarray(light)[..., None] * share

    def spot(at_x: float, at_y: float, wide: float, tall: float) -> NDArray[np.float64]:
        return ((x - at_x) / wide) ** 2 + ((y - at_y) / tall) ** 2

    facing = -(0.6 * x + 0.8 * y)  # the light comes from the top left
    paint(hull, edge < 1, 0.72 + 0.3 * facing + 0.1 * np.cos(2 * angle - 1.85))
    paint(hull, (edge > 0.93) & (edge < 1), 0.8 + 0.4 * facing)
    is_round = shape in ("disc", "blank")
    if is_round:
        paint(
            (105, 105, 105) if shape == "blank" else (24, 30, 50), abs(radius - 0.79) < 0.1, 1 - 0.3 * facing
        )
        paint(hull, (abs(np.sin(angle * 3)) * radius < 0.025) & (radius < 0.69), 0.45)
    for lamp in range(LAMPS * is_round):
        turn, power = 2 * np.pi * lamp / LAMPS, (1.0, 0.3, 0.3, 0.6)[(lamp - frame) % FRAMES]
        near = spot(0.79 * np.cos(turn), 0.79 * np.sin(turn), 0.075, 0.075)
        paint(glass, power * np.exp(-near / 4) * (radius < 1))
        paint((255, 255, 245), power * (near < 0.6))
    paint((14, 18, 32), radius < 0.52)
    paint(glass, radius < 0.47, (0.6 if shape == "blank" else 0.85) + 0.55 * facing - 0.9 * radius**2)
    skin = (140, 235, 150) if shape == "disc" else (170, 180, 195) if shape == "square" else (255, 255, 255)
    paint(skin, 0.9 * ((spot(0, 0.01, 0.23, 0.2) < 1) | (spot(0, 0.12, 0.14, 0.18) < 1)))
    paint((14, 24, 40), (spot(-0.1, 0.04, 0.06, 0.08) < 1) | (spot(0.1, 0.04, 0.06, 0.08) < 1))
    paint((255, 255, 255), 0.85 * np.exp(-spot(-0.19, -0.27, 0.13, 0.08)))
    opacity = np.where(edge < 1, 255, 80 * np.clip(1 - (radius - 1) / 0.24, 0, 1) ** 2)
    pixels = np.dstack([picture, opacity]).clip(0, 255).astype(np.uint8)
    return Image.fromarray(pixels).resize((CELL, CELL), Image.Resampling.LANCZOS)


if __name__ == "__main__":
    sheet = Image.new("RGBA", (CELL * FRAMES, CELL * len(ROWS)))
    for row, look in enumerate(ROWS):
        for column in range(FRAMES):
            sheet.paste(saucer(*look, column), (column * CELL, row * CELL))
    sheet.save(Path(__file__).with_name("saucers.png"), optimize=True)
