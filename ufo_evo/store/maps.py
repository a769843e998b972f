"""Maps to start from: blank ones, those that ship, and the user's own, saved or not."""

import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ufo_evo.errors import InputError
from ufo_evo.maps.formats import SHIPPED, read_map
from ufo_evo.maps.grid import FLOOR, WALL, Map
from ufo_evo.settings import Settings
from ufo_evo.store.files import DRAWING, LOGS, new_file, newest_first, write_text
from ufo_evo.world.mapped import MapSettings

SAVED_MAPS = LOGS / "maps"
MOST_LISTED = 12


class Choice(NamedTuple):
    label: str
    name: str
    text: str


def keep_map(settings: Settings) -> Path:
    """Saves the map of `settings` under a new name."""
    with new_file(SAVED_MAPS, settings.scenario, ".txt") as path:
        write_text(path, settings.grid)
    return path


def saved_maps(scenario: str) -> list[Path]:
    return newest_first(SAVED_MAPS.glob(f"*-{scenario}.txt"))


def is_kept(settings: Settings) -> bool:
    """Whether the map that was saved last is this one."""
    with suppress(IndexError, InputError):
        return read_map(saved_maps(settings.scenario)[0], "the window").text == settings.grid
    return False


def first_maps(settings: MapSettings) -> list[Choice]:
    """Returns the blank and the shipped maps. Tracks get a solid one too: cutting is easier than building."""
    blanks = {"empty": FLOOR} | ({"solid": WALL} if settings.fixed_stations else {})
    shape = Map.of(settings.default("map")).cells.shape
    return [
        *(Choice(name, "drawing", _blank(shape, ground).text) for name, ground in blanks.items()),
        *(Choice(name, name, read_map(SHIPPED[name], name).text) for name in settings.offered),
    ]


def own_maps(scenario: str, runs: Path) -> list[Choice]:
    """The saved ones, and the drawings of the runs in `runs` that differ from those; newest first."""
    saved, choices = saved_maps(scenario)[:MOST_LISTED], dict[str, tuple[float, Choice]]()
    drawings = newest_first([*runs.glob(f"*-{scenario}/{DRAWING}"), runs / DRAWING])[:MOST_LISTED]
    for path in [*saved, *drawings]:
        with suppress(InputError, OSError):  # Dropping a bad file on the window shows what is wrong.
            text, written = read_map(path, str(path)).text, path.stat().st_mtime
            kind, name = ("saved", path.stem) if path in saved else ("unsaved", "drawing")
            is_today = time.localtime(written)[:3] == time.localtime()[:3]
            label = time.strftime(f"{kind} {'%H:%M' if is_today else '%d %b'}", time.localtime(written))
            choices.setdefault(text, (written, Choice(label, name, text)))
    return [choice for _, choice in sorted(choices.values(), reverse=True)]


def _blank(shape: tuple[int, ...], ground: int) -> Map:
    """Returns a map that is all `ground`, with a station at each end."""
    cells, middle = np.full(shape, ground, np.uint8), slice(shape[0] // 2 - 1, shape[0] // 2 + 2)
    cells[middle, 1:4], cells[middle, -4:-1] = ord("1"), ord("2")
    return Map(cells)
