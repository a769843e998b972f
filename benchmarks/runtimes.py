"""Each crowd export in its real runtime, driven step by step. The tests use this too.

A driver in drivers/ obeys lines of numbers: `0` makes a new crowd, `1 WALLS` replaces its walls, and
`2 DT AGENTS` takes a step. It answers a step with its seconds, what it allocated, and for each agent
x, y, vx, vy, heading and status. `3` saves the crowd and restores it into a new one, and
`4 COLUMNS SIZE TILES` makes walls of tiles, in which a number above 1 is a character. `5 START GOAL RADIUS`
asks for a path, and is answered with its length, whether it reaches, its number of points, and those.
"""

import os
import shutil
import socket
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ufo_evo.export.languages import LANGUAGES
from ufo_evo.export.source import source_code
from ufo_evo.scenarios.crowd.scenario import Crowd
from ufo_evo.store.brain import Brain

DRIVERS = Path(__file__).with_name("drivers")
AGENT = np.dtype(
    [
        ("id", float), ("place", complex), ("velocity", complex), ("radius", float), ("max_speed", float),
        ("wish", complex), ("has_goal", float), ("goal", complex), ("yields", float),
        ("priority", float), ("target", float), ("heading", float),
    ]
)  # fmt: skip
"""A target is an index into the agents of that step, or -1."""
Agents = NDArray[np.void]
STATUSES = np.array(["idle", "moving", "arrived", "blocked"])


class Recipe(NamedTuple):
    language: str
    driver: str
    run: Sequence[str]
    build: Sequence[str] = ()

    @property
    def programs(self) -> list[str]:
        return [command[0] for command in (self.build, self.run) if command and command[0] != "./driver"]


STRICT = "-Wall", "-Wextra", "-Wpedantic", "-Werror"
SANITIZE = "-fsanitize=address,undefined,float-cast-overflow", "-fno-sanitize-recover=all"
DOTNET_BUILD = "dotnet", "build", "-c:Release", "-o:out", "-v:q", "--disable-build-servers"
RECIPES = {
    "Python": Recipe("python", "driver.py", [sys.executable, "-S", "driver.py"]),  # -S: no installed package
    "Node.js": Recipe("javascript", "driver.js", ["node", "driver.js"]),
    "Mono": Recipe(
        "csharp", "driver.cs", ["mono", "driver.exe"],
        ["mcs", "-optimize", "-warnaserror", "-langversion:4", "driver.cs", "crowd.cs"],
    ),
    "C": Recipe(
        "c", "driver.c", ["./driver"],
        ["gcc", "-std=c99", "-O2", *STRICT, "-odriver", "driver.c", "-lm"],
    ),
    "C, sanitized": Recipe(
        "c", "driver.c", ["./driver"],
        ["gcc", "-std=c99", *SANITIZE, *STRICT, "-odriver", "driver.c", "-lm"],
    ),
    "LuaJIT": Recipe("lua", "driver.lua", ["luajit", "driver.lua"]),
    **{f"Lua 5.{n}": Recipe("lua", "driver.lua", [f"lua5.{n}", "driver.lua"]) for n in (1, 2, 3, 4)},
    "Godot 3": Recipe("gdscript", "driver.gd", ["godot3-server", "--quiet", "-s", "driver.gd"]),
    ".NET": Recipe(
        "csharp", "driver.cs", ["dotnet", "out/driver.dll"], DOTNET_BUILD
    ),
}  # fmt: skip
TESTED = [name for name in RECIPES if name not in ("C", ".NET")]  # the benchmarks run those two
# What `dotnet new console` would set.
PROJECT = """<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup>
<OutputType>Exe</OutputType>
<TargetFramework>net$(BundledNETCoreAppTargetFrameworkVersion)</TargetFramework>
<ImplicitUsings>enable</ImplicitUsings><Nullable>enable</Nullable><UseAppHost>false</UseAppHost>
</PropertyGroup></Project>"""


def agents_at(places: ArrayLike, **values: ArrayLike) -> Agents:
    """By default they yield, have a radius and a top speed of 1, and wish for nothing."""
    agents = np.zeros(np.size(places), AGENT)
    usual = {"id": range(len(agents)), "radius": 1, "max_speed": 1, "yields": 1, "has_goal": "goal" in values}
    for name, value in (usual | {"place": places, "target": -1} | values).items():
        agents[name] = value
    return agents


def agents_of(world: Crowd, **values: ArrayLike) -> Agents:
    """The simulation's, each with the wish that its route gives it."""
    fleet, them = world.fleet, world.fleet.agents
    own = {"radius": them["radius"], "max_speed": them["top_speed"], "yields": them["yields"]}
    motion = {"velocity": (1, 1j) @ fleet.velocity, "wish": them["preferred"]}
    roles = {"priority": them["priority"], "target": them["target"] - 1}
    return agents_at((1, 1j) @ fleet.position, **own | motion | roles | values)


class FoundPath(NamedTuple):
    points: NDArray[np.complex128]
    length: float
    reaches: bool


class Runtime:
    seconds: float
    statuses: NDArray[np.str_]
    allocated: float
    """Of the last step. Only C and C# count what they allocate."""

    def __init__(self, first_settings: Recipe, code: str, folder: Path) -> None:
        (folder / f"crowd{LANGUAGES[first_settings.language].suffixes[0]}").write_text(code)
        shutil.copy(DRIVERS / first_settings.driver, folder)
        if "dotnet" in first_settings.build:
            (folder / "driver.csproj").write_text(PROJECT)
        if first_settings.build:
            subprocess.run(first_settings.build, cwd=folder, check=True, stdout=sys.stderr.fileno())
        self._start(first_settings.run, folder)

    def _start(self, command: Sequence[str], folder: Path) -> None:
        self._process = subprocess.Popen(command, cwd=folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self._input, self._output = self._process.stdin, self._process.stdout

    def _send(self, numbers: Sequence[float]) -> None:
        self._input.write(" ".join(map(repr, numbers)).encode() + b"\n")
        self._input.flush()

    def _receive(self, count: int) -> NDArray[np.float64]:
        return np.array(self._output.readline().split(), float)

    def reset(self, walls: ArrayLike = ()) -> None:
        self._send([0])
        self.set_walls(walls)

    def set_walls(self, walls: ArrayLike) -> None:
        """(wall, 2): each one's ends."""
        self._send([1, *np.array(walls, complex).ravel().view(float).tolist()])

    def set_tiles(self, rows: NDArray[np.bool_] | Sequence[str], size: float) -> None:
        """If the library refuses them, the walls stay as they were."""
        tiles = [ord(tile) if isinstance(tile, str) else int(tile) for row in rows for tile in row]
        self._send([4, len(rows[0]), size, *tiles])

    def find_path(self, start: complex, goal: complex, radius: float) -> FoundPath:
        self._send([5, *np.array([start, goal], complex).view(float).tolist(), float(radius)])
        reply = self._receive(3)
        rest = np.append(reply[3:], self._receive(2 * int(reply[2])) if len(reply) < 3 + reply[2] else [])
        return FoundPath(rest.view(complex), reply[0], bool(reply[1]))

    def save_and_restore(self) -> None:
        """The agents' ids must run from 0, with none left out."""
        self._send([3])

    def step(self, agents: Agents, dt: float) -> None:
        self._send([2, float(dt), *agents.view(float).tolist()])
        reply = self._receive(2 + 6 * len(agents))
        self.seconds, self.allocated = reply[:2]
        agents["place"], agents["velocity"], rest = reply[2:].view(complex).reshape(-1, 3).T
        agents["heading"], self.statuses = rest.real, STATUSES[rest.imag.astype(int)]

    def close(self) -> None:
        self._input.close()
        self._output.close()
        if status := self._process.wait():
            raise subprocess.CalledProcessError(status, self._process.args)


class Godot(Runtime):
    def _start(self, command: Sequence[str], folder: Path) -> None:
        with socket.create_server(("127.0.0.1", 0)) as server:
            server.settimeout(30)
            own = {"PORT": str(server.getsockname()[1]), "HOME": str(folder), "LANG": "en_US"}
            self._process = subprocess.Popen(command, cwd=folder, env=os.environ | own)
            with server.accept()[0] as peer:
                peer.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                self._input = self._output = peer.makefile("rwb")

    def _send(self, numbers: Sequence[float]) -> None:
        self._input.write(np.int32(len(numbers)).tobytes() + np.array(numbers, float).tobytes())
        self._input.flush()

    def _receive(self, count: int) -> NDArray[np.float64]:
        return np.frombuffer(self._output.read(8 * count))


def start(name: str, code: str, folder: Path) -> Runtime:
    return (Godot if name.startswith("Godot") else Runtime)(RECIPES[name], code, folder)


def code_for(name: str, brain: Brain) -> str:
    return source_code(brain, LANGUAGES[RECIPES[name].language])
