"""Saving and restoring. Agents hold their own routes, and the mesh and the search are worked out again."""

from math import inf

from ufo_evo.scenarios.crowd.library.meshing import BUILT
from ufo_evo.scenarios.crowd.library.planner import begin_mesh, grow_mesh, mesh_of
from ufo_evo.scenarios.crowd.library.search import Query, begin_search, search_on
from ufo_evo.scenarios.crowd.library.walls import clear_walls, index_walls
from ufo_evo.scenarios.crowd.library.world import World

ALL_PIECES = 2000000000  # in place of their number, once a mesh is whole


class Progress:
    """How far a crowd has got with the work that it spreads over steps."""

    stamp: float
    indexed_for: float
    is_served: bool
    uses: int
    pieces: int
    query: Query
    next_look: int
    next_search: int


def copy_query(query: Query, to: Query) -> None:
    to.goal = query.goal
    to.face = query.face
    to.focus = query.focus
    to.width = query.width
    to.rounds = query.rounds


def save_progress(world: World, progress: Progress) -> None:
    """Plugs and old walls are not saved. So this crowd drops its meshes of those too, to go on alike."""
    planner = world.planner
    clear_walls(planner.plugs)
    if planner.stamp != world.walls.stamp:
        planner.stamp = 0.0
        planner.search.query.width = 0.0
    if planner.walls.stamp != world.walls.stamp or planner.builder.stage == BUILT:
        planner.walls.stamp = planner.stamp  # so nothing is being built
    progress.stamp = planner.walls.stamp
    progress.pieces = planner.builder.pieces if planner.stamp == 0 else ALL_PIECES
    progress.is_served = planner.is_served
    progress.uses = planner.uses
    progress.indexed_for = world.walls.indexed_for
    progress.next_look = planner.next_look
    progress.next_search = planner.next_search
    copy_query(planner.search.query, progress.query)


def restore_progress(world: World, progress: Progress) -> bool:
    """Redoes the saved crowd's work on its mesh and search, all at once. The walls must be set first."""
    planner = world.planner
    planner.next_look = progress.next_look
    planner.next_search = progress.next_search
    planner.is_served = progress.is_served
    world.walls.indexed_for = 0.0
    if progress.indexed_for > 0 and not index_walls(world.walls, progress.indexed_for):
        return False
    clear_walls(planner.plugs)
    planner.walls.stamp = 0.0
    planner.search.query.width = 0.0
    is_of_these_walls = progress.stamp > 0 and progress.stamp == world.walls.stamp
    if is_of_these_walls and progress.pieces == ALL_PIECES and planner.stamp == progress.stamp:
        planner.walls.stamp = planner.stamp  # it has that mesh already
    else:
        planner.stamp = 0.0
        if is_of_these_walls and not (
            begin_mesh(planner, world.walls) and grow_mesh(planner, inf, progress.pieces)
        ):
            return False
    planner.uses = progress.uses
    if is_of_these_walls and progress.query.width > 0:
        mesh = mesh_of(planner, True)
        copy_query(progress.query, planner.search.query)
        begin_search(planner.search, mesh)
        for _round in range(progress.query.rounds):
            search_on(planner.search, mesh)
    return True
