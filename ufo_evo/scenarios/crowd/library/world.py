"""A step of the whole crowd: it takes in the game's walls and agents, and moves them by the rules."""

from math import ceil, sqrt

from ufo_evo.scenarios.crowd.brain import Batch, Gains, add_pushes, choose_velocity
from ufo_evo.scenarios.crowd.guard import LONGEST_STEP, guard
from ufo_evo.scenarios.crowd.library.goals import drop_route, head_for_goal, inform_route, set_out
from ufo_evo.scenarios.crowd.library.grid import Grid, clear_grid, find_discs, link_disc, reserve, set_disc
from ufo_evo.scenarios.crowd.library.planner import Planner, plan_routes
from ufo_evo.scenarios.crowd.library.route import PATH_ROOM, Route
from ufo_evo.scenarios.crowd.library.stopping import IDLE, status_of, stop_at_walls, stop_in_queue
from ufo_evo.scenarios.crowd.library.walls import CELL, SPARE, Tiles, Walls, index_walls, is_within
from ufo_evo.scenarios.crowd.mind import HUGE, Mind, Minds, Seen
from ufo_evo.scenarios.crowd.right_of_way import set_intent, update_timers
from ufo_evo.scenarios.crowd.sight import (
    FAR_SIGHT,
    GRAZE,
    SIGHT,
    WALL_SIGHT,
    find_visible_walls,
    see_agent,
    see_wall,
)
from ufo_evo.sim.plane import Point, dot, is_shorter, length

MOST_STEPS = 32  # that a long step is split into
LEAP = 4.0  # radii; an agent that the game moves further in a step was teleported, and has no velocity
FASTEST = 1000.0  # radii in a step; a greater velocity counts as none
FARTHEST = 1e12  # radii from the origin, where rounding begins to exceed GRAZE
WORK_EACH = 4.0  # triangles that a step may visit for each agent with a goal, beyond its fixed share


class World:
    """All that a crowd keeps between steps, apart from its agents."""

    count: int  # of the agents in this step
    moments: float  # that this step lasts for the quickest of them
    squares: float  # the sum of their squared radii
    largest: float  # the radius of the largest that yields
    agents: Minds
    routes: list[Route]  # of each
    planner: Planner
    grid: Grid
    walls: Walls
    tiles: Tiles
    seen: Seen  # by the agent that is deciding
    batch: Batch  # the simulation's, which an export leaves out


def is_size(value: float) -> bool:
    return value > 1 / HUGE and value < HUGE


def clear_agents(world: World, most: int) -> bool:
    """Begins a step, with room for `most` agents."""
    world.count = 0
    world.moments = 0.0
    world.squares = 0.0
    world.largest = 0.0
    if not (reserve(world.routes, most) and reserve(world.planner.routes, most)):
        return False
    return reserve(world.agents, most) and reserve(world.seen, most + world.walls.count)


def is_listed(world: World, me: Mind) -> bool:
    return me.slot < world.count and world.agents[me.slot] is me


def add_agent(
    world: World, me: Mind, route: Route, place: Point, velocity: complex, radius: float, top_speed: float,
    yields: bool, priority: float, heading: float, dt: float,
) -> None:  # fmt: skip
    """Takes an agent into this step. Once all are in, each that `yields` is given a target, goal or wish."""
    if is_listed(world, me):  # the game has listed it twice
        return
    took_part = me.takes_part
    me.takes_part = is_size(radius) and is_within(place, FARTHEST * radius)
    me.status = IDLE
    # If the game has just taken over this agent, the velocity that the last step gave it must be cleared.
    is_let_go = me.yields and is_shorter(velocity - me.mean_velocity, GRAZE * me.top_speed)
    me.is_moved = me.takes_part and (yields or is_let_go)
    me.yields = me.takes_part and yields and is_size(top_speed)
    if not me.takes_part:
        return
    me.slot = world.count
    world.agents[world.count] = me
    world.routes[world.count] = route
    world.count += 1
    me.radius = radius
    me.priority = priority if abs(priority) > 0 else 0.0  # not a NaN
    me.target = 0
    if abs(heading) < HUGE:
        me.heading = heading
    me.top_speed = top_speed if me.yields else 0.0
    me.velocity = velocity
    if (me.is_moved and not me.yields) or not is_within(velocity, FASTEST * radius / dt):
        me.velocity = 0j
    if not yields and me.velocity == 0 and took_part and is_shorter(place - me.place, LEAP * radius):
        # The game moves it, and gives no velocity.
        me.velocity = (place - me.place) * (1 / dt)
    me.place = place
    me.mean_velocity = 0j
    world.squares += radius * radius
    if me.yields:
        world.moments = max(world.moments, dt * top_speed / radius)
        world.largest = max(world.largest, radius)
    else:
        follow_wish(me, me.velocity, dt)


def follow_wish(me: Mind, wish: complex, dt: float) -> None:
    """A wish that turns back counts as the start of a new trip."""
    if wish != 0 and dot(wish, me.wish) <= 0:
        set_out(me, dt)
    me.wish = wish
    me.has_goal = False
    me.has_trip_goal = False
    me.settled = 0.0
    me.left = HUGE
    me.straight = HUGE


def give_wish(me: Mind, wish: Point, dt: float) -> None:
    if is_within(wish, HUGE):
        share = me.top_speed / max(length(wish), me.top_speed)
        follow_wish(me, wish * share, dt)
    else:
        follow_wish(me, 0j, dt)


def give_goal(me: Mind, goal: Point, dt: float) -> None:
    if not is_within(goal, FARTHEST * me.radius):
        follow_wish(me, 0j, dt)
        return
    shift = goal - me.trip_goal
    if not me.has_trip_goal or not (me.is_chasing or is_shorter(shift, me.radius)):
        set_out(me, dt)
        me.trip_goal = goal
        me.has_trip_goal = True
    me.wish = 0j
    me.has_goal = True
    me.goal = goal


def give_target(world: World, me: Mind, other: Mind, dt: float) -> bool:
    """Returns whether `other` can be chased. A chase is one trip, however far the target moves."""
    if other is me or not is_listed(world, other):
        return False
    if not me.has_goal or me.has_trip_goal:
        set_out(me, dt)
    me.target = other.slot + 1
    me.wish = 0j
    me.has_goal = True
    me.has_trip_goal = False
    return True


def find_ways(world: World, work: float, is_first: bool, dt: float) -> bool:
    """Sets `preferred` for everyone: the wish, or the way to the goal."""
    planner = world.planner
    planner.count = 0
    for me in world.agents[: world.count]:
        me.preferred = me.wish
        if me.has_goal:
            route = world.routes[me.slot]
            goal: Point = me.goal if is_first else route.goal  # `me.goal` may since have stopped short
            if me.target > 0:
                goal = world.agents[me.target - 1].place
            inform_route(route, me, goal, world.walls.stamp, dt)
            if world.walls.count == 0:
                drop_route(route)
            elif not reserve(route.path, PATH_ROOM):
                return False
            planner.routes[planner.count] = route
            planner.count += 1
    if planner.count == 0:
        return True
    if world.walls.count > 0 and not plan_routes(planner, world.walls, work + WORK_EACH * planner.count):
        return False
    for me in world.agents[: world.count]:
        if me.has_goal:
            head_for_goal(me, world.routes[me.slot], dt)
    return True


def decide(world: World, me: Mind, gains: Gains, dt: float) -> None:
    """Sets `granted`, the velocity with which the agent will move."""
    agents = world.agents
    seen = world.seen
    found = find_discs(world.grid, me.place, (1 + SIGHT / 2) * me.radius, me.slot)
    me.agents_seen = 0
    for slot in world.grid.found[:found]:
        see_agent(me, agents[slot], seen)
    me.things_seen = me.agents_seen
    me.in_wall = False
    reach = (1 + WALL_SIGHT) * me.radius
    found = find_discs(world.walls.grid, me.place, reach, world.walls.count)
    if found > 0:
        for number in world.walls.grid.found[:found]:
            wall = world.walls.segments[number]
            see_wall(me, wall.start, wall.end, reach, seen)
        find_visible_walls(me, seen)
        if me.has_goal:
            stop_at_walls(me, world.routes[me.slot], seen)
    if me.has_goal:
        stop_in_queue(me, world.routes, agents, seen, dt)

    set_intent(me, agents, world.count, seen, dt)
    add_pushes(me, agents, seen, world.batch)
    choose_velocity(me, agents, seen, gains, dt)
    guard(me, seen, dt)


def advance(world: World, gains: Gains, frame: float, work: float) -> bool:
    """Moves the agents that were added, in as many steps as `frame` needs. `work` is the share for routes."""
    if world.count == 0:
        return True
    steps = int(max(ceil(min(world.moments / LONGEST_STEP, MOST_STEPS)), 1))
    share = 1 / steps
    dt = frame / steps
    usual = sqrt(world.squares / world.count)
    if not index_walls(world.walls, usual):
        return False
    margin = SPARE * (1 + SIGHT / 2) * usual
    # An agent that does not yield is seen from further off, and the more so by larger agents.
    far_extra = (FAR_SIGHT - SIGHT) / 2 * min(world.largest, 2 * usual)

    for step in range(steps):
        if not clear_grid(world.grid, CELL * usual, margin, world.count, world.count):
            return False
        for me in world.agents[: world.count]:
            reach = (1 + SIGHT / 2) * me.radius if me.yields else (1 + FAR_SIGHT / 2) * me.radius + far_extra
            set_disc(world.grid, me.slot, me.place, reach)
            if not link_disc(world.grid, me.slot, me.place, reach):
                return False
            if steps == MOST_STEPS:
                me.top_speed = min(me.top_speed, LONGEST_STEP * me.radius / dt)
        if not find_ways(world, work * share, step == 0, dt):
            return False
        for me in world.agents[: world.count]:
            if me.yields:
                decide(world, me, gains, dt)
            else:
                me.desired = me.velocity
                me.intent = me.velocity
                me.granted = me.velocity
                me.claim = 0.0
                me.relays = 0
                me.dodging = False
        for me in world.agents[: world.count]:
            update_timers(me, dt)
            if me.yields:
                me.place += me.granted * dt
                me.velocity = me.granted
                me.mean_velocity += me.granted * share
                me.status = status_of(me, world.routes[me.slot], world.agents)
    return True
