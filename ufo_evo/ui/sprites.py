"""Pictures, made once for each size: saucers, craft, the starfield and the border's stripes."""

from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
import pygame

from ufo_evo.reading import ASSETS
from ufo_evo.ui.camera import as_pairs
from ufo_evo.ui.theme import ORANGE, SPACE, TEXT, VERMILION, VOID, Colour, blend, lettering

ORDINARY, HURT, LEADER, PLAYER, PAINTED, PARKED, UNYIELDING = range(7)  # rows of the sheet
FRAMES, TURNS = 4, 72  # pictures of a saucer, and of a craft
GAUGE_STEPS = 16
GLEAM = (190, 190, 190)  # Pixels brighter than this stay whiter than the paint.
HULL_SHARE = 0.8  # of a cell in the sheet
LEAST_NUMBERED, LARGEST_CRAFT = 16, 60  # px across, and px of radius


@cache
def _sheet() -> pygame.Surface:
    loaded = pygame.image.load(ASSETS / "saucers.png")
    sheet = pygame.Surface(loaded.size, pygame.SRCALPHA)  # the pixel order that blits fastest
    sheet.blit(loaded)
    return sheet


@lru_cache(maxsize=128)
def saucer(kind: int, frame: int, diameter: int) -> pygame.Surface:
    """Returns a saucer's picture, with a hull `diameter` px wide."""
    cell, side = _sheet().width // FRAMES, round(diameter / HULL_SHARE)
    return pygame.transform.smoothscale(
        _sheet().subsurface(frame * cell, kind * cell, cell, cell), (side, side)
    )


class Skin(NamedTuple):
    """What a UFO looks like. Its `colour` is that of its dot, and is painted on a PAINTED saucer."""

    row: int  # of the sheet
    colour: Colour
    number: str = ""
    outline: tuple[tuple[float, ...], ...] = ()
    """If there is an outline, the UFO is drawn in that shape instead of as a saucer."""

    def picture(self, diameter: int, frame: int) -> pygame.Surface:
        """`frame` is a saucer's place in its animation, or a craft's heading out of TURNS."""
        if self.outline:
            return craft(self.outline, self.colour, min(diameter // 2, LARGEST_CRAFT), frame)
        plain = saucer(self.row, frame, diameter)
        if self.row != PAINTED:
            return plain
        image, gleam = plain.copy(), plain.copy()
        image.fill(self.colour, special_flags=pygame.BLEND_RGB_MULT)
        gleam.fill(GLEAM, special_flags=pygame.BLEND_RGB_SUB)
        image.blit(gleam, special_flags=pygame.BLEND_RGB_ADD)
        if self.number and diameter >= LEAST_NUMBERED:
            middle = image.get_rect().center
            number = lettering(self.number, round(0.5 * diameter), VOID, True)
            pygame.draw.aacircle(image, blend(self.colour, TEXT, 0.3), middle, 0.29 * diameter)
            image.blit(number, number.get_rect(center=middle))
        return image


@lru_cache(maxsize=8 * TURNS)
def craft(outline: tuple[tuple[float, ...], ...], colour: Colour, radius: int, turn: int) -> pygame.Surface:
    """A glowing hull with a cockpit, turned clockwise by `turn` of TURNS. `outline` is in radii of px."""
    fine = 3 if radius < 20 else 1  # It is drawn larger and then shrunk, for smooth edges.
    corners = np.array(outline) @ (1, 1j) * np.exp(2j * np.pi * turn / TURNS) * radius * fine
    reach = int(abs(corners).max() / fine + 0.7 * radius) + 1
    image = pygame.Surface((2 * reach * fine, 2 * reach * fine), pygame.SRCALPHA)
    image.fill((*colour, 0))

    def hull(size: float, fill: tuple[int, ...]) -> None:
        pygame.draw.polygon(image, fill, as_pairs(corners * size + reach * fine * (1 + 1j)).tolist())

    hull(1.15, (*colour, 150))
    halo = pygame.transform.smoothscale(image, (2 * reach, 2 * reach))
    halo = pygame.transform.box_blur(halo, max(radius // 3, 1))
    image.fill((*colour, 0))
    hull(1, blend(colour, TEXT, 0.25))
    hull(0.72, blend(SPACE, colour, 0.55))
    hull(0.3, blend(colour, TEXT, 0.85))
    halo.blit(pygame.transform.smoothscale(image, halo.size))
    return halo


@lru_cache(maxsize=2 * GAUGE_STEPS)
def gauge(radius: int, steps: int) -> pygame.Surface:
    """A smooth arc, clockwise from the top, that is `steps` out of GAUGE_STEPS long."""
    x, y = np.indices((2 * radius + 7, 2 * radius + 7)) - radius - 3
    on_ring = np.clip(min(0.9 + radius / 40, 2.5) + 0.3 - abs(np.hypot(x, y) - radius), 0, 1)
    share = steps / GAUGE_STEPS
    image = pygame.Surface(x.shape, pygame.SRCALPHA)
    image.fill(blend(VERMILION, ORANGE, 2 * share))
    filled = np.arctan2(x, -y) % (2 * np.pi) <= 2 * np.pi * share
    pygame.surfarray.pixels_alpha(image)[:] = on_ring * np.where(filled, 255 - 130 * share, 25)
    return image


@lru_cache(maxsize=512)
def glow(radius: int, light: tuple[int, ...]) -> pygame.Surface:
    """A round light on black, to be added to what is beneath it."""
    x, y = np.indices((2 * radius, 2 * radius), np.float32) + 0.5 - radius
    shares = np.maximum(1 - np.hypot(x, y) / radius, 0) ** 2
    image = pygame.Surface(x.shape, depth=32)
    pygame.surfarray.blit_array(image, np.multiply.outer(shares, light).astype(np.uint8))
    return image


@lru_cache(maxsize=2)
def starfield(size: tuple[int, int], nebula: bool = True) -> pygame.Surface:
    rng = np.random.default_rng(7)
    sky = pygame.Surface(size, depth=32)
    sky.fill(SPACE)
    if nebula:
        x, y = np.linspace(0, 1.7, 170)[:, None], np.linspace(0, 1, 100)
        colours = np.zeros((170, 100, 3)) + SPACE
        for at_x, at_y, tint in [(0.35, 0.25, (4, 10, 22)), (1.3, 0.8, (14, 5, 20)), (1.1, 0.1, (0, 9, 12))]:
            colours += np.exp(-((x - at_x) ** 2 + (y - at_y) ** 2) / 0.16)[..., None] * tint
        small = pygame.Surface((170, 100), depth=32)
        pygame.surfarray.blit_array(small, colours.astype(np.uint8))
        sky = pygame.transform.smoothscale(small, size)
    for x, y, light in rng.random((size[0] * size[1] // 2200, 3)).tolist():
        place, colour = (x * size[0], y * size[1]), blend(SPACE, (215, 225, 255), 0.15 + 0.6 * light**4)
        sky.fill(colour, (place, (2, 2) if light > 0.97 else (1, 1)))
    return sky


@lru_cache(maxsize=2)
def stripes(size: tuple[int, int], pitch: int) -> pygame.Surface:
    surface = pygame.Surface(size, depth=32)
    surface.fill(blend(SPACE, VERMILION, 0.12))
    for x in range(0, sum(size), pitch):
        pygame.draw.line(surface, blend(SPACE, VERMILION, 0.26), (x, 0), (x - size[1], size[1]), pitch // 2)
    return surface
