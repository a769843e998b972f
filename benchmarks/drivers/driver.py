"""Runs the Python export for runtimes.py."""

import json
import sys
from contextlib import suppress
from time import perf_counter

from crowd import STATUSES, Agent, Crowd

crowd, known = Crowd(), {}
for line in sys.stdin:
    command, *v = map(float, line.split())
    if command == 0:
        crowd, known = Crowd(), {}
    elif command == 1:
        crowd.walls = [v[i : i + 4] for i in range(0, len(v), 4)]
    elif command == 3:
        saved, crowd = json.dumps(crowd.save(known.values())), Crowd()
        known = dict(zip(known, crowd.restore(json.loads(saved)), strict=True))
    elif command == 4:
        tiles = [chr(int(tile)) if tile > 1 else tile for tile in v]
        with suppress(ValueError):
            crowd.set_tiles([tiles[i : i + int(v[0])] for i in range(2, len(v), int(v[0]))], v[1])
    elif command == 5:
        points, length, reaches = crowd.find_path(v[:2], v[2:4], v[4])
        print(
            length, int(reaches), len(points), *(number for point in points for number in point), flush=True
        )
    else:
        agents = [known.get(v[i]) or known.setdefault(v[i], Agent()) for i in range(1, len(v), 16)]
        for a, i in zip(agents, range(2, len(v), 16), strict=True):
            a.x, a.y, a.vx, a.vy, a.radius, a.max_speed, a.wish_x, a.wish_y = v[i : i + 8]
            a.goal, a.yields = (v[i + 9], v[i + 10]) if v[i + 8] else None, bool(v[i + 11])
            a.priority, a.heading = v[i + 12], v[i + 14]
            a.target = agents[int(v[i + 13])] if 0 <= v[i + 13] < len(agents) else None
        began = perf_counter()
        crowd.step(agents, v[0])
        seconds = perf_counter() - began
        rows = [(a.x, a.y, a.vx, a.vy, a.heading, STATUSES.index(a.status)) for a in agents]
        print(seconds, 0, *(number for row in rows for number in row), flush=True)
