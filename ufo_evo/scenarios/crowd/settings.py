"""The numbers of crowd's rules."""

from typing import ClassVar, Literal

from ufo_evo.settings import choice, setting
from ufo_evo.world.mapped import MapSettings


class CrowdSettings(MapSettings):
    defaults: ClassVar = {
        "scenario": "crowd", "population": 100, "recent_seconds": 20.0, "hidden": [],
        "activation": "softsign", "pool_size": 12, "selection": "tournament", "tournament_size": 6,
        "crossover": "uniform", "mutation": "gaussian", "mutation_chance": 0.9, "mutation_rate": 0.4,
        "cma_candidates": 48, "trial_seconds": 5.0, "validate_every": 50, "validation_rounds": 8,
    }  # fmt: skip
    cma_defaults: ClassVar = {"hidden": [12], "cma_sigma": 0.2, "cma_mirrored": True, "cma_averaging": 40}
    offered: ClassVar = ("crossing", "doors", "corridor", "pillars", "hall")
    head_counts: ClassVar = ("parked", "unyielding")
    main_keys: ClassVar = ("map", "cell", "puzzle", "radius", "max_speed", "parked", "unyielding")
    instead_of_map: ClassVar = ("puzzle",)

    puzzle: Literal["none", "box", "door", "rooms", "row"] = choice(
        "none", "In place of the map, a small generated case in which each agent makes one trip"
    )
    radius: float = setting(12.0, "A middling agent's radius, px", 1, 1000)
    max_speed: float = setting(72.0, "A middling agent's top speed, px/s", 1, 10_000)
    radius_spread: float = setting(1.2, "Radii are up to this many times larger or smaller", 1, 3)
    speed_spread: float = setting(1.15, "Top speeds are up to this many times higher or lower", 1, 3)
    parked: int = setting(0, "Agents that wish to stay where they start", 0, 100_000)
    unyielding: int = setting(0, "Travellers that do not yield", 0, 100_000)

    life_seconds: float = setting(
        6.0, "ga: how long a brain flies before its child takes over", 0.1, 3600, "training"
    )
    patience_seconds: float = setting(
        2.0,
        "ga: if a brain ends after getting nowhere for this long, its child starts elsewhere",
        0,
        3600,
        "training",
    )
    shove_penalty: float = setting(
        2.0, "ga: fitness lost for each px that the guard holds it back", 0, 1000, "training"
    )

    correction_penalty: float = setting(0.5, "cma: cost of being held back at top speed", 0, 1e4, "training")
    acceleration_penalty: float = setting(
        1.3, "cma: cost of a change of velocity in a light crowd, radii", 0, 1e4, "training"
    )
    touch_penalty: float = setting(10.0, "cma: cost of a touch, in radii of progress", 0, 1e4, "training")

    @property
    def is_on_its_map(self) -> bool:
        return self.puzzle == "none"

    @property
    def largest_radius(self) -> float:
        return self.radius * self.radius_spread
