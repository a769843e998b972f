// The game's side: a floor of cells, and who goes where. All routes and steering are crowd.js, which comes from
//
//     python -m ufo_evo export champion --scenario crowd --out examples/web/crowd.js
//
// Lengths are in cells.

const SPEED = 2.4, MOST_AGENTS = 1500, GROUP_REACH = 4, HORDE = 60;
const ERASER = 2.5;  // its radius: the door that it leaves is wide enough for both streams, and for the player
const END_DEPTH = 1.3, GOAL_SPACING = 4;  // of the strip at each end, and between the goals in it
const between = (low, high) => low + Math.random() * (high - low);
const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

class Hall {
    /** Two streams cross it along x, through two walls with doors. */
    constructor(columns, rows) {
        Object.assign(this, { columns, rows, agents: [], trips: 0, wallsChanged: true, player: null, meeting: null });
        this.crowd = new Crowd();
        this.emptyHall = new Crowd();  // the same walls, for the player alone
        this.solid = Array.from({ length: rows }, () => new Uint8Array(columns));
        const doors = Math.max(Math.round(rows / 8), 2), third = Math.floor(columns / 3);
        for (const [x, count] of [[third, doors], [columns - 1 - third, doors + 1]]) {
            for (let y = 0; y < rows; y++) this.solid[y][x] = Math.abs(((y + 0.5) * count / rows) % 1 - 0.5) * rows / count > 1.7;
        }
        for (let tries = 0; tries < 5000 && this.agents.length < 0.27 * columns * rows; tries++) {
            this.add(between(0, columns), between(0, rows));
        }
    }

    isSolid(x, y) {
        return this.solid[Math.floor(y)]?.[Math.floor(x)] !== 0;
    }

    hasRoom(x, y, reach) {
        return [-reach, reach].every((d) => !this.isSolid(x + d, y + d) && !this.isSolid(x + d, y - d));
    }

    // ---- What the visitor does ----

    get isFull() {
        return this.agents.length >= MOST_AGENTS;
    }

    /** Returns whether there was room. */
    add(x, y) {
        const agent = new Agent({ x, y, radius: 0.17 + 0.23 * Math.random() ** 3, maxSpeed: SPEED * between(0.85, 1.15) });
        const overlaps = (other) => distance(agent, other) < other.radius + agent.radius + 0.02;
        if (this.isFull || !this.hasRoom(x, y, agent.radius) || this.agents.some(overlaps)) return false;
        this.sendToEnd(agent, this.agents.push(agent) % 2);
        return true;
    }

    paint(x, y, isWall) {
        if (x < 0 || y < 0 || x >= this.columns || y >= this.rows || this.isSolid(x, y) === isWall) return;
        this.solid[Math.floor(y)][Math.floor(x)] = isWall;
        this.wallsChanged = true;
    }

    erase(x, y) {
        for (let dy = 0.5 - ERASER; dy < ERASER; dy++) for (let dx = 0.5 - ERASER; dx < ERASER; dx++) this.paint(x + dx, y + dy, false);
    }

    groupAt(x, y) {
        return this.agents.filter((agent) => distance(agent, { x, y }) < GROUP_REACH);
    }

    /** A place in a wall or outside the hall stands for the nearest floor. */
    send(group, x, y) {
        const place = { x, y };
        if (this.isSolid(x, y)) this.lift(place);
        this.dismiss();
        this.meeting = [place.x, place.y];
        for (const agent of group) agent.goal = this.meeting;
    }

    get sent() {
        return this.agents.filter((agent) => agent.goal === this.meeting);
    }

    dismiss() {
        for (const agent of this.sent) this.sendToEnd(agent, agent.end);
        this.meeting = null;
    }

    /** Puts the player in the hall, with the `chasers` nearest agents after it. */
    enter(x, y, chasers = 0) {
        this.walker = new Agent({ x, y, radius: 0.7, maxSpeed: (chasers ? 0.8 : 1.5) * SPEED, goal: [x, y] });
        if (this.isSolid(x, y)) this.lift(this.walker);
        this.player = new Agent({ ...this.walker, yields: false });
        const byDistance = [...this.agents].sort((a, b) => distance(a, this.player) - distance(b, this.player));
        for (const agent of byDistance.slice(0, chasers)) agent.target = this.player;
    }

    leave() {
        this.player = null;
        for (const agent of this.agents) agent.target = null;
    }

    // ---- Each frame ----

    step(dt) {
        if (this.wallsChanged) this.rebuild();
        for (const agent of this.agents) if (agent.goal !== this.meeting && !agent.target) this.shuttle(agent, dt);
        if (this.player) {
            // The crowd leaves alone one that does not yield. So the player copies a walker, which walls stop.
            this.emptyHall.step([this.walker], dt);
            const { x, y, vx, vy, heading } = this.walker;
            Object.assign(this.player, { x, y, vx, vy, heading });
        }
        this.crowd.step(this.player ? [...this.agents, this.player] : this.agents, dt);
    }

    /** `end` is 0 or 1. There are few goals, so that many agents share each route. */
    sendToEnd(agent, end) {
        const goals = Math.ceil(this.rows / GOAL_SPACING);
        agent.end = end;
        agent.goal = [end ? this.columns - 0.5 : 0.5, (Math.floor(between(0, goals)) + 0.5) * this.rows / goals];
    }

    shuttle(agent, dt) {
        if (Math.abs(agent.x - agent.end * this.columns) < END_DEPTH) {
            this.sendToEnd(agent, 1 - agent.end);
            this.trips++;
        } else if (agent.status === "blocked" && Math.random() < dt / 5) {
            this.sendToEnd(agent, agent.end);  // another of its goals may be open
        }
    }

    rebuild() {
        for (const crowd of [this.crowd, this.emptyHall]) crowd.setTiles(this.solid);
        for (const agent of this.agents) if (this.isSolid(agent.x, agent.y)) this.lift(agent);
        this.wallsChanged = false;
    }

    /** Walls have no inside, so it is the game that takes an agent out of a solid block. */
    lift(agent) {
        const free = this.solid.flatMap((row, y) => [...row.keys()].filter((x) => !row[x]).map((x) => ({ x: x + 0.5, y: y + 0.5 })));
        if (free.length) Object.assign(agent, free.reduce((best, spot) => (distance(spot, agent) < distance(best, agent) ? spot : best)));
    }
}
