"""examples/foraging.py in plain NumPy, with none of the building blocks. Points are x + yj.

`Foraging` is the same world. `Coarse` is quicker, as its walls are only near enough.
"""

from pathlib import Path

import numpy as np

from ufo_evo import OwnWorld

CELL, FOOD, SIGHT, REACH = 30, 40, 300, 80
ANGLES = np.radians([-45, 0, 45])
GRID = (Path(__file__).parent.parent / "assets/maps/pillars.txt").read_text().split()
IS_WALL = np.array([[cell == "#" for cell in row] for row in GRID])
FLOOR = (np.argwhere(~IS_WALL)[:, ::-1] + 0.5) * CELL
STEPS = np.linspace(0, REACH, 17)[1:]
BLOCKS = [(3 + 6 * k, y, 2, 2) for y in (3, 13) for k in range(5)] + [(6 + 6 * k, 8, 2, 2) for k in range(4)]
BLOCKS += [(0, 0, 32, 1), (0, 17, 32, 1), (0, 0, 1, 18), (31, 0, 1, 18)]  # the map as boxes: x, y and size
LEFT, TOP, WIDTH, HEIGHT = CELL * np.array(BLOCKS, float).T
RIGHT, BOTTOM = LEFT + WIDTH, TOP + HEIGHT


def is_wall(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    rows, columns = IS_WALL.shape
    return IS_WALL[(y / CELL).astype(int).clip(0, rows - 1), (x / CELL).astype(int).clip(0, columns - 1)]


class Foraging(OwnWorld):
    inputs = ("food ahead", "food right", "food near", "wall left", "wall ahead", "wall right")
    outputs = ("turn", "throttle")
    size = (IS_WALL.shape[1] * CELL, IS_WALL.shape[0] * CELL)

    def free_places(self, number: int) -> np.ndarray:
        return FLOOR[self.rng.integers(len(FLOOR), size=number)] + self.rng.uniform(-3, 3, (number, 2))

    def nearest_food(self) -> tuple[np.ndarray, np.ndarray]:
        """Each UFO's nearest food, and the way to it as x + yj."""
        offsets = self.food @ (1, 1j) - (self.position @ (1, 1j))[:, None]
        index = (offsets.real**2 + offsets.imag**2).argmin(axis=1)
        return index, offsets[np.arange(self.count), index]

    def start(self) -> None:
        self.position, self.food = self.free_places(self.count), self.free_places(FOOD)
        self.angle = np.zeros(self.count)

    def whiskers(self, x: np.ndarray, y: np.ndarray, dx: np.ndarray, dy: np.ndarray) -> np.ndarray:
        """Each ray against each box, by slabs."""
        x0, x1, y0, y1 = (LEFT - x) / dx, (RIGHT - x) / dx, (TOP - y) / dy, (BOTTOM - y) / dy
        enters = np.maximum(np.minimum(x0, x1), np.minimum(y0, y1))
        leaves = np.minimum(np.maximum(x0, x1), np.maximum(y0, y1))
        return (
            1 - np.where((enters < leaves) & (enters > 0), enters, REACH).min(axis=2, initial=REACH) / REACH
        )

    def slide(self, moves: np.ndarray) -> None:
        """Moves, and then pushes each UFO out of the boxes that it overlaps."""
        self.position += moves.T
        x, y = self.position.T[..., None]
        dx, dy = x - x.clip(LEFT, RIGHT), y - y.clip(TOP, BOTTOM)
        push = np.maximum(self.radius / np.sqrt(dx * dx + dy * dy) - 1, 0)
        self.position += np.column_stack([(push * dx).sum(axis=1), (push * dy).sum(axis=1)])

    def sense(self) -> np.ndarray:
        way = self.nearest_food()[1] * np.exp(-1j * self.angle)
        distance = np.maximum(abs(way), 1e-9)
        food = np.column_stack([way.real / distance, way.imag / distance, 1 - distance / SIGHT])
        angles = (self.angle[:, None] + ANGLES)[..., None]
        whiskers = self.whiskers(*self.position.T[..., None, None], np.cos(angles), np.sin(angles))
        return np.concatenate([food * (distance < SIGHT)[:, None], whiskers], axis=1)

    def step(self, outputs: np.ndarray) -> np.ndarray:
        self.angle += 2 * np.pi * outputs[:, 0] * self.dt
        self.slide(80 * (1 + outputs[:, 1]) * self.dt * np.array([np.cos(self.angle), np.sin(self.angle)]))
        index, way = self.nearest_food()
        ate = abs(way) < self.radius + 5
        if meals := np.count_nonzero(ate):
            self.food[index[ate]] = self.free_places(meals)
        return ate


class Coarse(Foraging):
    def whiskers(self, x: np.ndarray, y: np.ndarray, dx: np.ndarray, dy: np.ndarray) -> np.ndarray:
        """Looks at the grid every 5 px."""
        hits = is_wall(x + dx * STEPS, y + dy * STEPS)
        return np.where(hits.any(axis=2), 1 - STEPS[hits.argmax(axis=2)] / REACH, 0)

    def slide(self, moves: np.ndarray) -> None:
        """One axis at a time, and looks only straight ahead."""
        for axis, move in enumerate(moves):
            nose = self.position.copy()
            nose[:, axis] += move + np.sign(move) * self.radius
            is_blocked = is_wall(*nose.T)
            self.position[:, axis] += np.where(is_blocked, 0, move)
