"""Following one UFO in a user's own world. Its life may end long before its flight does."""

from ufo_evo.scenarios.own.base import CRASHED, FINISHED, LATE
from ufo_evo.scenarios.own.scenario import Own
from ufo_evo.ui.state.follower import Fact, Follower

ENDINGS = {CRASHED: "crashed", FINISHED: "finished", LATE: "its time was up"}


class OwnFollower(Follower):
    world: Own
    scene: Own
    wish_label = "Velocity (green arrow)"
    has_field = False  # only the user knows what the outputs mean

    @property
    def fate(self) -> str | None:
        return ENDINGS.get(self.scene.fleet.end.item(0))

    @property
    def close_up(self) -> float:
        return 0.0  # what it senses may be anywhere in the arena

    def facts(self) -> list[Fact]:
        return [Fact("State", self.fate or "flying", bool(self.fate)), *super().facts()[1:]]
