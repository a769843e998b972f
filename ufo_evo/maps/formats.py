"""Reads a map that is given as a text file, a picture, a shipped map's name or the grid itself."""

import warnings
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from ufo_evo.errors import InputError
from ufo_evo.maps.grid import TOO_LARGE, Drawing, Map, Mask, check_size, rim
from ufo_evo.maps.text import read_grid
from ufo_evo.reading import ASSETS, path_from, read_text, reading

if TYPE_CHECKING:
    from PIL.Image import Image as Picture

Tones = NDArray[np.uint8]
DARK, MID_GREY, LIGHT = 100, 128, 156
FAINTEST = 10  # tones that are closer than this are one tone, with noise
FIELD_CONTRAST = 30  # JPEG's fringes are lighter than the paper around them, but by less than this.
SHIPPED = {path.stem: path for path in sorted((ASSETS / "maps").glob("*.txt"))}
TEXT_SUFFIXES = (".txt", ".map", ".csv", ".tsv")
MAX_MEGABYTES = 20


def is_picture(path: Path) -> bool:
    from PIL import Image

    return Image.registered_extensions().get(path.suffix.lower()) in Image.OPEN


def read_picture(path: Path) -> Drawing:
    from PIL import Image, ImageOps

    # Pillow warns of a huge picture, which `check_size` refuses before it is decoded.
    with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
        try:
            picture = Image.open(file)
            check_size(*picture.size, str(path))
            tones = _tones(ImageOps.exif_transpose(picture))
        except InputError:
            raise
        except Image.DecompressionBombError:
            raise InputError(f"{path}: it is far {TOO_LARGE}") from None
        except Exception:  # each of Pillow's decoders fails in its own way
            raise InputError(f"{path}: this is not a whole picture; save it again as a PNG") from None
    return Drawing(Map.with_floor(_floor(tones)).text, str(path))


def _tones(picture: "Picture") -> Tones:
    """Returns the grey levels on white paper. If nothing shows there, whatever is opaque is black."""
    from PIL import Image

    if picture.mode.startswith("I;16"):  # `convert` would clip these, not scale them
        deep = np.asarray(picture)
        return np.where(deep == picture.info.get("transparency"), 255, deep >> 8).astype(np.uint8)
    if picture.mode in ("I", "F"):  # these have no set range
        deep = np.nan_to_num(np.asarray(picture))
        return np.interp(deep, (deep.min(), deep.max()), (0, 255)).astype(np.uint8)
    ink = picture.convert("RGBA")
    tones = np.asarray(Image.alpha_composite(Image.new("RGBA", ink.size, "white"), ink).convert("L"))
    alpha = np.asarray(ink.getchannel("A"))
    return 255 - alpha if np.ptp(tones) < FAINTEST <= np.ptp(alpha) else tones


def _floor(tones: Tones) -> Mask:
    """Returns where the lighter of the picture's two tones is, leaving out any grey background."""
    if np.ptp(tones) < FAINTEST:
        return np.full(tones.shape, tones.mean() >= MID_GREY)
    is_light = tones >= _split(tones)
    dark, light = np.median(tones[~is_light]), np.median(tones[is_light])
    threshold = MID_GREY if dark < DARK and light > LIGHT else (dark + light) / 2
    edge = rim(tones)
    if len(around := edge[edge >= threshold]):
        field = np.median(around)  # in a robot's occupancy map, what it has not seen
        room = tones[tones > field + FIELD_CONTRAST]
        if 4 * len(room) > np.count_nonzero(tones < threshold):
            threshold = (field + np.median(room)) / 2
    return tones >= threshold


def _split(tones: Tones) -> int:
    """Returns Otsu's threshold, or mid-grey if that splits well enough, so that light shading is floor."""
    shares = np.bincount(tones.ravel(), minlength=256) / tones.size
    below, moments = shares.cumsum(), (shares * np.arange(256)).cumsum()
    variance = (moments[-1] * below - moments) ** 2 / (below * (1 - below)).clip(1e-9)  # between the classes
    return MID_GREY if 4 * variance[MID_GREY - 1] >= variance.max() else int(variance.argmax()) + 1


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
            cure = f"check the path, or use one of {', '.join(SHIPPED)}"
            raise InputError(f"{path}: there is no such map; {cure}")
        if path.suffix.lower() not in TEXT_SUFFIXES and is_picture(path):  # Text need not wait for Pillow.
            return read_picture(path)
        if path.stat().st_size > MAX_MEGABYTES * 2**20:
            raise InputError(f"{path}: at over {MAX_MEGABYTES} MB, it is {TOO_LARGE}")
    name = f"the map {path.stem}" if path in SHIPPED.values() else str(path)
    return read_grid(read_text(path, MAX_MEGABYTES), name)
