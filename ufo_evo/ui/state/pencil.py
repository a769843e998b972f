"""The pencil: its tip, the stroke in the making, and what can be undone."""

from collections import deque

from ufo_evo.maps.grid import Map
from ufo_evo.maps.strokes import stroke_between
from ufo_evo.runs.live import LiveRun
from ufo_evo.scenarios.mapped import MapSettings
from ufo_evo.ui.state.sketch import ERASER, STATION_TIP, WALL_TIP, Sketch, StationSketch

MOST_UNDONE = 500


class Pencil:
    def __init__(self) -> None:
        self.tip = WALL_TIP
        self.widths = {WALL_TIP: 1, ERASER: 3, STATION_TIP: 2}
        """In cells."""
        self.sketch: Sketch | StationSketch | None = None
        self._strokes: deque[tuple[str, str]] = deque(maxlen=MOST_UNDONE)
        """The map's text before and after each stroke. Undo matches by map, so it outlasts a restart."""

    def press(self, settings: MapSettings, point: complex, tip: str) -> None:
        grid, width = Map.of(settings.map), self.widths[tip]
        if tip == STATION_TIP:
            self.sketch = StationSketch(grid, point, width, settings.fixed_stations)
        else:
            self.sketch = Sketch(grid, point, width, tip == WALL_TIP)

    def release(self, run: LiveRun) -> str | None:
        """Returns the notice to show."""
        sketch, self.sketch = self.sketch, None
        s = MapSettings.of(run.settings)
        if not sketch or sketch.grid.text != s.map:  # a key changed the map in mid-stroke
            return None
        if isinstance(sketch, StationSketch) and not sketch.digit:
            return (
                f"There can be no more stations than {', '.join(sketch.grid.stations)}: drag one to move it"
            )
        if (after := Map(sketch.cells)).text == s.map:
            return None
        notice = _redraw(run, after)
        self._strokes.append((s.map, after.text))
        return notice

    def last_stroke_on(self, settings: MapSettings) -> tuple[str, str] | None:
        return next((stroke for stroke in reversed(self._strokes) if stroke[1] == settings.map), None)

    def undo(self, run: LiveRun) -> str:
        if not (stroke := self.last_stroke_on(MapSettings.of(run.settings))):
            return "There is nothing to undo"
        notice = _redraw(run, Map.of(stroke[0]))
        self._strokes.reverse()
        self._strokes.remove(stroke)
        self._strokes.reverse()
        return f"Undone. {notice or ''}".strip()


def _redraw(run: LiveRun, grid: Map) -> str | None:
    had_trouble = run.world.map_trouble()
    aftermath = run.draw(stroke_between(Map.of(MapSettings.of(run.settings).map), grid))
    trouble = run.world.map_trouble() or (had_trouble and "Every station can be reached.")
    return " ".join(filter(None, (aftermath, trouble))) or None
