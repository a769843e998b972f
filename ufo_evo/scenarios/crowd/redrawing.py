"""What becomes of a crowd when its map is redrawn under it."""

from functools import cache

import numpy as np
import scipy
from numpy.random import Generator
from numpy.typing import NDArray

from ufo_evo.maps.grid import Mask
from ufo_evo.maps.routes import GOAL, NO_AIM
from ufo_evo.maps.space import ELBOW_ROOM
from ufo_evo.scenarios.crowd.agents import ROAM, STAY, CrowdFleet
from ufo_evo.scenarios.crowd.scene import Scene
from ufo_evo.sim.fleet import Doubles, Ints
from ufo_evo.sim.walls import clearance

Places = NDArray[np.complex128]
SHIFTS = (5, 10, 20)  # an agent in a new wall looks for room within each of these many radii in turn


def places_of(fleet: CrowdFleet) -> Places:
    return fleet.position.T @ np.array([1, 1j])


def cells_under(places: Places, scene: Scene) -> Ints:
    """Returns the flat index of the cell under each place. A place off the map gets the nearest."""
    shape, side = scene.space.roomy.shape, scene.ground.routes.cell
    rows, columns = (places.imag / side).astype(np.int64), (places.real / side).astype(np.int64)
    return np.ravel_multi_index((rows, columns), shape, mode="clip")


def are_on(cells: Mask, places: Places, scene: Scene) -> Mask:
    return cells.take(cells_under(places, scene))


def are_shut_in(places: Places, scene: Scene) -> Mask:
    return ~are_on(scene.space.under_used, places, scene)


def in_new_walls(fleet: CrowdFleet, before: Scene, scene: Scene) -> list[int]:
    """Returns the slots of the agents that are inside a new wall, or overlap one."""
    places, floor = places_of(fleet), scene.space.map.floor
    around = scipy.ndimage.maximum_filter(before.space.map.floor & ~floor, 2 * scene.space.width + 1)
    is_buried, radii = ~are_on(floor, places, scene), fleet.agents["radius"]
    return [
        slot
        for slot in np.flatnonzero(are_on(around, places, scene)).tolist()
        if is_buried[slot] or clearance(scene.ground.walls, places.item(slot)) < radii[slot]
    ]


def nearest_room(slot: int, places: Places, radii: Doubles, scene: Scene) -> complex | None:
    (width, height), room = scene.size, ELBOW_ROOM * radii.item(slot)
    for reach in SHIFTS:
        spots = places[slot] + scene.largest_radius * _shifts(reach)
        spots = spots[(spots.real > 0) & (spots.real < width) & (spots.imag > 0) & (spots.imag < height)]
        spots = spots[are_on(scene.space.under_roomy, spots, scene)]
        near = abs(places - places[slot]) < (reach + 3) * scene.largest_radius
        near[slot] = False
        is_free = (abs(spots[:, None] - places[near]) >= room + radii[near]).all(axis=1)
        for spot in spots[is_free].tolist():
            if clearance(scene.ground.walls, spot) >= room:
                return spot
    return None


@cache
def _shifts(reach: int) -> Places:
    """Returns a grid of offsets no longer than `reach`, the shortest first."""
    steps = np.linspace(-reach, reach, 21)
    shifts = np.add.outer(steps, 1j * steps).ravel()
    shifts = shifts[abs(shifts) <= reach]
    return shifts[abs(shifts).argsort(kind="stable")]


def reroute(fleet: CrowdFleet, travellers: Mask, before: Scene, scene: Scene, rng: Generator) -> None:
    """Each traveller keeps its destination if that is still there. One who is shut in waits where it is."""
    agents, places, routes = fleet.agents, places_of(fleet), scene.ground.routes
    waits = travellers & are_shut_in(places, scene)
    goes = travellers & ~waits
    successors = np.append(_successors(before, scene), GOAL)  # the last is for those who had none
    destinations = successors[agents["destination"][goes]]
    destinations[destinations == GOAL] = rng.integers(len(routes.fields), size=(destinations == GOAL).sum())
    agents["destination"][goes], agents["errand"][goes], agents["settled"][goes] = destinations, ROAM, 0
    starts, sizes, cells = routes.starts[destinations], np.diff(routes.starts), len(routes.roomy)
    # A goal is kept if its cell is still in its destination. Each (destination, cell) becomes one number.
    areas = np.repeat(np.arange(len(sizes)), sizes) * cells + routes.spots
    still_fits = np.isin(destinations * cells + cells_under(agents["goal"][goes], scene), areas)
    new_goals = scene.space.centres(routes.spots[starts + rng.integers(sizes[destinations])]) * routes.cell
    agents["goal"][goes] = np.where(still_fits, agents["goal"][goes], new_goals)
    begins_to_wait = waits & (agents["errand"] != STAY)
    agents["goal"][begins_to_wait], agents["destination"][waits] = places[begins_to_wait], GOAL
    agents["errand"][waits], agents["aim"], agents["next_look"] = STAY, NO_AIM, 0


def _successors(before: Scene, scene: Scene) -> Ints:
    """Returns the new index of each old destination: the same station, the nearest patch, or else GOAL."""
    old, new = before.space.trip_stations, scene.space.trip_stations
    if old or new:
        digits = old or [""] * len(before.ground.routes.fields)
        return np.array([new.index(digit) if digit in new else GOAL for digit in digits], np.int64)
    return abs(_middles(before)[:, None] - _middles(scene)).argmin(axis=1)


def _middles(scene: Scene) -> Places:
    routes = scene.ground.routes
    return scene.space.centres(routes.spots[(routes.starts[:-1] + routes.starts[1:]) // 2]) * routes.cell
