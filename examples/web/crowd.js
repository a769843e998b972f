// A crowd library from ufo_evo. An evolved brain makes the agents flow, written rules keep them from getting
// stuck, and a guard makes sure that those who yield never come to overlap each other or a wall.
//
// Make a crowd from wall segments, and call step once a frame with your agents and the time that has passed.
// It sets x, y, vx and vy. Any units and any origin will do, and the steps may be uneven.
//
// An agent is a disc. Give it a wish, which is the velocity that your pathfinder asks for, or a goal: it goes
// straight there and stops, and those who share a goal gather round it. With neither, it only steps aside.
// One that does not yield, such as the player, is seen and avoided, and step leaves it alone.
//
// Between steps you may add, remove, move and change agents, and replace the walls. If your game has its own
// physics, copy each body's position to its agent, call step, and give the body vx and vy.
//
//     A dt that is 0, negative or not a number         Nothing happens
//     A long dt                                        It is split, into at most MOST_STEPS parts
//     A wall of no length                              It is a post
//     A wall that is not all numbers                   It is ignored
//     A position or radius that is not a number,       That agent is left alone, and nobody sees it
//       a radius of 0, or a place 1e12 radii out
//     A velocity, wish or goal that is not a number    It counts as none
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

const { Agent, Crowd } = (() => {
"use strict";
const { abs, asin, atan2, ceil, cos, floor, max, min, PI, sin, sqrt } = Math;

const PULL = 5.5865235;
const HASTE = 1.0;
const LAG = 2.0;
const SIGHT = 3.5;
const WALL_SIGHT = 2.0;
const GOLDEN_ANGLE = 2.399963;
const LONGEST_STEP = 0.32;
const SKIN = 0.02;
const TIGHT = 0.15;
const LANE = 2.4;
const TINY = 0.001;
const AT_REST = 0.001;
const REACH = 1.5;
const HOME = 0.15;
const EASE = 2.0;
const IN_THE_WAY = 2.0;
const HEADWAY = 1.0;
const BREAKTHROUGH = 4.0;
const INSIST_AFTER = 26.0;
const INSIST_FOR = 6.0;
const GIVE_UP_AFTER = 46.0;
const BACK_OFF_FOR = 4.0;
const EMERGENCY = 1000000000.0;
const HOP = 1e-06;
const LOOSENESS = 1.15;
const EASING = 0.08;
const SLACK = 0.5;
const SETTLE_AFTER = 4.0;
const TOUCHING = 0.3;
const BERTH = 0.1;
const TURNING_BACK = 1.7;
const WEDGED_AFTER = 2.0;
const HORIZON = 5.0;
const MARGIN = 0.4;
const WAYS = 16.0;
const DANGER = 8.0;
const SWERVE = 0.5;
const DELAY = 0.3;
const NEAR = 2.75;
const FAR = 6.0;
const CELL = 8.0;
const MOST_STEPS = 32.0;
const MOST_PIECES = 100000.0;
const GRAZE = 0.001;
const LEAP = 4.0;
const FASTEST = 1000.0;
const FARTHEST = 1000000000000.0;
const HUGE = 1e+30;

class Agent {
    /** A goal, which is [x, y] or null, takes the place of the wish. */
    constructor({
        x = 0, y = 0, radius = 0.5, maxSpeed = 3, vx = 0, vy = 0, wishX = 0, wishY = 0, goal = null, yields = true,
    } = {}) {
        Object.assign(this, { x, y, radius, maxSpeed, vx, vy, wishX, wishY, goal, yields });
        Object.defineProperty(this, "mind", { value: new Mind(this) });
    }
}

class Crowd {
    #walls; #segments; #indexedFor; #wallGrid = new Grid(); #grid = new Grid(); #heaps = new Float64Array(0);

    constructor(walls = []) {
        this.walls = walls;
    }

    /** Segments [x0, y0, x1, y1]. To change them, assign new ones. */
    get walls() {
        return this.#walls;
    }

    set walls(walls) {
        this.#walls = Object.freeze(Array.from(walls, (wall) => Object.freeze([...wall])));
        this.#segments = this.#walls
            .map(([x0, y0, x1, y1]) => ({ x0, y0, x1, y1 }))
            .filter(({ x0, y0, x1, y1 }) => abs(x0) + abs(y0) + abs(x1) + abs(y1) < HUGE);
        this.#indexedFor = 0;
    }

    step(agents, dt) {
        if (!(dt > 1 / HUGE && dt < HUGE)) return;
        const minds = [], grid = this.#grid, wallGrid = this.#wallGrid;
        let moments = 0, squares = 0, largest = 0;
        for (const agent of agents) {
            const me = agent.mind;
            if (!isSound(agent) || (me.seat < minds.length && minds[me.seat] === me)) continue;
            read(agent, me, minds.push(me) - 1, dt);
            squares += me.radius * me.radius;
            if (!me.yields) continue;
            moments = max(moments, dt * me.speed / me.radius);
            largest = max(largest, me.radius);
        }
        if (!largest) return;
        const steps = max(ceil(min(moments / LONGEST_STEP, MOST_STEPS)), 1), usual = sqrt(squares / minds.length);
        dt /= steps;
        largest = min(largest, 2 * usual);
        if (!(this.#indexedFor > usual / 2 && this.#indexedFor < 2 * usual)) this.#indexWalls(usual);

        for (let part = 0; part < steps; part++) {
            grid.clear(CELL * usual, minds.length, minds.length);
            if (!part) this.#weighHeaps(minds);
            for (const me of minds) {
                grid.add(me.seat, me.x, me.y, me.yields ? NEAR * me.radius : FAR * me.radius + (FAR - NEAR) * largest);
                me.speed = min(me.speed, LONGEST_STEP * me.radius / dt);
                prefer(me);
            }
            for (const me of minds) {
                if (me.yields) {
                    decide(me, look(me, minds, grid), feel(me, this.#segments, wallGrid), dt);
                } else {
                    me.desiredX = me.intentX = me.vx;
                    me.desiredY = me.intentY = me.vy;
                }
            }
            for (const me of minds) move(me, dt);
        }

        for (const { agent, x, y, sumX, sumY } of minds) {
            if (!agent.yields) continue;
            agent.x = x; agent.y = y; agent.vx = sumX / steps; agent.vy = sumY / steps;
        }
    }

    #indexWalls(usual) {
        const lengths = this.#segments.map(({ x0, y0, x1, y1 }) => length(x1 - x0, y1 - y0));
        const total = lengths.reduce((sum, each) => sum + each, 0), cell = max(CELL * usual, total / MOST_PIECES);
        this.#wallGrid.clear(cell, lengths.length, lengths.length + total / cell);
        this.#segments.forEach(({ x0, y0, x1, y1 }, slot) => {
            const pieces = floor(lengths[slot] / cell) + 1;
            for (let k = 0; k < pieces; k++) {
                const at = (k + 0.5) / pieces;
                this.#wallGrid.add(slot, x0 + (x1 - x0) * at, y0 + (y1 - y0) * at, lengths[slot] / pieces / 2);
            }
        });
        this.#indexedFor = usual;
    }

    /** The sum of the squared radii of all whose goals are in one cell. */
    #weighHeaps(minds) {
        const grid = this.#grid;
        if (this.#heaps.length !== grid.heads.length) this.#heaps = new Float64Array(grid.heads.length);
        const heaps = this.#heaps.fill(0), key = (me) => grid.key(grid.cell(me.goalX), grid.cell(me.goalY));
        for (const me of minds) if (me.hasGoal) heaps[key(me)] += me.radius * me.radius;
        for (const me of minds) if (me.hasGoal) me.heap = heaps[key(me)];
    }
}

/** An agent as this step sees it, and what it remembers from the last. */
class Mind {
    constructor(agent) {
        this.agent = agent; this.seat = 0; this.yields = true;
        this.x = this.y = this.orderX = this.orderY = HUGE;
        // -0 tells the engine from the start that these are not integers.
        this.radius = this.speed = this.vx = this.vy = this.sumX = this.sumY = this.goalX = this.goalY = -0;
        // Each is the one before it, as changed by: arriving; gathering and detours; giving way; the guard.
        this.wishX = this.wishY = this.preferredX = this.preferredY = this.desiredX = this.desiredY = -0;
        this.intentX = this.intentY = this.grantedX = this.grantedY = -0;
        this.askedX = this.askedY = this.pushX = this.pushY = this.company = -0;
        this.age = this.claim = -0;  // the time since it set out, and its right of way
        this.movedX = this.movedY = this.lead = this.waited = -0;  // since it last got anywhere
        this.insisting = this.backing = this.tries = this.side = this.detour = -0;
        this.left = this.settled = this.circled = this.heap = -0;
        this.hasGoal = this.turnedBack = this.dodging = false;
    }
}

/** Squares sorted into hashed cells, so that a search costs the same in a world of any size. */
class Grid {
    heads = new Int32Array(0); marks = new Float64Array(0); chain = []; found = [];
    side = 1; used = 0; searches = 0;

    clear(side, numbers, squares) {
        const size = 2 ** ceil(Math.log2(4 * squares + 4));
        if (this.heads.length !== size) this.heads = new Int32Array(size);
        if (this.marks.length < numbers) this.marks = new Float64Array(2 * numbers);
        this.heads.fill(-1);
        this.side = side; this.used = 0;
    }

    cell(value) {
        return floor(value / this.side);
    }

    key(column, row) {
        return (column + Math.imul(row, 7919)) & (this.heads.length - 1);
    }

    add(number, x, y, reach) {
        const left = this.cell(x - reach), top = this.cell(y - reach), { heads, chain } = this;
        for (let i = this.cell(x + reach) - left; i >= 0; i--) {
            for (let j = this.cell(y + reach) - top; j >= 0; j--) {
                const key = this.key(left + i, top + j);
                chain[this.used] = number; chain[this.used + 1] = heads[key];
                heads[key] = this.used;
                this.used += 2;
            }
        }
    }

    /** Fills `found`, and returns how many it holds. */
    around(x, y, reach) {
        const left = this.cell(x - reach), top = this.cell(y - reach), { heads, chain, marks, found } = this;
        const search = ++this.searches;
        let count = 0;
        for (let i = this.cell(x + reach) - left; i >= 0; i--) {
            for (let j = this.cell(y + reach) - top; j >= 0; j--) {
                for (let link = heads[this.key(left + i, top + j)]; link >= 0; link = chain[link + 1]) {
                    if (marks[chain[link]] !== search) marks[found[count++] = chain[link]] = search;
                }
            }
        }
        return count;
    }
}

const length = (x, y) => sqrt(x * x + y * y);
const clamp = (value, low, high) => min(max(value, low), high);
/** The factor that gives a vector the length `size`. A zero stays zero. */
const toLength = (x, y, size) => (x || y ? size / length(x, y) : 0);
/** How far along a segment, from 0 to 1, it comes nearest to the origin. */
const nearestShare = (x, y, dx, dy) => (dx || dy ? clamp(-(x * dx + y * dy) / (dx * dx + dy * dy), 0, 1) : 0);
const rests = (me) => !me.desiredX && !me.desiredY;

// ---- From the game's agents ----

const isSound = ({ x, y, radius }) => radius > 1 / HUGE && radius < HUGE && abs(x) + abs(y) < FARTHEST * radius;

function read(agent, me, seat, dt) {
    const { x, y, radius, goal } = agent;
    me.seat = seat; me.radius = radius; me.speed = agent.maxSpeed; me.sumX = me.sumY = 0;
    me.yields = Boolean(agent.yields) && me.speed > 1 / HUGE && me.speed < HUGE;
    const moves = (me.yields || !agent.yields) && abs(agent.vx) + abs(agent.vy) < FASTEST * radius / dt;
    me.vx = moves ? agent.vx : 0; me.vy = moves ? agent.vy : 0;
    if (!agent.yields && !me.vx && !me.vy && length(x - me.x, y - me.y) < LEAP * radius) {
        me.vx = (x - me.x) / dt; me.vy = (y - me.y) / dt;  // the game moves it, and gives no velocity
    }
    me.x = x; me.y = y; me.hasGoal = false;
    let wishX = 0, wishY = 0;
    if (!me.yields) {
        me.hasGoal = true; me.goalX = x; me.goalY = y; wishX = me.vx; wishY = me.vy;
    } else if (!goal && abs(agent.wishX) + abs(agent.wishY) < HUGE) {
        const cut = min(toLength(agent.wishX, agent.wishY, me.speed), 1);
        wishX = agent.wishX * cut; wishY = agent.wishY * cut;
    } else if (goal && abs(goal[0]) + abs(goal[1]) < FARTHEST * radius) {
        me.hasGoal = true; me.goalX = goal[0]; me.goalY = goal[1];
    }

    let setsOut;
    if (me.yields && me.hasGoal) {
        setsOut = length(me.goalX - me.orderX, me.goalY - me.orderY) > radius;
        if (setsOut) { me.orderX = me.goalX; me.orderY = me.goalY; }
    } else {
        setsOut = (wishX !== 0 || wishY !== 0) && wishX * me.wishX + wishY * me.wishY <= 0;
        me.orderX = HUGE; me.settled = 0;
    }
    if (setsOut) {  // no two at quite the same time, so that one of them has the right of way
        me.age = dt * (seat * GOLDEN_ANGLE % 1) / 2; me.settled = me.circled = 0;
    }
    me.wishX = wishX; me.wishY = wishY;
}

function prefer(me) {
    if (me.hasGoal) {
        me.left = length(me.goalX - me.x, me.goalY - me.y);
        const pace = me.left < HOME * me.radius ? 0 : me.speed / max(me.left, EASE * me.radius);
        me.preferredX = (me.goalX - me.x) * pace; me.preferredY = (me.goalY - me.y) * pace;
    } else {
        me.left = Infinity; me.preferredX = me.wishX; me.preferredY = me.wishY;
    }
}

// ---- Sight ----

/** The direction (ux, uy) and the gap to each agent in sight. */
function look(me, minds, grid) {
    const seen = [];
    for (let k = grid.around(me.x, me.y, NEAR * me.radius) - 1; k >= 0; k--) {
        const other = minds[grid.found[k]], contact = me.radius + other.radius;
        let dx = other.x - me.x, dy = other.y - me.y;
        const reach = contact * (other.yields ? NEAR : FAR);
        if (dx * dx + dy * dy >= reach * reach || other === me) continue;
        const distance = length(dx, dy);
        if (!distance) {  // any number on one point all get different ways out
            dx = cos(GOLDEN_ANGLE * other.seat) - cos(GOLDEN_ANGLE * me.seat);
            dy = sin(GOLDEN_ANGLE * other.seat) - sin(GOLDEN_ANGLE * me.seat);
        }
        const scale = 1 / (distance || length(dx, dy));
        seen.push({ ux: dx * scale, uy: dy * scale, gap: distance - contact, other });
    }
    return seen;
}

/** The same for each segment in sight, nearest first. One behind a nearer one's tangent is hidden. */
function feel(me, segments, grid) {
    const felt = [], reach = (1 + WALL_SIGHT) * me.radius;
    for (let k = grid.around(me.x, me.y, reach) - 1; k >= 0; k--) {
        const { x0, y0, x1, y1 } = segments[grid.found[k]], x = x0 - me.x, y = y0 - me.y, dx = x1 - x0, dy = y1 - y0;
        const share = nearestShare(x, y, dx, dy);
        let ux = x + dx * share, uy = y + dy * share;
        const distance = length(ux, uy);
        if (distance >= reach) continue;
        if (!distance) [ux, uy] = dx || dy ? [-dy, dx] : [1, 0];
        const scale = toLength(ux, uy, 1);
        felt.push({ ux: ux * scale, uy: uy * scale, gap: distance - me.radius, x, y, dx, dy, hidden: false });
    }
    if (felt.length > 1) felt.sort((one, other) => one.gap - other.gap);
    for (let k = 1; k < felt.length; k++) {
        const wall = felt[k];
        for (let nearer = 0; nearer < k; nearer++) {
            const { ux, uy, gap, hidden } = felt[nearer];
            const depth = wall.x * ux + wall.y * uy + min(wall.dx * ux + wall.dy * uy, 0);
            if (!hidden && depth > 0.999 * (gap + me.radius)) wall.hidden = true;
        }
    }
    return felt;
}

// ---- One agent's decision ----

function decide(me, seen, felt, dt) {
    const walls = felt.length > 1 ? felt.filter((wall) => !wall.hidden) : felt;
    const formerX = me.desiredX, formerY = me.desiredY;
    let wary = false, isPressed = false;
    for (const { gap, other } of seen) {
        if (!other.yields) wary = true;
        if (other.claim > 0 || gap < 0) isPressed = true;
    }
    gather(me, seen);
    goRound(me, wary ? seen.filter(({ other }) => bars(me, other)) : NOBODY, walls);
    me.intentX = me.desiredX; me.intentY = me.desiredY;
    me.claim = me.insisting && !rests(me) ? me.age : 0;
    if (me.backing) {
        me.intentX = (me.speed * cos(GOLDEN_ANGLE * (me.seat + me.tries)) - me.desiredX) / 2;
        me.intentY = (me.speed * sin(GOLDEN_ANGLE * (me.seat + me.tries)) - me.desiredY) / 2;
    }
    if (isPressed) { giveWay(me, seen); part(me, seen); }

    me.pushX = me.pushY = me.company = 0;
    if (!me.claim) addPushes(me, seen, walls);
    answer(me, formerX, formerY, dt);
    me.dodging = wary && dodge(me, seen, walls);
    for (const { ux, uy, gap } of walls) {
        if (gap < -GRAZE * me.radius) ask(me, me.askedX - ux * me.speed, me.askedY - uy * me.speed);
    }
    guard(me, seen, felt, dt);
}

function ask(me, x, y) {
    const cut = min(toLength(x, y, me.speed), 1);
    me.askedX = x * cut; me.askedY = y * cut;
}

/** One who gets nowhere insists. If that does not help, it backs off and loses its seniority. */
function move(me, dt) {
    me.age = rests(me) ? 0 : me.age + dt;
    if (!me.yields) { me.claim = 0; return; }
    const dx = me.grantedX * dt, dy = me.grantedY * dt, moments = dt * me.speed / me.radius;
    me.x += dx; me.y += dy; me.sumX += me.vx = me.grantedX; me.sumY += me.vy = me.grantedY;
    if (me.dodging) { me.intentX = me.askedX; me.intentY = me.askedY; }
    me.insisting = max(me.insisting - moments, 0); me.backing = max(me.backing - moments, 0);
    if (rests(me)) { me.insisting = me.movedX = me.movedY = me.lead = me.waited = 0; return; }
    const pace = length(me.desiredX, me.desiredY);
    me.movedX += dx; me.movedY += dy;
    me.lead = max(me.lead + (dx * me.desiredX + dy * me.desiredY) / pace, 0);  // lost ground is forgiven
    me.waited += dt * pace / me.radius;
    if (min(me.lead, length(me.movedX, me.movedY)) > (me.insisting ? BREAKTHROUGH : HEADWAY) * me.radius) {
        me.movedX = me.movedY = me.lead = me.waited = 0;
    } else if (me.waited > GIVE_UP_AFTER) {
        me.age = me.insisting = me.movedX = me.movedY = me.lead = me.waited = 0;
        me.side = -me.side; me.backing = BACK_OFF_FOR; me.tries++;
    } else if (me.waited > INSIST_AFTER) {
        me.insisting = INSIST_FOR;
    }
    // Whoever circles a heap or a row grows easier to please, so that nobody circles for ever.
    if (me.desiredX !== me.preferredX || me.desiredY !== me.preferredY) me.circled += moments;
    if (me.turnedBack) {
        const gain = (dx * me.preferredX + dy * me.preferredY) * toLength(me.preferredX, me.preferredY, 1);
        me.detour -= gain + 0.1 * moments * me.radius;
    }
}

// ---- The evolved part: one small network runs for each thing in sight, and its pushes are added up ----

/** Also sets its company: from 0 when alone to 1 in a moving crowd. */
function addPushes(me, seen, walls) {
    const ownWish = me.intentX * me.intentX + me.intentY * me.intentY;
    for (const { ux, uy, gap, other } of seen) {
        const mean = (me.radius + other.radius) / 2, closeness = 1 - gap / (SIGHT * mean);
        const wish = max(ownWish, other.intentX * other.intentX + other.intentY * other.intentY);
        if (closeness <= 0 || !wish) continue;  // so an idle crowd is still
        if (shareAGoal(me, other) && (me.settled || rests(other) || other.left >= me.left)) continue;
        const weight = closeness * min(wish / (me.speed * me.speed), 1);
        push(me, other, ux, uy, closeness, gap / mean, weight);
        me.company = min(me.company + weight, 1);
    }
    for (const { ux, uy, gap } of walls) {  // only in company, or a lone agent might refuse a door
        const closeness = 1 - gap / (WALL_SIGHT * me.radius);
        if (me.company) push(me, me, ux, uy, closeness, gap / me.radius, closeness * me.company);
    }
    if (!(abs(me.pushX) + abs(me.pushY) < 1e9)) me.pushX = me.pushY = 0;
}

/** The network sees each vector along and across the line to the thing. For a wall, `other` is `me`. */
function push(me, other, ux, uy, closeness, distance, weight) {
    const fx = ux / me.speed, fy = uy / me.speed, gap = max(distance, 0), isAgent = other === me ? 0 : 1;
    const i0 = closeness, i1 = 2 * TIGHT / (gap + TIGHT);
    const i2 = me.vx * fx + me.vy * fy, i3 = me.vy * fx - me.vx * fy;
    const i4 = isAgent * (other.vx * fx + other.vy * fy), i5 = isAgent * (other.vy * fx - other.vx * fy);
    const i6 = me.intentX * fx + me.intentY * fy, i7 = me.intentY * fx - me.intentX * fy;
    const i8 = isAgent * (other.intentX * fx + other.intentY * fy);
    const i9 = isAgent * (other.intentY * fx - other.intentX * fy);
    const miss = (gap + 2) * (i3 - i5) / ((length(i2 - i4, i3 - i5) + TINY) * LANE);  // 1 if they just pass clear
    const i10 = max(i2 - i4, 0) * max(1 - miss * miss, 0), i11 = i10 * miss / (abs(miss) + TIGHT);
    const i12 = 1 - isAgent, i13 = other.yields ? 0 : 1;
    const i14 = 2 * (other.radius - me.radius) / (other.radius + me.radius), i15 = Math.sign(other.age - me.age);
    let x;
    x = 1.6939924 * i0 - 0.077490464 * i1 - 0.7218131 * i2 + 0.46378836 * i3
        + 0.9894507 * i4 - 1.9529167 * i5 - 2.5821908 * i6 - 0.18004845 * i7
        + 2.0252895 * i8 - 1.3940597 * i9 + 0.316177 * i10 + 1.139155 * i11
        + 0.8270658 * i12 + 1.3853347 * i13 + 0.19425827 * i14 + 0.2012628 * i15
        + 4.0910788;
    const h1_0 = x / (1 + Math.abs(x));
    x = 1.7460451 * i0 - 3.2422564 * i1 + 1.1691543 * i2 - 1.1738524 * i3 + 1.3539238 * i4
        + 0.116961576 * i5 - 3.2454875 * i6 + 1.2893267 * i7 + 0.67381686 * i8
        - 0.47627512 * i9 - 3.6995609 * i10 + 0.8288286 * i11 + 0.34216043 * i12
        + 0.22770463 * i13 - 0.7784037 * i14 - 0.15726012 * i15 + 4.439891;
    const h1_1 = x / (1 + Math.abs(x));
    x = 0.05918889 * i0 - 0.4841299 * i1 + 1.2720581 * i2 - 0.15547357 * i3 - 2.621805 * i4
        + 0.0909174 * i5 + 0.32921708 * i6 - 1.7868372 * i7 + 0.7141559 * i8
        + 0.38338858 * i9 + 1.7525406 * i10 + 2.4073405 * i11 + 0.3448796 * i12
        + 0.110462725 * i13 + 0.15902749 * i14 + 0.045783218 * i15 + 1.5721394;
    const h1_2 = x / (1 + Math.abs(x));
    x = 0.82352203 * i0 - 1.7500582 * i1 + 1.7127348 * i2 - 0.7489176 * i3 + 1.1026769 * i4
        + 1.3658258 * i5 + 0.46568567 * i6 - 0.5092533 * i7 - 0.633575 * i8 - 1.6476511 * i9
        - 1.821187 * i10 + 1.5191594 * i11 - 0.059308138 * i12 - 2.0552762 * i13
        - 1.9941047 * i14 - 0.12820415 * i15 - 1.3141084;
    const h1_3 = x / (1 + Math.abs(x));
    x = - 0.85587263 * i0 + 0.14752679 * i1 + 1.4522432 * i2 - 2.4128592 * i3
        + 0.2702534 * i4 + 1.5986806 * i5 + 1.4376751 * i6 + 1.6307281 * i7 + 0.72903 * i8
        - 0.72958326 * i9 - 1.7456055 * i10 - 1.8584415 * i11 + 0.3899212 * i12
        + 1.9599277 * i13 + 0.94753206 * i14 + 0.6563253 * i15 + 0.9222916;
    const h1_4 = x / (1 + Math.abs(x));
    x = 0.5226364 * i0 - 1.0288814 * i1 + 0.59033585 * i2 + 1.5455885 * i3 - 0.21229143 * i4
        - 0.51661134 * i5 + 0.44869527 * i6 + 0.03792974 * i7 + 0.4835753 * i8
        + 0.042028755 * i9 - 0.64367074 * i10 + 0.5238512 * i11 - 2.3855793 * i12
        + 0.8196284 * i13 + 1.1168388 * i14 + 0.5529052 * i15 - 1.1218638;
    const h1_5 = x / (1 + Math.abs(x));
    x = - 0.20002078 * i0 + 2.157142 * i1 + 0.34791204 * i2 + 2.303244 * i3
        - 0.101792775 * i4 - 0.98479325 * i5 + 0.2795278 * i6 + 0.16458458 * i7
        - 0.11772637 * i8 - 0.6621212 * i9 + 0.22680838 * i10 - 0.21663785 * i11
        + 0.9637055 * i12 - 0.24619709 * i13 + 1.8077828 * i14 - 0.13015907 * i15
        + 1.1297636;
    const h1_6 = x / (1 + Math.abs(x));
    x = 0.5359222 * i0 + 1.8697315 * i1 - 0.51975113 * i2 - 0.7377649 * i3 + 0.16130039 * i4
        - 2.1275823 * i5 + 1.3572917 * i6 + 0.7934976 * i7 - 1.1171267 * i8
        + 0.057810772 * i9 + 0.16254121 * i10 + 1.168989 * i11 - 0.2775956 * i12
        - 0.05248905 * i13 - 1.2516333 * i14 - 0.94176006 * i15 - 2.317113;
    const h1_7 = x / (1 + Math.abs(x));
    x = 0.18639874 * i0 - 1.0965592 * i1 - 0.09213889 * i2 + 2.9779105 * i3
        - 0.36716664 * i4 + 0.8890366 * i5 - 0.4486483 * i6 - 0.51228404 * i7
        + 0.12146513 * i8 - 1.4554538 * i9 - 0.57188797 * i10 - 1.8960171 * i11
        + 1.1524123 * i12 + 1.840763 * i13 + 0.60210395 * i14 - 0.5070734 * i15 + 0.7410781;
    const h1_8 = x / (1 + Math.abs(x));
    x = - 0.03231023 * i0 - 1.9074129 * i1 + 0.42041773 * i2 + 0.16606219 * i3
        + 1.0821608 * i4 - 0.32841536 * i5 + 1.4863514 * i6 + 1.8458365 * i7
        - 1.0513228 * i8 - 2.0854585 * i9 - 1.4107487 * i10 + 3.2656004 * i11
        + 0.6857794 * i12 + 0.089781225 * i13 - 1.7462689 * i14 + 0.64670485 * i15
        - 0.8055367;
    const h1_9 = x / (1 + Math.abs(x));
    x = - 0.017678265 * i0 - 2.7150912 * i1 - 1.7389283 * i2 + 1.446432 * i3
        + 1.6065882 * i4 - 2.5550623 * i5 - 0.56970966 * i6 + 0.5446605 * i7
        + 0.094719835 * i8 + 0.27177775 * i9 - 2.2002954 * i10 - 0.8407627 * i11
        - 1.4156744 * i12 + 1.5582086 * i13 - 1.1175283 * i14 + 0.17841797 * i15
        + 0.27400267;
    const h1_10 = x / (1 + Math.abs(x));
    x = - 0.7158712 * i0 + 1.8739396 * i1 - 1.7423494 * i2 - 1.3830802 * i3
        + 0.39164358 * i4 - 2.71864 * i5 - 0.9811517 * i6 + 1.0135269 * i7 + 0.4629707 * i8
        + 0.96526974 * i9 + 2.0760725 * i10 + 1.6728135 * i11 - 0.5817151 * i12
        + 1.1403041 * i13 - 0.153117 * i14 + 0.17695938 * i15 + 1.1633877;
    const h1_11 = x / (1 + Math.abs(x));
    x = - 0.3242014 * h1_0 + 2.9731402 * h1_1 + 0.07470697 * h1_2 + 0.46178955 * h1_3
        - 0.56038356 * h1_4 + 0.5332506 * h1_5 - 1.7455884 * h1_6 - 0.14611837 * h1_7
        + 0.34120688 * h1_8 + 0.092442796 * h1_9 + 1.0388397 * h1_10 - 0.5763873 * h1_11
        - 2.4702017;
    const along = x;
    x = 2.7097197 * h1_0 - 0.73394746 * h1_1 + 0.6536107 * h1_2 + 1.0438136 * h1_3
        - 1.013228 * h1_4 - 0.24509239 * h1_5 - 0.8145091 * h1_6 + 0.12322854 * h1_7
        + 0.31036457 * h1_8 + 1.6127211 * h1_9 - 0.6808837 * h1_10 + 0.85916895 * h1_11
        - 1.0641513;
    const across = x;
    me.pushX += weight * (along * ux - across * uy); me.pushY += weight * (along * uy + across * ux);
}

/** Sets the velocity to ask for. Alone, an agent gets its wish. */
function answer(me, formerX, formerY, dt) {
    const pull = 1 + PULL * me.company, step = dt * me.speed / me.radius, share = step / (step + LAG);
    const targetX = me.intentX * pull + me.pushX * me.speed, targetY = me.intentY * pull + me.pushY * me.speed;
    const stops = rests(me) && (formerX !== 0 || formerY !== 0);
    const vx = me.vx + HASTE * (stops ? -me.vx : me.desiredX - formerX);
    const vy = me.vy + HASTE * (stops ? -me.vy : me.desiredY - formerY);
    ask(me, vx + (targetX - vx) * share, vy + (targetY - vy) * share);
    if (!targetX && !targetY && length(me.askedX, me.askedY) < AT_REST * me.speed) me.askedX = me.askedY = 0;
}

// ---- The guard ----

/** Grants the nearest velocity that closes no more than half of the gap to an agent, or the gap to a wall. */
function guard(me, seen, felt, dt) {
    const skin = SKIN * me.radius, stride = length(me.askedX, me.askedY) * dt, limits = [];
    for (const { ux, uy, gap } of seen) {
        if (gap - skin < 2 * stride) limits.push({ ux, uy, limit: max(gap - skin, 0) / (2 * dt) });
    }
    for (const { ux, uy, gap } of felt) {
        if (gap - skin < stride) limits.push({ ux, uy, limit: max(gap - skin, 0) / dt });
    }
    let vx = me.askedX, vy = me.askedY;
    for (let k = 0; k < limits.length; k++) {
        const { ux, uy, limit } = limits[k];
        if (vx * ux + vy * uy <= limit) continue;
        let low = -Infinity, high = Infinity;  // the answer lies on this line, between those before
        for (let before = 0; before < k; before++) {
            const it = limits[before], slope = ux * it.uy - uy * it.ux;
            const room = it.limit - limit * (ux * it.ux + uy * it.uy);
            if (slope > 1e-9) high = min(high, room / slope);
            else if (slope < -1e-9) low = max(low, room / slope);
        }
        const slide = clamp(ux * me.askedY - uy * me.askedX, low, high);
        vx = limit * ux - slide * uy; vy = limit * uy + slide * ux;
    }
    me.grantedX = vx; me.grantedY = vy;
}

// ---- Written rules: the right of way ----

function intend(me, x, y) {
    const scale = toLength(x, y, me.speed);
    me.intentX = x * scale; me.intentY = y * scale;
}

/** It steps back and aside for an elder who insists, and takes on that claim, so those behind do too. */
function giveWay(me, seen) {
    const rank = rests(me) ? 0 : me.age, own = toLength(me.desiredX, me.desiredY, 1);
    const aheadX = me.desiredX * own, aheadY = me.desiredY * own;
    for (const { ux, uy, gap, other } of seen) {
        if (gap > IN_THE_WAY * me.radius || other.claim - HOP <= max(rank, me.claim)) continue;
        if (ux * other.intentX + uy * other.intentY >= 0) continue;
        if (me.settled && shareAGoal(me, other) && other.claim < EMERGENCY / 2) continue;
        me.claim = other.claim - HOP;
        const its = toLength(other.intentX, other.intentY, 1), hx = other.intentX * its, hy = other.intentY * its;
        if (ux * aheadX + uy * aheadY < -0.3 && hx * aheadX + hy * aheadY > 0.3) {
            me.intentX = me.desiredX; me.intentY = me.desiredY;  // it is in front, and going the same way
        } else {
            const side = hx * uy - hy * ux < 0 ? 1 : -1;
            intend(me, 0.7 * (hx - side * hy) - ux - aheadX, 0.7 * (hy + side * hx) - uy - aheadY);
        }
    }
}

/** One who overlaps another wishes only to get clear. */
function part(me, seen) {
    let x = 0, y = 0;
    for (const { ux, uy, gap } of seen) if (gap < -GRAZE * me.radius) { x -= ux; y -= uy; }
    if (x || y) { intend(me, x, y); me.claim = EMERGENCY; }
}

// ---- Written rules: gathering at a goal, and going round those who stand ----

const NOBODY = [];
const shareAGoal = (me, other) =>
    me.hasGoal && other.hasGoal && length(me.goalX - other.goalX, me.goalY - other.goalY) < me.radius + other.radius;
const bars = (me, other) => !other.yields && !other.intentX && !other.intentY && !shareAGoal(me, other);

function turnDesired(me, angle) {
    const x = me.desiredX, y = me.desiredY;
    me.desiredX = x * cos(angle) - y * sin(angle); me.desiredY = x * sin(angle) + y * cos(angle);
}

/** Sets its desired velocity. It walks round the heap at its goal until close enough, and settles where it is held up. */
function gather(me, seen) {
    me.desiredX = me.preferredX; me.desiredY = me.preferredY;
    if (!me.hasGoal) return;
    if (me.settled && me.left < me.settled + SLACK * me.radius) { me.desiredX = me.desiredY = 0; return; }
    me.settled = 0;
    let isBlocked = false, meetsHeap = false;
    for (const { ux, uy, gap, other } of seen) {
        if (!shareAGoal(me, other)) continue;
        meetsHeap ||= rests(other);
        if (gap < TOUCHING * me.radius && ux * me.desiredX + uy * me.desiredY > 0) {
            isBlocked ||= rests(other) || me.left < REACH * me.radius;
        }
    }
    if (meetsHeap && me.left > LOOSENESS * sqrt(me.heap) + (SLACK + EASING * me.circled) * me.radius) {
        const heap = seen.filter(({ gap, other }) => gap < me.radius && rests(other) && shareAGoal(me, other));
        turnDesired(me, turnClear(me, 1, heap, Infinity));
    } else if (isBlocked && me.waited > SETTLE_AFTER) {
        me.settled = me.left; me.desiredX = me.desiredY = 0;
    }
}

/** Turns its desired velocity past the end of any row in its way. It keeps to one side until the row is passed. */
function goRound(me, row, walls) {
    if (!row.length || rests(me)) { me.side = 0; me.turnedBack = false; return; }
    const nearest = row.reduce((best, thing) => (thing.gap < best.gap ? thing : best));
    const pace = length(me.desiredX, me.desiredY), reach = () => (me.turnedBack ? Infinity : me.left);
    if (!me.side) {
        me.side = turnClear(me, 1, row, reach()) <= turnClear(me, -1, row, reach()) ? 1 : -1;
        me.turnedBack = false;
    }
    if (me.detour < -me.radius) me.turnedBack = false;
    if (me.turnedBack) {  // follow the row: the way may look clear only because the dead end is out of sight
        me.desiredX = nearest.ux * pace; me.desiredY = nearest.uy * pace;
    }
    const turn = turnClear(me, me.side, row, reach());
    if (!turn) me.side = 0;
    else if (turn > TURNING_BACK && !me.turnedBack) { me.turnedBack = true; me.detour = 0; }
    turnDesired(me, me.side * turn);
    let x = 0, y = 0;
    for (const { ux, uy, gap } of walls) if (gap < TOUCHING * me.radius) { x += ux; y += uy; }
    const meetsWall = x * me.desiredX + y * me.desiredY > 0.1 * pace && x * nearest.ux + y * nearest.uy < 0.5;
    if (meetsWall && nearest.gap < TOUCHING * me.radius && me.waited > WEDGED_AFTER) {
        me.side = -me.side; me.waited = 0;
    }
}

/** The least angle to one side of its desired velocity that points clear of `things`. Straight on, it looks to `reach`. */
function turnClear(me, side, things, reach) {
    const scale = toLength(me.desiredX, me.desiredY, 1), x = me.desiredX * scale, y = me.desiredY * scale;
    let turn = 0;
    for (let grew = scale > 0; grew && turn < 2 * PI;) {
        grew = false;
        for (const { ux, uy, gap, other } of things) {
            const contact = me.radius + other.radius, along = x * ux + y * uy;
            if (!turn && gap + contact * (1 - abs(along)) > reach) continue;
            const half = asin(min((contact + BERTH * me.radius) / (contact + gap), 1));
            const beyond = (side * atan2(x * uy - y * ux, along) + half - turn + 4 * PI) % (2 * PI);
            if (beyond > 1e-6 && beyond < 2 * half) { turn += beyond; grew = true; }
        }
    }
    return min(turn, 2 * PI);
}

// ---- Written rules: getting out of the way of those who move and do not yield ----

/** Unless what it asks for will do, it asks for the best of standing and of running each of WAYS ways. */
function dodge(me, seen, walls) {
    const { askedX, askedY } = me, usual = DANGER * danger(me, askedX, askedY, seen, walls);
    let least = usual;
    for (let way = 0; usual && way <= WAYS; way++) {
        const pace = way < WAYS ? me.speed : 0;
        const x = pace * cos(2 * PI * way / WAYS), y = pace * sin(2 * PI * way / WAYS);
        let cost = SWERVE * (length(x - askedX, y - askedY) + length(x - me.vx, y - me.vy)) / me.speed;
        cost += DELAY * ((askedX - x) * me.desiredX + (askedY - y) * me.desiredY) / (me.speed * me.speed);
        if (cost < least) cost += DANGER * danger(me, x, y, seen, walls);
        if (cost < least) { me.askedX = x; me.askedY = y; least = cost; }
    }
    return least < usual;
}

/** How far inside the margin they would come, in radii, if it flew (vx, vy) until something stopped it. */
function danger(me, vx, vy, seen, walls) {
    const horizon = HORIZON * me.radius / me.speed, headOn = 0.7 * length(vx, vy);
    let free = horizon, total = 0;
    for (const { ux, uy, gap } of walls) if (vx * ux + vy * uy > 0) free = min(free, gap / (vx * ux + vy * uy));
    for (const { ux, uy, gap, other } of seen) {
        if (vx * ux + vy * uy > headOn && (other.yields || (!other.vx && !other.vy))) {
            free = min(free, (gap + (other.yields ? me.radius : 0)) / (vx * ux + vy * uy));
        }
    }
    for (const { ux, uy, gap, other } of seen) {
        if (other.yields || (!other.vx && !other.vy)) continue;
        const contact = me.radius + other.radius, nowX = ux * (gap + contact), nowY = uy * (gap + contact);
        const flyX = (other.vx - vx) * free, flyY = (other.vy - vy) * free;
        const waitX = other.vx * (horizon - free), waitY = other.vy * (horizon - free);
        const first = nearestShare(nowX, nowY, flyX, flyY), then = nearestShare(nowX + flyX, nowY + flyY, waitX, waitY);
        let dx = flyX + waitX * then, dy = flyY + waitY * then;
        if (length(nowX + flyX * first, nowY + flyY * first) < length(nowX + dx, nowY + dy)) {
            dx = flyX * first; dy = flyY * first;
        }
        if (!dx && !dy) continue;  // one that only moves away is no danger
        const soon = 1 / (1 + 0.3 * length(dx, dy) / me.radius);
        total += max(MARGIN - (length(nowX + dx, nowY + dy) - contact) / me.radius, 0) * (0.2 + soon);
    }
    return total;
}

return { Agent, Crowd };
})();

if (typeof module !== "undefined") module.exports = { Agent, Crowd };

// ufo_evo checksum: 194cd5d624ff595a
