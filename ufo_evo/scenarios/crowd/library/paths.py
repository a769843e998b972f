"""Answers a game that asks for a path. It follows a route as a lone agent would, but all at once."""

from math import inf

from ufo_evo.scenarios.crowd.library.funnel import turn_between
from ufo_evo.scenarios.crowd.library.grid import reserve
from ufo_evo.scenarios.crowd.library.mesh import distance_to
from ufo_evo.scenarios.crowd.library.narrows import FIT, is_under_plug
from ufo_evo.scenarios.crowd.library.planner import Planner, begin_mesh, grow_mesh, mesh_of, stamp_of
from ufo_evo.scenarios.crowd.library.route import (
    PATH_ROOM,
    Route,
    set_query,
    take_aim,
    take_path,
    update_route,
)
from ufo_evo.scenarios.crowd.library.search import begin_search, has_found, reserve_search, search_on
from ufo_evo.scenarios.crowd.library.walls import FARTHEST, is_size, is_within
from ufo_evo.scenarios.crowd.library.world import Tracer, World
from ufo_evo.scenarios.crowd.trips import HOME
from ufo_evo.sim.plane import Point

ROUND_CORNER = 0.15  # widths that it goes on past the start of a bend, before it aims again
STRAIGHT = 1e-6  # radians; a smaller turn needs no point


def add_point(tracer: Tracer, point: Point) -> bool:
    """A point that goes straight on takes the place of the last."""
    points = tracer.points
    at = 2 * tracer.count
    if at > 0:
        last: Point = complex(points[at - 2], points[at - 1])
        tracer.length += distance_to(last, point)
        if at > 2 and abs(turn_between(complex(points[at - 4], points[at - 3]), last, point)) < STRAIGHT:
            at -= 2
    if not reserve(tracer.points, at + 2):
        return False
    tracer.points[at] = point.real
    tracer.points[at + 1] = point.imag
    tracer.count = at // 2 + 1
    return True


def follow_route(tracer: Tracer, route: Route, planner: Planner) -> bool:
    """Adds the bends of `route`."""
    search = tracer.search
    mesh = mesh_of(planner, True)
    if not reserve_search(search, mesh.edge_count) or not reserve(route.path, PATH_ROOM):
        return False
    update_route(route, mesh, planner.stamp)
    set_query(search.query, route)
    begin_search(search, mesh)
    for _bend in range(32 * mesh.edge_count):  # bounded, so that rounding cannot make it loop for ever
        if route.is_waiting:
            while not has_found(search, mesh, route.face, route.place):
                search_on(search, mesh)
            take_path(route, mesh, search)
        take_aim(route, mesh, planner.funnel)
        if not route.has_aim:
            break
        run = planner.funnel.run
        # On the way to a distant bend, it may yet come to see corners that were beyond its foresight.
        stride = run / 2 if run > route.width else run + ROUND_CORNER * route.width
        share = stride / distance_to(route.place, route.aim)
        route.here = route.place + (route.aim - route.place) * share
        if not add_point(tracer, route.here):
            return False
        update_route(route, mesh, planner.stamp)
    return True


def trace_path(world: World, route: Route, start: Point, goal: Point, radius: float) -> bool:
    """Fills the world's tracer, given a new `route`. If the mesh is out of date, it first builds one."""
    tracer = world.tracer
    planner = world.planner
    walls = world.walls
    tracer.count = 0
    tracer.length = 0.0
    tracer.reaches = False
    if not (is_size(radius) and is_within(start, FARTHEST * radius) and is_within(goal, FARTHEST * radius)):
        return True
    route.here = start
    route.goal = goal
    route.width = (2 - FIT / 2) * radius
    if not add_point(tracer, start):
        return False
    stamp = stamp_of(planner, walls)
    if stamp > 0:
        is_begun = planner.walls.stamp == stamp or begin_mesh(planner, walls)
        if not (is_begun and grow_mesh(planner, inf, inf) and follow_route(tracer, route, planner)):
            return False
    is_short = route.is_cut_off and distance_to(route.end, goal) > HOME * radius
    tracer.reaches = not is_short or is_under_plug(planner.plugs, route)
    return add_point(tracer, goal if tracer.reaches else route.end)
