"""What becomes of a crowd when its map is redrawn under it."""

from functools import cache

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from ufo_evo.maps.aiming import GOAL, NO_AIM
from ufo_evo.maps.grid import Mask
from ufo_evo.maps.space import ELBOW_ROOM
from ufo_evo.scenarios.crowd.agents import ROAM, STAY, CrowdFleet
from ufo_evo.scenarios.crowd.scene import Scene
from ufo_evo.sim.fleet import Ints
from ufo_evo.sim.vacancies import Vacancies
from ufo_evo.sim.walls import clearance

Places = NDArray[np.complex128]
FARTHEST_SHIFT = 20  # radii


def places_of(fleet: CrowdFleet) -> Places:
    return fleet.position.T @ np.array([1, 1j])


def are_on(cells: Mask, places: Places, scene: Scene) -> Mask:
    """For each of `places`, px, whether it is on one of `cells`."""
    padded, side = np.pad(cells, 1), scene.ground.routes.cell
    rows, columns = (
        (axis // side).astype(np.int64).clip(-1, count) + 1
        for axis, count in zip((places.imag, places.real), cells.shape, strict=True)
    )
    return padded[rows, columns]


def are_shut_in(places: Places, scene: Scene) -> Mask:
    return ~are_on(scene.space.under_used, places, scene)


def in_new_walls(fleet: CrowdFleet, before: Scene, scene: Scene) -> list[int]:
    """The seats that are in a wall, or overlap one."""
    from scipy.ndimage import maximum_filter

    places, floor = places_of(fleet), scene.space.map.floor
    around = maximum_filter(before.space.map.floor & ~floor, 2 * scene.space.width + 1)
    is_buried, radii = ~are_on(floor, places, scene), fleet.agents["radius"]
    return [
        seat
        for seat in np.flatnonzero(are_on(around, places, scene)).tolist()
        if is_buried[seat] or clearance(scene.ground.walls, places.item(seat)) < radii[seat]
    ]


def nearest_room(seat: int, fleet: CrowdFleet, scene: Scene, vacancies: Vacancies) -> complex | None:
    radius, space = fleet.agents["radius"].item(seat), scene.space
    spots = complex(*fleet[seat].position) + scene.largest_radius * _shifts()
    for spot in spots[are_on(space.under_roomy, spots, scene)]:
        if (
            vacancies.has_room(seat, (spot.real, spot.imag))
            and clearance(scene.ground.walls, spot) >= ELBOW_ROOM * radius
        ):
            return complex(spot)
    return None


@cache
def _shifts() -> Places:
    """In radii, the shortest first."""
    steps = np.arange(-FARTHEST_SHIFT, FARTHEST_SHIFT, 0.7)
    shifts = np.add.outer(steps, 1j * steps).ravel()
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
    for destination in np.unique(destinations).tolist():
        spots = routes.spots[routes.starts[destination] : routes.starts[destination + 1]]
        seats = np.flatnonzero(goes & (agents["destination"] == destination))
        area = np.zeros_like(scene.space.roomy)
        area.flat[spots] = True
        seats = seats[~are_on(area, agents["goal"][seats], scene)]
        agents["goal"][seats] = scene.space.centres(rng.choice(spots, len(seats))) * routes.cell
    begins_to_wait = waits & (agents["errand"] != STAY)
    agents["goal"][begins_to_wait], agents["destination"][waits] = places[begins_to_wait], GOAL
    agents["errand"][waits], agents["aim"], agents["next_look"] = STAY, NO_AIM, 0


def _successors(before: Scene, scene: Scene) -> Ints:
    """For each old destination, the same station or the nearest patch; GOAL if there is none."""
    old, new = before.space.trip_stations, scene.space.trip_stations
    if old or new:
        digits = old or [""] * len(before.ground.routes.fields)
        return np.array([new.index(digit) if digit in new else GOAL for digit in digits], np.int64)
    return abs(_middles(before)[:, None] - _middles(scene)).argmin(axis=1)


def _middles(scene: Scene) -> Places:
    routes = scene.ground.routes
    return scene.space.centres(routes.spots[(routes.starts[:-1] + routes.starts[1:]) // 2]) * routes.cell
