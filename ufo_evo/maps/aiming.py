"""Following a route. An agent aims at the furthest cell of its field's path that it can reach in a straight
line, so it cuts corners as closely as its own radius allows.
"""

from math import inf

from ufo_evo.maps.routes import Routes
from ufo_evo.sim.kernel import kernel, step
from ufo_evo.sim.plane import length
from ufo_evo.sim.walls import Walls, way_is_clear

GOAL = -1  # an aim that is the goal itself, and the destination of one who needs no route
NO_AIM = -2
# In radii. An aim is taken with room to spare and kept with less, because an agent can slide round a corner.
ROOM_TO_AIM, ROOM_TO_KEEP, FARTHEST_AIM = 1.15, 0.7, 40


@kernel
def centre(routes: Routes, cell: int) -> complex:
    shift = 1.0 if routes.roomy[cell] and routes.width % 2 == 0 else 0.5
    return complex(cell % routes.columns + shift, cell // routes.columns + shift) * routes.cell


@kernel
def next_cell(routes: Routes, destination: int, cell: int) -> int:
    """Returns the next cell on the way to `destination`, or the same cell at the end of the way."""
    way = int(routes.fields[destination, cell])
    return cell + (way // 3 - 1) * routes.columns + way % 3 - 1


@step
def _way_in(routes: Routes, walls: Walls, here: complex) -> int:
    """The nearest roomy cell in sight, or else the cell that `here` is in."""
    columns, rows, width = routes.columns, len(routes.roomy) // routes.columns, routes.width
    column = min(max(int(here.real / routes.cell), 0), columns - 1)
    row = min(max(int(here.imag / routes.cell), 0), rows - 1)
    nearest, least = row * columns + column, inf
    for y in range(max(row - width, 0), min(row + width + 1, rows)):
        for cell in range(
            y * columns + max(column - width, 0), y * columns + min(column + width + 1, columns)
        ):
            away = length(centre(routes, cell) - here) if routes.roomy[cell] else inf
            if away < least and way_is_clear(walls, here, centre(routes, cell), 0.0):
                nearest, least = cell, away
    return nearest


@kernel
def take_aim(
    routes: Routes, walls: Walls, destination: int, aim: int, here: complex, goal: complex, radius: float
) -> int:
    """The cell to head for, given the last `aim`; or GOAL, if the way to `goal` is clear."""
    room = (ROOM_TO_KEEP if aim == GOAL else ROOM_TO_AIM) * radius
    if destination == GOAL or way_is_clear(walls, here, goal, room):
        return GOAL
    if aim < 0 or not way_is_clear(walls, here, centre(routes, aim), ROOM_TO_KEEP * radius):
        aim = _way_in(routes, walls, here)
    while True:
        onward, away = next_cell(routes, destination, aim), length(centre(routes, aim) - here)
        if onward == aim or away > FARTHEST_AIM * radius:
            return aim
        if away > radius / 2 and not way_is_clear(walls, here, centre(routes, onward), ROOM_TO_AIM * radius):
            return aim
        aim = onward


def path(
    routes: Routes, walls: Walls, destination: int, here: complex, goal: complex, radius: float
) -> list[complex]:
    """The corners of the route, from `here` to `goal`. Its length is the distance left."""
    corners, aim = [here], NO_AIM
    while (onward := take_aim(routes, walls, destination, aim, corners[-1], goal, radius)) not in (aim, GOAL):
        corners.append(centre(routes, aim := onward))
    return [*corners, goal]
