"""The pencil: its tip, the stroke in the making, and what can be undone. Points are in cells, as x + yj."""

from collections import deque
from math import ceil

import numpy as np

from ufo_evo.maps.grid import FLOOR, WALL, Map, Mask, stroke_between
from ufo_evo.runs.live import LiveRun
from ufo_evo.settings import STROKE
from ufo_evo.world.mapped import MapSettings

MOST_UNDONE = 500
WALL_TIP, ERASER, STATION_TIP = TIPS = ("wall", "erase", "station")
DIGITS = "123456789"


def dab(grid: Map, point: complex, width: int) -> Mask:
    """The cells under a round tip, which snaps to the grid."""
    left, top = round(point.real - width / 2), round(point.imag - width / 2)
    rows, columns = np.ogrid[: len(grid.cells), : grid.cells.shape[1]]
    down, across = rows - top - (width - 1) / 2, columns - left - (width - 1) / 2
    return across**2 <= (width / 2 + 0.1) ** 2 - down**2


def station_at(grid: Map, point: complex) -> str | None:
    under = grid.cells[dab(grid, point, 1)].tobytes().decode()
    return under if under.isdigit() else None


class Sketch:
    """A stroke of wall, or of the eraser. It leaves stations as they are."""

    def __init__(self, grid: Map, point: complex, width: int, is_wall: bool) -> None:
        self.grid, self.cells, self._last, self._width = grid, grid.cells.copy(), point, width
        self._paint, self._over = (WALL, FLOOR) if is_wall else (FLOOR, WALL)
        self.extend(point)

    def extend(self, point: complex) -> None:
        """Draws on to `point`, one axis at a time, so that a slanting line has no gaps at its corners."""
        for stop in np.linspace(self._last, point, ceil(2 * abs(point - self._last)) + 1).tolist():
            for middle in (complex(stop.real, self._last.imag), stop):
                self.cells[dab(self.grid, middle, self._width) & (self.cells == self._over)] = self._paint
            self._last = stop


class StationSketch:
    """A stroke that moves the station under it, or else adds one. A click with no drag removes one."""

    def __init__(self, grid: Map, point: complex, width: int, fixed: str) -> None:
        """With `fixed` stations, none is added or removed."""
        self.grid, self._start, self._is_dragged = grid, point, False
        held = station_at(grid, point)
        self.digit = held or next((one for one in DIGITS if one not in grid.stations and not fixed), None)
        self._shape = grid.cells == ord(held) if held else dab(grid, point, width)
        self._without = np.where(self._shape & bool(held), np.uint8(FLOOR), grid.cells)
        self._may_go = bool(held) and not fixed
        self.extend(point)

    def extend(self, point: complex) -> None:
        self.cells, moved = self._without.copy(), point - self._start
        self._is_dragged |= abs(moved) > 0.5
        if not self.digit or not self._shape.any() or (self._may_go and not self._is_dragged):
            return
        spots, corner = np.argwhere(self._shape), np.subtract(self.cells.shape, 1)
        shift = np.clip(
            [round(moved.imag), round(moved.real)], -spots.min(axis=0), corner - spots.max(axis=0)
        )
        is_free = np.isin(self.cells, (FLOOR, WALL))
        self.cells[np.roll(self._shape, shift, (0, 1)) & is_free] = ord(self.digit)


class Pencil:
    def __init__(self) -> None:
        self.tip = WALL_TIP
        self.widths = {WALL_TIP: 1, ERASER: 3, STATION_TIP: 2}
        """The width of each tip, in cells."""
        self.sketch: Sketch | StationSketch | None = None
        self._strokes: deque[tuple[str, str]] = deque(maxlen=MOST_UNDONE)
        """The map's text before and after each stroke, newest first. Undo finds its stroke by the map."""

    def press(self, settings: MapSettings, point: complex, tip: str) -> None:
        grid, width = Map.of(settings.map), self.widths[tip]
        if tip == STATION_TIP:
            self.sketch = StationSketch(grid, point, width, settings.fixed_stations)
        else:
            self.sketch = Sketch(grid, point, width, tip == WALL_TIP)

    def release(self, run: LiveRun) -> str | None:
        """Applies the stroke to the run's map, and returns the notice to show."""
        sketch, self.sketch = self.sketch, None
        s = MapSettings.of(run.settings)
        if not sketch or sketch.grid.text != s.map:  # A key may have changed the map in mid-stroke.
            return None
        if isinstance(sketch, StationSketch) and not sketch.digit:
            return (
                f"There can be no more stations than {', '.join(sketch.grid.stations)}: drag one to move it"
            )
        if (after := Map(sketch.cells)).text == s.map:
            return None
        notice = _redraw(run, after)
        self._strokes.appendleft((s.map, after.text))
        return notice

    def undo(self, run: LiveRun) -> str:
        text = MapSettings.of(run.settings).map
        if not (stroke := next((stroke for stroke in self._strokes if stroke[1] == text), None)):
            return "There is nothing to undo"
        notice = _redraw(run, Map.of(stroke[0]))
        self._strokes.remove(stroke)
        return f"Undone. {notice or ''}".strip()


def _redraw(run: LiveRun, grid: Map) -> str | None:
    had_trouble = run.world.map_trouble()
    aftermath = run.edit(STROKE, stroke_between(Map.of(run.settings.grid), grid))
    trouble = run.world.map_trouble() or (had_trouble and "Every station can be reached.")
    return " ".join(filter(None, (aftermath, trouble))) or None
