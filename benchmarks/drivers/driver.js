// Runs the JavaScript export for runtimes.py.
const { Agent, Crowd } = require("./crowd.js");

const STATUSES = ["idle", "moving", "arrived", "blocked"];
let crowd = new Crowd(), known = [];
require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
    const v = line.replaceAll("inf", "Infinity").split(" ").map(Number), items = [];
    if (v[0] === 0) {
        crowd = new Crowd(); known = [];
    } else if (v[0] === 1) {
        for (let i = 1; i < v.length; i += 4) items.push(v.slice(i, i + 4));
        crowd.walls = items;
    } else if (v[0] === 3) {
        const saved = JSON.stringify(crowd.save(known));
        crowd = new Crowd(); known = crowd.restore(JSON.parse(saved));
    } else if (v[0] === 4) {
        for (let i = 3; i < v.length; i += v[1]) items.push(v.slice(i, i + v[1]).map((it) => (it > 1 ? String.fromCharCode(it) : it)));
        try { crowd.setTiles(items, v[2]); } catch {}
    } else if (v[0] === 5) {
        const { points, length, reaches } = crowd.findPath(v.slice(1, 3), v.slice(3, 5), v[5]);
        console.log([length, +reaches, points.length, ...points.flat()].join(" "));
    } else {
        for (let i = 2; i < v.length; i += 16) {
            const a = (known[v[i]] ??= new Agent());
            [a.x, a.y, a.vx, a.vy, a.radius, a.maxSpeed, a.wishX, a.wishY] = v.slice(i + 1, i + 9);
            a.goal = v[i + 9] ? [v[i + 10], v[i + 11]] : null; a.yields = v[i + 12] === 1;
            a.priority = v[i + 13]; a.heading = v[i + 15];
            items.push(a);
        }
        items.forEach((a, k) => (a.target = items[v[16 + 16 * k]]));
        const began = performance.now();
        crowd.step(items, v[1]);
        const seconds = (performance.now() - began) / 1000;
        const numbers = items.flatMap((a) => [a.x, a.y, a.vx, a.vy, a.heading, STATUSES.indexOf(a.status)]);
        console.log([seconds, 0, ...numbers].join(" "));
    }
});
