"""A map's floor, walls and stations. Painted from its cells, it costs little however many walls it has."""

from functools import lru_cache
from math import ceil, floor

import numpy as np
import pygame
from numpy.typing import NDArray
from pygame import Rect

from ufo_evo.maps.grid import FLOOR, WALL, Cells, Map
from ufo_evo.sim.fleet import Ints
from ufo_evo.ui.camera import Camera, Point
from ufo_evo.ui.gui import Gui
from ufo_evo.ui.theme import FLOOR_COLOUR, SKY, STATION_COLOURS, TEXT, VOID, blend

WALL_COLOUR = (55, 68, 102)
RIM = blend(WALL_COLOUR, SKY, 0.55)
PLAIN, SEAM, SHADOW, LIT_EDGE, DARK_EDGE = range(5)  # shades
LEAST_DETAILED = 12  # A cell smaller than this many px is drawn in one flat colour.
MOST_SIGNS = 8  # for a station that lies in several places


class MapLayer:
    def __init__(self, grid: Map, cell: float) -> None:
        self.grid, self.cell = grid, cell
        self._padded = np.pad(grid.cells, 1, constant_values=WALL)
        self._palette = _palette()
        self._flat = _as_surface(self._palette[PLAIN][grid.cells])
        self._signs = [(digit, place) for digit in grid.stations for place in _middles(grid, digit)]
        self._painted: tuple[tuple[int, ...], pygame.Surface] = (), self._flat

    def draw(self, gui: Gui, camera: Camera) -> None:
        """Draws the map. Its picture is made again only when the camera has moved."""
        frame = camera.frame()
        area = frame.clip(camera.viewport)
        if not area:
            return
        if self._painted[0] != (key := (*frame, *area)):
            detailed = self.cell * camera.scale >= LEAST_DETAILED
            paint = self._in_relief if detailed else self._scaled
            self._painted = key, paint(area.move(-frame.left, -frame.top), frame.size)
        gui.surface.blit(self._painted[1], area)
        pygame.draw.rect(gui.surface, RIM, frame.clip(camera.viewport.inflate(20, 20)), gui.px(1))

    def draw_signs(self, gui: Gui, camera: Camera) -> None:
        radius = min(max(0.38 * self.cell * camera.scale / gui.scale, 8), 26)  # points
        for digit, place in self._signs:
            middle = camera.to_screen(np.multiply(place, self.cell)).tolist()
            if camera.viewport.collidepoint(middle):
                sign = Rect(0, 0, gui.px(2 * radius), gui.px(2 * radius)).move_to(center=middle)
                sign.clamp_ip(camera.frame())
                gui.box(sign, VOID, STATION_COLOURS[digit])
                gui.text(digit, 1.45 * radius, STATION_COLOURS[digit], True, center=sign.center)

    def _scaled(self, area: Rect, whole: tuple[int, int]) -> pygame.Surface:
        """The part `area` of the map, if all of it were `whole` px large."""
        wide, high = whole[0] / self._flat.width, whole[1] / self._flat.height
        left, top = floor(area.left / wide), floor(area.top / high)
        cells = Rect(left, top, ceil(area.right / wide) - left, ceil(area.bottom / high) - top)
        cells = cells.clip(self._flat.get_rect())
        # Shrunk without smoothing, a thin wall could fall between two pixels.
        scale = pygame.transform.smoothscale if wide < 1 else pygame.transform.scale
        image = scale(self._flat.subsurface(cells), (ceil(cells.width * wide), ceil(cells.height * high)))
        return image.subsurface(area.move(-int(left * wide), -int(top * high)).clip(image.get_rect()))

    def _in_relief(self, area: Rect, whole: tuple[int, int]) -> pygame.Surface:
        """A pixel's shade depends on the cells a little to each side of it. The light is at the top left."""
        side = whole[0] / self._flat.width
        edge = min(max(round(side / 20), 1), 4)
        shadow = 3 * edge
        offsets = 0, -1, -edge, edge, -shadow
        columns, widths = _bands(range(area.left, area.right), side, offsets)
        rows, heights = _bands(range(area.top, area.bottom), whole[1] / self._flat.height, offsets)

        def cells(down: int, across: int) -> Cells:
            return self._padded.take(rows[down], 0, mode="clip").take(columns[across], 1, mode="clip")

        here = cells(0, 0)
        is_wall, shade = here == WALL, np.zeros_like(here)
        shade[rows[0] != rows[-1]] = shade[:, columns[0] != columns[-1]] = SEAM
        shade[cells(-shadow, -shadow) == WALL] = SHADOW
        shade[is_wall] = PLAIN
        for step, which in ((edge, DARK_EDGE), (-edge, LIT_EDGE)):
            by_floor = (cells(step, 0) != WALL) | (cells(0, step) != WALL) | (cells(step, step) != WALL)
            shade[is_wall & by_floor] = which
        return _as_surface(self._palette[shade, here].repeat(widths, 1).repeat(heights, 0))


@lru_cache(maxsize=4)
def layer_of(grid: Map, cell: float) -> MapLayer:
    return MapLayer(grid, cell)


@lru_cache(maxsize=64)
def thumbnail(text: str, room: tuple[int, int]) -> pygame.Surface:
    """Returns a picture of the map in `text`, as large as fits `room` px."""
    palette = _palette()[PLAIN]
    for digit, colour in STATION_COLOURS.items():
        palette[ord(digit)] = pygame.Surface((1, 1), depth=32).map_rgb(colour) & 0xFFFFFFFF
    palette[WALL] = _palette()[DARK_EDGE, WALL]
    image = _as_surface(palette[Map.of(text).cells])
    return pygame.transform.scale(image, image.get_rect().fit((0, 0), room).size)


def _bands(pixels: range, side: float, offsets: tuple[int, ...]) -> tuple[dict[int, Ints], Ints]:
    """Groups `pixels` into runs that look alike. Returns their padded cells at each offset, and lengths."""
    cells = (np.add.outer(offsets, np.arange(pixels.start, pixels.stop) + 0.5) // side).astype(np.int64) + 1
    starts = np.flatnonzero(np.diff(cells, prepend=-9).any(axis=0))
    return dict(zip(offsets, cells[:, starts], strict=True)), np.diff(starts, append=len(pixels))


def _palette() -> NDArray[np.uint32]:
    """Returns the pixel values, indexed by (shade, the cell's character)."""
    palette, pixel = np.zeros((5, 256), np.uint32), pygame.Surface((1, 1), depth=32).map_rgb
    stations = {ord(digit): blend(FLOOR_COLOUR, colour, 0.3) for digit, colour in STATION_COLOURS.items()}
    for character, colour in {FLOOR: FLOOR_COLOUR, WALL: WALL_COLOUR, **stations}.items():
        shades = colour, blend(colour, SKY, 0.06), blend(colour, VOID, 0.55), blend(RIM, TEXT, 0.15), RIM
        palette[:, character] = [pixel(shade) & 0xFFFFFFFF for shade in shades]
    return palette


def _as_surface(pixels: NDArray[np.uint32]) -> pygame.Surface:
    surface = pygame.Surface(pixels.shape[::-1], depth=32)
    pygame.surfarray.pixels2d(surface).T[:] = pixels
    return surface


def _middles(grid: Map, digit: str) -> list[Point]:
    """A point in the middle of each of a station's largest parts, in cells."""
    from scipy.ndimage import label

    station = grid.cells == ord(digit)
    (rows, columns), parts, middles = station.nonzero(), label(station, np.ones((3, 3)))[0][station], []
    for part in np.argsort(-np.bincount(parts))[: min(parts.max(), MOST_SIGNS)]:
        cells = (columns + 0.5 + 1j * (rows + 0.5))[parts == part]
        away = abs(cells - cells.mean())
        middle = cells.mean() if away.min() < 0.75 else cells[away.argmin()]  # A ring's middle is not on it.
        middles.append((middle.real, middle.imag))
    return middles
