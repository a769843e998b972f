"""The crowd's exports: C beside RVO2 and DetourCrowd, and every language's speed and flow.

It prints Markdown. It needs the `orca` extra, Debian's librecast-dev, and the runtimes that .ci/run installs.
"""

import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from math import sqrt
from pathlib import Path
from statistics import geometric_mean, median
from tempfile import TemporaryDirectory

from crowd import overlaps, ratio, table
from crowd_cases import CASES
from crowd_flights import Counts, Entrant, counts_of, fly_for, stored_tunings, total
from crowd_rivals import DETOUR_CASES, Detour, Export, Rvo, Timed, detour_tunings
from joblib import Parallel, delayed
from runtimes import Runtime, start

import ufo_evo
from ufo_evo.maps.grid import Map
from ufo_evo.scenarios.crowd import Crowd
from ufo_evo.scenarios.crowd.lessons import open_floor
from ufo_evo.scenarios.crowd.settings import CrowdSettings
from ufo_evo.seeds import Purpose, stream

BRAIN = ufo_evo.load_brain("champion", "crowd")
SIMULATION = Entrant(BRAIN.weights, {"hidden": list(BRAIN.layers[1:-1])})
TRIALS, FLOW_CASES, FRAME = 2, ("open80", "door5", "door3"), 0.008
# The agents that each is timed with.
RUNTIMES = {
    "C": 2000,
    "Node.js": 2000,
    "Mono": 2000,
    "LuaJIT": 2000,
    "Lua 5.4": 200,
    "Python": 100,
    "Godot 3": 100,
}
Board = Callable[[Crowd], Timed | Rvo]


@contextmanager
def running(name: str) -> Iterator[Runtime]:
    with TemporaryDirectory() as folder, closing(start(name, BRAIN, Path(folder))) as runtime:
        yield runtime


def fly(board: Board, settings: CrowdSettings, ticks: int, trial: int = 0) -> Counts:
    """Adds `ns`, for each agent: the median step of the flight's second half."""
    pilot = board(Crowd(settings, stream(0, Purpose.EXAM, trial)))
    pilot.fly(ticks)
    return counts_of(pilot) | {"ns": 1e9 * median(pilot.seconds[ticks // 2 :]) / len(pilot.fleet)}


def fly_case(board: Board, name: str) -> Counts:
    _, settings, seconds = CASES[name]
    flights = total(fly(board, settings, settings.ticks(seconds), trial) for trial in range(TRIALS))
    return {key: value / TRIALS for key, value in flights.items()}


def open_plain(count: int) -> CrowdSettings:
    """As thick as the open case with 80."""
    floor = open_floor(round(77 * sqrt(count / 80)), round(43 * sqrt(count / 80)))
    return CASES["open80"].settings.replace(map=Map(floor).text, population=count)


def contenders(c: Runtime, case: str) -> dict[str, Board]:
    return {
        "C export": lambda world: Export(world, c),
        "RVO2": lambda world: Rvo(world, stored_tunings()[case]),
        "DetourCrowd": lambda world: Detour(world, detour_tunings()[case]),
    }


def rivals() -> None:
    with running("C") as c:
        rows = [
            [f"{CASES[case].title}: {name}", f"{it['deliveries']:.0f}", overlaps(it), f"{it['ns']:,.0f}"]
            for case in DETOUR_CASES
            for name, board in contenders(c, case).items()
            for it in [fly_case(board, case)]
        ]
    table("Each rival is tuned for the case", ["Case", "Deliveries", "Overlaps (depth)", "ns an agent"], rows)


def scale() -> None:
    """They take turns, so that a busy moment slows all alike."""
    with running("C") as small, running("C") as large:
        pilots = {
            (name, count): board(Crowd(open_plain(count), stream(0, Purpose.EXAM)))
            for count, c in ((1000, small), (10_000, large))
            for name, board in contenders(c, "open80").items()
        }
        for _ in range(20):
            for pilot in pilots.values():
                pilot.fly(5)
    ns = {key: 1e9 * median(pilot.seconds[40:]) / key[1] for key, pilot in pilots.items()}
    rows = [
        [name, f"{ns[name, 1000]:,.0f}", f"{ns[name, 10_000]:,.0f}", ratio(ns[name, 10_000], ns[name, 1000])]
        for name in dict.fromkeys(name for name, _ in pilots)
    ]
    table("Median ns for each agent, on an open floor", ["Library", "1,000", "10,000", "Growth"], rows)


def speeds() -> None:
    def timed(name: str) -> float:
        with running(name) as runtime:
            return fly(lambda world: Export(world, runtime), open_plain(RUNTIMES[name]), 100)["ns"]

    rounds = [{name: timed(name) for name in RUNTIMES} for _ in range(3)]
    rows = [
        [name, f"{count:,}", f"{ns / 1000:.2f}", f"{FRAME * 1e9 / ns:,.0f}"]
        for name, count in RUNTIMES.items()
        for ns in [median(times[name] for times in rounds)]
    ]
    table("On an open floor", ["Runtime", "Timed with", "Microseconds an agent", "Agents in 8 ms"], rows)


def deliveries(name: str, case: str) -> float:
    if name == "Simulation":
        trials = (stream(0, Purpose.EXAM, trial) for trial in range(TRIALS))
        return total(fly_for(SIMULATION, *CASES[case][1:], rng) for rng in trials)["deliveries"] / TRIALS
    with running(name) as runtime:
        return fly_case(lambda world: Export(world, runtime), case)["deliveries"]


def flows() -> None:
    names = ["Simulation", *reversed(RUNTIMES)]
    results = iter(Parallel(-1)(delayed(deliveries)(name, case) for name in names for case in FLOW_CASES))
    flown = {name: [next(results) for _ in FLOW_CASES] for name in names}
    rows = [
        [
            name,
            *(f"{count:.0f}" for count in counts),
            ratio(*map(geometric_mean, (counts, flown["Simulation"]))),
        ]
        for name, counts in flown.items()
    ]
    table(
        "Deliveries, given only wishes",
        ["Runtime", *(CASES[case].title for case in FLOW_CASES), "Share"],
        rows,
    )


SECTIONS = {section.__name__: section for section in (rivals, scale, speeds, flows)}

if __name__ == "__main__":
    if not SECTIONS.keys() >= set(sys.argv[1:]):
        sys.exit(f"{__doc__}\nName any of {', '.join(SECTIONS)}, or none for all.")
    for section in sys.argv[1:] or SECTIONS:
        SECTIONS[section]()
