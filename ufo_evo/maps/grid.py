"""A map, and its text: `#` is wall, `.` is floor, and the digits 1 to 9 are stations."""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ufo_evo.errors import InputError
from ufo_evo.sim.walls import Segments

Cells = NDArray[np.uint8]
Mask = NDArray[np.bool_]
WALL, FLOOR, NEWLINE = b"#.\n"
LONGEST_SIDE = 2048  # cells
TOO_LARGE = f"over the limit of {LONGEST_SIDE} x {LONGEST_SIDE} cells; crop it or scale it down"
MOST_CELLS = 100 * 100  # A larger map cannot be drawn on, as new routes would hold up the window.
_RUN = re.compile(r"([1-9][0-9]{0,3}),([1-9][0-9]{0,3}):([#.1-9]+)")


@dataclass(frozen=True, eq=False)
class Map:
    cells: Cells
    """(row, column): each cell's character. Outside the grid is wall."""

    @staticmethod
    @lru_cache(maxsize=16)
    def of(text: str) -> "Map":
        """Parses what `text` returns. What a user wrote goes through `read_map` instead."""
        rows = text.split()
        return Map(np.frombuffer("".join(rows).encode(), np.uint8).reshape(len(rows), -1))

    @staticmethod
    def with_floor(floor: Mask) -> "Map":
        return Map(np.where(floor, np.uint8(FLOOR), np.uint8(WALL)))

    @property
    def text(self) -> str:
        return np.column_stack([self.cells, np.full(len(self.cells), NEWLINE, np.uint8)]).tobytes().decode()

    @cached_property
    def floor(self) -> Mask:
        return self.cells != WALL

    @cached_property
    def stations(self) -> list[str]:
        return [digit for digit in "123456789" if ord(digit) in self.cells]

    def size(self, cell: float) -> tuple[float, float]:
        """Width and height, if a cell's side is `cell`."""
        rows, columns = self.cells.shape
        return columns * cell, rows * cell

    @cached_property
    def outline(self) -> Segments:
        """Where floor meets wall, in cells. Edges that run on in one line are merged."""
        floor = np.pad(self.floor, 1)
        # The vertical edges are the horizontal ones of the transposed map, mirrored back.
        vertical = 1j * _horizontal_edges(floor.T).conj()[:, ::-1]
        return np.concatenate([_horizontal_edges(floor), vertical])


def rim(cells: NDArray[Any]) -> NDArray[Any]:
    """The values along a grid's four sides."""
    return np.concatenate([cells[0], cells[-1], cells[1:-1, 0], cells[1:-1, -1]])


def _horizontal_edges(floor: Mask) -> Segments:
    """Returns the top edges of the padded `floor` from left to right, then its bottom edges the other way."""
    return np.concatenate([_runs(floor[1:] & ~floor[:-1]), _runs(floor[:-1] & ~floor[1:])[:, ::-1]])


def _runs(edges: Mask) -> Segments:
    """Where each run of True in a row begins and ends, as x + yj. The first and last column are padding."""
    change = np.diff(edges.astype(np.int8))
    (y, left), (_, right) = np.nonzero(change > 0), np.nonzero(change < 0)
    return np.column_stack([left + 1j * y, right + 1j * y])


class Drawing(NamedTuple):
    """A map's clean text, and what a message needs to point into the original."""

    text: str
    source: str
    lines: tuple[int, ...] = ()
    """The line that each row was on. A picture has none."""
    indent: int = 0
    stride: int = 1
    """Characters from one cell to the next."""

    @property
    def is_picture(self) -> bool:
        return not self.lines

    def place(self, row: int, column: int) -> str:
        if self.is_picture:
            return f"pixel x {column}, y {row}"
        return f"line {self.lines[row]}, column {self.indent + self.stride * column + 1}"


def check_size(columns: int, rows: int, source: str) -> None:
    if max(columns, rows) > LONGEST_SIDE:
        raise InputError(f"{source}: at {columns} x {rows}, it is {TOO_LARGE}")


def stroke_between(before: Map, after: Map) -> str:
    """Returns the stroke that turns `before` into `after`; empty if they are the same."""
    changed = Map(np.where(before.cells == after.cells, np.uint8(ord("-")), after.cells)).text.split()
    return " ".join(
        f"{line},{run.start() + 1}:{run[0]}"
        for line, row in enumerate(changed, 1)
        for run in re.finditer("[^-]+", row)
    )


def with_stroke(grid: Map, stroke: object, source: str) -> Map:
    """A stroke is a change to a map, as text: `3,10:### 4,10:#` rewrites cells from line 3, column 10 on."""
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
