"""A* over the mesh's edges. It runs backwards from a goal, so one search serves all who share that goal.

A way is measured as a taut string, and not from one triangle's middle to the next. Once the search has
covered every triangle from which the goal can be reached, it starts a new wave beyond the wall that is
nearest to the goal. So it finds every agent a way to the nearest point that it can reach.
"""

from math import inf

from ufo_evo.scenarios.crowd.library.grid import reserve
from ufo_evo.scenarios.crowd.library.heap import Heap, heap_pop, heap_push, reserve_heap
from ufo_evo.scenarios.crowd.library.mesh import NONE, Edge, Mesh, area, distance_to, share_along
from ufo_evo.sim.plane import Point

AS_NEAR = 0.1  # of an agent's width; points whose distances from the goal differ by less are equally good


class Cone:
    """The way to an edge: to its last bend, and from there straight on between two corners."""

    bend: Point
    cost: float  # the length as far as `bend`
    left: Point
    right: Point


class Label:
    """What the search knows of entering a triangle by one edge."""

    wave: float  # the wave that wrote this label; an int would overflow
    is_closed: bool  # no shorter way will come
    key: float  # the least length of a way through it to the focus
    back: int  # the edge before it, or NONE
    source: int  # the first edge of its way
    cone: Cone


class Query:
    """All that a search depends on, beside the mesh."""

    goal: Point
    face: int  # that holds the goal
    focus: Point  # the place that the heuristic steers towards: that of the first agent to ask
    width: float  # of the agent, or 0 if there is no search
    rounds: int  # how far it has got


class Search:
    query: Query
    labels: list[Label]  # for each edge
    frontier: Heap
    barriers: Heap  # the edges that it could not cross, by their distance from the goal
    first_wave: float  # labels of earlier waves are left over from other searches
    wave: float
    widest_shut: float  # so far, the search would have gone the same for any width between these two
    narrowest_open: float
    cone: Cone  # of the way that it is trying


def reserve_search(search: Search, edges: int) -> bool:
    has_heaps = reserve_heap(search.frontier, 2 * edges) and reserve_heap(search.barriers, 2 * edges)
    return has_heaps and reserve(search.labels, edges)


def set_cone(cone: Cone, bend: Point, cost: float, left: Point, right: Point) -> None:
    cone.bend = bend
    cone.cost = cost
    cone.left = left
    cone.right = right


def bend_at(cone: Cone, first: Point, last: Point) -> None:
    """Bends the way at the first corner on one side, and at the last too if that hides the cone's edge."""
    cone.cost += distance_to(cone.bend, first)
    cone.bend = first
    if area(first, cone.left, cone.right) < 0:
        cone.cost += distance_to(first, last)
        cone.bend = last


def cost_to(cone: Cone, point: Point) -> float:
    if area(cone.bend, cone.left, point) < 0:
        return cone.cost + distance_to(cone.bend, cone.left) + distance_to(cone.left, point)
    if area(cone.bend, cone.right, point) > 0:
        return cone.cost + distance_to(cone.bend, cone.right) + distance_to(cone.right, point)
    return cone.cost + distance_to(cone.bend, point)


def is_closed(search: Search, edge: int) -> bool:
    return search.labels[edge].is_closed and search.labels[edge].wave >= search.first_wave


def relax(search: Search, edge: Edge, number: int, back: int) -> None:
    """Labels an edge with `search.cone`, unless it has a shorter way."""
    focus: Point = search.query.focus
    behind = area(edge.start, edge.end, focus)
    if behind < 0:  # the focus is behind the edge, so estimate the distance to its mirror image
        line: Point = edge.end - edge.start
        share = 2 * behind / (line.real * line.real + line.imag * line.imag)
        focus += complex(line.imag * share, -line.real * share)
    cone = search.cone
    key = cost_to(cone, focus)
    label = search.labels[number]
    if label.wave == search.wave and (label.is_closed or label.key <= key):
        return
    label.wave = search.wave
    label.is_closed = False
    label.key = key
    label.back = back
    label.source = number if back == NONE else search.labels[back].source
    set_cone(label.cone, cone.bend, cone.cost, cone.left, cone.right)
    heap_push(search.frontier, number, key)


def try_exit(search: Search, mesh: Mesh, number: int, back: int) -> None:
    """Goes on across an edge, with `search.cone`, if it is wide enough."""
    edge = mesh.edges[number]
    if edge.width >= search.query.width:
        search.narrowest_open = min(search.narrowest_open, edge.width)
        if not is_closed(search, number):
            relax(search, mesh.edges[edge.twin], edge.twin, back)
    elif mesh.edges[edge.twin].face != NONE:
        search.widest_shut = max(search.widest_shut, edge.width)
        share = share_along(edge, search.query.goal)
        nearest: Point = edge.start + (edge.end - edge.start) * share
        heap_push(search.barriers, edge.twin, distance_to(nearest, search.query.goal))


def begin_search(search: Search, mesh: Mesh) -> None:
    """Starts on `search.query`."""
    search.query.rounds = 0
    search.wave += 1
    search.first_wave = search.wave
    search.frontier.size = 0
    search.barriers.size = 0
    search.widest_shut = 0.0
    search.narrowest_open = inf
    number = search.query.face
    for _side in range(3):
        edge = mesh.edges[number]
        set_cone(search.cone, search.query.goal, 0.0, edge.start, edge.end)
        try_exit(search, mesh, number, NONE)
        number = edge.after


def expand(search: Search, mesh: Mesh, number: int) -> None:
    """Goes on through the triangle beyond an edge, to either side of its far corner."""
    search.labels[number].is_closed = True
    cone = search.labels[number].cone
    edge = mesh.edges[number]
    corner: Point = mesh.edges[edge.after].end
    is_past_left = area(cone.bend, cone.left, corner) < 0
    is_past_right = area(cone.bend, cone.right, corner) > 0
    if is_past_left:
        set_cone(search.cone, cone.bend, cone.cost, edge.end, corner)
        bend_at(search.cone, cone.left, edge.end)
    else:
        set_cone(search.cone, cone.bend, cone.cost, cone.left, cone.right if is_past_right else corner)
    try_exit(search, mesh, edge.after, number)
    if is_past_right:
        set_cone(search.cone, cone.bend, cone.cost, corner, edge.start)
        bend_at(search.cone, cone.right, edge.start)
    else:
        set_cone(search.cone, cone.bend, cone.cost, cone.left if is_past_left else corner, cone.right)
    try_exit(search, mesh, mesh.edges[edge.after].after, number)


def best_entry(search: Search, mesh: Mesh, face: int, place: Point) -> int:
    """Returns the edge of a triangle with the shortest way to `place` so far, or NONE."""
    best = NONE
    least = inf
    number = face
    for _side in range(3):
        if is_closed(search, number) and cost_to(search.labels[number].cone, place) < least:
            best = number
            least = cost_to(search.labels[number].cone, place)
        number = mesh.edges[number].after
    return best


def begin_wave(search: Search, mesh: Mesh) -> None:
    """Restarts beyond the barriers that are nearest to the goal, where the search has not yet been."""
    goal: Point = search.query.goal
    farthest = search.barriers.keys[0] + AS_NEAR * search.query.width
    search.wave += 1
    while search.barriers.size > 0 and search.barriers.keys[0] <= farthest:
        mesh.work += 2
        number = heap_pop(search.barriers)
        edge = mesh.edges[number]
        if edge.face != search.query.face and best_entry(search, mesh, number, goal) == NONE:
            share = share_along(edge, goal)
            set_cone(search.cone, edge.start + (edge.end - edge.start) * share, 0.0, edge.end, edge.start)
            relax(search, edge, number, NONE)


def search_on(search: Search, mesh: Mesh) -> None:
    """Does one round: expands the best edge on the frontier, or starts a new wave if there is none."""
    search.query.rounds += 1
    mesh.work += 3
    if search.frontier.size > 0:
        number = heap_pop(search.frontier)
        if not search.labels[number].is_closed:
            expand(search, mesh, number)
    elif search.barriers.size > 0:
        begin_wave(search, mesh)


def has_found(search: Search, mesh: Mesh, face: int, place: Point) -> bool:
    """Whether more rounds would bring no shorter way to `place`."""
    if face == search.query.face or search.frontier.size + search.barriers.size == 0:
        return True
    entry = best_entry(search, mesh, face, place)
    if entry == NONE:
        return False
    label = search.labels[entry]
    if label.wave < search.wave or search.frontier.size == 0:
        return True
    return cost_to(label.cone, place) + distance_to(place, search.query.focus) <= search.frontier.keys[0]
