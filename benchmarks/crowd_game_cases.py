"""The cases of crowd_games.py. Each flies a library from one start, and returns its figures."""

from typing import Protocol

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike, NDArray
from runtimes import Agents, agents_at
from scipy.spatial.distance import pdist

RATE = 60
DT = 1 / RATE
STILL = 0.03  # a hundredth of the top speed
TOUCH = 0.05  # the widest gap that counts as one: a tenth of a radius
FORMATION_SECONDS, DOOR_SECONDS = 60, 600

Figures = dict[str, float]
Points = NDArray[np.complex128]


class Library(Protocol):
    def reset(self, walls: ArrayLike = ()) -> None: ...
    def step(self, agents: Agents, dt: float) -> None: ...


def block(columns: int, rows: int, spacing: float) -> Points:
    """Returns slots round the origin."""
    slots: Points = spacing * (np.arange(columns)[:, None] + 1j * np.arange(rows)).ravel()
    return slots - slots.mean()


def jitter(places: Points, most: float, rng: Generator) -> Points:
    return places + rng.uniform(-most, most, 2 * len(places)).view(complex)


def deepest_overlap(agents: Agents) -> float:
    """In the mean radius of the two, among those that yield."""
    them = agents[agents["yields"] > 0]
    first, second = np.triu_indices(len(them), 1)
    contact = them["radius"][first] + them["radius"][second]
    return max(float((2 - 2 * pdist(them["place"][:, None].view(float)) / contact).max()), 0)


def reversals(speeds: NDArray[np.float64]) -> float:
    """Counts an agent's changes from above STILL one way to above it the other. `speeds` is (step, agent)."""
    changes = [np.count_nonzero(np.diff(np.sign(its[abs(its) > STILL]))) for its in speeds.T]
    return float(np.mean(changes)) * RATE / len(speeds)


def horde(library: Library, rng: Generator, by_goal: bool = False) -> Figures:
    """All come from one side at a player who walks a circle and does not yield. It counts from 5 s to 40."""
    starts = (jitter(block(6, 10, 1.8), 0.3, rng) - 12) * np.exp(2j * np.pi * rng.random())
    agents = agents_at([*starts, 0], radius=0.5, max_speed=3, has_goal=by_goal, target=-1 if by_goal else 60)
    chasers, player = agents[:-1], agents[-1]
    player["yields"], player["target"] = 0, -1
    library.reset()
    ways, velocities, overlap = [], [], 0.0
    for frame in range(40 * RATE):
        player["velocity"] = 0.5 * np.exp(0.06j * frame * DT)
        player["place"] += player["velocity"] * DT
        chasers["goal"] = player["place"]
        library.step(agents, DT)
        overlap = max(overlap, deepest_overlap(agents))
        if frame >= 5 * RATE:
            ways.append(player["place"] - chasers["place"])
            velocities.append(chasers["velocity"].copy())
    way = np.array(ways)
    return {
        "Frames with a touch": np.mean(abs(way).min(axis=1) < 1 + TOUCH),
        "Reversals a second": reversals((np.array(velocities) * abs(way) / way).imag),
        "The horde's middle from the player": abs(way[-1].mean()),
        "Deepest overlap, radii": overlap,
    }


def formation(library: Library, rng: Generator) -> Figures:
    """Both blocks have slots 2.5 of their radii apart. At rest, all are within half a radius of theirs."""
    small, large = block(9, 10, 1.25), block(5, 8, 2.5)
    starts, slots = [*small, *jitter(large - 14, 0.2, rng)], [*small, *(large + 12)]
    agents = agents_at(starts, goal=slots, radius=[0.5] * 90 + [1] * 40, max_speed=3)
    library.reset()
    restless, overlap = 0, 0.0
    for frame in range(1, FORMATION_SECONDS * RATE + 1):
        library.step(agents, DT)
        overlap = max(overlap, deepest_overlap(agents))
        astray = abs(agents["place"] - agents["goal"]) > agents["radius"] / 2
        if astray.any() or abs(agents["velocity"]).max() > STILL:
            restless = frame
        elif frame > restless + 3 * RATE:
            break
    return {
        "Seconds to rest": restless * DT,
        "Off their slots": astray.sum(),
        "Deepest overlap, radii": overlap,
    }


def ranks(library: Library, rng: Generator) -> Figures:
    """A scout's way leads through an idle tank. Then the tank's leads through 64 idle infantry."""
    pair = agents_at([0, -8 + 1j * rng.normal(0, 0.2)], radius=[1.5, 0.5], max_speed=[2, 4], priority=[1, 0])
    pair["has_goal"][1], pair["goal"][1] = 1, 8
    library.reset()
    for _ in range(10 * RATE):
        library.step(pair, DT)

    agents = agents_at([-16, *jitter(block(8, 8, 1.6), 0.25, rng)], radius=0.5, max_speed=3)
    tank = agents[0]
    tank["radius"], tank["max_speed"], tank["priority"], tank["has_goal"], tank["goal"] = 1.5, 2, 1, 1, 99
    library.reset()
    swerve = 0.0
    for _ in range(16 * RATE):
        library.step(agents, DT)
        swerve = max(swerve, abs(tank["place"].imag))
    return {
        "Shoved, its radii": abs(pair["place"][0]) / 1.5,
        "Swerve, its radii": swerve / 1.5,
        "Share of its top speed": (tank["place"].real + 16) / 32,
    }


def door(library: Library, rng: Generator) -> Figures:
    """The web page's sizes and a door 1 wide, given wishes. All go from end to end, until each has passed."""
    corners = np.array([0.5 + 0.5j, 0.5 + 13j, 24 + 13j, 24 - 13j, 0.5 - 13j, 0.5 - 0.5j])
    corners = np.concatenate([corners, -corners])
    library.reset(np.column_stack([corners, np.roll(corners, 1)]))
    spots = block(48, 26, 1)
    starts = rng.choice(spots[abs(spots.real) > 1], 350, replace=False)
    radii = 0.17 + 0.23 * rng.random(350) ** 3
    agents = agents_at(starts, radius=radii, max_speed=2.4 * rng.uniform(0.85, 1.15, 350))
    onward, passed, frame = -np.sign(starts.real), np.zeros(350, bool), 0
    while frame < DOOR_SECONDS * RATE and not passed.all():
        onward[agents["place"].real * onward > 23] *= -1
        here = agents["place"] * onward  # as if all went to the right
        is_lined_up = (abs(here.imag) < 0.5 - 0.7 * radii) | (here.real > -0.5)
        way = np.where(here.real > 0.5, 1, np.where(is_lined_up, np.maximum(here.real + 1.5, 0.5), -1) - here)
        agents["wish"] = 99 * way * onward
        library.step(agents, DT)
        passed |= here.real > 1
        frame += 1
    return {
        "Seconds flown": frame * DT,
        "Share that passed": passed.mean(),
        "The same, of radius 0.3 or more": passed[radii >= 0.3].mean(),
    }
