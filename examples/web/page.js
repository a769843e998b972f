// Drawing and the pointer. The game itself is in hall.js.

const CELLS = 1300, SMALLEST_CELL = 15;  // in the hall, and CSS px
const STREAMS = ["#56b4e9", "#f0a030"], SENT = "#52dba0", FLOOR = "#121a33", STONE = "#46548a";
const canvas = document.querySelector("canvas"), pen = canvas.getContext("2d");
let hall, tool, pointer = null, stepMilliseconds = 0;

const TOOLS = {
    charge: { hint: "Press and drag to charge through. You do not yield, so they step aside." },
    draw: { hint: "Drag to draw walls. Close a door, and they find another.", along: (x, y) => hall.paint(x, y, true) },
    erase: { hint: "Drag over walls to erase them.", along: (x, y) => hall.paint(x, y, false) },
    send: {
        hint: "Drag from a group to where it should gather, or tap to call those near. Tap a wall to dismiss them.",
        start: (x, y) => { pointer.group = hall.groupAt(x, y); },
        end: (x, y) => hall.send(pointer.group, x, y),
    },
    add: { hint: `Press or drag to add agents, up to ${MOST_AGENTS.toLocaleString("en")}.`, start: sprinkle, hold: sprinkle },
};

function sprinkle(x, y) {
    for (let k = 0; k < 3; k++) hall.add(x + between(-1.2, 1.2), y + between(-1.2, 1.2));
}

function choose(name) {
    tool = TOOLS[name];
    pointer = null;
    document.querySelector("#hint").textContent = tool.hint;
    for (const button of document.querySelectorAll("[data-tool]")) button.setAttribute("aria-pressed", button.dataset.tool === name);
}

function reset() {
    const { clientWidth: width, clientHeight: height } = canvas, side = Math.max(Math.sqrt(width * height / CELLS), SMALLEST_CELL);
    hall = new Hall(Math.max(Math.round(width / side), 9), Math.max(Math.round(height / side), 9));
}

/** The hall keeps its shape when the page changes size: its scale and its corner, in CSS px. */
function fit() {
    const scale = Math.min(canvas.clientWidth / hall.columns, canvas.clientHeight / hall.rows);
    return { scale, left: (canvas.clientWidth - scale * hall.columns) / 2, top: (canvas.clientHeight - scale * hall.rows) / 2 };
}

function placeOf(event) {
    const { scale, left, top } = fit();
    return { x: (event.offsetX - left) / scale, y: (event.offsetY - top) / scale };
}

canvas.onpointerdown = (event) => {
    if (!event.isPrimary || event.button) return;
    canvas.setPointerCapture(event.pointerId);
    pointer = placeOf(event);
    (tool.start ?? tool.along)?.(pointer.x, pointer.y);
};
canvas.onpointermove = (event) => {
    if (!pointer || !event.isPrimary) return;
    const { x, y } = placeOf(event), stops = Math.ceil(4 * Math.hypot(x - pointer.x, y - pointer.y));
    for (let k = 1; k <= stops; k++) tool.along?.(pointer.x + (x - pointer.x) * k / stops, pointer.y + (y - pointer.y) * k / stops);
    Object.assign(pointer, { x, y });
};
canvas.onpointerup = canvas.onpointercancel = (event) => {
    if (!pointer || !event.isPrimary) return;
    if (event.type === "pointerup") tool.end?.(pointer.x, pointer.y);
    pointer = null;
};
// Even with touch-action: none, Chromium takes a quick stroke for a fling, and spends the next tap on stopping it.
canvas.addEventListener("touchmove", (event) => event.preventDefault(), { passive: false });
for (const button of document.querySelectorAll("[data-tool]")) button.onclick = () => choose(button.dataset.tool);
document.querySelector("#reset").onclick = reset;

function discs(agents, colour, share = 1, lead = 0) {
    pen.beginPath();
    for (const { x, y, vx, vy, radius } of agents) {
        const cx = x + lead * radius * vx / SPEED, cy = y + lead * radius * vy / SPEED;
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
    discs(agents, "#0a0e1e99", 0.42, 0.3);
}

function ring(x, y, radius, colour) {
    pen.beginPath();
    pen.arc(x, y, radius, 0, 2 * Math.PI);
    pen.strokeStyle = colour; pen.lineWidth = 0.1;
    pen.stroke();
}

function cells(list, colour) {
    pen.beginPath();
    for (const cell of list) pen.rect(cell % hall.columns, Math.floor(cell / hall.columns), 1, 1);
    pen.fillStyle = colour;
    pen.fill();
}

function draw() {
    const density = devicePixelRatio, { scale, left, top } = fit();
    const width = Math.round(canvas.clientWidth * density), height = Math.round(canvas.clientHeight * density);
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    pen.resetTransform();
    pen.clearRect(0, 0, width, height);
    pen.setTransform(scale * density, 0, 0, scale * density, left * density, top * density);
    pen.fillStyle = FLOOR;
    pen.fillRect(0, 0, hall.columns, hall.rows);
    hall.ends.forEach((end, k) => cells(end.cells, STREAMS[k] + "60"));
    hall.ends.forEach((end, k) => saucers(hall.agents.filter((agent) => agent.target === end), STREAMS[k]));
    saucers(hall.agents.filter((agent) => agent.target.point), SENT);
    cells([...hall.solid.keys()].filter((cell) => hall.solid[cell]), STONE);
    if (hall.meeting) ring(...hall.meeting.point, 0.6, "#ffffff");
    if (hall.player) saucers([hall.player], "#ffffff");
    if (pointer?.group) discs(pointer.group, SENT);
    if (pointer) ring(pointer.x, pointer.y, 0.6, "#ffffffa0");
}

function frame(before, now) {
    const dt = Math.min((now - before) / 1000, 0.1);  // a hidden tab pauses the game
    if (pointer && tool === TOOLS.charge) hall.chase(pointer.x, pointer.y, dt);
    else hall.player = null;
    if (pointer) tool.hold?.(pointer.x, pointer.y);
    const began = performance.now();
    hall.step(dt);
    stepMilliseconds += (performance.now() - began - stepMilliseconds) / 20;
    draw();
    if (Math.floor(now / 250) !== Math.floor(before / 250)) {
        const figures = [`${hall.agents.length} agents`, `${hall.trips} crossings`, `${stepMilliseconds.toFixed(1)} ms a frame`];
        document.querySelector("#figures").textContent = figures.join(" \u00b7 ");
    }
    requestAnimationFrame((next) => frame(now, next));
}

choose("charge");
document.querySelector("#figures").textContent = "\u00a0";  // so that the canvas has its final size
reset();
requestAnimationFrame((now) => frame(now, now));
