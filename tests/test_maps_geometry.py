"""Walls and routes on random maps, against brute force."""

import numpy as np
import pytest
from scipy.sparse import dok_array
from scipy.sparse.csgraph import dijkstra

from ufo_evo.maps.grid import FLOOR, WALL, Map
from ufo_evo.maps.routes import GOAL, NO_AIM, Routes, centre, next_cell, take_aim
from ufo_evo.maps.space import Space, cells_needed
from ufo_evo.sim.walls import Walls, clearance, listed_near, way_is_clear

REACH = 3.0  # the agent's radius is 1


@pytest.fixture(params=range(6))
def case(request):
    """Random blocks, cut into one to three cells each."""
    rng, cuts = np.random.default_rng(request.param), 1 + request.param % 3
    floor = np.kron(rng.random((8, 11)) > 0.25, np.ones((cuts, cuts), bool))
    grid, cell = Map(np.where(floor, FLOOR, WALL).astype(np.uint8)), 2.5 / cuts
    return (
        Space(grid, cells_needed(1, cell)),
        cell,
        Walls.of(grid.outline * cell, grid.size(cell), REACH),
        rng,
    )


def distances(segments, points):
    """(point, segment)"""
    start, along = segments[:, 0], segments[:, 1] - segments[:, 0]
    offset = np.reshape(points, (-1, 1)) - start
    return abs(offset - along * (offset / along).real.clip(0, 1))


def shortest(free, target):
    """From every cell, in steps to the eight neighbours that cut no corner."""
    graph, padded = dok_array((free.size, free.size)), np.pad(free, (0, 1))
    for y, x in np.argwhere(free):
        for down, right in [(0, 1), (1, -1), (1, 0), (1, 1)]:
            if padded[y + down, x + right] and padded[y + down, x] and padded[y, x + right]:
                here = y * free.shape[1] + x
                graph[here, here + down * free.shape[1] + right] = np.hypot(down, right)
    return dijkstra(graph.tocsr(), directed=False, indices=target)


def test_the_outline_is_every_edge_once_with_the_floor_on_its_right(case):
    grid = case[0].map
    floor, middles = np.pad(grid.floor, 1), []
    for start, end in grid.outline:
        along = (end - start) / abs(end - start)
        for middle in start + along * (np.arange(abs(end - start)) + 0.5):
            right, left = (middle + side * along + 1 + 1j for side in (0.5j, -0.5j))
            assert floor[int(right.imag), int(right.real)] and not floor[int(left.imag), int(left.real)]
            middles.append(middle)
    assert len(middles) == len(set(middles)) == np.diff(floor).sum() + np.diff(floor.T).sum()
    heads, tails = ({(ends[k], np.angle(ends[1] - ends[0])) for ends in grid.outline} for k in (0, 1))
    assert not heads & tails  # or two could have been merged


def test_the_buckets_miss_no_wall(case):
    space, cell, walls, rng = case
    points = rng.uniform(0, space.map.size(cell), (200, 2)) @ [1, 1j]
    for point, away in zip(points, distances(walls.segments, points), strict=True):
        assert set(np.flatnonzero(away <= REACH)) <= set(
            walls.listed[slice(*listed_near.py_func(walls, point))]
        )
        assert clearance(walls, point) == pytest.approx(min(away.min(), REACH))


def test_a_way_is_clear_if_every_point_of_it_has_room(case):
    space, cell, walls, rng = case
    points = rng.uniform(0, space.map.size(cell), (600, 2)) @ [1, 1j]
    points, answers = points[distances(walls.segments, points).min(axis=1) > 0.6], set()
    for here, there in rng.choice(points, (100, 2)):
        least = distances(walls.segments, np.linspace(here, there, 400)).min()
        if abs(least - 0.5) > 0.02:
            assert way_is_clear(walls, here, there, 0.5) == (least > 0.5)
            answers.add(least > 0.5)
    assert answers == {True, False}


def test_a_field_is_shortest_and_leads_out_of_tight_spots(case):
    space, cell, _, rng = case
    target = rng.choice(space.used_cells, 1)
    routes, best = Routes.to(space, cell, [target], [target]), shortest(space.roomy, target[0])
    for start in np.flatnonzero(Space(space.map, 1).joined_to(space.used)):
        cells = [start]
        while (onward := next_cell(routes, 0, cells[-1])) != cells[-1]:
            cells.append(onward)
        assert cells[-1] == target[0]
        if space.used.flat[start]:
            steps = np.diff(np.divmod(cells, routes.columns))
            assert np.hypot(*steps).sum() == pytest.approx(best[start], rel=1e-4)


def test_a_path_is_no_longer_than_the_cells_way_and_keeps_off_the_walls(case):
    space, cell, walls, rng = case
    target = rng.choice(space.used_cells, 1)
    routes, best = Routes.to(space, cell, [target], [target]), shortest(space.roomy, target[0])
    for start in rng.choice(space.used_cells, 20):
        corners, aim, goal = [centre(routes, start)], NO_AIM, centre(routes, target[0])
        while (onward := take_aim(routes, walls, 0, aim, corners[-1], goal, 1.0)) not in (aim, GOAL):
            aim = onward
            corners.append(centre(routes, aim))
        corners = np.array([*corners, goal])
        assert abs(np.diff(corners)).sum() <= 1.0001 * best[start] * cell
        assert distances(walls.segments, np.linspace(corners[:-1], corners[1:], 40)).min() >= 1


def test_goals_are_drawn_only_where_an_agent_can_go(case):
    space, cell, _, rng = case
    assert space.used.flat[Routes.between_patches(space, cell, rng).spots].all()
