"""Spreads the work on routes over the steps. Work is counted, not timed, so that a run can be repeated."""

from ufo_evo.scenarios.crowd.library.funnel import Funnel
from ufo_evo.scenarios.crowd.library.mesh import Mesh, distance_to
from ufo_evo.scenarios.crowd.library.meshing import BUILT, FRAMING, Builder, build_piece
from ufo_evo.scenarios.crowd.library.route import Route, serves_goal, take_aim, take_path, update_route
from ufo_evo.scenarios.crowd.library.search import Search, begin_search, has_found, reserve_search, search_on
from ufo_evo.scenarios.crowd.library.walls import Walls, copy_walls

ROUNDS = 8  # of a search, between two checks on whether it has found the way
MOST_RESTARTS = 3  # meshes begun in a row as the walls change, before one is finished regardless
FAIR_USE = 30  # steps for which that mesh is then used


class Planner:
    walls: Walls  # a copy of the walls that the mesh is built from
    restarts: int  # meshes begun since everyone last had a route
    uses: int  # steps since this one was built
    mesh: Mesh
    builder: Builder
    search: Search
    funnel: Funnel
    count: int  # of the agents that have goals in this step
    routes: list[Route]  # of those agents
    next_look: int  # the route that last had its turn to be refreshed
    next_search: int  # and the one that last had its turn to search


def begin_mesh(planner: Planner, walls: Walls) -> bool:
    planner.builder.stage = FRAMING
    planner.builder.pieces = 0
    planner.search.query.width = 0.0
    return copy_walls(walls, planner.walls)


def grow_mesh(planner: Planner) -> bool:
    is_grown = build_piece(planner.builder, planner.mesh, planner.walls)
    return is_grown and reserve_search(planner.search, planner.mesh.edge_count)


def is_due(route: Route, stamp: float) -> bool:
    """Whether a route needs refreshing, because the walls have changed or the agent or its goal has moved."""
    shift = distance_to(route.goal, route.seen_goal)
    if route.stamp != stamp or (route.is_cut_off and shift > route.width / 4):
        return True
    return distance_to(route.here, route.place) + shift >= route.leeway


def refresh_routes(planner: Planner, limit: float) -> bool:
    """Refreshes the routes that are due, in turn. Returns whether all were done within the work `limit`."""
    for _agent in range(planner.count):
        if planner.mesh.work > limit:
            return False
        planner.next_look = planner.next_look + 1 if planner.next_look + 1 < planner.count else 0
        route = planner.routes[planner.next_look]
        if is_due(route, planner.walls.stamp):
            update_route(route, planner.mesh, planner.walls.stamp)
            take_aim(route, planner.mesh, planner.funnel)
    return True


def suits_width(search: Search, route: Route) -> bool:
    """Whether the search has so far gone as one for the route's own width would have."""
    is_running = search.query.width > 0
    return is_running and route.width > search.widest_shut and route.width <= search.narrowest_open


def serve_joined(planner: Planner, limit: float) -> bool:
    """Continues the search for each route that has joined it. Returns whether all were done in time."""
    search = planner.search
    mesh = planner.mesh
    mesh.work += planner.count / 8
    for route in planner.routes[: planner.count]:
        while route.has_joined:
            if mesh.work > limit:
                return False
            if route.stamp != planner.walls.stamp or not suits_width(search, route):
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
        if route.is_waiting and route.stamp == planner.walls.stamp:
            return True
    return False


def run_searches(planner: Planner, limit: float) -> bool:
    """Runs searches in turn, each shared by the routes to its goal. Returns whether none is left waiting."""
    query = planner.search.query
    while serve_joined(planner, limit) and planner.mesh.work <= limit:
        if not next_waiting(planner):
            return True
        first = planner.routes[planner.next_search]
        if not (suits_width(planner.search, first) and serves_goal(first, query.goal, query.face)):
            query.goal = first.seen_goal
            query.face = first.goal_face
            query.focus = first.place
            query.width = first.width
            begin_search(planner.search, planner.mesh)
        for route in planner.routes[: planner.count]:
            route.has_joined = route.is_waiting and serves_goal(route, query.goal, query.face)
    return False


def plan_routes(planner: Planner, walls: Walls, work: float) -> bool:
    """Visits about `work` triangles to build the mesh or to search it, and as many to refresh routes."""
    mesh = planner.mesh
    mesh.work = 0.0
    # If the walls keep changing, it finishes one mesh and uses it, or nobody would ever get a route.
    if planner.walls.stamp != walls.stamp and (planner.restarts < MOST_RESTARTS or planner.uses > FAIR_USE):
        planner.restarts = min(planner.restarts + 1, MOST_RESTARTS)
        planner.uses = 0
        if not begin_mesh(planner, walls):
            return False
    while planner.builder.stage != BUILT:
        if mesh.work > work:
            return True
        if not grow_mesh(planner):
            return False
    planner.uses = min(planner.uses, FAIR_USE) + 1
    spare = work - mesh.work
    are_refreshed = refresh_routes(planner, mesh.work + work)
    if run_searches(planner, mesh.work + spare) and are_refreshed:
        planner.restarts = 0
    return True
