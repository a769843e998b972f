"""Settings of a scenario that takes place on a map."""

import re
from abc import abstractmethod
from contextlib import suppress
from math import sqrt
from pathlib import Path
from typing import ClassVar, Self

from ufo_evo.errors import InputError
from ufo_evo.maps.fit import cell_with_room, check_fit, check_unfinished, pixels_in_a_cell
from ufo_evo.maps.formats import SHIPPED, find_map, read_map
from ufo_evo.maps.grid import Drawing, Map, with_stroke
from ufo_evo.maps.space import Space, cells_needed
from ufo_evo.settings import STROKE, Change, Layer, Settings, choice, last_to_give, setting

USUAL_MAP = read_map(SHIPPED["crossing"], "settings").text
ROOM_FOR = 100  # agents on the usual map; it grows for more
CELL = 2.5  # of the largest radius, so that one cell is a door for one agent


class MapSettings(Settings):
    """`map` is given as a file or a name, and then holds the clean grid, so that no file is needed again."""

    other_changes: ClassVar = (STROKE,)
    offered: ClassVar[tuple[str, ...]] = ()
    """The shipped maps that suit the scenario."""
    instead_of_map: ClassVar[tuple[str, ...]] = ()
    """The settings that can put a generated world in the map's place."""
    fixed_stations: ClassVar[str] = ""
    """If set, the only stations that the scenario uses. The pencil can only move them."""

    map: str = choice(USUAL_MAP, f"A text grid, a MovingAI .map, a picture, or one of {', '.join(SHIPPED)}")
    map_name: str = choice("crossing", "What to call the map, if not by its file's name", "free")
    cell: float | None = setting(None, "A map cell's side, px (a few times the largest radius)", 0.1, 10_000)
    drawn: bool = choice(False, "The map is a drawing, and may be unfinished, with parts that are cut off")

    @classmethod
    def from_layers(cls, *layers: Layer) -> Self:
        drawing, layers = _with_grid(layers)
        settings = super().from_layers(*layers)
        drawing = drawing or read_map(settings.map, "settings")._replace(
            source=f"the map {settings.map_name}"
        )
        settings, drawing = settings.adapted(drawing)
        settings.check(drawing)
        return settings

    def adapted(self, drawing: Drawing) -> tuple[Self, Drawing]:
        """Returns the settings and the drawing, with what a picture lacks filled in: here, its scale."""
        cell, radius = self.cell_side, self.largest_radius
        if not self.cell and (pixels := pixels_in_a_cell(drawing, cell, radius, self.population)) > 1:
            return self.model_copy(update={"cell": cell / pixels}), drawing
        return self, drawing

    def started_at(self, row: int, column: int) -> Self | None:
        """Where the map is a lap: these settings, with its start at that cell. None off the road."""
        return None

    def check(self, drawing: Drawing) -> None:
        """Refuse a map on which the scenario cannot take place."""
        check = check_unfinished if self.drawn else check_fit
        check(drawing, self.cell_side, self.largest_radius, self.population)

    def replace(self, source: str = "settings", /, **values: object) -> Self:
        """Returns a copy with `values`. A new map resets `map_name` and `drawn`."""
        kept = self.model_dump(exclude={"map_name", "drawn"} if "map" in values else None)
        return self.from_layers((source, kept | values))

    def after(self, change: Change, source: str = "settings") -> Self:
        if change.key != STROKE:
            return super().after(change, source)
        if not self.is_on_its_map:
            raise InputError(
                f"{source}: this world is generated, and has no map to draw on; remove the stroke"
            )
        grid = with_stroke(Map.of(self.map), change.value, source)
        name = self.map_name if self.drawn else f"{self.map_name}-redrawn"
        return self.replace(source, map=grid.text, map_name=name, cell=self.cell_side, drawn=True)

    def moved_to(self, given: Path | str, source: str, **values: object) -> Self:
        """Returns settings on the map `given`, scaled to fit everyone, and `drawn` if it is unfinished."""
        values |= {"map": given, "cell": None}
        try:
            return self.replace(source, **values)
        except InputError:
            usual = self.model_copy(update={"cell": None, "map": ""}).cell_side
            text = read_map(given, source).text
            roomier = {"cell": cell_with_room(text, usual, self.largest_radius, self.population)}
            for cure in (roomier, {"drawn": True}, roomier | {"drawn": True}):
                with suppress(InputError):
                    return self.replace(source, **values | cure)
            raise

    @property
    @abstractmethod
    def largest_radius(self) -> float: ...

    @property
    def grid(self) -> str:
        return self.map

    @property
    def is_on_its_map(self) -> bool:
        """False if a generated world takes the map's place."""
        return True

    @property
    def title(self) -> str:
        return f"{super().title} on {self.map_name}" if self.is_on_its_map else super().title

    @property
    def cell_side(self) -> float:
        growth = sqrt(max(self.population / ROOM_FOR, 1)) if self.map == USUAL_MAP else 1
        return self.cell or CELL * self.largest_radius * growth

    @property
    def space(self) -> Space:
        return Space.of(self.map, cells_needed(self.largest_radius, self.cell_side))


def _with_grid(layers: tuple[Layer, ...]) -> tuple[Drawing | None, tuple[Layer, ...]]:
    """Reads the last map given in `layers`, and puts its grid and its name in that layer."""
    giver = source, values = last_to_give("map", layers)
    if not values:
        return None, layers
    found = find_map(values["map"], source)
    drawing = read_map(found, source)
    name = re.sub(r"[^\w.+-]+", "_", found.stem)[:40] if isinstance(found, Path) else "unnamed"
    if isinstance(found, str) and "map_name" in values:
        drawing = drawing._replace(source=f"the map {values['map_name']}")
    read = source, {"map_name": name, "drawn": False, **values, "map": drawing.text}
    return drawing, tuple(read if layer is giver else layer for layer in layers)
