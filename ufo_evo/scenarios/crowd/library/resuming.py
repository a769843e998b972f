"""Saving and restoring. Agents hold their own routes, and the mesh and the search are worked out again."""

from ufo_evo.scenarios.crowd.library.meshing import BUILT
from ufo_evo.scenarios.crowd.library.planner import MOST_RESTARTS, begin_mesh, grow_mesh
from ufo_evo.scenarios.crowd.library.search import Query, begin_search, search_on
from ufo_evo.scenarios.crowd.library.walls import clear_walls, index_walls
from ufo_evo.scenarios.crowd.library.world import World


class Progress:
    """How far a crowd has got with the work that it spreads over steps."""

    stamp: float
    indexed_for: float
    restarts: int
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
    planner = world.planner
    if planner.walls.stamp != world.walls.stamp:  # old walls are not saved, so this crowd drops them too
        clear_walls(planner.walls)
        planner.restarts = min(planner.restarts, MOST_RESTARTS - 1)
    progress.stamp = planner.walls.stamp
    progress.restarts = planner.restarts
    progress.uses = planner.uses
    progress.indexed_for = world.walls.indexed_for
    progress.pieces = planner.builder.pieces
    progress.next_look = planner.next_look
    progress.next_search = planner.next_search
    copy_query(planner.search.query, progress.query)


def restore_progress(world: World, progress: Progress) -> bool:
    """Redoes the saved crowd's work on its mesh and search, all at once. The walls must be set first."""
    planner = world.planner
    planner.next_look = progress.next_look
    planner.next_search = progress.next_search
    world.walls.indexed_for = 0.0
    if progress.indexed_for > 0 and not index_walls(world.walls, progress.indexed_for):
        return False
    if progress.stamp == 0 or progress.stamp != world.walls.stamp:
        clear_walls(planner.walls)
        planner.restarts = min(progress.restarts, MOST_RESTARTS - 1)
        return True
    planner.restarts = progress.restarts
    planner.uses = progress.uses
    can_keep = planner.walls.stamp == progress.stamp and planner.builder.pieces <= progress.pieces
    if not can_keep and not begin_mesh(planner, world.walls):
        return False
    while planner.builder.pieces < progress.pieces and planner.builder.stage != BUILT:
        if not grow_mesh(planner):
            return False
    copy_query(progress.query, planner.search.query)
    if progress.query.width > 0:
        begin_search(planner.search, planner.mesh)
        for _round in range(progress.query.rounds):
            search_on(planner.search, planner.mesh)
    return True
