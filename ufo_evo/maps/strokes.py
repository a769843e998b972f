"""A stroke is a change to a map, as text: `3,10:### 4,10:#` rewrites cells from line 3, column 10 on."""

import re

import numpy as np

from ufo_evo.errors import InputError
from ufo_evo.maps.grid import Map

MOST_CELLS = 100 * 100  # of a map that is drawn on; on a larger one, new routes would hold up the window
_RUN = re.compile(r"([1-9][0-9]{0,3}),([1-9][0-9]{0,3}):([#.1-9]+)")


def stroke_between(before: Map, after: Map) -> str:
    """Returns the stroke that turns `before` into `after`; empty if they are the same."""
    changed = Map(np.where(before.cells == after.cells, np.uint8(ord("-")), after.cells)).text.split()
    return " ".join(
        f"{line},{run.start() + 1}:{run[0]}"
        for line, row in enumerate(changed, 1)
        for run in re.finditer("[^-]+", row)
    )


def with_stroke(grid: Map, stroke: object, source: str) -> Map:
    if grid.cells.size > MOST_CELLS:
        raise InputError(
            f"{source}: this map has {grid.cells.size:,} cells, and the limit for drawing is {MOST_CELLS:,}; "
            "start from a smaller one, or edit its file"
        )
    cells, (rows, columns) = grid.cells.copy(), grid.cells.shape
    for run in map(_RUN.fullmatch, str(stroke).split()):
        if not run or int(run[1]) > rows or int(run[2]) + len(run[3]) - 1 > columns:
            raise InputError(
                f"{source}: stroke cannot be {stroke!r:.40}; give a line, a column and the new cells, "
                f'as in "3,10:###", within the map\'s {rows} lines and {columns} columns'
            )
        cells[int(run[1]) - 1, int(run[2]) - 1 :][: len(run[3])] = list(run[3].encode())
    return Map(cells)
