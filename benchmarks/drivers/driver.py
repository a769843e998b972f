"""Runs the Python export for runtimes.py."""

import sys
from time import perf_counter

from crowd import Agent, Crowd

crowd, known = Crowd(), {}
for line in sys.stdin:
    command, *v = map(float, line.split())
    if command == 0:
        crowd, known = Crowd(), {}
    elif command == 1:
        crowd.walls = [v[i : i + 4] for i in range(0, len(v), 4)]
    else:
        agents = [known.get(v[i]) or known.setdefault(v[i], Agent()) for i in range(1, len(v), 13)]
        for a, i in zip(agents, range(2, len(v), 13), strict=True):
            a.x, a.y, a.vx, a.vy, a.radius, a.max_speed, a.wish_x, a.wish_y = v[i : i + 8]
            a.goal, a.yields = (v[i + 9], v[i + 10]) if v[i + 8] else None, bool(v[i + 11])
        began = perf_counter()
        crowd.step(agents, v[0])
        print(perf_counter() - began, 0, *(n for a in agents for n in (a.x, a.y, a.vx, a.vy)), flush=True)
