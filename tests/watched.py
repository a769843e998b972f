"""The Python export of the crowd library, which notes the outcome of each test that its functions make."""

import ast
import json
from pathlib import Path

import numpy as np

from benchmarks.runtimes import FoundPath


def functions_in(package):
    paths = Path(package.__file__).parent.glob("*.py")
    nodes = (node for path in paths for node in ast.parse(path.read_text("utf-8")).body)
    return {node.name for node in nodes if isinstance(node, ast.FunctionDef)}


class Watched:
    """It stands in for a `Runtime`. It adds each test in `functions`, with its outcome, to the set `met`."""

    def __init__(self, code, functions, met):
        tree, self.tests = ast.parse(code), []
        for function in (node for node in tree.body if getattr(node, "name", "") in functions):
            for node in ast.walk(function):
                if isinstance(node, ast.If | ast.IfExp | ast.While) and ast.unparse(node.test) != "True":
                    self.tests.append(f"{function.name}, test {len(self.tests)}: {ast.unparse(node.test)}")
                    node.test = ast.Call(
                        ast.Name("note", ast.Load()), [ast.Constant(self.tests[-1]), node.test], []
                    )
        self.library = {"note": lambda test, outcome: met.add((test, bool(outcome))) or outcome}
        exec(compile(ast.fix_missing_locations(tree), "crowd.py", "exec"), self.library)

    def missed(self, met):
        return [
            (test, outcome) for test in self.tests for outcome in (True, False) if (test, outcome) not in met
        ]

    def reset(self, walls):
        self.crowd, self.known = self.library["Crowd"](), []
        self.set_walls(walls)

    def set_walls(self, walls):
        self.crowd.walls = np.array(walls, complex).view(float).reshape(-1, 4).tolist()

    def set_tiles(self, rows, size):
        self.crowd.set_tiles(rows, size)

    def save_and_restore(self):
        saved, self.crowd = json.dumps(self.crowd.save(self.known)), self.library["Crowd"]()
        self.known = self.crowd.restore(json.loads(saved))

    def find_path(self, start, goal, radius):
        points, length, reaches = self.crowd.find_path(
            (start.real, start.imag), (goal.real, goal.imag), float(radius)
        )
        return FoundPath(np.array([complex(*point) for point in points]), length, reaches)

    def step(self, agents, dt):
        self.known = self.known or [self.library["Agent"]() for _ in agents]
        for it, row in zip(self.known, agents.tolist(), strict=True):
            (
                _,
                place,
                velocity,
                it.radius,
                it.max_speed,
                wish,
                has_goal,
                goal,
                yields,
                it.priority,
                target,
                it.heading,
            ) = row
            it.x, it.y, it.vx, it.vy = place.real, place.imag, velocity.real, velocity.imag
            it.wish_x, it.wish_y, it.yields = wish.real, wish.imag, bool(yields)
            it.goal = (goal.real, goal.imag) if has_goal else None
            it.target = self.known[int(target)] if 0 <= target < len(agents) else None
        self.crowd.step(self.known, float(dt))
        agents["place"] = [complex(it.x, it.y) for it in self.known]
        agents["velocity"] = [complex(it.vx, it.vy) for it in self.known]
        self.statuses = np.array([it.status for it in self.known])
