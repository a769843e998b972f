// The game's side: a floor of cells, a pathfinder, and who goes where. All steering is crowd.js, which comes from
//
//     python -m ufo_evo export champion --scenario crowd --out examples/web/crowd.js
//
// Lengths are in cells. One cell is a door for the largest agent.

const SPEED = 2.4, MOST_AGENTS = 1500, GROUP_REACH = 4;
const STEPS = [[1, 0], [-1, 0], [0, 1], [0, -1], [1, 1], [1, -1], [-1, 1], [-1, -1]];
const between = (low, high) => low + Math.random() * (high - low);

class Hall {
    /** Two streams cross it along its longer side, through two walls with doors. */
    constructor(columns, rows) {
        Object.assign(this, { columns, rows, solid: new Uint8Array(columns * rows), crowd: new Crowd() });
        Object.assign(this, { agents: [], player: null, trips: 0, wallsChanged: true });
        const isWide = columns >= rows, long = Math.max(columns, rows), short = Math.min(columns, rows);
        const at = (along, across) => (isWide ? across * columns + along : along * columns + across);
        const doors = Math.max(Math.round(short / 8), 2);
        for (const [along, count] of [[Math.floor(long / 3), doors], [long - 1 - Math.floor(long / 3), doors + 1]]) {
            for (let across = 0; across < short; across++) {
                const fromDoor = Math.abs(((across + 0.5) * count / short) % 1 - 0.5) * short / count;
                this.solid[at(along, across)] = fromDoor > 1.7 ? 1 : 0;
            }
        }
        this.ends = [0, long - 1].map((along) => ({ cells: Array.from({ length: short }, (_, k) => at(along, k)) }));
        for (let tries = 0; tries < 5000 && this.agents.length < 0.27 * columns * rows; tries++) {
            this.add(between(0, columns), between(0, rows));
        }
    }

    cellAt(x, y) {
        return x >= 0 && y >= 0 && x < this.columns && y < this.rows ? Math.floor(y) * this.columns + Math.floor(x) : -1;
    }

    middle(cell) {
        return [cell % this.columns + 0.5, Math.floor(cell / this.columns) + 0.5];
    }

    isSolid(x, y) {
        return this.solid[this.cellAt(x, y)] !== 0;
    }

    hasRoom(x, y, reach) {
        return [-reach, reach].every((d) => !this.isSolid(x + d, y + d) && !this.isSolid(x + d, y - d));
    }

    // ---- What the visitor does ----

    add(x, y) {
        const radius = 0.17 + 0.23 * Math.random() ** 3;
        const isTaken = (other) => Math.hypot(other.x - x, other.y - y) < other.radius + radius + 0.02;
        if (this.agents.length >= MOST_AGENTS || !this.hasRoom(x, y, radius) || this.agents.some(isTaken)) return;
        const agent = new Agent({ x, y, radius, maxSpeed: SPEED * between(0.85, 1.15) });
        this.agents.push(Object.assign(agent, { target: this.ends[this.agents.length % 2] }));
    }

    paint(x, y, isWall) {
        const cell = this.cellAt(x, y);
        if (cell < 0 || this.solid[cell] === Number(isWall)) return;
        this.solid[cell] = isWall;
        this.wallsChanged = true;
    }

    groupAt(x, y) {
        return this.agents.filter((agent) => Math.hypot(agent.x - x, agent.y - y) < GROUP_REACH);
    }

    /** Whoever was sent before goes back to work. */
    send(group, x, y) {
        this.agents.forEach((agent, k) => { if (agent.target.point) agent.target = this.ends[k % 2]; });
        this.meeting = group.length && !this.isSolid(x, y) ? { point: [x, y], cells: [this.cellAt(x, y)] } : null;
        if (this.meeting) for (const agent of group) agent.target = this.meeting;
    }

    /** The player chases the pointer. It does not yield, so the game moves it and the crowd only sees it. */
    chase(x, y, dt) {
        const player = (this.player ??= new Agent({ x, y, radius: 0.7, yields: false }));
        const pace = Math.min(1.5 * SPEED / Math.max(Math.hypot(x - player.x, y - player.y), 1e-9), 6);
        player.vx = (x - player.x) * pace; player.vy = (y - player.y) * pace;
        if (Math.hypot(player.vx, player.vy) < 0.05) player.vx = player.vy = 0;
        player.x += player.vx * dt; player.y += player.vy * dt;
    }

    // ---- Each frame ----

    step(dt) {
        if (this.wallsChanged) this.rebuild();
        for (const agent of this.agents) this.guide(agent);
        this.crowd.step(this.player ? [...this.agents, this.player] : this.agents, dt);
    }

    /** The crowd wants segments: one for each side of a cell where floor meets wall. */
    rebuild() {
        const walls = [];
        for (let y = 0; y <= this.rows; y++) {
            for (let x = 0; x <= this.columns; x++) {
                if (this.isSolid(x, y) !== this.isSolid(x - 1, y)) walls.push([x, y, x, y + 1]);
                if (this.isSolid(x, y) !== this.isSolid(x, y - 1)) walls.push([x, y, x + 1, y]);
            }
        }
        this.crowd.walls = walls;
        for (const target of [...this.ends, this.meeting]) if (target) target.distances = null;
        for (const agent of this.agents) if (this.isSolid(agent.x, agent.y)) this.lift(agent);
        this.wallsChanged = false;
    }

    /** Segments have no inside, so it is the game that takes an agent out of a solid block. */
    lift(agent) {
        const free = [...this.solid.keys()].filter((cell) => !this.solid[cell]).map((cell) => this.middle(cell));
        const away = ([x, y]) => Math.hypot(x - agent.x, y - agent.y);
        if (free.length) [agent.x, agent.y] = free.reduce((best, spot) => (away(spot) < away(best) ? spot : best));
    }

    /** The cells next to one, with the length of the step. No step cuts a corner. */
    exits(cell) {
        const [x, y] = this.middle(cell);
        return STEPS.filter(([dx, dy]) => !this.isSolid(x + dx, y + dy) && !this.isSolid(x + dx, y) && !this.isSolid(x, y + dy))
            .map(([dx, dy]) => [cell + dy * this.columns + dx, Math.hypot(dx, dy)]);
    }

    /** For each cell, the way left to the target and the next cell on it. */
    survey(target) {
        const distances = new Float64Array(this.solid.length).fill(Infinity), onward = [...this.solid.keys()];
        const queue = target.cells.filter((cell) => !this.solid[cell]);
        for (const cell of queue) distances[cell] = 0;
        for (const cell of queue) {
            for (const [next, step] of this.exits(cell)) {
                if (distances[cell] + step > distances[next] - 1e-6) continue;
                distances[next] = distances[cell] + step; onward[next] = cell;
                queue.push(next);
            }
        }
        Object.assign(target, { distances, onward });
    }

    canWalk(agent, [x, y]) {
        const stops = Math.ceil(2 * Math.hypot(x - agent.x, y - agent.y));
        for (let k = 1; k <= stops; k++) {
            const share = k / stops;
            if (!this.hasRoom(agent.x + (x - agent.x) * share, agent.y + (y - agent.y) * share, 0.7 * agent.radius)) return false;
        }
        return true;
    }

    /** Sets its wish, towards the furthest of the next few cells in sight; or its goal, once that is in sight. */
    guide(agent) {
        const { target } = agent;
        if (!target.distances) this.survey(target);
        let cell = this.cellAt(agent.x, agent.y);
        agent.wishX = agent.wishY = 0;
        agent.goal = target.point && !this.isSolid(...target.point) && this.canWalk(agent, target.point) ? target.point : null;
        if (agent.goal || !(target.distances[cell] < Infinity)) return;
        if (!target.point && target.distances[cell] === 0) {
            agent.target = this.ends.find((end) => end !== target);
            this.trips++;
            return;
        }
        cell = target.onward[cell];
        for (let k = 0; k < 3 && this.canWalk(agent, this.middle(target.onward[cell])); k++) cell = target.onward[cell];
        const [x, y] = this.middle(cell), pace = agent.maxSpeed / Math.max(Math.hypot(x - agent.x, y - agent.y), 1e-9);
        agent.wishX = (x - agent.x) * pace; agent.wishY = (y - agent.y) * pace;
    }
}
