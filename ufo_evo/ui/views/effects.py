"""Short-lived marks in the arena. Each kind has a shape of its own, so none relies on colour."""

from cmath import pi, rect
from collections import deque
from typing import NamedTuple

import pygame

from ufo_evo.ui.camera import Camera, Point
from ufo_evo.ui.theme import DIM, GREEN, ORANGE, PURPLE, SPACE, TEXT, Colour, blend

SECONDS = 0.8
MOST = 120  # at once; at high speed the rest would only hide the fleet
FEW, TINY_RADIUS = 40, 4  # the most at once, among UFOs of a smaller radius than this, px
RAYS = [rect(1 + ray % 2 / 3, ray * pi / 5) for ray in range(10)]
COLOURS = {"collision": ORANGE, "wall": PURPLE, "time": DIM, "delivery": blend(GREEN, TEXT, 0.25)}


def draw_cross(surface: pygame.Surface, colour: Colour, middle: Point, arm: float, width: int) -> None:
    x, y = middle
    for rise in (-arm, arm):
        pygame.draw.aaline(surface, colour, (x - arm, y - rise), (x + arm, y + rise), width)


class Effect(NamedTuple):
    kind: str
    place: Point
    began: float


class Effects:
    def __init__(self) -> None:
        self.showing: deque[Effect] = deque()
        self.now = 0.0
        self.backdrop = SPACE  # what they fade into
        self._room = MOST // 10

    def add(self, kind: str, place: Point) -> None:
        if self._room > 0:
            self.showing.append(Effect(kind, place, self.now))
            self._room -= 1

    def draw(self, surface: pygame.Surface, camera: Camera, radius: float, now: float) -> None:
        """`radius` is a UFO's, in window pixels."""
        self.now = now
        while self.showing and now - self.showing[0].began > SECONDS:
            self.showing.popleft()
        most = FEW if radius < TINY_RADIUS else MOST
        self._room = min(most - len(self.showing), most // 10)  # for the coming frame
        if not self.showing:
            return
        places = camera.to_screen([effect.place for effect in self.showing]).tolist()
        for (kind, _, began), (x, y) in zip(self.showing, places, strict=True):
            age = (now - began) / SECONDS
            colour = blend(COLOURS[kind], self.backdrop, age**2)
            reach = max(radius, 3) * (0.5 + 1.2 * age**0.5)
            line = max(round(radius / 6 * (1 - age)), 1)
            if kind == "collision":
                turn, inner = rect(reach, began), 0.3 + 0.6 * age
                for ray in RAYS:
                    tip, root = complex(x, y) + ray * turn, complex(x, y) + ray * turn * inner
                    pygame.draw.line(surface, colour, (root.real, root.imag), (tip.real, tip.imag), line + 1)
            elif kind == "wall":
                draw_cross(surface, colour, (x, y), 0.6 * reach, line + 2)
            else:  # a delivery ripples out; an old UFO fades in on itself
                size = reach if kind == "delivery" else max(radius * (1 - age), 1)
                pygame.draw.aacircle(surface, colour, (x, y), size, line)
