"""Spreads the work on routes over the steps. Work is counted, not timed, so that a run can be repeated."""

from math import inf

from ufo_evo.scenarios.crowd.library.funnel import Funnel
from ufo_evo.scenarios.crowd.library.mesh import Mesh, distance_to
from ufo_evo.scenarios.crowd.library.meshing import BUILT, FRAMING, Builder, build_piece
from ufo_evo.scenarios.crowd.library.route import (
    Route,
    serves_goal,
    set_query,
    take_aim,
    take_path,
    update_route,
)
from ufo_evo.scenarios.crowd.library.search import Search, begin_search, has_found, reserve_search, search_on
from ufo_evo.scenarios.crowd.library.walls import Walls, clear_walls, copy_walls

ROUNDS = 8  # of a search, between two checks on whether it has found the way
FAIR_USE = 30  # steps for which a mesh is kept as the walls change, if some routes still wait for it


class Planner:
    """It has two meshes, so that routes can go on in the old one while the new one is being built."""

    plugs: Walls  # what stands in for the agents that plug a way
    walls: Walls  # a copy of the walls and the plugs, from which the latest mesh is built
    builder: Builder
    one_mesh: Mesh
    other_mesh: Mesh
    uses_other: bool
    stamp: float  # of the walls of the mesh in use, or 0 if there is none
    uses: int  # steps since that one was built
    is_served: bool  # in the last step, no route was left waiting
    search: Search
    funnel: Funnel
    count: int  # of the agents that have goals in this step
    routes: list[Route]  # of those agents
    next_look: int  # the route that last had its turn to be refreshed
    next_search: int  # and the one that last had its turn to search


def mesh_of(planner: Planner, in_use: bool) -> Mesh:
    """Returns the mesh that is in use, or else the spare one."""
    if (planner.uses_other and in_use) or not (planner.uses_other or in_use):
        return planner.other_mesh
    return planner.one_mesh


def stamp_of(planner: Planner, walls: Walls) -> float:
    return walls.stamp + planner.plugs.stamp


def begin_mesh(planner: Planner, walls: Walls) -> bool:
    planner.builder.stage = FRAMING
    planner.builder.pieces = 0
    clear_walls(planner.walls)
    if not copy_walls(walls, planner.walls) or not copy_walls(planner.plugs, planner.walls):
        return False
    planner.walls.stamp = stamp_of(planner, walls)
    return True


def grow_mesh(planner: Planner, work: float, pieces: float) -> bool:
    """Builds on, for some `work` and up to a number of `pieces`. A mesh that is whole goes into use."""
    mesh = mesh_of(planner, False)
    mesh.work = 0.0
    while planner.walls.stamp != planner.stamp and mesh.work <= work and planner.builder.pieces < pieces:
        if not build_piece(planner.builder, mesh, planner.walls):
            return False
        if not reserve_search(planner.search, mesh.edge_count):
            return False
        if planner.builder.stage == BUILT:
            planner.uses_other = not planner.uses_other
            planner.stamp = planner.walls.stamp
            planner.uses = 0
            planner.search.query.width = 0.0
    return True


def is_due(route: Route, stamp: float) -> bool:
    """Whether a route needs refreshing, because the walls have changed or the agent or its goal has moved."""
    shift = distance_to(route.goal, route.seen_goal)
    if route.stamp != stamp or (route.is_cut_off and shift > route.width / 4):
        return True
    return distance_to(route.here, route.place) + shift >= route.leeway


def refresh_route(planner: Planner, mesh: Mesh, route: Route) -> None:
    if is_due(route, planner.stamp):
        update_route(route, mesh, planner.stamp)
        take_aim(route, mesh, planner.funnel)


def refresh_routes(planner: Planner, mesh: Mesh, limit: float) -> bool:
    """Refreshes the routes that are due, in turn. Returns whether all were done within the work `limit`."""
    for _agent in range(planner.count):
        if mesh.work > limit:
            return False
        planner.next_look = planner.next_look + 1 if planner.next_look + 1 < planner.count else 0
        refresh_route(planner, mesh, planner.routes[planner.next_look])
    return True


def suits_width(search: Search, route: Route) -> bool:
    """Whether the search has so far gone as one for the route's own width would have."""
    is_running = search.query.width > 0
    return is_running and route.width > search.widest_shut and route.width <= search.narrowest_open


def serve_joined(planner: Planner, mesh: Mesh, limit: float) -> bool:
    """Continues the search for each route that has joined it. Returns whether all were done in time."""
    search = planner.search
    mesh.work += planner.count / 8
    for route in planner.routes[: planner.count]:
        while route.has_joined:
            if mesh.work > limit:
                return False
            if route.stamp != planner.stamp or not suits_width(search, route):
                route.has_joined = False
            elif has_found(search, mesh, route.face, route.place):
                take_path(route, mesh, search)
                take_aim(route, mesh, planner.funnel)
            else:
                for _round in range(ROUNDS):
                    search_on(search, mesh)
    return True


def next_waiting(planner: Planner) -> bool:
    """Gives the turn to the next route that waits for a search. Returns whether there is one."""
    for _agent in range(planner.count):
        planner.next_search = planner.next_search + 1 if planner.next_search + 1 < planner.count else 0
        route = planner.routes[planner.next_search]
        if route.is_waiting and route.stamp == planner.stamp:
            return True
    return False


def run_searches(planner: Planner, mesh: Mesh, limit: float) -> bool:
    """Runs searches in turn, each shared by the routes to its goal. Returns whether none is left waiting."""
    query = planner.search.query
    while serve_joined(planner, mesh, limit) and mesh.work <= limit:
        if not next_waiting(planner):
            return True
        first = planner.routes[planner.next_search]
        if not (suits_width(planner.search, first) and serves_goal(first, query.goal, query.face)):
            set_query(query, first)
            begin_search(planner.search, mesh)
        for route in planner.routes[: planner.count]:
            route.has_joined = route.is_waiting and serves_goal(route, query.goal, query.face)
    return False


def plan_routes(planner: Planner, walls: Walls, work: float) -> bool:
    """Visits about `work` triangles to build a mesh or to search one, and as many to refresh routes."""
    # A mesh is always finished, and then used for a while. Otherwise changing walls would leave no routes.
    has_had_use = planner.is_served or planner.uses == FAIR_USE or planner.stamp == 0
    is_free = planner.walls.stamp == planner.stamp and has_had_use
    if is_free and planner.stamp != stamp_of(planner, walls) and not begin_mesh(planner, walls):
        return False
    spare = mesh_of(planner, False)
    if not grow_mesh(planner, work if planner.is_served else work / 2, inf):
        return False
    left = work - spare.work
    planner.is_served = True
    if planner.stamp > 0:
        mesh = mesh_of(planner, True)
        mesh.work = 0.0
        planner.uses = min(planner.uses + 1, FAIR_USE)
        are_refreshed = refresh_routes(planner, mesh, work)
        planner.is_served = run_searches(planner, mesh, mesh.work + max(left, work / 8)) and are_refreshed
    return True
