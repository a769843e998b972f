"""The commands that open, save and redraw maps. Each returns the notice to show."""

from math import floor
from pathlib import Path

import numpy as np

from ufo_evo.errors import InputError, quoted
from ufo_evo.maps.grid import Map, Mask
from ufo_evo.maps.pictures import is_picture
from ufo_evo.maps.strokes import MOST_CELLS
from ufo_evo.scenarios import mapped_scenarios
from ufo_evo.scenarios.course.roads import lap
from ufo_evo.scenarios.course.track import FINISH, START
from ufo_evo.scenarios.mapped import MapSettings
from ufo_evo.store.maps import Choice, keep_map, saved_maps
from ufo_evo.ui.state.commands import WAY_BACK
from ufo_evo.ui.state.pencil import ERASER, STATION_TIP, WALL_TIP
from ufo_evo.ui.state.shown import State

CUT_A_TRACK = "Drag from 1 to 2 to cut a track. The craft wait for your first stroke."
MOVE_THE_START = "To start elsewhere, press D: then click a lap's road, or drag 1 on any other track."


def why_no_strokes(state: State) -> str | None:
    s = MapSettings.of(state.run.settings)
    if state.session.search:
        return "CMA-ES does not learn from the flight that you see, so drawing needs a run without it."
    if not s.is_on_its_map:
        return "A puzzle has no map to draw on."
    if (cells := Map.of(s.map).cells.size) > MOST_CELLS:
        return f"This map has {cells:,} cells, and the limit for drawing is {MOST_CELLS:,}. Pick one below."
    return None


def undo(state: State) -> str:
    return state.pencil.undo(state.run) if state.has_map else "There is nothing to undo"


def save_map(state: State) -> str:
    s = MapSettings.of(state.run.settings)
    path = keep_map(s)
    flags = f"--scenario {s.scenario} --map {quoted(path)}"
    if state.run.world.map_trouble():
        flags += " --drawn"
    if (usual := s.model_copy(update={"cell": None}).cell_side) != s.cell_side:
        flags += f" --cell {max(s.cell_side, usual):.4g}"
    return f"Saved the map. Open it from this list, or with {flags}"


def open_newest_map(state: State) -> str:
    scenario = state.session.scenario
    paths = saved_maps(scenario)
    return open_file(state, paths[0]) if paths else f"There is no saved {scenario} map yet: S saves one"


def open_file(state: State, path: Path) -> str:
    """Opens a map in this scenario if it has maps; else in the one the file is named after, or crowd."""
    session, mapped = state.session, mapped_scenarios()
    scenario = next(
        (name for name in (session.scenario, path.stem.split("-")[-1]) if name in mapped), "crowd"
    )
    notice = _open(state, scenario, path, path.name)
    if MapSettings.of(state.run.settings).fixed_stations and is_picture(path) and not why_no_strokes(state):
        state.pencil.tip = STATION_TIP
        return f"{notice} {MOVE_THE_START}"
    return notice


def open_choice(state: State, choice: Choice) -> str:
    notice = _open(state, state.session.scenario, choice.text, choice.label, map_name=choice.name)
    state.pencil.tip = WALL_TIP if "." in choice.text else ERASER
    return CUT_A_TRACK if state.awaits_a_track else notice


def start_lap_at(state: State, point: complex) -> str | None:
    """Starts a new run on this lap, from the cell at `point`. Returns None if it is not on a lap's road."""
    s = MapSettings.of(state.run.settings)
    road, spot = _loop_of(Map.of(s.map)), (floor(point.imag), floor(point.real))
    if road is None or not (0 <= spot[0] < road.shape[0] and 0 <= spot[1] < road.shape[1] and road[spot]):
        return None
    if (cells := lap(road, spot, None)) is None:
        return "A lap cannot start there: click a straight part of the road"
    setup = state.session.again()
    state.begin(
        setup._replace(
            settings=setup.settings.replace(map=Map(cells).text, map_name=s.map_name, drawn=s.drawn)
        )
    )
    return f"A new run, which starts there and goes clockwise. {WAY_BACK}"


def _loop_of(grid: Map) -> Mask | None:
    """Returns a lap's road without the wall between its finish and its start, or None if it has none."""
    start, finish = grid.cells == ord(START), grid.cells == ord(FINISH)
    for step in np.array([(0, 1), (0, -1), (1, 0), (-1, 0)]):
        wall = ~grid.floor & np.roll(finish, step, (0, 1)) & np.roll(grid.floor & ~finish, -step, (0, 1))
        if any((np.roll(wall, cells * step, (0, 1)) & start).any() for cells in range(1, 5)):
            return grid.floor | wall
    return None


def leave_the_search(state: State) -> str:
    setup = state.session.again()
    state.begin(setup._replace(settings=setup.settings.replace(optimizer="ga")))
    return f"A new run, with the genetic algorithm. {WAY_BACK}"


def _open(state: State, scenario: str, given: Path | str, label: str, **values: object) -> str:
    session = state.session
    is_same = scenario == session.scenario
    setup = session.again() if is_same else session.setup_for(scenario)
    if not (s := MapSettings.of(setup.settings)).is_on_its_map:
        raise InputError(f"{label}: a puzzle takes the place of any map; start again without --puzzle")
    settings = s.moved_to(given, label, **values)
    state.begin(setup._replace(settings=settings))
    trouble = state.run.world.map_trouble()
    notice = f"A new {scenario} run, on {label}. {trouble or ''} {WAY_BACK if is_same else ''}"
    return notice.replace("  ", " ").strip()
