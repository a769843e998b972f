"""Finds the agents in an agent's sight, at a bounded cost even if the game has piled thousands on one spot.

An agent in a pile sees only a few of the others in it. It sees everyone outside, and they see it, so the
guard still holds between any two agents that are not both in a pile.
"""

from ufo_evo.scenarios.crowd.library.grid import Grid, clear_grid, find_discs, link_disc, reserve, set_disc
from ufo_evo.scenarios.crowd.library.walls import CELL, SPARE
from ufo_evo.scenarios.crowd.mind import Mind, Minds, Seen
from ufo_evo.scenarios.crowd.sight import FAR_SIGHT, SIGHT, see_agent
from ufo_evo.sim.plane import is_shorter

THRONG = 48  # Only a pile or a large agent gives an agent more in sight than this.
MOST_EXCESS = 100_000  # such sightings in a step, before it looks for piles; seeing all parts a pile sooner
PILE = 8  # An agent that overlaps this many is in one.


class Neighbours:
    usual: float  # the agents' root mean square radius
    far_extra: float  # one that does not yield is seen from further off, and the more so by larger agents
    grid: Grid
    excess: int  # sightings so far beyond THRONG each; above MOST_EXCESS, the next two are up to date
    is_piled: list[bool]  # for each agent
    loose: Grid  # those that are not


def clear_for(near: Neighbours, grid: Grid, count: int) -> bool:
    return clear_grid(grid, CELL * near.usual, SPARE * (1 + SIGHT / 2) * near.usual, count, count)


def link_agent(near: Neighbours, grid: Grid, me: Mind) -> bool:
    """If the agent is in the grid already, its old links do no harm."""
    reach = (1 + SIGHT / 2) * me.radius if me.yields else (1 + FAR_SIGHT / 2) * me.radius + near.far_extra
    set_disc(grid, me.slot, me.place, reach)
    return link_disc(grid, me.slot, me.place, reach)


def find_overlapping(grid: Grid, me: Mind) -> int:
    """Like `find_discs`, for those that it overlaps if they are of its own size."""
    return find_discs(grid, me.place, (1 - SIGHT / 2) * me.radius, me.slot, PILE)


def find_piles(near: Neighbours, agents: Minds, count: int) -> bool:
    if not reserve(near.is_piled, count) or not clear_for(near, near.loose, count):
        return False
    for me in agents[:count]:
        found = find_overlapping(near.grid, me)
        overlaps = 0
        for slot in near.grid.found[:found]:
            if is_shorter(agents[slot].place - me.place, agents[slot].radius + me.radius):
                overlaps += 1
        near.is_piled[me.slot] = me.yields and overlaps == PILE
        if not near.is_piled[me.slot] and not link_agent(near, near.loose, me):
            return False
    return True


def see_agents(near: Neighbours, me: Mind, agents: Minds, count: int, seen: Seen) -> bool:
    """Begins `seen` with the agents in sight. Returns false if memory runs out."""
    me.agents_seen = 0
    grid = near.grid
    has_piles = near.excess > MOST_EXCESS
    if has_piles and near.is_piled[me.slot]:
        overlaps = find_overlapping(grid, me)
        for slot in grid.found[:overlaps]:
            if near.is_piled[slot]:
                see_agent(me, agents[slot], seen)
        grid = near.loose
    found = find_discs(grid, me.place, (1 + SIGHT / 2) * me.radius, me.slot, count)
    for slot in grid.found[:found]:
        see_agent(me, agents[slot], seen)
    if found <= THRONG or has_piles:
        return True
    near.excess += found - THRONG
    return near.excess <= MOST_EXCESS or find_piles(near, agents, count)
