"""An agent's route: the edges that it has to cross, kept up to date as it is pushed and as its goal moves."""

from typing import Annotated, Any

from numpy.typing import NDArray

from ufo_evo.scenarios.crowd.library.funnel import Funnel, hides, narrow, open_funnel
from ufo_evo.scenarios.crowd.library.mesh import (
    NONE,
    Mesh,
    distance_to,
    exit_of,
    face_across,
    locate,
    share_along,
)
from ufo_evo.scenarios.crowd.library.search import Query, Search, best_entry
from ufo_evo.sim.plane import Point

PATH_ROOM = 256  # edges; a longer way is searched for again as the agent nears the last of them
STRAYING = 6  # edges that it may be pushed back across before it asks for a new way
FORESIGHT = 24  # edges that it looks ahead
LEEWAY = 1.5  # widths that it moves, or tries to move, before its route is refreshed
CORNER_BERTH = 0.6  # widths that its centre keeps from a corner, where there is room
DRIFT = 0.2  # a path is kept while its goal moves by this share of its distance, within one triangle

Path = Annotated[NDArray[Any], int, PATH_ROOM]


class Route:
    here: Point  # where the agent is
    goal: Point  # as the game gave it
    width: float  # of the narrowest gap that the agent passes

    stamp: float  # the hash of the walls in whose mesh these faces and edges are numbered, or 0
    place: Point  # where the agent was when the route was last refreshed
    face: int
    seen_goal: Point  # and where its goal was
    goal_face: int
    leeway: float  # how far the two may move before the next refresh

    is_waiting: bool  # for a search
    has_joined: bool  # it shares the search that is running
    has_path: bool
    path: Path  # the edges, from `first` to before `last`
    first: int
    last: int
    is_whole: bool  # those edges go all the way to the end
    strayed: int  # how many edges it has been pushed back across
    path_goal: Point  # the goal that the path was found for
    path_face: int
    end: Point  # where the path leads
    is_cut_off: bool  # the end is not the goal, but the nearest point that the agent can reach
    shortfall: float  # the distance from the end to the goal
    is_wedged: bool  # walls have stopped it well short of the end

    has_aim: bool  # or else it heads straight for the end
    aim: Point

    is_plug: bool  # the agent stands in the way of others, whose routes therefore take it for a wall
    plug: Point  # where it stood when that began


def serves_goal(route: Route, goal: Point, face: int) -> bool:
    """Whether a path to `goal`, which is in `face`, is good enough for the route's own goal."""
    drift = route.width / 4 if route.is_cut_off else DRIFT * distance_to(route.place, route.seen_goal)
    return face == route.goal_face and distance_to(goal, route.seen_goal) <= drift


def set_query(query: Query, route: Route) -> None:
    query.goal = route.seen_goal
    query.face = route.goal_face
    query.focus = route.place
    query.width = route.width


def track(route: Route, mesh: Mesh, place: Point) -> None:
    """Takes off the path each edge that the agent has crossed, or adds it if that was the wrong way."""
    for _edge in range(FORESIGHT):
        crossed = exit_of(mesh, route.face, route.place, place)
        if crossed == NONE:
            return
        route.face = face_across(mesh, crossed)
        if route.has_path and route.first < route.last and route.path[route.first] == crossed:
            route.first += 1
            route.strayed = max(route.strayed - 1, 0)
        elif route.has_path and route.first > 0 and mesh.edges[crossed].width >= route.width:
            route.first -= 1
            route.path[route.first] = mesh.edges[crossed].twin
            route.strayed += 1
        else:
            route.has_path = False
    route.face = locate(mesh, route.face, place)
    route.has_path = False


def begin_path(route: Route, goal: Point, face: int) -> None:
    route.is_waiting = False
    route.has_joined = False
    route.has_path = True
    route.first = 2 * STRAYING
    route.last = route.first
    route.is_whole = True
    route.strayed = 0
    route.path_goal = goal
    route.path_face = face
    route.end = goal
    route.is_cut_off = False


def is_in_line(route: Route, mesh: Mesh) -> bool:
    """Whether the goal is near, and the line to it crosses only edges that are wide enough."""
    face = route.face
    for _edge in range(FORESIGHT):
        crossed = exit_of(mesh, face, route.place, route.seen_goal)
        if crossed == NONE:
            return True
        if mesh.edges[crossed].width < route.width:
            break
        face = face_across(mesh, crossed)
    return False


def take_line(route: Route, mesh: Mesh) -> None:
    begin_path(route, route.seen_goal, route.goal_face)
    crossed = exit_of(mesh, route.face, route.place, route.seen_goal)
    while crossed != NONE:
        route.path[route.last] = crossed
        route.last += 1
        crossed = exit_of(mesh, face_across(mesh, crossed), route.place, route.seen_goal)


def take_path(route: Route, mesh: Mesh, search: Search) -> None:
    """Copies the route's path from a search that has found it."""
    begin_path(route, search.query.goal, search.query.face)
    number = best_entry(search, mesh, route.face, route.place)
    if number == NONE or route.face == search.query.face:
        return
    source = search.labels[number].source
    route.is_cut_off = mesh.edges[source].width < route.width
    route.end = search.labels[source].cone.bend
    while number != NONE and not (route.is_cut_off and number == source):
        if route.last == PATH_ROOM:
            route.is_whole = False
            break
        route.path[route.last] = number
        route.last += 1
        number = search.labels[number].back
    mesh.work += (route.last - route.first) / 4


def update_route(route: Route, mesh: Mesh, stamp: float) -> None:
    """Finds the agent and its goal in the mesh. A stale path gives way to a straight line or a new search."""
    place: Point = route.here
    if route.stamp == stamp:
        track(route, mesh, place)
    else:
        route.stamp = stamp
        route.has_path = False
        route.has_joined = False
        route.face = locate(mesh, 0, place)
        route.goal_face = route.face
    route.place = place
    route.seen_goal = route.goal
    route.goal_face = locate(mesh, route.goal_face, route.goal)
    runs_out = not route.is_whole and route.last - route.first < 3 * FORESIGHT
    is_fit = route.has_path and route.strayed < STRAYING and not runs_out
    if is_fit and serves_goal(route, route.path_goal, route.path_face):
        if not route.is_cut_off:
            route.end = route.goal
    elif is_in_line(route, mesh):
        take_line(route, mesh)
    else:
        route.is_waiting = True


def is_bent(route: Route, mesh: Mesh, funnel: Funnel) -> bool:
    """Whether the agent cannot head straight for the end. If so, `funnel.aim` is where it should head."""
    last = min(route.last, route.first + FORESIGHT)
    open_funnel(funnel, route.place, mesh.edges[route.path[route.first]])
    for number in route.path[route.first : last]:
        mesh.work += 3
        edge = mesh.edges[number]
        clearance = min(CORNER_BERTH * route.width, edge.width / 2)
        # If the end is close to a corner, the agent must be allowed as close.
        left_clearance = min(clearance, distance_to(edge.start, route.end))
        right_clearance = min(clearance, distance_to(edge.end, route.end))
        if narrow(funnel, funnel.left, funnel.right, edge.start, left_clearance):
            return True
        if narrow(funnel, funnel.right, funnel.left, edge.end, right_clearance):
            return True
    if last == route.last and route.is_whole:
        return hides(funnel, funnel.left, route.end, False) or hides(funnel, funnel.right, route.end, False)
    farthest = mesh.edges[route.path[last - 1]]
    share = share_along(farthest, route.end)
    onward: Point = farthest.start + (farthest.end - farthest.start) * share
    if not hides(funnel, funnel.left, onward, True) and not hides(funnel, funnel.right, onward, True):
        funnel.aim = onward
        funnel.run = distance_to(route.place, onward)
    return True


def take_aim(route: Route, mesh: Mesh, funnel: Funnel) -> None:
    route.leeway = LEEWAY * route.width
    if route.has_path:
        route.has_aim = route.first < route.last and is_bent(route, mesh, funnel)
        if route.has_aim:
            route.aim = funnel.aim
            route.leeway = min(route.leeway, funnel.run + route.width / 4)
