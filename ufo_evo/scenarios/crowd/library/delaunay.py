"""Adding a vertex to the mesh, and flipping edges until it is a constrained Delaunay triangulation again."""

from ufo_evo.scenarios.crowd.library.mesh import Mesh, area, distance_to, dot_at
from ufo_evo.sim.plane import Point

FLIP_MARGIN = 1e-9  # radians; without it, rounding could flip the diagonal of a square for ever


def add_vertex(mesh: Mesh, place: Point) -> int:
    mesh.vertices[mesh.vertex_count].place = place
    mesh.vertex_count += 1
    return mesh.vertex_count - 1


def set_ends(mesh: Mesh, number: int, start: int, end: int) -> None:
    """Lays an edge and its twin between two vertices."""
    edge = mesh.edges[number]
    twin = mesh.edges[edge.twin]
    edge.vertex = start
    twin.vertex = end
    edge.start = mesh.vertices[start].place
    edge.end = mesh.vertices[end].place
    twin.start = edge.end
    twin.end = edge.start
    edge.width = distance_to(edge.start, edge.end)
    twin.width = edge.width


def add_edge(mesh: Mesh, start: int, end: int) -> int:
    """Returns its number. Its twin has the next."""
    number = mesh.edge_count
    mesh.edge_count += 2
    mesh.edges[number].twin = number + 1
    mesh.edges[number + 1].twin = number
    set_ends(mesh, number, start, end)
    return number


def make_wall(mesh: Mesh, number: int) -> None:
    edge = mesh.edges[number]
    edge.width = 0.0
    mesh.edges[edge.twin].width = 0.0


def make_triangle(mesh: Mesh, first: int, second: int, third: int) -> None:
    """Joins three edges. The first may then need a flip."""
    mesh.work += 1
    mesh.edges[first].after = second
    mesh.edges[second].after = third
    mesh.edges[third].after = first
    number = first
    for _side in range(3):
        edge = mesh.edges[number]
        edge.face = first
        mesh.vertices[edge.vertex].spoke = number
        number = edge.after
    mesh.doubtful[mesh.doubts] = first
    mesh.doubts += 1


def split_triangle(mesh: Mesh, first: int, place: Point) -> int:
    """Adds a vertex. Returns its spoke to the start of `first`; the other two are 2 and 4 further on."""
    second = mesh.edges[first].after
    third = mesh.edges[second].after
    vertex = add_vertex(mesh, place)
    to_first = add_edge(mesh, vertex, mesh.edges[first].vertex)
    to_second = add_edge(mesh, vertex, mesh.edges[second].vertex)
    to_third = add_edge(mesh, vertex, mesh.edges[third].vertex)
    make_triangle(mesh, first, to_second + 1, to_first)
    make_triangle(mesh, second, to_third + 1, to_second)
    make_triangle(mesh, third, to_first + 1, to_third)
    return to_first


def flip(mesh: Mesh, number: int) -> None:
    """Makes an edge the other diagonal of the two triangles beside it."""
    twin = mesh.edges[number].twin
    near_second = mesh.edges[number].after
    near_third = mesh.edges[near_second].after
    far_second = mesh.edges[twin].after
    far_third = mesh.edges[far_second].after
    set_ends(mesh, number, mesh.edges[far_third].vertex, mesh.edges[near_third].vertex)
    make_triangle(mesh, far_second, number, near_third)
    make_triangle(mesh, far_third, near_second, twin)


def split_edge(mesh: Mesh, number: int, place: Point) -> int:
    """Adds a vertex on an edge. Returns its spoke to the corner that faced that edge."""
    spoke = split_triangle(mesh, number, place)
    if mesh.edges[number].width == 0:
        make_wall(mesh, spoke)
        make_wall(mesh, spoke + 2)
    flip(mesh, number)  # which does away with the flat one of the three triangles
    return spoke + 4


def needs_flip(mesh: Mesh, number: int) -> bool:
    """Whether it is no wall, and the two angles that face it add up to more than a half turn."""
    edge = mesh.edges[number]
    if edge.width == 0:
        return False
    near: Point = mesh.edges[edge.after].end
    far: Point = mesh.edges[mesh.edges[edge.twin].after].end
    near_sine = area(near, edge.start, edge.end)
    near_cosine = dot_at(near, edge.start, edge.end)
    far_sine = area(far, edge.end, edge.start)
    far_cosine = dot_at(far, edge.end, edge.start)
    scale = (abs(near_sine) + abs(near_cosine)) * (abs(far_sine) + abs(far_cosine))
    return near_sine * far_cosine + near_cosine * far_sine < -FLIP_MARGIN * scale


def flip_doubtful(mesh: Mesh) -> None:
    for _check in range(mesh.edge_count):  # enough, and a limit whatever rounding does
        if mesh.doubts == 0:
            break
        mesh.doubts -= 1
        mesh.work += 1
        if needs_flip(mesh, mesh.doubtful[mesh.doubts]):
            flip(mesh, mesh.doubtful[mesh.doubts])
    mesh.doubts = 0
