"""The crowd's exports: C beside RVO2 and DetourCrowd, and every language beside the last release's.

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
from release import ROOT, checked_out, python
from runtimes import DOTNET_BUILD, PROJECT, RECIPES, Agents, Runtime, agents_of, code_for, start

import ufo_evo
from ufo_evo.maps.grid import Map
from ufo_evo.scenarios.crowd.scenario import Crowd, open_floor
from ufo_evo.scenarios.crowd.settings import CrowdSettings
from ufo_evo.seeds import Purpose, stream
from ufo_evo.sim.walls import Segments

BRAIN = ufo_evo.load_brain("champion", "crowd")
SIMULATION = Entrant(BRAIN.weights, {"hidden": list(BRAIN.layers[1:-1])})
RELEASE, ROUNDS = "303149c", 3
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


@cache
def exported(source: Path, language: str) -> str:
    return python(source, *f"-m ufo_evo export champion --scenario crowd --to {language}".split())[1]


@contextmanager
def running(name: str, source: Path = ROOT) -> Iterator[Runtime]:
    """The champion's export, from the checkout in `source`."""
    code = exported(source, RECIPES[name].language)
    drivers = source / "benchmarks" / "drivers"
    with TemporaryDirectory() as folder, closing(start(name, code, Path(folder), drivers)) as runtime:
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


def timed_in_turns(name: str, count: int, release: Path) -> list[list[float]]:
    """Returns (step, 2): the seconds that this checkout and the release took, once both were warm."""
    (walls, dt, steps), seconds = recording(count), []
    with running(name) as now, running(name, release) as then:
        now.reset(walls)
        then.reset(walls)
        for agents in steps:
            now.step(agents.copy(), dt)
            then.step(agents.copy(), dt)
            seconds.append([now.seconds, then.seconds])
    return seconds[25:]


def speeds() -> None:
    """Both take the same steps in turns, so that a busy moment slows both alike. These are medians."""
    rows = []
    with checked_out(RELEASE) as release:
        for name, count in RUNTIMES.items():
            seconds = np.vstack([timed_in_turns(name, count, release) for _ in range(ROUNDS)]) / count
            (now, then), share = np.median(seconds, axis=0), np.median(seconds[:, 0] / seconds[:, 1])
            figures = (f"{figure:.2f}" for figure in (1e6 * now, 1e6 * then, share))
            rows.append([name, f"{count:,}", *figures, f"{FRAME / now:,.0f}"])
    heads = ["Runtime", "Timed with", "Microseconds an agent", "The release's", "Ratio", "Agents in 8 ms"]
    table("On an open floor", heads, rows)


def flow(name: str, source: Path) -> tuple[float, float]:
    """Returns the geometric mean of the deliveries over FLOW_CASES, and all the overlaps."""
    with running(name, source) as runtime:
        flights = [fly_case(lambda world: Export(world, runtime), case) for case in FLOW_CASES]
    return geometric_mean(it["deliveries"] for it in flights), TRIALS * sum(it["overlaps"] for it in flights)


def simulated_deliveries(case: str) -> float:
    trials = (stream(0, Purpose.EXAM, trial) for trial in range(TRIALS))
    return total(fly_for(SIMULATION, *CASES[case][1:], rng) for rng in trials)["deliveries"] / TRIALS


def flows() -> None:
    simulated, rows = geometric_mean(map(simulated_deliveries, FLOW_CASES)), []
    with checked_out(RELEASE) as release:
        for name in RUNTIMES:
            (now, overlapped), (then, _) = flow(name, ROOT), flow(name, release)
            rows.append(
                [name, f"{now:.1f}", f"{now / then:.3f}", f"{now / simulated:.3f}", f"{overlapped:.0f}"]
            )
    heads = ["Runtime", "Deliveries", "Over the release's", "Over the simulation's", "Overlaps"]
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


def lines() -> None:
    def count(source: Path) -> int:
        files = (source / "ufo_evo" / "export").rglob("*")
        return sum(len(it.read_bytes().splitlines()) for it in files if it.suffix in (".py", ".txt", ".toml"))

    with checked_out(RELEASE) as release:
        table("In export/", ["Lines", "The release's"], [[f"{count(ROOT):,}", f"{count(release):,}"]])


SECTIONS = {section.__name__: section for section in (rivals, scale, speeds, flows, dotnet, lines)}

if __name__ == "__main__":
    if not SECTIONS.keys() >= set(sys.argv[1:]):
        sys.exit(f"{__doc__}\nName any of {', '.join(SECTIONS)}, or none for all.")
    for section in sys.argv[1:] or SECTIONS:
        SECTIONS[section]()
