"""A step of the whole crowd. Each agent splits it into as many parts as its own speed and size need.

Agents that have finished stand still for the rest. The guard holds all the same, since each move is checked
against where everyone is at that time.
"""

from math import sqrt

from ufo_evo.scenarios.crowd.brain import Gains, add_pushes, choose_velocity
from ufo_evo.scenarios.crowd.guard import guard
from ufo_evo.scenarios.crowd.library.goals import drop_route, head_for_goal, inform_route
from ufo_evo.scenarios.crowd.library.grid import find_discs, reserve
from ufo_evo.scenarios.crowd.library.narrows import PLUGGED_AFTER, add_plug, find_plugs, squeeze
from ufo_evo.scenarios.crowd.library.neighbours import clear_for, link_agent, see_agents
from ufo_evo.scenarios.crowd.library.planner import mesh_of, plan_routes, refresh_route, stamp_of
from ufo_evo.scenarios.crowd.library.route import PATH_ROOM
from ufo_evo.scenarios.crowd.library.stopping import status_of, stop_at_walls, stop_in_queue
from ufo_evo.scenarios.crowd.library.walls import clear_walls, index_walls
from ufo_evo.scenarios.crowd.library.world import MOST_STEPS, World
from ufo_evo.scenarios.crowd.mind import Mind
from ufo_evo.scenarios.crowd.right_of_way import set_intent, update_timers
from ufo_evo.scenarios.crowd.sight import FAR_SIGHT, SIGHT, WALL_SIGHT, find_visible_walls, see_wall
from ufo_evo.sim.plane import Point

WORK_EACH = 4.0  # triangles that a step may visit for each agent with a goal, beyond its fixed share


def tell_route(world: World, me: Mind, goal: Point, dt: float) -> None:
    route = world.routes[me.slot]
    stamp = stamp_of(world.planner, world.walls)
    inform_route(route, me, world.agents[me.target - 1].place if me.target > 0 else goal, stamp, dt)
    if stamp == 0:
        drop_route(route)


def find_ways(world: World, work: float, frame: float) -> bool:
    """Brings the routes up to date, as far as `work` allows."""
    planner = world.planner
    planner.count = 0
    clear_walls(planner.plugs)
    for me in world.agents[: world.count]:
        if world.routes[me.slot].is_plug and not add_plug(planner.plugs, me, world.routes[me.slot]):
            return False
    for me in world.agents[: world.count]:
        if me.has_goal:
            route = world.routes[me.slot]
            tell_route(world, me, me.goal, frame / world.parts[me.slot])
            if not reserve(route.path, PATH_ROOM):
                return False
            planner.routes[planner.count] = route
            planner.count += 1
    if planner.count == 0 or stamp_of(planner, world.walls) == 0:
        return True
    return plan_routes(planner, world.walls, work + WORK_EACH * planner.count)


def find_way(world: World, me: Mind, is_first: bool, dt: float) -> None:
    """Sets `preferred`: the wish, or the way to the goal. Searches take place only before the first part."""
    me.preferred = me.wish
    if me.has_goal:
        planner = world.planner
        route = world.routes[me.slot]
        if not is_first:
            tell_route(world, me, route.goal, dt)  # `me.goal` may since have stopped short
            if route.has_path and route.stamp == planner.stamp:
                refresh_route(planner, mesh_of(planner, True), route)
        head_for_goal(me, route, planner.plugs, dt)


def decide(world: World, me: Mind, gains: Gains, dt: float) -> None:
    """Sets `granted`, the velocity with which the agent will move. It has seen the other agents."""
    agents = world.agents
    seen = world.seen
    me.things_seen = me.agents_seen
    me.in_wall = False
    reach = (1 + WALL_SIGHT) * me.radius
    found = find_discs(world.walls.grid, me.place, reach, world.walls.count, world.walls.count)
    if found > 0:
        for number in world.walls.grid.found[:found]:
            wall = world.walls.segments[number]
            see_wall(me, wall.start, wall.end, reach, seen)
        find_visible_walls(me, seen)
        if not squeeze(me, seen) and me.has_goal:
            stop_at_walls(me, world.routes[me.slot], seen)
    if me.has_goal:
        stop_in_queue(me, world.routes, agents, seen, dt)
        if me.delay > PLUGGED_AFTER and me.wary:
            find_plugs(me, agents, world.routes, seen)

    set_intent(me, agents, world.count, seen, dt)
    add_pushes(me, agents, seen, world.batch)
    choose_velocity(me, agents, seen, gains, dt)
    guard(me, seen, dt)


def take_part(world: World, count: int, is_first: bool, gains: Gains, frame: float) -> bool:
    """Moves the first `count` of those that are `moving` by one part of their step."""
    parts = world.parts
    world.neighbours.excess = 0
    for me in world.moving[:count]:
        find_way(world, me, is_first, frame / parts[me.slot])
    for me in world.moving[:count]:
        if not me.yields:
            me.desired = me.velocity
            me.intent = me.velocity
            me.granted = me.velocity
            me.claim = 0.0
            me.relays = 0
            me.dodging = False
        elif see_agents(world.neighbours, me, world.agents, world.count, world.seen):
            decide(world, me, gains, frame / parts[me.slot])
        else:
            return False
    for me in world.moving[:count]:
        dt = frame / parts[me.slot]
        update_timers(me, dt)
        if me.yields:
            me.place += me.granted * dt
            me.velocity = me.granted
            me.mean_velocity += me.granted * (1 / parts[me.slot])
            me.status = status_of(me, world.routes[me.slot], world.agents)
    return True


def link_agents(world: World, moved: int) -> bool:
    """Puts those who have just `moved` in their new cells. If they are many, it fills the grid anew."""
    near = world.neighbours
    agents = world.moving
    count = moved
    if 2 * moved > world.count or near.grid.used > 8 * world.count:
        agents = world.agents
        count = world.count
        if not clear_for(near, near.grid, count):
            return False
    for me in agents[:count]:
        if not link_agent(near, near.grid, me):
            return False
    return True


def advance(world: World, gains: Gains, frame: float, work: float) -> bool:
    """Moves the agents that were added, for the time `frame`. `work` is the share for routes."""
    if world.count == 0:
        return True
    near = world.neighbours
    near.usual = sqrt(world.squares / world.count)
    near.far_extra = (FAR_SIGHT - SIGHT) / 2 * min(world.largest, 2 * near.usual)
    if not index_walls(world.walls, near.usual) or not find_ways(world, work, frame):
        return False
    count = world.count
    for part in range(MOST_STEPS):
        moved = count
        count = 0
        for k in range(moved):
            me = world.moving[k]
            if world.parts[me.slot] > part:  # those that have finished go to the back
                world.moving[k] = world.moving[count]
                world.moving[count] = me
                count += 1
        if count == 0:
            break
        if not link_agents(world, moved) or not take_part(world, count, part == 0, gains, frame):
            return False
    return True
