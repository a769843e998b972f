"""From a typed grid, a MovingAI .map, a PNG or a shipped map's name to the clean text of a `Map`."""

import re
from functools import lru_cache
from pathlib import Path
from typing import BinaryIO, NamedTuple

import numpy as np

from ufo_evo.errors import InputError
from ufo_evo.maps.grid import FLOOR, WALL, Map, Mask
from ufo_evo.reading import ASSETS, path_from, read_text, reading

SHIPPED = {path.stem: path for path in sorted((ASSETS / "maps").glob("*.txt"))}
LONGEST_SIDE = 2048  # cells
MAX_MEGABYTES = 20
TOO_LARGE = f"over the limit of {LONGEST_SIDE} x {LONGEST_SIDE} cells; crop it or scale it down"


class Drawing(NamedTuple):
    """A map's clean text, and what a message needs to point into the original."""

    text: str
    source: str
    lines: tuple[int, ...] = ()
    """The line that each row was on. A picture has none."""
    indent: int = 0

    @property
    def is_picture(self) -> bool:
        return not self.lines

    def place(self, row: int, column: int) -> str:
        if self.is_picture:
            return f"pixel x {column}, y {row}"
        return f"line {self.lines[row]}, column {self.indent + column + 1}"


class Alphabet(NamedTuple):
    written: str
    meant: str
    advice: str


TYPED = Alphabet(
    "#. 123456789", "#..123456789", "# for wall, . or a space for floor, and 1 to 9 for stations"
)
# Ground and swamp; then out of bounds, trees, and water, which cannot be entered from the ground.
MOVING_AI = Alphabet(".GS@OTW", "...####", "MovingAI's . G S for floor, and @ O T W for wall")


def find_map(given: object, source: str, folder: Path = Path()) -> Path | str:
    """The file that `given` names, as seen from `folder`. Text of several lines is the grid itself."""
    if isinstance(given, str) and "\n" in given:
        return given
    cure = f"give a file, or one of {', '.join(SHIPPED)}"
    if isinstance(given, str) and not given:
        raise InputError(f"{source}: map cannot be empty; {cure}")
    path = folder / path_from(given, source, "map", cure)
    with reading(path):
        return SHIPPED[given] if isinstance(given, str) and given in SHIPPED and not path.is_file() else path


def read_map(given: object, source: str) -> Drawing:
    """`source` is where `given` came from."""
    path = find_map(given, source)
    if isinstance(path, str):
        return read_grid(path, f"{source}: map")
    with reading(path):
        if not path.exists():
            raise InputError(
                f"{path}: there is no such map; check the path, or use one of {', '.join(SHIPPED)}"
            )
        if path.suffix.lower() == ".png":
            return _read_picture(path)
        if path.stat().st_size > MAX_MEGABYTES * 2**20:
            raise InputError(f"{path}: at over {MAX_MEGABYTES} MB, it is {TOO_LARGE}")
    name = f"the map {path.stem}" if path in SHIPPED.values() else str(path)
    return read_grid(read_text(path, MAX_MEGABYTES), name)


@lru_cache(maxsize=16)
def read_grid(text: str, source: str) -> Drawing:
    typed = dict(enumerate(text.removeprefix("\ufeff").splitlines(), 1))
    rows = {number: line.rstrip() for number, line in typed.items() if line.strip()}
    if not rows:
        raise InputError(f"{source}: it is empty; draw {TYPED.advice}")
    if rows[min(rows)].split()[0].lower() == "type":
        return _clean(_below_header(rows, source), source, MOVING_AI, "@")
    if "." in text:
        return _clean(rows, source, TYPED, "#")
    # The floor is drawn with spaces, which editors strip from the end of a line.
    width = max(map(len, rows.values()))
    rows |= {n: "" for n in range(min(rows), max(rows)) if n not in rows and len(typed[n]) >= width}
    return _clean(dict(sorted(rows.items())), source, TYPED, " ")


def _below_header(rows: dict[int, str], source: str) -> dict[int, str]:
    """A MovingAI file's grid, if it has the size that the four lines above it state."""
    numbered = list(rows.items())
    header, grid = " ".join(line for _, line in numbered[:4]).lower(), dict(numbered[4:])
    stated = dict(re.findall(r"(width|height)\s+(\d{1,9})\b", header))
    if len(stated) < 2 or header.split()[-1] != "map":
        raise InputError(
            f"{source}: the header at line {min(rows)} is not whole; "
            "a MovingAI map begins with the four lines `type octile`, `height N`, `width N` and `map`"
        )
    width, height = int(stated["width"]), int(stated["height"])
    _check_size(width, height, source)
    if len(grid) != height:
        raise InputError(
            f"{source}: it has {len(grid)} rows, ending at line {max(rows)}, but its height is {height}; "
            "mend the header, or fetch the whole file"
        )
    for number, line in grid.items():
        if len(line.strip()) > width:
            raise InputError(f"{source}: line {number} is longer than the width of {width}; mend one of them")
    return grid or {max(rows): "@"}


def _clean(rows: dict[int, str], source: str, alphabet: Alphabet, filler: str) -> Drawing:
    """`rows` are by line number, and `filler` completes the short ones."""
    indent = min(len(line) - len(line.lstrip(" ")) for line in rows.values() if line)
    unknown = re.compile(f"[^{re.escape(alphabet.written)}]")
    for number, line in rows.items():
        if stray := unknown.search(line, indent):
            raise InputError(
                f"{source}: line {number}, column {stray.start() + 1} has the unknown character "
                f"{stray[0]!r}; use {alphabet.advice}"
            )
    width = max(map(len, rows.values())) - indent
    _check_size(width, len(rows), source)
    text = "".join(f"{line[indent:].ljust(width, filler)}\n" for line in rows.values())
    return Drawing(
        text.translate(str.maketrans(alphabet.written, alphabet.meant)), source, tuple(rows), indent
    )


def _check_size(columns: int, rows: int, source: str) -> None:
    if max(columns, rows) > LONGEST_SIDE:
        raise InputError(f"{source}: at {columns} x {rows}, it is {TOO_LARGE}")


def _read_picture(path: Path) -> Drawing:
    with path.open("rb") as file:
        try:
            dark = _dark_pixels(file, str(path))
        except InputError:
            raise
        except (OSError, SyntaxError, ValueError) as error:
            raise InputError(f"{path}: this is not a whole PNG ({error}); save it again as one") from None
    return Drawing(Map(np.where(dark, np.uint8(WALL), np.uint8(FLOOR))).text, str(path))


def _dark_pixels(file: BinaryIO, source: str) -> Mask:
    """As the picture looks on white paper."""
    from PIL import Image, PngImagePlugin

    picture = PngImagePlugin.PngImageFile(file)  # reads only the header; Image.open would warn of a huge one
    _check_size(*picture.size, source)
    if picture.mode == "I;16":  # `convert` would clip these, not scale them
        grey = np.asarray(picture)
        return (grey < 2**15) & (grey != picture.info.get("transparency"))
    paper = Image.new("RGBA", picture.size, "white")
    return np.asarray(Image.alpha_composite(paper, picture.convert("RGBA")).convert("L")) < 128
