"""The baseline: classic's tick for the whole fleet in careful float32 NumPy, with no Python loop over UFOs.

UFOs are the last axis, and every large array is made once. It leaves out breeding and all bookkeeping, which
`train` does pay for.
"""

import numpy as np

from ufo_evo.runs.live import LiveRun

ONE, SIGHT, MARGIN, DT, DAMAGE, GAIN, LIMIT = np.float32([1, 100, 50, 1 / 60, 100 / 60, 1400 / 60, 80])
TINY = np.float32(1e-9)


class NumpyFleet:
    def __init__(self, run: LiveRun) -> None:
        count = len(run.fleet)
        matrices = zip(*(ufo.brain.matrices for ufo in run.fleet), strict=True)
        self.weights = [np.stack(layer, axis=-1) for layer in matrices]  # (neuron, input and bias, UFO)
        # Each layer's last row is its bias input.
        self.values = [np.full((size + 1, count), -1, np.float32) for size in run.topology.layers]
        self.layers = [
            (weights, inputs, outputs[:-1])
            for weights, inputs, outputs in zip(self.weights, self.values, self.values[1:], strict=False)
        ]
        self.position, self.wish = run.fleet.position.copy(), run.fleet.wish.copy()
        self.energy = np.full(count, 100, np.float32)
        self.size = np.array(run.world.size, np.float32)[:, None]
        self.far_margin = self.size - MARGIN
        self.offsets = np.empty((2, count, count), np.float32)
        self.squared = np.empty((count, count), np.float32)
        self.diagonal = self.squared.reshape(-1)[:: count + 1]
        self.row_starts, self.damages = np.arange(count) * count, np.full(count, DAMAGE)
        # A matrix product gives all differences faster than broadcasting does: (1, x) by (x, -1).
        self.left, self.right = np.ones((2, count, 2), np.float32), np.full((2, 2, count), -1, np.float32)
        self.rng = np.random.default_rng(0)

    def tick(self) -> None:
        position, offsets, squared, inputs = self.position, self.offsets, self.squared, self.values[0]
        position += self.wish * DT
        self.left[:, :, 1] = self.right[:, 0] = position
        np.matmul(self.left, self.right, out=offsets)
        np.square(offsets, out=offsets)
        np.add(offsets[0], offsets[1], out=squared)
        self.diagonal[:] = np.inf
        nearest = squared.argmin(axis=1)
        distance = np.sqrt(squared.take(self.row_starts + nearest))
        np.divide(position.take(nearest, axis=1) - position, np.maximum(distance, TINY), out=inputs[:2])
        np.subtract(ONE, distance / SIGHT, out=inputs[2])
        np.divide(position, self.size, out=inputs[4:7:2])
        np.subtract(ONE, inputs[4:7:2], out=inputs[3:7:2])
        inputs[:7] *= distance < SIGHT
        for weights, values, outputs in self.layers:
            np.einsum("nku,ku->nu", weights, values, out=outputs)
        np.minimum(np.maximum(outputs * GAIN, -LIMIT), LIMIT, out=self.wish)
        hurt = (distance < MARGIN).nonzero()[0]
        if len(hurt):
            self.energy[hurt] -= (squared.take(hurt, axis=0) < MARGIN * MARGIN) @ self.damages
        outside = (position < MARGIN) | (position > self.far_margin)
        dead = (outside[0] | outside[1] | (self.energy <= 0)).nonzero()[0]
        if len(dead):
            position[:, dead] = MARGIN + self.rng.random((2, len(dead))) * (self.size - 2 * MARGIN)
            self.energy[dead] = 100
