"""What a world's `parameters`, `instincts` and `tools` are made of. All three are public."""

from collections.abc import Sequence
from typing import NamedTuple

from ufo_evo.world.pen import Colour

UFO, WALL = "ufo", "wall"  # the kinds of thing that an instinct finds by itself


class Parameter(NamedTuple):
    """A parameter with a slider of its own design."""

    default: float
    stops: Sequence[float]
    """The values on its slider, in rising order. Flags and files may give any value between the two ends."""
    help: str = "A parameter of this world"
    group: str = "Parameters"
    """The heading that its slider is shown under."""
    grows: bool = False
    """True if it counts things, whose default and stops grow with a fleet that is larger than usual."""


class Instinct(NamedTuple):
    """A small network that sees one kind of thing, and pushes the UFO along and across the line to it."""

    sight: float
    """The gap, in px, within which a thing is seen."""
    words: str = ""
    """What a sentence calls these things, such as "meteors"."""
    colour: Colour = "white"
    number: int = 1
    """How many of the nearest things push."""
    moves: bool = True
    """True if the network is told the thing's velocity. Otherwise it is told how the UFO passes the thing."""
    fades: bool = True
    """True if a push fades with distance, which suits a danger. Otherwise it does not, which suits a goal."""
    need: str = ""
    """A word for the UFO whose need is 1, such as "hungry", if `sense` gives a need for this kind."""
    walls_hide: bool = False


class Tool(NamedTuple):
    """A button in the window, with which the user places one kind of thing."""

    help: str
    radius: float = 20
    colour: Colour = "white"
    is_thrown: bool = False
    """True if a drag gives the thing its velocity."""
