"""The pen that a user's `draw` is given."""

from ufo_evo.world import pen

MOST_SHAPES = 20_000


class Pen(pen.Pen):
    """It takes a limited number of shapes in a frame, so that a mistake cannot freeze the window."""

    _count = 0

    def _add(self, shapes: pen.Shapes) -> None:
        self._count += len(shapes.points)
        if self._count > MOST_SHAPES:
            raise ValueError(f"a frame takes {MOST_SHAPES:,} shapes at most")
        super()._add(shapes)
