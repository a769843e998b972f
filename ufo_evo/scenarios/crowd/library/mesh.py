"""A mesh of triangles that covers the plane, with the walls among its edges.

Each triangle has three edges of its own, and lies to their right. The triangle across an edge has its twin.
"""

from math import sqrt
from typing import Annotated, Any

from numpy.typing import NDArray

from ufo_evo.scenarios.crowd.library.grid import Indices
from ufo_evo.sim.plane import Point

NONE = -1  # in place of an edge or a face


class Edge:
    start: Point
    end: Point
    vertex: int  # the number of its start
    width: float  # of what can cross it: its length, or 0 for a wall
    twin: int
    after: int  # the next edge round its triangle
    face: int  # the edge that stands for its triangle, or NONE outside the mesh


class Vertex:
    place: Point
    spoke: int  # an edge that starts there


Edges = Annotated[NDArray[Any], Edge]
Vertices = Annotated[NDArray[Any], Vertex]


class Mesh:
    edge_count: int
    edges: Edges
    vertex_count: int
    vertices: Vertices
    doubts: int  # how many edges may need a flip
    doubtful: Indices
    work: float  # counts the triangles that anything has visited, so that a step can stop in time


# These take Points, since those of plane.py have only 32 bits in Godot.
def area(a: Point, b: Point, c: Point) -> float:
    """Returns twice a triangle's. It is positive if `c` is to the right of the line from `a` to `b`."""
    return (b.real - a.real) * (c.imag - a.imag) - (b.imag - a.imag) * (c.real - a.real)


def dot_at(a: Point, b: Point, c: Point) -> float:
    """Returns the dot product of the ways from `a` to the other two."""
    return (b.real - a.real) * (c.real - a.real) + (b.imag - a.imag) * (c.imag - a.imag)


def distance_to(a: Point, b: Point) -> float:
    return sqrt((b.real - a.real) * (b.real - a.real) + (b.imag - a.imag) * (b.imag - a.imag))


def share_along(edge: Edge, point: Point) -> float:
    """Returns how far along an edge, from 0 to 1, it comes nearest to `point`."""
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
            found = number  # it will do if the line misses the triangle
        number = edge.after
    return found


def face_across(mesh: Mesh, edge: int) -> int:
    return mesh.edges[mesh.edges[edge].twin].face


def locate(mesh: Mesh, near: int, point: Point) -> int:
    """Returns the face that holds `point`. It walks there in a line, from the edge `near`."""
    edge = mesh.edges[near]
    face = edge.face
    start: Point = (edge.start + edge.end + mesh.edges[edge.after].end) * (1 / 3)
    for _triangle in range(2 * mesh.vertex_count):
        crossed = exit_of(mesh, face, start, point)
        if crossed == NONE:
            break
        face = face_across(mesh, crossed)
    return face
