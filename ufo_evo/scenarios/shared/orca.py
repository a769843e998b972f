"""What every scenario's ORCA baseline shares: the RVO2 library picks velocities, and our physics moves."""

from abc import ABC, abstractmethod
from importlib.util import find_spec

from ufo_evo.network import Floats
from ufo_evo.world.base import World
from ufo_evo.world.pilots import Pilot


class RvoPilot(Pilot, ABC):
    """A subclass adds the obstacles, and one agent for each slot."""

    steers = True

    def __init__(self, world: World) -> None:
        import pyrvo

        super().__init__(world)
        self.flown = list(range(len(world.fleet)))  # the slots that follow RVO2's choice
        self.rvo = pyrvo.RVOSimulator()
        self.rvo.set_time_step(1 / world.settings.tick_rate)

    @classmethod
    def missing(cls) -> str | None:
        return None if find_spec("pyrvo") else 'it needs pyrvo; in the checkout, run pip install ".[orca]"'

    @abstractmethod
    def wishes(self) -> Floats:
        """Returns the preferred velocities for this tick, (2, slot)."""

    def brief(self) -> None:
        """Tells RVO2 where everyone is, how they move and where they would like to go."""
        rvo, fleet = self.rvo, self.fleet
        for tell, vectors in (
            (rvo.set_agent_position, fleet.position),
            (rvo.set_agent_velocity, fleet.velocity),
            (rvo.set_agent_pref_velocity, self.wishes()),
        ):
            for slot, vector in enumerate(zip(*vectors.tolist(), strict=True)):
                tell(slot, vector)

    def steer(self) -> None:
        self.brief()
        self.rvo.do_step()
        chosen = [velocity.to_tuple() for velocity in map(self.rvo.get_agent_velocity, self.flown)]
        if chosen:
            self.fleet.wish[:, self.flown] = list(zip(*chosen, strict=True))
