"""Short-lived marks in the arena. Each kind has a shape of its own, so none relies on colour."""

from collections import deque
from typing import NamedTuple

import numpy as np

from ufo_evo.ui.camera import Point, as_pairs
from ufo_evo.ui.theme import DIM, GREEN, ORANGE, PURPLE, TEXT, Colour, blend
from ufo_evo.world.pen import Pen

SECONDS = 0.8
MOST = 120  # More effects than this at once would hide the fleet.
MOST_WORDS = 12  # With more effects than this, deaths are not named.
FEW, TINY_RADIUS = 40, 4  # Among UFOs with a radius under TINY_RADIUS px, only FEW are shown at once.
RAYS = np.tile([1, 4 / 3], 5) * np.exp(1j * np.pi / 5 * np.arange(10))
COLOURS = {"collision": ORANGE, "wall": PURPLE, "time": DIM, "delivery": blend(GREEN, TEXT, 0.25)}


class Death(NamedTuple):
    """An effect that names the cause."""

    words: str
    colour: Colour


class Effects:
    def __init__(self, size: tuple[float, float]) -> None:
        self.size, self.seconds = size, SECONDS
        self.showing: deque[tuple[float, str | Death, Point]] = deque()
        """When each began, its kind and its place."""
        self._now, self._room = 0.0, MOST // 10

    def add(self, kind: str | Death, place: Point) -> None:
        if self._room > 0:
            self.showing.append((self._now, kind, place))
            self._room -= 1

    def draw(self, pen: Pen, radius: float, scale: float, now: float) -> None:
        """`radius` is a UFO's, in the arena's px, and `scale` turns those into the window's."""
        self._now = now
        while self.showing and now - self.showing[0][0] > self.seconds:
            self.showing.popleft()
        most = FEW if radius * scale < TINY_RADIUS else MOST
        self._room = min(most - len(self.showing), most // 10)  # for the coming frame
        for kind in {kind for _, kind, _ in self.showing}:
            began, x, y = np.array([(began, *place) for began, its, place in self.showing if its == kind]).T
            places, age = np.column_stack([x, y]), (now - began) / self.seconds
            colour = kind.colour if isinstance(kind, Death) else COLOURS[kind]
            reach, strength = max(radius, 3 / scale) * (0.5 + 1.2 * age**0.5), 1 - age**2
            if isinstance(kind, Death):
                pen.glow(places, 4 * radius, colour, (1 - age) ** 2)
                if len(self.showing) <= MOST_WORDS:  # Only the newest is named, so that no words overlap.
                    above = places[-1] - (0, 2 * radius + (8 + 10 * age[-1]) / scale)
                    margin = np.divide((45, 10), scale)  # They stay inside the arena.
                    pen.text(above.clip(margin, self.size - margin), kind.words, blend(colour, TEXT, 0.4), 11)
            if kind == "collision" or isinstance(kind, Death):
                rays = as_pairs(np.outer(RAYS, reach * np.exp(1j * began)))
                pen.line(places + rays * (0.3 + 0.6 * age)[:, None], places + rays, colour, strength)
            elif kind == "wall":
                pen.cross(places, 0.6 * reach, colour, strength)
            else:  # A delivery ripples out, and an old UFO fades in on itself.
                pen.ring(places, reach if kind == "delivery" else radius * (1 - age), colour, strength)
