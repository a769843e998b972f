"""Reads a map from text that was typed, saved from a spreadsheet, or is in MovingAI's format."""

import csv
import re
from collections import Counter
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

import scipy

from ufo_evo.errors import InputError
from ufo_evo.maps.grid import LONGEST_SIDE, TOO_LARGE, Drawing, Map, check_size, rim

Rows = dict[int, str]  # by line number
MOST_LINES = 4 * LONGEST_SIDE  # with the blank ones
LONGEST_LINE = 8 * LONGEST_SIDE  # with separators and quotes
WALLS, START, FINISHES = ("#", "Xx", "*", "█"), "Ss", ("Ff", "Ee", "Gg")
ADVICE = "# for wall, . or a space for floor, and 1 to 9 for stations, or else S and F for a track's ends"
_WORD = re.compile(r"(?<![#.\w])[^\W\d_]{2,}")
_SPACED = re.compile(r"\S( +)\S(?:\1\S)+")


class Alphabet(NamedTuple):
    meanings: dict[str, str]
    filler: str
    """What completes a short row."""
    advice: str


# Ground and swamp; then out of bounds, trees, and water, which cannot be entered from the ground.
MOVING_AI = Alphabet(
    dict(zip(".GS@OTW", "...####", strict=True)), "#", "MovingAI's . G S for floor, and @ O T W for wall"
)


@lru_cache(maxsize=16)
def read_grid(text: str, source: str) -> Drawing:
    lines = _numbered(text, source)
    rows = _filled(lines)
    above = list(takewhile(lambda number: _is_title(rows[number]), rows))
    if re.search(r"(?im)^\s*(type\s+octile|height\s+\d+)$", "\n".join(rows[number] for number in above)):
        return _clean(_below_header(rows, source), source, MOVING_AI)
    if 0 < len(above) < len(rows):
        lines = {number: line for number, line in lines.items() if number > above[-1]}
    lines = _without_separators(lines, source)
    if not (rows := _filled(lines)):
        raise InputError(f"{source}: it is empty; draw {ADVICE}")
    alphabet = _alphabet("".join(rows.values()))
    if alphabet.filler == ".":  # the floor is drawn with spaces, which editors strip from the end of a line
        width = max(map(len, rows.values()))
        rows |= {n: "" for n in range(min(rows), max(rows)) if n not in rows and len(lines[n]) >= width}
    drawing = _clean(dict(sorted(rows.items())), source, alphabet)
    if "0" in alphabet.meanings:
        _check_ones_are_wall(drawing)
    return drawing


def _numbered(text: str, source: str) -> Rows:
    lines = dict(enumerate(re.split(r"\r\n?|\n", text.removeprefix("\ufeff"), maxsplit=MOST_LINES), 1))
    if len(lines) > MOST_LINES:
        raise InputError(f"{source}: at over {MOST_LINES:,} lines, it is {TOO_LARGE}")
    for number, line in lines.items():
        if len(line) > LONGEST_LINE:
            raise InputError(f"{source}: with {len(line):,} characters in line {number}, it is {TOO_LARGE}")
    return lines


def _filled(lines: Rows) -> Rows:
    return {number: line.rstrip() for number, line in lines.items() if line.strip()}


def _is_title(line: str) -> bool:
    """Whether `line` is words or an underline. A typo among walls is no word, so that it is reported."""
    letters = set("".join(_WORD.findall(line.lstrip().removeprefix("#"))).lower())
    return (len(letters) > 1 and not letters <= set("xsfeg")) or not line.strip("-=~,; \t")


def _below_header(rows: Rows, source: str) -> Rows:
    """A MovingAI file's grid, if it has the size that the lines above it state."""
    end = next((number for number, line in rows.items() if line.strip().lower() == "map"), 0)
    header = " ".join(line for number, line in rows.items() if number < end).lower()
    stated = dict(re.findall(r"(width|height)\s+(\d{1,9})\b", header))
    if len(stated) < 2:
        raise InputError(
            f"{source}: the header at line {min(rows)} is not whole; "
            "a MovingAI map begins with the four lines `type octile`, `height N`, `width N` and `map`"
        )
    width, height = int(stated["width"]), int(stated["height"])
    check_size(width, height, source)
    grid = {number: line for number, line in rows.items() if number > end}
    cure = "mend the header, or fetch the whole file"
    if len(grid) != height:
        raise InputError(
            f"{source}: it has {len(grid)} rows, ending at line {max(rows)}, "
            f"but its height is {height}; {cure}"
        )
    for number, line in grid.items():
        if (cells := len(line.strip())) != width:
            raise InputError(f"{source}: line {number} has {cells} cells, not the width of {width}; {cure}")
    return grid or {end: "@"}


def _without_separators(lines: Rows, source: str) -> Rows:
    """A spreadsheet's rows as if they were typed, with a space for an empty cell. Others stay as they are."""
    filled = [line.strip() for line in lines.values() if line.strip()]
    for separator in ",;\t":
        if 2 * sum(separator in line for line in filled) > len(filled):
            return {number: _joined(line, separator, source, number) for number, line in lines.items()}
    return lines


def _joined(line: str, separator: str, source: str, number: int) -> str:
    cells = [cell.strip() or " " for cell in next(csv.reader([line], delimiter=separator))]
    for column, cell in enumerate(cells, 1):
        if len(cell) > 1:
            place = f"line {number}, column {column}"
            raise InputError(f"{source}: {place} has {cell!r:.40}; put one character in each cell")
    if len(row := "".join(cells)) > LONGEST_SIDE and row[LONGEST_SIDE:].strip():
        raise InputError(f"{source}: with {len(row):,} cells in line {number}, it is {TOO_LARGE}")
    return row


def _alphabet(cells: str) -> Alphabet:
    """Picks one sign for wall and one for the finish: a second, like an X among #, could mean anything."""

    def commonest(signs: tuple[str, ...]) -> str:
        return max(signs, key=lambda cases: sum(map(cells.count, cases)))

    ends = dict.fromkeys(START, "1") | dict.fromkeys(commonest(FINISHES), "2")
    if "0" in cells and not cells.strip("01 " + "".join(ends)):
        return Alphabet({"0": ".", " ": ".", "1": "#"} | ends, "#", ADVICE)
    stations = {digit: digit for digit in "123456789" if digit in cells}
    meanings = dict.fromkeys(commonest(WALLS), "#") | dict.fromkeys(". ", ".") | (stations or ends)
    return Alphabet(meanings, "#" if "." in cells else ".", ADVICE)


def _clean(rows: Rows, source: str, alphabet: Alphabet) -> Drawing:
    indent = min(len(line) - len(line.lstrip(" ")) for line in rows.values() if line)
    unknown = re.compile(f"[^{re.escape(''.join(alphabet.meanings))}]")
    for number, line in rows.items():
        if stray := unknown.search(line, indent):
            raise InputError(
                f"{source}: line {number}, column {stray.start() + 1} has the unknown character "
                f"{stray[0]!r}; use {alphabet.advice}"
            )
    stride = _stride(rows, indent, source, has_floor=alphabet.filler == "#")
    grid = [line[indent::stride] for line in rows.values()]
    check_size(width := max(map(len, grid)), len(grid), source)
    table = str.maketrans(alphabet.meanings)
    text = "".join(f"{row.translate(table).ljust(width, alphabet.filler)}\n" for row in grid)
    return Drawing(text, source, tuple(rows), indent, stride)


def _stride(rows: Rows, indent: int, source: str, has_floor: bool) -> int:
    """Returns the characters from one cell to the next. Without `has_floor`, spaces may be floor cells."""
    gaps = Counter(spaced[1] for line in rows.values() if (spaced := _SPACED.fullmatch(line, indent)))
    if not gaps:
        return 1
    gap, spaced_rows = gaps.most_common(1)[0]
    stride = len(gap) + 1
    for number, line in rows.items():
        if len(line.replace(" ", "")) > len(line[indent::stride].replace(" ", "")):
            if has_floor and 2 * spaced_rows >= len(rows):
                raise InputError(
                    f"{source}: line {number} is out of step with the lines that have spaces between "
                    "their cells; space all cells alike, or none"
                )
            return 1
    return stride


def _check_ones_are_wall(drawing: Drawing) -> None:
    floor = Map.of(drawing.text).floor
    if rim(floor).mean() > 0.9 and scipy.ndimage.label(~floor)[1] == 1:
        raise InputError(
            f"{drawing.source}: its 1s are one piece with 0s around it, so either could be the wall; "
            "write # for wall and . for floor"
        )
