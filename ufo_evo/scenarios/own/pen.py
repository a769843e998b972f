"""The pen that a user's `draw` is given."""

from ufo_evo.world.pen import Pen

__all__ = ["MOST_SHAPES", "Pen"]

MOST_SHAPES = 20_000  # in a frame, so that a mistake cannot freeze the window
