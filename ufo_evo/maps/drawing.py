"""A map as it was read, and how large one may be."""

from typing import NamedTuple

from ufo_evo.errors import InputError

LONGEST_SIDE = 2048  # cells
TOO_LARGE = f"over the limit of {LONGEST_SIDE} x {LONGEST_SIDE} cells; crop it or scale it down"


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
