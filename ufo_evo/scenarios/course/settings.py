"""The settings of course, and its checks of a map."""

from collections.abc import Mapping
from math import ceil
from typing import ClassVar, Self

from pydantic import model_validator

from ufo_evo.errors import InputError
from ufo_evo.maps.fit import check_fit
from ufo_evo.maps.formats import SHIPPED, read_map
from ufo_evo.maps.grid import Drawing, Map
from ufo_evo.scenarios.course.roads import lap, loop_of, track_from
from ufo_evo.scenarios.course.track import FINISH, START, Track, track_of
from ufo_evo.settings import Layer, choice, setting
from ufo_evo.world.mapped import MapSettings

CELL = 4  # radii
GENERATED = "generated tracks"  # as the name of a map
SPARE_SECONDS, SLOWEST = 3, 4  # A life lasts 3 s plus 4 x the time that the route takes at top speed.


class CourseSettings(MapSettings):
    defaults: ClassVar = {
        "scenario": "course", "population": 20, "tick_rate": 30, "hidden": [4], "activation": "tanh",
        "pool_size": 6, "selection": "tournament", "tournament_size": 2, "crossover": "neuron",
        "mutation": "gaussian", "mutation_chance": 1.0, "mutation_rate": 0.3, "mutation_sigma": 0.6,
        "map": read_map(SHIPPED["circuit"], "settings").text, "map_name": "circuit",
    }  # fmt: skip
    cma_defaults: ClassVar = {"cma_sigma": 1.0, "cma_averaging": 10, "validation_rounds": 12}
    offered: ClassVar = ("river", "circuit", "hairpins")
    fixed_stations: ClassVar = START + FINISH
    instead_of_map: ClassVar = ("generated",)
    main_keys: ClassVar = ("map", "cell", "generated", "start", "radius", "turn", "step", "life_seconds")

    radius: float = setting(10.0, "A craft's radius, px", 1, 1000, "flight")
    turn: float = setting(15.0, "Degrees turned in a tick for an output of 1", 0, 180, "flight")
    step: float = setting(10.0, "Distance moved in a tick at full throttle, px", 0.1, 1000, "flight")
    side_angle: float = setting(
        50.0, "Degrees between the heading and each side whisker", 0, 180, "flight", "style"
    )
    side_reach: float = setting(100.0, "Length of a side whisker, px", 1, 10_000, "flight")
    front_angle: float = setting(
        15.0, "Degrees between the heading and each front whisker", 0, 180, "flight", "style"
    )
    front_reach: float = setting(300.0, "Length of a front whisker, px", 1, 10_000, "flight")
    headway: float = setting(60.0, "A life ends if it gains less of the route than this, px", 0.1, 10_000)
    idle_seconds: float = setting(2.0, "The time that a craft has to make that headway", 0.1, 3600)
    life_seconds: float | None = setting(
        None, "The longest life (3 s, and four times the route at top speed)", 0.1, 3600
    )
    varied_starts: bool = choice(True, "Each craft starts a little aside and askew; in the exam, always")
    generated: bool = choice(False, "cma, evaluate: in place of the map, a new generated track in each trial")
    start: str | None = choice(None, "Where a track that is a picture starts: the pixel X,Y, or X,Y,DEGREES")

    @model_validator(mode="after")
    def _check_step(self) -> Self:
        if self.step > 2 * self.radius:
            raise ValueError(
                f"step = {self.step:g} could carry a craft through a wall; "
                f"lower it to {2 * self.radius:g}, or raise radius"
            )
        return self

    @classmethod
    def from_layers(cls, *layers: Layer) -> Self:
        return super().from_layers(*((source, _on_its_map(values)) for source, values in layers))

    def replace(self, source: str = "settings", /, **values: object) -> Self:
        return super().replace(source, **_on_its_map(values))

    def adapted(self, drawing: Drawing) -> tuple[Self, Drawing]:
        """Turns a picture into a grid with stations, and clears `start`, which only a picture needs."""
        if drawing.is_picture:
            drawing = track_from(drawing, self.start)
            return self.model_copy(update={"map": drawing.text, "start": None}), drawing
        if self.start is not None:
            raise InputError(
                f"{drawing.source}: start is for a picture, and this is a grid; "
                f"leave start out, and move station {START}"
            )
        return self, drawing

    def started_at(self, row: int, column: int) -> Self | None:
        road = loop_of(Map.of(self.map))
        if road is None or not (
            0 <= row < road.shape[0] and 0 <= column < road.shape[1] and road[row, column]
        ):
            return None
        if (cells := lap(road, (row, column), None)) is None:
            raise InputError("A lap cannot start there: click a straight part of the road")
        return self.replace(map=Map(cells).text, map_name=self.map_name, drawn=self.drawn)

    def check(self, drawing: Drawing) -> None:
        if problem := self._why_no_track(drawing.text):
            raise InputError(
                f"{drawing.source}: this is no track, as {problem}; use a picture, a text grid with a start "
                f"({START} or S), a finish ({FINISH} or F) and no other station, "
                f"or one of {', '.join(self.offered)}"
            )
        if self.drawn:
            return
        check_fit(drawing, self.cell_side, self.radius, number=1)  # craft never meet
        if self.track.is_cut_off:
            raise InputError(
                f"{drawing.source}: the middle of station {START}, where craft start, is cut off from the "
                "finish; keep its cells together"
            )

    def _why_no_track(self, text: str) -> str | None:
        stations = Map.of(text).stations
        if missing := [digit for digit in self.fixed_stations if digit not in stations]:
            return f"it has no station {' or '.join(missing)}"
        if self.drawn:
            return None
        shipped = None if self.map_name in self.offered else SHIPPED.get(self.map_name)
        if shipped and read_map(shipped, "settings").text == text:
            return "it was made for another scenario"
        return f"it has a station {stations[2]}" if stations[2:] else None

    @property
    def largest_radius(self) -> float:
        return self.radius

    @property
    def cell_side(self) -> float:
        return self.cell or CELL * self.radius

    @property
    def title(self) -> str:
        is_generated = self.generated and self.optimizer == "cma"
        return f"{self.scenario} on {GENERATED}" if is_generated else super().title

    @property
    def track(self) -> Track:
        return track_of(self.map, self.cell_side, self.radius)

    @property
    def whiskers(self) -> list[tuple[float, float]]:
        """Each whisker's (degrees anticlockwise from the heading, length in px), from left to right."""
        left = [(self.side_angle, self.side_reach), (self.front_angle, self.front_reach)]
        return [*left, *((-angle, reach) for angle, reach in reversed(left))]

    @property
    def generation_ticks(self) -> int:
        """The longest that a life, and so a flight, can last."""
        if self.life_seconds:
            return max(self.ticks(self.life_seconds), 1)
        return self.ticks(SPARE_SECONDS) + ceil(SLOWEST * self.track.length / self.step)


def _on_its_map(values: Mapping[str, object]) -> Mapping[str, object]:
    """Turns `generated` off if `values` give a map, so that a later map overrides it."""
    return {"generated": False, **values} if "map" in values else values
