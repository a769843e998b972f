"""What awkward levels cost the crowd library, each beside a plain one. It runs the JavaScript in Node.js.

It prints Markdown. Agents have a radius of 0.5 and a top speed of 3, at 60 Hz, unless a case says otherwise.
"""

import numpy as np
from crowd import table
from crowd_exports import running
from numpy.typing import NDArray
from runtimes import Agents, Runtime, agents_at

DT, REPEATS, MAZE_SIDE = 1 / 60, 3, 317


def walkers(places: NDArray[np.complex128], **values: object) -> Agents:
    return agents_at(places, **{"radius": 0.5, "max_speed": 3} | values)


def milliseconds(node: Runtime, agents: Agents, steps: int) -> float:
    """The least of a few runs, so that the first can warm up the compiler."""
    totals = []
    for _ in range(REPEATS):
        node.reset()
        moved, total = agents.copy(), 0.0
        for _ in range(steps):
            node.step(moved, DT)
            total += node.seconds
        totals.append(total)
    return 1e3 * min(totals)


def bullet(node: Runtime) -> tuple[float, float]:
    rng, spots = np.random.default_rng(0), 2 * (np.arange(100) % 10 + 1j * (np.arange(100) // 10))
    agents = walkers(np.append(spots, 500), wish=rng.uniform(-0.5, 0.5, (101, 2)) @ (1, 1j))
    agents["radius"][-1], agents["max_speed"][-1], agents["wish"][-1] = 0.05, 30, 30
    return milliseconds(node, agents[:-1], 300), milliseconds(node, agents, 300)


def pile(node: Runtime) -> tuple[float, float]:
    few, many = (milliseconds(node, walkers(np.zeros(count, complex)), 60) for count in (300, 3000))
    return few, many


def carve_maze() -> tuple[NDArray[np.bool_], list[NDArray[np.complex128]]]:
    """Its walls, and ten trips (start, goal) of ten tiles each."""
    rng, is_wall = np.random.default_rng(0), np.ones((MAZE_SIDE, MAZE_SIDE), bool)
    trail, trips, is_wall[1, 1] = [(1, 1)], [], False
    while trail:
        y, x = trail[-1]
        ways = [(y + 2, x), (y - 2, x), (y, x + 2), (y, x - 2)]
        ways = [way for way in ways if min(way) > 0 and max(way) < MAZE_SIDE and is_wall[way]]
        if not ways:
            trail.pop()
            continue
        trail.append(way := ways[rng.integers(len(ways))])
        is_wall[way] = is_wall[(y + way[0]) // 2, (x + way[1]) // 2] = False
        if len(trips) < 10 and len(trail) == 100 * (len(trips) + 1):
            trips.append((np.array([trail[-6], way]) + 0.5) @ (1j, 1))
    return is_wall, trips


def maze_frames(node: Runtime, toggles: bool) -> int:
    is_wall, trips = carve_maze()
    starts, goals = np.transpose(trips)
    agents = walkers(starts, goal=goals, radius=0.3)
    node.reset()
    node.set_tiles(is_wall, 1)
    for frame in range(1, 20_000):
        if toggles and frame % 60 == 0:
            is_wall[-2, -2] ^= True
            node.set_tiles(is_wall, 1)
        node.step(agents, DT)
        if (node.statuses == "arrived").all():
            break
    return frame


if __name__ == "__main__":
    with running("Node.js") as node:
        cases = {
            "100 agents, and then a distant bullet too: ms for 300 steps": bullet(node),
            "300 agents on one point, and then 3,000: ms for 60 steps": pile(node),
            "Ten trips in a maze, and then while a far tile toggles: frames": (
                maze_frames(node, toggles=False),
                maze_frames(node, toggles=True),
            ),
        }
    rows = [
        [name, f"{one:,.0f}", f"{other:,.0f}", f"{other / one:.2f}"] for name, (one, other) in cases.items()
    ]
    table("Awkward levels", ["Case", "Plain", "Awkward", "Ratio"], rows)
