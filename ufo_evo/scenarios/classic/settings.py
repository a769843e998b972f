"""The settings of classic."""

from collections.abc import Callable, Sequence
from typing import Any, ClassVar, Self

import numpy as np
from pydantic import model_validator

from ufo_evo.network import ACTIVATIONS
from ufo_evo.settings import Activation, Role, choice, setting
from ufo_evo.world.arena import ArenaSettings

RESTING_OUTPUT = 4.4  # A new network's root mean square output. With it, three in five leave the dead zone.
STYLE: tuple[Role, ...] = ("flight", "style")  # the roles of a setting that a brain keeps, even in a contest


def weight_range_for(hidden: Sequence[int], activation: Activation) -> float:
    """Returns the weight range at which new networks of this shape output about RESTING_OUTPUT."""
    ranges, spread = np.arange(1, 101) / 10, np.linspace(-1.66, 1.66, 25)[:, None]  # a sample with variance 1
    variance = gain = ranges**2 / 3  # When nothing is sensed, a neuron's sum is only its bias.
    for neurons in hidden:
        values = ACTIVATIONS[activation]((spread * np.sqrt(variance)).astype(np.float32))
        variance = gain * (neurons * np.mean(values.astype(float) ** 2, axis=0) + 1)
    return float(ranges[np.abs(np.sqrt(variance) - RESTING_OUTPUT).argmin()])


class ClassicSettings(ArenaSettings):
    defaults: ClassVar = {
        "scenario": "classic",
        "hidden": [4],
        "weight_range": 2.5,  # for that network: see `weight_range_for`
        "living_in_pool": True,
        "retire_seconds": 5.0,
        "selection": "alike",
        "tournament_size": 16,
        "crossover": "before_bias",
    }
    cma_defaults: ClassVar = {"cma_sigma": 2.0}  # smaller first steps would stay inside the dead zone
    original: ClassVar = {
        "hidden": [10, 10],
        "weight_range": 1.0,
        "living_in_pool": False,
        "retire_seconds": 0.0,
        "selection": "roulette",
        "tournament_size": 3,
        "crossover": "before_bias",
        "champion_by": "fitness",
        "cma_sigma": 0.3,
        "dead_zone": 0.0,
        "smoothing": 0.0,
        "direction_gain": 0.0,
        "sense_walls_alone": False,
        "wall_sight": 0.0,
        "wall_gain": 1.0,
        "wall_penalty": 1.0,
    }

    main_keys: ClassVar = ("preset", "width", "height", "sight", "max_speed", "smoothing")

    birth_margin: float = setting(50.0, "UFOs are born at least this far from the walls, px", 0, 10_000)
    energy: float = setting(100.0, "Energy at birth", 0.001, 1e6)
    damage: float = setting(100.0, "Energy lost a second for each UFO within damage_range", 0, 1e6)
    damage_range: float = setting(50.0, "Centres closer than this hurt each other, px", 0, 10_000)
    wall_margin: float = setting(50.0, "A centre closer than this to a wall dies, px", 0, 10_000)
    output_gain: float = setting(1400 / 60, "Velocity for an output of 1, px/s", 0, 10_000, *STYLE)
    dead_zone: float = setting(
        100.0, "Taken off the speed that a UFO asks for, down to 0, px/s", 0, 10_000, *STYLE
    )
    smoothing: float = setting(
        0.85, "Share of its velocity that a UFO keeps each tick", 0, 0.99, "live", *STYLE
    )
    direction_gain: float = setting(
        5.0, "The direction to the nearest has this length x closeness; 0 for length 1", 0, 100, *STYLE
    )
    sense_walls_alone: bool = choice(True, "Sense the walls even with no UFO in sight", *STYLE)
    wall_sight: float = setting(
        100.0, "Wall inputs fall to 0 at this distance, px; 0 for the arena's extent", 0, 1e5, *STYLE
    )
    wall_gain: float = setting(2.0, "A wall input's value at the wall itself", 0, 100, *STYLE)
    wall_penalty: float = setting(
        8.0, "cma, test: a wall death counts as this many deaths", 0, 1000, "training"
    )
    jitter_penalty: float = setting(
        0.0, "cma, test: the score is seconds per death / jitter to this power", 0, 10, "training"
    )

    @model_validator(mode="wrap")
    @classmethod
    def _fit_weight_range(cls, values: dict[str, Any], validate: Callable[[Any], Self]) -> Self:
        s = validate(values)
        if "weight_range" in values or s.preset == "original":
            return s
        return s.model_copy(update={"weight_range": weight_range_for(s.hidden, s.activation)})

    @model_validator(mode="after")
    def _check_arena(self) -> Self:
        reach = max(self.sight, self.damage_range)
        self.check_room(reach, birth_margin=self.birth_margin, wall_margin=self.wall_margin)
        return self
