"""A world of your own. Watch it learn with: python -m ufo_evo --scenario examples/own_scenario.py"""

import numpy as np

from ufo_evo import OwnWorld, Pen

GRAVITY, THRUST, DRAG, WIND = 700, 1700, 2, 200  # px/s², px/s², per second, px/s
GATES, SPACING, THICKNESS, GAP = 40, 330, 40, 140  # how many, and px


class Gates(OwnWorld):
    """Fight gravity, and slip through the swaying gates."""

    inputs = ("gate ahead", "gap below", "falling")
    outputs = ("thrust",)
    settings = {"population": 80, "hidden": [4], "life_seconds": 8}

    def start(self) -> None:
        self.position[:, 0] = self.rng.uniform(60, 380, self.count)  # a row for each UFO: x, y
        self.falling = np.zeros(self.count)
        self.gate_x = 520.0 + SPACING * np.arange(GATES)
        self.sway = self.rng.uniform(0, 2 * np.pi, GATES)

    def gaps(self) -> np.ndarray:
        """The height of the middle of each gate's gap."""
        return 300 + 150 * np.sin(self.sway + 0.6 * self.time)

    def next_gate(self) -> tuple[np.ndarray, np.ndarray]:
        """For each UFO, how far ahead and how far below it the next gap is."""
        x, y = self.position.T
        gate = np.searchsorted(self.gate_x + THICKNESS + self.radius, x) % GATES
        return self.gate_x[gate] - x, self.gaps()[gate] - y

    def sense(self) -> np.ndarray:
        ahead, below = self.next_gate()
        return np.column_stack([ahead / SPACING, below / 100, self.falling / 300])

    def step(self, outputs: np.ndarray) -> np.ndarray:
        self.falling += (GRAVITY - THRUST * outputs[:, 0].clip(0, 1) - DRAG * self.falling) * self.dt
        self.position[:, 1] += self.falling * self.dt
        self.gate_x -= WIND * self.dt
        ahead, below = self.next_gate()
        self.crash((ahead < self.radius) & (abs(below) > GAP / 2 - self.radius))
        self.crash(abs(self.position[:, 1] - 300) > 300)
        return WIND * self.dt / SPACING * np.exp(-((below / 300) ** 2))  # most for keeping level with the gap

    def draw(self, pen: Pen) -> None:
        for top in (self.gaps() - GAP / 2 - 600, self.gaps() + GAP / 2):
            pen.box(np.column_stack([self.gate_x, top]), (THICKNESS, 600), "green")
