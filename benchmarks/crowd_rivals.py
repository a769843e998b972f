"""Libraries as pilots of the simulation, which gives all the same routes and counts their overlaps alike.

Run it to tune DetourCrowd for each case, on training seeds. That needs g++ and Debian's librecast-dev.
"""

import ctypes
import json
import subprocess
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
from common import seconds_for
from crowd_cases import CASES, MOMENT, PLAIN
from crowd_flights import counts_of
from joblib import parallel_config
from runtimes import DRIVERS, Agents, Runtime, agents_of
from tune_crowd_orca import scores, search, too_deep, write_tunings

from ufo_evo.scenarios.crowd.pilots import GuardAlone, Orca, OrcaTuning
from ufo_evo.scenarios.crowd.scenario import Crowd
from ufo_evo.seeds import Purpose, stream

TUNINGS_FILE = Path(__file__).with_name("crowd_detour.json")
# Detour has one radius for each mesh, and no agents that do not yield.
DETOUR_CASES = "open80", "open200", "door5", "door3", "corridor", "pillars"


class DetourTuning(NamedTuple):
    """In radii and moments. The weights and the bias are those of dtObstacleAvoidanceParams."""

    padding: float
    sight: float
    acceleration: float
    horizon: float
    wish_weight: float
    steady_weight: float
    side_weight: float
    impact_weight: float
    bias: float
    separation: float
    rings: float  # of sampled velocities; rounded, as is the next
    depth: float  # 0 turns avoidance off, and leaves only its pushing apart
    own_routes: float  # above 1 it finds its own, and otherwise it is given ours


LOWEST = DetourTuning(0.005, 2.5, 0.3, 0.5, 0.5, 0.05, 0.05, 0.3, 0.1, 0.01, 1, 1, 0.5)
HIGHEST = DetourTuning(0.3, 16, 20, 20, 8, 4, 4, 10, 0.9, 3, 3, 5, 2)
START = DetourTuning(0.05, 8, 4, 6, 2, 0.75, 0.75, 2.5, 0.5, 0.1, 2, 3, 1)  # near its demo's


class Timed(GuardAlone):
    """With no guard but its own."""

    def __init__(self, world: Crowd) -> None:
        super().__init__(world)
        self.crowd, self.seconds = world, list[float]()
        self.fleet.agents["unguarded"] = self.fleet.agents["yields"]


class Export(Timed):
    def __init__(self, world: Crowd, runtime: Runtime) -> None:
        super().__init__(world)
        self.runtime = runtime
        runtime.reset(world.scene.ground.walls.segments)

    def orders(self) -> Agents:
        return agents_of(self.crowd)

    def steer(self) -> None:
        self.runtime.step(agents := self.orders(), 1 / self.settings.tick_rate)
        self.seconds.append(self.runtime.seconds)
        velocity = np.where(agents["yields"], agents["velocity"], agents["wish"])
        self.fleet.wish[:] = velocity.real, velocity.imag


class ExportWithGoals(Export):
    """It finds its own routes."""

    def orders(self) -> Agents:
        return agents_of(self.crowd, goal=self.fleet.agents["goal"], wish=0)


class Rvo(Orca):
    """Its C++ step is timed, without the calls that pass it the state."""

    def __init__(self, world: Crowd, tuning: OrcaTuning) -> None:
        super().__init__(world, tuning)
        self.seconds = list[float]()

    def steer(self) -> None:
        self.brief()
        self.seconds.append(seconds_for(self.rvo.do_step))
        super().steer()


@cache
def detour_library() -> ctypes.CDLL:
    with TemporaryDirectory() as folder:
        flags = ["-O2", "-shared", "-fPIC", "-I/usr/include/recastnavigation", f"-o{folder}/detour.so"]
        subprocess.run(
            ["g++", *flags, DRIVERS / "detour.cpp", "-lDetourCrowd", "-lDetour", "-lRecast"], check=True
        )
        library = ctypes.CDLL(f"{folder}/detour.so")
    library.make.restype, library.step.restype = ctypes.c_void_p, ctypes.c_double
    return library


class Detour(Timed):
    def __init__(self, world: Crowd, tuning: DetourTuning) -> None:
        super().__init__(world)
        floor, self.library = np.ascontiguousarray(world.scene.space.map.floor), detour_library()
        self.places, numbers = (self.fleet.position.T / PLAIN.radius).copy("C"), np.array(tuning, np.float32)
        made = self.library.make(
            floor.ctypes, *floor.shape[::-1], len(self.fleet), self.places.ctypes, numbers.ctypes
        )
        self.handle = ctypes.c_void_p(made)

    def __del__(self) -> None:
        self.library.destroy(self.handle)

    def steer(self) -> None:
        """It moves its agents itself, and may shove them faster than they could fly."""
        agents, dt = self.fleet.agents, 1 / self.settings.tick_rate
        wishes = (agents["preferred"] / PLAIN.max_speed).astype(np.complex64)
        goals = (agents["goal"] / PLAIN.radius).astype(np.complex64)
        step = ctypes.c_float(dt / MOMENT)
        self.seconds.append(
            self.library.step(self.handle, wishes.ctypes, goals.ctypes, step, self.places.ctypes)
        )
        way = self.places.T * PLAIN.radius - self.fleet.position
        self.fleet.wish[:] = way / np.maximum(np.hypot(*way) / PLAIN.max_speed, dt)
        self.fleet.position += way - self.fleet.wish * dt


def detour_tunings() -> dict[str, DetourTuning]:
    return {name: DetourTuning(**values) for name, values in json.loads(TUNINGS_FILE.read_text()).items()}


def flow(name: str, tuning: DetourTuning, seed: int, share: float = 0.5) -> float:
    """Over a share of the case's time, and with the limit on overlaps that ORCA is tuned under."""
    _, settings, seconds = CASES[name]
    pilot = Detour(Crowd(settings, stream(seed, Purpose.TRAINING)), tuning)
    pilot.fly(settings.ticks(seconds * share))
    return counts_of(pilot)["deliveries"] / share / too_deep(counts_of(pilot))


def main() -> None:
    """Each case is searched, and then keeps the best of all the results on new seeds, at full length."""
    with parallel_config(n_jobs=-1):
        found = [START, *(search(partial(flow, name), START, LOWEST, HIGHEST) for name in DETOUR_CASES)]
        found += [tuning._replace(depth=0) for tuning in found]
        best = {
            name: found[scores(partial(flow, name, share=1), found, range(1000, 1012)).argmax()]
            for name in DETOUR_CASES
        }
    write_tunings(TUNINGS_FILE, best)


if __name__ == "__main__":
    import crowd_rivals  # so that the workers can import what they run

    crowd_rivals.main()
