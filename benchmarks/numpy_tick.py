"""The baseline: classic's tick for the whole fleet in batched float32 NumPy, with no Python loop over UFOs.

It leaves out breeding and all bookkeeping, which `train` does pay for.
"""

import numpy as np

from ufo_evo.runs.live import LiveRun


class NumpyFleet:
    def __init__(self, run: LiveRun) -> None:
        matrices = zip(*(ufo.brain.matrices for ufo in run.fleet), strict=True)
        stacks = [np.stack(layer) for layer in matrices]
        self.layers = [(stack[:, :, :-1].copy(), stack[:, :, -1:].copy()) for stack in stacks]
        self.position, self.wish = run.fleet.position.copy(), run.fleet.wish.copy()
        self.energy = np.full(len(run.fleet), 100, np.float32)
        self.size = np.array(run.world.size, np.float32)[:, None]
        self.seats = np.arange(len(run.fleet))
        self.inputs = np.zeros((7, len(run.fleet)), np.float32)
        self.rng = np.random.default_rng(0)

    def tick(self) -> None:
        position, inputs = self.position, self.inputs
        position += self.wish * (1 / 60)
        dx, dy = position[0] - position[0][:, None], position[1] - position[1][:, None]
        squared = dx * dx + dy * dy
        np.fill_diagonal(squared, np.inf)
        nearest = squared.argmin(axis=1)
        distance = np.sqrt(squared[self.seats, nearest])
        inputs[:2] = (position[:, nearest] - position) / np.maximum(distance, 1e-9)
        inputs[2] = 1 - distance / 100
        inputs[4::2] = position / self.size
        inputs[3::2] = 1 - inputs[4::2]
        values = (inputs * (distance < 100)).T[:, :, None]
        for weights, bias in self.layers:
            values = weights @ values - bias
        self.wish = (values[:, :, 0].T * (1400 / 60)).clip(-80, 80)
        self.energy -= np.count_nonzero(squared < 2500, axis=1) * (100 / 60)
        dead = ((position < 50) | (position > self.size - 50)).any(axis=0) | (self.energy <= 0)
        if count := np.count_nonzero(dead):
            position[:, dead] = 50 + self.rng.random((2, count)) * (self.size - 100)
            self.energy[dead] = 100
