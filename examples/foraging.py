"""Foraging among walls. Watch it learn with: python -m ufo_evo --scenario examples/foraging.py"""

import numpy as np

from ufo_evo import OwnWorld, Pen


class Foraging(OwnWorld):
    """Find the food among the pillars."""

    inputs = ("food ahead", "food right", "food near", "wall left", "wall ahead", "wall right")
    outputs = ("turn", "throttle")
    settings = {"map": "pillars", "life_seconds": 10}
    parameters = {"food": 40}
    measures = {"meals": "per life"}
    baselines = {"greedy": lambda inputs: np.column_stack([4 * inputs[:, 1], 1 + inputs[:, 0]])}

    def start(self) -> None:
        self.position = self.free_places(self.count)
        self.food = self.free_places(self.parameters["food"])

    def sense(self) -> np.ndarray:
        food, walls = self.nearest(self.food, sight=300), self.whiskers((-45, 0, 45), reach=80)
        return np.concatenate([food.senses, walls], axis=1)

    def step(self, outputs: np.ndarray) -> np.ndarray:
        self.fly(outputs, speed=160, turn=360)
        food = self.nearest(self.food, sight=self.radius + 5)
        ate = food.index >= 0
        if meals := np.count_nonzero(ate):
            self.food[food.index[ate]] = self.free_places(meals)
        self.measure("meals", ate)
        return ate

    def draw(self, pen: Pen) -> None:
        pen.circle(self.food, 5, "green")
        pen.tint(self.touches_wall(), "orange")
