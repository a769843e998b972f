"""What a user's world draws with. It only notes the shapes; the window paints them."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ufo_evo.maps.grid import Mask
from ufo_evo.sim.fleet import Doubles

Colour = str | tuple[int, int, int]
COLOURS = ("white", "grey", "red", "orange", "yellow", "green", "blue", "purple")
MOST_SHAPES, MOST_POINTS, LONGEST = 20_000, 100, 4


class Shapes(NamedTuple):
    kind: str
    numbers: Doubles
    """(shape, 4): x and y, and then the radius and the strength, the other end, or the width and height.

    For trails, (trail, point, 2).
    """
    colour: Colour
    words: str = ""


class Paint(NamedTuple):
    who: Mask
    colour: Colour
    outline: tuple[tuple[float, ...], ...] = ()
    """Empty for a saucer."""


class Pen:
    """In the arena's px. A point is (x, y), and an array of points (n, 2) draws n shapes at once.

    A colour is white, grey, red, orange, yellow, green, blue, purple, or (red, green, blue) from 0 to 255.
    """

    def __init__(self, ufos: int) -> None:
        self._shapes: list[Shapes] = []
        self._paints: list[Paint] = []
        self._count, self._ufos = 0, ufos

    def circle(self, centre: ArrayLike, radius: ArrayLike, colour: Colour = "white") -> None:
        self._note("circle", centre, np.multiply.outer(radius, (1, 1)), colour)

    def ring(
        self, centre: ArrayLike, radius: ArrayLike, colour: Colour = "white", strength: ArrayLike = 1
    ) -> None:
        """It fades as `strength` falls from 1 to 0."""
        self._note("ring", centre, np.stack(np.broadcast_arrays(radius, strength), axis=-1), colour)

    def box(self, corner: ArrayLike, size: ArrayLike, colour: Colour = "white") -> None:
        """`corner` is the top left one, and `size` is (width, height)."""
        self._note("box", corner, size, colour)

    def line(self, start: ArrayLike, end: ArrayLike, colour: Colour = "white") -> None:
        self._note("line", start, end, colour)

    def trail(self, points: ArrayLike, colour: Colour = "white") -> None:
        """Lines that fade, through `points` (n, point, 2), newest first. A crowded screen leaves them out."""
        trails = np.array(points, float, ndmin=3)
        if trails.ndim != 3 or trails.shape[2] != 2 or not 1 < trails.shape[1] <= MOST_POINTS:
            raise ValueError(f"pen.trail takes shape (n, 2 to {MOST_POINTS} points, 2), not {trails.shape}")
        self._shapes.append(Shapes("trail", trails[np.isfinite(trails).all(axis=(1, 2))], _checked(colour)))

    def text(self, centre: ArrayLike, words: object, colour: Colour = "white") -> None:
        self._note("text", centre, (0, 0), colour, str(words))

    def tint(self, who: ArrayLike, colour: Colour) -> None:
        """Paint the saucers for which `who` (count,) is true."""
        self._paints.append(Paint(self._mask("tint", who), _checked(colour)))

    def craft(self, who: ArrayLike, outline: ArrayLike, colour: Colour = "white") -> None:
        """Draw `who` (count,) not as saucers but as `outline`: points (ahead, right), in radii, that turn."""
        points = np.asarray(outline, float)
        if (
            points.shape[1:] != (2,)
            or not 2 < len(points) <= MOST_POINTS
            or not (abs(points) <= LONGEST).all()
        ):
            raise ValueError(f"pen.craft takes 3 to {MOST_POINTS} points, each within {LONGEST} radii")
        self._paints.append(
            Paint(self._mask("craft", who), _checked(colour), (*map(tuple, points.tolist()),))
        )

    def _mask(self, kind: str, who: ArrayLike) -> Mask:
        if (chosen := np.asarray(who)).dtype != bool or chosen.shape not in ((), (self._ufos,)):
            raise ValueError(f"pen.{kind} first takes True or False for each UFO, in shape ({self._ufos},)")
        return np.broadcast_to(chosen, self._ufos)

    def _note(self, kind: str, first: ArrayLike, second: ArrayLike, colour: Colour, words: str = "") -> None:
        pairs = [np.asarray(pair, float) for pair in (first, second)]
        if strays := [pair.shape for pair in pairs if pair.shape[-1:] != (2,)]:
            raise ValueError(f"pen.{kind} takes (x, y), or an array of shape (n, 2), not shape {strays[0]}")
        numbers = np.concatenate(np.broadcast_arrays(*pairs), axis=-1).reshape(-1, 4)
        self._count += len(numbers)
        if self._count > MOST_SHAPES:
            raise ValueError(f"a frame takes {MOST_SHAPES:,} shapes at most")
        # A shape with NaN or infinite numbers is left out: it may belong to a UFO whose life is over.
        self._shapes.append(Shapes(kind, numbers[np.isfinite(numbers).all(axis=1)], _checked(colour), words))


def _checked(colour: Colour) -> Colour:
    if isinstance(colour, str):
        if colour in COLOURS:
            return colour
    elif np.shape(colour) == (3,) and all(0 <= part <= 255 for part in colour):
        return int(colour[0]), int(colour[1]), int(colour[2])
    raise ValueError(f"colour cannot be {colour!r:.40}: it is {', '.join(COLOURS)}, or three numbers to 255")
