"""Who gets a step's share of the work on routes. It is counted, not timed, so a run can be repeated."""

from ufo_evo.scenarios.crowd.library.funnel import Funnel
from ufo_evo.scenarios.crowd.library.mesh import Mesh, distance_to
from ufo_evo.scenarios.crowd.library.meshing import BUILT, FRAMING, Builder, build_piece
from ufo_evo.scenarios.crowd.library.route import Route, Routes, take_aim, take_path, update_route, will_do
from ufo_evo.scenarios.crowd.library.search import Search, begin_search, has_found, reserve_search, search_on
from ufo_evo.scenarios.crowd.library.walls import Walls, copy_walls

ROUNDS = 8  # of a search, between two checks on whether it has found the way
MOST_RESTARTS = 3
FAIR_USE = 30  # steps


class Planner:
    walls: Walls  # that the mesh is of
    restarts: int  # meshes begun since everyone last had a route
    uses: int  # steps since this one was built
    mesh: Mesh
    builder: Builder
    search: Search
    funnel: Funnel
    count: int  # of the agents that have goals in this step
    routes: Routes  # theirs
    next_look: int  # whose turn it is
    next_search: int


def begin_mesh(planner: Planner, walls: Walls) -> bool:
    planner.builder.stage = FRAMING
    planner.builder.pieces = 0
    planner.search.query.width = 0.0
    return copy_walls(walls, planner.walls)


def grow_mesh(planner: Planner) -> bool:
    is_grown = build_piece(planner.builder, planner.mesh, planner.walls)
    return is_grown and reserve_search(planner.search, planner.mesh.edge_count)


def is_due(route: Route, stamp: float) -> bool:
    """Whether it is time for a look."""
    shift = distance_to(route.goal, route.seen_goal)
    if route.stamp != stamp or (route.is_cut_off and shift > route.width / 4):
        return True
    return distance_to(route.here, route.place) + shift >= route.leeway


def take_looks(planner: Planner, limit: float) -> bool:
    """Returns whether there was time for all."""
    for _agent in range(planner.count):
        if planner.mesh.work > limit:
            return False
        planner.next_look = planner.next_look + 1 if planner.next_look + 1 < planner.count else 0
        route = planner.routes[planner.next_look]
        if is_due(route, planner.walls.stamp):
            update_route(route, planner.mesh, planner.walls.stamp)
            take_aim(route, planner.mesh, planner.funnel)
    return True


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
            if route.stamp != planner.walls.stamp or not suits(search, route):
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
        if route.is_waiting and route.stamp == planner.walls.stamp:
            return True
    return False


def run_searches(planner: Planner, limit: float) -> bool:
    """Runs one at a time, which all who wait for its goal join. Returns whether nobody is left waiting."""
    query = planner.search.query
    while answer_joined(planner, limit) and planner.mesh.work <= limit:
        if not next_waiting(planner):
            return True
        first = planner.routes[planner.next_search]
        if not (suits(planner.search, first) and will_do(first, query.goal, query.face)):
            query.goal = first.seen_goal
            query.face = first.goal_face
            query.focus = first.place
            query.width = first.width
            begin_search(planner.search, planner.mesh)
        for route in planner.routes[: planner.count]:
            route.has_joined = route.is_waiting and will_do(route, query.goal, query.face)
    return False


def plan_routes(planner: Planner, walls: Walls, work: float) -> bool:
    """Visits about `work` triangles to build the mesh or to search it, and as many for the agents' looks."""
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
    have_looked = take_looks(planner, mesh.work + work)
    if run_searches(planner, mesh.work + spare) and have_looked:
        planner.restarts = 0
    return True
