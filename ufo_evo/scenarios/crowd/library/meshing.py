"""Building the mesh from the walls, a little at a time.

The walls' ends go in first, and then the walls. Last, each end is joined to the nearest point of any wall
that it faces. Every narrow place is then an edge, so one mesh serves all radii: a disc can go wherever it
need cross no edge that is shorter than its diameter.
"""

from ufo_evo.scenarios.crowd.library.grid import reserve
from ufo_evo.scenarios.crowd.library.mesh import (
    NONE,
    Edge,
    Mesh,
    add_edge,
    add_vertex,
    area,
    distance_to,
    dot_at,
    locate,
    make_triangle,
    make_wall,
    restore_delaunay,
    share_along,
    split_edge,
    split_triangle,
)
from ufo_evo.scenarios.crowd.library.walls import Walls
from ufo_evo.sim.plane import Point

FRAME = 1e4  # the triangle that encloses everything is this many times as large as the walls' extent
ROUNDING = 1e-12  # points that are closer than this share of their coordinates count as one
SQUARELY = 0.02  # radians; an edge that is this close to perpendicular to a wall measures the gap well enough
DEEPEST = 32  # triangles through which an end looks for a wall

# The stages.
FRAMING = 0
ADDING_ENDS = 1
ADDING_WALLS = 2
ADDING_GAPS = 3
BUILT = 4


class Builder:
    stage: int
    pieces: int  # how many pieces of work have been done
    item: int  # the end, wall or vertex that the present stage has got to
    stride: int  # the step from one end to the next, in the present pass
    ends: list[int]  # the vertex at each end of each wall
    end_count: int  # how many vertices there were once all the ends were in
    vertex: int  # where the last piece of work left off


def build_piece(builder: Builder, mesh: Mesh, walls: Walls) -> bool:
    """Does one piece of work: adds the frame, or at most one vertex. Returns false if memory runs out."""
    if not (reserve(mesh.edges, mesh.edge_count + 6) and reserve(mesh.vertices, mesh.vertex_count + 3)):
        return False
    if not (reserve(mesh.unchecked, mesh.edge_count + 16) and reserve(builder.ends, 2 * walls.count)):
        return False
    builder.pieces += 1
    if builder.stage == FRAMING:
        add_frame(builder, mesh, walls)
    elif builder.stage == ADDING_ENDS:
        add_end(builder, mesh, walls)
    elif builder.stage == ADDING_WALLS:
        add_wall_edge(builder, mesh, walls)
    elif not add_gap(mesh, builder.item):
        builder.item += 1
        if builder.item == builder.end_count:
            builder.stage = BUILT
    restore_delaunay(mesh)
    return True


def add_frame(builder: Builder, mesh: Mesh, walls: Walls) -> None:
    middle: Point = walls.segments[0].start
    size = FRAME * (walls.extent if walls.extent > 0 else abs(middle.real) + abs(middle.imag) + 1)
    mesh.vertex_count = 0
    mesh.edge_count = 0
    add_vertex(mesh, middle + complex(-size, -size))
    add_vertex(mesh, middle + complex(size, -size))
    add_vertex(mesh, middle + complex(0, size))
    for corner in range(3):
        edge = add_edge(mesh, corner, (corner + 1) % 3)
        make_wall(mesh, edge)
        mesh.edges[edge + 1].face = NONE
    make_triangle(mesh, 0, 2, 4)
    builder.stage = ADDING_ENDS
    builder.item = 0
    builder.vertex = 0
    builder.stride = 1
    while 20 * builder.stride < walls.count:
        builder.stride *= 7


def rounding_at(a: Point, b: Point) -> float:
    return ROUNDING * (abs(a.real) + abs(a.imag) + abs(b.real) + abs(b.imag))


def add_end(builder: Builder, mesh: Mesh, walls: Walls) -> None:
    """Adds one end of a wall. Ends go in by passes with a shrinking stride, which causes fewer flips."""
    wall = walls.segments[builder.item // 2]
    place: Point = wall.start if builder.item % 2 == 0 else wall.end
    number = locate(mesh, mesh.vertices[builder.vertex].spoke, place)
    builder.vertex = mesh.vertex_count
    for _side in range(3):
        edge = mesh.edges[number]
        if distance_to(edge.start, place) <= rounding_at(wall.start, wall.end):
            builder.vertex = edge.vertex
        number = edge.after
    if builder.vertex == mesh.vertex_count:
        split_triangle(mesh, number, place)
    builder.ends[builder.item] = builder.vertex
    builder.item += builder.stride
    if builder.item >= 2 * walls.count:
        builder.item = 0
        builder.stride = builder.stride // 7
        if builder.stride == 0:
            builder.stage = ADDING_WALLS
            builder.end_count = mesh.vertex_count
            builder.vertex = builder.ends[0]


def add_wall_edge(builder: Builder, mesh: Mesh, walls: Walls) -> None:
    """Follows a wall as far as the next vertex."""
    last = builder.ends[2 * builder.item + 1]
    if builder.vertex != last:
        builder.vertex = lay_wall(mesh, builder.vertex, last)
    elif builder.item + 1 < walls.count:
        builder.item += 1
        builder.vertex = builder.ends[2 * builder.item]
    else:
        builder.stage = ADDING_GAPS
        builder.item = 3  # the first vertex after the frame's three


def next_spoke(mesh: Mesh, spoke: int) -> int:
    mesh.work += 1
    return mesh.edges[mesh.edges[mesh.edges[spoke].after].after].twin


def lay_wall(mesh: Mesh, vertex: int, last: int) -> int:
    """Makes a wall of the edge from `vertex` towards `last`, adding it if need be. Returns its end vertex."""
    start: Point = mesh.vertices[vertex].place
    end: Point = mesh.vertices[last].place
    left = distance_to(start, end)
    crossed = NONE
    spoke = mesh.vertices[vertex].spoke
    while True:
        facing = mesh.edges[mesh.edges[spoke].after]
        off = area(start, end, facing.start)
        if abs(off) <= rounding_at(start, end) * left and dot_at(facing.start, start, end) <= 0:
            make_wall(mesh, spoke)
            return facing.vertex
        if off < 0 and area(start, end, facing.end) > 0:
            crossed = mesh.edges[spoke].after
        spoke = next_spoke(mesh, spoke)
        if spoke == mesh.vertices[vertex].spoke:
            break
    if crossed == NONE:
        return last
    edge = mesh.edges[crossed]
    before = area(edge.start, edge.end, start)
    beyond = -area(edge.start, edge.end, end)
    if before <= 0 or beyond <= 0:  # only a rounding error separates the two vertices
        return last
    share = before / (before + beyond)
    laid = split_edge(mesh, crossed, start + (end - start) * share)
    make_wall(mesh, laid)
    return mesh.vertex_count - 1


def is_faced(edge: Edge, place: Point) -> bool:
    """Whether the point of an edge that is nearest to `place` lies well between its ends."""
    margin = SQUARELY * area(edge.start, edge.end, place)
    return (
        margin > 0 and min(dot_at(edge.start, edge.end, place), dot_at(edge.end, edge.start, place)) > margin
    )


def faced_wall(mesh: Mesh, first: int, place: Point) -> int:
    """Returns the wall that `place` faces through the edge `first`, or NONE."""
    number = first
    for _depth in range(DEEPEST):
        edge = mesh.edges[number]
        twin = mesh.edges[edge.twin]
        if twin.face == NONE or not is_faced(edge, place):
            break
        if edge.width == 0:
            return number
        mesh.work += 1
        number = twin.after if is_faced(mesh.edges[twin.after], place) else mesh.edges[twin.after].after
    return NONE


def add_gap(mesh: Mesh, vertex: int) -> bool:
    """Splits a wall that `vertex` faces at its nearest point. Returns whether there was one."""
    place: Point = mesh.vertices[vertex].place
    spoke = mesh.vertices[vertex].spoke
    while True:
        number = faced_wall(mesh, mesh.edges[spoke].after, place)
        if number != NONE:
            wall = mesh.edges[number]
            share = share_along(wall, place)
            foot: Point = wall.start + (wall.end - wall.start) * share
            if distance_to(foot, place) * SQUARELY > rounding_at(wall.start, wall.end):
                split_edge(mesh, number, foot)
                return True
        spoke = next_spoke(mesh, spoke)
        if spoke == mesh.vertices[vertex].spoke:
            return False
