"""A mesh of triangles that covers the plane, with the walls among its edges.

It is a constrained Delaunay triangulation, stored as half-edges: each triangle has three edges of its own,
and lies to their right. The triangle across an edge holds that edge's twin.
"""

from math import sqrt

from ufo_evo.sim.plane import Point

NONE = -1  # in place of an edge or a face
FLIP_MARGIN = 1e-9  # radians; without it, rounding could flip the diagonal of a square for ever


class Edge:
    start: Point
    end: Point
    vertex: int  # the number of the vertex at its start
    width: float  # of the widest agent that can cross it: its length, or 0 for a wall
    twin: int
    after: int  # the next edge round its triangle
    face: int  # the edge that stands for its triangle, or NONE outside the mesh


class Vertex:
    place: Point
    spoke: int  # an edge that starts there


class Mesh:
    edge_count: int
    edges: list[Edge]
    vertex_count: int
    vertices: list[Vertex]
    unchecked_count: int
    unchecked: list[int]  # a stack of the edges that may need a flip
    work: float  # counts the triangles that anything has visited, so that a step can stop in time


# These take Points, since the functions in plane.py work in only 32 bits in Godot.
def area(a: Point, b: Point, c: Point) -> float:
    """Returns twice a triangle's area, which is positive if `c` is right of the line from `a` to `b`."""
    return (b.real - a.real) * (c.imag - a.imag) - (b.imag - a.imag) * (c.real - a.real)


def dot_at(a: Point, b: Point, c: Point) -> float:
    """Returns the dot product of the vectors from `a` to `b` and from `a` to `c`."""
    return (b.real - a.real) * (c.real - a.real) + (b.imag - a.imag) * (c.imag - a.imag)


def distance_to(a: Point, b: Point) -> float:
    return sqrt((b.real - a.real) * (b.real - a.real) + (b.imag - a.imag) * (b.imag - a.imag))


def share_along(edge: Edge, point: Point) -> float:
    """Returns where an edge comes nearest to `point`, from 0 at its start to 1 at its end."""
    share = dot_at(edge.start, edge.end, point) / max(dot_at(edge.start, edge.end, edge.end), 1e-300)
    return min(max(share, 0.0), 1.0)


def exit_of(mesh: Mesh, face: int, start: Point, end: Point) -> int:
    """Returns the edge by which a line leaves a triangle, or NONE if it ends there or leaves the mesh."""
    mesh.work += 1
    found = NONE
    number = face
    for _side in range(3):
        edge = mesh.edges[number]
        if area(edge.start, edge.end, end) < 0 and mesh.edges[edge.twin].face != NONE:
            if area(start, end, edge.start) <= 0 and area(start, end, edge.end) > 0:
                return number
            found = number  # a fallback, in case the line misses the triangle
        number = edge.after
    return found


def face_across(mesh: Mesh, edge: int) -> int:
    return mesh.edges[mesh.edges[edge].twin].face


def locate(mesh: Mesh, near: int, point: Point) -> int:
    """Returns the face that holds `point`, by walking there in a straight line from the edge `near`."""
    edge = mesh.edges[near]
    face = edge.face
    start: Point = (edge.start + edge.end + mesh.edges[edge.after].end) * (1 / 3)
    for _triangle in range(2 * mesh.vertex_count):
        crossed = exit_of(mesh, face, start, point)
        if crossed == NONE:
            break
        face = face_across(mesh, crossed)
    return face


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
    """Adds an edge and its twin, and returns the edge's number. The twin's number is 1 more."""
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
    """Links three edges into a triangle, and notes that the first may now need a flip."""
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
    mesh.unchecked[mesh.unchecked_count] = first
    mesh.unchecked_count += 1


def split_triangle(mesh: Mesh, first: int, place: Point) -> int:
    """Adds a vertex inside a triangle. Its edges to the corners are the result, result + 2 and result + 4."""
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
    """Adds a vertex on an edge. Returns the new edge from there to the triangle's opposite corner."""
    spoke = split_triangle(mesh, number, place)
    if mesh.edges[number].width == 0:
        make_wall(mesh, spoke)
        make_wall(mesh, spoke + 2)
    flip(mesh, number)  # one of the three new triangles is flat, and this removes it
    return spoke + 4


def needs_flip(mesh: Mesh, number: int) -> bool:
    """Whether an edge is not a wall, and the two angles opposite it add up to more than 180 degrees."""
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


def restore_delaunay(mesh: Mesh) -> None:
    """Flips edges until the mesh is a constrained Delaunay triangulation again."""
    for _check in range(mesh.edge_count):  # bounded, so that rounding cannot make it loop for ever
        if mesh.unchecked_count == 0:
            break
        mesh.unchecked_count -= 1
        mesh.work += 1
        if needs_flip(mesh, mesh.unchecked[mesh.unchecked_count]):
            flip(mesh, mesh.unchecked[mesh.unchecked_count])
    mesh.unchecked_count = 0
