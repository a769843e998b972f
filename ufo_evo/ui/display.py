"""Finding a display, and opening a window that fits it."""

import os

import pygame

from ufo_evo.errors import InputError
from ufo_evo.ui.sprites import ORDINARY, saucers

BLIND_DRIVERS = ("offscreen", "dummy", "evdev")


def has_display() -> bool:
    """With no display SDL quietly picks a driver that shows nothing. That counts only if it was asked for."""
    asked = os.environ.get("SDL_VIDEODRIVER")
    try:
        pygame.display.init()
    except pygame.error as error:
        if asked:
            raise InputError(f"SDL_VIDEODRIVER: {asked} does not work here ({error}); unset it") from None
        return False
    return bool(asked) or pygame.display.get_driver() not in BLIND_DRIVERS


def open_window(size: tuple[int, int] | None = None) -> pygame.Window:
    if pygame.display.get_driver() == "x11":  # a plain copy beats OpenGL, most of all with no GPU
        os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")
    width, height = pygame.display.get_desktop_sizes()[0]
    height = int(0.88 * height)  # leaves room for a title bar and a task bar
    window = pygame.Window("ufo_evo", size or (min(int(0.96 * width), 2 * height), height), resizable=True)
    window.minimum_size = (640, 400)
    window.set_icon(saucers(52)[ORDINARY][0])
    return window
