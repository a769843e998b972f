import numpy as np

from ufo_evo import OwnWorld


class Hunt(OwnWorld):
    """Catch the prey, which jumps when it is caught."""

    inputs = ("prey x", "prey y", "crowd x")
    outputs = ("velocity x", "velocity y")
    settings = {"population": 8, "life_seconds": 2, "tick_rate": 10, "hidden": (2,), "validation_rounds": 2}

    def start(self):
        self.position = self.rng.uniform(200, 400, (self.count, 2))
        self.prey = [self.rng.uniform(200, 400, 2)]
        self.notes = {"caught": np.int64(0), 1: (None, "text", 1j)}

    def sense(self):
        noise = self.rng.normal(0, 0.1, (self.count, 3))
        crowd = self.position[:, 0].mean() - self.position[:, 0]
        return np.column_stack([self.prey[-1] - self.position, crowd]) / 100 + noise

    def step(self, outputs):
        self.position += 300 * outputs * self.dt
        gap = np.hypot(*(self.prey[-1] - self.position).T)
        if (self.alive & (gap < 40)).any():
            self.prey.append(self.rng.uniform(200, 400, 2))
            self.notes["caught"] += 1
        self.finish(gap < 40)
        self.crash(gap > 400)
        return -gap / 1000 - 9 * (gap > 400)

    def draw(self, pen):
        pen.circle(self.prey[-1], 40, (255, 0, 255))
        pen.line(self.position, self.prey[-1], "grey")
        pen.box((900, 500), (-50, 1e12), "green")
        pen.text((500, 20), f"{len(self.prey)} prey")
