"""The numbers of classic's rules."""

from typing import ClassVar, Self

from pydantic import model_validator

from ufo_evo.scenarios.arena import ArenaSettings
from ufo_evo.settings import choice, setting


class ClassicSettings(ArenaSettings):
    defaults: ClassVar = {"crossover": "before_bias"}

    birth_margin: float = setting(50.0, "UFOs are born at least this far from the walls, px", 0, 10_000)
    energy: float = setting(100.0, "Energy at birth", 0.001, 1e6)
    damage: float = setting(100.0, "Energy lost a second for each UFO within damage_range", 0, 1e6)
    damage_range: float = setting(50.0, "Centres closer than this hurt each other, px", 0, 10_000)
    wall_margin: float = setting(50.0, "A centre closer than this to a wall dies, px", 0, 10_000)
    output_gain: float = setting(1400 / 60, "Velocity for an output of 1, px/s", 0, 10_000, "flight", "style")
    smoothing: float = setting(
        0.0, "Share of its velocity that a UFO keeps each tick", 0, 0.99, "live", "flight", "style"
    )
    sense_walls_alone: bool = choice(False, "Sense the walls even with no UFO in sight", "flight", "style")
    wall_sight: float | None = setting(
        None, "Wall inputs fall to 0 at this distance, px (the arena's extent)", 1, 100_000, "flight", "style"
    )
    wall_penalty: float = setting(1.0, "cma: a wall death counts as this many deaths", 0, 1000)
    jitter_penalty: float = setting(0.0, "cma: the score is seconds per death / jitter to this power", 0, 10)

    @model_validator(mode="after")
    def _check_arena(self) -> Self:
        reach = max(self.sight, self.damage_range)
        self.check_room(reach, birth_margin=self.birth_margin, wall_margin=self.wall_margin)
        return self
