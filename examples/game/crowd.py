# A crowd library from ufo_evo. An evolved brain makes the agents flow, written rules keep them from getting
# stuck, and a guard makes sure that those who yield never come to overlap each other or a wall.
#
# Make a crowd from wall segments or tiles, and call step once a frame with your agents and the time that has
# passed. It sets x, y, vx, vy, heading (radians) and status (idle, moving, arrived or blocked). Any units and
# any origin will do, and the steps may be uneven.
#
# An agent is a disc. Give it a wish, which is a velocity; or a goal, which it finds its way to round the walls;
# or a target, which is another agent to chase. With none, it only steps aside. Those who share a goal gather
# round it. If there is no way there, they rest at the nearest point until one opens. The lower priority gives
# way. One that does not yield, such as the player, is seen and avoided, and step leaves it alone. If it
# stands in a door, the others soon take another. To ask for a way without walking it, call the crowd's find_path
# (in this language's spelling) with a start, a goal and a radius.
#
# Between steps you may add, remove, move and change agents, and replace the walls. If your game has its own
# physics, copy each body's position to its agent, call step, and give the body vx and vy. After save and
# restore, a crowd goes on exactly.
#
#     A dt that is 0, negative or not a number         Nothing happens
#     A long dt                                        Each agent splits it, into MOST_STEPS parts at most
#     A wall of no length                              It is a post
#     A wall that is not all numbers                   It is ignored
#     A position or radius that is not a number,       That agent is left alone, and nobody sees it
#       a radius of 0, or a place 1e12 radii out
#     A velocity, wish or goal that is not a number    It counts as none
#     A target that is not in this step                It counts as none
#     A top speed that is 0 or not a number            That agent stands, and the others go round it
#     An agent put inside a wall or another agent      It leaves by the nearest way, within its top speed
#
# Inside, lengths are in radii, and a moment is the time in which an agent covers its radius at top speed.
#
# Edit freely: a later export keeps an edited file under another name.

import math
from collections import namedtuple
from math import asin, atan2, ceil, cos, floor, inf, pi, sin, sqrt

__all__ = ["Agent", "Crowd"]

PULL = 5.5865235
HASTE = 1.0
LAG = 2.0

CELL = 8.0  # the side of a grid's cells, in usual radii; the usual radius is the agents' root mean square
MOST_PIECES = 100000  # that the walls are cut into for the grid, beyond one for each wall
FARTHEST = 1e12  # radii from the origin, where rounding begins to exceed GRAZE
SPARE = 1.01  # a search covers this much more than it must, for rounding

SLANT = 0.05  # radians within which a wall is square to its way, or two walls are parallel
QUEUE_AFTER = 16.0  # moments of seeking a way past a queue to a goal that is round a corner
QUEUE_GAP = 1.0  # radii within which it stops behind another
AHEAD = 0.5  # the cosine of the widest angle at which another is in its way
LAST_EDGES = 8  # walls can settle an agent only within this many edges of the end of its path
IDLE = 0
MOVING = 1
ARRIVED = 2
BLOCKED = 3

SIGHT = 3.5  # the widest gap at which it sees an agent, in units of the mean radius of the two
FAR_SIGHT = 10.0  # the same for one that does not yield
WALL_SIGHT = 2.0  # radii
GRAZE = 0.001  # radii; so small an overlap may be a rounding error, and is ignored
GOLDEN_ANGLE = 2.399963  # radians; its multiples spread evenly round the circle
WALL = -1  # the `slot` of a thing that is a wall

HUGE = 1e30  # any number beyond it is a mistake

MOST_STEPS = 32  # parts that an agent's step may be split into; beyond that, it slows down
LEAP = 4.0  # radii; an agent that the game moves further in a step was teleported, and has no velocity
FASTEST = 1000.0  # radii in a step; a greater velocity counts as none

SKIN = 0.02  # radii of a gap that are never closed
LONGEST_STEP = 0.32  # moments; a longer step is split
BRAKE_FOR = 12.0  # moments of getting nowhere, after which it slides past a lower priority after all

GOLDEN_SHARE = 0.382  # a grid's stride over its size; the multiples of this number spread evenly

PATH_ROOM = 256  # edges; a longer way is searched for again as the agent nears the last of them
STRAYING = 6  # edges that it may be pushed back across before it asks for a new way
FORESIGHT = 24  # edges that it looks ahead
LEEWAY = 1.5  # widths that it moves, or tries to move, before its route is refreshed
CORNER_BERTH = 0.6  # widths that its centre keeps from a corner, where there is room
DRIFT = 0.2  # a path is kept while its goal moves by this share of its distance, within one triangle

WORK_EACH = 4.0  # triangles that a step may visit for each agent with a goal, beyond its fixed share

FIT = 1e-5  # radii by which a gap may be too narrow, so that rounding cannot shut one that fits exactly
FACING = -0.8  # the cosine of the angle beyond which two walls are on opposite sides of an agent
PLUGGED_AFTER = 30.0  # moments of gaining no ground, after which those who stand in the way count as walls
SPOKES = 4  # A plug is this many walls that cross at its middle. So it has no inside in which to be caught.
PLUG_SIZE = 1.09  # radii to the end of a spoke, so that the ends enclose the agent

ROUNDS = 8  # of a search, between two checks on whether it has found the way
FAIR_USE = 30  # steps for which a mesh is kept as the walls change, if some routes still wait for it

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

NONE = -1  # in place of an edge or a face
FLIP_MARGIN = 1e-9  # radians; without it, rounding could flip the diagonal of a square for ever

AS_NEAR = 0.1  # of an agent's width; points whose distances from the goal differ by less are equally good

REACH = 1.5  # radii from the goal within which it has arrived
HOME = 0.15  # radii from the goal within which it stops
EASE = 2.0  # radii from the goal within which it slows down

THRONG = 48  # Only a pile or a large agent gives an agent more in sight than this.
MOST_EXCESS = 100000  # such sightings in a step, before it looks for piles; seeing all parts a pile sooner
PILE = 8  # An agent that overlaps this many is in one.

TOUCHING = 0.3  # radii of gap that count as contact
BERTH = 0.1  # radii of gap that it aims to leave as it passes
TURNING_BACK = 1.7  # radians; a sharper turn leads away from the goal
WEDGED_AFTER = 2.0  # moments of being stuck between a row and a wall, after which it tries the other side
LOOSENESS = 1.15  # a heap's radius, divided by that of one disc with its members' total area
EASING = 0.08  # for each moment of circling, it accepts a place this many radii further out
SLACK = 0.5  # radii; one who is nudged further than this from its place looks for another
SETTLE_AFTER = 4.0  # moments of getting no closer, after which a blocked agent stops where it is

JUMP = 8.0  # radii; a goal that shifts further at once is a new goal
WATCH_FOR = 6.0  # moments; a goal that shifts twice within them is moving
DRIFT_LAG = 1.0  # moments over which the goal's velocity is averaged
SWAY = 0.03  # a share of its top speed; it ignores a smaller change in its target's velocity
CONTACT = 0.05  # radii of gap that it leaves to its target
SPACING = 0.15  # radii of gap that it leaves to the one ahead in its pack
BRAKING = 1.0  # moments in which it closes the rest of a gap
SWEEPS = 6  # passes over those ahead, since keeping clear of one may lead into another
HELD = 1.0  # radii of gap within which the one ahead holds it up
PRESS = 0.12  # the share of its top speed at which it edges inwards once it has its place
SPREAD = 1.35  # a pack's radius, divided by that of one disc with its members' total area
RECOUNT_EVERY = 10.0  # moments of walking round between two counts of the pack, which loop over everyone
CRAMPED = 2.0  # each wall that it meets multiplies its estimate of the pack's area by this
TIRING = 0.025  # for each moment of walking round, it accepts a place this many radii further out

NEAR_GOAL = 12.0  # radii
HEADWAY = 1.0  # radii that it must gain to count as making headway
BREAKTHROUGH = 4.0  # radii that it must gain while it insists
# These are in moments. It insists late, because giving way spreads and slows a crowd more than most jams do.
INSIST_AFTER = 26.0
SHUT_OUT_AFTER = 10.0  # the wait before it insists near its goal, where others only make room
INSIST_FOR = 6.0
GIVE_UP_AFTER = 46.0
BACK_OFF_FOR = 4.0
# This is far longer, because if one agent in a flowing crowd became overdue, all the others soon would.
OVERDUE_AFTER = 250.0  # moments without a net gain of BREAKTHROUGH
MOST_DELAY = 300.0  # a cap on the delay, so that it soon stops insisting once it is through
FAIR_PACE = 0.5  # an overdue agent makes up its delay by going faster than this share of its desired speed
SLIGHT = 0.1  # the share of its age that counts near its goal
KEPT = 0.8  # the share of its time overdue that still counts after it gives up

IN_THE_WAY = 2.0  # radii of gap within which it gives way
ROOM = 0.05  # radii of gap that it leaves when it only makes room
YIELDING = 1.0  # moments in which it lets the rest of the gap close
ASIDE = 0.5  # how far it then moves sideways, as a share of how far it moves back
RELAYS = 8  # the longest chain of agents that make room, one for the next, for a higher priority
EMERGENCY = 1e9  # a claim to the right of way that beats any age
HOP = 1e-6  # a claim weakens as it is passed on, so that it never turns back on its source

TIGHT = 0.15  # the gap, in radii, at which the tightness input is half of its maximum
LANE = 2.4  # radii; a path that misses by more is no threat
TINY = 1e-3  # top speeds; it prevents a division by 0
QUICK = 0.5  # the longest lag while it makes room for another
HOMING = 6.0  # within this many radii of its goal, its effect on the others fades
AT_REST = 1e-3  # a share of the top speed; anything slower is rounded to a stop

HORIZON = 5.0  # moments that it looks ahead
MARGIN = 0.4  # radii of gap that it aims to keep
WAYS = 16  # directions of escape
# The weights in the cost of an escape: for a near miss, a change of velocity, and lost progress.
DANGER = 8.0
SWERVE = 0.5
DELAY = 0.3
TIE = 1e-4  # a way must be cheaper by this much, so that rounding does not choose between equals

COURSE_LAG = 1.0  # moments over which its velocity is averaged
TURNING = 0.5  # radii of travel in which it turns most of the way

ALL_PIECES = 2000000000  # in place of their number, once a mesh is whole

ROUND_CORNER = 0.15  # widths that it goes on past the start of a bend, before it aims again
STRAIGHT = 1e-6  # radians; a smaller turn needs no point
ROUTE_WORK = 1500  # triangles that a step may visit for routes
STATUSES = "idle", "moving", "arrived", "blocked"
Path = namedtuple("Path", "points length reaches")


class Agent:
    """A `goal`, which is (x, y), overrides the wish. A `target`, which is another agent, overrides both."""

    def __init__(self, x=0.0, y=0.0, radius=0.5, max_speed=3.0, vx=0.0, vy=0.0, wish_x=0.0, wish_y=0.0,
                 goal=None, yields=True, target=None, priority=0.0, heading=0.0):
        self.x, self.y, self.radius, self.max_speed, self.vx, self.vy = x, y, radius, max_speed, vx, vy
        self.wish_x, self.wish_y, self.goal, self.yields = wish_x, wish_y, goal, yields
        self.target, self.priority, self.heading, self.status = target, priority, heading, "idle"
        self._mind, self._route = Mind(), Route()


class Crowd:
    def __init__(self, walls=()):
        self._world = World()
        self.walls = walls

    @property
    def walls(self):
        """Segments (x0, y0, x1, y1). To change them, assign new ones."""
        walls = self._world.walls
        return tuple((it.start.real, it.start.imag, it.end.real, it.end.imag) for it in walls.segments[:walls.count])

    @walls.setter
    def walls(self, walls):
        ends = [ends_of(wall) for wall in walls]
        clear_walls(self._world.walls)
        for start, end in ends:
            add_wall(self._world.walls, start, end)

    def set_tiles(self, rows, size=1.0, x=0.0, y=0.0):
        """Replaces the walls with a grid that starts at (x, y). A wall is "#", "1" among "0"s, or a true value."""
        tiles, rows = self._world.tiles, rows.splitlines() if isinstance(rows, str) else list(rows)
        is_binary = any(isinstance(tile, str) and tile == "0" for line in rows for tile in line)
        wall, floor = map(set, ("1", "0 SsFfEeGg") if is_binary else ("#Xx*", ". 123456789SsFfEeGg"))
        clear_tiles(tiles, max(map(len, rows), default=0), len(rows))
        for row, line in enumerate(rows):
            for column, tile in enumerate(line):
                if tile in floor if isinstance(tile, str) else not tile:
                    set_floor(tiles, column, row)
                elif isinstance(tile, str) and tile not in wall:
                    raise ValueError(f"row {row} has the tile {tile!r}; use # for a wall and . for floor, or else only 1 and 0")
        outline_tiles(tiles, self._world.walls, size, complex(x, y))

    def find_path(self, start, goal, radius):
        """The way for an agent of that radius. Unless it `reaches` the goal, it ends at the nearest point."""
        trace_path(self._world, Route(), point_of(start, "a start"), point_of(goal, "a goal"), radius)
        found = self._world.tracer
        points = [(found.points[2 * k], found.points[2 * k + 1]) for k in range(found.count)]
        return Path(points, found.length, found.reaches)

    def step(self, agents, dt):
        if not is_size(dt):
            return
        world, agents = self._world, list(agents)
        clear_agents(world, len(agents))
        for agent in agents:
            add_agent(world, agent._mind, agent._route, complex(agent.x, agent.y), complex(agent.vx, agent.vy),
                      agent.radius, agent.max_speed, agent.yields, agent.priority, agent.heading, dt)
        for agent in agents:
            me, target = agent._mind, agent.target
            if not (target is None or isinstance(target, Agent)):
                raise TypeError(f"a target must be an Agent or None, not {target!r}; a point is a goal")
            if me.yields and (target is None or not give_target(world, me, target._mind, dt)):
                if agent.goal is None:
                    give_wish(me, complex(agent.wish_x, agent.wish_y), dt)
                else:
                    give_goal(me, point_of(agent.goal, "a goal"), dt)
        advance(world, dt, ROUTE_WORK)
        for agent in agents:
            me = agent._mind
            agent.status = STATUSES[me.status]
            if me.is_moved:
                agent.x, agent.y, agent.heading = me.place.real, me.place.imag, me.heading
                agent.vx, agent.vy = me.mean_velocity.real, me.mean_velocity.imag

    def save(self, agents):
        """Returns the walls and the agents as plain data, fit for JSON."""
        agents, progress = list(agents), Progress()
        save_progress(self._world, progress)
        slots = {id(agent): slot for slot, agent in enumerate(agents)}
        saved = [{name: plain(getattr(agent, name)) for name in SAVED} for agent in agents]
        for agent, fields in zip(agents, saved):
            fields["goal"] = None if agent.goal is None else plain(point_of(agent.goal, "a goal"))
            fields["target"] = slots.get(id(agent.target))
        return {"walls": plain(self.walls), "progress": plain(progress), "agents": saved}

    def restore(self, data):
        """Takes the saved walls, and returns new agents that go on exactly as the saved ones would."""
        self.walls = data["walls"]
        restore_progress(self._world, filled(Progress(), data["progress"]))
        agents = [Agent() for _ in data["agents"]]
        for agent, fields in zip(agents, data["agents"]):
            filled(agent, {name: fields[name] for name in SAVED})
            agent.goal = fields["goal"] and tuple(fields["goal"])
            agent.target = None if fields["target"] is None else agents[fields["target"]]
        return agents


# ---- The rest is private. Points and vectors are complex numbers, x + yj ----


SAVED = "x y radius max_speed vx vy wish_x wish_y yields priority heading status _mind _route".split()


def point_of(point, role):
    try:
        if isinstance(point, dict):
            return complex(point["x"], point["y"])
        x, y = (point.x, point.y) if hasattr(point, "x") else point
        return complex(x, y)
    except (KeyError, TypeError, ValueError):
        raise TypeError(f"{role} must be (x, y), not {point!r}") from None


def ends_of(wall):
    try:
        parts = tuple(wall)
        start, end = parts if len(parts) == 2 else (parts[:2], parts[2:])
        return point_of(start, "an end"), point_of(end, "an end")
    except TypeError:
        raise TypeError(f"a wall must be (x0, y0, x1, y1) or two points, not {wall!r}") from None


def plain(value):
    if isinstance(value, complex):
        return [value.real, value.imag]
    if isinstance(value, (list, tuple)):
        return [plain(item) for item in value]
    if hasattr(value, "__slots__"):
        return {name: plain(getattr(value, name)) for name in value.__slots__}
    return value.item() if hasattr(value, "item") else value  # NumPy's numbers


def filled(record, fields):
    for name, value in fields.items():
        held = getattr(record, name)
        if isinstance(value, list):
            value = complex(*value) if isinstance(held, complex) else list(value)
        setattr(record, name, filled(held, value) if isinstance(value, dict) else value)
    return record


class Mind:
    """An agent's state: what it is told in each step, what the rules work out, and what it remembers."""

    __slots__ = [
        "place", "radius", "yields", "has_goal", "slot", "velocity", "intent", "age", "claim", "relays",
        "top_speed", "priority", "target", "heading", "company", "preferred", "desired",
        "former_desired", "pushes", "asked", "granted", "agents_seen", "things_seen", "wary",
        "in_wall", "dodging", "sidestep", "course", "moved", "lead", "waited", "insisting",
        "backing", "tries", "delay", "ground", "overdue", "side", "turned_back", "detour", "goal",
        "left", "straight", "heap", "circled", "settled", "is_chasing", "former_goal", "watching",
        "drift", "way_round", "recount", "wish", "trip_goal", "has_trip_goal", "takes_part",
        "is_moved", "mean_velocity", "status"
    ]

    def __init__(self):
        self.place = 0j
        self.radius = 0.0
        self.yields = False
        self.has_goal = False
        self.slot = 0  # its index among the agents
        self.velocity = 0j
        self.intent = 0j  # `desired` after giving way; what the others see
        self.age = 0.0  # the time since it set out
        self.claim = 0.0  # its right of way: the seniority of whoever insists, or 0
        self.relays = 0  # how many agents in a chain, starting with itself, may make room for a higher priority
        self.top_speed = 0.0
        self.priority = 0.0  # the lower gives way
        self.target = 0  # the slot of the agent that it chases plus 1, or 0 for none
        self.heading = 0.0  # the way that it faces, in radians
        self.company = 0.0  # from 0 when alone to 1 in a moving crowd

        self.preferred = 0j  # the velocity that its route asks for
        self.desired = 0j  # that velocity, after settling and detours
        self.former_desired = 0j  # `desired` a step before
        self.pushes = 0j  # the sum of the network's answers, in top speeds
        self.asked = 0j  # the velocity that it asks the guard for
        self.granted = 0j  # the velocity that the guard allowed

        self.agents_seen = 0  # how many agents it sees, which come first in `seen`
        self.things_seen = 0  # how many agents and walls it sees
        self.wary = False  # it sees an agent that does not yield, or has another priority
        self.in_wall = False
        self.dodging = False
        self.sidestep = 0j  # what it adds to its intent to make room for others
        self.course = 0j  # its velocity, smoothed

        self.moved = 0j  # its displacement since it last made headway
        self.lead = 0.0  # the distance gained since then
        self.waited = 0.0  # moments since then
        self.insisting = 0.0  # moments left of insisting on its right of way
        self.backing = 0.0  # moments left of backing off
        self.tries = 0  # times that it has given up insisting
        self.delay = 0.0  # moments since it last gained ground on the whole
        self.ground = 0.0  # the distance gained since then, less what was lost
        self.overdue = 0.0  # the time for which `delay` has been above OVERDUE_AFTER

        self.side = 0.0  # of its detour: 1 for the right, -1 for the left, 0 for none
        self.turned_back = False  # the detour has begun to lead away from the goal
        self.detour = 0.0  # the distance lost since then

        self.goal = 0j
        self.left = 0.0  # the distance to the goal
        self.straight = 0.0  # the distance to the next corner of its route
        self.heap = 0.0  # the sum of the squared radii of all who share its goal, or 0 until it meets them
        self.circled = 0.0  # moments for which it has looked for a place in that heap
        self.settled = 0.0  # the distance from the goal at which it has settled, or 0

        self.is_chasing = False  # it has a target, or its goal moves
        self.former_goal = 0j  # `goal` a step before
        self.watching = 0.0  # moments left in which another shift of the goal shows that it moves
        self.drift = 0j  # the goal's velocity, smoothed
        self.way_round = 0.0  # its way round the pack: 1 for the right, -1 for the left, 0 until it must choose
        self.recount = 0.0  # the value of `circled` at which it counts the pack again

        # Only exports use the rest, to infer when a trip begins and how fast the game moves its player.
        self.wish = 0j
        self.trip_goal = 0j
        self.has_trip_goal = False
        self.takes_part = False  # the game gave it a valid place and radius in the latest step
        self.is_moved = False  # that step set its place and velocity
        self.mean_velocity = 0j  # over the substeps of that step
        self.status = 0


class Route:

    __slots__ = [
        "here", "goal", "width", "stamp", "place", "face", "seen_goal", "goal_face", "leeway", "is_waiting",
        "has_joined", "has_path", "path", "first", "last", "is_whole", "strayed", "path_goal",
        "path_face", "end", "is_cut_off", "shortfall", "is_wedged", "has_aim", "aim", "is_plug",
        "plug"
    ]

    def __init__(self):
        self.here = 0j  # where the agent is
        self.goal = 0j  # as the game gave it
        self.width = 0.0  # of the narrowest gap that the agent passes

        self.stamp = 0.0  # the hash of the walls in whose mesh these faces and edges are numbered, or 0
        self.place = 0j  # where the agent was when the route was last refreshed
        self.face = 0
        self.seen_goal = 0j  # and where its goal was
        self.goal_face = 0
        self.leeway = 0.0  # how far the two may move before the next refresh

        self.is_waiting = False  # for a search
        self.has_joined = False  # it shares the search that is running
        self.has_path = False
        self.path = []  # the edges, from `first` to before `last`
        self.first = 0
        self.last = 0
        self.is_whole = False  # those edges go all the way to the end
        self.strayed = 0  # how many edges it has been pushed back across
        self.path_goal = 0j  # the goal that the path was found for
        self.path_face = 0
        self.end = 0j  # where the path leads
        self.is_cut_off = False  # the end is not the goal, but the nearest point that the agent can reach
        self.shortfall = 0.0  # the distance from the end to the goal
        self.is_wedged = False  # walls have stopped it well short of the end

        self.has_aim = False  # or else it heads straight for the end
        self.aim = 0j

        self.is_plug = False  # the agent stands in the way of others, whose routes therefore take it for a wall
        self.plug = 0j  # where it stood when that began


class Segment:

    __slots__ = [
        "start", "end"
    ]

    def __init__(self):
        self.start = 0j
        self.end = 0j


class Grid:
    """Each cell hashes to a chain, which is a linked list. Each link holds the number of a disc."""

    __slots__ = [
        "scale", "margin", "size", "stride", "heads", "numbers", "onward", "used", "room", "xs", "ys",
        "radii", "last_met", "searches", "found"
    ]

    def __init__(self):
        self.scale = 0.0  # cells in a unit of length
        self.margin = 0.0  # taken off each disc and added to each search, so that most of either cover one cell
        self.size = 0  # how many chains there are: a power of two
        self.stride = 0  # the difference between the chains of two cells, one above the other
        self.heads = []  # each chain's first link, or -1
        self.numbers = []  # each link's disc
        self.onward = []  # each link's next, or -1
        self.used = 0  # how many links are in use
        self.room = 0  # and how many there is memory for
        self.xs = []  # of each disc, as are the next three
        self.ys = []
        self.radii = []
        self.last_met = []  # the latest search that met it
        self.searches = 0.0  # how many there have been; an int would overflow
        self.found = []  # the discs that the latest search found


class Walls:

    __slots__ = [
        "count", "segments", "stamp", "extent", "grid", "indexed_for"
    ]

    def __init__(self):
        self.count = 0
        self.segments = []
        self.stamp = 0.0  # a hash of them, or 0 if there are none
        self.extent = 0.0  # how far they reach from the start of the first
        self.grid = Grid()
        self.indexed_for = 0.0  # the usual radius when `grid` was filled, or 0


class Builder:

    __slots__ = [
        "stage", "pieces", "item", "stride", "ends", "end_count", "vertex"
    ]

    def __init__(self):
        self.stage = 0
        self.pieces = 0  # how many pieces of work have been done
        self.item = 0  # the end, wall or vertex that the present stage has got to
        self.stride = 0  # the step from one end to the next, in the present pass
        self.ends = []  # the vertex at each end of each wall
        self.end_count = 0  # how many vertices there were once all the ends were in
        self.vertex = 0  # where the last piece of work left off


class Edge:

    __slots__ = [
        "start", "end", "vertex", "width", "twin", "after", "face"
    ]

    def __init__(self):
        self.start = 0j
        self.end = 0j
        self.vertex = 0  # the number of the vertex at its start
        self.width = 0.0  # of the widest agent that can cross it: its length, or 0 for a wall
        self.twin = 0
        self.after = 0  # the next edge round its triangle
        self.face = 0  # the edge that stands for its triangle, or NONE outside the mesh


class Vertex:

    __slots__ = [
        "place", "spoke"
    ]

    def __init__(self):
        self.place = 0j
        self.spoke = 0  # an edge that starts there


class Mesh:

    __slots__ = [
        "edge_count", "edges", "vertex_count", "vertices", "unchecked_count", "unchecked", "work"
    ]

    def __init__(self):
        self.edge_count = 0
        self.edges = []
        self.vertex_count = 0
        self.vertices = []
        self.unchecked_count = 0
        self.unchecked = []  # a stack of the edges that may need a flip
        self.work = 0.0  # counts the triangles that anything has visited, so that a step can stop in time


class Query:
    """All that a search depends on, beside the mesh."""

    __slots__ = [
        "goal", "face", "focus", "width", "rounds"
    ]

    def __init__(self):
        self.goal = 0j
        self.face = 0  # that holds the goal
        self.focus = 0j  # the place that the heuristic steers towards: that of the first agent to ask
        self.width = 0.0  # of the agent, or 0 if there is no search
        self.rounds = 0  # how far it has got


class Cone:
    """The way to an edge: to its last bend, and from there straight on between two corners."""

    __slots__ = [
        "bend", "cost", "left", "right"
    ]

    def __init__(self):
        self.bend = 0j
        self.cost = 0.0  # the length as far as `bend`
        self.left = 0j
        self.right = 0j


class Label:
    """What the search knows of entering a triangle by one edge."""

    __slots__ = [
        "wave", "is_closed", "key", "back", "source", "cone"
    ]

    def __init__(self):
        self.wave = 0.0  # the wave that wrote this label; an int would overflow
        self.is_closed = False  # no shorter way will come
        self.key = 0.0  # the least length of a way through it to the focus
        self.back = 0  # the edge before it, or NONE
        self.source = 0  # the first edge of its way
        self.cone = Cone()


class Heap:

    __slots__ = [
        "size", "keys", "items"
    ]

    def __init__(self):
        self.size = 0
        self.keys = []
        self.items = []


class Search:

    __slots__ = [
        "query", "labels", "frontier", "barriers", "first_wave", "wave", "widest_shut", "narrowest_open",
        "cone"
    ]

    def __init__(self):
        self.query = Query()
        self.labels = []  # for each edge
        self.frontier = Heap()
        self.barriers = Heap()  # the edges that it could not cross, by their distance from the goal
        self.first_wave = 0.0  # labels of earlier waves are left over from other searches
        self.wave = 0.0
        self.widest_shut = 0.0  # so far, the search would have gone the same for any width between these two
        self.narrowest_open = 0.0
        self.cone = Cone()  # of the way that it is trying


class Side:
    """One side of the funnel. Its bearings are not wrapped at 180 degrees, so the way may bend back."""

    __slots__ = [
        "sign", "last", "bearing", "limit", "corner", "distance", "run"
    ]

    def __init__(self):
        self.sign = 0.0  # 1 for the left side, which closes in as bearings grow, and -1 for the right
        self.last = 0j  # its latest vertex
        self.bearing = 0.0  # from the agent to that vertex, in radians
        self.limit = 0.0  # the bearing that just clears all its vertices
        self.corner = 0.0  # the bearing of the vertex that sets the limit
        self.distance = 0.0  # from the agent to that corner
        self.run = 0.0  # the distance from the agent to where its way bends round that corner


class Funnel:

    __slots__ = [
        "place", "left", "right", "aim", "run"
    ]

    def __init__(self):
        self.place = 0j  # of the agent
        self.left = Side()
        self.right = Side()
        self.aim = 0j  # the point to head for, once the funnel has closed
        self.run = 0.0  # the distance to the first bend


class Planner:
    """It has two meshes, so that routes can go on in the old one while the new one is being built."""

    __slots__ = [
        "plugs", "walls", "builder", "one_mesh", "other_mesh", "uses_other", "stamp", "uses", "is_served",
        "search", "funnel", "count", "routes", "next_look", "next_search"
    ]

    def __init__(self):
        self.plugs = Walls()  # what stands in for the agents that plug a way
        self.walls = Walls()  # a copy of the walls and the plugs, from which the latest mesh is built
        self.builder = Builder()
        self.one_mesh = Mesh()
        self.other_mesh = Mesh()
        self.uses_other = False
        self.stamp = 0.0  # of the walls of the mesh in use, or 0 if there is none
        self.uses = 0  # steps since that one was built
        self.is_served = False  # in the last step, no route was left waiting
        self.search = Search()
        self.funnel = Funnel()
        self.count = 0  # of the agents that have goals in this step
        self.routes = []  # of those agents
        self.next_look = 0  # the route that last had its turn to be refreshed
        self.next_search = 0  # and the one that last had its turn to search


class Tracer:
    """The latest path that the game asked for. Its own search leaves the agents' undisturbed."""

    __slots__ = [
        "count", "points", "length", "reaches", "search"
    ]

    def __init__(self):
        self.count = 0
        self.points = []  # the x and the y of each in turn
        self.length = 0.0
        self.reaches = False
        self.search = Search()


class Neighbours:

    __slots__ = [
        "usual", "far_extra", "grid", "excess", "is_piled", "loose"
    ]

    def __init__(self):
        self.usual = 0.0  # the agents' root mean square radius
        self.far_extra = 0.0  # one that does not yield is seen from further off, and the more so by larger agents
        self.grid = Grid()
        self.excess = 0  # sightings so far beyond THRONG each; above MOST_EXCESS, the next two are up to date
        self.is_piled = []  # for each agent
        self.loose = Grid()  # those that are not


class Tiles:

    __slots__ = [
        "columns", "rows", "is_floor"
    ]

    def __init__(self):
        self.columns = 0
        self.rows = 0
        self.is_floor = []  # row by row


class Thing:
    """An agent or a wall in sight."""

    __slots__ = [
        "towards", "gap", "slot", "limit", "start", "end", "is_covered", "is_visible"
    ]

    def __init__(self):
        self.towards = 0j  # a unit vector
        self.gap = 0.0
        self.slot = 0  # the other's, or WALL
        self.limit = 0.0  # the speed at which it may be approached
        self.start = 0j  # a wall's ends, relative to the one who looks
        self.end = 0j
        self.is_covered = False  # the wall is on or behind the tangent of a visible one
        self.is_visible = False


class World:
    """All that a crowd keeps between steps, apart from its agents."""

    __slots__ = [
        "count", "squares", "largest", "agents", "routes", "parts", "moving", "planner", "tracer",
        "neighbours", "walls", "tiles", "seen"
    ]

    def __init__(self):
        self.count = 0  # of the agents in this step
        self.squares = 0.0  # the sum of their squared radii
        self.largest = 0.0  # the radius of the largest that yields
        self.agents = []
        self.routes = []  # of each
        self.parts = []  # that each one's step is split into
        self.moving = []  # those that have a part left
        self.planner = Planner()
        self.tracer = Tracer()
        self.neighbours = Neighbours()
        self.walls = Walls()
        self.tiles = Tiles()
        self.seen = []  # by the agent that is deciding


class Progress:
    """How far a crowd has got with the work that it spreads over steps."""

    __slots__ = [
        "stamp", "indexed_for", "is_served", "uses", "pieces", "query", "next_look", "next_search"
    ]

    def __init__(self):
        self.stamp = 0.0
        self.indexed_for = 0.0
        self.is_served = False
        self.uses = 0
        self.pieces = 0
        self.query = Query()
        self.next_look = 0
        self.next_search = 0


def reserve(array, count, new):
    while len(array) < count:
        array.append(new())
    return True


def add_push(me, towards, i0, i1, i2, i3, i4, i5, i6, i7, i8, i9, i10, i11, i12, i13, i14, i15):
    """The evolved network. Its answer is a push along and across `towards`."""
    x = (1.6939924 * i0 - 0.077490464 * i1 - 0.7218131 * i2 + 0.46378836 * i3 + 0.9894507 * i4 - 1.9529167 * i5
        - 2.5821908 * i6 - 0.18004845 * i7 + 2.0252895 * i8 - 1.3940597 * i9 + 0.316177 * i10 + 1.139155 * i11
        + 0.8270658 * i12 + 1.3853347 * i13 + 0.19425827 * i14 + 0.2012628 * i15 + 4.0910788)
    h1_0 = x / (1 + abs(x))
    x = (1.7460451 * i0 - 3.2422564 * i1 + 1.1691543 * i2 - 1.1738524 * i3 + 1.3539238 * i4 + 0.116961576 * i5
        - 3.2454875 * i6 + 1.2893267 * i7 + 0.67381686 * i8 - 0.47627512 * i9 - 3.6995609 * i10
        + 0.8288286 * i11 + 0.34216043 * i12 + 0.22770463 * i13 - 0.7784037 * i14 - 0.15726012 * i15 + 4.439891)
    h1_1 = x / (1 + abs(x))
    x = (0.05918889 * i0 - 0.4841299 * i1 + 1.2720581 * i2 - 0.15547357 * i3 - 2.621805 * i4 + 0.0909174 * i5
        + 0.32921708 * i6 - 1.7868372 * i7 + 0.7141559 * i8 + 0.38338858 * i9 + 1.7525406 * i10
        + 2.4073405 * i11 + 0.3448796 * i12 + 0.110462725 * i13 + 0.15902749 * i14 + 0.045783218 * i15
        + 1.5721394)
    h1_2 = x / (1 + abs(x))
    x = (0.82352203 * i0 - 1.7500582 * i1 + 1.7127348 * i2 - 0.7489176 * i3 + 1.1026769 * i4 + 1.3658258 * i5
        + 0.46568567 * i6 - 0.5092533 * i7 - 0.633575 * i8 - 1.6476511 * i9 - 1.821187 * i10 + 1.5191594 * i11
        - 0.059308138 * i12 - 2.0552762 * i13 - 1.9941047 * i14 - 0.12820415 * i15 - 1.3141084)
    h1_3 = x / (1 + abs(x))
    x = (- 0.85587263 * i0 + 0.14752679 * i1 + 1.4522432 * i2 - 2.4128592 * i3 + 0.2702534 * i4 + 1.5986806 * i5
        + 1.4376751 * i6 + 1.6307281 * i7 + 0.72903 * i8 - 0.72958326 * i9 - 1.7456055 * i10 - 1.8584415 * i11
        + 0.3899212 * i12 + 1.9599277 * i13 + 0.94753206 * i14 + 0.6563253 * i15 + 0.9222916)
    h1_4 = x / (1 + abs(x))
    x = (0.5226364 * i0 - 1.0288814 * i1 + 0.59033585 * i2 + 1.5455885 * i3 - 0.21229143 * i4 - 0.51661134 * i5
        + 0.44869527 * i6 + 0.03792974 * i7 + 0.4835753 * i8 + 0.042028755 * i9 - 0.64367074 * i10
        + 0.5238512 * i11 - 2.3855793 * i12 + 0.8196284 * i13 + 1.1168388 * i14 + 0.5529052 * i15 - 1.1218638)
    h1_5 = x / (1 + abs(x))
    x = (- 0.20002078 * i0 + 2.157142 * i1 + 0.34791204 * i2 + 2.303244 * i3 - 0.101792775 * i4
        - 0.98479325 * i5 + 0.2795278 * i6 + 0.16458458 * i7 - 0.11772637 * i8 - 0.6621212 * i9
        + 0.22680838 * i10 - 0.21663785 * i11 + 0.9637055 * i12 - 0.24619709 * i13 + 1.8077828 * i14
        - 0.13015907 * i15 + 1.1297636)
    h1_6 = x / (1 + abs(x))
    x = (0.5359222 * i0 + 1.8697315 * i1 - 0.51975113 * i2 - 0.7377649 * i3 + 0.16130039 * i4 - 2.1275823 * i5
        + 1.3572917 * i6 + 0.7934976 * i7 - 1.1171267 * i8 + 0.057810772 * i9 + 0.16254121 * i10
        + 1.168989 * i11 - 0.2775956 * i12 - 0.05248905 * i13 - 1.2516333 * i14 - 0.94176006 * i15 - 2.317113)
    h1_7 = x / (1 + abs(x))
    x = (0.18639874 * i0 - 1.0965592 * i1 - 0.09213889 * i2 + 2.9779105 * i3 - 0.36716664 * i4 + 0.8890366 * i5
        - 0.4486483 * i6 - 0.51228404 * i7 + 0.12146513 * i8 - 1.4554538 * i9 - 0.57188797 * i10
        - 1.8960171 * i11 + 1.1524123 * i12 + 1.840763 * i13 + 0.60210395 * i14 - 0.5070734 * i15 + 0.7410781)
    h1_8 = x / (1 + abs(x))
    x = (- 0.03231023 * i0 - 1.9074129 * i1 + 0.42041773 * i2 + 0.16606219 * i3 + 1.0821608 * i4
        - 0.32841536 * i5 + 1.4863514 * i6 + 1.8458365 * i7 - 1.0513228 * i8 - 2.0854585 * i9 - 1.4107487 * i10
        + 3.2656004 * i11 + 0.6857794 * i12 + 0.089781225 * i13 - 1.7462689 * i14 + 0.64670485 * i15
        - 0.8055367)
    h1_9 = x / (1 + abs(x))
    x = (- 0.017678265 * i0 - 2.7150912 * i1 - 1.7389283 * i2 + 1.446432 * i3 + 1.6065882 * i4 - 2.5550623 * i5
        - 0.56970966 * i6 + 0.5446605 * i7 + 0.094719835 * i8 + 0.27177775 * i9 - 2.2002954 * i10
        - 0.8407627 * i11 - 1.4156744 * i12 + 1.5582086 * i13 - 1.1175283 * i14 + 0.17841797 * i15 + 0.27400267)
    h1_10 = x / (1 + abs(x))
    x = (- 0.7158712 * i0 + 1.8739396 * i1 - 1.7423494 * i2 - 1.3830802 * i3 + 0.39164358 * i4 - 2.71864 * i5
        - 0.9811517 * i6 + 1.0135269 * i7 + 0.4629707 * i8 + 0.96526974 * i9 + 2.0760725 * i10 + 1.6728135 * i11
        - 0.5817151 * i12 + 1.1403041 * i13 - 0.153117 * i14 + 0.17695938 * i15 + 1.1633877)
    h1_11 = x / (1 + abs(x))
    x = (- 0.3242014 * h1_0 + 2.9731402 * h1_1 + 0.07470697 * h1_2 + 0.46178955 * h1_3 - 0.56038356 * h1_4
        + 0.5332506 * h1_5 - 1.7455884 * h1_6 - 0.14611837 * h1_7 + 0.34120688 * h1_8 + 0.092442796 * h1_9
        + 1.0388397 * h1_10 - 0.5763873 * h1_11 - 2.4702017)
    along = x
    x = (2.7097197 * h1_0 - 0.73394746 * h1_1 + 0.6536107 * h1_2 + 1.0438136 * h1_3 - 1.013228 * h1_4
        - 0.24509239 * h1_5 - 0.8145091 * h1_6 + 0.12322854 * h1_7 + 0.31036457 * h1_8 + 1.6127211 * h1_9
        - 0.6808837 * h1_10 + 0.85916895 * h1_11 - 1.0641513)
    across = x
    me.pushes += towards * complex(along, across)


# ---- Points and vectors as complex numbers, x + yj. Multiplying by 1j turns one by 90 degrees to the right ----


def dot(a, b):
    return a.real * b.real + a.imag * b.imag


def shorten(a, limit):
    if dot(a, a) <= limit * limit:
        return a
    factor = limit / abs(a)
    return a * factor


def unit(a):
    """Returns `a` scaled to length 1, or 0 if it is 0."""
    factor = 1 / max(abs(a), 1e-30)
    return a * factor


def cross(a, b):
    """Positive if `b` points to the right of `a`, with y pointing down."""
    return a.real * b.imag - a.imag * b.real


def turned(a, angle):
    """Returns `a` turned to the right by `angle` radians."""
    along = cos(angle)
    across = sin(angle)
    return complex(a.real * along - a.imag * across, a.real * across + a.imag * along)


# ---- Trips: where an agent is going, and the velocity that its route asks for ----


def restart_waiting(me):
    me.moved = 0j
    me.lead = 0.0
    me.waited = 0.0


def begin_trip(me):
    """Forgets the last trip, and the seniority that came with it."""
    restart_waiting(me)
    me.age = 0.0
    me.insisting = 0.0
    me.settled = 0.0
    me.circled = 0.0
    me.heap = 0.0


def arrival_speed(me):
    """Returns the speed to prefer if it is to stop at its goal."""
    if me.left < HOME * me.radius:
        return 0.0
    return me.top_speed * min(me.left / (EASE * me.radius), 1.0)


# ---- A spatial hash of discs, so that finding those near a point costs the same in a world of any size ----


def make_room(grid, links):
    if not reserve(grid.numbers, links, lambda: 0) or not reserve(grid.onward, links, lambda: 0):
        return False
    grid.room = links
    return True


def clear_grid(grid, side, margin, discs, links):
    """Empties the grid, and makes room for `discs` discs that cover about `links` cells between them."""
    size = 4
    while size < 3 * links:
        size *= 2
    if not (reserve(grid.xs, discs, lambda: 0.0) and reserve(grid.ys, discs, lambda: 0.0)
            and reserve(grid.radii, discs, lambda: 0.0)):
        return False
    if not (reserve(grid.heads, size, lambda: 0) and reserve(grid.last_met, discs + 1, lambda: 0.0)
            and reserve(grid.found, discs, lambda: 0)):
        return False
    grid.scale = 1 / side
    grid.margin = margin
    grid.size = size
    grid.stride = int(GOLDEN_SHARE * size)
    grid.used = 0
    heads = grid.heads
    for key in range(size):
        heads[key] = -1
    return grid.room >= size or make_room(grid, size)


def set_disc(grid, number, middle, radius):
    grid.xs[number] = middle.real
    grid.ys[number] = middle.imag
    grid.radii[number] = radius


def key_of(cell, size, stride):
    """Returns the chain of a point that is measured in cells. The next column has the next chain."""
    return int((floor(cell.real) + floor(cell.imag) % size * stride) % size)


def link_disc(grid, number, middle, radius):
    """Lets a disc be found in the cells within `radius` of `middle`, which may cover only a part of it."""
    size = grid.size
    scale = grid.scale
    corner = middle * scale
    columns = 1
    cells = 1
    if radius > grid.margin:
        reach = (radius - grid.margin) * scale
        corner -= complex(reach, reach)
        columns = int(corner.real - floor(corner.real) + 2 * reach) + 1
        cells = columns * (int(corner.imag - floor(corner.imag) + 2 * reach) + 1)
    first = grid.used
    grid.used = first + cells
    if first + cells > grid.room and not make_room(grid, 2 * grid.used):
        return False
    key = key_of(corner, size, grid.stride)
    row_end = key + columns
    for link in range(first, first + cells):
        chain = key % size
        grid.numbers[link] = number
        grid.onward[link] = grid.heads[chain]
        grid.heads[chain] = link
        key += 1
        if key == row_end:
            key += grid.stride - columns
            row_end += grid.stride
    return True


def find_discs(grid, middle, radius, skipped, most):
    """Fills `found` with up to `most` of the discs that overlap this one, but `skipped`. Returns how many."""
    size = grid.size
    scale = grid.scale
    heads = grid.heads
    reach = max(radius + grid.margin, 0.0) * scale
    corner = complex(middle.real * scale - reach, middle.imag * scale - reach)
    key = key_of(corner, size, grid.stride)
    if reach == 0 and heads[key] < 0:
        return 0
    columns = int(corner.real - floor(corner.real) + 2 * reach) + 1
    cells = columns * (int(corner.imag - floor(corner.imag) + 2 * reach) + 1)
    row_end = key + columns
    search = grid.searches + 1
    grid.searches = search
    # Interpreters read a variable faster than a field.
    numbers = grid.numbers
    onward = grid.onward
    xs = grid.xs
    ys = grid.ys
    radii = grid.radii
    last_met = grid.last_met
    found = grid.found
    last_met[skipped] = search
    count = 0
    for cell in range(cells):  # LuaJIT would be slower with a loop for the rows too
        link = heads[key % size]
        while link >= 0 and count < most:
            number = numbers[link]
            link = onward[link]
            if last_met[number] != search:
                last_met[number] = search
                dx = xs[number] - middle.real
                dy = ys[number] - middle.imag
                contact = radii[number] + radius
                found[count] = number  # outside the `if`, so that C needs no unpredictable branch
                if dx * dx + dy * dy < contact * contact:
                    count += 1
        key += 1
        if key == row_end:
            key += grid.stride - columns
            row_end += grid.stride
    return count


# ---- A mesh of triangles that covers the plane, with the walls among its edges ----


def distance_to(a, b):
    return sqrt((b.real - a.real) * (b.real - a.real) + (b.imag - a.imag) * (b.imag - a.imag))


def add_vertex(mesh, place):
    mesh.vertices[mesh.vertex_count].place = place
    mesh.vertex_count += 1
    return mesh.vertex_count - 1


def set_ends(mesh, number, start, end):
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


def add_edge(mesh, start, end):
    """Adds an edge and its twin, and returns the edge's number. The twin's number is 1 more."""
    number = mesh.edge_count
    mesh.edge_count += 2
    mesh.edges[number].twin = number + 1
    mesh.edges[number + 1].twin = number
    set_ends(mesh, number, start, end)
    return number


def make_wall(mesh, number):
    edge = mesh.edges[number]
    edge.width = 0.0
    mesh.edges[edge.twin].width = 0.0


def make_triangle(mesh, first, second, third):
    """Links three edges into a triangle, and notes that the first may now need a flip."""
    mesh.work += 1
    mesh.edges[first].after = second
    mesh.edges[second].after = third
    mesh.edges[third].after = first
    number = first
    for side in range(3):
        edge = mesh.edges[number]
        edge.face = first
        mesh.vertices[edge.vertex].spoke = number
        number = edge.after
    mesh.unchecked[mesh.unchecked_count] = first
    mesh.unchecked_count += 1


def area(a, b, c):
    """Returns twice a triangle's area, which is positive if `c` is right of the line from `a` to `b`."""
    return (b.real - a.real) * (c.imag - a.imag) - (b.imag - a.imag) * (c.real - a.real)


def exit_of(mesh, face, start, end):
    """Returns the edge by which a line leaves a triangle, or NONE if it ends there or leaves the mesh."""
    mesh.work += 1
    found = NONE
    number = face
    for side in range(3):
        edge = mesh.edges[number]
        if area(edge.start, edge.end, end) < 0 and mesh.edges[edge.twin].face != NONE:
            if area(start, end, edge.start) <= 0 and area(start, end, edge.end) > 0:
                return number
            found = number  # a fallback, in case the line misses the triangle
        number = edge.after
    return found


def face_across(mesh, edge):
    return mesh.edges[mesh.edges[edge].twin].face


def locate(mesh, near, point):
    """Returns the face that holds `point`, by walking there in a straight line from the edge `near`."""
    edge = mesh.edges[near]
    face = edge.face
    start = (edge.start + edge.end + mesh.edges[edge.after].end) * (1.0 / 3)
    for triangle in range(2 * mesh.vertex_count):
        crossed = exit_of(mesh, face, start, point)
        if crossed == NONE:
            break
        face = face_across(mesh, crossed)
    return face


def split_triangle(mesh, first, place):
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


def dot_at(a, b, c):
    """Returns the dot product of the vectors from `a` to `b` and from `a` to `c`."""
    return (b.real - a.real) * (c.real - a.real) + (b.imag - a.imag) * (c.imag - a.imag)


def flip(mesh, number):
    """Makes an edge the other diagonal of the two triangles beside it."""
    twin = mesh.edges[number].twin
    near_second = mesh.edges[number].after
    near_third = mesh.edges[near_second].after
    far_second = mesh.edges[twin].after
    far_third = mesh.edges[far_second].after
    set_ends(mesh, number, mesh.edges[far_third].vertex, mesh.edges[near_third].vertex)
    make_triangle(mesh, far_second, number, near_third)
    make_triangle(mesh, far_third, near_second, twin)


def split_edge(mesh, number, place):
    """Adds a vertex on an edge. Returns the new edge from there to the triangle's opposite corner."""
    spoke = split_triangle(mesh, number, place)
    if mesh.edges[number].width == 0:
        make_wall(mesh, spoke)
        make_wall(mesh, spoke + 2)
    flip(mesh, number)  # one of the three new triangles is flat, and this removes it
    return spoke + 4


def share_along(edge, point):
    """Returns where an edge comes nearest to `point`, from 0 at its start to 1 at its end."""
    share = dot_at(edge.start, edge.end, point) / max(dot_at(edge.start, edge.end, edge.end), 1e-300)
    return min(max(share, 0.0), 1.0)


def needs_flip(mesh, number):
    """Whether an edge is not a wall, and the two angles opposite it add up to more than 180 degrees."""
    edge = mesh.edges[number]
    if edge.width == 0:
        return False
    near = mesh.edges[edge.after].end
    far = mesh.edges[mesh.edges[edge.twin].after].end
    near_sine = area(near, edge.start, edge.end)
    near_cosine = dot_at(near, edge.start, edge.end)
    far_sine = area(far, edge.end, edge.start)
    far_cosine = dot_at(far, edge.end, edge.start)
    scale = (abs(near_sine) + abs(near_cosine)) * (abs(far_sine) + abs(far_cosine))
    return near_sine * far_cosine + near_cosine * far_sine < -FLIP_MARGIN * scale


def restore_delaunay(mesh):
    """Flips edges until the mesh is a constrained Delaunay triangulation again."""
    for check in range(mesh.edge_count):  # bounded, so that rounding cannot make it loop for ever
        if mesh.unchecked_count == 0:
            break
        mesh.unchecked_count -= 1
        mesh.work += 1
        if needs_flip(mesh, mesh.unchecked[mesh.unchecked_count]):
            flip(mesh, mesh.unchecked[mesh.unchecked_count])
    mesh.unchecked_count = 0


# ---- A binary heap of numbered items, with the least key first ----


def reserve_heap(heap, most):
    return reserve(heap.keys, most, lambda: 0.0) and reserve(heap.items, most, lambda: 0)


def heap_pop(heap):
    keys = heap.keys
    items = heap.items
    first = items[0]
    heap.size -= 1
    last = heap.size
    slot = 0
    while 2 * slot + 1 < last:
        child = 2 * slot + 1
        if keys[child + 1] < keys[child]:
            child += 1
        if keys[last] <= keys[child]:
            break
        keys[slot] = keys[child]
        items[slot] = items[child]
        slot = child
    keys[slot] = keys[last]
    items[slot] = items[last]
    return first


def heap_push(heap, item, key):
    keys = heap.keys
    items = heap.items
    slot = heap.size
    heap.size += 1
    while slot > 0:
        parent = int((slot - 1) * 0.5)
        if keys[parent] <= key:
            break
        keys[slot] = keys[parent]
        items[slot] = items[parent]
        slot = parent
    keys[slot] = key
    items[slot] = item


# ---- What the rules know of an agent, and of the things that it sees ----


def chases(me, other):
    return me.target == other.slot + 1


def share_a_goal(me, other):
    """Whether their goals overlap. If `other` does not yield, its present place counts as its goal."""
    if chases(me, other):
        return True
    if not me.has_goal or (other.yields and not other.has_goal):
        return False
    apart = me.goal - (other.goal if other.yields else other.place)
    contact = me.radius + other.radius
    return abs(apart) < contact


def outranks(me, other):
    """Priority counts only between agents that yield."""
    return me.priority > other.priority and me.yields and other.yields


def holds_course(other, me):
    """Whether `other` leaves all the avoiding to `me`."""
    return not other.yields or other.priority > me.priority


# ---- Sight: lists the agents near an agent, and then the nearest point of each wall ----


def see_agent(me, other, seen):
    """Adds `other` to `seen` if it is in sight."""
    offset = other.place - me.place
    distance = abs(offset)
    contact = me.radius + other.radius
    if distance >= contact * (1 + SIGHT / 2 if other.yields else 1 + FAR_SIGHT / 2):
        return
    thing = seen[me.agents_seen]
    me.agents_seen += 1
    thing.slot = other.slot
    thing.gap = distance - contact
    if distance > 0:
        inverse = 1 / distance
        thing.towards = offset * inverse
    else:
        # Agents on one point get directions from their slots, so that they can all separate.
        its = GOLDEN_ANGLE * other.slot
        mine = GOLDEN_ANGLE * me.slot
        thing.towards = unit(complex(cos(its) - cos(mine), sin(its) - sin(mine)))


def nearest_share(start, line):
    """Returns how far along a segment, from 0 to 1, it comes nearest to the origin."""
    along = -dot(start, line)
    if along <= 0:
        return 0.0
    squared = dot(line, line)
    return along / squared if along < squared else 1.0


def see_wall(me, start, end, reach, seen):
    """Adds a segment to `seen`, if it comes within `reach` of the agent's centre."""
    line = end - start
    corner = start - me.place
    share = nearest_share(corner, line)
    offset = corner + line * share
    if not (abs(offset) < reach):
        return
    wall = seen[me.things_seen]
    me.things_seen += 1
    wall.slot = WALL
    wall.gap = abs(offset) - me.radius
    wall.start = corner
    wall.end = corner + line
    wall.is_covered = False
    wall.is_visible = False
    way = offset
    if offset == 0:  # right on the wall, either side will do
        way = complex(1.0, 0.0) if line == 0 else complex(-line.imag, line.real)
    wall.towards = unit(way)


def find_visible_walls(me, seen):
    """Takes the nearest wall, drops those that are wholly behind its tangent, and repeats.

    So it makes no difference how a wall is cut into segments.
    """
    me.in_wall = False
    uncovered = me.things_seen - me.agents_seen
    while uncovered > 0:
        nearest = 0
        least = inf
        for k in range(me.agents_seen, me.things_seen):
            if not seen[k].is_covered and seen[k].gap < least:
                nearest = k
                least = seen[k].gap
        front = seen[nearest]
        front.is_visible = True
        me.in_wall = me.in_wall or least < -GRAZE * me.radius
        tangent = 0.999 * (least + me.radius)
        for wall in seen[me.agents_seen:me.things_seen]:
            depth = min(dot(wall.start, front.towards), dot(wall.end, front.towards))
            if not wall.is_covered and (wall.is_visible or depth > tangent):
                wall.is_covered = True
                uncovered -= 1


# ---- Patience: when an agent that gets nowhere insists on its right of way, and when it gives up ----


def is_near_goal(me):
    return me.has_goal and me.left < NEAR_GOAL * me.radius


def is_stuck(me):
    return me.waited > INSIST_AFTER or me.overdue > 0


def seniority(me):
    """Returns the strength of its own claim. Near its goal that is less, so as not to hold up travellers."""
    if is_near_goal(me) and not is_stuck(me):
        return SLIGHT * me.age
    return max(me.age, me.overdue)


def count_delay(me, moments, gain, dt):
    """In a lasting jam, those who are overdue insist, and go first in the order in which they came.

    Lost ground counts here, or large agents would be jostled to the edge of the jam and never get a turn.
    """
    me.delay += moments
    me.ground += gain
    if me.overdue > 0:
        me.delay = min(me.delay - gain / (FAIR_PACE * me.radius), MOST_DELAY)
        me.ground = 0.0
    elif me.ground > BREAKTHROUGH * me.radius:
        me.delay = 0.0
        me.ground = 0.0
    if me.delay < OVERDUE_AFTER or me.settled > 0:
        me.overdue = 0.0
        return
    if me.claim > seniority(me):
        me.waited = 0.0  # it is waiting its turn, so it has no reason to give up
    me.overdue += dt
    me.insisting = INSIST_FOR


def is_shut_out(me):
    """Whether it is near a goal that nobody shares, yet further off than a nudge would leave it."""
    return is_near_goal(me) and me.heap == 0 and me.left > EASE * me.radius


def lose_patience(me, stride, pace, dt):
    """A blocked agent insists; if that fails, it backs off and loses seniority."""
    moments = dt * pace / me.radius
    gain = dot(stride, me.desired) / pace
    count_delay(me, moments, gain, dt)
    me.age += dt
    me.moved += stride
    me.waited += moments
    # Lost ground is not counted, or each agent that gave way would soon insist in its turn, without end.
    me.lead = max(me.lead + gain, 0.0)
    enough = (BREAKTHROUGH if me.insisting > 0 else HEADWAY) * me.radius
    if me.lead > enough and not (abs(me.moved) < enough):
        restart_waiting(me)
    elif me.waited > GIVE_UP_AFTER:
        restart_waiting(me)
        me.age = 0.0
        me.overdue *= KEPT
        me.insisting = 0.0
        me.side = -me.side
        me.backing = BACK_OFF_FOR
        me.tries += 1
    elif me.waited > (SHUT_OUT_AFTER if is_shut_out(me) else INSIST_AFTER):
        me.insisting = INSIST_FOR


# ---- The game's walls, given as segments or as tiles, and a grid in which to find those near a place ----


def is_size(value):
    return value > 1 / HUGE and value < HUGE


def is_within(a, limit):
    """Whether |x| + |y| is below `limit`. It is false for a NaN."""
    return abs(a.real) + abs(a.imag) < limit


def note_end(walls, end):
    """Adds a wall's end to `extent` and `stamp`. The stamp matches routes to walls, even after a save."""
    mixed = (walls.stamp * 997 + end.real * pi % 1) % 1
    walls.stamp = 1 + (mixed * 997 + (end.imag + 1) * pi % 1) % 1
    first = walls.segments[0].start
    walls.extent = max(walls.extent, abs(end.real - first.real) + abs(end.imag - first.imag))


def add_wall(walls, start, end):
    if not reserve(walls.segments, walls.count + 1, Segment):
        return False
    if is_within(start, HUGE) and is_within(end, HUGE):
        walls.segments[walls.count].start = start
        walls.segments[walls.count].end = end
        walls.count += 1
        note_end(walls, start)
        note_end(walls, end)
    return True


def index_walls(walls, usual):
    """Cuts the walls into pieces no longer than a cell, and sorts those into `grid`, unless that is done."""
    if walls.indexed_for > usual / 2 and walls.indexed_for < 2 * usual:
        return True
    total = 0.0
    for wall in walls.segments[:walls.count]:
        line = wall.end - wall.start
        total += abs(line)
    side = max(CELL * usual, total / MOST_PIECES)
    walls.indexed_for = 0.0
    margin = -SPARE * (1 + WALL_SIGHT) * usual
    if not clear_grid(walls.grid, side, margin, walls.count, walls.count + int(total / side)):
        return False
    for number in range(walls.count):
        wall = walls.segments[number]
        line = wall.end - wall.start
        set_disc(walls.grid, number, wall.start + line * 0.5, SPARE * abs(line) / 2)
        pieces = int(abs(line) / side) + 1
        reach = abs(line) / pieces / 2
        for piece in range(pieces):
            share = (piece + 0.5) / pieces
            if not link_disc(walls.grid, number, wall.start + line * share, reach):
                return False
    walls.indexed_for = usual
    return True


def clear_walls(walls):
    walls.count = 0
    walls.stamp = 0.0
    walls.extent = 0.0
    walls.indexed_for = 0.0


def copy_walls(walls, to):
    """Adds them to those that are there."""
    for wall in walls.segments[:walls.count]:
        if not add_wall(to, wall.start, wall.end):
            return False
    return True


def clear_tiles(tiles, columns, rows):
    """Makes a grid that is all wall."""
    if not reserve(tiles.is_floor, columns * rows, lambda: False):
        return False
    tiles.columns = columns
    tiles.rows = rows
    for tile in range(columns * rows):
        tiles.is_floor[tile] = False
    return True


def floor_at(tiles, column, row):
    """Returns 1 for floor, and 0 for a wall or the outside."""
    is_inside = column >= 0 and column < tiles.columns and row >= 0 and row < tiles.rows
    return 1 if is_inside and tiles.is_floor[row * tiles.columns + column] else 0


def outline_tiles(tiles, walls, size, origin):
    """Replaces the walls with the floor's outline, in long segments. `origin` is the grid's first corner."""
    clear_walls(walls)
    for row in range(tiles.rows + 1):
        first = 0
        for column in range(tiles.columns + 1):
            if floor_at(tiles, column, row - 1) == floor_at(tiles, column, row):
                start = origin + complex(first, row) * size
                if first < column and not add_wall(walls, start, origin + complex(column, row) * size):
                    return False
                first = column + 1
    for x in range(tiles.columns + 1):
        top = 0
        for y in range(tiles.rows + 1):
            if floor_at(tiles, x - 1, y) == floor_at(tiles, x, y):
                upper = origin + complex(x, top) * size
                if top < y and not add_wall(walls, upper, origin + complex(x, y) * size):
                    return False
                top = y + 1
    return True


def set_floor(tiles, column, row):
    tiles.is_floor[row * tiles.columns + column] = True


# ---- Building the mesh from the walls, a little at a time ----


def add_frame(builder, mesh, walls):
    middle = walls.segments[0].start
    size = FRAME * (walls.extent if walls.extent > 0 else abs(middle.real) + abs(middle.imag) + 1)
    mesh.vertex_count = 0
    mesh.edge_count = 0
    add_vertex(mesh, middle + complex(-size, -size))
    add_vertex(mesh, middle + complex(size, -size))
    add_vertex(mesh, middle + complex(0.0, size))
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


def rounding_at(a, b):
    return ROUNDING * (abs(a.real) + abs(a.imag) + abs(b.real) + abs(b.imag))


def add_end(builder, mesh, walls):
    """Adds one end of a wall. Ends go in by passes with a shrinking stride, which causes fewer flips."""
    wall = walls.segments[int(floor(builder.item / 2))]
    place = wall.start if builder.item % 2 == 0 else wall.end
    number = locate(mesh, mesh.vertices[builder.vertex].spoke, place)
    builder.vertex = mesh.vertex_count
    for side in range(3):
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
        builder.stride = int(floor(builder.stride / 7))
        if builder.stride == 0:
            builder.stage = ADDING_WALLS
            builder.end_count = mesh.vertex_count
            builder.vertex = builder.ends[0]


def next_spoke(mesh, spoke):
    mesh.work += 1
    return mesh.edges[mesh.edges[mesh.edges[spoke].after].after].twin


def lay_wall(mesh, vertex, last):
    """Makes a wall of the edge from `vertex` towards `last`, adding it if need be. Returns its end vertex."""
    start = mesh.vertices[vertex].place
    end = mesh.vertices[last].place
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


def add_wall_edge(builder, mesh, walls):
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


def is_faced(edge, place):
    """Whether the point of an edge that is nearest to `place` lies well between its ends."""
    margin = SQUARELY * area(edge.start, edge.end, place)
    return margin > 0 and min(dot_at(edge.start, edge.end, place), dot_at(edge.end, edge.start, place)) > margin


def faced_wall(mesh, first, place):
    """Returns the wall that `place` faces through the edge `first`, or NONE."""
    number = first
    for depth in range(DEEPEST):
        edge = mesh.edges[number]
        twin = mesh.edges[edge.twin]
        if twin.face == NONE or not is_faced(edge, place):
            break
        if edge.width == 0:
            return number
        mesh.work += 1
        number = twin.after if is_faced(mesh.edges[twin.after], place) else mesh.edges[twin.after].after
    return NONE


def add_gap(mesh, vertex):
    """Splits a wall that `vertex` faces at its nearest point. Returns whether there was one."""
    place = mesh.vertices[vertex].place
    spoke = mesh.vertices[vertex].spoke
    while True:
        number = faced_wall(mesh, mesh.edges[spoke].after, place)
        if number != NONE:
            wall = mesh.edges[number]
            share = share_along(wall, place)
            foot = wall.start + (wall.end - wall.start) * share
            if distance_to(foot, place) * SQUARELY > rounding_at(wall.start, wall.end):
                split_edge(mesh, number, foot)
                return True
        spoke = next_spoke(mesh, spoke)
        if spoke == mesh.vertices[vertex].spoke:
            return False


def build_piece(builder, mesh, walls):
    """Does one piece of work: adds the frame, or at most one vertex. Returns false if memory runs out."""
    if not (reserve(mesh.edges, mesh.edge_count + 6, Edge)
            and reserve(mesh.vertices, mesh.vertex_count + 3, Vertex)):
        return False
    if not (reserve(mesh.unchecked, mesh.edge_count + 16, lambda: 0)
            and reserve(builder.ends, 2 * walls.count, lambda: 0)):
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


# ---- The funnel algorithm: finds the first corner on the shortest way through some edges, and aims past it ----


def open_side(side, sign, vertex, bearing):
    side.sign = sign
    side.last = vertex
    side.bearing = bearing
    side.limit = -sign * inf


def turn_between(place, a, b):
    return atan2(area(place, a, b), dot_at(place, a, b))


def open_funnel(funnel, place, first):
    funnel.place = place
    bearing = atan2(first.start.imag - place.imag, first.start.real - place.real)
    open_side(funnel.left, 1.0, first.start, bearing)
    open_side(funnel.right, -1.0, first.end, bearing + abs(turn_between(place, first.start, first.end)))


def aim_past(funnel, side):
    funnel.aim = funnel.place + complex(cos(side.limit) * side.distance, sin(side.limit) * side.distance)
    funnel.run = side.run


def narrow(funnel, side, other, vertex, clearance):
    """Adds a vertex to one side, to be passed with some `clearance`. Returns whether the funnel closes."""
    side.bearing += turn_between(funnel.place, side.last, vertex)
    side.last = vertex
    distance = distance_to(funnel.place, vertex)
    limit = side.bearing + side.sign * asin(clearance / distance if distance > clearance else 1.0)
    if side.sign * (limit - side.limit) <= 0:
        return False
    side.limit = limit
    side.corner = side.bearing
    side.distance = distance
    side.run = sqrt(max(distance * distance - clearance * clearance, 0.0))
    if side.sign * (limit - other.limit) <= 0:
        return False
    if distance < other.distance and side.sign * (side.corner - other.corner) < 0:
        aim_past(funnel, side)  # it stands in front of the other side's corner
    else:
        aim_past(funnel, other)
    return True


def hides(funnel, side, end, goes_on):
    """Whether a side's corner blocks the line to `end`, a point beyond the last edge. If so, aims past it.

    Unless the way `goes_on` from there, an end in front of the corner needs no clearance from it.
    """
    bearing = side.bearing + turn_between(funnel.place, side.last, end)
    is_in_front = distance_to(funnel.place, end) <= side.distance and side.sign * (bearing - side.corner) >= 0
    if (is_in_front and not goes_on) or side.sign * (bearing - side.limit) >= 0:
        return False
    aim_past(funnel, side)
    return True


# ---- A* over the mesh's edges. It runs backwards from a goal, so one search serves all who share that goal ----


def reserve_search(search, edges):
    has_heaps = reserve_heap(search.frontier, 2 * edges) and reserve_heap(search.barriers, 2 * edges)
    return has_heaps and reserve(search.labels, edges, Label)


def is_closed(search, edge):
    return search.labels[edge].is_closed and search.labels[edge].wave >= search.first_wave


def cost_to(cone, point):
    if area(cone.bend, cone.left, point) < 0:
        return cone.cost + distance_to(cone.bend, cone.left) + distance_to(cone.left, point)
    if area(cone.bend, cone.right, point) > 0:
        return cone.cost + distance_to(cone.bend, cone.right) + distance_to(cone.right, point)
    return cone.cost + distance_to(cone.bend, point)


def best_entry(search, mesh, face, place):
    """Returns the edge of a triangle with the shortest way to `place` so far, or NONE."""
    best = NONE
    least = inf
    number = face
    for side in range(3):
        if is_closed(search, number) and cost_to(search.labels[number].cone, place) < least:
            best = number
            least = cost_to(search.labels[number].cone, place)
        number = mesh.edges[number].after
    return best


def has_found(search, mesh, face, place):
    """Whether more rounds would bring no shorter way to `place`."""
    if face == search.query.face or search.frontier.size + search.barriers.size == 0:
        return True
    entry = best_entry(search, mesh, face, place)
    if entry == NONE:
        return False
    label = search.labels[entry]
    if label.wave < search.wave or search.frontier.size == 0:
        return True
    return cost_to(label.cone, place) + distance_to(place, search.query.focus) <= search.frontier.keys[0]


def set_cone(cone, bend, cost, left, right):
    cone.bend = bend
    cone.cost = cost
    cone.left = left
    cone.right = right


def bend_at(cone, first, last):
    """Bends the way at the first corner on one side, and at the last too if that hides the cone's edge."""
    cone.cost += distance_to(cone.bend, first)
    cone.bend = first
    if area(first, cone.left, cone.right) < 0:
        cone.cost += distance_to(first, last)
        cone.bend = last


def relax(search, edge, number, back):
    """Labels an edge with `search.cone`, unless it has a shorter way."""
    focus = search.query.focus
    behind = area(edge.start, edge.end, focus)
    if behind < 0:  # the focus is behind the edge, so estimate the distance to its mirror image
        line = edge.end - edge.start
        share = 2 * behind / (line.real * line.real + line.imag * line.imag)
        focus += complex(line.imag * share, -line.real * share)
    cone = search.cone
    key = cost_to(cone, focus)
    label = search.labels[number]
    if label.wave == search.wave and (label.is_closed or label.key <= key):
        return
    label.wave = search.wave
    label.is_closed = False
    label.key = key
    label.back = back
    label.source = number if back == NONE else search.labels[back].source
    set_cone(label.cone, cone.bend, cone.cost, cone.left, cone.right)
    heap_push(search.frontier, number, key)


def try_exit(search, mesh, number, back):
    """Goes on across an edge, with `search.cone`, if it is wide enough."""
    edge = mesh.edges[number]
    if edge.width >= search.query.width:
        search.narrowest_open = min(search.narrowest_open, edge.width)
        if not is_closed(search, number):
            relax(search, mesh.edges[edge.twin], edge.twin, back)
    elif mesh.edges[edge.twin].face != NONE:
        search.widest_shut = max(search.widest_shut, edge.width)
        share = share_along(edge, search.query.goal)
        nearest = edge.start + (edge.end - edge.start) * share
        heap_push(search.barriers, edge.twin, distance_to(nearest, search.query.goal))


def expand(search, mesh, number):
    """Goes on through the triangle beyond an edge, to either side of its far corner."""
    search.labels[number].is_closed = True
    cone = search.labels[number].cone
    edge = mesh.edges[number]
    corner = mesh.edges[edge.after].end
    is_past_left = area(cone.bend, cone.left, corner) < 0
    is_past_right = area(cone.bend, cone.right, corner) > 0
    if is_past_left:
        set_cone(search.cone, cone.bend, cone.cost, edge.end, corner)
        bend_at(search.cone, cone.left, edge.end)
    else:
        set_cone(search.cone, cone.bend, cone.cost, cone.left, cone.right if is_past_right else corner)
    try_exit(search, mesh, edge.after, number)
    if is_past_right:
        set_cone(search.cone, cone.bend, cone.cost, corner, edge.start)
        bend_at(search.cone, cone.right, edge.start)
    else:
        set_cone(search.cone, cone.bend, cone.cost, cone.left if is_past_left else corner, cone.right)
    try_exit(search, mesh, mesh.edges[edge.after].after, number)


def begin_wave(search, mesh):
    """Restarts beyond the barriers that are nearest to the goal, where the search has not yet been."""
    goal = search.query.goal
    farthest = search.barriers.keys[0] + AS_NEAR * search.query.width
    search.wave += 1
    while search.barriers.size > 0 and search.barriers.keys[0] <= farthest:
        mesh.work += 2
        number = heap_pop(search.barriers)
        edge = mesh.edges[number]
        if edge.face != search.query.face and best_entry(search, mesh, number, goal) == NONE:
            share = share_along(edge, goal)
            set_cone(search.cone, edge.start + (edge.end - edge.start) * share, 0.0, edge.end, edge.start)
            relax(search, edge, number, NONE)


def search_on(search, mesh):
    """Does one round: expands the best edge on the frontier, or starts a new wave if there is none."""
    search.query.rounds += 1
    mesh.work += 3
    if search.frontier.size > 0:
        number = heap_pop(search.frontier)
        if not search.labels[number].is_closed:
            expand(search, mesh, number)
    elif search.barriers.size > 0:
        begin_wave(search, mesh)


def begin_search(search, mesh):
    """Starts on `search.query`."""
    search.query.rounds = 0
    search.wave += 1
    search.first_wave = search.wave
    search.frontier.size = 0
    search.barriers.size = 0
    search.widest_shut = 0.0
    search.narrowest_open = inf
    number = search.query.face
    for side in range(3):
        edge = mesh.edges[number]
        set_cone(search.cone, search.query.goal, 0.0, edge.start, edge.end)
        try_exit(search, mesh, number, NONE)
        number = edge.after


# ---- Coming to rest short of a goal, and the status that tells a game what an agent is doing ----


def stop_at_walls(me, route, seen):
    """Settles an agent short of the end of its path, if a wall is straight ahead or two walls wedge it."""
    if me.settled > 0 or me.preferred == 0 or me.target > 0 or route.is_waiting or not route.has_path:
        return
    if route.last - route.first > LAST_EDGES or distance_to(route.goal, route.seen_goal) > me.radius / 2:
        return
    to_left = pi  # the least angle from its way to a wall that it touches
    to_right = pi
    for wall in seen[me.agents_seen:me.things_seen]:
        if wall.gap < 1.1 * SKIN * me.radius:
            angle = atan2(cross(me.preferred, wall.towards), dot(me.preferred, wall.towards))
            if angle < 0:
                to_left = min(to_left, -angle)
            else:
                to_right = min(to_right, angle)
    is_near = me.left < REACH * me.radius
    is_held = to_left + to_right < pi - SLANT and (is_near or me.waited > SETTLE_AFTER)
    if is_held or (is_near and min(to_left, to_right) < SLANT):
        me.settled = me.left
        route.is_wedged = not is_near


def stop_in_queue(me, routes, agents, seen, dt):
    """Settles an agent behind another that has settled, where walls leave no way round to a better place."""
    route = routes[me.slot]
    if me.is_chasing or not (route.is_cut_off or route.has_aim):
        return
    if me.settled > 0:  # any place there is as good, so it stays where it is nudged to
        me.settled += abs(me.velocity) * dt
    elif max(me.waited, me.circled) > (SETTLE_AFTER if route.is_cut_off else QUEUE_AFTER):
        ahead = unit(me.preferred)
        for thing in seen[:me.agents_seen]:
            other = agents[thing.slot]
            is_ahead = thing.gap < QUEUE_GAP * me.radius and dot(thing.towards, ahead) > AHEAD
            are_cut_off = route.is_cut_off and routes[thing.slot].is_cut_off
            if is_ahead and other.settled > 0 and (are_cut_off or share_a_goal(me, other)):
                me.settled = me.left


def status_of(me, route, agents):
    if not me.has_goal:
        return IDLE if me.wish == 0 else MOVING
    near = HOME * me.radius
    if me.target > 0:
        near = (1 + TOUCHING) * me.radius + agents[me.target - 1].radius
    if me.settled == 0 and me.left >= near:
        return MOVING
    return BLOCKED if route.is_wedged or route.shortfall > HOME * me.radius else ARRIVED


# ---- Going round standing agents, which no route knows of: a row in the way, or the heap at a shared goal ----


def is_in_heap(other, me):
    """Whether `other` has its place at `me`'s goal, or is walking round nearer to it."""
    is_inside = other.way_round != 0 and other.left < me.left - me.radius
    is_placed = other.desired == 0 or other.settled > 0
    return (is_placed or is_inside) and share_a_goal(me, other) and not outranks(me, other)


def blocks_way(me, other):
    """Whether `other` stands still and will not yield. One that stands on `me`'s goal does not count."""
    return holds_course(other, me) and other.intent == 0 and not share_a_goal(me, other)


def turn_clear(me, side, of_heap, agents, seen):
    """Returns the least turn of `desired` to `side`, in radians, that clears a row, or the goal's heap."""
    ahead = unit(me.desired)
    turn = 0.0
    grew = ahead != 0
    while grew and turn < 2 * pi:
        grew = False
        for thing in seen[:me.agents_seen]:
            other = agents[thing.slot]
            contact = me.radius + other.radius
            along = dot(ahead, thing.towards)
            counts = False
            if of_heap:
                counts = thing.gap < me.radius and is_in_heap(other, me)
            elif turn > 0 or me.turned_back or thing.gap + contact * (1 - abs(along)) <= me.straight:
                counts = blocks_way(me, other)
            if counts:
                wide = contact + BERTH * me.radius
                half = asin(wide / (contact + thing.gap)) if contact + thing.gap > wide else pi / 2
                bearing = side * atan2(cross(ahead, thing.towards), along)
                beyond = (bearing + half - turn) % (2 * pi)
                if beyond > 1e-6 and beyond < 2 * half:
                    turn += beyond
                    grew = True
    return min(turn, 2 * pi)


def meets_wall(me, row, seen):
    """Whether `desired` leads into a wall that it touches, other than one in the direction of `row`."""
    walls = 0j
    for wall in seen[me.agents_seen:me.things_seen]:
        if wall.is_visible and wall.gap < TOUCHING * me.radius:
            walls += wall.towards
    return dot(walls, me.desired) > 0.1 * abs(me.desired) and dot(walls, row) < 0.5


def gather(me, agents, count, seen):
    """Near a shared goal, turns `desired` round the heap, or makes it 0."""
    if me.settled > 0 and me.left < me.settled + SLACK * me.radius:
        me.desired = 0j
        return
    me.settled = 0.0
    is_blocked = False
    meets_heap = False
    for thing in seen[:me.agents_seen]:
        other = agents[thing.slot]
        if share_a_goal(me, other):
            meets_heap = meets_heap or other.desired == 0
            if thing.gap < TOUCHING * me.radius and dot(thing.towards, me.preferred) > 0:
                is_blocked = is_blocked or other.desired == 0 or me.left < REACH * me.radius
    if meets_heap and me.heap == 0:  # only once a trip, because it loops over everyone
        for anyone in agents[:count]:
            if share_a_goal(me, anyone):
                me.heap += anyone.radius * anyone.radius
    if meets_heap and me.left > LOOSENESS * sqrt(me.heap) + (SLACK + EASING * me.circled) * me.radius:
        turn = turn_clear(me, 1.0, True, agents, seen)
        me.desired = turned(me.desired, turn)
    elif is_blocked and me.waited > SETTLE_AFTER:
        me.settled = me.left
        me.desired = 0j


def go_round(me, agents, seen):
    """Turns `desired` past the end of any row in its way, keeping to one side until it is passed."""
    nearest = 0j
    least = inf
    for thing in seen[:me.agents_seen]:
        if thing.gap < least and blocks_way(me, agents[thing.slot]):
            nearest = thing.towards
            least = thing.gap
    if nearest == 0 or me.desired == 0:
        me.side = 0.0
        me.turned_back = False
        return
    if me.side == 0:
        to_right = turn_clear(me, 1.0, False, agents, seen)
        to_left = turn_clear(me, -1.0, False, agents, seen)
        me.side = 1.0 if to_right <= to_left else -1.0
        me.turned_back = False
    if me.detour < -me.radius:
        me.turned_back = False
    if me.turned_back:  # follow the row: the way may look clear only because the dead end is out of sight
        speed = abs(me.desired)
        me.desired = nearest * speed
    turn = turn_clear(me, me.side, False, agents, seen)
    if turn == 0:
        me.side = 0.0
    elif turn > TURNING_BACK and not me.turned_back:
        me.turned_back = True
        me.detour = 0.0
    me.desired = turned(me.desired, me.side * turn)
    if least < TOUCHING * me.radius and me.waited > WEDGED_AFTER and meets_wall(me, nearest, seen):
        me.side = -me.side
        me.waited = 0.0


# ---- The guard: a limit on velocity, so that agents that yield never overlap each other or a wall ----


def brake(me, agents, seen, dt):
    """Slows `asked` before it reaches an agent of lower priority, so that the guard need not deflect it."""
    for thing in seen[:me.agents_seen]:
        limit = max(thing.gap - SKIN * me.radius, 0.0) / (2 * dt)
        closing = dot(me.asked, thing.towards)
        if closing > limit and me.waited < BRAKE_FOR and outranks(me, agents[thing.slot]):
            me.asked = me.asked * (limit / closing)


def slide_along(me, seen, index):
    """Grants the velocity nearest to `asked` on the limit of `seen[index]` and within all earlier limits."""
    normal = seen[index].towards
    along = complex(-normal.imag, normal.real)
    # Rounding may have left the normal not quite 1 long.
    depth = seen[index].limit / dot(normal, normal)
    foot = normal * depth
    low = -inf
    high = inf
    for earlier in seen[:index]:
        slope = dot(along, earlier.towards)
        room = earlier.limit - dot(foot, earlier.towards)
        if slope > 1e-9:
            high = min(high, room / slope)
        elif slope < -1e-9:
            low = max(low, room / slope)
    slide = min(max(dot(me.asked, along), low), high)
    me.granted = foot + along * slide


def guard(me, seen, dt):
    """Grants the nearest velocity that closes at most half the gap to an agent, or the gap to a wall."""
    skin = SKIN * me.radius
    agents_seen = me.agents_seen
    velocity = me.asked
    me.granted = velocity
    for k in range(me.things_seen):
        thing = seen[k]
        limit = max(thing.gap - skin, 0.0) / (2 * dt if k < agents_seen else dt)
        thing.limit = limit
        towards = thing.towards
        if dot(velocity, towards) > limit:
            slide_along(me, seen, k)
            velocity = me.granted


# ---- Finds the agents in an agent's sight, at a bounded cost even if the game has piled thousands on one spot ----


def clear_for(near, grid, count):
    return clear_grid(grid, CELL * near.usual, SPARE * (1 + SIGHT / 2) * near.usual, count, count)


def link_agent(near, grid, me):
    """If the agent is in the grid already, its old links do no harm."""
    reach = (1 + SIGHT / 2) * me.radius if me.yields else (1 + FAR_SIGHT / 2) * me.radius + near.far_extra
    set_disc(grid, me.slot, me.place, reach)
    return link_disc(grid, me.slot, me.place, reach)


def find_overlapping(grid, me):
    """Like `find_discs`, for those that it overlaps if they are of its own size."""
    return find_discs(grid, me.place, (1 - SIGHT / 2) * me.radius, me.slot, PILE)


def find_piles(near, agents, count):
    if not reserve(near.is_piled, count, lambda: False) or not clear_for(near, near.loose, count):
        return False
    for me in agents[:count]:
        found = find_overlapping(near.grid, me)
        overlaps = 0
        for slot in near.grid.found[:found]:
            if abs(agents[slot].place - me.place) < agents[slot].radius + me.radius:
                overlaps += 1
        near.is_piled[me.slot] = me.yields and overlaps == PILE
        if not near.is_piled[me.slot] and not link_agent(near, near.loose, me):
            return False
    return True


def see_agents(near, me, agents, count, seen):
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


# ---- Dodging agents that move and do not yield, or have a higher priority ----


def is_charging(other, me):
    """Whether `me` must dodge `other`. It never dodges its own chaser, its target or its pack."""
    if other.velocity == 0 or not holds_course(other, me):
        return False
    return not chases(other, me) and not (me.is_chasing and share_a_goal(me, other))


def free_time(me, trial, horizon, agents, seen):
    """Returns how long it could fly `trial` until something stopped it, or `horizon` if that is less."""
    time = horizon
    head_on = 0.7 * abs(trial)
    for thing in seen[:me.agents_seen]:
        other = agents[thing.slot]
        closing = dot(trial, thing.towards)
        if closing > head_on and not is_charging(other, me):
            time = min(time, (thing.gap + (me.radius if other.yields else 0.0)) / closing)
    for wall in seen[me.agents_seen:me.things_seen]:
        closing = dot(trial, wall.towards)
        if wall.is_visible and closing > 0:
            time = min(time, wall.gap / closing)
    return time


def danger_of(me, trial, agents, seen):
    """Sums how far, in radii, others would come inside MARGIN if it flew `trial` until it was stopped."""
    horizon = HORIZON * me.radius / me.top_speed
    flying = free_time(me, trial, horizon, agents, seen)
    danger = 0.0
    for thing in seen[:me.agents_seen]:
        other = agents[thing.slot]
        if not is_charging(other, me):
            continue
        # The other's path as `me` would see it: one leg while `me` flies, and one after it has stopped.
        contact = me.radius + other.radius
        now = thing.towards * (thing.gap + contact)
        first_leg = (other.velocity - trial) * flying
        second_leg = other.velocity * (horizon - flying)
        first_share = nearest_share(now, first_leg)
        second_share = nearest_share(now + first_leg, second_leg)
        approach = first_leg + second_leg * second_share
        if abs(now + first_leg * first_share) < abs(now + approach):
            approach = first_leg * first_share
        if approach != 0:  # one that only moves away is no danger
            soon = 1 / (1 + 0.3 * abs(approach) / me.radius)
            danger += max(MARGIN - (abs(now + approach) - contact) / me.radius, 0.0) * (0.2 + soon)
    return danger


def dodge(me, agents, seen):
    """Unless `asked` is safe, asks for the best of standing still and of running in WAYS directions."""
    asked = me.asked
    least = DANGER * danger_of(me, asked, agents, seen)
    if least == 0:
        return
    for way in range(WAYS + 1):
        angle = 2 * pi * way / WAYS
        speed = me.top_speed if way < WAYS else 0.0
        trial = complex(cos(angle), sin(angle)) * speed
        change = trial - asked
        cost = SWERVE * (abs(change) + abs(trial - me.velocity)) / me.top_speed
        cost -= DELAY * dot(change, me.desired) / (me.top_speed * me.top_speed)
        if cost < least:
            cost += DANGER * danger_of(me, trial, agents, seen)
        if cost < least - TIE:
            least = cost
            me.asked = trial
            me.dodging = True


# ---- Narrow places: a gap that is only just as wide as an agent, and a way that standing agents plug ----


def add_plug(plugs, me, route):
    """Adds the walls that stand for a plug, unless it has moved off."""
    route.is_plug = not me.yields and abs(me.place - route.plug) < me.radius / 4
    for spoke in range(SPOKES if route.is_plug else 0):
        half = complex(cos(pi * spoke / SPOKES), sin(pi * spoke / SPOKES)) * (PLUG_SIZE * me.radius)
        if not add_wall(plugs, route.plug - half, route.plug + half):
            return False
    return True


def is_under_plug(plugs, route):
    """Whether a route is cut off only by a plug that stands on its goal, such as the agent's own target."""
    for wall in plugs.segments[:plugs.count]:
        middle = (wall.start + wall.end) * 0.5
        radius = distance_to(middle, wall.end)
        if max(distance_to(middle, route.goal), distance_to(middle, route.end)) <= 1.01 * radius:
            return True
    return False


def squeeze(me, seen):
    """Between two walls that leave it just enough room, the guard's skin thins to a quarter of that room."""
    for one in seen[me.agents_seen:me.things_seen]:
        if one.gap > 3 * SKIN * me.radius:
            continue
        for other in seen[me.agents_seen:me.things_seen]:
            across = one.towards * (one.gap + me.radius) - other.towards * (other.gap + me.radius)
            play = abs(across) - 2 * me.radius
            is_between = other.gap <= 3 * SKIN * me.radius and dot(one.towards, other.towards) < FACING
            if is_between and play >= -FIT * me.radius:
                for wall in seen[me.agents_seen:me.things_seen]:
                    wall.gap += max((SKIN + FIT) * me.radius - play / 4, 0.0)
                return True
    return False


def find_plugs(me, agents, routes, seen):
    """If it gets nowhere, those in its sight that stand and do not yield become plugs."""
    for thing in seen[:me.agents_seen]:
        other = agents[thing.slot]
        route = routes[thing.slot]
        if not (route.is_plug or other.yields or other.velocity != 0 or share_a_goal(me, other)):
            route.is_plug = True
            route.plug = other.place


# ---- An agent's route: the edges that it has to cross, kept up to date as it is pushed and as its goal moves ----


def track(route, mesh, place):
    """Takes off the path each edge that the agent has crossed, or adds it if that was the wrong way."""
    for edge in range(FORESIGHT):
        crossed = exit_of(mesh, route.face, route.place, place)
        if crossed == NONE:
            return
        route.face = face_across(mesh, crossed)
        if route.has_path and route.first < route.last and route.path[route.first] == crossed:
            route.first += 1
            route.strayed = max(route.strayed - 1, 0)
        elif route.has_path and route.first > 0 and mesh.edges[crossed].width >= route.width:
            route.first -= 1
            route.path[route.first] = mesh.edges[crossed].twin
            route.strayed += 1
        else:
            route.has_path = False
    route.face = locate(mesh, route.face, place)
    route.has_path = False


def serves_goal(route, goal, face):
    """Whether a path to `goal`, which is in `face`, is good enough for the route's own goal."""
    drift = route.width / 4 if route.is_cut_off else DRIFT * distance_to(route.place, route.seen_goal)
    return face == route.goal_face and distance_to(goal, route.seen_goal) <= drift


def is_in_line(route, mesh):
    """Whether the goal is near, and the line to it crosses only edges that are wide enough."""
    face = route.face
    for edge in range(FORESIGHT):
        crossed = exit_of(mesh, face, route.place, route.seen_goal)
        if crossed == NONE:
            return True
        if mesh.edges[crossed].width < route.width:
            break
        face = face_across(mesh, crossed)
    return False


def begin_path(route, goal, face):
    route.is_waiting = False
    route.has_joined = False
    route.has_path = True
    route.first = 2 * STRAYING
    route.last = route.first
    route.is_whole = True
    route.strayed = 0
    route.path_goal = goal
    route.path_face = face
    route.end = goal
    route.is_cut_off = False


def take_line(route, mesh):
    begin_path(route, route.seen_goal, route.goal_face)
    crossed = exit_of(mesh, route.face, route.place, route.seen_goal)
    while crossed != NONE:
        route.path[route.last] = crossed
        route.last += 1
        crossed = exit_of(mesh, face_across(mesh, crossed), route.place, route.seen_goal)


def update_route(route, mesh, stamp):
    """Finds the agent and its goal in the mesh. A stale path gives way to a straight line or a new search."""
    place = route.here
    if route.stamp == stamp:
        track(route, mesh, place)
    else:
        route.stamp = stamp
        route.has_path = False
        route.has_joined = False
        route.face = locate(mesh, 0, place)
        route.goal_face = route.face
    route.place = place
    route.seen_goal = route.goal
    route.goal_face = locate(mesh, route.goal_face, route.goal)
    runs_out = not route.is_whole and route.last - route.first < 3 * FORESIGHT
    is_fit = route.has_path and route.strayed < STRAYING and not runs_out
    if is_fit and serves_goal(route, route.path_goal, route.path_face):
        if not route.is_cut_off:
            route.end = route.goal
    elif is_in_line(route, mesh):
        take_line(route, mesh)
    else:
        route.is_waiting = True


def is_bent(route, mesh, funnel):
    """Whether the agent cannot head straight for the end. If so, `funnel.aim` is where it should head."""
    last = min(route.last, route.first + FORESIGHT)
    open_funnel(funnel, route.place, mesh.edges[route.path[route.first]])
    for number in route.path[route.first:last]:
        mesh.work += 3
        edge = mesh.edges[number]
        clearance = min(CORNER_BERTH * route.width, edge.width / 2)
        # If the end is close to a corner, the agent must be allowed as close.
        left_clearance = min(clearance, distance_to(edge.start, route.end))
        right_clearance = min(clearance, distance_to(edge.end, route.end))
        if narrow(funnel, funnel.left, funnel.right, edge.start, left_clearance):
            return True
        if narrow(funnel, funnel.right, funnel.left, edge.end, right_clearance):
            return True
    if last == route.last and route.is_whole:
        return hides(funnel, funnel.left, route.end, False) or hides(funnel, funnel.right, route.end, False)
    farthest = mesh.edges[route.path[last - 1]]
    share = share_along(farthest, route.end)
    onward = farthest.start + (farthest.end - farthest.start) * share
    if not hides(funnel, funnel.left, onward, True) and not hides(funnel, funnel.right, onward, True):
        funnel.aim = onward
        funnel.run = distance_to(route.place, onward)
    return True


def take_aim(route, mesh, funnel):
    route.leeway = LEEWAY * route.width
    if route.has_path:
        route.has_aim = route.first < route.last and is_bent(route, mesh, funnel)
        if route.has_aim:
            route.aim = funnel.aim
            route.leeway = min(route.leeway, funnel.run + route.width / 4)


def take_path(route, mesh, search):
    """Copies the route's path from a search that has found it."""
    begin_path(route, search.query.goal, search.query.face)
    number = best_entry(search, mesh, route.face, route.place)
    if number == NONE or route.face == search.query.face:
        return
    source = search.labels[number].source
    route.is_cut_off = mesh.edges[source].width < route.width
    route.end = search.labels[source].cone.bend
    while number != NONE and not (route.is_cut_off and number == source):
        if route.last == PATH_ROOM:
            route.is_whole = False
            break
        route.path[route.last] = number
        route.last += 1
        number = search.labels[number].back
    mesh.work += (route.last - route.first) / 4


def set_query(query, route):
    query.goal = route.seen_goal
    query.face = route.goal_face
    query.focus = route.place
    query.width = route.width


# ---- Chasing: agents that follow a target, or a goal that moves, travel as a pack and close round it ----


def leave_pack(me):
    me.heap = 0.0
    me.circled = 0.0
    me.recount = 0.0
    me.way_round = 0.0


def is_fighting(me, agents):
    """Whether its target chases a chaser. It then stands its ground, or a ring of them would drift off."""
    if me.target == 0 or agents[me.target - 1].target == 0:
        return False
    return agents[agents[me.target - 1].target - 1].target > 0


def watch_goal(me, agents, dt):
    """Sets `is_chasing`, and `drift` to the goal's velocity while no wall is between them."""
    moments = dt * me.top_speed / me.radius
    shift = me.goal - me.former_goal
    was_chasing = me.is_chasing
    me.former_goal = me.goal
    me.watching = max(me.watching - moments, 0.0)
    if not me.has_goal or not (abs(shift) < JUMP * me.radius):
        me.watching = 0.0
    elif shift != 0:
        me.is_chasing = me.watching > 0
        me.watching = WATCH_FOR
    me.is_chasing = me.target > 0 or (me.is_chasing and me.watching > 0)
    if was_chasing and not me.is_chasing:
        leave_pack(me)
    if me.is_chasing and me.watching > 0 and me.straight == me.left and not is_fighting(me, agents):
        share = moments / (moments + DRIFT_LAG)
        me.drift += (shift * (1 / dt) - me.drift) * share
    else:
        me.drift = 0j


def is_quarry(other, me):
    """Whether `other` is its target, or is on its goal and does not yield."""
    return chases(me, other) or (not other.yields and share_a_goal(me, other))


def follows(me, other, thing):
    """Whether `other` is its quarry, or is ahead of it in its pack. A higher priority is always ahead."""
    if is_quarry(other, me):
        return True
    if not share_a_goal(me, other):
        return False
    if other.priority != me.priority:
        return other.priority > me.priority
    mine = unit(me.preferred)
    its = unit(other.preferred)
    return dot(thing.towards, mine + its) > 0


def measure_pack(me, agents, count):
    """Sets `heap`. It counts only those at least as near to the goal, so that the pack grows evenly."""
    heap = 0.0
    for anyone in agents[:count]:
        is_ahead = anyone.left <= me.left or anyone.priority > me.priority
        if is_quarry(anyone, me) or (is_ahead and share_a_goal(me, anyone)):
            heap += anyone.radius * anyone.radius
    me.heap = max(me.heap, heap)
    me.recount = me.circled + RECOUNT_EVERY


def walk_round(me, agents, seen):
    """Turns `desired` round the pack, to the same side until it meets a wall."""
    if me.way_round == 0:
        to_right = turn_clear(me, 1.0, True, agents, seen)
        if to_right > 0:
            me.way_round = 1.0 if to_right <= turn_clear(me, -1.0, True, agents, seen) else -1.0
    if me.way_round != 0:
        turn = turn_clear(me, me.way_round, True, agents, seen)
        me.desired = turned(me.desired, me.way_round * turn)
        if meets_wall(me, 0j, seen):
            me.way_round = -me.way_round
            me.heap *= CRAMPED


def chase(me, agents, count, seen):
    """Sets `desired` to keep up with the goal, and to close in or walk round the pack to a nearer place."""
    ahead = unit(me.preferred)
    is_on_goal = me.target == 0 and me.left < REACH * me.radius
    is_first = is_on_goal  # nobody is between it and the goal
    is_held = is_on_goal
    is_queuing = False
    meets_pack = False
    stream = 0.0  # the sum of `way_round` over those ahead
    for thing in seen[:me.agents_seen]:
        other = agents[thing.slot]
        if follows(me, other, thing):
            is_close = thing.gap < HELD * me.radius
            is_queuing = is_queuing or is_close
            if is_quarry(other, me):
                is_first = is_first or is_close
            else:
                me.heap = max(me.heap, other.heap)
            if other.settled > 0 or is_quarry(other, me):
                meets_pack = True
                is_held = is_held or (is_close and dot(thing.towards, ahead) > 0.3)
            elif is_close and other.way_round != 0:  # go round the same way, so as not to block them
                meets_pack = True
                stream += other.way_round
    if me.way_round == 0:
        me.way_round = min(max(stream, -1.0), 1.0)
    if is_held or is_queuing:  # waiting in a queue does not count as being stuck
        restart_waiting(me)
        me.delay = 0.0
    if not meets_pack:
        leave_pack(me)
    elif me.circled >= me.recount:
        measure_pack(me, agents, count)

    me.settled = 0.0
    near_enough = SPREAD * sqrt(me.heap) + TIRING * me.circled * me.radius
    if meets_pack and not is_first and me.left > near_enough and me.straight == me.left:
        walk_round(me, agents, seen)
    elif is_held:
        me.settled = max(me.left, GRAZE * me.radius)
        me.desired = shorten(me.desired, PRESS * me.top_speed)
    if meets_pack:  # keeping up with the goal comes first, and closing in gets the speed that is left
        spare = max(me.top_speed - abs(me.drift), PRESS * me.top_speed)
        me.desired = shorten(me.desired, spare)
    if is_on_goal:  # `preferred` stops short of the goal, and would start and stop as that moves
        me.desired = (me.goal - me.place) * (me.top_speed / (EASE * me.radius))
    # Until it arrives, it does not slow down for a goal that is coming towards it.
    oncoming = 0.0 if is_held or meets_pack else min(dot(me.drift, ahead), 0.0)
    me.desired = shorten(me.desired + me.drift - ahead * oncoming, me.top_speed)


def safe_speed(me, agents, thing, dt):
    """Returns the speed at which it may go towards an agent in sight. Below 0, it must back away."""
    other = agents[thing.slot]
    pace = dot(other.velocity, thing.towards)
    spacing = SPACING
    if is_quarry(other, me):
        spacing = CONTACT
        if is_fighting(me, agents):
            pace = max(pace, 0.0)
        elif other.yields:  # the guard holds that one back until there is room, so its velocity says little
            pace = min(dot(me.drift, thing.towards), dot(other.preferred, thing.towards))
            spacing += 2 * dt * max(-pace, 0.0) / me.radius
        else:
            pace = min(dot(me.drift, thing.towards), pace + SWAY * me.top_speed)
    return pace + (thing.gap / me.radius - spacing) * me.top_speed / BRAKING


def keep_behind(me, agents, seen, dt):
    """Limits `asked`, so that it comes up gently behind those that it follows, and then keeps their pace."""
    for thing in seen[:me.agents_seen]:
        thing.limit = safe_speed(me, agents, thing, dt) if follows(me, agents[thing.slot], thing) else HUGE
    for sweep in range(SWEEPS):
        # Use the mean correction, weighted by size. Applied one by one, their order would matter.
        total = 0.0
        correction = 0j
        for thing in seen[:me.agents_seen]:
            excess = max(dot(me.asked, thing.towards) - thing.limit, 0.0)
            total += excess
            correction += thing.towards * (excess * excess)
        if total == 0:
            break
        me.asked -= correction * (1 / total)
    me.asked = shorten(me.asked, me.top_speed)


# ---- Connects an agent to its route: passes its goal on, and turns the route into a preferred velocity ----


def set_out(me, dt):
    begin_trip(me)
    me.age = dt * (me.slot * GOLDEN_ANGLE % 1) / 2  # unequal ages settle who has the right of way


def drop_route(route):
    route.has_path = False
    route.has_aim = False
    route.is_cut_off = False
    route.leeway = 0.0


def inform_route(route, me, goal, stamp, dt):
    """Tells the route where the agent and its goal are. If the goal has jumped, the old path is dropped."""
    width = (2 - FIT / 2) * me.radius
    shift = distance_to(goal, route.goal)
    if width != route.width or (shift > width and 2 * shift > distance_to(goal, me.place)):
        drop_route(route)
    if route.is_wedged and route.stamp != stamp:  # the walls that held it may have gone
        me.settled = 0.0
    route.goal = goal
    route.here = me.place
    route.width = width
    route.leeway -= abs(me.desired) * dt


def head_for_goal(me, route, plugs, dt):
    """Sets `preferred`. An agent that cannot reach its goal heads for the nearest point that it can."""
    is_short = route.is_cut_off and not is_under_plug(plugs, route)
    me.goal = route.end if is_short else route.goal
    shortfall = distance_to(me.goal, route.goal)
    if abs(shortfall - route.shortfall) > HOME * me.radius:
        set_out(me, dt)
    route.shortfall = shortfall
    if shortfall > HOME * me.radius:
        me.target = 0
    way = (route.aim if route.has_aim else me.goal) - me.place
    me.straight = abs(way)
    me.left = me.straight + distance_to(route.aim, me.goal) if route.has_aim else me.straight
    pace = arrival_speed(me) / me.straight if me.straight > 0 else 0.0
    pace = min(pace, me.top_speed / (LONGEST_STEP * me.radius))  # if no new aim comes, it waits at the last
    me.preferred = way * pace
    route.is_wedged = route.is_wedged and me.settled > 0


# ---- Spreads the work on routes over the steps. Work is counted, not timed, so that a run can be repeated ----


def stamp_of(planner, walls):
    return walls.stamp + planner.plugs.stamp


def begin_mesh(planner, walls):
    planner.builder.stage = FRAMING
    planner.builder.pieces = 0
    clear_walls(planner.walls)
    if not copy_walls(walls, planner.walls) or not copy_walls(planner.plugs, planner.walls):
        return False
    planner.walls.stamp = stamp_of(planner, walls)
    return True


def mesh_of(planner, in_use):
    """Returns the mesh that is in use, or else the spare one."""
    if (planner.uses_other and in_use) or not (planner.uses_other or in_use):
        return planner.other_mesh
    return planner.one_mesh


def grow_mesh(planner, work, pieces):
    """Builds on, for some `work` and up to a number of `pieces`. A mesh that is whole goes into use."""
    mesh = mesh_of(planner, False)
    mesh.work = 0.0
    while planner.walls.stamp != planner.stamp and mesh.work <= work and planner.builder.pieces < pieces:
        if not build_piece(planner.builder, mesh, planner.walls):
            return False
        if not reserve_search(planner.search, mesh.edge_count):
            return False
        if planner.builder.stage == BUILT:
            planner.uses_other = not planner.uses_other
            planner.stamp = planner.walls.stamp
            planner.uses = 0
            planner.search.query.width = 0.0
    return True


def is_due(route, stamp):
    """Whether a route needs refreshing, because the walls have changed or the agent or its goal has moved."""
    shift = distance_to(route.goal, route.seen_goal)
    if route.stamp != stamp or (route.is_cut_off and shift > route.width / 4):
        return True
    return distance_to(route.here, route.place) + shift >= route.leeway


def refresh_route(planner, mesh, route):
    if is_due(route, planner.stamp):
        update_route(route, mesh, planner.stamp)
        take_aim(route, mesh, planner.funnel)


def refresh_routes(planner, mesh, limit):
    """Refreshes the routes that are due, in turn. Returns whether all were done within the work `limit`."""
    for agent in range(planner.count):
        if mesh.work > limit:
            return False
        planner.next_look = planner.next_look + 1 if planner.next_look + 1 < planner.count else 0
        refresh_route(planner, mesh, planner.routes[planner.next_look])
    return True


def suits_width(search, route):
    """Whether the search has so far gone as one for the route's own width would have."""
    is_running = search.query.width > 0
    return is_running and route.width > search.widest_shut and route.width <= search.narrowest_open


def serve_joined(planner, mesh, limit):
    """Continues the search for each route that has joined it. Returns whether all were done in time."""
    search = planner.search
    mesh.work += planner.count / 8
    for route in planner.routes[:planner.count]:
        while route.has_joined:
            if mesh.work > limit:
                return False
            if route.stamp != planner.stamp or not suits_width(search, route):
                route.has_joined = False
            elif has_found(search, mesh, route.face, route.place):
                take_path(route, mesh, search)
                take_aim(route, mesh, planner.funnel)
            else:
                for round in range(ROUNDS):
                    search_on(search, mesh)
    return True


def next_waiting(planner):
    """Gives the turn to the next route that waits for a search. Returns whether there is one."""
    for agent in range(planner.count):
        planner.next_search = planner.next_search + 1 if planner.next_search + 1 < planner.count else 0
        route = planner.routes[planner.next_search]
        if route.is_waiting and route.stamp == planner.stamp:
            return True
    return False


def run_searches(planner, mesh, limit):
    """Runs searches in turn, each shared by the routes to its goal. Returns whether none is left waiting."""
    query = planner.search.query
    while serve_joined(planner, mesh, limit) and mesh.work <= limit:
        if not next_waiting(planner):
            return True
        first = planner.routes[planner.next_search]
        if not (suits_width(planner.search, first) and serves_goal(first, query.goal, query.face)):
            set_query(query, first)
            begin_search(planner.search, mesh)
        for route in planner.routes[:planner.count]:
            route.has_joined = route.is_waiting and serves_goal(route, query.goal, query.face)
    return False


def plan_routes(planner, walls, work):
    """Visits about `work` triangles to build a mesh or to search one, and as many to refresh routes."""
    # A mesh is always finished, and then used for a while. Otherwise changing walls would leave no routes.
    has_had_use = planner.is_served or planner.uses == FAIR_USE or planner.stamp == 0
    is_free = planner.walls.stamp == planner.stamp and has_had_use
    if is_free and planner.stamp != stamp_of(planner, walls) and not begin_mesh(planner, walls):
        return False
    spare = mesh_of(planner, False)
    if not grow_mesh(planner, work if planner.is_served else work / 2, inf):
        return False
    left = work - spare.work
    planner.is_served = True
    if planner.stamp > 0:
        mesh = mesh_of(planner, True)
        mesh.work = 0.0
        planner.uses = min(planner.uses + 1, FAIR_USE)
        are_refreshed = refresh_routes(planner, mesh, work)
        planner.is_served = run_searches(planner, mesh, mesh.work + max(left, work / 8)) and are_refreshed
    return True


# ---- How an agent gives way: to one who insists, to a higher priority, and to one that it overlaps ----


def way_aside(other, thing):
    """Returns the shorter way out of the path of `other`, as a unit vector."""
    path = unit(other.intent)
    side = 1.0 if cross(path, thing.towards) < 0 else -1.0
    return complex(-path.imag, path.real) * side


def leave_room(me, other, thing):
    """Adds to `sidestep` no more than `other` needs. Returns whether it needed anything."""
    allowed = (thing.gap / me.radius - ROOM) * me.top_speed / YIELDING
    excess = dot(me.intent - other.intent, thing.towards) - allowed
    if excess <= 0:
        return False
    aside = way_aside(other, thing)
    me.sidestep += (aside * ASIDE - thing.towards) * excess
    return True


def run_towards(me, way):
    direction = unit(way)
    me.intent = direction * me.top_speed


def step_back(me, other, thing):
    ahead = unit(me.desired)
    path = unit(other.intent)
    if dot(thing.towards, ahead) < -0.3 and dot(path, ahead) > 0.3:
        me.intent = me.desired  # it is in front, and going the same way
    else:
        aside = way_aside(other, thing)
        run_towards(me, (aside + path) * 0.7 - thing.towards - ahead)


def give_way(me, agents, seen):
    """If an agent with a stronger claim insists on its way, `me` steps back and aside.

    It takes over that claim, so that those behind it give way too. That loosens a jam, but it would scatter a
    formation, whose members would all insist on going back. So an agent near its goal only makes room.
    """
    own = seniority(me) if me.desired != 0 else 0.0
    is_by_wall = me.things_seen > me.agents_seen  # if it only made room there, it could be wedged
    strongest = 0.0  # the strongest claim that it must step back for
    index = 0
    for k in range(me.agents_seen):
        thing = seen[k]
        other = agents[thing.slot]
        claim = other.claim - HOP * (1 + abs(thing.gap) / me.radius)  # of two equal claims, the nearer wins
        if claim <= (0.0 if outranks(other, me) else own) or outranks(me, other):
            continue
        if thing.gap > IN_THE_WAY * me.radius or dot(thing.towards, other.intent) >= 0:
            continue
        is_urgent = claim > EMERGENCY / 2
        # A settled agent does not move for others in its own heap, or the heap would never come to rest.
        if not is_urgent and (chases(other, me) or (me.settled > 0 and share_a_goal(me, other))):
            continue
        if is_near_goal(me) and not is_urgent and not (is_by_wall and is_stuck(other)):
            if leave_room(me, other, thing):
                me.claim = max(me.claim, claim)
        elif claim > strongest:
            strongest = claim
            index = k
    if strongest > me.claim:
        me.claim = strongest
        me.sidestep = 0j
        step_back(me, agents[seen[index].slot], seen[index])


def yield_to_priority(me, agents, seen):
    """Makes room at once for a higher priority, and for an equal who is making room for one."""
    for thing in seen[:me.agents_seen]:
        other = agents[thing.slot]
        relays = RELAYS if outranks(other, me) else other.relays - 1
        if relays < 1 or outranks(me, other) or chases(other, me):
            continue
        if dot(thing.towards, other.intent) < 0 and leave_room(me, other, thing):
            me.relays = max(me.relays, relays)


def separate(me, agents, seen):
    """If `me` overlaps others, replaces its intent with moving away. It does not flee from what it chases."""
    away = 0j
    for thing in seen[:me.agents_seen]:
        if thing.gap < -GRAZE * me.radius and not (me.is_chasing and is_quarry(agents[thing.slot], me)):
            away -= thing.towards
    if away != 0:
        run_towards(me, away)
        me.claim = EMERGENCY


# ---- The evolved part: one small network runs for each thing in sight, and its pushes are added up ----


def urge(me):
    """Returns its intended speed squared. This fades near its goal, or a formation would never settle."""
    square = dot(me.intent, me.intent)
    if me.has_goal and me.claim == 0 and me.left < HOMING * me.radius:
        return square * me.left / (HOMING * me.radius)
    return square


def gathers_with(me, other):
    """Whether `me` is closing in on a goal that they share, and need not make room for `other`."""
    if me.straight != me.left or not share_a_goal(me, other):
        return False
    return me.settled > 0 or other.desired == 0 or (other.yields and other.left >= me.left)


def avoids(me, other):
    """An agent ignores those of lower priority, its chasers, its pack, and those that it gathers with."""
    if outranks(me, other) or chases(other, me):
        return False
    if me.is_chasing:
        return not share_a_goal(me, other)
    return not me.has_goal or not gathers_with(me, other)


def sense(me, other, thing, closeness, weight, slowness, per_radius):
    """Works out the network's inputs for one thing, and adds its push. For a wall, `other` is `me`.

    `slowness` is 1 over its top speed, and `per_radius` 1 over the mean radius of the two.
    """
    is_wall = 1.0 if thing.slot == WALL else 0.0
    # Split each vector along and across the line to the thing, in top speeds. A wall's vectors are 0.
    axis = thing.towards * slowness
    its_axis = axis * (1 - is_wall)
    my_along = dot(axis, me.velocity)
    my_across = cross(axis, me.velocity)
    its_along = dot(its_axis, other.velocity)
    its_across = cross(its_axis, other.velocity)
    closing = my_along - its_along
    passing = my_across - its_across
    gap = max(thing.gap * per_radius, 0.0)
    # How far apart the two will pass if neither steers, where 1 is just clear.
    miss = (gap + 2) * passing / ((sqrt(closing * closing + passing * passing) + TINY) * LANE)
    aim = 1 - miss * miss
    threat = (closing + abs(closing)) * (aim + abs(aim)) / 4  # 0 unless both are positive
    threat_side = threat * miss / (abs(miss) + TIGHT)
    tightness = 2 * TIGHT / (gap + TIGHT)
    larger = (other.radius - me.radius) * per_radius
    unyielding = 1.0 if holds_course(other, me) else 0.0
    older = other.age - me.age
    add_push(me, thing.towards * weight, closeness, tightness, my_along, my_across, its_along, its_across,
            dot(axis, me.intent), cross(axis, me.intent), dot(its_axis, other.intent),
            cross(its_axis, other.intent), threat, threat_side, is_wall, unyielding, larger,
            older / (abs(older) + 1e-100))


def add_pushes(me, agents, seen):
    """Sets `company`, and adds up `pushes`. An agent gets none while it insists or gives way."""
    me.pushes = 0j
    if me.claim > 0 or me.sidestep != 0:
        me.company = 0.0
        return
    company = 0.0
    my_urge = urge(me)
    slowness = 1 / me.top_speed
    for thing in seen[:me.agents_seen]:
        other = agents[thing.slot]
        per_radius = 2 / (me.radius + other.radius)
        closeness = 1 - thing.gap * per_radius / SIGHT  # 0 at the edge of sight
        # Scale by the stronger of the two urges, so that an idle crowd stays still and a disturbance fades.
        weight = closeness * min(max(my_urge, urge(other)) * slowness * slowness, 1.0)
        if weight > 0 and avoids(me, other):
            company += weight
            sense(me, other, thing, closeness, weight, slowness, per_radius)
    me.company = min(company, 1.0)
    for wall in seen[me.agents_seen:me.things_seen]:
        if wall.is_visible and company > 0:  # pushed by walls, a lone agent might refuse a door
            closeness = 1 - wall.gap / (WALL_SIGHT * me.radius)
            sense(me, me, wall, closeness, closeness * me.company, slowness, 1 / me.radius)


def follow_intent(me, dt):
    """Sets `asked` to a velocity that eases towards the intent plus the pushes, stably for any `dt`."""
    target = me.intent * (1 + PULL * me.company) + me.pushes * me.top_speed
    if not (abs(target) < HUGE):  # a network may overflow
        target = 0j
    change = me.desired - me.former_desired
    # When it stops, the change is its actual velocity, which is already 0 if it was blocked.
    if me.desired == 0 and change != 0:
        change = -me.velocity
    haste = 0.0 if me.is_chasing and me.heap > 0 else HASTE  # haste makes a pack twitch
    velocity = me.velocity + change * haste
    lag = LAG if me.sidestep == 0 else min(LAG, QUICK)
    share = dt * me.top_speed / (dt * me.top_speed + lag * me.radius)
    me.asked = shorten(velocity + (target - velocity) * share, me.top_speed)
    if target == 0 and abs(me.asked) < AT_REST * me.top_speed:
        me.asked = 0j


def choose_velocity(me, agents, seen, dt):
    """Sets `asked` to the brain's choice, corrected if it must keep behind, brake, dodge or leave a wall."""
    follow_intent(me, dt)
    me.dodging = False
    if me.is_chasing and me.claim == 0:
        keep_behind(me, agents, seen, dt)
        if abs(me.asked) < AT_REST * me.top_speed:
            me.asked = 0j
    if me.wary:
        brake(me, agents, seen, dt)
        dodge(me, agents, seen)
    if me.in_wall:
        for wall in seen[me.agents_seen:me.things_seen]:
            if wall.is_visible and wall.gap < -GRAZE * me.radius:
                me.asked = shorten(me.asked - wall.towards * me.top_speed, me.top_speed)


# ---- All that a crowd keeps, and how it takes in the game's agents at the start of a step ----


def is_listed(world, me):
    return me.slot < world.count and world.agents[me.slot] is me


def follow_wish(me, wish, dt):
    """A wish that turns back counts as the start of a new trip."""
    if wish != 0 and dot(wish, me.wish) <= 0:
        set_out(me, dt)
    me.wish = wish
    me.has_goal = False
    me.has_trip_goal = False
    me.settled = 0.0
    me.left = HUGE
    me.straight = HUGE


def add_agent(world, me, route, place, velocity, radius, top_speed, yields, priority, heading, dt):
    """Takes an agent into this step. Once all are in, each that `yields` is given a target, goal or wish."""
    if is_listed(world, me):  # the game has listed it twice
        return
    took_part = me.takes_part
    me.takes_part = is_size(radius) and is_within(place, FARTHEST * radius)
    me.status = IDLE
    # If the game has just taken over this agent, the velocity that the last step gave it must be cleared.
    is_let_go = me.yields and abs(velocity - me.mean_velocity) < GRAZE * me.top_speed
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
    if not yields and me.velocity == 0 and took_part and abs(place - me.place) < LEAP * radius:
        # The game moves it, and gives no velocity.
        me.velocity = (place - me.place) * (1 / dt)
    me.place = place
    me.mean_velocity = 0j
    world.squares += radius * radius
    parts = dt * me.top_speed / (LONGEST_STEP * radius)
    world.parts[me.slot] = int(max(ceil(min(parts, MOST_STEPS)), 1.0))
    if parts > MOST_STEPS:  # Its wishes slow down too, or it would think itself blocked, and back off.
        me.top_speed *= MOST_STEPS / parts
        me.desired = shorten(me.desired, me.top_speed)
    if me.yields:
        world.largest = max(world.largest, radius)
    else:
        follow_wish(me, me.velocity, dt)


def clear_agents(world, most):
    """Begins a step, with room for `most` agents."""
    world.count = 0
    world.squares = 0.0
    world.largest = 0.0
    if not (reserve(world.routes, most, Route) and reserve(world.planner.routes, most, Route)):
        return False
    if not (reserve(world.parts, most, lambda: 0) and reserve(world.moving, most, Mind)):
        return False
    return reserve(world.agents, most, Mind) and reserve(world.seen, most + world.walls.count, Thing)


def give_goal(me, goal, dt):
    if not is_within(goal, FARTHEST * me.radius):
        follow_wish(me, 0j, dt)
        return
    shift = goal - me.trip_goal
    if not me.has_trip_goal or not (me.is_chasing or abs(shift) < me.radius):
        set_out(me, dt)
        me.trip_goal = goal
        me.has_trip_goal = True
    me.wish = 0j
    me.has_goal = True
    me.goal = goal


def give_target(world, me, other, dt):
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


def give_wish(me, wish, dt):
    if is_within(wish, HUGE):
        share = me.top_speed / max(abs(wish), me.top_speed)
        follow_wish(me, wish * share, dt)
    else:
        follow_wish(me, 0j, dt)


# ---- Saving and restoring. Agents hold their own routes, and the mesh and the search are worked out again ----


def copy_query(query, to):
    to.goal = query.goal
    to.face = query.face
    to.focus = query.focus
    to.width = query.width
    to.rounds = query.rounds


def restore_progress(world, progress):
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
        if is_of_these_walls and not (begin_mesh(planner, world.walls)
                and grow_mesh(planner, inf, progress.pieces)):
            return False
    planner.uses = progress.uses
    if is_of_these_walls and progress.query.width > 0:
        mesh = mesh_of(planner, True)
        copy_query(progress.query, planner.search.query)
        begin_search(planner.search, mesh)
        for round in range(progress.query.rounds):
            search_on(planner.search, mesh)
    return True


def save_progress(world, progress):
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


# ---- Answers a game that asks for a path. It follows a route as a lone agent would, but all at once ----


def add_point(tracer, point):
    """A point that goes straight on takes the place of the last."""
    points = tracer.points
    at = 2 * tracer.count
    if at > 0:
        last = complex(points[at - 2], points[at - 1])
        tracer.length += distance_to(last, point)
        if at > 2 and abs(turn_between(complex(points[at - 4], points[at - 3]), last, point)) < STRAIGHT:
            at -= 2
    if not reserve(tracer.points, at + 2, lambda: 0.0):
        return False
    tracer.points[at] = point.real
    tracer.points[at + 1] = point.imag
    tracer.count = int(floor(at / 2)) + 1
    return True


def follow_route(tracer, route, planner):
    """Adds the bends of `route`."""
    search = tracer.search
    mesh = mesh_of(planner, True)
    if not reserve_search(search, mesh.edge_count) or not reserve(route.path, PATH_ROOM, lambda: 0):
        return False
    update_route(route, mesh, planner.stamp)
    set_query(search.query, route)
    begin_search(search, mesh)
    for bend in range(32 * mesh.edge_count):  # bounded, so that rounding cannot make it loop for ever
        if route.is_waiting:
            while not has_found(search, mesh, route.face, route.place):
                search_on(search, mesh)
            take_path(route, mesh, search)
        take_aim(route, mesh, planner.funnel)
        if not route.has_aim:
            break
        run = planner.funnel.run
        # On the way to a distant bend, it may yet come to see corners that were beyond its foresight.
        stride = run / 2 if run > route.width else run + ROUND_CORNER * route.width
        share = stride / distance_to(route.place, route.aim)
        route.here = route.place + (route.aim - route.place) * share
        if not add_point(tracer, route.here):
            return False
        update_route(route, mesh, planner.stamp)
    return True


def trace_path(world, route, start, goal, radius):
    """Fills the world's tracer, given a new `route`. If the mesh is out of date, it first builds one."""
    tracer = world.tracer
    planner = world.planner
    walls = world.walls
    tracer.count = 0
    tracer.length = 0.0
    tracer.reaches = False
    if not (is_size(radius) and is_within(start, FARTHEST * radius) and is_within(goal, FARTHEST * radius)):
        return True
    route.here = start
    route.goal = goal
    route.width = (2 - FIT / 2) * radius
    if not add_point(tracer, start):
        return False
    stamp = stamp_of(planner, walls)
    if stamp > 0:
        is_begun = planner.walls.stamp == stamp or begin_mesh(planner, walls)
        if not (is_begun and grow_mesh(planner, inf, inf) and follow_route(tracer, route, planner)):
            return False
    is_short = route.is_cut_off and distance_to(route.end, goal) > HOME * radius
    tracer.reaches = not is_short or is_under_plug(planner.plugs, route)
    return add_point(tracer, goal if tracer.reaches else route.end)


# ---- The written rules in their order. They handle the rare situations that training does not teach a brain ----


def set_intent(me, agents, count, seen, dt):
    """Applies the written rules to `preferred`, which sets `desired`, `intent` and `claim`."""
    me.wary = False
    is_pressed = False
    for thing in seen[:me.agents_seen]:
        other = agents[thing.slot]
        me.wary = me.wary or not other.yields or other.priority != me.priority
        is_pressed = is_pressed or other.claim > 0 or other.relays > 0 or thing.gap < 0
    me.former_desired = me.desired
    me.desired = me.preferred
    watch_goal(me, agents, dt)
    if me.is_chasing:
        chase(me, agents, count, seen)
    elif me.has_goal:
        gather(me, agents, count, seen)
    if me.wary or me.side != 0 or me.turned_back:
        go_round(me, agents, seen)
    me.intent = me.desired
    me.claim = seniority(me) if me.insisting > 0 and me.desired != 0 else 0.0
    me.relays = 0
    me.sidestep = 0j
    if me.backing > 0:
        angle = GOLDEN_ANGLE * (me.slot + me.tries)
        me.intent = (complex(cos(angle), sin(angle)) * me.top_speed - me.desired) * 0.5
    if is_pressed or me.wary:
        give_way(me, agents, seen)
        yield_to_priority(me, agents, seen)
        me.intent = shorten(me.intent + me.sidestep, me.top_speed)
        separate(me, agents, seen)


def within_half_turn(angle):
    return (angle + pi) % (2 * pi) - pi


def turn_heading(me, dt):
    """Turns `heading`, which is only for drawing, towards its mean velocity. A short move barely turns it."""
    speed = max(me.top_speed, abs(me.granted))
    share = dt * speed / (dt * speed + COURSE_LAG * me.radius)
    velocity = me.granted
    me.course += (velocity - me.course) * share
    if velocity != 0:
        covered = abs(me.course) * dt
        turn = within_half_turn(atan2(me.course.imag, me.course.real) - me.heading)
        me.heading = within_half_turn(me.heading + turn * covered / (covered + TURNING * me.radius))


def update_timers(me, dt):
    """Advances the timers and the heading, once the step's velocity is granted."""
    turn_heading(me, dt)
    moments = dt * me.top_speed / me.radius
    if me.insisting > 0:
        me.insisting = max(me.insisting - moments, 0.0)
    if me.backing > 0:
        me.backing = max(me.backing - moments, 0.0)
    if me.dodging:
        me.intent = me.asked
    pace = abs(me.desired)
    if pace == 0:
        me.age = 0.0
        me.insisting = 0.0
        me.delay = 0.0
        me.overdue = 0.0
        restart_waiting(me)
        return

    stride = me.granted * dt
    lose_patience(me, stride, pace, dt)
    # An agent that circles a heap or a row accepts an ever worse place, so that nobody circles for ever.
    if me.desired - me.preferred != 0 and me.settled == 0:
        me.circled += moments
    if me.turned_back:
        ahead = unit(me.preferred)
        me.detour -= dot(stride, ahead) + 0.1 * moments * me.radius


# ---- A step of the whole crowd. Each agent splits it into as many parts as its own speed and size need ----


def tell_route(world, me, goal, dt):
    route = world.routes[me.slot]
    stamp = stamp_of(world.planner, world.walls)
    inform_route(route, me, world.agents[me.target - 1].place if me.target > 0 else goal, stamp, dt)
    if stamp == 0:
        drop_route(route)


def find_ways(world, work, frame):
    """Brings the routes up to date, as far as `work` allows."""
    planner = world.planner
    planner.count = 0
    clear_walls(planner.plugs)
    for me in world.agents[:world.count]:
        if world.routes[me.slot].is_plug and not add_plug(planner.plugs, me, world.routes[me.slot]):
            return False
    for me in world.agents[:world.count]:
        if me.has_goal:
            route = world.routes[me.slot]
            tell_route(world, me, me.goal, frame / world.parts[me.slot])
            if not reserve(route.path, PATH_ROOM, lambda: 0):
                return False
            planner.routes[planner.count] = route
            planner.count += 1
    if planner.count == 0 or stamp_of(planner, world.walls) == 0:
        return True
    return plan_routes(planner, world.walls, work + WORK_EACH * planner.count)


def link_agents(world, moved):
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


def find_way(world, me, is_first, dt):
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


def decide(world, me, dt):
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
    add_pushes(me, agents, seen)
    choose_velocity(me, agents, seen, dt)
    guard(me, seen, dt)


def take_part(world, count, is_first, frame):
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
            decide(world, me, frame / parts[me.slot])
        else:
            return False
    for me in world.moving[:count]:
        dt = frame / parts[me.slot]
        update_timers(me, dt)
        if me.yields:
            me.place += me.granted * dt
            me.velocity = me.granted
            me.mean_velocity += me.granted * (1.0 / parts[me.slot])
            me.status = status_of(me, world.routes[me.slot], world.agents)
    return True


def advance(world, frame, work):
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
        if not link_agents(world, moved) or not take_part(world, count, part == 0, frame):
            return False
    return True

# ufo_evo checksum: d2ebb3a024469a1b
