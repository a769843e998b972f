"""The C export's own routes on a map, such as MovingAI's room-64-64-8: its trips, and its cost.

It prints Markdown. It needs the `orca` extra, g++ and Debian's librecast-dev.
"""

import argparse
import ctypes
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial

import numpy as np
from crowd import ratio, table
from crowd_cases import MOMENT
from crowd_exports import SIMULATION, running
from crowd_flights import TRIP_MOMENTS, TRIPS, Entrant, draw_trips, fly_trips, fly_until_arrived
from crowd_flights import stored_tunings as orca_tunings
from crowd_rivals import DetourTuning, ExportWithGoals, detour_library, detour_tunings
from numpy.typing import NDArray
from runtimes import agents_at
from scipy.spatial import KDTree

from ufo_evo.maps.formats import read_map
from ufo_evo.maps.grid import Map
from ufo_evo.scenarios.crowd.scenario import Crowd
from ufo_evo.scenarios.crowd.trips import REACH
from ufo_evo.seeds import Purpose, stream

# Lengths are in radii, and times in moments: a step is a 60th of a second at radius 0.5 and top speed 3.
AGENTS, TILE, DT, STEPS = 1000, 3, 0.1, 1800
TRIALS, REPEATS = 8, 3

Points = NDArray[np.complex128]
Floor = NDArray[np.bool_]
Step = Callable[[Points], tuple[Points, float]]
"""Takes the goals, and returns the places and the seconds that it took."""


def trips(map_text: str) -> None:
    rngs = partial(stream, 0, Purpose.EXAM)
    entrants = {
        "The brain, with the simulation's routes": SIMULATION,
        "ORCA, with the simulation's routes": Entrant(tuning=orca_tunings()["trips"]),
    }
    flights = {
        name: [fly_trips(it, map_text, rngs(k)) for k in range(TRIALS)] for name, it in entrants.items()
    }
    own = flights["The C export, given only goals"] = []
    with running("C") as c:
        for rng in map(rngs, range(TRIALS)):
            settings, scene = draw_trips(map_text, rng)
            own.append(
                fly_until_arrived(ExportWithGoals(Crowd(settings, rng, scene), c), TRIP_MOMENTS * MOMENT)
            )
    keys = "not_arrived", "overlaps", "mean_time", "last_time"
    sums = {name: [sum(it[key] for it in counts) for key in keys] for name, counts in flights.items()}
    simulated, rows = next(iter(sums.values())), []
    for name, figures in sums.items():
        times = (f"{figures[k] / TRIALS:.0f} ({ratio(figures[k], simulated[k])})" for k in (2, 3))
        rows.append([name, f"{figures[0]:.0f}", f"{figures[1]:,.0f}", *times])
    heads = ["Pilot", "Not arrived", "Overlaps", "Mean moments (over the first's)", "Last arrival"]
    table(f"{TRIPS} trips, {TRIALS} times", heads, rows)


@contextmanager
def export(floor: Floor, starts: Points) -> Iterator[Step]:
    agents = agents_at(starts, has_goal=1)

    def step(goals: Points) -> tuple[Points, float]:
        agents["goal"] = goals
        c.step(agents, DT)
        return agents["place"], c.seconds

    with running("C") as c:
        c.set_tiles(~floor, TILE)
        yield step


@contextmanager
def detour(tuning: DetourTuning, floor: Floor, starts: Points) -> Iterator[Step]:
    """The building of its mesh is not timed, nor is its finding of each goal's polygon."""
    library, places = detour_library(), starts.astype(np.complex64)
    fine, numbers = floor.repeat(TILE, 0).repeat(TILE, 1), np.array(tuning, np.float32)
    handle = ctypes.c_void_p(
        library.make(fine.ctypes, *fine.shape[::-1], AGENTS, places.ctypes, numbers.ctypes)
    )

    def step(goals: Points) -> tuple[Points, float]:
        single = goals.astype(np.complex64)
        seconds = library.step(handle, None, single.ctypes, ctypes.c_float(DT), places.ctypes)
        return places.astype(complex), seconds

    yield step
    library.destroy(handle)


def roam(
    library: Callable[[Floor, Points], AbstractContextManager[Step]], floor: Floor
) -> tuple[list[float], int, float]:
    """Each who arrives gets a new goal. Returns the steps' seconds, the arrivals, and the overlaps."""
    rng, spots = stream(0, Purpose.EXAM), TILE * (np.argwhere(floor) @ (1j, 1) + 0.5 + 0.5j)
    starts, goals = rng.choice(spots, AGENTS, replace=False), rng.choice(spots, AGENTS)
    seconds, arrivals, overlaps = [], 0, []
    with library(floor, starts) as step:
        for number in range(STEPS):
            places, took = step(goals)
            seconds.append(took)
            has_arrived = abs(places - goals) < REACH
            goals[has_arrived] = rng.choice(spots, has_arrived.sum())
            arrivals += has_arrived.sum()
            if number % 60 == 0:
                overlaps.append(len(KDTree(np.column_stack([places.real, places.imag])).query_pairs(1.999)))
    return seconds, arrivals, float(np.mean(overlaps))


def cost(floor: Floor) -> None:
    """A run repeats exactly, so each step counts with its least time, without a busy machine's pauses."""
    tunings = detour_tunings()
    libraries = {
        "C export": export,
        "DetourCrowd, as tuned for doors 3 wide": partial(detour, tunings["door3"]),
        "DetourCrowd at its cheapest: no avoidance": partial(
            detour, tunings["open80"]._replace(own_routes=2)
        ),
    }
    rows = []
    for name, library in libraries.items():
        runs = [roam(library, floor) for _ in range(REPEATS)]
        ms, (_, arrivals, overlaps) = 1e3 * np.min([run[0] for run in runs], axis=0), runs[0]
        rows.append([name, f"{ms.mean():.2f}", f"{ms.max():.2f}", f"{arrivals:,}", f"{overlaps:.0f}"])
    heads = ["Library", "Mean step, ms", "Longest", "Arrivals", "Pairs that overlap at a time"]
    table(f"{AGENTS:,} agents with goals of their own, for {STEPS:,} steps", heads, rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("map")
    parser.add_argument("--only", choices=["trips", "cost"])
    options = parser.parse_args()
    text = read_map(options.map, "map").text
    if options.only != "cost":
        trips(text)
    if options.only != "trips":
        cost(Map.of(text).floor)
