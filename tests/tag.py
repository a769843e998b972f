"""A small world with two species, for the tests."""

import numpy as np

from ufo_evo import OwnWorld


class Tag(OwnWorld):
    """Tag them."""

    species = {"runner": 9, "chaser": 3}
    continuous = True
    size = (400, 400)
    inputs = {"runner": ("ahead", "right", "near", "wall"), "chaser": ("ahead", "right", "near")}
    outputs = ("turn", "throttle")
    settings = {
        "tick_rate": 10,
        "life_seconds": 3,
        "pool_size": 4,
        "chaser": {"hidden": [], "life_seconds": 2},
    }
    parameters = {"reach": 30}
    measures = {"chaser": {"tags": "per minute"}, "runner": {"flown": "px"}}
    baselines = {"chaser": {"chase": lambda inputs: np.column_stack([5 * inputs[:, 1], inputs[:, 2] + 1])}}

    def start(self):
        self.position = self.free_places(self.count)
        self.births = 0

    def born(self, who):
        self.position[who] = self.free_places(who.sum())
        self.births += int(who.sum())

    def sense(self):
        runners = np.hstack([self.nearest(self.is_a("chaser")).senses, self.whiskers([0], 50)])
        return {"runner": runners, "chaser": self.nearest(self.is_a("runner")).senses[self.is_a("chaser")]}

    def step(self, outputs):
        self.fly(outputs, 120, 300)
        near = self.nearest(self.is_a("runner"), self.parameters["reach"])
        tags = self.is_a("chaser") & (near.index >= 0)
        self.crash(np.isin(np.arange(self.count), near.index[tags]))
        self.measure("tags", tags)
        self.measure("flown", np.hypot(*self.velocity.T) * self.dt)
        return np.where(self.is_a("chaser"), tags, self.dt)

    def player(self, push, me):
        return self.in_own_frame(push)[me, ::-1]

    def draw(self, pen):
        pen.tint(self.is_a("runner") & (self.age < 1), (255, 0, 255))
