// A crowd library from ufo_evo. An evolved brain makes the agents flow, written rules keep them from getting
// stuck, and a guard makes sure that those who yield never come to overlap each other or a wall.
//
// Make a crowd from wall segments or tiles, and call step once a frame with your agents and the time that has
// passed. It sets x, y, vx, vy, heading (radians) and status (idle, moving, arrived or blocked). Any units and
// any origin will do, and the steps may be uneven.
//
// An agent is a disc. Give it a wish, which is a velocity; or a goal, which it finds its way to round the walls;
// or a target, which is another agent to chase. With none, it only steps aside. Those who share a goal gather
// round it. If there is no way there, they rest at the nearest point until one opens. The lower priority gives
// way. One that does not yield, such as the player, is seen and avoided, and step leaves it alone. If it
// stands in a door, the others soon take another. To ask for a way without walking it, call the crowd's find_path
// (in this language's spelling) with a start, a goal and a radius.
//
// Between steps you may add, remove, move and change agents, and replace the walls. If your game has its own
// physics, copy each body's position to its agent, call step, and give the body vx and vy. After save and
// restore, a crowd goes on exactly.
//
//     A dt that is 0, negative or not a number         Nothing happens
//     A long dt                                        Each agent splits it, into MOST_STEPS parts at most
//     A wall of no length                              It is a post
//     A wall that is not all numbers                   It is ignored
//     A position or radius that is not a number,       That agent is left alone, and nobody sees it
//       a radius of 0, or a place 1e12 radii out
//     A velocity, wish or goal that is not a number    It counts as none
//     A target that is not in this step                It counts as none
//     A top speed that is 0 or not a number            That agent stands, and the others go round it
//     An agent put inside a wall or another agent      It leaves by the nearest way, within its top speed
//
// Inside, lengths are in radii, and a moment is the time in which an agent covers its radius at top speed.
//
// Edit freely: a later export keeps an edited file under another name.
//
//     const crowd = new Crowd([[0, 0, 10, 0]]);
//     const agent = new Agent({ x: 0, y: 2, radius: 0.5, maxSpeed: 3 });
//     agent.goal = [10, 4];  // or agent.wishX and agent.wishY
//     crowd.step([agent], dt);
//
// Its types are in its comments, where TypeScript finds them if allowJs is on.

/** @typedef {ArrayLike<number> | { x: number, y: number }} CrowdPoint */
/** @typedef {readonly number[] | readonly CrowdPoint[]} CrowdWall */

class Agent {
    /** A goal, which is [x, y], overrides the wish. A target, which is another agent, overrides both. */
    constructor({
        x = 0, y = 0, radius = 0.5, maxSpeed = 3, vx = 0, vy = 0, wishX = 0, wishY = 0,
        goal = /** @type {number[] | null} */ (null), yields = true,
        target = /** @type {any} */ (null), priority = 0, heading = 0, ...others
    } = {}) {
        const slip = Object.keys(others).find((key) => /^(max_?speed|wish(_?[xy])?)$/i.test(key));
        if (slip) throw new TypeError(`an Agent has maxSpeed, wishX and wishY, but no ${slip}`);
        this.x = x; this.y = y; this.radius = radius; this.maxSpeed = maxSpeed; this.vx = vx; this.vy = vy;
        this.wishX = wishX; this.wishY = wishY; this.goal = goal; this.yields = yields;
        /** @type {Agent | null} */
        this.target = target;
        this.priority = priority; this.heading = heading;
        /** @type {"idle" | "moving" | "arrived" | "blocked"} */
        this.status = "idle";
        Object.defineProperty(this, "mind", { value: new crowdRules.Mind() });  // so that a copy of the fields leaves it out
        Object.defineProperty(this, "route", { value: new crowdRules.Route() });
    }
}

class Crowd {
    #world = new crowdRules.World();
    #walls = /** @type {readonly (readonly number[])[]} */ ([]);

    constructor(/** @type {Iterable<CrowdWall>} */ walls = []) {
        this.walls = walls;
    }

    /**
     * Segments [x0, y0, x1, y1]. To change them, assign new ones.
     * @returns {readonly (readonly number[])[]}
     */
    get walls() {
        return this.#walls;
    }

    set walls(/** @type {Iterable<CrowdWall>} */ walls) {
        const segments = [...walls].map(crowdRules.endsOf);
        crowdRules.clearWalls(this.#world.walls);
        for (const [x0, y0, x1, y1] of segments) crowdRules.addWall(this.#world.walls, x0, y0, x1, y1);
        this.#listWalls();
    }

    /** Replaces the walls with a grid that starts at (x, y). A wall is "#", "1" among "0"s, or a true value. */
    setTiles(/** @type {string | readonly ArrayLike<unknown>[]} */ rows, size = 1, x = 0, y = 0) {
        const { tiles, walls } = this.#world, lines = typeof rows === "string" ? rows.split(/\r?\n/) : rows;
        if (!(size > 0) || !lines.every((line) => line?.length >= 0)) {
            throw new TypeError("setTiles takes rows, which are strings or arrays, and a size above 0");
        }
        crowdRules.clearTiles(tiles, Math.max(0, ...lines.map((line) => line.length)), lines.length);
        const isBinary = lines.some((line) => Array.prototype.includes.call(line, "0"));
        const [wall, floor] = (isBinary ? ["1", "0 SsFfEeGg"] : ["#Xx*", ". 123456789SsFfEeGg"]).map((it) => new Set(it));
        lines.forEach((line, row) => Array.from(line).forEach((tile, column) => {
            if (typeof tile === "string" ? floor.has(tile) : !tile) crowdRules.setFloor(tiles, column, row);
            else if (typeof tile === "string" && !wall.has(tile)) {
                throw new TypeError(`row ${row} has the tile ${JSON.stringify(tile)}; use # for a wall and . for floor, or else only 1 and 0`);
            }
        }));
        crowdRules.outlineTiles(tiles, walls, size, x, y);
        this.#listWalls();
    }

    /** The way for an agent of that radius. Unless it `reaches` the goal, it ends at the nearest point. */
    findPath(/** @type {CrowdPoint} */ start, /** @type {CrowdPoint} */ goal, /** @type {number} */ radius) {
        if (typeof radius !== "number") throw new TypeError("findPath takes a start, a goal and a radius");
        const from = crowdRules.pointOf(start), to = crowdRules.pointOf(goal);
        crowdRules.tracePath(this.#world, new crowdRules.Route(), from[0], from[1], to[0], to[1], radius);
        const { points, count, length, reaches } = this.#world.tracer;
        return { points: Array.from({ length: count }, (_, k) => points.slice(2 * k, 2 * k + 2)), length, reaches };
    }

    #listWalls() {
        const segments = this.#world.walls.segments.slice(0, this.#world.walls.count);
        this.#walls = Object.freeze(segments.map((it) => Object.freeze([it.startX, it.startY, it.endX, it.endY])));
    }

    step(/** @type {Iterable<Agent>} */ agents, /** @type {number} */ dt) {
        const { STATUSES, isSize, mindOf, routeOf, pointOf } = crowdRules;
        const { clearAgents, addAgent, giveTarget, giveGoal, giveWish, advance } = crowdRules;
        if (arguments.length < 2) throw new TypeError("step takes the agents and dt");
        if (!isSize(dt)) return;
        const world = this.#world, listed = [...agents];
        clearAgents(world, listed.length);
        for (const agent of listed) {
            const { x, y, vx, vy, radius, maxSpeed, yields, priority, heading } = agent;
            if (typeof (x + y + vx + vy + radius + maxSpeed + priority + heading + agent.wishX + agent.wishY) !== "number") {
                throw new TypeError(`an agent's place, size, speeds, priority and heading must be numbers`);
            }
            const me = mindOf(agent), route = routeOf(agent);
            addAgent(world, me, route, x, y, vx, vy, radius, maxSpeed, Boolean(yields), priority, heading, dt);
        }
        for (const agent of listed) {
            const me = mindOf(agent), { goal, target } = agent;
            if (!me.yields || (target && giveTarget(world, me, mindOf(target), dt))) continue;
            const point = goal && pointOf(goal);
            if (point) giveGoal(me, point[0], point[1], dt);
            else giveWish(me, agent.wishX, agent.wishY, dt);
        }
        advance(world, dt, crowdRules.ROUTE_WORK);
        for (const agent of listed) {
            const me = mindOf(agent);
            agent.status = STATUSES[me.status];
            if (!me.isMoved) continue;
            agent.heading = me.heading;
            agent.x = me.placeX; agent.y = me.placeY; agent.vx = me.meanVelocityX; agent.vy = me.meanVelocityY;
        }
    }

    /** Returns the walls and the agents as plain data, fit for JSON. */
    save(/** @type {Iterable<Agent>} */ agents) {
        const { Progress, mindOf, routeOf, pointOf, plain, saveProgress } = crowdRules;
        const listed = [...agents], slots = new Map(listed.map((agent, slot) => [agent, slot])), progress = new Progress();
        saveProgress(this.#world, progress);
        const saved = listed.map((agent) => {
            const { x, y, radius, maxSpeed, vx, vy, wishX, wishY, yields, priority, heading, status, goal, target } = agent;
            return {
                x, y, radius, maxSpeed, vx, vy, wishX, wishY, yields, priority, heading, status,
                goal: goal && Array.from(pointOf(goal)), target: (target && slots.get(target)) ?? null,
                mind: mindOf(agent), route: routeOf(agent),
            };
        });
        return plain({ walls: this.#walls, progress, agents: saved });
    }

    /**
     * Takes the saved walls, and returns new agents that go on exactly as the saved ones would.
     * @returns {Agent[]}
     */
    restore(/** @type {any} */ data) {
        const { walls, progress, agents } = crowdRules.revived(data);
        this.walls = walls;
        crowdRules.restoreProgress(this.#world, progress);
        const loaded = agents.map(() => new Agent());
        loaded.forEach((/** @type {any} */ agent, /** @type {number} */ slot) => {
            const { mind, route, target, ...fields } = agents[slot];
            Object.assign(agent, fields, { target: loaded[target] ?? null });
            Object.assign(agent.mind, mind);
            Object.assign(agent.route, route);
        });
        return loaded;
    }
}

// ---- The rest is private. A vector is two numbers, so that a step makes little garbage ----

const crowdRules = (() => {
"use strict";
const { abs, asin, atan2, ceil, cos, floor, max, min, PI, sin, sqrt, trunc } = Math;

const PULL = 5.5865235;
const HASTE = 1.0;
const LAG = 2.0;

const CELL = 8.0;  // the side of a grid's cells, in usual radii; the usual radius is the agents' root mean square
const MOST_PIECES = 100000;  // that the walls are cut into for the grid, beyond one for each wall
const FARTHEST = 1e12;  // radii from the origin, where rounding begins to exceed GRAZE
const SPARE = 1.01;  // a search covers this much more than it must, for rounding

const SLANT = 0.05;  // radians within which a wall is square to its way, or two walls are parallel
const QUEUE_AFTER = 16.0;  // moments of seeking a way past a queue to a goal that is round a corner
const QUEUE_GAP = 1.0;  // radii within which it stops behind another
const AHEAD = 0.5;  // the cosine of the widest angle at which another is in its way
const LAST_EDGES = 8;  // walls can settle an agent only within this many edges of the end of its path
const IDLE = 0;
const MOVING = 1;
const ARRIVED = 2;
const BLOCKED = 3;

const SIGHT = 3.5;  // the widest gap at which it sees an agent, in units of the mean radius of the two
const FAR_SIGHT = 10.0;  // the same for one that does not yield
const WALL_SIGHT = 2.0;  // radii
const GRAZE = 0.001;  // radii; so small an overlap may be a rounding error, and is ignored
const GOLDEN_ANGLE = 2.399963;  // radians; its multiples spread evenly round the circle
const WALL = -1;  // the `slot` of a thing that is a wall

const HUGE = 1e30;  // any number beyond it is a mistake

const MOST_STEPS = 32;  // parts that an agent's step may be split into; beyond that, it slows down
const LEAP = 4.0;  // radii; an agent that the game moves further in a step was teleported, and has no velocity
const FASTEST = 1000.0;  // radii in a step; a greater velocity counts as none

const SKIN = 0.02;  // radii of a gap that are never closed
const LONGEST_STEP = 0.32;  // moments; a longer step is split
const BRAKE_FOR = 12.0;  // moments of getting nowhere, after which it slides past a lower priority after all

const GOLDEN_SHARE = 0.382;  // a grid's stride over its size; the multiples of this number spread evenly

const PATH_ROOM = 256;  // edges; a longer way is searched for again as the agent nears the last of them
const STRAYING = 6;  // edges that it may be pushed back across before it asks for a new way
const FORESIGHT = 24;  // edges that it looks ahead
const LEEWAY = 1.5;  // widths that it moves, or tries to move, before its route is refreshed
const CORNER_BERTH = 0.6;  // widths that its centre keeps from a corner, where there is room
const DRIFT = 0.2;  // a path is kept while its goal moves by this share of its distance, within one triangle

const WORK_EACH = 4.0;  // triangles that a step may visit for each agent with a goal, beyond its fixed share

const FIT = 1e-5;  // radii by which a gap may be too narrow, so that rounding cannot shut one that fits exactly
const FACING = -0.8;  // the cosine of the angle beyond which two walls are on opposite sides of an agent
const PLUGGED_AFTER = 30.0;  // moments of gaining no ground, after which those who stand in the way count as walls
const SPOKES = 4;  // A plug is this many walls that cross at its middle. So it has no inside in which to be caught.
const PLUG_SIZE = 1.09;  // radii to the end of a spoke, so that the ends enclose the agent

const ROUNDS = 8;  // of a search, between two checks on whether it has found the way
const FAIR_USE = 30;  // steps for which a mesh is kept as the walls change, if some routes still wait for it

const FRAME = 1e4;  // the triangle that encloses everything is this many times as large as the walls' extent
const ROUNDING = 1e-12;  // points that are closer than this share of their coordinates count as one
const SQUARELY = 0.02;  // radians; an edge that is this close to perpendicular to a wall measures the gap well enough
const DEEPEST = 32;  // triangles through which an end looks for a wall
// The stages.
const FRAMING = 0;
const ADDING_ENDS = 1;
const ADDING_WALLS = 2;
const ADDING_GAPS = 3;
const BUILT = 4;

const NONE = -1;  // in place of an edge or a face
const FLIP_MARGIN = 1e-9;  // radians; without it, rounding could flip the diagonal of a square for ever

const AS_NEAR = 0.1;  // of an agent's width; points whose distances from the goal differ by less are equally good

const REACH = 1.5;  // radii from the goal within which it has arrived
const HOME = 0.15;  // radii from the goal within which it stops
const EASE = 2.0;  // radii from the goal within which it slows down

const THRONG = 48;  // Only a pile or a large agent gives an agent more in sight than this.
const MOST_EXCESS = 100000;  // such sightings in a step, before it looks for piles; seeing all parts a pile sooner
const PILE = 8;  // An agent that overlaps this many is in one.

const TOUCHING = 0.3;  // radii of gap that count as contact
const BERTH = 0.1;  // radii of gap that it aims to leave as it passes
const TURNING_BACK = 1.7;  // radians; a sharper turn leads away from the goal
const WEDGED_AFTER = 2.0;  // moments of being stuck between a row and a wall, after which it tries the other side
const LOOSENESS = 1.15;  // a heap's radius, divided by that of one disc with its members' total area
const EASING = 0.08;  // for each moment of circling, it accepts a place this many radii further out
const SLACK = 0.5;  // radii; one who is nudged further than this from its place looks for another
const SETTLE_AFTER = 4.0;  // moments of getting no closer, after which a blocked agent stops where it is

const JUMP = 8.0;  // radii; a goal that shifts further at once is a new goal
const WATCH_FOR = 6.0;  // moments; a goal that shifts twice within them is moving
const DRIFT_LAG = 1.0;  // moments over which the goal's velocity is averaged
const SWAY = 0.03;  // a share of its top speed; it ignores a smaller change in its target's velocity
const CONTACT = 0.05;  // radii of gap that it leaves to its target
const SPACING = 0.15;  // radii of gap that it leaves to the one ahead in its pack
const BRAKING = 1.0;  // moments in which it closes the rest of a gap
const SWEEPS = 6;  // passes over those ahead, since keeping clear of one may lead into another
const HELD = 1.0;  // radii of gap within which the one ahead holds it up
const PRESS = 0.12;  // the share of its top speed at which it edges inwards once it has its place
const SPREAD = 1.35;  // a pack's radius, divided by that of one disc with its members' total area
const RECOUNT_EVERY = 10.0;  // moments of walking round between two counts of the pack, which loop over everyone
const CRAMPED = 2.0;  // each wall that it meets multiplies its estimate of the pack's area by this
const TIRING = 0.025;  // for each moment of walking round, it accepts a place this many radii further out

const NEAR_GOAL = 12.0;  // radii
const HEADWAY = 1.0;  // radii that it must gain to count as making headway
const BREAKTHROUGH = 4.0;  // radii that it must gain while it insists
// These are in moments. It insists late, because giving way spreads and slows a crowd more than most jams do.
const INSIST_AFTER = 26.0;
const SHUT_OUT_AFTER = 10.0;  // the wait before it insists near its goal, where others only make room
const INSIST_FOR = 6.0;
const GIVE_UP_AFTER = 46.0;
const BACK_OFF_FOR = 4.0;
// This is far longer, because if one agent in a flowing crowd became overdue, all the others soon would.
const OVERDUE_AFTER = 250.0;  // moments without a net gain of BREAKTHROUGH
const MOST_DELAY = 300.0;  // a cap on the delay, so that it soon stops insisting once it is through
const FAIR_PACE = 0.5;  // an overdue agent makes up its delay by going faster than this share of its desired speed
const SLIGHT = 0.1;  // the share of its age that counts near its goal
const KEPT = 0.8;  // the share of its time overdue that still counts after it gives up

const IN_THE_WAY = 2.0;  // radii of gap within which it gives way
const ROOM = 0.05;  // radii of gap that it leaves when it only makes room
const YIELDING = 1.0;  // moments in which it lets the rest of the gap close
const ASIDE = 0.5;  // how far it then moves sideways, as a share of how far it moves back
const RELAYS = 8;  // the longest chain of agents that make room, one for the next, for a higher priority
const EMERGENCY = 1e9;  // a claim to the right of way that beats any age
const HOP = 1e-6;  // a claim weakens as it is passed on, so that it never turns back on its source

const TIGHT = 0.15;  // the gap, in radii, at which the tightness input is half of its maximum
const LANE = 2.4;  // radii; a path that misses by more is no threat
const TINY = 1e-3;  // top speeds; it prevents a division by 0
const QUICK = 0.5;  // the longest lag while it makes room for another
const HOMING = 6.0;  // within this many radii of its goal, its effect on the others fades
const AT_REST = 1e-3;  // a share of the top speed; anything slower is rounded to a stop

const HORIZON = 5.0;  // moments that it looks ahead
const MARGIN = 0.4;  // radii of gap that it aims to keep
const WAYS = 16;  // directions of escape
// The weights in the cost of an escape: for a near miss, a change of velocity, and lost progress.
const DANGER = 8.0;
const SWERVE = 0.5;
const DELAY = 0.3;
const TIE = 1e-4;  // a way must be cheaper by this much, so that rounding does not choose between equals

const COURSE_LAG = 1.0;  // moments over which its velocity is averaged
const TURNING = 0.5;  // radii of travel in which it turns most of the way

const ALL_PIECES = 2000000000;  // in place of their number, once a mesh is whole

const ROUND_CORNER = 0.15;  // widths that it goes on past the start of a bend, before it aims again
const STRAIGHT = 1e-6;  // radians; a smaller turn needs no point
const ROUTE_WORK = 15000;  // triangles that a step may visit for routes
const STATUSES = /** @type {const} */ (["idle", "moving", "arrived", "blocked"]);

/** An agent's state: what it is told in each step, what the rules work out, and what it remembers. */
class Mind {
    placeX = 0.0;
    placeY = 0.0;
    radius = 0.0;
    yields = false;
    hasGoal = false;
    slot = 0;  // its index among the agents
    velocityX = 0.0;
    velocityY = 0.0;
    intentX = 0.0;  // `desired` after giving way; what the others see
    intentY = 0.0;
    age = 0.0;  // the time since it set out
    claim = 0.0;  // its right of way: the seniority of whoever insists, or 0
    relays = 0;  // how many agents in a chain, starting with itself, may make room for a higher priority
    topSpeed = 0.0;
    priority = 0.0;  // the lower gives way
    target = 0;  // the slot of the agent that it chases plus 1, or 0 for none
    heading = 0.0;  // the way that it faces, in radians
    company = 0.0;  // from 0 when alone to 1 in a moving crowd

    preferredX = 0.0;  // the velocity that its route asks for
    preferredY = 0.0;
    desiredX = 0.0;  // that velocity, after settling and detours
    desiredY = 0.0;
    formerDesiredX = 0.0;  // `desired` a step before
    formerDesiredY = 0.0;
    pushesX = 0.0;  // the sum of the network's answers, in top speeds
    pushesY = 0.0;
    askedX = 0.0;  // the velocity that it asks the guard for
    askedY = 0.0;
    grantedX = 0.0;  // the velocity that the guard allowed
    grantedY = 0.0;

    agentsSeen = 0;  // how many agents it sees, which come first in `seen`
    thingsSeen = 0;  // how many agents and walls it sees
    wary = false;  // it sees an agent that does not yield, or has another priority
    inWall = false;
    dodging = false;
    sidestepX = 0.0;  // what it adds to its intent to make room for others
    sidestepY = 0.0;
    courseX = 0.0;  // its velocity, smoothed
    courseY = 0.0;

    movedX = 0.0;  // its displacement since it last made headway
    movedY = 0.0;
    lead = 0.0;  // the distance gained since then
    waited = 0.0;  // moments since then
    insisting = 0.0;  // moments left of insisting on its right of way
    backing = 0.0;  // moments left of backing off
    tries = 0;  // times that it has given up insisting
    delay = 0.0;  // moments since it last gained ground on the whole
    ground = 0.0;  // the distance gained since then, less what was lost
    overdue = 0.0;  // the time for which `delay` has been above OVERDUE_AFTER

    side = 0.0;  // of its detour: 1 for the right, -1 for the left, 0 for none
    turnedBack = false;  // the detour has begun to lead away from the goal
    detour = 0.0;  // the distance lost since then

    goalX = 0.0;
    goalY = 0.0;
    left = 0.0;  // the distance to the goal
    straight = 0.0;  // the distance to the next corner of its route
    heap = 0.0;  // the sum of the squared radii of all who share its goal, or 0 until it meets them
    circled = 0.0;  // moments for which it has looked for a place in that heap
    settled = 0.0;  // the distance from the goal at which it has settled, or 0

    isChasing = false;  // it has a target, or its goal moves
    formerGoalX = 0.0;  // `goal` a step before
    formerGoalY = 0.0;
    watching = 0.0;  // moments left in which another shift of the goal shows that it moves
    driftX = 0.0;  // the goal's velocity, smoothed
    driftY = 0.0;
    wayRound = 0.0;  // its way round the pack: 1 for the right, -1 for the left, 0 until it must choose
    recount = 0.0;  // the value of `circled` at which it counts the pack again

    // Only exports use the rest, to infer when a trip begins and how fast the game moves its player.
    wishX = 0.0;
    wishY = 0.0;
    tripGoalX = 0.0;
    tripGoalY = 0.0;
    hasTripGoal = false;
    takesPart = false;  // the game gave it a valid place and radius in the latest step
    isMoved = false;  // that step set its place and velocity
    meanVelocityX = 0.0;  // over the substeps of that step
    meanVelocityY = 0.0;
    status = 0;
}

class Route {
    hereX = 0.0;  // where the agent is
    hereY = 0.0;
    goalX = 0.0;  // as the game gave it
    goalY = 0.0;
    width = 0.0;  // of the narrowest gap that the agent passes

    stamp = 0.0;  // the hash of the walls in whose mesh these faces and edges are numbered, or 0
    placeX = 0.0;  // where the agent was when the route was last refreshed
    placeY = 0.0;
    face = 0;
    seenGoalX = 0.0;  // and where its goal was
    seenGoalY = 0.0;
    goalFace = 0;
    leeway = 0.0;  // how far the two may move before the next refresh

    isWaiting = false;  // for a search
    hasJoined = false;  // it shares the search that is running
    hasPath = false;
    path = /** @type {number[]} */ ([]);  // the edges, from `first` to before `last`
    first = 0;
    last = 0;
    isWhole = false;  // those edges go all the way to the end
    strayed = 0;  // how many edges it has been pushed back across
    pathGoalX = 0.0;  // the goal that the path was found for
    pathGoalY = 0.0;
    pathFace = 0;
    endX = 0.0;  // where the path leads
    endY = 0.0;
    isCutOff = false;  // the end is not the goal, but the nearest point that the agent can reach
    shortfall = 0.0;  // the distance from the end to the goal
    isWedged = false;  // walls have stopped it well short of the end

    hasAim = false;  // or else it heads straight for the end
    aimX = 0.0;
    aimY = 0.0;

    isPlug = false;  // the agent stands in the way of others, whose routes therefore take it for a wall
    plugX = 0.0;  // where it stood when that began
    plugY = 0.0;
}

class Segment {
    startX = 0.0;
    startY = 0.0;
    endX = 0.0;
    endY = 0.0;
}

/** Each cell hashes to a chain, which is a linked list. Each link holds the number of a disc. */
class Grid {
    scale = 0.0;  // cells in a unit of length
    margin = 0.0;  // taken off each disc and added to each search, so that most of either cover one cell
    size = 0;  // how many chains there are: a power of two
    stride = 0;  // the difference between the chains of two cells, one above the other
    heads = /** @type {number[]} */ ([]);  // each chain's first link, or -1
    numbers = /** @type {number[]} */ ([]);  // each link's disc
    onward = /** @type {number[]} */ ([]);  // each link's next, or -1
    used = 0;  // how many links are in use
    room = 0;  // and how many there is memory for
    xs = /** @type {number[]} */ ([]);  // of each disc, as are the next three
    ys = /** @type {number[]} */ ([]);
    radii = /** @type {number[]} */ ([]);
    lastMet = /** @type {number[]} */ ([]);  // the latest search that met it
    searches = 0.0;  // how many there have been; an int would overflow
    found = /** @type {number[]} */ ([]);  // the discs that the latest search found
}

class Walls {
    count = 0;
    segments = /** @type {Segment[]} */ ([]);
    stamp = 0.0;  // a hash of them, or 0 if there are none
    extent = 0.0;  // how far they reach from the start of the first
    grid = new Grid();
    indexedFor = 0.0;  // the usual radius when `grid` was filled, or 0
}

class Builder {
    stage = 0;
    pieces = 0;  // how many pieces of work have been done
    item = 0;  // the end, wall or vertex that the present stage has got to
    stride = 0;  // the step from one end to the next, in the present pass
    ends = /** @type {number[]} */ ([]);  // the vertex at each end of each wall
    endCount = 0;  // how many vertices there were once all the ends were in
    vertex = 0;  // where the last piece of work left off
}

class Edge {
    startX = 0.0;
    startY = 0.0;
    endX = 0.0;
    endY = 0.0;
    vertex = 0;  // the number of the vertex at its start
    width = 0.0;  // of the widest agent that can cross it: its length, or 0 for a wall
    twin = 0;
    after = 0;  // the next edge round its triangle
    face = 0;  // the edge that stands for its triangle, or NONE outside the mesh
}

class Vertex {
    placeX = 0.0;
    placeY = 0.0;
    spoke = 0;  // an edge that starts there
}

class Mesh {
    edgeCount = 0;
    edges = /** @type {Edge[]} */ ([]);
    vertexCount = 0;
    vertices = /** @type {Vertex[]} */ ([]);
    uncheckedCount = 0;
    unchecked = /** @type {number[]} */ ([]);  // a stack of the edges that may need a flip
    work = 0.0;  // counts the triangles that anything has visited, so that a step can stop in time
}

/** All that a search depends on, beside the mesh. */
class Query {
    goalX = 0.0;
    goalY = 0.0;
    face = 0;  // that holds the goal
    focusX = 0.0;  // the place that the heuristic steers towards: that of the first agent to ask
    focusY = 0.0;
    width = 0.0;  // of the agent, or 0 if there is no search
    rounds = 0;  // how far it has got
}

/** The way to an edge: to its last bend, and from there straight on between two corners. */
class Cone {
    bendX = 0.0;
    bendY = 0.0;
    cost = 0.0;  // the length as far as `bend`
    leftX = 0.0;
    leftY = 0.0;
    rightX = 0.0;
    rightY = 0.0;
}

/** What the search knows of entering a triangle by one edge. */
class Label {
    wave = 0.0;  // the wave that wrote this label; an int would overflow
    isClosed = false;  // no shorter way will come
    key = 0.0;  // the least length of a way through it to the focus
    back = 0;  // the edge before it, or NONE
    source = 0;  // the first edge of its way
    cone = new Cone();
}

class Heap {
    size = 0;
    keys = /** @type {number[]} */ ([]);
    items = /** @type {number[]} */ ([]);
}

class Search {
    query = new Query();
    labels = /** @type {Label[]} */ ([]);  // for each edge
    frontier = new Heap();
    barriers = new Heap();  // the edges that it could not cross, by their distance from the goal
    firstWave = 0.0;  // labels of earlier waves are left over from other searches
    wave = 0.0;
    widestShut = 0.0;  // so far, the search would have gone the same for any width between these two
    narrowestOpen = 0.0;
    cone = new Cone();  // of the way that it is trying
}

/** One side of the funnel. Its bearings are not wrapped at 180 degrees, so the way may bend back. */
class Side {
    sign = 0.0;  // 1 for the left side, which closes in as bearings grow, and -1 for the right
    lastX = 0.0;  // its latest vertex
    lastY = 0.0;
    bearing = 0.0;  // from the agent to that vertex, in radians
    limit = 0.0;  // the bearing that just clears all its vertices
    corner = 0.0;  // the bearing of the vertex that sets the limit
    distance = 0.0;  // from the agent to that corner
    run = 0.0;  // the distance from the agent to where its way bends round that corner
}

class Funnel {
    placeX = 0.0;  // of the agent
    placeY = 0.0;
    left = new Side();
    right = new Side();
    aimX = 0.0;  // the point to head for, once the funnel has closed
    aimY = 0.0;
    run = 0.0;  // the distance to the first bend
}

/** It has two meshes, so that routes can go on in the old one while the new one is being built. */
class Planner {
    plugs = new Walls();  // what stands in for the agents that plug a way
    walls = new Walls();  // a copy of the walls and the plugs, from which the latest mesh is built
    builder = new Builder();
    oneMesh = new Mesh();
    otherMesh = new Mesh();
    usesOther = false;
    stamp = 0.0;  // of the walls of the mesh in use, or 0 if there is none
    uses = 0;  // steps since that one was built
    isServed = false;  // in the last step, no route was left waiting
    search = new Search();
    funnel = new Funnel();
    count = 0;  // of the agents that have goals in this step
    routes = /** @type {Route[]} */ ([]);  // of those agents
    nextLook = 0;  // the route that last had its turn to be refreshed
    nextSearch = 0;  // and the one that last had its turn to search
}

/** The latest path that the game asked for. Its own search leaves the agents' undisturbed. */
class Tracer {
    count = 0;
    points = /** @type {number[]} */ ([]);  // the x and the y of each in turn
    length = 0.0;
    reaches = false;
    search = new Search();
}

class Neighbours {
    usual = 0.0;  // the agents' root mean square radius
    farExtra = 0.0;  // one that does not yield is seen from further off, and the more so by larger agents
    grid = new Grid();
    excess = 0;  // sightings so far beyond THRONG each; above MOST_EXCESS, the next two are up to date
    isPiled = /** @type {boolean[]} */ ([]);  // for each agent
    loose = new Grid();  // those that are not
}

class Tiles {
    columns = 0;
    rows = 0;
    isFloor = /** @type {boolean[]} */ ([]);  // row by row
}

/** An agent or a wall in sight. */
class Thing {
    towardsX = 0.0;  // a unit vector
    towardsY = 0.0;
    gap = 0.0;
    slot = 0;  // the other's, or WALL
    limit = 0.0;  // the speed at which it may be approached
    startX = 0.0;  // a wall's ends, relative to the one who looks
    startY = 0.0;
    endX = 0.0;
    endY = 0.0;
    isCovered = false;  // the wall is on or behind the tangent of a visible one
    isVisible = false;
}

/** All that a crowd keeps between steps, apart from its agents. */
class World {
    count = 0;  // of the agents in this step
    squares = 0.0;  // the sum of their squared radii
    largest = 0.0;  // the radius of the largest that yields
    agents = /** @type {Mind[]} */ ([]);
    routes = /** @type {Route[]} */ ([]);  // of each
    parts = /** @type {number[]} */ ([]);  // that each one's step is split into
    moving = /** @type {Mind[]} */ ([]);  // those that have a part left
    planner = new Planner();
    tracer = new Tracer();
    neighbours = new Neighbours();
    walls = new Walls();
    tiles = new Tiles();
    seen = /** @type {Thing[]} */ ([]);  // by the agent that is deciding
}

/** How far a crowd has got with the work that it spreads over steps. */
class Progress {
    stamp = 0.0;
    indexedFor = 0.0;
    isServed = false;
    uses = 0;
    pieces = 0;
    query = new Query();
    nextLook = 0;
    nextSearch = 0;
}

/** @type {(agent: any) => Mind} */
function mindOf(agent) {
    if (!agent.mind) throw new TypeError("each agent and target must be made by new Agent(); a point is a goal");
    return agent.mind;
}

/** @type {(agent: any) => Route} */
const routeOf = (agent) => agent.route;

/** @type {(point: any) => ArrayLike<number>} */
function pointOf(point) {
    const pair = point?.length === 2 ? point : [point?.x, point?.y];
    if (typeof pair[0] === "number" && typeof pair[1] === "number") return pair;
    throw new TypeError(`a point must be [x, y] or { x, y }, not ${JSON.stringify(point)}`);
}

/** @type {(wall: any) => number[]} */
function endsOf(wall) {
    const parts = wall?.[Symbol.iterator] ? [...wall] : [];
    if (parts.length === 4 && parts.every((part) => typeof part === "number")) return parts;
    if (parts.length === 2 && typeof parts[0] === "object") return parts.flatMap((end) => Array.from(pointOf(end)));
    throw new TypeError(`a wall must be [x0, y0, x1, y1] or two points, not ${JSON.stringify(wall)}`);
}

/** @type {(value: any, change: (item: any) => any) => any} */
function copied(value, change) {
    if (typeof value !== "object" || value === null) return change(value);
    if (Array.isArray(value)) return value.map((item) => copied(item, change));
    return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, copied(item, change)]));
}

// JSON has no form for these numbers, so they are saved as text.
const ODD_NUMBERS = ["-0", "NaN", "Infinity", "-Infinity"];
/** @type {(value: any) => any} */
const plain = (value) => copied(value, (item) => ODD_NUMBERS.find((odd) => Object.is(Number(odd), item)) ?? item);
/** @type {(value: any) => any} */
const revived = (value) => copied(value, (item) => (ODD_NUMBERS.includes(item) ? Number(item) : item));

/** @type {<Item>(array: Item[], count: number, make: () => Item) => boolean} */
function reserve(array, count, make) {
    while (array.length < count) array.push(make());
    return true;
}

/**
 * The evolved network. Its answer is a push along and across `towards`.
 * @type {(me: Mind, ...numbers: number[]) => void}
 */
const addPush = (me, towardsX, towardsY, i0, i1, i2, i3, i4, i5, i6, i7, i8, i9, i10, i11, i12, i13, i14, i15) => {
    let x;
    x = 1.6939924 * i0 - 0.077490464 * i1 - 0.7218131 * i2 + 0.46378836 * i3 + 0.9894507 * i4 - 1.9529167 * i5
        - 2.5821908 * i6 - 0.18004845 * i7 + 2.0252895 * i8 - 1.3940597 * i9 + 0.316177 * i10 + 1.139155 * i11
        + 0.8270658 * i12 + 1.3853347 * i13 + 0.19425827 * i14 + 0.2012628 * i15 + 4.0910788;
    const h1_0 = x / (1 + Math.abs(x));
    x = 1.7460451 * i0 - 3.2422564 * i1 + 1.1691543 * i2 - 1.1738524 * i3 + 1.3539238 * i4 + 0.116961576 * i5
        - 3.2454875 * i6 + 1.2893267 * i7 + 0.67381686 * i8 - 0.47627512 * i9 - 3.6995609 * i10
        + 0.8288286 * i11 + 0.34216043 * i12 + 0.22770463 * i13 - 0.7784037 * i14 - 0.15726012 * i15 + 4.439891;
    const h1_1 = x / (1 + Math.abs(x));
    x = 0.05918889 * i0 - 0.4841299 * i1 + 1.2720581 * i2 - 0.15547357 * i3 - 2.621805 * i4 + 0.0909174 * i5
        + 0.32921708 * i6 - 1.7868372 * i7 + 0.7141559 * i8 + 0.38338858 * i9 + 1.7525406 * i10
        + 2.4073405 * i11 + 0.3448796 * i12 + 0.110462725 * i13 + 0.15902749 * i14 + 0.045783218 * i15
        + 1.5721394;
    const h1_2 = x / (1 + Math.abs(x));
    x = 0.82352203 * i0 - 1.7500582 * i1 + 1.7127348 * i2 - 0.7489176 * i3 + 1.1026769 * i4 + 1.3658258 * i5
        + 0.46568567 * i6 - 0.5092533 * i7 - 0.633575 * i8 - 1.6476511 * i9 - 1.821187 * i10 + 1.5191594 * i11
        - 0.059308138 * i12 - 2.0552762 * i13 - 1.9941047 * i14 - 0.12820415 * i15 - 1.3141084;
    const h1_3 = x / (1 + Math.abs(x));
    x = - 0.85587263 * i0 + 0.14752679 * i1 + 1.4522432 * i2 - 2.4128592 * i3 + 0.2702534 * i4 + 1.5986806 * i5
        + 1.4376751 * i6 + 1.6307281 * i7 + 0.72903 * i8 - 0.72958326 * i9 - 1.7456055 * i10 - 1.8584415 * i11
        + 0.3899212 * i12 + 1.9599277 * i13 + 0.94753206 * i14 + 0.6563253 * i15 + 0.9222916;
    const h1_4 = x / (1 + Math.abs(x));
    x = 0.5226364 * i0 - 1.0288814 * i1 + 0.59033585 * i2 + 1.5455885 * i3 - 0.21229143 * i4 - 0.51661134 * i5
        + 0.44869527 * i6 + 0.03792974 * i7 + 0.4835753 * i8 + 0.042028755 * i9 - 0.64367074 * i10
        + 0.5238512 * i11 - 2.3855793 * i12 + 0.8196284 * i13 + 1.1168388 * i14 + 0.5529052 * i15 - 1.1218638;
    const h1_5 = x / (1 + Math.abs(x));
    x = - 0.20002078 * i0 + 2.157142 * i1 + 0.34791204 * i2 + 2.303244 * i3 - 0.101792775 * i4 - 0.98479325 * i5
        + 0.2795278 * i6 + 0.16458458 * i7 - 0.11772637 * i8 - 0.6621212 * i9 + 0.22680838 * i10
        - 0.21663785 * i11 + 0.9637055 * i12 - 0.24619709 * i13 + 1.8077828 * i14 - 0.13015907 * i15
        + 1.1297636;
    const h1_6 = x / (1 + Math.abs(x));
    x = 0.5359222 * i0 + 1.8697315 * i1 - 0.51975113 * i2 - 0.7377649 * i3 + 0.16130039 * i4 - 2.1275823 * i5
        + 1.3572917 * i6 + 0.7934976 * i7 - 1.1171267 * i8 + 0.057810772 * i9 + 0.16254121 * i10
        + 1.168989 * i11 - 0.2775956 * i12 - 0.05248905 * i13 - 1.2516333 * i14 - 0.94176006 * i15 - 2.317113;
    const h1_7 = x / (1 + Math.abs(x));
    x = 0.18639874 * i0 - 1.0965592 * i1 - 0.09213889 * i2 + 2.9779105 * i3 - 0.36716664 * i4 + 0.8890366 * i5
        - 0.4486483 * i6 - 0.51228404 * i7 + 0.12146513 * i8 - 1.4554538 * i9 - 0.57188797 * i10
        - 1.8960171 * i11 + 1.1524123 * i12 + 1.840763 * i13 + 0.60210395 * i14 - 0.5070734 * i15 + 0.7410781;
    const h1_8 = x / (1 + Math.abs(x));
    x = - 0.03231023 * i0 - 1.9074129 * i1 + 0.42041773 * i2 + 0.16606219 * i3 + 1.0821608 * i4
        - 0.32841536 * i5 + 1.4863514 * i6 + 1.8458365 * i7 - 1.0513228 * i8 - 2.0854585 * i9 - 1.4107487 * i10
        + 3.2656004 * i11 + 0.6857794 * i12 + 0.089781225 * i13 - 1.7462689 * i14 + 0.64670485 * i15
        - 0.8055367;
    const h1_9 = x / (1 + Math.abs(x));
    x = - 0.017678265 * i0 - 2.7150912 * i1 - 1.7389283 * i2 + 1.446432 * i3 + 1.6065882 * i4 - 2.5550623 * i5
        - 0.56970966 * i6 + 0.5446605 * i7 + 0.094719835 * i8 + 0.27177775 * i9 - 2.2002954 * i10
        - 0.8407627 * i11 - 1.4156744 * i12 + 1.5582086 * i13 - 1.1175283 * i14 + 0.17841797 * i15 + 0.27400267;
    const h1_10 = x / (1 + Math.abs(x));
    x = - 0.7158712 * i0 + 1.8739396 * i1 - 1.7423494 * i2 - 1.3830802 * i3 + 0.39164358 * i4 - 2.71864 * i5
        - 0.9811517 * i6 + 1.0135269 * i7 + 0.4629707 * i8 + 0.96526974 * i9 + 2.0760725 * i10 + 1.6728135 * i11
        - 0.5817151 * i12 + 1.1403041 * i13 - 0.153117 * i14 + 0.17695938 * i15 + 1.1633877;
    const h1_11 = x / (1 + Math.abs(x));
    x = - 0.3242014 * h1_0 + 2.9731402 * h1_1 + 0.07470697 * h1_2 + 0.46178955 * h1_3 - 0.56038356 * h1_4
        + 0.5332506 * h1_5 - 1.7455884 * h1_6 - 0.14611837 * h1_7 + 0.34120688 * h1_8 + 0.092442796 * h1_9
        + 1.0388397 * h1_10 - 0.5763873 * h1_11 - 2.4702017;
    const along = x;
    x = 2.7097197 * h1_0 - 0.73394746 * h1_1 + 0.6536107 * h1_2 + 1.0438136 * h1_3 - 1.013228 * h1_4
        - 0.24509239 * h1_5 - 0.8145091 * h1_6 + 0.12322854 * h1_7 + 0.31036457 * h1_8 + 1.6127211 * h1_9
        - 0.6808837 * h1_10 + 0.85916895 * h1_11 - 1.0641513;
    const across = x;
    me.pushesX += along * towardsX - across * towardsY;
    me.pushesY += along * towardsY + across * towardsX;
};

// ---- Points and vectors as complex numbers, x + yj. Multiplying by 1j turns one by 90 degrees to the right ----

/** @type {(aX: number, aY: number, limit: number) => boolean} */
function isShorter(aX, aY, limit) {
    return aX * aX + aY * aY < limit * limit;
}

/** @type {(aX: number, aY: number, limit: number) => [number, number]} */
function shorten(aX, aY, limit) {
    if (aX * aX + aY * aY <= limit * limit) return [aX, aY];
    const factor = limit / sqrt(aX * aX + aY * aY);
    return [aX * factor, aY * factor];
}

/**
 * Returns `a` scaled to length 1, or 0 if it is 0.
 * @type {(aX: number, aY: number) => [number, number]}
 */
function unit(aX, aY) {
    const factor = 1 / max(sqrt(aX * aX + aY * aY), 1e-30);
    return [aX * factor, aY * factor];
}

/** @type {(aX: number, aY: number, bX: number, bY: number) => number} */
function dot(aX, aY, bX, bY) {
    return aX * bX + aY * bY;
}

/**
 * Returns `a` turned to the right by `angle` radians.
 * @type {(aX: number, aY: number, angle: number) => [number, number]}
 */
function turned(aX, aY, angle) {
    const along = cos(angle);
    const across = sin(angle);
    return [aX * along - aY * across, aX * across + aY * along];
}

/** @type {(aX: number, aY: number) => number} */
function length(aX, aY) {
    return sqrt(aX * aX + aY * aY);
}

// ---- Trips: where an agent is going, and the velocity that its route asks for ----

/** @type {(me: Mind) => void} */
function restartWaiting(me) {
    me.movedX = 0.0;
    me.movedY = 0.0;
    me.lead = 0.0;
    me.waited = 0.0;
}

/**
 * Forgets the last trip, and the seniority that came with it.
 * @type {(me: Mind) => void}
 */
function beginTrip(me) {
    restartWaiting(me);
    me.age = 0.0;
    me.insisting = 0.0;
    me.settled = 0.0;
    me.circled = 0.0;
    me.heap = 0.0;
}

/**
 * Returns the speed to prefer if it is to stop at its goal.
 * @type {(me: Mind) => number}
 */
function arrivalSpeed(me) {
    if (me.left < HOME * me.radius) return 0.0;
    return me.topSpeed * min(me.left / (EASE * me.radius), 1.0);
}

// ---- A spatial hash of discs, so that finding those near a point costs the same in a world of any size ----

/** @type {(grid: Grid, links: number) => boolean} */
function makeRoom(grid, links) {
    if (!reserve(grid.numbers, links, () => 0) || !reserve(grid.onward, links, () => 0)) return false;
    grid.room = links;
    return true;
}

/**
 * Empties the grid, and makes room for `discs` discs that cover about `links` cells between them.
 * @type {(grid: Grid, side: number, margin: number, discs: number, links: number) => boolean}
 */
function clearGrid(grid, side, margin, discs, links) {
    let size = 4;
    while (size < 3 * links) {
        size *= 2;
    }
    if (!(reserve(grid.xs, discs, () => 0.0) && reserve(grid.ys, discs, () => 0.0)
            && reserve(grid.radii, discs, () => 0.0))) {
        return false;
    }
    if (!(reserve(grid.heads, size, () => 0) && reserve(grid.lastMet, discs + 1, () => 0.0)
            && reserve(grid.found, discs, () => 0))) {
        return false;
    }
    grid.scale = 1 / side;
    grid.margin = margin;
    grid.size = size;
    grid.stride = trunc(GOLDEN_SHARE * size);
    grid.used = 0;
    const heads = grid.heads;
    for (let key = 0; key < size; key++) {
        heads[key] = -1;
    }
    return grid.room >= size || makeRoom(grid, size);
}

/** @type {(grid: Grid, number: number, middleX: number, middleY: number, radius: number) => void} */
function setDisc(grid, number, middleX, middleY, radius) {
    grid.xs[number] = middleX;
    grid.ys[number] = middleY;
    grid.radii[number] = radius;
}

/**
 * Lets a disc be found in the cells within `radius` of `middle`, which may cover only a part of it.
 * @type {(grid: Grid, number: number, middleX: number, middleY: number, radius: number) => boolean}
 */
function linkDisc(grid, number, middleX, middleY, radius) {
    const size = grid.size;
    const scale = grid.scale;
    let cornerX = middleX * scale, cornerY = middleY * scale;
    let columns = 1;
    let cells = 1;
    if (radius > grid.margin) {
        const reach = (radius - grid.margin) * scale;
        cornerX = cornerX - reach;
        cornerY = cornerY - reach;
        columns = trunc(cornerX - floor(cornerX) + 2 * reach) + 1;
        cells = columns * (trunc(cornerY - floor(cornerY) + 2 * reach) + 1);
    }
    const first = grid.used;
    grid.used = first + cells;
    if (first + cells > grid.room && !makeRoom(grid, 2 * grid.used)) return false;
    let key = trunc(((floor(cornerX) + (floor(cornerY) % size + size) % size * grid.stride) % size + size) % size);
    let rowEnd = key + columns;
    for (let link = first, end = first + cells; link < end; link++) {
        const chain = (key % size + size) % size;
        grid.numbers[link] = number;
        grid.onward[link] = grid.heads[chain];
        grid.heads[chain] = link;
        key += 1;
        if (key === rowEnd) {
            key += grid.stride - columns;
            rowEnd += grid.stride;
        }
    }
    return true;
}

/**
 * Fills `found` with up to `most` of the discs that overlap this one, but `skipped`. Returns how many.
 * @type {(grid: Grid, middleX: number, middleY: number, radius: number, skipped: number, most: number) =>
 *     number}
 */
function findDiscs(grid, middleX, middleY, radius, skipped, most) {
    const size = grid.size;
    const scale = grid.scale;
    const heads = grid.heads;
    const reach = max(radius + grid.margin, 0.0) * scale;
    const cornerX = middleX * scale - reach, cornerY = middleY * scale - reach;
    let key = trunc(((floor(cornerX) + (floor(cornerY) % size + size) % size * grid.stride) % size + size) % size);
    if (reach === 0 && heads[key] < 0) return 0;
    const columns = trunc(cornerX - floor(cornerX) + 2 * reach) + 1;
    const cells = columns * (trunc(cornerY - floor(cornerY) + 2 * reach) + 1);
    let rowEnd = key + columns;
    const search = grid.searches + 1;
    grid.searches = search;
    // Interpreters read a variable faster than a field.
    const numbers = grid.numbers;
    const onward = grid.onward;
    const xs = grid.xs;
    const ys = grid.ys;
    const radii = grid.radii;
    const lastMet = grid.lastMet;
    const found = grid.found;
    lastMet[skipped] = search;
    let count = 0;
    for (let cell = 0; cell < cells; cell++) {  // LuaJIT would be slower with a loop for the rows too
        let link = heads[(key % size + size) % size];
        while (link >= 0 && count < most) {
            const number = numbers[link];
            link = onward[link];
            if (lastMet[number] !== search) {
                lastMet[number] = search;
                const dx = xs[number] - middleX;
                const dy = ys[number] - middleY;
                const contact = radii[number] + radius;
                found[count] = number;  // outside the `if`, so that C needs no unpredictable branch
                if (dx * dx + dy * dy < contact * contact) {
                    count += 1;
                }
            }
        }
        key += 1;
        if (key === rowEnd) {
            key += grid.stride - columns;
            rowEnd += grid.stride;
        }
    }
    return count;
}

// ---- A mesh of triangles that covers the plane, with the walls among its edges ----

/** @type {(mesh: Mesh, placeX: number, placeY: number) => number} */
function addVertex(mesh, placeX, placeY) {
    mesh.vertices[mesh.vertexCount].placeX = placeX;
    mesh.vertices[mesh.vertexCount].placeY = placeY;
    mesh.vertexCount += 1;
    return mesh.vertexCount - 1;
}

/**
 * Lays an edge and its twin between two vertices.
 * @type {(mesh: Mesh, number: number, start: number, end: number) => void}
 */
function setEnds(mesh, number, start, end) {
    const edge = mesh.edges[number];
    const twin = mesh.edges[edge.twin];
    edge.vertex = start;
    twin.vertex = end;
    edge.startX = mesh.vertices[start].placeX;
    edge.startY = mesh.vertices[start].placeY;
    edge.endX = mesh.vertices[end].placeX;
    edge.endY = mesh.vertices[end].placeY;
    twin.startX = edge.endX;
    twin.startY = edge.endY;
    twin.endX = edge.startX;
    twin.endY = edge.startY;
    edge.width = sqrt((edge.endX - edge.startX) * (edge.endX - edge.startX)
            + (edge.endY - edge.startY) * (edge.endY - edge.startY));
    twin.width = edge.width;
}

/**
 * Adds an edge and its twin, and returns the edge's number. The twin's number is 1 more.
 * @type {(mesh: Mesh, start: number, end: number) => number}
 */
function addEdge(mesh, start, end) {
    const number = mesh.edgeCount;
    mesh.edgeCount += 2;
    mesh.edges[number].twin = number + 1;
    mesh.edges[number + 1].twin = number;
    setEnds(mesh, number, start, end);
    return number;
}

/** @type {(mesh: Mesh, number: number) => void} */
function makeWall(mesh, number) {
    const edge = mesh.edges[number];
    edge.width = 0.0;
    mesh.edges[edge.twin].width = 0.0;
}

/**
 * Links three edges into a triangle, and notes that the first may now need a flip.
 * @type {(mesh: Mesh, first: number, second: number, third: number) => void}
 */
function makeTriangle(mesh, first, second, third) {
    mesh.work += 1;
    mesh.edges[first].after = second;
    mesh.edges[second].after = third;
    mesh.edges[third].after = first;
    let number = first;
    for (let side = 0; side < 3; side++) {
        const edge = mesh.edges[number];
        edge.face = first;
        mesh.vertices[edge.vertex].spoke = number;
        number = edge.after;
    }
    mesh.unchecked[mesh.uncheckedCount] = first;
    mesh.uncheckedCount += 1;
}

/**
 * Returns the edge by which a line leaves a triangle, or NONE if it ends there or leaves the mesh.
 * @type {(mesh: Mesh, face: number, startX: number, startY: number, endX: number, endY: number) => number}
 */
function exitOf(mesh, face, startX, startY, endX, endY) {
    mesh.work += 1;
    let found = NONE;
    let number = face;
    for (let side = 0; side < 3; side++) {
        const edge = mesh.edges[number];
        if ((edge.endX - edge.startX) * (endY - edge.startY) - (edge.endY - edge.startY) * (endX - edge.startX) < 0
                && mesh.edges[edge.twin].face !== NONE) {
            if ((endX - startX) * (edge.startY - startY) - (endY - startY) * (edge.startX - startX) <= 0
                    && (endX - startX) * (edge.endY - startY) - (endY - startY) * (edge.endX - startX) > 0) {
                return number;
            }
            found = number;  // a fallback, in case the line misses the triangle
        }
        number = edge.after;
    }
    return found;
}

/** @type {(mesh: Mesh, edge: number) => number} */
function faceAcross(mesh, edge) {
    return mesh.edges[mesh.edges[edge].twin].face;
}

/**
 * Returns the face that holds `point`, by walking there in a straight line from the edge `near`.
 * @type {(mesh: Mesh, near: number, pointX: number, pointY: number) => number}
 */
function locate(mesh, near, pointX, pointY) {
    const edge = mesh.edges[near];
    let face = edge.face;
    const startX = (edge.startX + edge.endX + mesh.edges[edge.after].endX) * (1.0 / 3);
    const startY = (edge.startY + edge.endY + mesh.edges[edge.after].endY) * (1.0 / 3);
    for (let triangle = 0, end = 2 * mesh.vertexCount; triangle < end; triangle++) {
        const crossed = exitOf(mesh, face, startX, startY, pointX, pointY);
        if (crossed === NONE) break;
        face = faceAcross(mesh, crossed);
    }
    return face;
}

/**
 * Adds a vertex inside a triangle. Its edges to the corners are the result, result + 2 and result + 4.
 * @type {(mesh: Mesh, first: number, placeX: number, placeY: number) => number}
 */
function splitTriangle(mesh, first, placeX, placeY) {
    const second = mesh.edges[first].after;
    const third = mesh.edges[second].after;
    const vertex = addVertex(mesh, placeX, placeY);
    const toFirst = addEdge(mesh, vertex, mesh.edges[first].vertex);
    const toSecond = addEdge(mesh, vertex, mesh.edges[second].vertex);
    const toThird = addEdge(mesh, vertex, mesh.edges[third].vertex);
    makeTriangle(mesh, first, toSecond + 1, toFirst);
    makeTriangle(mesh, second, toThird + 1, toSecond);
    makeTriangle(mesh, third, toFirst + 1, toThird);
    return toFirst;
}

/**
 * Makes an edge the other diagonal of the two triangles beside it.
 * @type {(mesh: Mesh, number: number) => void}
 */
function flip(mesh, number) {
    const twin = mesh.edges[number].twin;
    const nearSecond = mesh.edges[number].after;
    const nearThird = mesh.edges[nearSecond].after;
    const farSecond = mesh.edges[twin].after;
    const farThird = mesh.edges[farSecond].after;
    setEnds(mesh, number, mesh.edges[farThird].vertex, mesh.edges[nearThird].vertex);
    makeTriangle(mesh, farSecond, number, nearThird);
    makeTriangle(mesh, farThird, nearSecond, twin);
}

/**
 * Adds a vertex on an edge. Returns the new edge from there to the triangle's opposite corner.
 * @type {(mesh: Mesh, number: number, placeX: number, placeY: number) => number}
 */
function splitEdge(mesh, number, placeX, placeY) {
    const spoke = splitTriangle(mesh, number, placeX, placeY);
    if (mesh.edges[number].width === 0) {
        makeWall(mesh, spoke);
        makeWall(mesh, spoke + 2);
    }
    flip(mesh, number);  // one of the three new triangles is flat, and this removes it
    return spoke + 4;
}

/**
 * Returns where an edge comes nearest to `point`, from 0 at its start to 1 at its end.
 * @type {(edge: Edge, pointX: number, pointY: number) => number}
 */
function shareAlong(edge, pointX, pointY) {
    const share = ((edge.endX - edge.startX) * (pointX - edge.startX)
            + (edge.endY - edge.startY) * (pointY - edge.startY))
            / max((edge.endX - edge.startX) * (edge.endX - edge.startX)
            + (edge.endY - edge.startY) * (edge.endY - edge.startY), 1e-300);
    return min(max(share, 0.0), 1.0);
}

/**
 * Whether an edge is not a wall, and the two angles opposite it add up to more than 180 degrees.
 * @type {(mesh: Mesh, number: number) => boolean}
 */
function needsFlip(mesh, number) {
    const edge = mesh.edges[number];
    if (edge.width === 0) return false;
    const nearX = mesh.edges[edge.after].endX, nearY = mesh.edges[edge.after].endY;
    const farX = mesh.edges[mesh.edges[edge.twin].after].endX;
    const farY = mesh.edges[mesh.edges[edge.twin].after].endY;
    const nearSine = (edge.startX - nearX) * (edge.endY - nearY) - (edge.startY - nearY) * (edge.endX - nearX);
    const nearCosine = (edge.startX - nearX) * (edge.endX - nearX) + (edge.startY - nearY) * (edge.endY - nearY);
    const farSine = (edge.endX - farX) * (edge.startY - farY) - (edge.endY - farY) * (edge.startX - farX);
    const farCosine = (edge.endX - farX) * (edge.startX - farX) + (edge.endY - farY) * (edge.startY - farY);
    const scale = (abs(nearSine) + abs(nearCosine)) * (abs(farSine) + abs(farCosine));
    return nearSine * farCosine + nearCosine * farSine < -FLIP_MARGIN * scale;
}

/**
 * Flips edges until the mesh is a constrained Delaunay triangulation again.
 * @type {(mesh: Mesh) => void}
 */
function restoreDelaunay(mesh) {
    // bounded, so that rounding cannot make it loop for ever
    for (let check = 0, end = mesh.edgeCount; check < end; check++) {
        if (mesh.uncheckedCount === 0) break;
        mesh.uncheckedCount -= 1;
        mesh.work += 1;
        if (needsFlip(mesh, mesh.unchecked[mesh.uncheckedCount])) {
            flip(mesh, mesh.unchecked[mesh.uncheckedCount]);
        }
    }
    mesh.uncheckedCount = 0;
}

// ---- A binary heap of numbered items, with the least key first ----

/** @type {(heap: Heap, most: number) => boolean} */
function reserveHeap(heap, most) {
    return reserve(heap.keys, most, () => 0.0) && reserve(heap.items, most, () => 0);
}

/** @type {(heap: Heap) => number} */
function heapPop(heap) {
    const keys = heap.keys;
    const items = heap.items;
    const first = items[0];
    heap.size -= 1;
    const last = heap.size;
    let slot = 0;
    while (2 * slot + 1 < last) {
        let child = 2 * slot + 1;
        if (keys[child + 1] < keys[child]) {
            child += 1;
        }
        if (keys[last] <= keys[child]) break;
        keys[slot] = keys[child];
        items[slot] = items[child];
        slot = child;
    }
    keys[slot] = keys[last];
    items[slot] = items[last];
    return first;
}

/** @type {(heap: Heap, item: number, key: number) => void} */
function heapPush(heap, item, key) {
    const keys = heap.keys;
    const items = heap.items;
    let slot = heap.size;
    heap.size += 1;
    while (slot > 0) {
        const parent = trunc((slot - 1) * 0.5);
        if (keys[parent] <= key) break;
        keys[slot] = keys[parent];
        items[slot] = items[parent];
        slot = parent;
    }
    keys[slot] = key;
    items[slot] = item;
}

// ---- The funnel algorithm: finds the first corner on the shortest way through some edges, and aims past it ----

/** @type {(side: Side, sign: number, vertexX: number, vertexY: number, bearing: number) => void} */
function openSide(side, sign, vertexX, vertexY, bearing) {
    side.sign = sign;
    side.lastX = vertexX;
    side.lastY = vertexY;
    side.bearing = bearing;
    side.limit = -sign * Infinity;
}

/** @type {(funnel: Funnel, placeX: number, placeY: number, first: Edge) => void} */
function openFunnel(funnel, placeX, placeY, first) {
    funnel.placeX = placeX;
    funnel.placeY = placeY;
    const bearing = atan2(first.startY - placeY, first.startX - placeX);
    openSide(funnel.left, 1.0, first.startX, first.startY, bearing);
    openSide(funnel.right, -1.0, first.endX, first.endY,
            bearing + abs(atan2((first.startX - placeX) * (first.endY - placeY)
            - (first.startY - placeY) * (first.endX - placeX),
            (first.startX - placeX) * (first.endX - placeX) + (first.startY - placeY) * (first.endY - placeY))));
}

/** @type {(funnel: Funnel, side: Side) => void} */
function aimPast(funnel, side) {
    const newX = funnel.placeX + cos(side.limit) * side.distance;
    funnel.aimY = funnel.placeY + sin(side.limit) * side.distance;
    funnel.aimX = newX;
    funnel.run = side.run;
}

/**
 * Adds a vertex to one side, to be passed with some `clearance`. Returns whether the funnel closes.
 * @type {(funnel: Funnel, side: Side, other: Side, vertexX: number, vertexY: number, clearance: number) =>
 *     boolean}
 */
function narrow(funnel, side, other, vertexX, vertexY, clearance) {
    side.bearing += atan2((side.lastX - funnel.placeX) * (vertexY - funnel.placeY)
            - (side.lastY - funnel.placeY) * (vertexX - funnel.placeX),
            (side.lastX - funnel.placeX) * (vertexX - funnel.placeX)
            + (side.lastY - funnel.placeY) * (vertexY - funnel.placeY));
    side.lastX = vertexX;
    side.lastY = vertexY;
    const distance = sqrt((vertexX - funnel.placeX) * (vertexX - funnel.placeX)
            + (vertexY - funnel.placeY) * (vertexY - funnel.placeY));
    const limit = side.bearing + side.sign * asin(distance > clearance ? clearance / distance : 1.0);
    if (side.sign * (limit - side.limit) <= 0) return false;
    side.limit = limit;
    side.corner = side.bearing;
    side.distance = distance;
    side.run = sqrt(max(distance * distance - clearance * clearance, 0.0));
    if (side.sign * (limit - other.limit) <= 0) return false;
    if (distance < other.distance && side.sign * (side.corner - other.corner) < 0) {
        aimPast(funnel, side);  // it stands in front of the other side's corner
    } else {
        aimPast(funnel, other);
    }
    return true;
}

/**
 * Whether a side's corner blocks the line to `end`, a point beyond the last edge. If so, aims past it.
 *
 * Unless the way `goes_on` from there, an end in front of the corner needs no clearance from it.
 * @type {(funnel: Funnel, side: Side, endX: number, endY: number, goesOn: boolean) => boolean}
 */
function hides(funnel, side, endX, endY, goesOn) {
    const bearing = side.bearing + atan2((side.lastX - funnel.placeX) * (endY - funnel.placeY)
            - (side.lastY - funnel.placeY) * (endX - funnel.placeX),
            (side.lastX - funnel.placeX) * (endX - funnel.placeX)
            + (side.lastY - funnel.placeY) * (endY - funnel.placeY));
    const isInFront = sqrt((endX - funnel.placeX) * (endX - funnel.placeX)
            + (endY - funnel.placeY) * (endY - funnel.placeY)) <= side.distance
            && side.sign * (bearing - side.corner) >= 0;
    if ((isInFront && !goesOn) || side.sign * (bearing - side.limit) >= 0) return false;
    aimPast(funnel, side);
    return true;
}

/** @type {(placeX: number, placeY: number, aX: number, aY: number, bX: number, bY: number) => number} */
function turnBetween(placeX, placeY, aX, aY, bX, bY) {
    return atan2((aX - placeX) * (bY - placeY) - (aY - placeY) * (bX - placeX),
            (aX - placeX) * (bX - placeX) + (aY - placeY) * (bY - placeY));
}

// ---- What the rules know of an agent, and of the things that it sees ----

/** @type {(me: Mind, other: Mind) => boolean} */
function chases(me, other) {
    return me.target === other.slot + 1;
}

/**
 * Whether their goals overlap. If `other` does not yield, its present place counts as its goal.
 * @type {(me: Mind, other: Mind) => boolean}
 */
function shareAGoal(me, other) {
    if (chases(me, other)) return true;
    if (!me.hasGoal || (other.yields && !other.hasGoal)) return false;
    const apartX = me.goalX - (other.yields ? other.goalX : other.placeX);
    const apartY = me.goalY - (other.yields ? other.goalY : other.placeY);
    const contact = me.radius + other.radius;
    return apartX * apartX + apartY * apartY < contact * contact;
}

/**
 * Priority counts only between agents that yield.
 * @type {(me: Mind, other: Mind) => boolean}
 */
function outranks(me, other) {
    return me.priority > other.priority && me.yields && other.yields;
}

/**
 * Whether `other` leaves all the avoiding to `me`.
 * @type {(other: Mind, me: Mind) => boolean}
 */
function holdsCourse(other, me) {
    return !other.yields || other.priority > me.priority;
}

// ---- Sight: lists the agents near an agent, and then the nearest point of each wall ----

/**
 * Adds `other` to `seen` if it is in sight.
 * @type {(me: Mind, other: Mind, seen: Thing[]) => void}
 */
function seeAgent(me, other, seen) {
    const offsetX = other.placeX - me.placeX, offsetY = other.placeY - me.placeY;
    const distance = sqrt(offsetX * offsetX + offsetY * offsetY);
    const contact = me.radius + other.radius;
    if (distance >= contact * (other.yields ? 1 + SIGHT / 2 : 1 + FAR_SIGHT / 2)) return;
    const thing = seen[me.agentsSeen];
    me.agentsSeen += 1;
    thing.slot = other.slot;
    thing.gap = distance - contact;
    if (distance > 0) {
        const inverse = 1 / distance;
        thing.towardsX = offsetX * inverse;
        thing.towardsY = offsetY * inverse;
    } else {
        // Agents on one point get directions from their slots, so that they can all separate.
        const its = GOLDEN_ANGLE * other.slot;
        const mine = GOLDEN_ANGLE * me.slot;
        [thing.towardsX, thing.towardsY] = unit(cos(its) - cos(mine), sin(its) - sin(mine));
    }
}

/**
 * Returns how far along a segment, from 0 to 1, it comes nearest to the origin.
 * @type {(startX: number, startY: number, lineX: number, lineY: number) => number}
 */
function nearestShare(startX, startY, lineX, lineY) {
    const along = -(startX * lineX + startY * lineY);
    if (along <= 0) return 0.0;
    const squared = lineX * lineX + lineY * lineY;
    return along < squared ? along / squared : 1.0;
}

/**
 * Adds a segment to `seen`, if it comes within `reach` of the agent's centre.
 * @type {(me: Mind, startX: number, startY: number, endX: number, endY: number, reach: number, seen: Thing[])
 *     => void}
 */
function seeWall(me, startX, startY, endX, endY, reach, seen) {
    const lineX = endX - startX, lineY = endY - startY;
    const cornerX = startX - me.placeX, cornerY = startY - me.placeY;
    const share = nearestShare(cornerX, cornerY, lineX, lineY);
    const offsetX = cornerX + lineX * share, offsetY = cornerY + lineY * share;
    if (!(offsetX * offsetX + offsetY * offsetY < reach * reach)) return;
    const wall = seen[me.thingsSeen];
    me.thingsSeen += 1;
    wall.slot = WALL;
    wall.gap = sqrt(offsetX * offsetX + offsetY * offsetY) - me.radius;
    wall.startX = cornerX;
    wall.startY = cornerY;
    wall.endX = cornerX + lineX;
    wall.endY = cornerY + lineY;
    wall.isCovered = false;
    wall.isVisible = false;
    let wayX = offsetX, wayY = offsetY;
    if (offsetX === 0 && offsetY === 0) {  // right on the wall, either side will do
        const newX = lineX === 0 && lineY === 0 ? 1.0 : -lineY;
        wayY = lineX === 0 && lineY === 0 ? 0.0 : lineX;
        wayX = newX;
    }
    [wall.towardsX, wall.towardsY] = unit(wayX, wayY);
}

/**
 * Takes the nearest wall, drops those that are wholly behind its tangent, and repeats.
 *
 * So it makes no difference how a wall is cut into segments.
 * @type {(me: Mind, seen: Thing[]) => void}
 */
function findVisibleWalls(me, seen) {
    me.inWall = false;
    let uncovered = me.thingsSeen - me.agentsSeen;
    while (uncovered > 0) {
        let nearest = 0;
        let least = Infinity;
        for (let k = me.agentsSeen, end = me.thingsSeen; k < end; k++) {
            if (!seen[k].isCovered && seen[k].gap < least) {
                nearest = k;
                least = seen[k].gap;
            }
        }
        const front = seen[nearest];
        front.isVisible = true;
        me.inWall = me.inWall || least < -GRAZE * me.radius;
        const tangent = 0.999 * (least + me.radius);
        for (let j = me.agentsSeen, end = me.thingsSeen; j < end; j++) {
            const wall = seen[j];
            const depth = min(wall.startX * front.towardsX + wall.startY * front.towardsY,
                    wall.endX * front.towardsX + wall.endY * front.towardsY);
            if (!wall.isCovered && (wall.isVisible || depth > tangent)) {
                wall.isCovered = true;
                uncovered -= 1;
            }
        }
    }
}

// ---- Patience: when an agent that gets nowhere insists on its right of way, and when it gives up ----

/** @type {(me: Mind) => boolean} */
function isNearGoal(me) {
    return me.hasGoal && me.left < NEAR_GOAL * me.radius;
}

/** @type {(me: Mind) => boolean} */
function isStuck(me) {
    return me.waited > INSIST_AFTER || me.overdue > 0;
}

/**
 * Returns the strength of its own claim. Near its goal that is less, so as not to hold up travellers.
 * @type {(me: Mind) => number}
 */
function seniority(me) {
    if (isNearGoal(me) && !isStuck(me)) return SLIGHT * me.age;
    return max(me.age, me.overdue);
}

/**
 * In a lasting jam, those who are overdue insist, and go first in the order in which they came.
 *
 * Lost ground counts here, or large agents would be jostled to the edge of the jam and never get a turn.
 * @type {(me: Mind, moments: number, gain: number, dt: number) => void}
 */
function countDelay(me, moments, gain, dt) {
    me.delay += moments;
    me.ground += gain;
    if (me.overdue > 0) {
        me.delay = min(me.delay - gain / (FAIR_PACE * me.radius), MOST_DELAY);
        me.ground = 0.0;
    } else if (me.ground > BREAKTHROUGH * me.radius) {
        me.delay = 0.0;
        me.ground = 0.0;
    }
    if (me.delay < OVERDUE_AFTER || me.settled > 0) {
        me.overdue = 0.0;
        return;
    }
    if (me.claim > seniority(me)) {
        me.waited = 0.0;  // it is waiting its turn, so it has no reason to give up
    }
    me.overdue += dt;
    me.insisting = INSIST_FOR;
}

/**
 * Whether it is near a goal that nobody shares, yet further off than a nudge would leave it.
 * @type {(me: Mind) => boolean}
 */
function isShutOut(me) {
    return isNearGoal(me) && me.heap === 0 && me.left > EASE * me.radius;
}

/**
 * A blocked agent insists; if that fails, it backs off and loses seniority.
 * @type {(me: Mind, strideX: number, strideY: number, pace: number, dt: number) => void}
 */
function losePatience(me, strideX, strideY, pace, dt) {
    const moments = dt * pace / me.radius;
    const gain = (strideX * me.desiredX + strideY * me.desiredY) / pace;
    countDelay(me, moments, gain, dt);
    me.age += dt;
    me.movedX = me.movedX + strideX;
    me.movedY = me.movedY + strideY;
    me.waited += moments;
    // Lost ground is not counted, or each agent that gave way would soon insist in its turn, without end.
    me.lead = max(me.lead + gain, 0.0);
    const enough = (me.insisting > 0 ? BREAKTHROUGH : HEADWAY) * me.radius;
    if (me.lead > enough && !(me.movedX * me.movedX + me.movedY * me.movedY < enough * enough)) {
        restartWaiting(me);
    } else if (me.waited > GIVE_UP_AFTER) {
        restartWaiting(me);
        me.age = 0.0;
        me.overdue *= KEPT;
        me.insisting = 0.0;
        me.side = -me.side;
        me.backing = BACK_OFF_FOR;
        me.tries += 1;
    } else if (me.waited > (isShutOut(me) ? SHUT_OUT_AFTER : INSIST_AFTER)) {
        me.insisting = INSIST_FOR;
    }
}

// ---- The game's walls, given as segments or as tiles, and a grid in which to find those near a place ----

/** @type {(value: number) => boolean} */
function isSize(value) {
    return value > 1 / HUGE && value < HUGE;
}

/**
 * Adds a wall's end to `extent` and `stamp`. The stamp matches routes to walls, even after a save.
 * @type {(walls: Walls, endX: number, endY: number) => void}
 */
function noteEnd(walls, endX, endY) {
    const mixed = ((walls.stamp * 997 + (endX * PI % 1 + 1) % 1) % 1 + 1) % 1;
    walls.stamp = 1 + ((mixed * 997 + ((endY + 1) * PI % 1 + 1) % 1) % 1 + 1) % 1;
    const firstX = walls.segments[0].startX, firstY = walls.segments[0].startY;
    walls.extent = max(walls.extent, abs(endX - firstX) + abs(endY - firstY));
}

/** @type {(walls: Walls, startX: number, startY: number, endX: number, endY: number) => boolean} */
function addWall(walls, startX, startY, endX, endY) {
    if (!reserve(walls.segments, walls.count + 1, () => new Segment())) return false;
    if (abs(startX) + abs(startY) < HUGE && abs(endX) + abs(endY) < HUGE) {
        walls.segments[walls.count].startX = startX;
        walls.segments[walls.count].startY = startY;
        walls.segments[walls.count].endX = endX;
        walls.segments[walls.count].endY = endY;
        walls.count += 1;
        noteEnd(walls, startX, startY);
        noteEnd(walls, endX, endY);
    }
    return true;
}

/**
 * Cuts the walls into pieces no longer than a cell, and sorts those into `grid`, unless that is done.
 * @type {(walls: Walls, usual: number) => boolean}
 */
function indexWalls(walls, usual) {
    if (walls.indexedFor > usual / 2 && walls.indexedFor < 2 * usual) return true;
    let total = 0.0;
    for (let k = 0, end = walls.count; k < end; k++) {
        const wall = walls.segments[k];
        let lineX = wall.endX - wall.startX, lineY = wall.endY - wall.startY;
        total += sqrt(lineX * lineX + lineY * lineY);
    }
    const side = max(CELL * usual, total / MOST_PIECES);
    walls.indexedFor = 0.0;
    const margin = -SPARE * (1 + WALL_SIGHT) * usual;
    if (!clearGrid(walls.grid, side, margin, walls.count, walls.count + trunc(total / side))) return false;
    for (let number = 0, end = walls.count; number < end; number++) {
        let wall = walls.segments[number];
        let lineX = wall.endX - wall.startX, lineY = wall.endY - wall.startY;
        setDisc(walls.grid, number, wall.startX + lineX * 0.5, wall.startY + lineY * 0.5,
                SPARE * sqrt(lineX * lineX + lineY * lineY) / 2);
        const pieces = trunc(sqrt(lineX * lineX + lineY * lineY) / side) + 1;
        const reach = sqrt(lineX * lineX + lineY * lineY) / pieces / 2;
        for (let piece = 0; piece < pieces; piece++) {
            const share = (piece + 0.5) / pieces;
            if (!linkDisc(walls.grid, number, wall.startX + lineX * share, wall.startY + lineY * share, reach)) {
                return false;
            }
        }
    }
    walls.indexedFor = usual;
    return true;
}

/** @type {(walls: Walls) => void} */
function clearWalls(walls) {
    walls.count = 0;
    walls.stamp = 0.0;
    walls.extent = 0.0;
    walls.indexedFor = 0.0;
}

/**
 * Adds them to those that are there.
 * @type {(walls: Walls, to: Walls) => boolean}
 */
function copyWalls(walls, to) {
    for (let k = 0, end = walls.count; k < end; k++) {
        const wall = walls.segments[k];
        if (!addWall(to, wall.startX, wall.startY, wall.endX, wall.endY)) return false;
    }
    return true;
}

/**
 * Makes a grid that is all wall.
 * @type {(tiles: Tiles, columns: number, rows: number) => boolean}
 */
function clearTiles(tiles, columns, rows) {
    if (!reserve(tiles.isFloor, columns * rows, () => false)) return false;
    tiles.columns = columns;
    tiles.rows = rows;
    for (let tile = 0, end = columns * rows; tile < end; tile++) {
        tiles.isFloor[tile] = false;
    }
    return true;
}

/**
 * Returns 1 for floor, and 0 for a wall or the outside.
 * @type {(tiles: Tiles, column: number, row: number) => number}
 */
function floorAt(tiles, column, row) {
    const isInside = column >= 0 && column < tiles.columns && row >= 0 && row < tiles.rows;
    return isInside && tiles.isFloor[row * tiles.columns + column] ? 1 : 0;
}

/**
 * Replaces the walls with the floor's outline, in long segments. `origin` is the grid's first corner.
 * @type {(tiles: Tiles, walls: Walls, size: number, originX: number, originY: number) => boolean}
 */
function outlineTiles(tiles, walls, size, originX, originY) {
    clearWalls(walls);
    for (let row = 0, end = tiles.rows + 1; row < end; row++) {
        let first = 0;
        for (let column = 0, stop = tiles.columns + 1; column < stop; column++) {
            if (floorAt(tiles, column, row - 1) === floorAt(tiles, column, row)) {
                const startX = originX + first * size, startY = originY + row * size;
                if (first < column && !addWall(walls, startX, startY, originX + column * size,
                        originY + row * size)) {
                    return false;
                }
                first = column + 1;
            }
        }
    }
    for (let x = 0, end = tiles.columns + 1; x < end; x++) {
        let top = 0;
        for (let y = 0, stop = tiles.rows + 1; y < stop; y++) {
            if (floorAt(tiles, x - 1, y) === floorAt(tiles, x, y)) {
                const upperX = originX + x * size, upperY = originY + top * size;
                if (top < y && !addWall(walls, upperX, upperY, originX + x * size, originY + y * size)) {
                    return false;
                }
                top = y + 1;
            }
        }
    }
    return true;
}

/** @type {(tiles: Tiles, column: number, row: number) => void} */
function setFloor(tiles, column, row) {
    tiles.isFloor[row * tiles.columns + column] = true;
}

// ---- Building the mesh from the walls, a little at a time ----

/** @type {(builder: Builder, mesh: Mesh, walls: Walls) => void} */
function addFrame(builder, mesh, walls) {
    const middleX = walls.segments[0].startX, middleY = walls.segments[0].startY;
    const size = FRAME * (walls.extent > 0 ? walls.extent : abs(middleX) + abs(middleY) + 1);
    mesh.vertexCount = 0;
    mesh.edgeCount = 0;
    addVertex(mesh, middleX + -size, middleY + -size);
    addVertex(mesh, middleX + size, middleY + -size);
    addVertex(mesh, middleX + 0.0, middleY + size);
    for (let corner = 0; corner < 3; corner++) {
        const edge = addEdge(mesh, corner, ((corner + 1) % 3 + 3) % 3);
        makeWall(mesh, edge);
        mesh.edges[edge + 1].face = NONE;
    }
    makeTriangle(mesh, 0, 2, 4);
    builder.stage = ADDING_ENDS;
    builder.item = 0;
    builder.vertex = 0;
    builder.stride = 1;
    while (20 * builder.stride < walls.count) {
        builder.stride *= 7;
    }
}

/**
 * Adds one end of a wall. Ends go in by passes with a shrinking stride, which causes fewer flips.
 * @type {(builder: Builder, mesh: Mesh, walls: Walls) => void}
 */
function addEnd(builder, mesh, walls) {
    const wall = walls.segments[trunc(floor(builder.item / 2))];
    const placeX = (builder.item % 2 + 2) % 2 === 0 ? wall.startX : wall.endX;
    const placeY = (builder.item % 2 + 2) % 2 === 0 ? wall.startY : wall.endY;
    let number = locate(mesh, mesh.vertices[builder.vertex].spoke, placeX, placeY);
    builder.vertex = mesh.vertexCount;
    for (let side = 0; side < 3; side++) {
        const edge = mesh.edges[number];
        if (sqrt((placeX - edge.startX) * (placeX - edge.startX)
                + (placeY - edge.startY) * (placeY - edge.startY)) <= ROUNDING
                * (abs(wall.startX) + abs(wall.startY) + abs(wall.endX) + abs(wall.endY))) {
            builder.vertex = edge.vertex;
        }
        number = edge.after;
    }
    if (builder.vertex === mesh.vertexCount) {
        splitTriangle(mesh, number, placeX, placeY);
    }
    builder.ends[builder.item] = builder.vertex;
    builder.item += builder.stride;
    if (builder.item >= 2 * walls.count) {
        builder.item = 0;
        builder.stride = trunc(floor(builder.stride / 7));
        if (builder.stride === 0) {
            builder.stage = ADDING_WALLS;
            builder.endCount = mesh.vertexCount;
            builder.vertex = builder.ends[0];
        }
    }
}

/** @type {(mesh: Mesh, spoke: number) => number} */
function nextSpoke(mesh, spoke) {
    mesh.work += 1;
    return mesh.edges[mesh.edges[mesh.edges[spoke].after].after].twin;
}

/**
 * Makes a wall of the edge from `vertex` towards `last`, adding it if need be. Returns its end vertex.
 * @type {(mesh: Mesh, vertex: number, last: number) => number}
 */
function layWall(mesh, vertex, last) {
    const startX = mesh.vertices[vertex].placeX, startY = mesh.vertices[vertex].placeY;
    const endX = mesh.vertices[last].placeX, endY = mesh.vertices[last].placeY;
    const left = sqrt((endX - startX) * (endX - startX) + (endY - startY) * (endY - startY));
    let crossed = NONE;
    let spoke = mesh.vertices[vertex].spoke;
    while (true) {
        const facing = mesh.edges[mesh.edges[spoke].after];
        const off = (endX - startX) * (facing.startY - startY) - (endY - startY) * (facing.startX - startX);
        if (abs(off) <= ROUNDING * (abs(startX) + abs(startY) + abs(endX) + abs(endY)) * left
                && (startX - facing.startX) * (endX - facing.startX)
                + (startY - facing.startY) * (endY - facing.startY) <= 0) {
            makeWall(mesh, spoke);
            return facing.vertex;
        }
        if (off < 0 && (endX - startX) * (facing.endY - startY) - (endY - startY) * (facing.endX - startX) > 0) {
            crossed = mesh.edges[spoke].after;
        }
        spoke = nextSpoke(mesh, spoke);
        if (spoke === mesh.vertices[vertex].spoke) break;
    }
    if (crossed === NONE) return last;
    const edge = mesh.edges[crossed];
    const before = (edge.endX - edge.startX) * (startY - edge.startY)
            - (edge.endY - edge.startY) * (startX - edge.startX);
    const beyond = -((edge.endX - edge.startX) * (endY - edge.startY)
            - (edge.endY - edge.startY) * (endX - edge.startX));
    if (before <= 0 || beyond <= 0) return last;  // only a rounding error separates the two vertices
    const share = before / (before + beyond);
    const laid = splitEdge(mesh, crossed, startX + (endX - startX) * share, startY + (endY - startY) * share);
    makeWall(mesh, laid);
    return mesh.vertexCount - 1;
}

/**
 * Follows a wall as far as the next vertex.
 * @type {(builder: Builder, mesh: Mesh, walls: Walls) => void}
 */
function addWallEdge(builder, mesh, walls) {
    const last = builder.ends[2 * builder.item + 1];
    if (builder.vertex !== last) {
        builder.vertex = layWall(mesh, builder.vertex, last);
    } else if (builder.item + 1 < walls.count) {
        builder.item += 1;
        builder.vertex = builder.ends[2 * builder.item];
    } else {
        builder.stage = ADDING_GAPS;
        builder.item = 3;  // the first vertex after the frame's three
    }
}

/**
 * Whether the point of an edge that is nearest to `place` lies well between its ends.
 * @type {(edge: Edge, placeX: number, placeY: number) => boolean}
 */
function isFaced(edge, placeX, placeY) {
    const margin = SQUARELY * ((edge.endX - edge.startX) * (placeY - edge.startY)
            - (edge.endY - edge.startY) * (placeX - edge.startX));
    return margin > 0 && min((edge.endX - edge.startX) * (placeX - edge.startX)
            + (edge.endY - edge.startY) * (placeY - edge.startY),
            (edge.startX - edge.endX) * (placeX - edge.endX) + (edge.startY - edge.endY) * (placeY - edge.endY))
            > margin;
}

/**
 * Returns the wall that `place` faces through the edge `first`, or NONE.
 * @type {(mesh: Mesh, first: number, placeX: number, placeY: number) => number}
 */
function facedWall(mesh, first, placeX, placeY) {
    let number = first;
    for (let depth = 0; depth < DEEPEST; depth++) {
        const edge = mesh.edges[number];
        const twin = mesh.edges[edge.twin];
        if (twin.face === NONE || !isFaced(edge, placeX, placeY)) break;
        if (edge.width === 0) return number;
        mesh.work += 1;
        number = isFaced(mesh.edges[twin.after], placeX, placeY) ? twin.after : mesh.edges[twin.after].after;
    }
    return NONE;
}

/**
 * Splits a wall that `vertex` faces at its nearest point. Returns whether there was one.
 * @type {(mesh: Mesh, vertex: number) => boolean}
 */
function addGap(mesh, vertex) {
    const placeX = mesh.vertices[vertex].placeX, placeY = mesh.vertices[vertex].placeY;
    let spoke = mesh.vertices[vertex].spoke;
    while (true) {
        const number = facedWall(mesh, mesh.edges[spoke].after, placeX, placeY);
        if (number !== NONE) {
            const wall = mesh.edges[number];
            const share = shareAlong(wall, placeX, placeY);
            const footX = wall.startX + (wall.endX - wall.startX) * share;
            const footY = wall.startY + (wall.endY - wall.startY) * share;
            if (sqrt((placeX - footX) * (placeX - footX) + (placeY - footY) * (placeY - footY)) * SQUARELY
                    > ROUNDING * (abs(wall.startX) + abs(wall.startY) + abs(wall.endX) + abs(wall.endY))) {
                splitEdge(mesh, number, footX, footY);
                return true;
            }
        }
        spoke = nextSpoke(mesh, spoke);
        if (spoke === mesh.vertices[vertex].spoke) return false;
    }
}

/**
 * Does one piece of work: adds the frame, or at most one vertex. Returns false if memory runs out.
 * @type {(builder: Builder, mesh: Mesh, walls: Walls) => boolean}
 */
function buildPiece(builder, mesh, walls) {
    if (!(reserve(mesh.edges, mesh.edgeCount + 6, () => new Edge())
            && reserve(mesh.vertices, mesh.vertexCount + 3, () => new Vertex()))) {
        return false;
    }
    if (!(reserve(mesh.unchecked, mesh.edgeCount + 16, () => 0)
            && reserve(builder.ends, 2 * walls.count, () => 0))) {
        return false;
    }
    builder.pieces += 1;
    if (builder.stage === FRAMING) {
        addFrame(builder, mesh, walls);
    } else if (builder.stage === ADDING_ENDS) {
        addEnd(builder, mesh, walls);
    } else if (builder.stage === ADDING_WALLS) {
        addWallEdge(builder, mesh, walls);
    } else if (!addGap(mesh, builder.item)) {
        builder.item += 1;
        if (builder.item === builder.endCount) {
            builder.stage = BUILT;
        }
    }
    restoreDelaunay(mesh);
    return true;
}

// ---- A* over the mesh's edges. It runs backwards from a goal, so one search serves all who share that goal ----

/** @type {(search: Search, edges: number) => boolean} */
function reserveSearch(search, edges) {
    const hasHeaps = reserveHeap(search.frontier, 2 * edges) && reserveHeap(search.barriers, 2 * edges);
    return hasHeaps && reserve(search.labels, edges, () => new Label());
}

/** @type {(search: Search, edge: number) => boolean} */
function isClosed(search, edge) {
    return search.labels[edge].isClosed && search.labels[edge].wave >= search.firstWave;
}

/** @type {(cone: Cone, pointX: number, pointY: number) => number} */
function costTo(cone, pointX, pointY) {
    if ((cone.leftX - cone.bendX) * (pointY - cone.bendY) - (cone.leftY - cone.bendY) * (pointX - cone.bendX) < 0) {
        return cone.cost + sqrt((cone.leftX - cone.bendX) * (cone.leftX - cone.bendX)
            + (cone.leftY - cone.bendY) * (cone.leftY - cone.bendY))
            + sqrt((pointX - cone.leftX) * (pointX - cone.leftX) + (pointY - cone.leftY) * (pointY - cone.leftY));
    }
    if ((cone.rightX - cone.bendX) * (pointY - cone.bendY) - (cone.rightY - cone.bendY) * (pointX - cone.bendX)
            > 0) {
        return cone.cost + sqrt((cone.rightX - cone.bendX) * (cone.rightX - cone.bendX)
            + (cone.rightY - cone.bendY) * (cone.rightY - cone.bendY))
            + sqrt((pointX - cone.rightX) * (pointX - cone.rightX)
            + (pointY - cone.rightY) * (pointY - cone.rightY));
    }
    return cone.cost + sqrt((pointX - cone.bendX) * (pointX - cone.bendX)
            + (pointY - cone.bendY) * (pointY - cone.bendY));
}

/**
 * Returns the edge of a triangle with the shortest way to `place` so far, or NONE.
 * @type {(search: Search, mesh: Mesh, face: number, placeX: number, placeY: number) => number}
 */
function bestEntry(search, mesh, face, placeX, placeY) {
    let best = NONE;
    let least = Infinity;
    let number = face;
    for (let side = 0; side < 3; side++) {
        if (isClosed(search, number) && costTo(search.labels[number].cone, placeX, placeY) < least) {
            best = number;
            least = costTo(search.labels[number].cone, placeX, placeY);
        }
        number = mesh.edges[number].after;
    }
    return best;
}

/**
 * Whether more rounds would bring no shorter way to `place`.
 * @type {(search: Search, mesh: Mesh, face: number, placeX: number, placeY: number) => boolean}
 */
function hasFound(search, mesh, face, placeX, placeY) {
    if (face === search.query.face || search.frontier.size + search.barriers.size === 0) return true;
    const entry = bestEntry(search, mesh, face, placeX, placeY);
    if (entry === NONE) return false;
    const label = search.labels[entry];
    if (label.wave < search.wave || search.frontier.size === 0) return true;
    return costTo(label.cone, placeX, placeY)
            + sqrt((search.query.focusX - placeX) * (search.query.focusX - placeX)
            + (search.query.focusY - placeY) * (search.query.focusY - placeY)) <= search.frontier.keys[0];
}

/**
 * @type {(cone: Cone, bendX: number, bendY: number, cost: number, leftX: number, leftY: number,
 *     rightX: number, rightY: number) => void}
 */
function setCone(cone, bendX, bendY, cost, leftX, leftY, rightX, rightY) {
    cone.bendX = bendX;
    cone.bendY = bendY;
    cone.cost = cost;
    cone.leftX = leftX;
    cone.leftY = leftY;
    cone.rightX = rightX;
    cone.rightY = rightY;
}

/**
 * Bends the way at the first corner on one side, and at the last too if that hides the cone's edge.
 * @type {(cone: Cone, firstX: number, firstY: number, lastX: number, lastY: number) => void}
 */
function bendAt(cone, firstX, firstY, lastX, lastY) {
    cone.cost += sqrt((firstX - cone.bendX) * (firstX - cone.bendX)
            + (firstY - cone.bendY) * (firstY - cone.bendY));
    cone.bendX = firstX;
    cone.bendY = firstY;
    if ((cone.leftX - firstX) * (cone.rightY - firstY) - (cone.leftY - firstY) * (cone.rightX - firstX) < 0) {
        cone.cost += sqrt((lastX - firstX) * (lastX - firstX) + (lastY - firstY) * (lastY - firstY));
        cone.bendX = lastX;
        cone.bendY = lastY;
    }
}

/**
 * Labels an edge with `search.cone`, unless it has a shorter way.
 * @type {(search: Search, edge: Edge, number: number, back: number) => void}
 */
function relax(search, edge, number, back) {
    let focusX = search.query.focusX, focusY = search.query.focusY;
    const behind = (edge.endX - edge.startX) * (focusY - edge.startY)
            - (edge.endY - edge.startY) * (focusX - edge.startX);
    if (behind < 0) {  // the focus is behind the edge, so estimate the distance to its mirror image
        const lineX = edge.endX - edge.startX, lineY = edge.endY - edge.startY;
        const share = 2 * behind / (lineX * lineX + lineY * lineY);
        const newX = focusX + lineY * share;
        focusY = focusY + -lineX * share;
        focusX = newX;
    }
    const cone = search.cone;
    const key = costTo(cone, focusX, focusY);
    const label = search.labels[number];
    if (label.wave === search.wave && (label.isClosed || label.key <= key)) return;
    label.wave = search.wave;
    label.isClosed = false;
    label.key = key;
    label.back = back;
    label.source = back === NONE ? number : search.labels[back].source;
    setCone(label.cone, cone.bendX, cone.bendY, cone.cost, cone.leftX, cone.leftY, cone.rightX, cone.rightY);
    heapPush(search.frontier, number, key);
}

/**
 * Goes on across an edge, with `search.cone`, if it is wide enough.
 * @type {(search: Search, mesh: Mesh, number: number, back: number) => void}
 */
function tryExit(search, mesh, number, back) {
    const edge = mesh.edges[number];
    if (edge.width >= search.query.width) {
        search.narrowestOpen = min(search.narrowestOpen, edge.width);
        if (!isClosed(search, number)) {
            relax(search, mesh.edges[edge.twin], edge.twin, back);
        }
    } else if (mesh.edges[edge.twin].face !== NONE) {
        search.widestShut = max(search.widestShut, edge.width);
        const share = shareAlong(edge, search.query.goalX, search.query.goalY);
        const nearestX = edge.startX + (edge.endX - edge.startX) * share;
        const nearestY = edge.startY + (edge.endY - edge.startY) * share;
        heapPush(search.barriers, edge.twin, sqrt((search.query.goalX - nearestX) * (search.query.goalX - nearestX)
                + (search.query.goalY - nearestY) * (search.query.goalY - nearestY)));
    }
}

/**
 * Goes on through the triangle beyond an edge, to either side of its far corner.
 * @type {(search: Search, mesh: Mesh, number: number) => void}
 */
function expand(search, mesh, number) {
    search.labels[number].isClosed = true;
    const cone = search.labels[number].cone;
    const edge = mesh.edges[number];
    const cornerX = mesh.edges[edge.after].endX, cornerY = mesh.edges[edge.after].endY;
    const isPastLeft = (cone.leftX - cone.bendX) * (cornerY - cone.bendY)
            - (cone.leftY - cone.bendY) * (cornerX - cone.bendX) < 0;
    const isPastRight = (cone.rightX - cone.bendX) * (cornerY - cone.bendY)
            - (cone.rightY - cone.bendY) * (cornerX - cone.bendX) > 0;
    if (isPastLeft) {
        setCone(search.cone, cone.bendX, cone.bendY, cone.cost, edge.endX, edge.endY, cornerX, cornerY);
        bendAt(search.cone, cone.leftX, cone.leftY, edge.endX, edge.endY);
    } else {
        setCone(search.cone, cone.bendX, cone.bendY, cone.cost, cone.leftX, cone.leftY,
                isPastRight ? cone.rightX : cornerX, isPastRight ? cone.rightY : cornerY);
    }
    tryExit(search, mesh, edge.after, number);
    if (isPastRight) {
        setCone(search.cone, cone.bendX, cone.bendY, cone.cost, cornerX, cornerY, edge.startX, edge.startY);
        bendAt(search.cone, cone.rightX, cone.rightY, edge.startX, edge.startY);
    } else {
        setCone(search.cone, cone.bendX, cone.bendY, cone.cost, isPastLeft ? cone.leftX : cornerX,
                isPastLeft ? cone.leftY : cornerY, cone.rightX, cone.rightY);
    }
    tryExit(search, mesh, mesh.edges[edge.after].after, number);
}

/**
 * Restarts beyond the barriers that are nearest to the goal, where the search has not yet been.
 * @type {(search: Search, mesh: Mesh) => void}
 */
function beginWave(search, mesh) {
    const goalX = search.query.goalX, goalY = search.query.goalY;
    const farthest = search.barriers.keys[0] + AS_NEAR * search.query.width;
    search.wave += 1;
    while (search.barriers.size > 0 && search.barriers.keys[0] <= farthest) {
        mesh.work += 2;
        const number = heapPop(search.barriers);
        const edge = mesh.edges[number];
        if (edge.face !== search.query.face && bestEntry(search, mesh, number, goalX, goalY) === NONE) {
            const share = shareAlong(edge, goalX, goalY);
            setCone(search.cone, edge.startX + (edge.endX - edge.startX) * share,
                    edge.startY + (edge.endY - edge.startY) * share, 0.0, edge.endX, edge.endY, edge.startX,
                    edge.startY);
            relax(search, edge, number, NONE);
        }
    }
}

/**
 * Does one round: expands the best edge on the frontier, or starts a new wave if there is none.
 * @type {(search: Search, mesh: Mesh) => void}
 */
function searchOn(search, mesh) {
    search.query.rounds += 1;
    mesh.work += 3;
    if (search.frontier.size > 0) {
        const number = heapPop(search.frontier);
        if (!search.labels[number].isClosed) {
            expand(search, mesh, number);
        }
    } else if (search.barriers.size > 0) {
        beginWave(search, mesh);
    }
}

/**
 * Starts on `search.query`.
 * @type {(search: Search, mesh: Mesh) => void}
 */
function beginSearch(search, mesh) {
    search.query.rounds = 0;
    search.wave += 1;
    search.firstWave = search.wave;
    search.frontier.size = 0;
    search.barriers.size = 0;
    search.widestShut = 0.0;
    search.narrowestOpen = Infinity;
    let number = search.query.face;
    for (let side = 0; side < 3; side++) {
        const edge = mesh.edges[number];
        setCone(search.cone, search.query.goalX, search.query.goalY, 0.0, edge.startX, edge.startY, edge.endX,
                edge.endY);
        tryExit(search, mesh, number, NONE);
        number = edge.after;
    }
}

// ---- Coming to rest short of a goal, and the status that tells a game what an agent is doing ----

/**
 * Settles an agent short of the end of its path, if a wall is straight ahead or two walls wedge it.
 * @type {(me: Mind, route: Route, seen: Thing[]) => void}
 */
function stopAtWalls(me, route, seen) {
    if (me.settled > 0 || (me.preferredX === 0 && me.preferredY === 0) || me.target > 0 || route.isWaiting
            || !route.hasPath) {
        return;
    }
    if (route.last - route.first > LAST_EDGES
            || sqrt((route.seenGoalX - route.goalX) * (route.seenGoalX - route.goalX)
            + (route.seenGoalY - route.goalY) * (route.seenGoalY - route.goalY)) > me.radius / 2) {
        return;
    }
    let toLeft = PI;  // the least angle from its way to a wall that it touches
    let toRight = PI;
    for (let k = me.agentsSeen, end = me.thingsSeen; k < end; k++) {
        const wall = seen[k];
        if (wall.gap < 1.1 * SKIN * me.radius) {
            const angle = atan2(me.preferredX * wall.towardsY - me.preferredY * wall.towardsX,
                    me.preferredX * wall.towardsX + me.preferredY * wall.towardsY);
            if (angle < 0) {
                toLeft = min(toLeft, -angle);
            } else {
                toRight = min(toRight, angle);
            }
        }
    }
    const isNear = me.left < REACH * me.radius;
    const isHeld = toLeft + toRight < PI - SLANT && (isNear || me.waited > SETTLE_AFTER);
    if (isHeld || (isNear && min(toLeft, toRight) < SLANT)) {
        me.settled = me.left;
        route.isWedged = !isNear;
    }
}

/**
 * Settles an agent behind another that has settled, where walls leave no way round to a better place.
 * @type {(me: Mind, routes: Route[], agents: Mind[], seen: Thing[], dt: number) => void}
 */
function stopInQueue(me, routes, agents, seen, dt) {
    const route = routes[me.slot];
    if (me.isChasing || !(route.isCutOff || route.hasAim)) return;
    if (me.settled > 0) {  // any place there is as good, so it stays where it is nudged to
        me.settled += sqrt(me.velocityX * me.velocityX + me.velocityY * me.velocityY) * dt;
    } else if (max(me.waited, me.circled) > (route.isCutOff ? SETTLE_AFTER : QUEUE_AFTER)) {
        const [aheadX, aheadY] = unit(me.preferredX, me.preferredY);
        for (let k = 0, end = me.agentsSeen; k < end; k++) {
            const thing = seen[k];
            const other = agents[thing.slot];
            const isAhead = thing.gap < QUEUE_GAP * me.radius
                    && thing.towardsX * aheadX + thing.towardsY * aheadY > AHEAD;
            const areCutOff = route.isCutOff && routes[thing.slot].isCutOff;
            if (isAhead && other.settled > 0 && (areCutOff || shareAGoal(me, other))) {
                me.settled = me.left;
            }
        }
    }
}

/** @type {(me: Mind, route: Route, agents: Mind[]) => number} */
function statusOf(me, route, agents) {
    if (!me.hasGoal) return me.wishX === 0 && me.wishY === 0 ? IDLE : MOVING;
    let near = HOME * me.radius;
    if (me.target > 0) {
        near = (1 + TOUCHING) * me.radius + agents[me.target - 1].radius;
    }
    if (me.settled === 0 && me.left >= near) return MOVING;
    return route.isWedged || route.shortfall > HOME * me.radius ? BLOCKED : ARRIVED;
}

// ---- Going round standing agents, which no route knows of: a row in the way, or the heap at a shared goal ----

/**
 * Whether `other` has its place at `me`'s goal, or is walking round nearer to it.
 * @type {(other: Mind, me: Mind) => boolean}
 */
function isInHeap(other, me) {
    const isInside = other.wayRound !== 0 && other.left < me.left - me.radius;
    const isPlaced = (other.desiredX === 0 && other.desiredY === 0) || other.settled > 0;
    return (isPlaced || isInside) && shareAGoal(me, other) && !outranks(me, other);
}

/**
 * Whether `other` stands still and will not yield. One that stands on `me`'s goal does not count.
 * @type {(me: Mind, other: Mind) => boolean}
 */
function blocksWay(me, other) {
    return holdsCourse(other, me) && (other.intentX === 0 && other.intentY === 0) && !shareAGoal(me, other);
}

/**
 * Returns the least turn of `desired` to `side`, in radians, that clears a row, or the goal's heap.
 * @type {(me: Mind, side: number, ofHeap: boolean, agents: Mind[], seen: Thing[]) => number}
 */
function turnClear(me, side, ofHeap, agents, seen) {
    const [aheadX, aheadY] = unit(me.desiredX, me.desiredY);
    let turn = 0.0;
    let grew = aheadX !== 0 || aheadY !== 0;
    while (grew && turn < 2 * PI) {
        grew = false;
        for (let k = 0, end = me.agentsSeen; k < end; k++) {
            const thing = seen[k];
            const other = agents[thing.slot];
            const contact = me.radius + other.radius;
            const along = aheadX * thing.towardsX + aheadY * thing.towardsY;
            let counts = false;
            if (ofHeap) {
                counts = thing.gap < me.radius && isInHeap(other, me);
            } else if (turn > 0 || me.turnedBack || thing.gap + contact * (1 - abs(along)) <= me.straight) {
                counts = blocksWay(me, other);
            }
            if (counts) {
                const wide = contact + BERTH * me.radius;
                const half = contact + thing.gap > wide ? asin(wide / (contact + thing.gap)) : PI / 2;
                const bearing = side * atan2(aheadX * thing.towardsY - aheadY * thing.towardsX, along);
                const beyond = ((bearing + half - turn) % (2 * PI) + 2 * PI) % (2 * PI);
                if (beyond > 1e-6 && beyond < 2 * half) {
                    turn += beyond;
                    grew = true;
                }
            }
        }
    }
    return min(turn, 2 * PI);
}

/**
 * Whether `desired` leads into a wall that it touches, other than one in the direction of `row`.
 * @type {(me: Mind, rowX: number, rowY: number, seen: Thing[]) => boolean}
 */
function meetsWall(me, rowX, rowY, seen) {
    let wallsX = 0.0, wallsY = 0.0;
    for (let k = me.agentsSeen, end = me.thingsSeen; k < end; k++) {
        const wall = seen[k];
        if (wall.isVisible && wall.gap < TOUCHING * me.radius) {
            wallsX = wallsX + wall.towardsX;
            wallsY = wallsY + wall.towardsY;
        }
    }
    return wallsX * me.desiredX + wallsY * me.desiredY
            > 0.1 * sqrt(me.desiredX * me.desiredX + me.desiredY * me.desiredY)
            && wallsX * rowX + wallsY * rowY < 0.5;
}

/**
 * Near a shared goal, turns `desired` round the heap, or makes it 0.
 * @type {(me: Mind, agents: Mind[], count: number, seen: Thing[]) => void}
 */
function gather(me, agents, count, seen) {
    if (me.settled > 0 && me.left < me.settled + SLACK * me.radius) {
        me.desiredX = 0.0;
        me.desiredY = 0.0;
        return;
    }
    me.settled = 0.0;
    let isBlocked = false;
    let meetsHeap = false;
    for (let k = 0, end = me.agentsSeen; k < end; k++) {
        const thing = seen[k];
        const other = agents[thing.slot];
        if (shareAGoal(me, other)) {
            meetsHeap = meetsHeap || (other.desiredX === 0 && other.desiredY === 0);
            if (thing.gap < TOUCHING * me.radius
                    && thing.towardsX * me.preferredX + thing.towardsY * me.preferredY > 0) {
                isBlocked = isBlocked || (other.desiredX === 0 && other.desiredY === 0)
                        || me.left < REACH * me.radius;
            }
        }
    }
    if (meetsHeap && me.heap === 0) {  // only once a trip, because it loops over everyone
        for (let k = 0; k < count; k++) {
            const anyone = agents[k];
            if (shareAGoal(me, anyone)) {
                me.heap += anyone.radius * anyone.radius;
            }
        }
    }
    if (meetsHeap && me.left > LOOSENESS * sqrt(me.heap) + (SLACK + EASING * me.circled) * me.radius) {
        const turn = turnClear(me, 1.0, true, agents, seen);
        [me.desiredX, me.desiredY] = turned(me.desiredX, me.desiredY, turn);
    } else if (isBlocked && me.waited > SETTLE_AFTER) {
        me.settled = me.left;
        me.desiredX = 0.0;
        me.desiredY = 0.0;
    }
}

/**
 * Turns `desired` past the end of any row in its way, keeping to one side until it is passed.
 * @type {(me: Mind, agents: Mind[], seen: Thing[]) => void}
 */
function goRound(me, agents, seen) {
    let nearestX = 0.0, nearestY = 0.0;
    let least = Infinity;
    for (let k = 0, end = me.agentsSeen; k < end; k++) {
        const thing = seen[k];
        if (thing.gap < least && blocksWay(me, agents[thing.slot])) {
            nearestX = thing.towardsX;
            nearestY = thing.towardsY;
            least = thing.gap;
        }
    }
    if ((nearestX === 0 && nearestY === 0) || (me.desiredX === 0 && me.desiredY === 0)) {
        me.side = 0.0;
        me.turnedBack = false;
        return;
    }
    if (me.side === 0) {
        const toRight = turnClear(me, 1.0, false, agents, seen);
        const toLeft = turnClear(me, -1.0, false, agents, seen);
        me.side = toRight <= toLeft ? 1.0 : -1.0;
        me.turnedBack = false;
    }
    if (me.detour < -me.radius) {
        me.turnedBack = false;
    }
    if (me.turnedBack) {  // follow the row: the way may look clear only because the dead end is out of sight
        const speed = sqrt(me.desiredX * me.desiredX + me.desiredY * me.desiredY);
        me.desiredX = nearestX * speed;
        me.desiredY = nearestY * speed;
    }
    const turn = turnClear(me, me.side, false, agents, seen);
    if (turn === 0) {
        me.side = 0.0;
    } else if (turn > TURNING_BACK && !me.turnedBack) {
        me.turnedBack = true;
        me.detour = 0.0;
    }
    [me.desiredX, me.desiredY] = turned(me.desiredX, me.desiredY, me.side * turn);
    if (least < TOUCHING * me.radius && me.waited > WEDGED_AFTER && meetsWall(me, nearestX, nearestY, seen)) {
        me.side = -me.side;
        me.waited = 0.0;
    }
}

// ---- The guard: a limit on velocity, so that agents that yield never overlap each other or a wall ----

/**
 * Slows `asked` before it reaches an agent of lower priority, so that the guard need not deflect it.
 * @type {(me: Mind, agents: Mind[], seen: Thing[], dt: number) => void}
 */
function brake(me, agents, seen, dt) {
    for (let k = 0, end = me.agentsSeen; k < end; k++) {
        const thing = seen[k];
        const limit = max(thing.gap - SKIN * me.radius, 0.0) / (2 * dt);
        const closing = me.askedX * thing.towardsX + me.askedY * thing.towardsY;
        if (closing > limit && me.waited < BRAKE_FOR && outranks(me, agents[thing.slot])) {
            me.askedX = me.askedX * (limit / closing);
            me.askedY = me.askedY * (limit / closing);
        }
    }
}

/**
 * Grants the velocity nearest to `asked` on the limit of `seen[index]` and within all earlier limits.
 * @type {(me: Mind, seen: Thing[], index: number) => void}
 */
function slideAlong(me, seen, index) {
    const normalX = seen[index].towardsX, normalY = seen[index].towardsY;
    const alongX = -normalY, alongY = normalX;
    // Rounding may have left the normal not quite 1 long.
    const depth = seen[index].limit / (normalX * normalX + normalY * normalY);
    const footX = normalX * depth, footY = normalY * depth;
    let low = -Infinity;
    let high = Infinity;
    for (let k = 0; k < index; k++) {
        const earlier = seen[k];
        const slope = alongX * earlier.towardsX + alongY * earlier.towardsY;
        const room = earlier.limit - (footX * earlier.towardsX + footY * earlier.towardsY);
        if (slope > 1e-9) {
            high = min(high, room / slope);
        } else if (slope < -1e-9) {
            low = max(low, room / slope);
        }
    }
    const slide = min(max(me.askedX * alongX + me.askedY * alongY, low), high);
    me.grantedX = footX + alongX * slide;
    me.grantedY = footY + alongY * slide;
}

/**
 * Grants the nearest velocity that closes at most half the gap to an agent, or the gap to a wall.
 * @type {(me: Mind, seen: Thing[], dt: number) => void}
 */
function guard(me, seen, dt) {
    const skin = SKIN * me.radius;
    const agentsSeen = me.agentsSeen;
    let velocityX = me.askedX, velocityY = me.askedY;
    me.grantedX = velocityX;
    me.grantedY = velocityY;
    for (let k = 0, end = me.thingsSeen; k < end; k++) {
        const thing = seen[k];
        const limit = max(thing.gap - skin, 0.0) / (k < agentsSeen ? 2 * dt : dt);
        thing.limit = limit;
        const towardsX = thing.towardsX, towardsY = thing.towardsY;
        if (velocityX * towardsX + velocityY * towardsY > limit) {
            slideAlong(me, seen, k);
            velocityX = me.grantedX;
            velocityY = me.grantedY;
        }
    }
}

// ---- Finds the agents in an agent's sight, at a bounded cost even if the game has piled thousands on one spot ----

/** @type {(near: Neighbours, grid: Grid, count: number) => boolean} */
function clearFor(near, grid, count) {
    return clearGrid(grid, CELL * near.usual, SPARE * (1 + SIGHT / 2) * near.usual, count, count);
}

/**
 * If the agent is in the grid already, its old links do no harm.
 * @type {(near: Neighbours, grid: Grid, me: Mind) => boolean}
 */
function linkAgent(near, grid, me) {
    const reach = me.yields ? (1 + SIGHT / 2) * me.radius : (1 + FAR_SIGHT / 2) * me.radius + near.farExtra;
    setDisc(grid, me.slot, me.placeX, me.placeY, reach);
    return linkDisc(grid, me.slot, me.placeX, me.placeY, reach);
}

/**
 * Like `find_discs`, for those that it overlaps if they are of its own size.
 * @type {(grid: Grid, me: Mind) => number}
 */
function findOverlapping(grid, me) {
    return findDiscs(grid, me.placeX, me.placeY, (1 - SIGHT / 2) * me.radius, me.slot, PILE);
}

/** @type {(near: Neighbours, agents: Mind[], count: number) => boolean} */
function findPiles(near, agents, count) {
    if (!reserve(near.isPiled, count, () => false) || !clearFor(near, near.loose, count)) return false;
    for (let k = 0; k < count; k++) {
        const me = agents[k];
        const found = findOverlapping(near.grid, me);
        let overlaps = 0;
        for (let j = 0; j < found; j++) {
            const slot = near.grid.found[j];
            if (isShorter(agents[slot].placeX - me.placeX, agents[slot].placeY - me.placeY,
                    agents[slot].radius + me.radius)) {
                overlaps += 1;
            }
        }
        near.isPiled[me.slot] = me.yields && overlaps === PILE;
        if (!near.isPiled[me.slot] && !linkAgent(near, near.loose, me)) return false;
    }
    return true;
}

/**
 * Begins `seen` with the agents in sight. Returns false if memory runs out.
 * @type {(near: Neighbours, me: Mind, agents: Mind[], count: number, seen: Thing[]) => boolean}
 */
function seeAgents(near, me, agents, count, seen) {
    me.agentsSeen = 0;
    let grid = near.grid;
    const hasPiles = near.excess > MOST_EXCESS;
    if (hasPiles && near.isPiled[me.slot]) {
        const overlaps = findOverlapping(grid, me);
        for (let k = 0; k < overlaps; k++) {
            const slot = grid.found[k];
            if (near.isPiled[slot]) {
                seeAgent(me, agents[slot], seen);
            }
        }
        grid = near.loose;
    }
    const found = findDiscs(grid, me.placeX, me.placeY, (1 + SIGHT / 2) * me.radius, me.slot, count);
    for (let k = 0; k < found; k++) {
        const slot = grid.found[k];
        seeAgent(me, agents[slot], seen);
    }
    if (found <= THRONG || hasPiles) return true;
    near.excess += found - THRONG;
    return near.excess <= MOST_EXCESS || findPiles(near, agents, count);
}

// ---- Dodging agents that move and do not yield, or have a higher priority ----

/**
 * Whether `me` must dodge `other`. It never dodges its own chaser, its target or its pack.
 * @type {(other: Mind, me: Mind) => boolean}
 */
function isCharging(other, me) {
    if ((other.velocityX === 0 && other.velocityY === 0) || !holdsCourse(other, me)) return false;
    return !chases(other, me) && !(me.isChasing && shareAGoal(me, other));
}

/**
 * Returns how long it could fly `trial` until something stopped it, or `horizon` if that is less.
 * @type {(me: Mind, trialX: number, trialY: number, horizon: number, agents: Mind[], seen: Thing[]) => number}
 */
function freeTime(me, trialX, trialY, horizon, agents, seen) {
    let time = horizon;
    const headOn = 0.7 * sqrt(trialX * trialX + trialY * trialY);
    for (let k = 0, end = me.agentsSeen; k < end; k++) {
        const thing = seen[k];
        const other = agents[thing.slot];
        let closing = trialX * thing.towardsX + trialY * thing.towardsY;
        if (closing > headOn && !isCharging(other, me)) {
            time = min(time, (thing.gap + (other.yields ? me.radius : 0.0)) / closing);
        }
    }
    for (let k = me.agentsSeen, end = me.thingsSeen; k < end; k++) {
        const wall = seen[k];
        let closing = trialX * wall.towardsX + trialY * wall.towardsY;
        if (wall.isVisible && closing > 0) {
            time = min(time, wall.gap / closing);
        }
    }
    return time;
}

/**
 * Sums how far, in radii, others would come inside MARGIN if it flew `trial` until it was stopped.
 * @type {(me: Mind, trialX: number, trialY: number, agents: Mind[], seen: Thing[]) => number}
 */
function dangerOf(me, trialX, trialY, agents, seen) {
    const horizon = HORIZON * me.radius / me.topSpeed;
    const flying = freeTime(me, trialX, trialY, horizon, agents, seen);
    let danger = 0.0;
    for (let k = 0, end = me.agentsSeen; k < end; k++) {
        const thing = seen[k];
        const other = agents[thing.slot];
        if (!isCharging(other, me)) continue;
        // The other's path as `me` would see it: one leg while `me` flies, and one after it has stopped.
        const contact = me.radius + other.radius;
        const nowX = thing.towardsX * (thing.gap + contact);
        const nowY = thing.towardsY * (thing.gap + contact);
        const firstLegX = (other.velocityX - trialX) * flying;
        const firstLegY = (other.velocityY - trialY) * flying;
        const secondLegX = other.velocityX * (horizon - flying);
        const secondLegY = other.velocityY * (horizon - flying);
        const firstShare = nearestShare(nowX, nowY, firstLegX, firstLegY);
        const secondShare = nearestShare(nowX + firstLegX, nowY + firstLegY, secondLegX, secondLegY);
        let approachX = firstLegX + secondLegX * secondShare;
        let approachY = firstLegY + secondLegY * secondShare;
        if (length(nowX + firstLegX * firstShare, nowY + firstLegY * firstShare)
                < length(nowX + approachX, nowY + approachY)) {
            approachX = firstLegX * firstShare;
            approachY = firstLegY * firstShare;
        }
        if (approachX !== 0 || approachY !== 0) {  // one that only moves away is no danger
            const soon = 1 / (1 + 0.3 * sqrt(approachX * approachX + approachY * approachY) / me.radius);
            danger += max(MARGIN - (length(nowX + approachX, nowY + approachY) - contact) / me.radius, 0.0)
                    * (0.2 + soon);
        }
    }
    return danger;
}

/**
 * Unless `asked` is safe, asks for the best of standing still and of running in WAYS directions.
 * @type {(me: Mind, agents: Mind[], seen: Thing[]) => void}
 */
function dodge(me, agents, seen) {
    const askedX = me.askedX, askedY = me.askedY;
    let least = DANGER * dangerOf(me, askedX, askedY, agents, seen);
    if (least === 0) return;
    for (let way = 0, end = WAYS + 1; way < end; way++) {
        const angle = 2 * PI * way / WAYS;
        const speed = way < WAYS ? me.topSpeed : 0.0;
        const trialX = cos(angle) * speed, trialY = sin(angle) * speed;
        const changeX = trialX - askedX, changeY = trialY - askedY;
        let cost = SWERVE * (sqrt(changeX * changeX + changeY * changeY)
                + length(trialX - me.velocityX, trialY - me.velocityY)) / me.topSpeed;
        cost -= DELAY * (changeX * me.desiredX + changeY * me.desiredY) / (me.topSpeed * me.topSpeed);
        if (cost < least) {
            cost += DANGER * dangerOf(me, trialX, trialY, agents, seen);
        }
        if (cost < least - TIE) {
            least = cost;
            me.askedX = trialX;
            me.askedY = trialY;
            me.dodging = true;
        }
    }
}

// ---- Narrow places: a gap that is only just as wide as an agent, and a way that standing agents plug ----

/**
 * Adds the walls that stand for a plug, unless it has moved off.
 * @type {(plugs: Walls, me: Mind, route: Route) => boolean}
 */
function addPlug(plugs, me, route) {
    route.isPlug = !me.yields && isShorter(me.placeX - route.plugX, me.placeY - route.plugY, me.radius / 4);
    for (let spoke = 0, end = route.isPlug ? SPOKES : 0; spoke < end; spoke++) {
        const halfX = cos(PI * spoke / SPOKES) * (PLUG_SIZE * me.radius);
        const halfY = sin(PI * spoke / SPOKES) * (PLUG_SIZE * me.radius);
        if (!addWall(plugs, route.plugX - halfX, route.plugY - halfY, route.plugX + halfX, route.plugY + halfY)) {
            return false;
        }
    }
    return true;
}

/**
 * Whether a route is cut off only by a plug that stands on its goal, such as the agent's own target.
 * @type {(plugs: Walls, route: Route) => boolean}
 */
function isUnderPlug(plugs, route) {
    for (let k = 0, end = plugs.count; k < end; k++) {
        const wall = plugs.segments[k];
        const middleX = (wall.startX + wall.endX) * 0.5;
        const middleY = (wall.startY + wall.endY) * 0.5;
        const radius = sqrt((wall.endX - middleX) * (wall.endX - middleX)
                + (wall.endY - middleY) * (wall.endY - middleY));
        if (max(sqrt((route.goalX - middleX) * (route.goalX - middleX)
                + (route.goalY - middleY) * (route.goalY - middleY)),
                sqrt((route.endX - middleX) * (route.endX - middleX)
                + (route.endY - middleY) * (route.endY - middleY))) <= 1.01 * radius) {
            return true;
        }
    }
    return false;
}

/**
 * Between two walls that leave it just enough room, the guard's skin thins to a quarter of that room.
 * @type {(me: Mind, seen: Thing[]) => boolean}
 */
function squeeze(me, seen) {
    for (let k = me.agentsSeen, end = me.thingsSeen; k < end; k++) {
        const one = seen[k];
        if (one.gap > 3 * SKIN * me.radius) continue;
        for (let j = me.agentsSeen, stop = me.thingsSeen; j < stop; j++) {
            const other = seen[j];
            const acrossX = one.towardsX * (one.gap + me.radius) - other.towardsX * (other.gap + me.radius);
            const acrossY = one.towardsY * (one.gap + me.radius) - other.towardsY * (other.gap + me.radius);
            const play = sqrt(acrossX * acrossX + acrossY * acrossY) - 2 * me.radius;
            const isBetween = other.gap <= 3 * SKIN * me.radius
                    && one.towardsX * other.towardsX + one.towardsY * other.towardsY < FACING;
            if (isBetween && play >= -FIT * me.radius) {
                for (let i = me.agentsSeen, last = me.thingsSeen; i < last; i++) {
                    const wall = seen[i];
                    wall.gap += max((SKIN + FIT) * me.radius - play / 4, 0.0);
                }
                return true;
            }
        }
    }
    return false;
}

/**
 * If it gets nowhere, those in its sight that stand and do not yield become plugs.
 * @type {(me: Mind, agents: Mind[], routes: Route[], seen: Thing[]) => void}
 */
function findPlugs(me, agents, routes, seen) {
    for (let k = 0, end = me.agentsSeen; k < end; k++) {
        const thing = seen[k];
        const other = agents[thing.slot];
        const route = routes[thing.slot];
        if (!(route.isPlug || other.yields || (other.velocityX !== 0 || other.velocityY !== 0)
                || shareAGoal(me, other))) {
            route.isPlug = true;
            route.plugX = other.placeX;
            route.plugY = other.placeY;
        }
    }
}

// ---- An agent's route: the edges that it has to cross, kept up to date as it is pushed and as its goal moves ----

/**
 * Takes off the path each edge that the agent has crossed, or adds it if that was the wrong way.
 * @type {(route: Route, mesh: Mesh, placeX: number, placeY: number) => void}
 */
function track(route, mesh, placeX, placeY) {
    for (let edge = 0; edge < FORESIGHT; edge++) {
        const crossed = exitOf(mesh, route.face, route.placeX, route.placeY, placeX, placeY);
        if (crossed === NONE) return;
        route.face = faceAcross(mesh, crossed);
        if (route.hasPath && route.first < route.last && route.path[route.first] === crossed) {
            route.first += 1;
            route.strayed = max(route.strayed - 1, 0);
        } else if (route.hasPath && route.first > 0 && mesh.edges[crossed].width >= route.width) {
            route.first -= 1;
            route.path[route.first] = mesh.edges[crossed].twin;
            route.strayed += 1;
        } else {
            route.hasPath = false;
        }
    }
    route.face = locate(mesh, route.face, placeX, placeY);
    route.hasPath = false;
}

/**
 * Whether a path to `goal`, which is in `face`, is good enough for the route's own goal.
 * @type {(route: Route, goalX: number, goalY: number, face: number) => boolean}
 */
function servesGoal(route, goalX, goalY, face) {
    const drift = route.isCutOff ? route.width / 4
            : DRIFT * sqrt((route.seenGoalX - route.placeX) * (route.seenGoalX - route.placeX)
            + (route.seenGoalY - route.placeY) * (route.seenGoalY - route.placeY));
    return face === route.goalFace && sqrt((route.seenGoalX - goalX) * (route.seenGoalX - goalX)
            + (route.seenGoalY - goalY) * (route.seenGoalY - goalY)) <= drift;
}

/**
 * Whether the goal is near, and the line to it crosses only edges that are wide enough.
 * @type {(route: Route, mesh: Mesh) => boolean}
 */
function isInLine(route, mesh) {
    let face = route.face;
    for (let edge = 0; edge < FORESIGHT; edge++) {
        const crossed = exitOf(mesh, face, route.placeX, route.placeY, route.seenGoalX, route.seenGoalY);
        if (crossed === NONE) return true;
        if (mesh.edges[crossed].width < route.width) break;
        face = faceAcross(mesh, crossed);
    }
    return false;
}

/** @type {(route: Route, goalX: number, goalY: number, face: number) => void} */
function beginPath(route, goalX, goalY, face) {
    route.isWaiting = false;
    route.hasJoined = false;
    route.hasPath = true;
    route.first = 2 * STRAYING;
    route.last = route.first;
    route.isWhole = true;
    route.strayed = 0;
    route.pathGoalX = goalX;
    route.pathGoalY = goalY;
    route.pathFace = face;
    route.endX = goalX;
    route.endY = goalY;
    route.isCutOff = false;
}

/** @type {(route: Route, mesh: Mesh) => void} */
function takeLine(route, mesh) {
    beginPath(route, route.seenGoalX, route.seenGoalY, route.goalFace);
    let crossed = exitOf(mesh, route.face, route.placeX, route.placeY, route.seenGoalX, route.seenGoalY);
    while (crossed !== NONE) {
        route.path[route.last] = crossed;
        route.last += 1;
        crossed = exitOf(mesh, faceAcross(mesh, crossed), route.placeX, route.placeY, route.seenGoalX,
                route.seenGoalY);
    }
}

/**
 * Finds the agent and its goal in the mesh. A stale path gives way to a straight line or a new search.
 * @type {(route: Route, mesh: Mesh, stamp: number) => void}
 */
function updateRoute(route, mesh, stamp) {
    const placeX = route.hereX, placeY = route.hereY;
    if (route.stamp === stamp) {
        track(route, mesh, placeX, placeY);
    } else {
        route.stamp = stamp;
        route.hasPath = false;
        route.hasJoined = false;
        route.face = locate(mesh, 0, placeX, placeY);
        route.goalFace = route.face;
    }
    route.placeX = placeX;
    route.placeY = placeY;
    route.seenGoalX = route.goalX;
    route.seenGoalY = route.goalY;
    route.goalFace = locate(mesh, route.goalFace, route.goalX, route.goalY);
    const runsOut = !route.isWhole && route.last - route.first < 3 * FORESIGHT;
    const isFit = route.hasPath && route.strayed < STRAYING && !runsOut;
    if (isFit && servesGoal(route, route.pathGoalX, route.pathGoalY, route.pathFace)) {
        if (!route.isCutOff) {
            route.endX = route.goalX;
            route.endY = route.goalY;
        }
    } else if (isInLine(route, mesh)) {
        takeLine(route, mesh);
    } else {
        route.isWaiting = true;
    }
}

/**
 * Whether the agent cannot head straight for the end. If so, `funnel.aim` is where it should head.
 * @type {(route: Route, mesh: Mesh, funnel: Funnel) => boolean}
 */
function isBent(route, mesh, funnel) {
    const last = min(route.last, route.first + FORESIGHT);
    openFunnel(funnel, route.placeX, route.placeY, mesh.edges[route.path[route.first]]);
    for (let k = route.first; k < last; k++) {
        const number = route.path[k];
        mesh.work += 3;
        const edge = mesh.edges[number];
        const clearance = min(CORNER_BERTH * route.width, edge.width / 2);
        // If the end is close to a corner, the agent must be allowed as close.
        const leftClearance = min(clearance, sqrt((route.endX - edge.startX) * (route.endX - edge.startX)
                + (route.endY - edge.startY) * (route.endY - edge.startY)));
        const rightClearance = min(clearance,
                sqrt((route.endX - edge.endX) * (route.endX - edge.endX)
                + (route.endY - edge.endY) * (route.endY - edge.endY)));
        if (narrow(funnel, funnel.left, funnel.right, edge.startX, edge.startY, leftClearance)) return true;
        if (narrow(funnel, funnel.right, funnel.left, edge.endX, edge.endY, rightClearance)) return true;
    }
    if (last === route.last && route.isWhole) {
        return hides(funnel, funnel.left, route.endX, route.endY, false)
            || hides(funnel, funnel.right, route.endX, route.endY, false);
    }
    const farthest = mesh.edges[route.path[last - 1]];
    const share = shareAlong(farthest, route.endX, route.endY);
    const onwardX = farthest.startX + (farthest.endX - farthest.startX) * share;
    const onwardY = farthest.startY + (farthest.endY - farthest.startY) * share;
    if (!hides(funnel, funnel.left, onwardX, onwardY, true)
            && !hides(funnel, funnel.right, onwardX, onwardY, true)) {
        funnel.aimX = onwardX;
        funnel.aimY = onwardY;
        funnel.run = sqrt((onwardX - route.placeX) * (onwardX - route.placeX)
                + (onwardY - route.placeY) * (onwardY - route.placeY));
    }
    return true;
}

/** @type {(route: Route, mesh: Mesh, funnel: Funnel) => void} */
function takeAim(route, mesh, funnel) {
    route.leeway = LEEWAY * route.width;
    if (route.hasPath) {
        route.hasAim = route.first < route.last && isBent(route, mesh, funnel);
        if (route.hasAim) {
            route.aimX = funnel.aimX;
            route.aimY = funnel.aimY;
            route.leeway = min(route.leeway, funnel.run + route.width / 4);
        }
    }
}

/**
 * Copies the route's path from a search that has found it.
 * @type {(route: Route, mesh: Mesh, search: Search) => void}
 */
function takePath(route, mesh, search) {
    beginPath(route, search.query.goalX, search.query.goalY, search.query.face);
    let number = bestEntry(search, mesh, route.face, route.placeX, route.placeY);
    if (number === NONE || route.face === search.query.face) return;
    const source = search.labels[number].source;
    route.isCutOff = mesh.edges[source].width < route.width;
    route.endX = search.labels[source].cone.bendX;
    route.endY = search.labels[source].cone.bendY;
    while (number !== NONE && !(route.isCutOff && number === source)) {
        if (route.last === PATH_ROOM) {
            route.isWhole = false;
            break;
        }
        route.path[route.last] = number;
        route.last += 1;
        number = search.labels[number].back;
    }
    mesh.work += (route.last - route.first) / 4;
}

/** @type {(query: Query, route: Route) => void} */
function setQuery(query, route) {
    query.goalX = route.seenGoalX;
    query.goalY = route.seenGoalY;
    query.face = route.goalFace;
    query.focusX = route.placeX;
    query.focusY = route.placeY;
    query.width = route.width;
}

// ---- Chasing: agents that follow a target, or a goal that moves, travel as a pack and close round it ----

/** @type {(me: Mind) => void} */
function leavePack(me) {
    me.heap = 0.0;
    me.circled = 0.0;
    me.recount = 0.0;
    me.wayRound = 0.0;
}

/**
 * Whether its target chases a chaser. It then stands its ground, or a ring of them would drift off.
 * @type {(me: Mind, agents: Mind[]) => boolean}
 */
function isFighting(me, agents) {
    if (me.target === 0 || agents[me.target - 1].target === 0) return false;
    return agents[agents[me.target - 1].target - 1].target > 0;
}

/**
 * Sets `is_chasing`, and `drift` to the goal's velocity while no wall is between them.
 * @type {(me: Mind, agents: Mind[], dt: number) => void}
 */
function watchGoal(me, agents, dt) {
    const moments = dt * me.topSpeed / me.radius;
    const shiftX = me.goalX - me.formerGoalX, shiftY = me.goalY - me.formerGoalY;
    const wasChasing = me.isChasing;
    me.formerGoalX = me.goalX;
    me.formerGoalY = me.goalY;
    me.watching = max(me.watching - moments, 0.0);
    if (!me.hasGoal || !isShorter(shiftX, shiftY, JUMP * me.radius)) {
        me.watching = 0.0;
    } else if (shiftX !== 0 || shiftY !== 0) {
        me.isChasing = me.watching > 0;
        me.watching = WATCH_FOR;
    }
    me.isChasing = me.target > 0 || (me.isChasing && me.watching > 0);
    if (wasChasing && !me.isChasing) {
        leavePack(me);
    }
    if (me.isChasing && me.watching > 0 && me.straight === me.left && !isFighting(me, agents)) {
        const share = moments / (moments + DRIFT_LAG);
        me.driftX = me.driftX + (shiftX * (1 / dt) - me.driftX) * share;
        me.driftY = me.driftY + (shiftY * (1 / dt) - me.driftY) * share;
    } else {
        me.driftX = 0.0;
        me.driftY = 0.0;
    }
}

/**
 * Whether `other` is its target, or is on its goal and does not yield.
 * @type {(other: Mind, me: Mind) => boolean}
 */
function isQuarry(other, me) {
    return chases(me, other) || (!other.yields && shareAGoal(me, other));
}

/**
 * Whether `other` is its quarry, or is ahead of it in its pack. A higher priority is always ahead.
 * @type {(me: Mind, other: Mind, thing: Thing) => boolean}
 */
function follows(me, other, thing) {
    if (isQuarry(other, me)) return true;
    if (!shareAGoal(me, other)) return false;
    if (other.priority !== me.priority) return other.priority > me.priority;
    const [mineX, mineY] = unit(me.preferredX, me.preferredY);
    const [itsX, itsY] = unit(other.preferredX, other.preferredY);
    return dot(thing.towardsX, thing.towardsY, mineX + itsX, mineY + itsY) > 0;
}

/**
 * Sets `heap`. It counts only those at least as near to the goal, so that the pack grows evenly.
 * @type {(me: Mind, agents: Mind[], count: number) => void}
 */
function measurePack(me, agents, count) {
    let heap = 0.0;
    for (let k = 0; k < count; k++) {
        const anyone = agents[k];
        const isAhead = anyone.left <= me.left || anyone.priority > me.priority;
        if (isQuarry(anyone, me) || (isAhead && shareAGoal(me, anyone))) {
            heap += anyone.radius * anyone.radius;
        }
    }
    me.heap = max(me.heap, heap);
    me.recount = me.circled + RECOUNT_EVERY;
}

/**
 * Turns `desired` round the pack, to the same side until it meets a wall.
 * @type {(me: Mind, agents: Mind[], seen: Thing[]) => void}
 */
function walkRound(me, agents, seen) {
    if (me.wayRound === 0) {
        const toRight = turnClear(me, 1.0, true, agents, seen);
        if (toRight > 0) {
            me.wayRound = toRight <= turnClear(me, -1.0, true, agents, seen) ? 1.0 : -1.0;
        }
    }
    if (me.wayRound !== 0) {
        const turn = turnClear(me, me.wayRound, true, agents, seen);
        [me.desiredX, me.desiredY] = turned(me.desiredX, me.desiredY, me.wayRound * turn);
        if (meetsWall(me, 0.0, 0.0, seen)) {
            me.wayRound = -me.wayRound;
            me.heap *= CRAMPED;
        }
    }
}

/**
 * Sets `desired` to keep up with the goal, and to close in or walk round the pack to a nearer place.
 * @type {(me: Mind, agents: Mind[], count: number, seen: Thing[]) => void}
 */
function chase(me, agents, count, seen) {
    const [aheadX, aheadY] = unit(me.preferredX, me.preferredY);
    const isOnGoal = me.target === 0 && me.left < REACH * me.radius;
    let isFirst = isOnGoal;  // nobody is between it and the goal
    let isHeld = isOnGoal;
    let isQueuing = false;
    let meetsPack = false;
    let stream = 0.0;  // the sum of `way_round` over those ahead
    for (let k = 0, end = me.agentsSeen; k < end; k++) {
        const thing = seen[k];
        const other = agents[thing.slot];
        if (follows(me, other, thing)) {
            const isClose = thing.gap < HELD * me.radius;
            isQueuing = isQueuing || isClose;
            if (isQuarry(other, me)) {
                isFirst = isFirst || isClose;
            } else {
                me.heap = max(me.heap, other.heap);
            }
            if (other.settled > 0 || isQuarry(other, me)) {
                meetsPack = true;
                isHeld = isHeld || (isClose && thing.towardsX * aheadX + thing.towardsY * aheadY > 0.3);
            } else if (isClose && other.wayRound !== 0) {  // go round the same way, so as not to block them
                meetsPack = true;
                stream += other.wayRound;
            }
        }
    }
    if (me.wayRound === 0) {
        me.wayRound = min(max(stream, -1.0), 1.0);
    }
    if (isHeld || isQueuing) {  // waiting in a queue does not count as being stuck
        restartWaiting(me);
        me.delay = 0.0;
    }
    if (!meetsPack) {
        leavePack(me);
    } else if (me.circled >= me.recount) {
        measurePack(me, agents, count);
    }

    me.settled = 0.0;
    const nearEnough = SPREAD * sqrt(me.heap) + TIRING * me.circled * me.radius;
    if (meetsPack && !isFirst && me.left > nearEnough && me.straight === me.left) {
        walkRound(me, agents, seen);
    } else if (isHeld) {
        me.settled = max(me.left, GRAZE * me.radius);
        [me.desiredX, me.desiredY] = shorten(me.desiredX, me.desiredY, PRESS * me.topSpeed);
    }
    if (meetsPack) {  // keeping up with the goal comes first, and closing in gets the speed that is left
        const spare = max(me.topSpeed - sqrt(me.driftX * me.driftX + me.driftY * me.driftY), PRESS * me.topSpeed);
        [me.desiredX, me.desiredY] = shorten(me.desiredX, me.desiredY, spare);
    }
    if (isOnGoal) {  // `preferred` stops short of the goal, and would start and stop as that moves
        me.desiredX = (me.goalX - me.placeX) * (me.topSpeed / (EASE * me.radius));
        me.desiredY = (me.goalY - me.placeY) * (me.topSpeed / (EASE * me.radius));
    }
    // Until it arrives, it does not slow down for a goal that is coming towards it.
    const oncoming = isHeld || meetsPack ? 0.0 : min(me.driftX * aheadX + me.driftY * aheadY, 0.0);
    [me.desiredX, me.desiredY] = shorten(me.desiredX + me.driftX - aheadX * oncoming,
            me.desiredY + me.driftY - aheadY * oncoming, me.topSpeed);
}

/**
 * Returns the speed at which it may go towards an agent in sight. Below 0, it must back away.
 * @type {(me: Mind, agents: Mind[], thing: Thing, dt: number) => number}
 */
function safeSpeed(me, agents, thing, dt) {
    const other = agents[thing.slot];
    let pace = other.velocityX * thing.towardsX + other.velocityY * thing.towardsY;
    let spacing = SPACING;
    if (isQuarry(other, me)) {
        spacing = CONTACT;
        if (isFighting(me, agents)) {
            pace = max(pace, 0.0);
        // the guard holds that one back until there is room, so its velocity says little
        } else if (other.yields) {
            pace = min(me.driftX * thing.towardsX + me.driftY * thing.towardsY,
                    other.preferredX * thing.towardsX + other.preferredY * thing.towardsY);
            spacing += 2 * dt * max(-pace, 0.0) / me.radius;
        } else {
            pace = min(me.driftX * thing.towardsX + me.driftY * thing.towardsY, pace + SWAY * me.topSpeed);
        }
    }
    return pace + (thing.gap / me.radius - spacing) * me.topSpeed / BRAKING;
}

/**
 * Limits `asked`, so that it comes up gently behind those that it follows, and then keeps their pace.
 * @type {(me: Mind, agents: Mind[], seen: Thing[], dt: number) => void}
 */
function keepBehind(me, agents, seen, dt) {
    for (let k = 0, end = me.agentsSeen; k < end; k++) {
        const thing = seen[k];
        thing.limit = follows(me, agents[thing.slot], thing) ? safeSpeed(me, agents, thing, dt) : HUGE;
    }
    for (let sweep = 0; sweep < SWEEPS; sweep++) {
        // Use the mean correction, weighted by size. Applied one by one, their order would matter.
        let total = 0.0;
        let correctionX = 0.0, correctionY = 0.0;
        for (let k = 0, end = me.agentsSeen; k < end; k++) {
            const thing = seen[k];
            const excess = max(me.askedX * thing.towardsX + me.askedY * thing.towardsY - thing.limit, 0.0);
            total += excess;
            correctionX = correctionX + thing.towardsX * (excess * excess);
            correctionY = correctionY + thing.towardsY * (excess * excess);
        }
        if (total === 0) break;
        me.askedX = me.askedX - correctionX * (1 / total);
        me.askedY = me.askedY - correctionY * (1 / total);
    }
    [me.askedX, me.askedY] = shorten(me.askedX, me.askedY, me.topSpeed);
}

// ---- Connects an agent to its route: passes its goal on, and turns the route into a preferred velocity ----

/** @type {(me: Mind, dt: number) => void} */
function setOut(me, dt) {
    beginTrip(me);
    me.age = dt * ((me.slot * GOLDEN_ANGLE % 1 + 1) % 1) / 2;  // unequal ages settle who has the right of way
}

/** @type {(route: Route) => void} */
function dropRoute(route) {
    route.hasPath = false;
    route.hasAim = false;
    route.isCutOff = false;
    route.leeway = 0.0;
}

/**
 * Tells the route where the agent and its goal are. If the goal has jumped, the old path is dropped.
 * @type {(route: Route, me: Mind, goalX: number, goalY: number, stamp: number, dt: number) => void}
 */
function informRoute(route, me, goalX, goalY, stamp, dt) {
    const width = (2 - FIT / 2) * me.radius;
    const shift = sqrt((route.goalX - goalX) * (route.goalX - goalX)
            + (route.goalY - goalY) * (route.goalY - goalY));
    if (width !== route.width || (shift > width
            && 2 * shift > sqrt((me.placeX - goalX) * (me.placeX - goalX)
            + (me.placeY - goalY) * (me.placeY - goalY)))) {
        dropRoute(route);
    }
    if (route.isWedged && route.stamp !== stamp) {  // the walls that held it may have gone
        me.settled = 0.0;
    }
    route.goalX = goalX;
    route.goalY = goalY;
    route.hereX = me.placeX;
    route.hereY = me.placeY;
    route.width = width;
    route.leeway -= sqrt(me.desiredX * me.desiredX + me.desiredY * me.desiredY) * dt;
}

/**
 * Sets `preferred`. An agent that cannot reach its goal heads for the nearest point that it can.
 * @type {(me: Mind, route: Route, plugs: Walls, dt: number) => void}
 */
function headForGoal(me, route, plugs, dt) {
    const isShort = route.isCutOff && !isUnderPlug(plugs, route);
    me.goalX = isShort ? route.endX : route.goalX;
    me.goalY = isShort ? route.endY : route.goalY;
    const shortfall = sqrt((route.goalX - me.goalX) * (route.goalX - me.goalX)
            + (route.goalY - me.goalY) * (route.goalY - me.goalY));
    if (abs(shortfall - route.shortfall) > HOME * me.radius) {
        setOut(me, dt);
    }
    route.shortfall = shortfall;
    if (shortfall > HOME * me.radius) {
        me.target = 0;
    }
    const wayX = (route.hasAim ? route.aimX : me.goalX) - me.placeX;
    const wayY = (route.hasAim ? route.aimY : me.goalY) - me.placeY;
    me.straight = sqrt(wayX * wayX + wayY * wayY);
    me.left = route.hasAim ? me.straight + sqrt((me.goalX - route.aimX) * (me.goalX - route.aimX)
            + (me.goalY - route.aimY) * (me.goalY - route.aimY)) : me.straight;
    let pace = me.straight > 0 ? arrivalSpeed(me) / me.straight : 0.0;
    pace = min(pace, me.topSpeed / (LONGEST_STEP * me.radius));  // if no new aim comes, it waits at the last
    me.preferredX = wayX * pace;
    me.preferredY = wayY * pace;
    route.isWedged = route.isWedged && me.settled > 0;
}

// ---- Spreads the work on routes over the steps. Work is counted, not timed, so that a run can be repeated ----

/** @type {(planner: Planner, walls: Walls) => number} */
function stampOf(planner, walls) {
    return walls.stamp + planner.plugs.stamp;
}

/** @type {(planner: Planner, walls: Walls) => boolean} */
function beginMesh(planner, walls) {
    planner.builder.stage = FRAMING;
    planner.builder.pieces = 0;
    clearWalls(planner.walls);
    if (!copyWalls(walls, planner.walls) || !copyWalls(planner.plugs, planner.walls)) return false;
    planner.walls.stamp = stampOf(planner, walls);
    return true;
}

/**
 * Returns the mesh that is in use, or else the spare one.
 * @type {(planner: Planner, inUse: boolean) => Mesh}
 */
function meshOf(planner, inUse) {
    if ((planner.usesOther && inUse) || !(planner.usesOther || inUse)) return planner.otherMesh;
    return planner.oneMesh;
}

/**
 * Builds on, for some `work` and up to a number of `pieces`. A mesh that is whole goes into use.
 * @type {(planner: Planner, work: number, pieces: number) => boolean}
 */
function growMesh(planner, work, pieces) {
    const mesh = meshOf(planner, false);
    mesh.work = 0.0;
    while (planner.walls.stamp !== planner.stamp && mesh.work <= work && planner.builder.pieces < pieces) {
        if (!buildPiece(planner.builder, mesh, planner.walls)) return false;
        if (!reserveSearch(planner.search, mesh.edgeCount)) return false;
        if (planner.builder.stage === BUILT) {
            planner.usesOther = !planner.usesOther;
            planner.stamp = planner.walls.stamp;
            planner.uses = 0;
            planner.search.query.width = 0.0;
        }
    }
    return true;
}

/**
 * Whether a route needs refreshing, because the walls have changed or the agent or its goal has moved.
 * @type {(route: Route, stamp: number) => boolean}
 */
function isDue(route, stamp) {
    const shift = sqrt((route.seenGoalX - route.goalX) * (route.seenGoalX - route.goalX)
            + (route.seenGoalY - route.goalY) * (route.seenGoalY - route.goalY));
    if (route.stamp !== stamp || (route.isCutOff && shift > route.width / 4)) return true;
    return sqrt((route.placeX - route.hereX) * (route.placeX - route.hereX)
            + (route.placeY - route.hereY) * (route.placeY - route.hereY)) + shift >= route.leeway;
}

/** @type {(planner: Planner, mesh: Mesh, route: Route) => void} */
function refreshRoute(planner, mesh, route) {
    if (isDue(route, planner.stamp)) {
        updateRoute(route, mesh, planner.stamp);
        takeAim(route, mesh, planner.funnel);
    }
}

/**
 * Refreshes the routes that are due, in turn. Returns whether all were done within the work `limit`.
 * @type {(planner: Planner, mesh: Mesh, limit: number) => boolean}
 */
function refreshRoutes(planner, mesh, limit) {
    for (let agent = 0, end = planner.count; agent < end; agent++) {
        if (mesh.work > limit) return false;
        planner.nextLook = planner.nextLook + 1 < planner.count ? planner.nextLook + 1 : 0;
        refreshRoute(planner, mesh, planner.routes[planner.nextLook]);
    }
    return true;
}

/**
 * Whether the search has so far gone as one for the route's own width would have.
 * @type {(search: Search, route: Route) => boolean}
 */
function suitsWidth(search, route) {
    const isRunning = search.query.width > 0;
    return isRunning && route.width > search.widestShut && route.width <= search.narrowestOpen;
}

/**
 * Continues the search for each route that has joined it. Returns whether all were done in time.
 * @type {(planner: Planner, mesh: Mesh, limit: number) => boolean}
 */
function serveJoined(planner, mesh, limit) {
    const search = planner.search;
    mesh.work += planner.count / 8;
    for (let k = 0, end = planner.count; k < end; k++) {
        const route = planner.routes[k];
        while (route.hasJoined) {
            if (mesh.work > limit) return false;
            if (route.stamp !== planner.stamp || !suitsWidth(search, route)) {
                route.hasJoined = false;
            } else if (hasFound(search, mesh, route.face, route.placeX, route.placeY)) {
                takePath(route, mesh, search);
                takeAim(route, mesh, planner.funnel);
            } else {
                for (let round = 0; round < ROUNDS; round++) {
                    searchOn(search, mesh);
                }
            }
        }
    }
    return true;
}

/**
 * Gives the turn to the next route that waits for a search. Returns whether there is one.
 * @type {(planner: Planner) => boolean}
 */
function nextWaiting(planner) {
    for (let agent = 0, end = planner.count; agent < end; agent++) {
        planner.nextSearch = planner.nextSearch + 1 < planner.count ? planner.nextSearch + 1 : 0;
        const route = planner.routes[planner.nextSearch];
        if (route.isWaiting && route.stamp === planner.stamp) return true;
    }
    return false;
}

/**
 * Runs searches in turn, each shared by the routes to its goal. Returns whether none is left waiting.
 * @type {(planner: Planner, mesh: Mesh, limit: number) => boolean}
 */
function runSearches(planner, mesh, limit) {
    const query = planner.search.query;
    while (serveJoined(planner, mesh, limit) && mesh.work <= limit) {
        if (!nextWaiting(planner)) return true;
        const first = planner.routes[planner.nextSearch];
        if (!(suitsWidth(planner.search, first) && servesGoal(first, query.goalX, query.goalY, query.face))) {
            setQuery(query, first);
            beginSearch(planner.search, mesh);
        }
        for (let k = 0, end = planner.count; k < end; k++) {
            const route = planner.routes[k];
            route.hasJoined = route.isWaiting && servesGoal(route, query.goalX, query.goalY, query.face);
        }
    }
    return false;
}

/**
 * Visits about `work` triangles to build a mesh or to search one, and as many to refresh routes.
 * @type {(planner: Planner, walls: Walls, work: number) => boolean}
 */
function planRoutes(planner, walls, work) {
    // A mesh is always finished, and then used for a while. Otherwise changing walls would leave no routes.
    const hasHadUse = planner.isServed || planner.uses === FAIR_USE || planner.stamp === 0;
    const isFree = planner.walls.stamp === planner.stamp && hasHadUse;
    if (isFree && planner.stamp !== stampOf(planner, walls) && !beginMesh(planner, walls)) return false;
    const spare = meshOf(planner, false);
    if (!growMesh(planner, planner.isServed ? work : work / 2, Infinity)) return false;
    const left = work - spare.work;
    planner.isServed = true;
    if (planner.stamp > 0) {
        const mesh = meshOf(planner, true);
        mesh.work = 0.0;
        planner.uses = min(planner.uses + 1, FAIR_USE);
        const areRefreshed = refreshRoutes(planner, mesh, work);
        planner.isServed = runSearches(planner, mesh, mesh.work + max(left, work / 8)) && areRefreshed;
    }
    return true;
}

// ---- How an agent gives way: to one who insists, to a higher priority, and to one that it overlaps ----

/**
 * Returns the shorter way out of the path of `other`, as a unit vector.
 * @type {(other: Mind, thing: Thing) => [number, number]}
 */
function wayAside(other, thing) {
    const [pathX, pathY] = unit(other.intentX, other.intentY);
    const side = pathX * thing.towardsY - pathY * thing.towardsX < 0 ? 1.0 : -1.0;
    return [-pathY * side, pathX * side];
}

/**
 * Adds to `sidestep` no more than `other` needs. Returns whether it needed anything.
 * @type {(me: Mind, other: Mind, thing: Thing) => boolean}
 */
function leaveRoom(me, other, thing) {
    const allowed = (thing.gap / me.radius - ROOM) * me.topSpeed / YIELDING;
    const excess = dot(me.intentX - other.intentX, me.intentY - other.intentY, thing.towardsX, thing.towardsY)
            - allowed;
    if (excess <= 0) return false;
    const [asideX, asideY] = wayAside(other, thing);
    me.sidestepX = me.sidestepX + (asideX * ASIDE - thing.towardsX) * excess;
    me.sidestepY = me.sidestepY + (asideY * ASIDE - thing.towardsY) * excess;
    return true;
}

/** @type {(me: Mind, wayX: number, wayY: number) => void} */
function runTowards(me, wayX, wayY) {
    const [directionX, directionY] = unit(wayX, wayY);
    me.intentX = directionX * me.topSpeed;
    me.intentY = directionY * me.topSpeed;
}

/** @type {(me: Mind, other: Mind, thing: Thing) => void} */
function stepBack(me, other, thing) {
    const [aheadX, aheadY] = unit(me.desiredX, me.desiredY);
    const [pathX, pathY] = unit(other.intentX, other.intentY);
    if (thing.towardsX * aheadX + thing.towardsY * aheadY < -0.3 && pathX * aheadX + pathY * aheadY > 0.3) {
        me.intentX = me.desiredX;  // it is in front, and going the same way
        me.intentY = me.desiredY;
    } else {
        const [asideX, asideY] = wayAside(other, thing);
        runTowards(me, (asideX + pathX) * 0.7 - thing.towardsX - aheadX,
                (asideY + pathY) * 0.7 - thing.towardsY - aheadY);
    }
}

/**
 * If an agent with a stronger claim insists on its way, `me` steps back and aside.
 *
 * It takes over that claim, so that those behind it give way too. That loosens a jam, but it would scatter a
 * formation, whose members would all insist on going back. So an agent near its goal only makes room.
 * @type {(me: Mind, agents: Mind[], seen: Thing[]) => void}
 */
function giveWay(me, agents, seen) {
    const own = me.desiredX !== 0 || me.desiredY !== 0 ? seniority(me) : 0.0;
    const isByWall = me.thingsSeen > me.agentsSeen;  // if it only made room there, it could be wedged
    let strongest = 0.0;  // the strongest claim that it must step back for
    let index = 0;
    for (let k = 0, end = me.agentsSeen; k < end; k++) {
        const thing = seen[k];
        const other = agents[thing.slot];
        // of two equal claims, the nearer wins
        const claim = other.claim - HOP * (1 + abs(thing.gap) / me.radius);
        if (claim <= (outranks(other, me) ? 0.0 : own) || outranks(me, other)) continue;
        if (thing.gap > IN_THE_WAY * me.radius
                || thing.towardsX * other.intentX + thing.towardsY * other.intentY >= 0) {
            continue;
        }
        const isUrgent = claim > EMERGENCY / 2;
        // A settled agent does not move for others in its own heap, or the heap would never come to rest.
        if (!isUrgent && (chases(other, me) || (me.settled > 0 && shareAGoal(me, other)))) continue;
        if (isNearGoal(me) && !isUrgent && !(isByWall && isStuck(other))) {
            if (leaveRoom(me, other, thing)) {
                me.claim = max(me.claim, claim);
            }
        } else if (claim > strongest) {
            strongest = claim;
            index = k;
        }
    }
    if (strongest > me.claim) {
        me.claim = strongest;
        me.sidestepX = 0.0;
        me.sidestepY = 0.0;
        stepBack(me, agents[seen[index].slot], seen[index]);
    }
}

/**
 * Makes room at once for a higher priority, and for an equal who is making room for one.
 * @type {(me: Mind, agents: Mind[], seen: Thing[]) => void}
 */
function yieldToPriority(me, agents, seen) {
    for (let k = 0, end = me.agentsSeen; k < end; k++) {
        const thing = seen[k];
        const other = agents[thing.slot];
        const relays = outranks(other, me) ? RELAYS : other.relays - 1;
        if (relays < 1 || outranks(me, other) || chases(other, me)) continue;
        if (thing.towardsX * other.intentX + thing.towardsY * other.intentY < 0 && leaveRoom(me, other, thing)) {
            me.relays = max(me.relays, relays);
        }
    }
}

/**
 * If `me` overlaps others, replaces its intent with moving away. It does not flee from what it chases.
 * @type {(me: Mind, agents: Mind[], seen: Thing[]) => void}
 */
function separate(me, agents, seen) {
    let awayX = 0.0, awayY = 0.0;
    for (let k = 0, end = me.agentsSeen; k < end; k++) {
        const thing = seen[k];
        if (thing.gap < -GRAZE * me.radius && !(me.isChasing && isQuarry(agents[thing.slot], me))) {
            awayX = awayX - thing.towardsX;
            awayY = awayY - thing.towardsY;
        }
    }
    if (awayX !== 0 || awayY !== 0) {
        runTowards(me, awayX, awayY);
        me.claim = EMERGENCY;
    }
}

// ---- The evolved part: one small network runs for each thing in sight, and its pushes are added up ----

/**
 * Returns its intended speed squared. This fades near its goal, or a formation would never settle.
 * @type {(me: Mind) => number}
 */
function urge(me) {
    const square = me.intentX * me.intentX + me.intentY * me.intentY;
    if (me.hasGoal && me.claim === 0 && me.left < HOMING * me.radius) {
        return square * me.left / (HOMING * me.radius);
    }
    return square;
}

/**
 * Whether `me` is closing in on a goal that they share, and need not make room for `other`.
 * @type {(me: Mind, other: Mind) => boolean}
 */
function gathersWith(me, other) {
    if (me.straight !== me.left || !shareAGoal(me, other)) return false;
    return me.settled > 0 || (other.desiredX === 0 && other.desiredY === 0)
            || (other.yields && other.left >= me.left);
}

/**
 * An agent ignores those of lower priority, its chasers, its pack, and those that it gathers with.
 * @type {(me: Mind, other: Mind) => boolean}
 */
function avoids(me, other) {
    if (outranks(me, other) || chases(other, me)) return false;
    if (me.isChasing) return !shareAGoal(me, other);
    return !me.hasGoal || !gathersWith(me, other);
}

/**
 * Works out the network's inputs for one thing, and adds its push. For a wall, `other` is `me`.
 *
 * `slowness` is 1 over its top speed, and `per_radius` 1 over the mean radius of the two.
 * @type {(me: Mind, other: Mind, thing: Thing, closeness: number, weight: number, slowness: number,
 *     perRadius: number) => void}
 */
function sense(me, other, thing, closeness, weight, slowness, perRadius) {
    const isWall = thing.slot === WALL ? 1.0 : 0.0;
    // Split each vector along and across the line to the thing, in top speeds. A wall's vectors are 0.
    const axisX = thing.towardsX * slowness, axisY = thing.towardsY * slowness;
    const itsAxisX = axisX * (1 - isWall), itsAxisY = axisY * (1 - isWall);
    const myAlong = axisX * me.velocityX + axisY * me.velocityY;
    const myAcross = axisX * me.velocityY - axisY * me.velocityX;
    const itsAlong = itsAxisX * other.velocityX + itsAxisY * other.velocityY;
    const itsAcross = itsAxisX * other.velocityY - itsAxisY * other.velocityX;
    const closing = myAlong - itsAlong;
    const passing = myAcross - itsAcross;
    const gap = max(thing.gap * perRadius, 0.0);
    // How far apart the two will pass if neither steers, where 1 is just clear.
    const miss = (gap + 2) * passing / ((sqrt(closing * closing + passing * passing) + TINY) * LANE);
    const aim = 1 - miss * miss;
    const threat = (closing + abs(closing)) * (aim + abs(aim)) / 4;  // 0 unless both are positive
    const threatSide = threat * miss / (abs(miss) + TIGHT);
    const tightness = 2 * TIGHT / (gap + TIGHT);
    const larger = (other.radius - me.radius) * perRadius;
    const unyielding = holdsCourse(other, me) ? 1.0 : 0.0;
    const older = other.age - me.age;
    addPush(me, thing.towardsX * weight, thing.towardsY * weight, closeness, tightness, myAlong, myAcross,
            itsAlong, itsAcross, axisX * me.intentX + axisY * me.intentY, axisX * me.intentY - axisY * me.intentX,
            itsAxisX * other.intentX + itsAxisY * other.intentY,
            itsAxisX * other.intentY - itsAxisY * other.intentX, threat, threatSide, isWall, unyielding, larger,
            older / (abs(older) + 1e-100));
}

/**
 * Sets `company`, and adds up `pushes`. An agent gets none while it insists or gives way.
 * @type {(me: Mind, agents: Mind[], seen: Thing[]) => void}
 */
function addPushes(me, agents, seen) {
    me.pushesX = 0.0;
    me.pushesY = 0.0;
    if (me.claim > 0 || (me.sidestepX !== 0 || me.sidestepY !== 0)) {
        me.company = 0.0;
        return;
    }
    let company = 0.0;
    const myUrge = urge(me);
    const slowness = 1 / me.topSpeed;
    for (let k = 0, end = me.agentsSeen; k < end; k++) {
        const thing = seen[k];
        const other = agents[thing.slot];
        const perRadius = 2 / (me.radius + other.radius);
        let closeness = 1 - thing.gap * perRadius / SIGHT;  // 0 at the edge of sight
        // Scale by the stronger of the two urges, so that an idle crowd stays still and a disturbance fades.
        const weight = closeness * min(max(myUrge, urge(other)) * slowness * slowness, 1.0);
        if (weight > 0 && avoids(me, other)) {
            company += weight;
            sense(me, other, thing, closeness, weight, slowness, perRadius);
        }
    }
    me.company = min(company, 1.0);
    for (let k = me.agentsSeen, end = me.thingsSeen; k < end; k++) {
        const wall = seen[k];
        if (wall.isVisible && company > 0) {  // pushed by walls, a lone agent might refuse a door
            let closeness = 1 - wall.gap / (WALL_SIGHT * me.radius);
            sense(me, me, wall, closeness, closeness * me.company, slowness, 1 / me.radius);
        }
    }
}

/**
 * Sets `asked` to a velocity that eases towards the intent plus the pushes, stably for any `dt`.
 * @type {(me: Mind, dt: number) => void}
 */
function followIntent(me, dt) {
    let targetX = me.intentX * (1 + PULL * me.company) + me.pushesX * me.topSpeed;
    let targetY = me.intentY * (1 + PULL * me.company) + me.pushesY * me.topSpeed;
    if (!(targetX * targetX + targetY * targetY < HUGE * HUGE)) {  // a network may overflow
        targetX = 0.0;
        targetY = 0.0;
    }
    let changeX = me.desiredX - me.formerDesiredX, changeY = me.desiredY - me.formerDesiredY;
    // When it stops, the change is its actual velocity, which is already 0 if it was blocked.
    if ((me.desiredX === 0 && me.desiredY === 0) && (changeX !== 0 || changeY !== 0)) {
        changeX = -me.velocityX;
        changeY = -me.velocityY;
    }
    const haste = me.isChasing && me.heap > 0 ? 0.0 : HASTE;  // haste makes a pack twitch
    const velocityX = me.velocityX + changeX * haste;
    const velocityY = me.velocityY + changeY * haste;
    const lag = me.sidestepX === 0 && me.sidestepY === 0 ? LAG : min(LAG, QUICK);
    const share = dt * me.topSpeed / (dt * me.topSpeed + lag * me.radius);
    [me.askedX, me.askedY] = shorten(velocityX + (targetX - velocityX) * share,
            velocityY + (targetY - velocityY) * share, me.topSpeed);
    if ((targetX === 0 && targetY === 0) && sqrt(me.askedX * me.askedX + me.askedY * me.askedY)
            < AT_REST * me.topSpeed) {
        me.askedX = 0.0;
        me.askedY = 0.0;
    }
}

/**
 * Sets `asked` to the brain's choice, corrected if it must keep behind, brake, dodge or leave a wall.
 * @type {(me: Mind, agents: Mind[], seen: Thing[], dt: number) => void}
 */
function chooseVelocity(me, agents, seen, dt) {
    followIntent(me, dt);
    me.dodging = false;
    if (me.isChasing && me.claim === 0) {
        keepBehind(me, agents, seen, dt);
        if (isShorter(me.askedX, me.askedY, AT_REST * me.topSpeed)) {
            me.askedX = 0.0;
            me.askedY = 0.0;
        }
    }
    if (me.wary) {
        brake(me, agents, seen, dt);
        dodge(me, agents, seen);
    }
    if (me.inWall) {
        for (let k = me.agentsSeen, end = me.thingsSeen; k < end; k++) {
            const wall = seen[k];
            if (wall.isVisible && wall.gap < -GRAZE * me.radius) {
                [me.askedX, me.askedY] = shorten(me.askedX - wall.towardsX * me.topSpeed,
                        me.askedY - wall.towardsY * me.topSpeed, me.topSpeed);
            }
        }
    }
}

// ---- All that a crowd keeps, and how it takes in the game's agents at the start of a step ----

/** @type {(world: World, me: Mind) => boolean} */
function isListed(world, me) {
    return me.slot < world.count && world.agents[me.slot] === me;
}

/**
 * A wish that turns back counts as the start of a new trip.
 * @type {(me: Mind, wishX: number, wishY: number, dt: number) => void}
 */
function followWish(me, wishX, wishY, dt) {
    if ((wishX !== 0 || wishY !== 0) && wishX * me.wishX + wishY * me.wishY <= 0) {
        setOut(me, dt);
    }
    me.wishX = wishX;
    me.wishY = wishY;
    me.hasGoal = false;
    me.hasTripGoal = false;
    me.settled = 0.0;
    me.left = HUGE;
    me.straight = HUGE;
}

/**
 * Takes an agent into this step. Once all are in, each that `yields` is given a target, goal or wish.
 * @type {(world: World, me: Mind, route: Route, placeX: number, placeY: number, velocityX: number,
 *     velocityY: number, radius: number, topSpeed: number, yields: boolean, priority: number, heading: number,
 *     dt: number) => void}
 */
function addAgent(world, me, route, placeX, placeY, velocityX, velocityY, radius, topSpeed, yields, priority,
        heading, dt) {
    if (isListed(world, me)) return;  // the game has listed it twice
    const tookPart = me.takesPart;
    me.takesPart = isSize(radius) && abs(placeX) + abs(placeY) < FARTHEST * radius;
    me.status = IDLE;
    // If the game has just taken over this agent, the velocity that the last step gave it must be cleared.
    const isLetGo = me.yields && isShorter(velocityX - me.meanVelocityX, velocityY - me.meanVelocityY,
            GRAZE * me.topSpeed);
    me.isMoved = me.takesPart && (yields || isLetGo);
    me.yields = me.takesPart && yields && isSize(topSpeed);
    if (!me.takesPart) return;
    me.slot = world.count;
    world.agents[world.count] = me;
    world.moving[world.count] = me;
    world.routes[world.count] = route;
    world.count += 1;
    me.radius = radius;
    me.priority = abs(priority) > 0 ? priority : 0.0;  // not a NaN
    me.target = 0;
    if (abs(heading) < HUGE) {
        me.heading = heading;
    }
    me.topSpeed = me.yields ? topSpeed : 0.0;
    me.velocityX = velocityX;
    me.velocityY = velocityY;
    if ((me.isMoved && !me.yields) || !(abs(velocityX) + abs(velocityY) < FASTEST * radius / dt)) {
        me.velocityX = 0.0;
        me.velocityY = 0.0;
    }
    if (!yields && (me.velocityX === 0 && me.velocityY === 0) && tookPart
            && isShorter(placeX - me.placeX, placeY - me.placeY, LEAP * radius)) {
        // The game moves it, and gives no velocity.
        me.velocityX = (placeX - me.placeX) * (1 / dt);
        me.velocityY = (placeY - me.placeY) * (1 / dt);
    }
    me.placeX = placeX;
    me.placeY = placeY;
    me.meanVelocityX = 0.0;
    me.meanVelocityY = 0.0;
    world.squares += radius * radius;
    const parts = dt * me.topSpeed / (LONGEST_STEP * radius);
    world.parts[me.slot] = trunc(max(ceil(min(parts, MOST_STEPS)), 1.0));
    if (parts > MOST_STEPS) {  // Its wishes slow down too, or it would think itself blocked, and back off.
        me.topSpeed *= MOST_STEPS / parts;
        [me.desiredX, me.desiredY] = shorten(me.desiredX, me.desiredY, me.topSpeed);
    }
    if (me.yields) {
        world.largest = max(world.largest, radius);
    } else {
        followWish(me, me.velocityX, me.velocityY, dt);
    }
}

/**
 * Begins a step, with room for `most` agents.
 * @type {(world: World, most: number) => boolean}
 */
function clearAgents(world, most) {
    world.count = 0;
    world.squares = 0.0;
    world.largest = 0.0;
    if (!(reserve(world.routes, most, () => new Route())
            && reserve(world.planner.routes, most, () => new Route()))) {
        return false;
    }
    if (!(reserve(world.parts, most, () => 0) && reserve(world.moving, most, () => new Mind()))) return false;
    return reserve(world.agents, most, () => new Mind())
            && reserve(world.seen, most + world.walls.count, () => new Thing());
}

/** @type {(me: Mind, goalX: number, goalY: number, dt: number) => void} */
function giveGoal(me, goalX, goalY, dt) {
    if (!(abs(goalX) + abs(goalY) < FARTHEST * me.radius)) {
        followWish(me, 0.0, 0.0, dt);
        return;
    }
    const shiftX = goalX - me.tripGoalX, shiftY = goalY - me.tripGoalY;
    if (!me.hasTripGoal || !(me.isChasing || shiftX * shiftX + shiftY * shiftY < me.radius * me.radius)) {
        setOut(me, dt);
        me.tripGoalX = goalX;
        me.tripGoalY = goalY;
        me.hasTripGoal = true;
    }
    me.wishX = 0.0;
    me.wishY = 0.0;
    me.hasGoal = true;
    me.goalX = goalX;
    me.goalY = goalY;
}

/**
 * Returns whether `other` can be chased. A chase is one trip, however far the target moves.
 * @type {(world: World, me: Mind, other: Mind, dt: number) => boolean}
 */
function giveTarget(world, me, other, dt) {
    if (other === me || !isListed(world, other)) return false;
    if (!me.hasGoal || me.hasTripGoal) {
        setOut(me, dt);
    }
    me.target = other.slot + 1;
    me.wishX = 0.0;
    me.wishY = 0.0;
    me.hasGoal = true;
    me.hasTripGoal = false;
    return true;
}

/** @type {(me: Mind, wishX: number, wishY: number, dt: number) => void} */
function giveWish(me, wishX, wishY, dt) {
    if (abs(wishX) + abs(wishY) < HUGE) {
        const share = me.topSpeed / max(sqrt(wishX * wishX + wishY * wishY), me.topSpeed);
        followWish(me, wishX * share, wishY * share, dt);
    } else {
        followWish(me, 0.0, 0.0, dt);
    }
}

// ---- Saving and restoring. Agents hold their own routes, and the mesh and the search are worked out again ----

/** @type {(query: Query, to: Query) => void} */
function copyQuery(query, to) {
    to.goalX = query.goalX;
    to.goalY = query.goalY;
    to.face = query.face;
    to.focusX = query.focusX;
    to.focusY = query.focusY;
    to.width = query.width;
    to.rounds = query.rounds;
}

/**
 * Redoes the saved crowd's work on its mesh and search, all at once. The walls must be set first.
 * @type {(world: World, progress: Progress) => boolean}
 */
function restoreProgress(world, progress) {
    const planner = world.planner;
    planner.nextLook = progress.nextLook;
    planner.nextSearch = progress.nextSearch;
    planner.isServed = progress.isServed;
    world.walls.indexedFor = 0.0;
    if (progress.indexedFor > 0 && !indexWalls(world.walls, progress.indexedFor)) return false;
    clearWalls(planner.plugs);
    planner.walls.stamp = 0.0;
    planner.search.query.width = 0.0;
    const isOfTheseWalls = progress.stamp > 0 && progress.stamp === world.walls.stamp;
    if (isOfTheseWalls && progress.pieces === ALL_PIECES && planner.stamp === progress.stamp) {
        planner.walls.stamp = planner.stamp;  // it has that mesh already
    } else {
        planner.stamp = 0.0;
        if (isOfTheseWalls && !(beginMesh(planner, world.walls) && growMesh(planner, Infinity, progress.pieces))) {
            return false;
        }
    }
    planner.uses = progress.uses;
    if (isOfTheseWalls && progress.query.width > 0) {
        const mesh = meshOf(planner, true);
        copyQuery(progress.query, planner.search.query);
        beginSearch(planner.search, mesh);
        for (let round = 0, end = progress.query.rounds; round < end; round++) {
            searchOn(planner.search, mesh);
        }
    }
    return true;
}

/**
 * Plugs and old walls are not saved. So this crowd drops its meshes of those too, to go on alike.
 * @type {(world: World, progress: Progress) => void}
 */
function saveProgress(world, progress) {
    const planner = world.planner;
    clearWalls(planner.plugs);
    if (planner.stamp !== world.walls.stamp) {
        planner.stamp = 0.0;
        planner.search.query.width = 0.0;
    }
    if (planner.walls.stamp !== world.walls.stamp || planner.builder.stage === BUILT) {
        planner.walls.stamp = planner.stamp;  // so nothing is being built
    }
    progress.stamp = planner.walls.stamp;
    progress.pieces = planner.stamp === 0 ? planner.builder.pieces : ALL_PIECES;
    progress.isServed = planner.isServed;
    progress.uses = planner.uses;
    progress.indexedFor = world.walls.indexedFor;
    progress.nextLook = planner.nextLook;
    progress.nextSearch = planner.nextSearch;
    copyQuery(planner.search.query, progress.query);
}

// ---- Answers a game that asks for a path. It follows a route as a lone agent would, but all at once ----

/**
 * A point that goes straight on takes the place of the last.
 * @type {(tracer: Tracer, pointX: number, pointY: number) => boolean}
 */
function addPoint(tracer, pointX, pointY) {
    const points = tracer.points;
    let at = 2 * tracer.count;
    if (at > 0) {
        const lastX = points[at - 2], lastY = points[at - 1];
        tracer.length += sqrt((pointX - lastX) * (pointX - lastX) + (pointY - lastY) * (pointY - lastY));
        if (at > 2 && abs(turnBetween(points[at - 4], points[at - 3], lastX, lastY, pointX, pointY)) < STRAIGHT) {
            at -= 2;
        }
    }
    if (!reserve(tracer.points, at + 2, () => 0.0)) return false;
    tracer.points[at] = pointX;
    tracer.points[at + 1] = pointY;
    tracer.count = trunc(floor(at / 2)) + 1;
    return true;
}

/**
 * Adds the bends of `route`.
 * @type {(tracer: Tracer, route: Route, planner: Planner) => boolean}
 */
function followRoute(tracer, route, planner) {
    const search = tracer.search;
    const mesh = meshOf(planner, true);
    if (!reserveSearch(search, mesh.edgeCount) || !reserve(route.path, PATH_ROOM, () => 0)) return false;
    updateRoute(route, mesh, planner.stamp);
    setQuery(search.query, route);
    beginSearch(search, mesh);
    // bounded, so that rounding cannot make it loop for ever
    for (let bend = 0, end = 32 * mesh.edgeCount; bend < end; bend++) {
        if (route.isWaiting) {
            while (!hasFound(search, mesh, route.face, route.placeX, route.placeY)) {
                searchOn(search, mesh);
            }
            takePath(route, mesh, search);
        }
        takeAim(route, mesh, planner.funnel);
        if (!route.hasAim) break;
        const run = planner.funnel.run;
        // On the way to a distant bend, it may yet come to see corners that were beyond its foresight.
        const stride = run > route.width ? run / 2 : run + ROUND_CORNER * route.width;
        const share = stride / sqrt((route.aimX - route.placeX) * (route.aimX - route.placeX)
                + (route.aimY - route.placeY) * (route.aimY - route.placeY));
        route.hereX = route.placeX + (route.aimX - route.placeX) * share;
        route.hereY = route.placeY + (route.aimY - route.placeY) * share;
        if (!addPoint(tracer, route.hereX, route.hereY)) return false;
        updateRoute(route, mesh, planner.stamp);
    }
    return true;
}

/**
 * Fills the world's tracer, given a new `route`. If the mesh is out of date, it first builds one.
 * @type {(world: World, route: Route, startX: number, startY: number, goalX: number, goalY: number,
 *     radius: number) => boolean}
 */
function tracePath(world, route, startX, startY, goalX, goalY, radius) {
    const tracer = world.tracer;
    const planner = world.planner;
    const walls = world.walls;
    tracer.count = 0;
    tracer.length = 0.0;
    tracer.reaches = false;
    if (!(isSize(radius) && abs(startX) + abs(startY) < FARTHEST * radius
            && abs(goalX) + abs(goalY) < FARTHEST * radius)) {
        return true;
    }
    route.hereX = startX;
    route.hereY = startY;
    route.goalX = goalX;
    route.goalY = goalY;
    route.width = (2 - FIT / 2) * radius;
    if (!addPoint(tracer, startX, startY)) return false;
    const stamp = stampOf(planner, walls);
    if (stamp > 0) {
        const isBegun = planner.walls.stamp === stamp || beginMesh(planner, walls);
        if (!(isBegun && growMesh(planner, Infinity, Infinity) && followRoute(tracer, route, planner))) {
            return false;
        }
    }
    const isShort = route.isCutOff && sqrt((goalX - route.endX) * (goalX - route.endX)
            + (goalY - route.endY) * (goalY - route.endY)) > HOME * radius;
    tracer.reaches = !isShort || isUnderPlug(planner.plugs, route);
    return addPoint(tracer, tracer.reaches ? goalX : route.endX, tracer.reaches ? goalY : route.endY);
}

// ---- The written rules in their order. They handle the rare situations that training does not teach a brain ----

/**
 * Applies the written rules to `preferred`, which sets `desired`, `intent` and `claim`.
 * @type {(me: Mind, agents: Mind[], count: number, seen: Thing[], dt: number) => void}
 */
function setIntent(me, agents, count, seen, dt) {
    me.wary = false;
    let isPressed = false;
    for (let k = 0, end = me.agentsSeen; k < end; k++) {
        const thing = seen[k];
        const other = agents[thing.slot];
        me.wary = me.wary || !other.yields || other.priority !== me.priority;
        isPressed = isPressed || other.claim > 0 || other.relays > 0 || thing.gap < 0;
    }
    me.formerDesiredX = me.desiredX;
    me.formerDesiredY = me.desiredY;
    me.desiredX = me.preferredX;
    me.desiredY = me.preferredY;
    watchGoal(me, agents, dt);
    if (me.isChasing) {
        chase(me, agents, count, seen);
    } else if (me.hasGoal) {
        gather(me, agents, count, seen);
    }
    if (me.wary || me.side !== 0 || me.turnedBack) {
        goRound(me, agents, seen);
    }
    me.intentX = me.desiredX;
    me.intentY = me.desiredY;
    me.claim = me.insisting > 0 && (me.desiredX !== 0 || me.desiredY !== 0) ? seniority(me) : 0.0;
    me.relays = 0;
    me.sidestepX = 0.0;
    me.sidestepY = 0.0;
    if (me.backing > 0) {
        const angle = GOLDEN_ANGLE * (me.slot + me.tries);
        const newX = (cos(angle) * me.topSpeed - me.desiredX) * 0.5;
        me.intentY = (sin(angle) * me.topSpeed - me.desiredY) * 0.5;
        me.intentX = newX;
    }
    if (isPressed || me.wary) {
        giveWay(me, agents, seen);
        yieldToPriority(me, agents, seen);
        [me.intentX, me.intentY] = shorten(me.intentX + me.sidestepX, me.intentY + me.sidestepY, me.topSpeed);
        separate(me, agents, seen);
    }
}

/** @type {(angle: number) => number} */
function withinHalfTurn(angle) {
    return ((angle + PI) % (2 * PI) + 2 * PI) % (2 * PI) - PI;
}

/**
 * Turns `heading`, which is only for drawing, towards its mean velocity. A short move barely turns it.
 * @type {(me: Mind, dt: number) => void}
 */
function turnHeading(me, dt) {
    const speed = max(me.topSpeed, sqrt(me.grantedX * me.grantedX + me.grantedY * me.grantedY));
    const share = dt * speed / (dt * speed + COURSE_LAG * me.radius);
    const velocityX = me.grantedX, velocityY = me.grantedY;
    me.courseX = me.courseX + (velocityX - me.courseX) * share;
    me.courseY = me.courseY + (velocityY - me.courseY) * share;
    if (velocityX !== 0 || velocityY !== 0) {
        const covered = sqrt(me.courseX * me.courseX + me.courseY * me.courseY) * dt;
        const turn = withinHalfTurn(atan2(me.courseY, me.courseX) - me.heading);
        me.heading = withinHalfTurn(me.heading + turn * covered / (covered + TURNING * me.radius));
    }
}

/**
 * Advances the timers and the heading, once the step's velocity is granted.
 * @type {(me: Mind, dt: number) => void}
 */
function updateTimers(me, dt) {
    turnHeading(me, dt);
    const moments = dt * me.topSpeed / me.radius;
    if (me.insisting > 0) {
        me.insisting = max(me.insisting - moments, 0.0);
    }
    if (me.backing > 0) {
        me.backing = max(me.backing - moments, 0.0);
    }
    if (me.dodging) {
        me.intentX = me.askedX;
        me.intentY = me.askedY;
    }
    const pace = sqrt(me.desiredX * me.desiredX + me.desiredY * me.desiredY);
    if (pace === 0) {
        me.age = 0.0;
        me.insisting = 0.0;
        me.delay = 0.0;
        me.overdue = 0.0;
        restartWaiting(me);
        return;
    }

    const strideX = me.grantedX * dt, strideY = me.grantedY * dt;
    losePatience(me, strideX, strideY, pace, dt);
    // An agent that circles a heap or a row accepts an ever worse place, so that nobody circles for ever.
    if ((me.desiredX !== me.preferredX || me.desiredY !== me.preferredY) && me.settled === 0) {
        me.circled += moments;
    }
    if (me.turnedBack) {
        const [aheadX, aheadY] = unit(me.preferredX, me.preferredY);
        me.detour -= strideX * aheadX + strideY * aheadY + 0.1 * moments * me.radius;
    }
}

// ---- A step of the whole crowd. Each agent splits it into as many parts as its own speed and size need ----

/** @type {(world: World, me: Mind, goalX: number, goalY: number, dt: number) => void} */
function tellRoute(world, me, goalX, goalY, dt) {
    const route = world.routes[me.slot];
    const stamp = stampOf(world.planner, world.walls);
    informRoute(route, me, me.target > 0 ? world.agents[me.target - 1].placeX : goalX,
            me.target > 0 ? world.agents[me.target - 1].placeY : goalY, stamp, dt);
    if (stamp === 0) {
        dropRoute(route);
    }
}

/**
 * Brings the routes up to date, as far as `work` allows.
 * @type {(world: World, work: number, frame: number) => boolean}
 */
function findWays(world, work, frame) {
    const planner = world.planner;
    planner.count = 0;
    clearWalls(planner.plugs);
    for (let k = 0, end = world.count; k < end; k++) {
        const me = world.agents[k];
        if (world.routes[me.slot].isPlug && !addPlug(planner.plugs, me, world.routes[me.slot])) return false;
    }
    for (let k = 0, end = world.count; k < end; k++) {
        const me = world.agents[k];
        if (me.hasGoal) {
            const route = world.routes[me.slot];
            tellRoute(world, me, me.goalX, me.goalY, frame / world.parts[me.slot]);
            if (!reserve(route.path, PATH_ROOM, () => 0)) return false;
            planner.routes[planner.count] = route;
            planner.count += 1;
        }
    }
    if (planner.count === 0 || stampOf(planner, world.walls) === 0) return true;
    return planRoutes(planner, world.walls, work + WORK_EACH * planner.count);
}

/**
 * Puts those who have just `moved` in their new cells. If they are many, it fills the grid anew.
 * @type {(world: World, moved: number) => boolean}
 */
function linkAgents(world, moved) {
    const near = world.neighbours;
    let agents = world.moving;
    let count = moved;
    if (2 * moved > world.count || near.grid.used > 8 * world.count) {
        agents = world.agents;
        count = world.count;
        if (!clearFor(near, near.grid, count)) return false;
    }
    for (let k = 0; k < count; k++) {
        const me = agents[k];
        if (!linkAgent(near, near.grid, me)) return false;
    }
    return true;
}

/**
 * Sets `preferred`: the wish, or the way to the goal. Searches take place only before the first part.
 * @type {(world: World, me: Mind, isFirst: boolean, dt: number) => void}
 */
function findWay(world, me, isFirst, dt) {
    me.preferredX = me.wishX;
    me.preferredY = me.wishY;
    if (me.hasGoal) {
        const planner = world.planner;
        const route = world.routes[me.slot];
        if (!isFirst) {
            tellRoute(world, me, route.goalX, route.goalY, dt);  // `me.goal` may since have stopped short
            if (route.hasPath && route.stamp === planner.stamp) {
                refreshRoute(planner, meshOf(planner, true), route);
            }
        }
        headForGoal(me, route, planner.plugs, dt);
    }
}

/**
 * Sets `granted`, the velocity with which the agent will move. It has seen the other agents.
 * @type {(world: World, me: Mind, dt: number) => void}
 */
function decide(world, me, dt) {
    const agents = world.agents;
    const seen = world.seen;
    me.thingsSeen = me.agentsSeen;
    me.inWall = false;
    const reach = (1 + WALL_SIGHT) * me.radius;
    const found = findDiscs(world.walls.grid, me.placeX, me.placeY, reach, world.walls.count, world.walls.count);
    if (found > 0) {
        for (let k = 0; k < found; k++) {
            const number = world.walls.grid.found[k];
            const wall = world.walls.segments[number];
            seeWall(me, wall.startX, wall.startY, wall.endX, wall.endY, reach, seen);
        }
        findVisibleWalls(me, seen);
        if (!squeeze(me, seen) && me.hasGoal) {
            stopAtWalls(me, world.routes[me.slot], seen);
        }
    }
    if (me.hasGoal) {
        stopInQueue(me, world.routes, agents, seen, dt);
        if (me.delay > PLUGGED_AFTER && me.wary) {
            findPlugs(me, agents, world.routes, seen);
        }
    }

    setIntent(me, agents, world.count, seen, dt);
    addPushes(me, agents, seen);
    chooseVelocity(me, agents, seen, dt);
    guard(me, seen, dt);
}

/**
 * Moves the first `count` of those that are `moving` by one part of their step.
 * @type {(world: World, count: number, isFirst: boolean, frame: number) => boolean}
 */
function takePart(world, count, isFirst, frame) {
    const parts = world.parts;
    world.neighbours.excess = 0;
    for (let k = 0; k < count; k++) {
        const me = world.moving[k];
        findWay(world, me, isFirst, frame / parts[me.slot]);
    }
    for (let k = 0; k < count; k++) {
        const me = world.moving[k];
        if (!me.yields) {
            me.desiredX = me.velocityX;
            me.desiredY = me.velocityY;
            me.intentX = me.velocityX;
            me.intentY = me.velocityY;
            me.grantedX = me.velocityX;
            me.grantedY = me.velocityY;
            me.claim = 0.0;
            me.relays = 0;
            me.dodging = false;
        } else if (seeAgents(world.neighbours, me, world.agents, world.count, world.seen)) {
            decide(world, me, frame / parts[me.slot]);
        } else {
            return false;
        }
    }
    for (let k = 0; k < count; k++) {
        const me = world.moving[k];
        const dt = frame / parts[me.slot];
        updateTimers(me, dt);
        if (me.yields) {
            me.placeX = me.placeX + me.grantedX * dt;
            me.placeY = me.placeY + me.grantedY * dt;
            me.velocityX = me.grantedX;
            me.velocityY = me.grantedY;
            me.meanVelocityX = me.meanVelocityX + me.grantedX * (1.0 / parts[me.slot]);
            me.meanVelocityY = me.meanVelocityY + me.grantedY * (1.0 / parts[me.slot]);
            me.status = statusOf(me, world.routes[me.slot], world.agents);
        }
    }
    return true;
}

/**
 * Moves the agents that were added, for the time `frame`. `work` is the share for routes.
 * @type {(world: World, frame: number, work: number) => boolean}
 */
function advance(world, frame, work) {
    if (world.count === 0) return true;
    const near = world.neighbours;
    near.usual = sqrt(world.squares / world.count);
    near.farExtra = (FAR_SIGHT - SIGHT) / 2 * min(world.largest, 2 * near.usual);
    if (!indexWalls(world.walls, near.usual) || !findWays(world, work, frame)) return false;
    let count = world.count;
    for (let part = 0; part < MOST_STEPS; part++) {
        const moved = count;
        count = 0;
        for (let k = 0; k < moved; k++) {
            const me = world.moving[k];
            if (world.parts[me.slot] > part) {  // those that have finished go to the back
                world.moving[k] = world.moving[count];
                world.moving[count] = me;
                count += 1;
            }
        }
        if (count === 0) break;
        if (!linkAgents(world, moved) || !takePart(world, count, part === 0, frame)) return false;
    }
    return true;
}

return {
    ROUTE_WORK, STATUSES, Mind, Route, Progress, World, mindOf, routeOf, pointOf, endsOf, plain, revived, isSize,
    clearWalls, addWall, clearTiles, setFloor, outlineTiles, saveProgress, restoreProgress,
    clearAgents, addAgent, giveTarget, giveGoal, giveWish, advance, tracePath,
};
})();

if (typeof module !== "undefined") module.exports = { Agent, Crowd };

// ufo_evo checksum: 2468876cd1b66756
