"""Traffic's baselines."""

from typing import Any

import numpy as np

from ufo_evo.errors import InputError
from ufo_evo.network import Floats
from ufo_evo.scenarios.pilots import Pilot


class Straight(Pilot):
    """Full speed at the waypoint, through anyone in the way: the ceiling for deliveries."""

    steers = True

    def preferred(self) -> Floats:
        offset = self.world.fleet.waypoint - self.world.fleet.position
        return offset * (self.world.settings.max_speed / np.maximum(np.hypot(*offset), 1e-6))

    def steer(self) -> None:
        self.world.fleet.wish[:] = self.preferred()


class Orca(Straight):
    """The RVO2 library picks each velocity; our physics then grants what it can."""

    def __init__(self, world: Any, tuning: tuple[float, float, int] | None = None) -> None:
        try:
            import pyrvo
        except ImportError:
            raise InputError('orca: this baseline needs pyrvo; install it with pip install ".[orca]"') from None
        super().__init__(world)
        s = world.settings
        padding, horizon, neighbours = tuning or self.tuning_for(s)
        width, height = s.size
        self.rvo = pyrvo.RVOSimulator()
        self.rvo.set_time_step(1 / s.tick_rate)
        self.rvo.set_agent_defaults(s.sight, neighbours, horizon, WALL_HORIZON, s.radius + padding, s.max_speed)
        self.rvo.add_obstacle([(0, 0), (0, height), (width, height), (width, 0)])  # clockwise: the inside is free
        self.rvo.process_obstacles()
        for position in world.fleet.position.T.tolist():
            self.rvo.add_agent(tuple(position))

    @staticmethod
    def tuning_for(settings: Any) -> tuple[float, float, int]:
        density = settings.population * 1920 * 1080 / np.prod(settings.size)
        return ORCA_TUNING[min(ORCA_TUNING, key=lambda tuned: abs(tuned - density))]

    def brief(self) -> None:
        """Tell RVO2 where everyone is, how they move and where they would like to go."""
        fleet, rvo = self.world.fleet, self.rvo
        rows = np.concatenate([fleet.position, fleet.velocity, self.preferred()]).T.tolist()
        for agent, (x, y, vx, vy, wish_x, wish_y) in enumerate(rows):
            rvo.set_agent_position(agent, (x, y))
            rvo.set_agent_velocity(agent, (vx, vy))
            rvo.set_agent_pref_velocity(agent, (wish_x, wish_y))

    def steer(self) -> None:
        self.brief()
        self.rvo.do_step()
        wish = self.world.fleet.wish
        wish.T[:] = [self.rvo.get_agent_velocity(agent).to_tuple() for agent in range(wish.shape[1])]


WALL_HORIZON = 0.5  # s
# UFOs in 1920 x 1080: padding of the radius (px), time horizon (s), neighbours. From benchmarks/tune_orca.py.
ORCA_TUNING = {80: (1.0, 2.0, 10), 200: (1.0, 4.0, 10)}
