# A crowd library from ufo_evo. An evolved brain makes the agents flow, written rules keep them from getting
# stuck, and a guard makes sure that those who yield never come to overlap each other or a wall.
#
# Make a crowd from wall segments, and call step once a frame with your agents and the time that has passed.
# It sets x, y, vx and vy. Any units and any origin will do, and the steps may be uneven.
#
# An agent is a disc. Give it a wish, which is the velocity that your pathfinder asks for, or a goal: it goes
# straight there and stops, and those who share a goal gather round it. With neither, it only steps aside.
# One that does not yield, such as the player, is seen and avoided, and step leaves it alone.
#
# Between steps you may add, remove, move and change agents, and replace the walls. If your game has its own
# physics, copy each body's position to its agent, call step, and give the body vx and vy.
#
#     A dt that is 0, negative or not a number         Nothing happens
#     A long dt                                        It is split, into at most MOST_STEPS parts
#     A wall of no length                              It is a post
#     A wall that is not all numbers                   It is ignored
#     A position or radius that is not a number,       That agent is left alone, and nobody sees it
#       a radius of 0, or a place 1e12 radii out
#     A velocity, wish or goal that is not a number    It counts as none
#     A top speed that is 0 or not a number            That agent stands, and the others go round it
#     An agent put inside a wall or another agent      It leaves by the nearest way, within its top speed
#
# Inside, lengths are in radii, and a moment is the time in which an agent covers its radius at top speed.
#
# Edit freely: a later export keeps an edited file under another name.

import math
from math import asin, atan2, cos, inf, pi, sin, sqrt

PULL = 5.5865235
HASTE = 1.0
LAG = 2.0
SIGHT = 3.5
WALL_SIGHT = 2.0
GOLDEN_ANGLE = 2.399963
LONGEST_STEP = 0.32
SKIN = 0.02
TIGHT = 0.15
LANE = 2.4
TINY = 0.001
AT_REST = 0.001
REACH = 1.5
HOME = 0.15
EASE = 2.0
IN_THE_WAY = 2.0
HEADWAY = 1.0
BREAKTHROUGH = 4.0
INSIST_AFTER = 26.0
INSIST_FOR = 6.0
GIVE_UP_AFTER = 46.0
BACK_OFF_FOR = 4.0
EMERGENCY = 1000000000.0
HOP = 1e-06
LOOSENESS = 1.15
EASING = 0.08
SLACK = 0.5
SETTLE_AFTER = 4.0
TOUCHING = 0.3
BERTH = 0.1
TURNING_BACK = 1.7
WEDGED_AFTER = 2.0
HORIZON = 5.0
MARGIN = 0.4
WAYS = 16.0
DANGER = 8.0
SWERVE = 0.5
DELAY = 0.3
NEAR = 2.75
FAR = 6.0
CELL = 8.0
MOST_STEPS = 32.0
MOST_PIECES = 100000.0
GRAZE = 0.001
LEAP = 4.0
FASTEST = 1000.0
FARTHEST = 1000000000000.0
HUGE = 1e+30

# Points and vectors are complex numbers, x + yj.


class Agent:
    """A `goal`, which is (x, y) or None, takes the place of the wish."""

    def __init__(self, x=0.0, y=0.0, radius=0.5, max_speed=3.0, vx=0.0, vy=0.0, wish_x=0.0, wish_y=0.0,
                 goal=None, yields=True):
        self.x, self.y, self.radius, self.max_speed, self.vx, self.vy = x, y, radius, max_speed, vx, vy
        self.wish_x, self.wish_y, self.goal, self.yields = wish_x, wish_y, goal, yields
        self._mind = _Mind()


class Crowd:
    def __init__(self, walls=()):
        self.walls = walls

    @property
    def walls(self):
        """Segments (x0, y0, x1, y1). To change them, assign new ones."""
        return self._walls

    @walls.setter
    def walls(self, walls):
        self._walls = tuple(map(tuple, walls))
        self._segments = [
            (complex(x0, y0), complex(x1, y1))
            for x0, y0, x1, y1 in self._walls
            if abs(x0) + abs(y0) + abs(x1) + abs(y1) < HUGE
        ]
        self._indexed_for = 0.0

    def step(self, agents, dt):
        if not 1 / HUGE < dt < HUGE:
            return
        agents = [agent for agent in dict.fromkeys(agents) if _is_sound(agent)]
        minds = [_read(agent, seat, dt) for seat, agent in enumerate(agents)]
        movers = [me for me in minds if me.yields]
        if not movers:
            return
        moments = dt * max(me.speed / me.radius for me in movers)
        steps = max(math.ceil(min(moments / LONGEST_STEP, MOST_STEPS)), 1)
        dt /= steps
        usual = sqrt(sum(me.radius * me.radius for me in minds) / len(minds))
        largest = min(max(me.radius for me in movers), 2 * usual)
        if not 0.5 < self._indexed_for / usual < 2:
            self._index_walls(usual)
        for me in movers:
            me.speed = min(me.speed, LONGEST_STEP * me.radius / dt)
        _weigh_heaps(minds, CELL * usual)

        for _ in range(steps):
            grid = _Grid(CELL * usual)
            for me in minds:
                reach = NEAR * me.radius if me.yields else FAR * me.radius + (FAR - NEAR) * largest
                grid.add(me.seat, me.place, reach)
                _prefer(me)
            for me in minds:
                if me.yields:
                    near = [minds[seat] for seat in grid.around(me.place, NEAR * me.radius)]
                    slots = self._wall_grid.around(me.place, (1 + WALL_SIGHT) * me.radius)
                    _decide(me, _look(me, near), _feel(me, [self._segments[slot] for slot in slots]), dt)
                else:
                    me.desired = me.intent = me.granted = me.velocity
            for me in minds:
                _move(me, dt)

        for agent, me in zip(agents, minds):
            if agent.yields:
                agent.x, agent.y = me.place.real, me.place.imag
                agent.vx, agent.vy = me.velocity_sum.real / steps, me.velocity_sum.imag / steps

    def _index_walls(self, usual):
        cell = max(CELL * usual, sum(abs(end - start) for start, end in self._segments) / MOST_PIECES)
        self._wall_grid, self._indexed_for = _Grid(cell), usual
        for slot, (start, end) in enumerate(self._segments):
            pieces = int(abs(end - start) / cell) + 1
            piece = (end - start) / pieces
            for k in range(pieces):
                self._wall_grid.add(slot, start + piece * (k + 0.5), abs(piece) / 2)


class _Mind:
    """An agent as this step sees it, and what it remembers from the last."""

    def __init__(self):
        self.place, self.goal, self.order = complex(HUGE), None, complex(HUGE)
        # Each is the one before it, as changed by: arriving; gathering and detours; giving way; the guard.
        self.wish = self.preferred = self.desired = self.intent = self.granted = 0j
        self.escape = None  # its velocity, if it is dodging
        self.age = self.claim = 0.0  # the time since it set out, and its right of way
        self.moved, self.lead, self.waited = 0j, 0.0, 0.0  # since it last got anywhere
        self.insisting = self.backing = self.tries = 0
        self.side, self.turned_back, self.detour = 0, False, 0.0
        self.left, self.settled, self.circled = inf, 0.0, 0.0  # from its goal: now, and where it came to rest


class _Grid:
    """Squares sorted into cells, so that a search costs the same in a world of any size."""

    def __init__(self, side):
        self.side, self.cells = side, {}

    def _keys(self, place, reach):
        x, y, side = place.real, place.imag, self.side
        rows = range(int((y - reach) // side), int((y + reach) // side) + 1)
        return [(i, j) for i in range(int((x - reach) // side), int((x + reach) // side) + 1) for j in rows]

    def add(self, number, place, reach):
        for key in self._keys(place, reach):
            self.cells.setdefault(key, []).append(number)

    def around(self, place, reach):
        found, cells = set(), self.cells
        for key in self._keys(place, reach) if cells else ():
            if key in cells:
                found.update(cells[key])
        return sorted(found)


def _dot(a, b):
    return a.real * b.real + a.imag * b.imag


def _cross(a, b):
    return a.real * b.imag - a.imag * b.real


def _unit(a):
    return a / abs(a) if a else 0j


def _shorten(a, limit):
    return a if abs(a) <= limit else a * (limit / abs(a))


def _heading(angle):
    return complex(cos(angle), sin(angle))


def _nearest_to_origin(start, end):
    line = end - start
    squared = _dot(line, line)
    return start + line * min(max(-_dot(start, line) / squared, 0), 1) if squared else start


# ---- From the game's agents ----


def _is_sound(agent):
    return 1 / HUGE < agent.radius < HUGE and abs(agent.x) + abs(agent.y) < FARTHEST * agent.radius


def _within(x, y, limit):
    return complex(x, y) if abs(x) + abs(y) < limit else 0j


def _read(agent, seat, dt):
    me, place, radius = agent._mind, complex(agent.x, agent.y), agent.radius
    me.seat, me.radius, me.speed, me.velocity_sum = seat, radius, agent.max_speed, 0j
    me.yields = agent.yields and 1 / HUGE < me.speed < HUGE
    me.velocity = _within(agent.vx, agent.vy, FASTEST * radius / dt) if me.yields or not agent.yields else 0j
    if not agent.yields and not me.velocity and abs(place - me.place) < LEAP * radius:
        me.velocity = (place - me.place) / dt  # the game moves it, and gives no velocity
    me.place, me.goal, wish = place, None, 0j
    if not me.yields:
        me.goal, wish = place, me.velocity
    elif agent.goal is None:
        wish = _shorten(_within(agent.wish_x, agent.wish_y, HUGE), me.speed)
    elif abs(agent.goal[0]) + abs(agent.goal[1]) < FARTHEST * radius:
        me.goal = complex(agent.goal[0], agent.goal[1])

    if me.yields and me.goal is not None:
        sets_out = abs(me.goal - me.order) > radius
        me.order = me.goal if sets_out else me.order
    else:
        sets_out, me.order, me.settled = wish and _dot(wish, me.wish) <= 0, complex(HUGE), 0.0
    if sets_out:  # no two at quite the same time, so that one of them has the right of way
        me.age, me.settled, me.circled = dt * (seat * GOLDEN_ANGLE % 1) / 2, 0.0, 0.0
    me.wish = wish
    return me


def _weigh_heaps(minds, cell):
    """The sum of the squared radii of all whose goals are in one cell."""
    keys = [me.goal is not None and (me.goal.real // cell, me.goal.imag // cell) for me in minds]
    heaps = dict.fromkeys(keys, 0.0)
    for me, key in zip(minds, keys):
        heaps[key] += me.radius * me.radius
    for me, key in zip(minds, keys):
        me.heap = heaps[key]


def _prefer(me):
    if me.goal is None:
        me.left, me.preferred = inf, me.wish
    else:
        me.left = left = abs(me.goal - me.place)
        is_home = left < HOME * me.radius
        me.preferred = 0j if is_home else (me.goal - me.place) * (me.speed / max(left, EASE * me.radius))


# ---- Sight ----


def _look(me, near):
    """(direction, gap, other) for each agent in sight."""
    seen = []
    for other in near:
        offset, contact = other.place - me.place, me.radius + other.radius
        distance = abs(offset)
        if distance < contact * (NEAR if other.yields else FAR) and other is not me:
            if distance:
                towards = offset / distance
            else:  # any number on one point all get different ways out
                towards = _unit(_heading(GOLDEN_ANGLE * other.seat) - _heading(GOLDEN_ANGLE * me.seat))
            seen.append((towards, distance - contact, other))
    return seen


def _feel(me, segments):
    """(direction, gap, start, end) for each segment in sight, nearest first. The ends are relative to it."""
    felt = []
    for start, end in segments:
        start, end = start - me.place, end - me.place
        offset = _nearest_to_origin(start, end)
        if abs(offset) < (1 + WALL_SIGHT) * me.radius:
            felt.append((_unit(offset or 1j * (end - start) or 1), abs(offset) - me.radius, start, end))
    felt.sort(key=lambda wall: wall[1])
    return felt


def _unhidden(me, felt):
    """Without those behind a nearer one's tangent. So it makes no difference how a wall is cut up."""
    walls = []
    for towards, gap, start, end in felt:
        if all(min(_dot(start, front), _dot(end, front)) <= 0.999 * (at + me.radius) for front, at in walls):
            walls.append((towards, gap))
    return walls


# ---- One agent's decision ----


def _decide(me, seen, felt, dt):
    walls = _unhidden(me, felt) if felt else ()
    former, wary, is_pressed = me.desired, False, False
    for _, gap, other in seen:
        wary = wary or not other.yields
        is_pressed = is_pressed or other.claim or gap < 0
    me.intent = me.desired = _go_round(me, _gather(me, seen), seen if wary else (), walls)
    me.claim = me.age if me.insisting and me.desired else 0.0
    if me.backing:
        me.intent = (me.speed * _heading(GOLDEN_ANGLE * (me.seat + me.tries)) - me.desired) / 2
    if is_pressed:
        _give_way(me, seen)
        _part(me, seen)

    pushes, company = (0j, 0.0) if me.claim else _pushes(me, seen, walls)
    asked = _answer(me, former, pushes, company, dt)
    me.escape = _dodge(me, asked, seen, walls) if wary else None
    asked = asked if me.escape is None else me.escape
    for towards, gap in walls:
        if gap < -GRAZE * me.radius:
            asked = _shorten(asked - towards * me.speed, me.speed)
    me.granted = _guard(me, asked, seen, felt, dt) if asked else 0j


def _move(me, dt):
    """One who gets nowhere insists. If that does not help, it backs off and loses its seniority."""
    if not me.yields:
        me.age, me.claim = me.age + dt if me.desired else 0.0, 0.0
        return
    stride, moments = me.granted * dt, dt * me.speed / me.radius
    me.place, me.velocity, me.velocity_sum = me.place + stride, me.granted, me.velocity_sum + me.granted
    me.intent = me.intent if me.escape is None else me.escape
    me.insisting = me.insisting - moments if me.insisting > moments else 0
    me.backing = me.backing - moments if me.backing > moments else 0
    if not me.desired:
        me.age = me.insisting = me.moved = me.lead = me.waited = 0
        return
    me.age += dt
    me.moved += stride
    me.lead = max(me.lead + _dot(stride, me.desired) / abs(me.desired), 0)  # lost ground is forgiven
    me.waited += dt * abs(me.desired) / me.radius
    if min(me.lead, abs(me.moved)) > (BREAKTHROUGH if me.insisting else HEADWAY) * me.radius:
        me.moved = me.lead = me.waited = 0
    elif me.waited > GIVE_UP_AFTER:
        me.age = me.insisting = me.moved = me.lead = me.waited = 0
        me.side, me.backing, me.tries = -me.side, BACK_OFF_FOR, me.tries + 1
    elif me.waited > INSIST_AFTER:
        me.insisting = INSIST_FOR
    # Whoever circles a heap or a row grows easier to please, so that nobody circles for ever.
    if me.desired != me.preferred:
        me.circled += moments
    if me.turned_back:
        me.detour -= _dot(stride, _unit(me.preferred)) + 0.1 * moments * me.radius


# ---- The evolved part: one small network runs for each thing in sight, and its pushes are added up ----


def _pushes(me, seen, walls):
    """Their sum, and the agent's company: from 0 when alone to 1 in a moving crowd."""
    total, company, radius, own_wish = 0j, 0.0, me.radius, abs(me.intent)
    for towards, gap, other in seen:
        mean = (radius + other.radius) / 2
        closeness = 1 - gap / (SIGHT * mean)
        stir = max(own_wish, abs(other.intent)) / me.speed  # so that an idle crowd is still
        if closeness <= 0 or not stir:
            continue
        if _share_a_goal(me, other) and (me.settled or not other.desired or other.left >= me.left):
            continue
        weight = closeness * (stir * stir if stir < 1 else 1)
        larger, elder = (other.radius - radius) / mean, (other.age > me.age) - (other.age < me.age)
        its = other.velocity, other.intent, 0.0, float(not other.yields), larger, float(elder)
        total += weight * _push(me, towards, closeness, gap / mean, *its)
        company += weight
    company = min(company, 1)
    for towards, gap in walls if company else ():  # or a lone agent might refuse a door
        closeness = 1 - gap / (WALL_SIGHT * radius)
        total += closeness * company * _push(me, towards, closeness, gap / radius, 0j, 0j, 1.0, 0.0, 0.0, 0.0)
    return (total if abs(total.real) + abs(total.imag) < 1e9 else 0j), company


def _push(me, towards, closeness, gap, its, its_wish, is_wall, unyielding, larger, elder):
    """The network sees each vector along and across the line to the thing, in top speeds."""
    frame, gap = towards.conjugate() / me.speed, gap if gap > 0 else 0.0
    mine, its, wish, its_wish = me.velocity * frame, its * frame, me.intent * frame, its_wish * frame
    approach = mine - its
    miss = (gap + 2) * approach.imag / ((abs(approach) + TINY) * LANE)  # 1 if they will just pass clear
    threat = approach.real * (1 - miss * miss) if approach.real > 0 and -1 < miss < 1 else 0.0
    return towards * _think(
        closeness, 2 * TIGHT / (gap + TIGHT), mine.real, mine.imag, its.real, its.imag, wish.real, wish.imag,
        its_wish.real, its_wish.imag, threat, threat * miss / (abs(miss) + TIGHT), is_wall, unyielding, larger,
        elder,
    )


def _think(i0, i1, i2, i3, i4, i5, i6, i7, i8, i9, i10, i11, i12, i13, i14, i15):
    x = (1.6939924 * i0 - 0.077490464 * i1 - 0.7218131 * i2 + 0.46378836 * i3
        + 0.9894507 * i4 - 1.9529167 * i5 - 2.5821908 * i6 - 0.18004845 * i7
        + 2.0252895 * i8 - 1.3940597 * i9 + 0.316177 * i10 + 1.139155 * i11
        + 0.8270658 * i12 + 1.3853347 * i13 + 0.19425827 * i14 + 0.2012628 * i15
        + 4.0910788)
    h1_0 = x / (1 + abs(x))
    x = (1.7460451 * i0 - 3.2422564 * i1 + 1.1691543 * i2 - 1.1738524 * i3 + 1.3539238 * i4
        + 0.116961576 * i5 - 3.2454875 * i6 + 1.2893267 * i7 + 0.67381686 * i8
        - 0.47627512 * i9 - 3.6995609 * i10 + 0.8288286 * i11 + 0.34216043 * i12
        + 0.22770463 * i13 - 0.7784037 * i14 - 0.15726012 * i15 + 4.439891)
    h1_1 = x / (1 + abs(x))
    x = (0.05918889 * i0 - 0.4841299 * i1 + 1.2720581 * i2 - 0.15547357 * i3 - 2.621805 * i4
        + 0.0909174 * i5 + 0.32921708 * i6 - 1.7868372 * i7 + 0.7141559 * i8
        + 0.38338858 * i9 + 1.7525406 * i10 + 2.4073405 * i11 + 0.3448796 * i12
        + 0.110462725 * i13 + 0.15902749 * i14 + 0.045783218 * i15 + 1.5721394)
    h1_2 = x / (1 + abs(x))
    x = (0.82352203 * i0 - 1.7500582 * i1 + 1.7127348 * i2 - 0.7489176 * i3 + 1.1026769 * i4
        + 1.3658258 * i5 + 0.46568567 * i6 - 0.5092533 * i7 - 0.633575 * i8 - 1.6476511 * i9
        - 1.821187 * i10 + 1.5191594 * i11 - 0.059308138 * i12 - 2.0552762 * i13
        - 1.9941047 * i14 - 0.12820415 * i15 - 1.3141084)
    h1_3 = x / (1 + abs(x))
    x = (- 0.85587263 * i0 + 0.14752679 * i1 + 1.4522432 * i2 - 2.4128592 * i3
        + 0.2702534 * i4 + 1.5986806 * i5 + 1.4376751 * i6 + 1.6307281 * i7 + 0.72903 * i8
        - 0.72958326 * i9 - 1.7456055 * i10 - 1.8584415 * i11 + 0.3899212 * i12
        + 1.9599277 * i13 + 0.94753206 * i14 + 0.6563253 * i15 + 0.9222916)
    h1_4 = x / (1 + abs(x))
    x = (0.5226364 * i0 - 1.0288814 * i1 + 0.59033585 * i2 + 1.5455885 * i3
        - 0.21229143 * i4 - 0.51661134 * i5 + 0.44869527 * i6 + 0.03792974 * i7
        + 0.4835753 * i8 + 0.042028755 * i9 - 0.64367074 * i10 + 0.5238512 * i11
        - 2.3855793 * i12 + 0.8196284 * i13 + 1.1168388 * i14 + 0.5529052 * i15 - 1.1218638)
    h1_5 = x / (1 + abs(x))
    x = (- 0.20002078 * i0 + 2.157142 * i1 + 0.34791204 * i2 + 2.303244 * i3
        - 0.101792775 * i4 - 0.98479325 * i5 + 0.2795278 * i6 + 0.16458458 * i7
        - 0.11772637 * i8 - 0.6621212 * i9 + 0.22680838 * i10 - 0.21663785 * i11
        + 0.9637055 * i12 - 0.24619709 * i13 + 1.8077828 * i14 - 0.13015907 * i15
        + 1.1297636)
    h1_6 = x / (1 + abs(x))
    x = (0.5359222 * i0 + 1.8697315 * i1 - 0.51975113 * i2 - 0.7377649 * i3
        + 0.16130039 * i4 - 2.1275823 * i5 + 1.3572917 * i6 + 0.7934976 * i7
        - 1.1171267 * i8 + 0.057810772 * i9 + 0.16254121 * i10 + 1.168989 * i11
        - 0.2775956 * i12 - 0.05248905 * i13 - 1.2516333 * i14 - 0.94176006 * i15
        - 2.317113)
    h1_7 = x / (1 + abs(x))
    x = (0.18639874 * i0 - 1.0965592 * i1 - 0.09213889 * i2 + 2.9779105 * i3
        - 0.36716664 * i4 + 0.8890366 * i5 - 0.4486483 * i6 - 0.51228404 * i7
        + 0.12146513 * i8 - 1.4554538 * i9 - 0.57188797 * i10 - 1.8960171 * i11
        + 1.1524123 * i12 + 1.840763 * i13 + 0.60210395 * i14 - 0.5070734 * i15 + 0.7410781)
    h1_8 = x / (1 + abs(x))
    x = (- 0.03231023 * i0 - 1.9074129 * i1 + 0.42041773 * i2 + 0.16606219 * i3
        + 1.0821608 * i4 - 0.32841536 * i5 + 1.4863514 * i6 + 1.8458365 * i7
        - 1.0513228 * i8 - 2.0854585 * i9 - 1.4107487 * i10 + 3.2656004 * i11
        + 0.6857794 * i12 + 0.089781225 * i13 - 1.7462689 * i14 + 0.64670485 * i15
        - 0.8055367)
    h1_9 = x / (1 + abs(x))
    x = (- 0.017678265 * i0 - 2.7150912 * i1 - 1.7389283 * i2 + 1.446432 * i3
        + 1.6065882 * i4 - 2.5550623 * i5 - 0.56970966 * i6 + 0.5446605 * i7
        + 0.094719835 * i8 + 0.27177775 * i9 - 2.2002954 * i10 - 0.8407627 * i11
        - 1.4156744 * i12 + 1.5582086 * i13 - 1.1175283 * i14 + 0.17841797 * i15
        + 0.27400267)
    h1_10 = x / (1 + abs(x))
    x = (- 0.7158712 * i0 + 1.8739396 * i1 - 1.7423494 * i2 - 1.3830802 * i3
        + 0.39164358 * i4 - 2.71864 * i5 - 0.9811517 * i6 + 1.0135269 * i7 + 0.4629707 * i8
        + 0.96526974 * i9 + 2.0760725 * i10 + 1.6728135 * i11 - 0.5817151 * i12
        + 1.1403041 * i13 - 0.153117 * i14 + 0.17695938 * i15 + 1.1633877)
    h1_11 = x / (1 + abs(x))
    x = (- 0.3242014 * h1_0 + 2.9731402 * h1_1 + 0.07470697 * h1_2 + 0.46178955 * h1_3
        - 0.56038356 * h1_4 + 0.5332506 * h1_5 - 1.7455884 * h1_6 - 0.14611837 * h1_7
        + 0.34120688 * h1_8 + 0.092442796 * h1_9 + 1.0388397 * h1_10 - 0.5763873 * h1_11
        - 2.4702017)
    along = x
    x = (2.7097197 * h1_0 - 0.73394746 * h1_1 + 0.6536107 * h1_2 + 1.0438136 * h1_3
        - 1.013228 * h1_4 - 0.24509239 * h1_5 - 0.8145091 * h1_6 + 0.12322854 * h1_7
        + 0.31036457 * h1_8 + 1.6127211 * h1_9 - 0.6808837 * h1_10 + 0.85916895 * h1_11
        - 1.0641513)
    across = x
    return complex(along, across)


def _answer(me, former_desired, pushes, company, dt):
    """The velocity to ask for. Alone, an agent gets its wish."""
    target, step = me.intent * (1 + PULL * company) + pushes * me.speed, dt * me.speed / me.radius
    stops = former_desired and not me.desired
    velocity = me.velocity + HASTE * (-me.velocity if stops else me.desired - former_desired)
    asked = _shorten(velocity + (target - velocity) * (step / (step + LAG)), me.speed)
    return 0j if not target and abs(asked) < AT_REST * me.speed else asked


# ---- The guard ----


def _guard(me, asked, seen, felt, dt):
    """The nearest velocity that closes no more than half of the gap to an agent, or the gap to a wall."""
    skin, speed = SKIN * me.radius, abs(asked)
    limits = [(towards, (gap - skin) / (2 * dt)) for towards, gap, _ in seen]
    limits += [(towards, (gap - skin) / dt) for towards, gap, _, _ in felt]
    velocity, earlier = asked, []
    for towards, limit in limits:
        if limit >= speed:
            continue
        limit = max(limit, 0.0)
        if _dot(velocity, towards) > limit:  # then the answer lies on this line, between those before
            along, low, high = 1j * towards, -inf, inf
            for normal, bound in earlier:
                slope, room = _dot(along, normal), bound - limit * _dot(towards, normal)
                if slope > 1e-9:
                    high = min(high, room / slope)
                elif slope < -1e-9:
                    low = max(low, room / slope)
            velocity = limit * towards + min(max(_dot(asked, along), low), high) * along
        earlier.append((towards, limit))
    return velocity


# ---- Written rules: the right of way ----


def _give_way(me, seen):
    """It steps back and aside for an elder who insists, and takes on that claim, so those behind do too."""
    rank, ahead = me.age if me.desired else 0.0, _unit(me.desired)
    for towards, gap, other in seen:
        if gap > IN_THE_WAY * me.radius or other.claim - HOP <= max(rank, me.claim):
            continue
        if _dot(towards, other.intent) >= 0:
            continue
        if me.settled and _share_a_goal(me, other) and other.claim < EMERGENCY / 2:
            continue
        me.claim, heading = other.claim - HOP, _unit(other.intent)
        if _dot(towards, ahead) < -0.3 and _dot(heading, ahead) > 0.3:
            me.intent = me.desired  # it is in front, and going the same way
        else:
            aside = 1j * heading if _cross(heading, towards) < 0 else -1j * heading
            me.intent = me.speed * _unit(0.7 * (aside + heading) - towards - ahead)


def _part(me, seen):
    """One who overlaps another wishes only to get clear."""
    away = -sum(towards for towards, gap, _ in seen if gap < -GRAZE * me.radius)
    if away:
        me.intent, me.claim = me.speed * _unit(away), EMERGENCY


# ---- Written rules: gathering at a goal, and going round those who stand ----


def _share_a_goal(me, other):
    return me.goal is not None and other.goal is not None and abs(me.goal - other.goal) < me.radius + other.radius


def _gather(me, seen):
    """It walks round the heap at its goal until it is close enough, and settles where it is held up."""
    if me.goal is None:
        return me.preferred
    if me.settled and me.left < me.settled + SLACK * me.radius:
        return 0j
    me.settled, is_blocked, heap = 0.0, False, []
    for towards, gap, other in seen:
        if _share_a_goal(me, other):
            if not other.desired:
                heap.append((towards, gap, other))
            if gap < TOUCHING * me.radius and _dot(towards, me.preferred) > 0:
                is_blocked = is_blocked or not other.desired or me.left < REACH * me.radius
    if heap and me.left > LOOSENESS * sqrt(me.heap) + (SLACK + EASING * me.circled) * me.radius:
        heap = [thing for thing in heap if thing[1] < me.radius]
        return me.preferred * _heading(_turn_clear(me, me.preferred, 1, heap, inf))
    if is_blocked and me.waited > SETTLE_AFTER:
        me.settled = me.left
        return 0j
    return me.preferred


def _go_round(me, wish, seen, walls):
    """`wish`, turned past the end of any row in its way. It keeps to one side until the row is passed."""
    row = [(t, gap, it) for t, gap, it in seen if not it.yields and not it.intent and not _share_a_goal(me, it)]
    if not row or not wish:
        me.side, me.turned_back = 0, False
        return wish
    nearest, least, _ = min(row, key=lambda thing: thing[1])
    if not me.side:
        reach = inf if me.turned_back else me.left
        right, left = _turn_clear(me, wish, 1, row, reach), _turn_clear(me, wish, -1, row, reach)
        me.side, me.turned_back = 1 if right <= left else -1, False
    if me.detour < -me.radius:
        me.turned_back = False
    if me.turned_back:  # follow the row: the way may look clear only because the dead end is out of sight
        wish = nearest * abs(wish)
    turn = _turn_clear(me, wish, me.side, row, inf if me.turned_back else me.left)
    if not turn:
        me.side = 0
    elif turn > TURNING_BACK and not me.turned_back:
        me.turned_back, me.detour = True, 0.0
    desired = wish * _heading(me.side * turn)
    touched = sum(towards for towards, gap in walls if gap < TOUCHING * me.radius)
    meets_wall = _dot(touched, _unit(desired)) > 0.1 and _dot(touched, nearest) < 0.5
    if meets_wall and least < TOUCHING * me.radius and me.waited > WEDGED_AFTER:
        me.side, me.waited = -me.side, 0
    return desired


def _turn_clear(me, wish, side, things, reach):
    """The least angle to one side that points clear of `things`. Going straight, it looks as far as `reach`."""
    turn, grew, ahead = 0.0, wish != 0, _unit(wish)
    while grew and turn < 2 * pi:
        grew = False
        for towards, gap, other in things:
            contact, along = me.radius + other.radius, _dot(ahead, towards)
            if turn or gap + contact * (1 - abs(along)) <= reach:
                wide = contact + BERTH * me.radius
                half = asin(wide / max(contact + gap, wide))
                beyond = (side * atan2(_cross(ahead, towards), along) + half - turn) % (2 * pi)
                if 1e-6 < beyond < 2 * half:
                    turn, grew = turn + beyond, True
    return min(turn, 2 * pi)


# ---- Written rules: getting out of the way of those who move and do not yield ----


def _dodge(me, asked, seen, walls):
    """None if `asked` will do. Otherwise the best of standing and of running each of WAYS ways."""
    best, least = None, DANGER * _danger(me, asked, seen, walls)
    for way in range(int(WAYS) + 1) if least else ():
        trial = me.speed * _heading(2 * pi * way / WAYS) if way < WAYS else 0j
        cost = SWERVE * (abs(trial - asked) + abs(trial - me.velocity)) / me.speed
        cost += DELAY * _dot(asked - trial, me.desired) / (me.speed * me.speed)
        if cost < least:
            cost += DANGER * _danger(me, trial, seen, walls)
            if cost < least:
                best, least = trial, cost
    return best


def _danger(me, trial, seen, walls):
    """How far inside the margin they would come, in radii, if it flew `trial` until something stopped it."""
    horizon = free = HORIZON * me.radius / me.speed
    for towards, gap in walls:
        if _dot(trial, towards) > 0:
            free = min(free, gap / _dot(trial, towards))
    for towards, gap, other in seen:
        if _dot(trial, towards) > 0.7 * abs(trial) and (other.yields or not other.velocity):
            free = min(free, (gap + me.radius * other.yields) / _dot(trial, towards))
    danger = 0.0
    for towards, gap, other in seen:
        if not other.yields and other.velocity:
            contact = me.radius + other.radius
            now = towards * (gap + contact)
            stopped = now + (other.velocity - trial) * free
            last = stopped + other.velocity * (horizon - free)
            nearest = min(_nearest_to_origin(stopped, last), _nearest_to_origin(now, stopped), key=abs)
            if nearest != now:  # one that only moves away is no danger
                soon = 1 / (1 + 0.3 * abs(nearest - now) / me.radius)
                danger += max(MARGIN - (abs(nearest) - contact) / me.radius, 0) * (0.2 + soon)
    return danger

# ufo_evo checksum: 50d7910b22e30b02
