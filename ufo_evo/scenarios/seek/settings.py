"""The settings of seek."""

from typing import ClassVar, Self

from pydantic import model_validator

from ufo_evo.settings import Settings, setting


class SeekSettings(Settings):
    defaults: ClassVar = {
        "scenario": "seek", "population": 10, "tick_rate": 30, "recent_seconds": 10.0, "hidden": [3],
        "activation": "tanh", "selection": "best", "crossover": "none", "mutation": "mixed",
        "mutation_chance": 1.0, "trial_seconds": 10.0,
    }  # fmt: skip

    width: float = setting(640.0, "Arena width, px", 100, 100_000)
    height: float = setting(360.0, "Arena height, px", 100, 100_000)
    start_x: float = setting(384.0, "Where arrowheads start, px", 0, 100_000)
    start_y: float = setting(192.0, "Where arrowheads start, px", 0, 100_000)
    start_heading: float = setting(
        0.0, "Heading at the start, degrees anticlockwise from the right", -360, 360
    )
    target_x: float = setting(224.0, "Where the target is, px", 0, 100_000, "live")
    target_y: float = setting(192.0, "Where the target is, px", 0, 100_000, "live")
    turn: float = setting(5.0, "Degrees turned in a tick for an output of 1", 0, 180, "flight")
    step: float = setting(3.0, "Distance moved in a tick, px", 0, 1000, "flight")
    sample_every: int = setting(5, "Ticks between samples of the distance", 1, 10_000)
    generation_seconds: float = setting(
        10.0, "Seconds in a generation; 0 turns the timer off", 0, 1e6, "live"
    )
    reach: float = setting(35.0, "Coming this close counts as reaching the target, px", 0, 10_000)

    @model_validator(mode="after")
    def _check_inside(self) -> Self:
        for key in ("start_x", "target_x", "start_y", "target_y"):
            extent = "width" if key.endswith("x") else "height"
            value = getattr(self, key)
            if value > getattr(self, extent):
                raise ValueError(f"{key} = {value:g} is outside the arena; lower it or raise {extent}")
        return self

    @property
    def generation_ticks(self) -> int:
        return max(self.ticks(self.generation_seconds), 1) if self.generation_seconds else 0
