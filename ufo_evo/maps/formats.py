"""From a file, a shipped map's name or a grid itself to the clean text of a `Map`."""

from pathlib import Path

from ufo_evo.errors import InputError
from ufo_evo.maps.drawing import TOO_LARGE, Drawing
from ufo_evo.maps.pictures import is_picture, read_picture
from ufo_evo.maps.text import read_grid
from ufo_evo.reading import ASSETS, path_from, read_text, reading

SHIPPED = {path.stem: path for path in sorted((ASSETS / "maps").glob("*.txt"))}
TEXT_SUFFIXES = (".txt", ".map", ".csv", ".tsv")
MAX_MEGABYTES = 20


def is_map_file(path: Path) -> bool:
    return path.suffix.lower() in TEXT_SUFFIXES or is_picture(path)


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
    """Reads a file, a shipped map or a grid's text. `source` says where `given` came from, for errors."""
    path = find_map(given, source)
    if isinstance(path, str):
        return read_grid(path, f"{source}: map")
    with reading(path):
        if not path.exists():
            raise InputError(
                f"{path}: there is no such map; check the path, or use one of {', '.join(SHIPPED)}"
            )
        if path.suffix.lower() not in TEXT_SUFFIXES and is_picture(path):  # text need not wait for Pillow
            return read_picture(path)
        if path.stat().st_size > MAX_MEGABYTES * 2**20:
            raise InputError(f"{path}: at over {MAX_MEGABYTES} MB, it is {TOO_LARGE}")
    name = f"the map {path.stem}" if path in SHIPPED.values() else str(path)
    return read_grid(read_text(path, MAX_MEGABYTES), name)
