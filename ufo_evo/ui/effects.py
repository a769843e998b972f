"""Short-lived marks in the arena. Each kind has a shape of its own, so none relies on colour."""

from collections import deque
from math import cos, pi, sin
from typing import NamedTuple

import pygame

from ufo_evo.ui.camera import Camera
from ufo_evo.ui.gui import Point
from ufo_evo.ui.theme import DIM, GREEN, ORANGE, PURPLE, SPACE, TEXT, blend

SECONDS = 0.8
MOST = 120  # at once; at high speed the rest would only hide the fleet
COLOURS = {"collision": ORANGE, "wall": PURPLE, "time": DIM, "delivery": blend(GREEN, TEXT, 0.25)}


class Effect(NamedTuple):
    kind: str
    place: Point
    began: float


class Effects:
    def __init__(self) -> None:
        self.showing: deque[Effect] = deque()
        self.now = 0.0
        self._added = 0

    def add(self, kind: str, place: Point) -> None:
        if len(self.showing) < MOST and self._added < MOST // 10:
            self.showing.append(Effect(kind, place, self.now))
            self._added += 1

    def draw(self, surface: pygame.Surface, camera: Camera, radius: float, now: float) -> None:
        """`radius` is a UFO's, in window pixels."""
        self.now, self._added = now, 0
        while self.showing and now - self.showing[0].began > SECONDS:
            self.showing.popleft()
        if not self.showing:
            return
        places = camera.to_screen([effect.place for effect in self.showing]).tolist()
        for (kind, _, began), (x, y) in zip(self.showing, places, strict=True):
            age = (now - began) / SECONDS
            colour, reach = blend(COLOURS[kind], SPACE, age**2), max(radius, 3) * (0.5 + 1.2 * age**0.5)
            line = max(round(radius / 6 * (1 - age)), 1)
            if kind == "collision":
                for ray in range(10):
                    dx, dy = (reach * (1 + ray % 2 / 3) * f(began + ray * pi / 5) for f in (cos, sin))
                    inner = 0.3 + 0.6 * age
                    pygame.draw.line(
                        surface, colour, (x + dx * inner, y + dy * inner), (x + dx, y + dy), line + 1
                    )
            elif kind == "wall":
                for dy in (-0.6 * reach, 0.6 * reach):
                    pygame.draw.line(
                        surface, colour, (x - 0.6 * reach, y - dy), (x + 0.6 * reach, y + dy), line + 2
                    )
            else:  # a delivery ripples out; an old UFO fades in on itself
                size = reach if kind == "delivery" else max(radius * (1 - age), 1)
                pygame.draw.aacircle(surface, colour, (x, y), size, line)
