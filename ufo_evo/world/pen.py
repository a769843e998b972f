"""What every world and every view draws with. A pen only notes the shapes, and the window paints them."""

from math import inf
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ufo_evo.sim.fleet import Doubles

Colour = str | ArrayLike
COLOURS = {
    "white": (228, 234, 246), "grey": (146, 158, 184), "red": (235, 64, 64), "orange": (230, 159, 0),
    "yellow": (240, 228, 66), "green": (0, 158, 115), "blue": (30, 114, 215), "purple": (204, 121, 167),
}  # fmt: skip
MOST_POINTS, LONGEST = 100, 4


class Shapes(NamedTuple):
    kind: str
    points: Doubles  # (shape, point, 2)
    sizes: Doubles  # (shape,): a radius in the arena's px, or else a width or a text's size in points
    colours: Doubles  # (shape, 3)
    strengths: Doubles  # (shape,): at 0 a shape has faded into the ground
    words: str


class Paint(NamedTuple):
    who: NDArray[np.bool_]
    colour: tuple[int, int, int]
    outline: tuple[tuple[float, ...], ...] = ()
    """Empty for a saucer."""


class Pen:
    """In the arena's px. A point is (x, y), and an array of points (n, 2) draws n shapes at once.

    A colour is white, grey, red, orange, yellow, green, blue, purple, or (red, green, blue) from 0 to 255.
    An array of colours (n, 3) gives each shape its own. A shape fades as its `strength` falls from 1 to 0.
    """

    def __init__(self, ufos: int, most_shapes: float = inf) -> None:
        self._most_shapes, self._count = most_shapes, 0
        self._shapes: list[Shapes] = []
        self._paints: list[Paint] = []
        self._ufos = ufos

    def circle(self, centre: ArrayLike, radius: ArrayLike, colour: Colour = "white") -> None:
        self._note("circle", _points("circle", centre), radius, colour)

    def ring(
        self, centre: ArrayLike, radius: ArrayLike, colour: Colour = "white", strength: ArrayLike = 1
    ) -> None:
        self._note("ring", _points("ring", centre), radius, colour, strength)

    def glow(
        self, centre: ArrayLike, radius: ArrayLike, colour: Colour = "white", strength: ArrayLike = 1
    ) -> None:
        """A soft light that fades to nothing at `radius`. Where glows overlap, they add up."""
        self._note("glow", _points("glow", centre), radius, colour, strength)

    def box(self, corner: ArrayLike, size: ArrayLike, colour: Colour = "white") -> None:
        """`corner` is the top left one, and `size` is (width, height)."""
        corners, sizes = np.split(_points("box", corner, size), 2, axis=-2)
        self._note("box", corners + sizes * [(0, 0), (1, 0), (1, 1), (0, 1)], 0, colour)

    def line(
        self, start: ArrayLike, end: ArrayLike, colour: Colour = "white", strength: ArrayLike = 1,
        width: ArrayLike = 2,
    ) -> None:  # fmt: skip
        self._note("line", _points("line", start, end), width, colour, strength)

    def arrow(self, start: ArrayLike, end: ArrayLike, colour: Colour = "white", width: float = 2) -> None:
        self._note("arrow", _points("arrow", start, end), width, colour)

    def cross(
        self, centre: ArrayLike, radius: ArrayLike, colour: Colour = "white", strength: ArrayLike = 1
    ) -> None:
        for slant in ((1, 1), (1, -1)):
            arm = np.multiply.outer(radius, slant)
            self.line(np.subtract(centre, arm), np.add(centre, arm), colour, strength)

    def polygon(
        self, points: ArrayLike, colour: Colour = "white", strength: ArrayLike = 1, filled: bool = True
    ) -> None:
        """Shapes with the corners `points` (n, corner, 2)."""
        self._note("polygon" if filled else "outline", _paths("polygon", points, 3), 0, colour, strength)

    def trail(self, points: ArrayLike, colour: Colour = "white") -> None:
        """Lines that fade, through `points` (n, point, 2), newest first. A crowded screen leaves them out."""
        self._note("trail", _paths("trail", points, 2), 0, colour)

    def text(self, centre: ArrayLike, words: object, colour: Colour = "white", size: float = 14) -> None:
        self._note("text", _points("text", centre), min(max(size, 6), 100), colour, words=str(words))

    def tint(self, who: ArrayLike, colour: Colour) -> None:
        """Paint the saucers for which `who` (count,) is true."""
        self._paint("tint", who, colour)

    def craft(self, who: ArrayLike, outline: ArrayLike, colour: Colour = "white") -> None:
        """Draw `who` (count,) not as saucers but as `outline`: points (ahead, right), in radii, that turn."""
        points = np.asarray(outline, float)
        is_sized = points.shape[1:] == (2,) and 2 < len(points) <= MOST_POINTS
        if not is_sized or not (abs(points) <= LONGEST).all():
            raise ValueError(f"pen.craft takes 3 to {MOST_POINTS} points, each within {LONGEST} radii")
        self._paint("craft", who, colour, *map(tuple, points.tolist()))

    def _paint(self, kind: str, who: ArrayLike, colour: Colour, *outline: tuple[float, ...]) -> None:
        if (chosen := np.asarray(who)).dtype != bool or chosen.shape not in ((), (self._ufos,)):
            raise ValueError(f"pen.{kind} first takes True or False for each UFO, in shape ({self._ufos},)")
        self._paints.append(Paint(np.broadcast_to(chosen, self._ufos), colour_of(colour), outline))

    def _note(
        self,
        kind: str,
        points: Doubles,
        size: ArrayLike,
        colour: Colour,
        strength: ArrayLike = 1,
        words: str = "",
    ) -> None:
        """`points` is (..., point, 2). The other arguments hold one value for all, or one for each shape."""
        rgb = _rgb(colour)
        if not points.size:
            return
        each = np.broadcast_shapes(points.shape[:-2], np.shape(size), np.shape(strength), rgb.shape[:-1])
        table = np.empty((*each, 5 + 2 * points.shape[-2]))
        table[..., 0], table[..., 1], table[..., 2:5] = size, strength, rgb
        table[..., 5:] = points.reshape(*points.shape[:-2], 2 * points.shape[-2])
        # A shape with NaN or infinite numbers is left out: it may belong to a UFO whose life is over.
        table = table[np.isfinite(table).all(axis=-1)]
        self._count += len(table)
        if self._count > self._most_shapes:
            raise ValueError(f"a frame takes {self._most_shapes:,} shapes at most")
        if len(table):
            kept = table[:, 5:].reshape(len(table), -1, 2)
            self._shapes.append(Shapes(kind, kept, table[:, 0], table[:, 2:5], table[:, 1], words))


def _points(kind: str, *given: ArrayLike) -> Doubles:
    """Joins the arguments, each (..., 2), into (..., argument, 2)."""
    pairs = [np.asarray(pair, float) for pair in given]
    if strays := [pair.shape for pair in pairs if pair.shape[-1:] != (2,)]:
        raise ValueError(f"pen.{kind} takes (x, y), or an array of shape (n, 2), not shape {strays[0]}")
    return np.stack(np.broadcast_arrays(*pairs), axis=-2)


def _paths(kind: str, given: ArrayLike, least: int) -> Doubles:
    paths = np.array(given, float, ndmin=3)
    if paths.ndim != 3 or paths.shape[2] != 2 or not least <= paths.shape[1] <= MOST_POINTS:
        raise ValueError(f"pen.{kind} takes shape (n, {least} to {MOST_POINTS} points, 2), not {paths.shape}")
    return paths


def _rgb(colour: Colour) -> Doubles:
    rgb = np.asarray(COLOURS.get(colour, ()) if isinstance(colour, str) else colour)
    if rgb.shape[-1:] != (3,) or rgb.dtype.kind not in "iuf" or not (abs(rgb - 127.5) <= 127.5).all():
        raise ValueError(
            f"colour cannot be {colour!r:.40}: it is {', '.join(COLOURS)}, or three numbers to 255"
        )
    return rgb


def colour_of(colour: Colour) -> tuple[int, int, int]:
    """Returns one colour as (red, green, blue), or raises a ValueError."""
    red, green, blue = _rgb(colour).reshape(3).astype(int).tolist()
    return red, green, blue
