"""What CMA-ES trains on. Each generation draws new maps, sizes and steps."""

import numpy as np
from numpy.random import Generator

from ufo_evo.maps.grid import FLOOR, WALL, Cells, Map
from ufo_evo.scenarios.crowd.settings import CrowdSettings

PUZZLES = ("box", "door", "rooms", "row")
PUZZLE_MOMENTS = 400  # after which an agent that has not arrived is stuck


def open_floor(columns: int, rows: int) -> Cells:
    return np.full((rows, columns), FLOOR, np.uint8)


def two_rooms(columns: int, rows: int, door: int, thickness: int) -> Cells:
    """Returns two rooms joined by a door, each with a station along its far wall."""
    cells = open_floor(2 * columns + thickness, rows)
    cells[:, 0], cells[:, -1], cells[:, columns:-columns] = ord("1"), ord("2"), WALL
    cells[(rows - door) // 2 :][:door, columns:-columns] = FLOOR
    return cells


def training_episodes(s: CrowdSettings, rng: Generator) -> list[CrowdSettings]:
    def between(low: int, high: int) -> int:
        return int(rng.integers(low, high + 1))

    passage = two_rooms(14, 18, between(6, 10), between(8, 22))
    return [
        _flow(s, rng, open_floor(50, 34), 40, 1.5),
        _flow(s, rng, open_floor(44, 28), between(12, 30), 1.25),
        _flow(s, rng, open_floor(32, 22), between(40, 54), 1.25),
        _flow(s, rng, open_floor(40, 26), 30, 1, unyielding=between(0, 3), **_mixed_sizes(rng)),
        _flow(s, rng, open_floor(26, 20), 32, 1, parked=26),
        _flow(s, rng, two_rooms(15, 18, between(3, 4), between(1, 3)), between(8, 14), 2.5),
        _flow(s, rng, two_rooms(15, 18, between(5, 6), between(1, 3)), between(16, 24), 2),
        _flow(s, rng, passage, between(24, 34), 2),
        *(puzzle(s, rng, str(rng.choice(PUZZLES)), 100) for _ in range(2)),
    ]


def puzzle(s: CrowdSettings, rng: Generator, kind: str, moments: float = PUZZLE_MOMENTS) -> CrowdSettings:
    """Returns the settings of a puzzle for two to twenty agents of mixed sizes and speeds."""
    sizes = _mixed_sizes(rng)
    return _trial(s, rng, moments, puzzle=kind, population=int(rng.integers(2, 21)), **sizes)


def _mixed_sizes(rng: Generator) -> dict[str, float]:
    return {"radius_spread": rng.uniform(1, 1.65), "speed_spread": rng.uniform(1, 1.4)}


def _flow(
    s: CrowdSettings, rng: Generator, cells: Cells, count: int, length: float, **values: object
) -> CrowdSettings:
    """Returns a trial of endless trips on `cells`, each one radius wide. `length` scales trial_seconds."""
    moments = length * s.trial_seconds * s.max_speed / s.radius
    values = {"radius_spread": 1, "speed_spread": 1} | values
    return _trial(
        s, rng, moments, map=Map(cells).text, cell=s.radius, puzzle="none", population=count, **values
    )


def _trial(s: CrowdSettings, rng: Generator, moments: float, **values: object) -> CrowdSettings:
    """Returns a trial with steps of 0.13 to 0.3 moments, as in games, which is cheaper than short ones."""
    moment = s.radius / s.max_speed
    tick_rate = min(max(round(1 / (moment * rng.uniform(0.13, 0.3))), 1), 1000)
    seconds = float(np.clip(moments * moment, *s.limits("trial_seconds")))
    return s.replace(
        **{"parked": 0, "unyielding": 0, "tick_rate": tick_rate, "trial_seconds": seconds} | values
    )
