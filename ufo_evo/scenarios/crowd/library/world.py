"""All that a crowd keeps, and how it takes in the game's agents at the start of a step."""

from math import ceil

from ufo_evo.scenarios.crowd.brain import Batch
from ufo_evo.scenarios.crowd.guard import LONGEST_STEP
from ufo_evo.scenarios.crowd.library.goals import set_out
from ufo_evo.scenarios.crowd.library.grid import reserve
from ufo_evo.scenarios.crowd.library.neighbours import Neighbours
from ufo_evo.scenarios.crowd.library.planner import Planner
from ufo_evo.scenarios.crowd.library.route import Route
from ufo_evo.scenarios.crowd.library.search import Search
from ufo_evo.scenarios.crowd.library.stopping import IDLE
from ufo_evo.scenarios.crowd.library.walls import FARTHEST, Tiles, Walls, is_size, is_within
from ufo_evo.scenarios.crowd.mind import HUGE, Mind, Minds, Seen
from ufo_evo.scenarios.crowd.sight import GRAZE
from ufo_evo.sim.plane import Point, dot, is_shorter, length, shorten

MOST_STEPS = 32  # parts that an agent's step may be split into; beyond that, it slows down
LEAP = 4.0  # radii; an agent that the game moves further in a step was teleported, and has no velocity
FASTEST = 1000.0  # radii in a step; a greater velocity counts as none


class Tracer:
    """The latest path that the game asked for. Its own search leaves the agents' undisturbed."""

    count: int
    points: list[float]  # the x and the y of each in turn
    length: float
    reaches: bool
    search: Search


class World:
    """All that a crowd keeps between steps, apart from its agents."""

    count: int  # of the agents in this step
    squares: float  # the sum of their squared radii
    largest: float  # the radius of the largest that yields
    agents: Minds
    routes: list[Route]  # of each
    parts: list[int]  # that each one's step is split into
    moving: Minds  # those that have a part left
    planner: Planner
    tracer: Tracer
    neighbours: Neighbours
    walls: Walls
    tiles: Tiles
    seen: Seen  # by the agent that is deciding
    batch: Batch  # the simulation's, which an export leaves out


def clear_agents(world: World, most: int) -> bool:
    """Begins a step, with room for `most` agents."""
    world.count = 0
    world.squares = 0.0
    world.largest = 0.0
    if not (reserve(world.routes, most) and reserve(world.planner.routes, most)):
        return False
    if not (reserve(world.parts, most) and reserve(world.moving, most)):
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
    world.moving[world.count] = me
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
    parts = dt * me.top_speed / (LONGEST_STEP * radius)
    world.parts[me.slot] = int(max(ceil(min(parts, MOST_STEPS)), 1))
    if parts > MOST_STEPS:  # Its wishes slow down too, or it would think itself blocked, and back off.
        me.top_speed *= MOST_STEPS / parts
        me.desired = shorten(me.desired, me.top_speed)
    if me.yields:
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
