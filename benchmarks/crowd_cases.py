"""Ten cases of flow, in which deliveries are counted. A cell is one radius, and a tick 0.15 moments."""

from typing import NamedTuple

from ufo_evo.maps.grid import FLOOR, WALL, Cells, Map
from ufo_evo.registry import make_settings
from ufo_evo.scenarios.crowd.scenario import open_floor, two_rooms
from ufo_evo.scenarios.crowd.settings import CrowdSettings

PLAIN = CrowdSettings.of(make_settings(("the benchmark", {"scenario": "crowd", "frozen": True})))
MOMENT = PLAIN.radius / PLAIN.max_speed  # s


class Case(NamedTuple):
    title: str
    settings: CrowdSettings  # for another shape of brain, replace `hidden`
    seconds: float


def crossing(width: int, arm: int) -> Cells:
    """Each arm ends in a station."""
    cells, lane = open_floor(2 * arm + width, 2 * arm + width), slice(arm, arm + width)
    cells[:] = WALL
    cells[lane] = cells[:, lane] = FLOOR
    cells[lane, 0], cells[lane, -1], cells[0, lane], cells[-1, lane] = b"1234"
    return cells


def pillars(columns: int, rows: int, side: int) -> Cells:
    """Three by three, evenly spaced, between a station at each end."""
    cells = open_floor(columns, rows)
    cells[:, 0], cells[:, -1] = b"12"
    for x in (1, 2, 3):
        for y in (1, 2, 3):
            cells[y * rows // 4 - side // 2 :, x * columns // 4 - side // 2 :][:side, :side] = WALL
    return cells


def _case(title: str, cells: Cells, population: int, moments: float, **values: float) -> Case:
    common = {"cell": PLAIN.radius, "tick_rate": 40, "radius_spread": 1, "speed_spread": 1}
    settings = PLAIN.replace(map=Map(cells).text, population=population, **common | values)
    return Case(title, settings, moments * MOMENT)


OPEN = open_floor(77, 43)
CASES = {
    "open80": _case("Open, 77 x 43", OPEN, 80, 250),
    "open200": _case("Open, thick", OPEN, 200, 250),
    "mixed": _case("Open, sizes and speeds mixed", OPEN, 100, 250, radius_spread=1.65, speed_spread=1.4),
    "door5": _case("Door 5 wide, both ways", two_rooms(21, 24, 5, 1), 24, 400),
    "door3": _case("Door 3 wide, one at a time", two_rooms(21, 24, 3, 1), 12, 400),
    "corridor": _case("Corridor 7 wide and 22 long", two_rooms(21, 24, 7, 22), 36, 400),
    "crossing": _case("Two corridors 9 wide that cross", crossing(9, 18), 36, 300),
    "pillars": _case("Nine pillars in 48 x 28", pillars(48, 28, 2), 40, 300),
    "parked": _case("10 travellers through 65 parked", open_floor(40, 30), 75, 250, parked=65),
    "unyielding": _case("Open, 8 of 80 do not yield", OPEN, 80, 250, unyielding=8),
}
