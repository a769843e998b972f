"""Who gets a step's share of the work on routes. It is counted, not timed, so a run can be repeated."""

from ufo_evo.export.library.funnel import Funnel
from ufo_evo.export.library.mesh import Mesh, distance_to
from ufo_evo.export.library.meshing import BUILT, FRAMING, Builder, build_piece
from ufo_evo.export.library.route import Route, Routes, take_aim, take_path, update_route, will_do
from ufo_evo.export.library.search import Search, begin_search, has_found, reserve_search, search_on
from ufo_evo.export.library.walls import Walls

ROUNDS = 8  # of a search, between two checks on whether it has found the way


class Planner:
    stamp: float  # of the walls that the mesh is of
    mesh: Mesh
    builder: Builder
    search: Search
    funnel: Funnel
    count: int  # of the agents that have goals in this step
    routes: Routes  # theirs
    next_look: int  # whose turn it is
    next_search: int


def begin_mesh(planner: Planner, stamp: float) -> None:
    planner.stamp = stamp
    planner.builder.stage = FRAMING
    planner.builder.pieces = 0
    planner.search.query.width = 0.0


def grow_mesh(planner: Planner, walls: Walls) -> bool:
    is_grown = build_piece(planner.builder, planner.mesh, walls)
    return is_grown and reserve_search(planner.search, planner.mesh.edge_count)


def is_due(route: Route, stamp: float) -> bool:
    """Whether it is time for a look."""
    shift = distance_to(route.goal, route.seen_goal)
    if route.stamp != stamp or (route.is_cut_off and shift > route.width / 4):
        return True
    return distance_to(route.here, route.place) + shift >= route.leeway


def take_looks(planner: Planner, limit: float) -> None:
    for _agent in range(planner.count):
        if planner.mesh.work > limit:
            break
        planner.next_look = planner.next_look + 1 if planner.next_look + 1 < planner.count else 0
        route = planner.routes[planner.next_look]
        if is_due(route, planner.stamp):
            update_route(route, planner.mesh, planner.stamp)
            take_aim(route, planner.mesh, planner.funnel)


def suits(search: Search, route: Route) -> bool:
    """Whether the search has so far gone as one for the route's own width would have."""
    return (
        search.query.width > 0 and route.width > search.widest_shut and route.width <= search.narrowest_open
    )


def answer_joined(planner: Planner, limit: float) -> bool:
    """Carries the search on for each who has joined it. Returns whether there was time for all."""
    search = planner.search
    mesh = planner.mesh
    mesh.work += planner.count / 8
    for route in planner.routes[: planner.count]:
        while route.has_joined:
            if mesh.work > limit:
                return False
            if route.stamp != planner.stamp or not suits(search, route):
                route.has_joined = False
            elif has_found(search, mesh, route.face, route.place):
                take_path(route, mesh, search)
                take_aim(route, mesh, planner.funnel)
            else:
                for _round in range(ROUNDS):
                    search_on(search, mesh)
    return True


def next_waiting(planner: Planner) -> bool:
    """Gives the turn to the next who waits for a search. Returns whether there is one."""
    for _agent in range(planner.count):
        planner.next_search = planner.next_search + 1 if planner.next_search + 1 < planner.count else 0
        route = planner.routes[planner.next_search]
        if route.is_waiting and route.stamp == planner.stamp:
            return True
    return False


def run_searches(planner: Planner, limit: float) -> None:
    """One search runs at a time. All who wait for the same goal join it."""
    query = planner.search.query
    while answer_joined(planner, limit) and planner.mesh.work <= limit and next_waiting(planner):
        first = planner.routes[planner.next_search]
        if not (suits(planner.search, first) and will_do(first, query.goal, query.face)):
            query.goal = first.seen_goal
            query.face = first.goal_face
            query.focus = first.place
            query.width = first.width
            begin_search(planner.search, planner.mesh)
        for route in planner.routes[: planner.count]:
            route.has_joined = route.is_waiting and will_do(route, query.goal, query.face)


def plan_routes(planner: Planner, walls: Walls, work: float) -> bool:
    """Visits about `work` triangles to build the mesh or to search it, and as many for the agents' looks."""
    mesh = planner.mesh
    mesh.work = 0.0
    if planner.stamp != walls.stamp:
        begin_mesh(planner, walls.stamp)
    while planner.builder.stage != BUILT:
        if mesh.work > work:
            return True
        if not grow_mesh(planner, walls):
            return False
    spare = work - mesh.work
    take_looks(planner, mesh.work + work)
    run_searches(planner, mesh.work + spare)
    return True
