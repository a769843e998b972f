import gymnasium
import numpy as np


class Far(gymnasium.Env):
    """Earns 1 for each action that says whether the number that it sees is over 300."""

    observation_space = gymnasium.spaces.Box(0, 600, (1,))
    action_space = gymnasium.spaces.Discrete(2)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        return self._look(), {}

    def _look(self):
        self.seen = self.np_random.uniform(0, 600, 1).astype(np.float32)
        return self.seen

    def step(self, action):
        reward = float(action == (self.seen[0] > 300))
        return self._look(), reward, False, False, {}


gymnasium.register("Far-v0", Far, max_episode_steps=30)
