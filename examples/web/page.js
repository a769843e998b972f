// Drawing and the pointer. The game itself is in hall.js.

const CELLS = 1300, SMALLEST_CELL = 14;  // in the hall, and CSS px
const STREAMS = ["#56b4e9", "#f0a030"], SENT = "#52dba0", CHASING = "#f2545b", FLOOR = "#121a33", STONE = "#46548a";
const canvas = document.querySelector("canvas"), pen = canvas.getContext("2d");
let hall, tool, pointer = null, remark = "", stepMilliseconds = 0;

const lead = (x, y) => { if (hall.player) hall.walker.goal = [x, y]; };
const TOOLS = {
    charge: {
        hint: "Press and drag to charge through. You do not yield, so they step aside.",
        start: (x, y) => hall.enter(x, y), hold: lead, stop: () => hall.leave(),
    },
    horde: {
        hint: `${HORDE} agents chase the white one, which follows your pointer.`,
        choose: () => hall.enter(hall.columns / 2, hall.rows / 2, HORDE), hold: lead, hover: lead,
    },
    draw: { hint: "Drag to draw walls. Close a door, and they find another.", along: (x, y) => hall.paint(x, y, true) },
    erase: { hint: "Drag across a wall to open a door in it.", along: (x, y) => hall.erase(x, y), reach: ERASER },
    send: {
        hint: "Drag from a group to where it should gather, or tap to call those near.",
        start: (x, y) => { pointer.group = hall.groupAt(x, y); },
        end: (x, y) => {
            remark = pointer.group.length ? "" : "Nobody is near there. Start the drag on the group that should move.";
            if (!remark) hall.send(pointer.group, x, y);
        },
    },
    add: { hint: "Press or drag to add agents.", start: sprinkle, hold: sprinkle },
};

function sprinkle(x, y) {
    for (let k = 0; k < 3; k++) if (hall.add(x + between(-1.2, 1.2), y + between(-1.2, 1.2))) pointer.hasAdded = true;
    remark = pointer.hasAdded ? "" : "There is no room here. Try an emptier place.";
}

/** What the visitor most needs to know now. */
function hint() {
    if (tool === TOOLS.add && hall.isFull) return `The hall is full: it takes ${MOST_AGENTS.toLocaleString("en")} agents. Reset starts again.`;
    const isWalledOff = hall.sent.some((agent) => agent.status === "blocked");
    return remark || (isWalledOff ? "The group is walled off, and waits. Erase a wall, or dismiss it." : tool.hint);
}

function showWords() {
    const line = document.querySelector("#hint"), words = hint();
    if (line.textContent !== words) line.textContent = words;  // or a screen reader would repeat it
    document.querySelector("#dismiss").disabled = !hall.meeting;
}

function choose(chosen) {
    tool = chosen;
    pointer = null;
    remark = "";
    hall.leave();
    tool.choose?.();
    for (const button of document.querySelectorAll("[data-tool]")) button.setAttribute("aria-pressed", TOOLS[button.dataset.tool] === tool);
    showWords();
}

/** The first hall fits the canvas. Reset keeps that size, since the words around the canvas change its room. */
function firstSize() {
    const { clientWidth: width, clientHeight: height } = canvas, side = Math.max(Math.sqrt(width * height / CELLS), SMALLEST_CELL);
    const cells = (length) => Math.max(Math.round(length / side), 9);
    return [cells(Math.max(width, height)), cells(Math.min(width, height))];
}

function reset() {
    hall = new Hall(...(hall ? [hall.columns, hall.rows] : firstSize()));
    choose(tool ?? TOOLS.charge);
}

/** The matrix from the hall to the canvas, in CSS px. The hall lies along the longer side, so it turns with a phone. */
function fit() {
    const { clientWidth: width, clientHeight: height } = canvas;
    const scale = Math.min(Math.max(width, height) / hall.columns, Math.min(width, height) / hall.rows);
    const centred = new DOMMatrix().translate(width / 2, height / 2).rotate(height > width ? 90 : 0);
    return centred.scale(scale).translate(-hall.columns / 2, -hall.rows / 2);
}

function placeOf(event) {
    const { x, y } = fit().inverse().transformPoint({ x: event.offsetX, y: event.offsetY });
    return { x, y };
}

canvas.onpointerdown = (event) => {
    if (!event.isPrimary || event.button) return;
    canvas.setPointerCapture(event.pointerId);
    pointer = placeOf(event);
    (tool.start ?? tool.along)?.(pointer.x, pointer.y);
};
canvas.onpointermove = (event) => {
    const { x, y } = placeOf(event);
    tool.hover?.(x, y);
    if (!pointer || !event.isPrimary) return;
    const stops = Math.ceil(4 * Math.hypot(x - pointer.x, y - pointer.y));
    for (let k = 1; k <= stops; k++) tool.along?.(pointer.x + (x - pointer.x) * k / stops, pointer.y + (y - pointer.y) * k / stops);
    Object.assign(pointer, { x, y });
};
canvas.onpointerup = canvas.onpointercancel = (event) => {
    if (!pointer || !event.isPrimary) return;
    if (event.type === "pointerup") tool.end?.(pointer.x, pointer.y);
    tool.stop?.();
    pointer = null;
};
// Even with touch-action: none, Chromium takes a quick stroke for a fling, and spends the next tap on stopping it.
canvas.addEventListener("touchmove", (event) => event.preventDefault(), { passive: false });
for (const button of document.querySelectorAll("[data-tool]")) button.onclick = () => choose(TOOLS[button.dataset.tool]);
document.querySelector("#dismiss").onclick = () => hall.dismiss();
document.querySelector("#reset").onclick = reset;

/** `ahead` moves each disc along its agent's heading, in radii. */
function discs(agents, colour, share = 1, ahead = 0) {
    pen.beginPath();
    for (const { x, y, heading, radius } of agents) {
        const cx = x + ahead * radius * Math.cos(heading), cy = y + ahead * radius * Math.sin(heading);
        pen.moveTo(cx + share * radius, cy);
        pen.arc(cx, cy, share * radius, 0, 2 * Math.PI);
    }
    pen.fillStyle = colour;
    pen.fill();
}

function saucers(agents, colour) {
    pen.beginPath();
    for (const { x, y, vx, vy, radius } of agents) {  // a wake
        const sideX = -0.7 * radius * vy / SPEED, sideY = 0.7 * radius * vx / SPEED;
        pen.moveTo(x + sideX, y + sideY); pen.lineTo(x - sideX, y - sideY); pen.lineTo(x - 0.35 * vx, y - 0.35 * vy);
    }
    pen.fillStyle = colour + "38";
    pen.fill();
    discs(agents, colour);
    discs(agents, "#0a0e1e99", 0.42, 0.4);
}

function ring(x, y, radius, colour) {
    pen.beginPath();
    pen.arc(x, y, radius, 0, 2 * Math.PI);
    pen.strokeStyle = colour; pen.lineWidth = 0.1;
    pen.stroke();
}

function drawWalls() {
    pen.beginPath();
    hall.solid.forEach((row, y) => row.forEach((isWall, x) => isWall && pen.rect(x, y, 1, 1)));
    pen.fillStyle = STONE;
    pen.fill();
}

const colourOf = (agent) => (agent.target ? CHASING : agent.goal === hall.meeting ? SENT : STREAMS[agent.end]);

function draw() {
    const density = devicePixelRatio;
    const width = Math.round(canvas.clientWidth * density), height = Math.round(canvas.clientHeight * density);
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    pen.resetTransform();
    pen.clearRect(0, 0, width, height);
    pen.setTransform(new DOMMatrix().scale(density).multiply(fit()));
    pen.fillStyle = FLOOR;
    pen.fillRect(0, 0, hall.columns, hall.rows);
    STREAMS.forEach((colour, end) => {
        pen.fillStyle = colour + "60";
        pen.fillRect(end * (hall.columns - 1), 0, 1, hall.rows);
    });
    for (const colour of [...STREAMS, SENT, CHASING]) saucers(hall.agents.filter((agent) => colourOf(agent) === colour), colour);
    drawWalls();
    if (hall.meeting) ring(...hall.meeting, 0.6, "#ffffff");
    if (hall.player) saucers([hall.player], "#ffffff");
    if (pointer?.group) discs(pointer.group, SENT);
    if (pointer) ring(pointer.x, pointer.y, tool.reach ?? 0.6, "#ffffffa0");
}

function frame(before, now) {
    const dt = Math.min((now - before) / 1000, 0.1);  // a hidden tab pauses the game
    if (pointer) tool.hold?.(pointer.x, pointer.y);
    const began = performance.now();
    hall.step(dt);
    stepMilliseconds += (performance.now() - began - stepMilliseconds) / 20;
    draw();
    showWords();
    if (Math.floor(now / 250) !== Math.floor(before / 250)) {
        const figures = [`${hall.agents.length} agents`, `${hall.trips} crossings`, `${stepMilliseconds.toFixed(1)} ms a frame`];
        document.querySelector("#figures").textContent = figures.join(" \u00b7 ");
    }
    requestAnimationFrame((next) => frame(now, next));
}

document.querySelector("#figures").textContent = "000 agents \u00b7 0 crossings \u00b7 0.0 ms a frame";
document.querySelector("#hint").textContent = TOOLS.charge.hint;  // With these, the canvas has its final size.
reset();
requestAnimationFrame((now) => frame(now, now));
