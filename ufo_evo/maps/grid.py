"""A map, and its text: `#` is wall, `.` is floor, and the digits 1 to 9 are stations."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ufo_evo.sim.walls import Segments

Cells = NDArray[np.uint8]
Mask = NDArray[np.bool_]
WALL, FLOOR, NEWLINE = b"#.\n"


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
        left, right = _runs(floor[1:] & ~floor[:-1])
        tops = np.column_stack([left, right])
        left, right = _runs(floor[:-1] & ~floor[1:])
        bottoms = np.column_stack([right, left])
        # Transposed, x and y change places.
        top, bottom = (1j * end.conj() for end in _runs(floor.T[1:] & ~floor.T[:-1]))
        lefts = np.column_stack([bottom, top])
        top, bottom = (1j * end.conj() for end in _runs(floor.T[:-1] & ~floor.T[1:]))
        return np.concatenate([tops, bottoms, lefts, np.column_stack([top, bottom])])


def rim(cells: NDArray[Any]) -> NDArray[Any]:
    """The values along a grid's four sides."""
    return np.concatenate([cells[0], cells[-1], cells[1:-1, 0], cells[1:-1, -1]])


def _runs(edges: Mask) -> tuple[NDArray[np.complex128], NDArray[np.complex128]]:
    """Where each run of True in a row begins and ends, as x + yj. The first and last column are padding."""
    change = np.diff(edges.astype(np.int8))
    (y, left), (_, right) = np.nonzero(change > 0), np.nonzero(change < 0)
    return left + 1j * y, right + 1j * y
