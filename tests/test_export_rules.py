"""The recordings that the exports replay must reach every branch of the crowd's rules."""

import ast
from pathlib import Path

import ufo_evo
from benchmarks.runtimes import code_for
from tests.recordings import EVERY_BRANCH, champions, mismatches, record
from ufo_evo.network import MAX_WEIGHT
from ufo_evo.scenarios import crowd

RULES = {
    node.name
    for path in Path(crowd.__file__).parent.glob("*.py")
    for node in ast.parse(path.read_text("utf-8")).body
    if isinstance(node, ast.FunctionDef)
}


class Watched:
    """The Python export, which notes the outcome of each test in the rules. It stands in for a `Runtime`."""

    def __init__(self, brain, met):
        tree, self.tests = ast.parse(code_for("Python", brain)), []
        for rule in (node for node in tree.body if getattr(node, "name", "") in RULES):
            for node in ast.walk(rule):
                if isinstance(node, ast.If | ast.IfExp | ast.While):
                    self.tests.append(f"{rule.name}, test {len(self.tests)}: {ast.unparse(node.test)}")
                    node.test = ast.Call(
                        ast.Name("note", ast.Load()), [ast.Constant(self.tests[-1]), node.test], []
                    )
        self.library = {"note": lambda test, outcome: met.add((test, outcome)) or outcome}
        exec(compile(ast.fix_missing_locations(tree), "crowd.py", "exec"), self.library)

    def reset(self, walls):
        self.crowd, self.known = self.library["Crowd"](walls.view(float).tolist()), []

    def step(self, agents, dt):
        self.known = self.known or [self.library["Agent"]() for _ in agents]
        for it, (_, place, velocity, radius, speed, wish, has_goal, goal, yields, priority, target, _) in zip(
            self.known, agents.tolist(), strict=True
        ):
            it.x, it.y, it.vx, it.vy = place.real, place.imag, velocity.real, velocity.imag
            it.radius, it.max_speed, it.wish_x, it.wish_y = radius, speed, wish.real, wish.imag
            it.goal, it.yields = (goal.real, goal.imag) if has_goal else None, bool(yields)
            it.priority, it.target = priority, self.known[int(target)] if target >= 0 else None
        self.crowd.step(self.known, dt)
        agents["velocity"] = [complex(it.vx, it.vy) for it in self.known]


def test_the_recordings_take_each_branch_both_ways():
    met = set()
    export = Watched(ufo_evo.load_brain("champion", "crowd"), met)
    assert not any(mismatches(export, champions(stage)) for stage in EVERY_BRANCH)

    # Only a brain that overflows can take the last.
    wild = ufo_evo.evolve(
        "crowd", seed=1, seconds=0, population=1, hidden=[2] * 6, activation="none"
    ).champion
    wild._network.genome[:] = MAX_WEIGHT
    assert not mismatches(Watched(wild, met), record(wild, "swap", 80))

    assert len(export.tests) > 70
    assert not {(test, outcome) for test in export.tests for outcome in (True, False)} - met
