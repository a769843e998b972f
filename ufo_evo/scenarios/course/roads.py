"""Turns a picture of a road into an ordinary track. Pillow is imported late, as it loads slowly."""

import re
from cmath import rect
from math import radians

import numpy as np
import scipy

from ufo_evo.errors import InputError
from ufo_evo.maps.grid import LONGEST_SIDE, Cells, Drawing, Map, Mask, rim
from ufo_evo.maps.routes import field_over
from ufo_evo.network import Floats
from ufo_evo.scenarios.course.track import FINISH, START, straight_runs

Spot = tuple[int, int]  # row, column
ROAD_CELLS = (5, 8, 12)  # across the road. The first suits the whiskers; more keep narrow parts open.
SHORTEST = 5  # a road is at least this many times as long as it is wide
MARKING = 0.01  # of the road's area; a smaller hole in it is paint or noise


def track_from(picture: Drawing, start: str | None) -> Drawing:
    light, source = Map.of(picture.text).floor, picture.source
    pixel, heading = _parsed(start, light.shape, source) if start is not None else (None, None)
    road = _without_markings(_road_at(light, pixel) if pixel else _likeliest_road(light))
    if rim(road).mean() > 0.5 or road.sum() < SHORTEST * _width(road) ** 2:
        where = f"at {picture.place(*pixel)}" if pixel else "to be found"
        raise InputError(
            f"{source}: there is no road {where}; draw an unbroken band of one tone with a margin of "
            "another, and give a pixel on it with --start X,Y"
        )
    corner, end = np.argwhere(road).min(axis=0), np.argwhere(road).max(axis=0) + 1
    road = _resampled(road[corner[0] : end[0], corner[1] : end[1]], source)
    spot = None
    if pixel:
        spot = _nearest(road, (pixel - corner + 0.5) * np.subtract(road.shape, 2) / (end - corner) + 0.5)
    cells = lap(road, spot, heading)
    text = Map(_end_to_end(road, spot) if cells is None else cells).text
    return Drawing(text, f"the track made of {source}", tuple(range(1, len(road) + 1)))


def _parsed(start: str, shape: tuple[int, ...], source: str) -> tuple[Spot, float | None]:
    given = re.fullmatch(r"(\d{1,9})[, ]+(\d{1,9})(?:[, ]+(-?\d{1,3}))?", start.strip("()[] "))
    if not given or int(given[1]) >= shape[1] or int(given[2]) >= shape[0]:
        raise InputError(
            f"{source}: start cannot be {start!r:.40}; give a pixel as X,Y or X,Y,DEGREES, "
            f"from 0,0 at the top left to {shape[1] - 1},{shape[0] - 1}"
        )
    return (int(given[2]), int(given[1])), float(given[3]) if given[3] else None


def _road_at(light: Mask, pixel: Spot) -> Mask:
    pieces = scipy.ndimage.label(light == light[pixel])[0]
    return pieces == pieces[pixel]


def _likeliest_road(light: Mask) -> Mask:
    """Returns the largest dark shape, or a larger light loop between two outlines. Scraps are ignored."""
    paper = light if rim(light).mean() > 0.5 else ~light
    loops = [
        piece
        for piece in _largest(paper, 4)
        if not rim(piece).any() and 4 * _holes(piece).sum() > piece.sum()
    ]
    pieces = [piece for piece in (*_largest(~paper, 1), *loops) if 3 * piece.sum() > (~paper).sum()]
    return max(pieces, key=np.count_nonzero, default=paper)


def _without_markings(road: Mask) -> Mask:
    holes = scipy.ndimage.label(_holes(road), np.ones((3, 3)))[0]
    return road | (holes > 0) & (np.bincount(holes.ravel())[holes] < MARKING * road.sum())


def _resampled(road: Mask, source: str) -> Mask:
    """Returns the road resized to the scale of a typed track, with a wall around it."""
    width, is_loop = _width(road), _holes(road).any()
    for across in ROAD_CELLS:
        rows, columns = (max(round(side * across / width), 1) for side in road.shape)
        if max(rows, columns) + 2 > LONGEST_SIDE:
            break
        cells = np.pad(_resized(road, rows, columns), 1)
        for piece in _largest(cells, 1):
            if piece.sum() > 0.95 * cells.sum() and _holes(piece).any() >= is_loop:
                return piece
    raise InputError(f"{source}: its road, about {width:.0f} pixels wide, is too thin in places; widen it")


def _resized(road: Mask, rows: int, columns: int) -> Mask:
    from PIL import Image

    if rows > len(road):  # smoothly, or each pixel would be a step to crash into
        picture = Image.fromarray(road).convert("L")
        return np.asarray(picture.resize((columns, rows), Image.Resampling.BILINEAR)) >= 128
    # Any wall in a cell makes it a wall, so that a thin one between two stretches stays.
    for axis, cells in enumerate((rows, columns)):
        road = np.logical_and.reduceat(road, np.arange(cells) * road.shape[axis] // cells, axis)
    return road


def lap(road: Mask, spot: Spot | None, heading: float | None) -> Cells | None:
    """Makes a lap: a wall across the road, between the start and the finish. None if there is no loop."""
    in_rows, in_columns = straight_runs(road)
    if spot is None:  # the middle of the longest straight
        longest = (runs == np.bincount(runs[road]).argmax() for runs in (in_rows, in_columns))
        straight = max(longest, key=np.count_nonzero)
        spot = _nearest(straight, np.argwhere(straight).mean(axis=0))
    in_row, in_column = in_rows == in_rows[spot], in_columns == in_columns[spot]
    # If the outside is above the wall, or on its left, then clockwise is to the right, or up.
    wall, back, way = (in_column, (1, 0), 1) if in_column.sum() <= in_row.sum() else (in_row, (0, 1), -1j)
    if heading is None:
        way *= -1 if _holes(road)[tuple(np.argwhere(wall)[0] - back)] else 1
    elif (way * rect(1, radians(heading))).real < 0:
        way *= -1
    free, step = road & ~wall, np.array([way.imag, way.real], int)
    ahead, behind = (field_over(free, free & np.roll(wall, side * step, (0, 1)))[1] for side in (1, -1))
    if not road.sum() / _width(road) / 3 < ahead[behind == 0].min(initial=np.inf) < np.inf:
        return None
    return _marked(free, _roomiest(free, (ahead >= 1) & (ahead <= 2)), behind < 3)


def loop_of(grid: Map) -> Mask | None:
    """Returns a lap's road without the wall between its finish and its start. None if the map is no lap."""
    start, finish = grid.cells == ord(START), grid.cells == ord(FINISH)
    for step in np.array([(0, 1), (0, -1), (1, 0), (-1, 0)]):
        wall = ~grid.floor & np.roll(finish, step, (0, 1)) & np.roll(grid.floor & ~finish, -step, (0, 1))
        if any((np.roll(wall, cells * step, (0, 1)) & start).any() for cells in range(1, 5)):
            return grid.floor | wall
    return None


def _end_to_end(road: Mask, spot: Spot | None) -> Cells:
    """Makes a track from `spot`, or else from the end nearer the top left, to the farthest end."""

    def away_from(origin: Spot) -> Floats:
        here = np.zeros_like(road)
        here[origin] = True
        return np.nan_to_num(field_over(road, here)[1], posinf=-1)

    def farthest_from(origin: Spot) -> Spot:
        return divmod(int(away_from(origin).argmax()), road.shape[1])

    if spot is None:
        end = farthest_from(_nearest(road, np.zeros(2)))
        spot = min(end, farthest_from(end), key=sum)
    away = away_from(spot)
    finish = (away > away.max() - ROAD_CELLS[0]) & (away_from(farthest_from(spot)) < 2 * ROAD_CELLS[0])
    return _marked(road, _roomiest(road, road & (away <= 3)), finish)


def _marked(floor: Mask, start: Spot, finish: Mask) -> Cells:
    cells = Map.with_floor(floor).cells
    cells[finish], cells[start] = ord(FINISH), ord(START)
    return cells


def _roomiest(floor: Mask, among: Mask) -> Spot:
    return divmod(int((scipy.ndimage.distance_transform_edt(floor) * among).argmax()), floor.shape[1])


def _nearest(cells: Mask, point: np.ndarray) -> Spot:
    spots = np.argwhere(cells)
    row, column = spots[np.square(spots - point).sum(axis=1).argmin()].tolist()
    return row, column


def _width(road: Mask) -> float:
    """Estimates the width: on average, a point of a band is a quarter of it from the nearer side."""
    return 4 * float(scipy.ndimage.distance_transform_edt(np.pad(road, 1))[1:-1, 1:-1][road].mean() - 0.5)


def _largest(cells: Mask, most: int) -> list[Mask]:
    pieces = scipy.ndimage.label(cells)[0]
    return [pieces == 1 + number for number in np.argsort(-np.bincount(pieces[cells])[1:])[:most]]


def _holes(piece: Mask) -> Mask:
    others = scipy.ndimage.label(~np.pad(piece, 1), np.ones((3, 3)))[0]
    return ~piece & (others != others[0, 0])[1:-1, 1:-1]
