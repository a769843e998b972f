"""A scripted player's score at each level of Play in hunt: python benchmarks/play.py

It plays as a person might: with the arrow keys, and a fifth of a second late.
"""

from collections import deque
from statistics import mean, median

import numpy as np

from ufo_evo.runs.live import LiveRun
from ufo_evo.scenarios.own.play import OwnRound
from ufo_evo.store.config import make_setup
from ufo_evo.ui.state.game import Game

SEEDS, ROUNDS = range(1, 11), 3
EVOLVED_SECONDS, LATE_TICKS = 180, 6
FEAR_OF_WALLS = 2


def wish(game: Game) -> np.ndarray:
    """A hunter heads for the nearest prey. A prey shuns each hunter and wall, the near ones most."""
    (enemies,) = (world for world in game.world.species if world is not game.world)
    me = game.world.fleet.position[:, 0]
    ways = enemies.fleet.position.T - me
    distances = np.hypot(*ways.T)
    if game.role == "hunter":
        return ways[distances.argmin()]
    walls = 1 / me**2 - 1 / (game.world.size - me) ** 2
    return FEAR_OF_WALLS * walls - (ways / distances[:, None] ** 3).sum(axis=0)


def score(game: Game, role: str, level: int) -> float:
    game.begin(role, level)
    seen: deque[np.ndarray] = deque(maxlen=LATE_TICKS)
    while not game.is_over:
        seen.append(wish(game))
        x, y = (seen[0] / abs(seen[0]).max()).round().astype(int).tolist()
        game.round.controls.pushes = {(x, 0), (0, y)}
        game.advance(1)
    return game.round.score or 0


def main() -> None:
    scores: dict[str, list[list[float]]] = {"hunter": [], "prey": []}
    for seed in SEEDS:
        run = LiveRun(make_setup(("the benchmark", {"scenario": "hunt", "seed": seed})).settings)
        run.advance(run.settings.ticks(EVOLVED_SECONDS))
        game = Game(run, OwnRound, set())
        for role, rows in scores.items():
            levels = range(len(game.levels[role]))
            rows.append([mean(score(game, role, level) for _ in range(ROUNDS)) for level in levels])
    for role, rows in scores.items():
        medians = [median(column) for column in zip(*rows, strict=True)]
        print(f"As {role}, by level:", *(f"{value:.1f}" for value in medians), end=". ")
        print(f"The last is {medians[-1] / medians[0]:.2f} of the first.")


if __name__ == "__main__":
    main()
