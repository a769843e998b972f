"""How an agent gives way: to one who insists, to a higher priority, and to one that it overlaps."""

from ufo_evo.scenarios.crowd.chasing import is_quarry
from ufo_evo.scenarios.crowd.mind import Mind, Minds, Seen, Thing, chases, outranks, share_a_goal
from ufo_evo.scenarios.crowd.patience import is_near_goal, is_stuck, seniority
from ufo_evo.scenarios.crowd.sight import GRAZE
from ufo_evo.sim.kernel import step
from ufo_evo.sim.plane import cross, dot, unit

IN_THE_WAY = 2.0  # radii of gap within which it gives way
ROOM = 0.05  # radii of gap that it leaves when it only makes room
YIELDING = 1.0  # moments in which it lets the rest of the gap close
ASIDE = 0.5  # how far it then moves sideways, as a share of how far it moves back
RELAYS = 8  # the longest chain of agents that make room, one for the next, for a higher priority
EMERGENCY = 1e9  # a claim to the right of way that beats any age
HOP = 1e-6  # a claim weakens as it is passed on, so that it never turns back on its source


@step
def run_towards(me: Mind, way: complex) -> None:
    direction = unit(way)
    me.intent = direction * me.top_speed


@step
def way_aside(other: Mind, thing: Thing) -> complex:
    """Returns the shorter way out of the path of `other`, as a unit vector."""
    path = unit(other.intent)
    side = 1.0 if cross(path, thing.towards) < 0 else -1.0
    return complex(-path.imag, path.real) * side


@step
def leave_room(me: Mind, other: Mind, thing: Thing) -> bool:
    """Adds to `sidestep` no more than `other` needs. Returns whether it needed anything."""
    allowed = (thing.gap / me.radius - ROOM) * me.top_speed / YIELDING
    excess = dot(me.intent - other.intent, thing.towards) - allowed
    if excess <= 0:
        return False
    aside = way_aside(other, thing)
    me.sidestep += (aside * ASIDE - thing.towards) * excess
    return True


@step
def step_back(me: Mind, other: Mind, thing: Thing) -> None:
    ahead = unit(me.desired)
    path = unit(other.intent)
    if dot(thing.towards, ahead) < -0.3 and dot(path, ahead) > 0.3:
        me.intent = me.desired  # it is in front, and going the same way
    else:
        aside = way_aside(other, thing)
        run_towards(me, (aside + path) * 0.7 - thing.towards - ahead)


@step
def give_way(me: Mind, agents: Minds, seen: Seen) -> None:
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


@step
def yield_to_priority(me: Mind, agents: Minds, seen: Seen) -> None:
    """Makes room at once for a higher priority, and for an equal who is making room for one."""
    for thing in seen[: me.agents_seen]:
        other = agents[thing.slot]
        relays = RELAYS if outranks(other, me) else other.relays - 1
        if relays < 1 or outranks(me, other) or chases(other, me):
            continue
        if dot(thing.towards, other.intent) < 0 and leave_room(me, other, thing):
            me.relays = max(me.relays, relays)


@step
def separate(me: Mind, agents: Minds, seen: Seen) -> None:
    """If `me` overlaps others, replaces its intent with moving away. It does not flee from what it chases."""
    away = 0j
    for thing in seen[: me.agents_seen]:
        if thing.gap < -GRAZE * me.radius and not (me.is_chasing and is_quarry(agents[thing.slot], me)):
            away -= thing.towards
    if away != 0:
        run_towards(me, away)
        me.claim = EMERGENCY
