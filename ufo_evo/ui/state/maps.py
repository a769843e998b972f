"""The commands that open and save maps. Each returns the notice to show."""

from pathlib import Path

from ufo_evo.errors import InputError, quoted
from ufo_evo.maps.formats import is_picture
from ufo_evo.registry import FOR_MAPS, scenario_named, scenario_names
from ufo_evo.store.maps import keep_map, saved_maps
from ufo_evo.ui.state.commands import WAY_BACK
from ufo_evo.ui.state.pencil import STATION_TIP, Pencil
from ufo_evo.ui.state.shown import State
from ufo_evo.world.mapped import MapSettings

MOVE_THE_START = "To start elsewhere, press D: then click a lap's road, or drag 1 on any other track."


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
    """Opens a map in this scenario if it has maps, or else in the one that the file is named after."""
    named = [name for name in (state.session.scenario, path.stem.split("-")[-1]) if name in scenario_names()]
    mapped = (name for name in named if issubclass(scenario_named(name).settings_class, MapSettings))
    notice = open_map(state, next(mapped, FOR_MAPS), path, path.name)
    if MapSettings.of(state.run.settings).fixed_stations and is_picture(path):
        state.pencil = state.pencil or Pencil()
        state.pencil.tip = STATION_TIP
        return f"{notice} {MOVE_THE_START}"
    return notice


def open_map(state: State, scenario: str, given: Path | str, label: str, **values: object) -> str:
    session = state.session
    is_same = scenario == session.scenario
    setup = session.again() if is_same else session.setup_for(scenario)
    if not (s := MapSettings.of(setup.settings)).is_on_its_map:
        raise InputError(
            f"{label}: this world is generated, and takes no map; start again without --{s.instead_of_map[0]}"
        )
    settings = s.moved_to(given, label, **values)
    state.begin(setup._replace(settings=settings))
    trouble = state.run.world.map_trouble()
    notice = f"A new {scenario} run, on {label}. {trouble or ''} {WAY_BACK if is_same else ''}"
    return notice.replace("  ", " ").strip()
