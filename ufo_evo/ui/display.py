"""Finding a display, and the system's window on it."""

import os
from io import BytesIO

import pygame

from ufo_evo.errors import InputError
from ufo_evo.store.files import LOGS, new_file, replacing
from ufo_evo.ui.camera import Point
from ufo_evo.ui.sprites import ORDINARY, saucer

BLIND_DRIVERS = ("offscreen", "dummy", "evdev")
LEAST_ROOM = (900, 590)  # points that the layout needs
USUAL_HEIGHT = 740  # points


def has_display() -> bool:
    """Whether a window can be seen. With no display, SDL quietly picks a driver that shows nothing."""
    asked = os.environ.get("SDL_VIDEODRIVER")
    try:
        pygame.display.init()
    except pygame.error as error:
        if asked:
            raise InputError(f"SDL_VIDEODRIVER: {asked} does not work here ({error}); unset it") from None
        return False
    return bool(asked) or pygame.display.get_driver() not in BLIND_DRIVERS


class Display:
    def __init__(self, size: tuple[int, int] | None = None) -> None:
        if pygame.display.get_driver() == "x11":  # A plain copy is faster than OpenGL, above all with no GPU.
            os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")
        width, height = pygame.display.get_desktop_sizes()[0]
        height = int(0.88 * height)  # This leaves room for a title bar and a task bar.
        size = size or (min(int(0.96 * width), 2 * height), height)
        self.window = pygame.Window("ufo_evo", size, resizable=True, allow_high_dpi=True)
        self.window.minimum_size = (640, 400)
        self.window.set_icon(saucer(ORDINARY, 0, 52))
        self._is_full_screen = False

    @property
    def surface(self) -> pygame.Surface:
        return self.window.get_surface()

    @property
    def density(self) -> float:
        """The surface's pixels per unit of the window's size. It is 2 on a Mac's Retina screen."""
        return self.surface.width / self.window.size[0]

    def to_pixels(self, pointer: Point) -> Point:
        return pointer[0] * self.density, pointer[1] * self.density

    def scale_for(self, ui_scale: float | None) -> float:
        """Returns pixels per point: `ui_scale`, or else by the window's height, capped so the layout fits."""
        width, height = self.window.size
        wanted = ui_scale or max(height / USUAL_HEIGHT, 1)
        return self.density * min(wanted, width / LEAST_ROOM[0], height / LEAST_ROOM[1])

    def toggle_full_screen(self) -> str:
        """Switches full screen on or off, and returns the notice to show."""
        self._is_full_screen = not self._is_full_screen
        if self._is_full_screen:
            self.window.set_fullscreen(desktop=True)
            return "Full screen: F11 goes back"
        self.window.set_windowed()
        return "Back in a window"

    def screenshot(self, label: str) -> str:
        picture = BytesIO()  # Given a file, pygame prints each failed write, and hides the cause.
        pygame.image.save(self.surface, picture, "png")
        with new_file(LOGS / "screenshots", label, ".png") as path, replacing(path) as draft:
            draft.write_bytes(picture.getvalue())
        return f"Screenshot saved to {path}"
