"""The crowd's exports: C beside RVO2 and DetourCrowd, and the speed and flow of every language.

It prints Markdown. It needs the `orca` extra, Debian's librecast-dev, and the runtimes that .ci/run installs.
If the .NET SDK is on the path, it runs the C# there too.
"""

import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import cache
from math import sqrt
from pathlib import Path
from shutil import which
from statistics import geometric_mean, median
from tempfile import TemporaryDirectory

import numpy as np
from crowd import overlaps, ratio, table
from crowd_cases import CASES
from crowd_flights import Counts, Entrant, counts_of, fly_for, stored_tunings, total
from crowd_rivals import DETOUR_CASES, Detour, Export, Rvo, Timed, detour_tunings
from runtimes import DOTNET_BUILD, PROJECT, Agents, Runtime, agents_of, code_for, start

import ufo_evo
from ufo_evo.maps.grid import Map
from ufo_evo.scenarios.crowd.scenario import Crowd, open_floor
from ufo_evo.scenarios.crowd.settings import CrowdSettings
from ufo_evo.seeds import Purpose, stream
from ufo_evo.sim.walls import Segments

BRAIN = ufo_evo.load_brain("champion", "crowd")
SIMULATION = Entrant(BRAIN.weights, {"hidden": list(BRAIN.layers[1:-1])})
ROUNDS = 3
TRIALS, FLOW_CASES, FRAME = 2, ("open80", "door5", "door3"), 0.008
# The agents that each is timed with.
RUNTIMES = {
    "C": 2000,
    "Node.js": 2000,
    "Mono": 2000,
    **({".NET": 2000} if which("dotnet") else {}),
    "LuaJIT": 2000,
    "Lua 5.4": 200,
    "Python": 100,
    "Godot 3": 100,
}
Board = Callable[[Crowd], Timed | Rvo]


@contextmanager
def running(name: str) -> Iterator[Runtime]:
    """The champion's export, in the runtime of that name."""
    with TemporaryDirectory() as folder, closing(start(name, code_for(name, BRAIN), Path(folder))) as runtime:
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


@cache
def recording(count: int) -> tuple[Segments, float, list[Agents]]:
    """The walls, the length of a step, and the agents before each of 50 steps on an open floor."""
    world, steps = Crowd(open_plain(count), stream(0, Purpose.EXAM)), []
    with running("C") as c:
        pilot = Export(world, c)
        for _ in range(100):
            pilot.fly(1)
            steps.append(agents_of(world))
    return world.scene.ground.walls.segments, 1 / world.settings.tick_rate, steps[50:]


def step_times(name: str, count: int) -> list[float]:
    """The seconds that each recorded step took, once the runtime was warm."""
    (walls, dt, steps), seconds = recording(count), []
    with running(name) as runtime:
        runtime.reset(walls)
        for agents in steps:
            runtime.step(agents.copy(), dt)
            seconds.append(runtime.seconds)
    return seconds[25:]


def speeds() -> None:
    rows = []
    for name, count in RUNTIMES.items():
        seconds = np.median([step_times(name, count) for _ in range(ROUNDS)]) / count
        rows.append([name, f"{count:,}", f"{1e6 * seconds:.2f}", f"{FRAME / seconds:,.0f}"])
    heads = ["Runtime", "Timed with", "Microseconds an agent", "Agents in 8 ms"]
    table("The median step on an open floor", heads, rows)


def flow(name: str) -> tuple[float, float]:
    """Returns the geometric mean of the deliveries over FLOW_CASES, and all the overlaps."""
    with running(name) as runtime:
        flights = [fly_case(lambda world: Export(world, runtime), case) for case in FLOW_CASES]
    return geometric_mean(it["deliveries"] for it in flights), TRIALS * sum(it["overlaps"] for it in flights)


def simulated_deliveries(case: str) -> float:
    trials = (stream(0, Purpose.EXAM, trial) for trial in range(TRIALS))
    return total(fly_for(SIMULATION, *CASES[case][1:], rng) for rng in trials)["deliveries"] / TRIALS


def flows() -> None:
    simulated, rows = geometric_mean(map(simulated_deliveries, FLOW_CASES)), []
    for name in RUNTIMES:
        deliveries, overlapped = flow(name)
        rows.append([name, f"{deliveries:.1f}", f"{deliveries / simulated:.3f}", f"{overlapped:.0f}"])
    heads = ["Runtime", "Deliveries", "Over the simulation's", "Overlaps"]
    table("Given only wishes, on the open floor and at the two doors", heads, rows)


def dotnet() -> None:
    """Builds each scenario's C# as a new project would, with warnings as errors."""
    if not which("dotnet"):
        return
    with TemporaryDirectory() as folder:
        Path(folder, "game.csproj").write_text(PROJECT)
        for scenario in ("classic", "seek", "course", "traffic", "crowd"):
            Path(folder, f"{scenario}.cs").write_text(
                code_for(".NET", ufo_evo.load_brain("champion", scenario))
            )
        subprocess.run([*DOTNET_BUILD, "-warnaserror", "-p:OutputType=Library"], cwd=folder, check=True)


SECTIONS = {section.__name__: section for section in (rivals, scale, speeds, flows, dotnet)}

if __name__ == "__main__":
    if not SECTIONS.keys() >= set(sys.argv[1:]):
        sys.exit(f"{__doc__}\nName any of {', '.join(SECTIONS)}, or none for all.")
    for section in sys.argv[1:] or SECTIONS:
        SECTIONS[section]()
