"""What a game hands a crowd library in a dynamic language is taken, or the error names the right form."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.helpers import need
from tests.test_export_crowd import champions_code

# Each runs one line, with `crowd` and `agent` at hand, and prints the error or the agent's x after 5 s.
PYTHON = """
from crowd import *
from types import SimpleNamespace
for line in LINES:
    crowd, agent = Crowd(), Agent(goal=(10, 0))
    try:
        exec(line)
        for _ in range(50):
            crowd.step([agent], 0.1)
        print(round(agent.x))
    except (TypeError, ValueError) as error:
        print(error)
"""
JAVASCRIPT = """
const { Agent, Crowd } = require("./crowd.js");
for (const line of LINES) {
    const crowd = new Crowd(), agent = new Agent({ goal: [10, 0] });
    try {
        eval(line);
        for (let k = 0; k < 50; k++) crowd.step([agent], 0.1);
        console.log(agent.x.toFixed());
    } catch (error) { console.log(error.message); }
}
"""
LUA = """
Crowd = require("crowd")
for _, line in ipairs(LINES) do
    crowd, agent = Crowd.new(), Crowd.agent({ goal = { 10, 0 } })
    print((select(2, pcall(function()
        load(line)()
        for _ = 1, 50 do crowd:step({ agent }, 0.1) end
        return math.floor(agent.x + 0.5)
    end))))
end
"""
CASES = {
    "Python": (
        "crowd.py", [sys.executable], PYTHON,
        {
            "agent.goal = {'x': 7, 'y': 0}": "7",
            "agent.goal = SimpleNamespace(x=7, y=0)": "7",
            "agent.goal = '70'": "must be (x, y)",
            "agent.goal = 7": "must be (x, y)",
            "agent.target = (7, 0)": "must be an Agent",
            "crowd.walls = [[[5.5, -99], [5.5, 99]]]; agent.goal, agent.wish_x = None, 3": "5",
            "crowd.walls = [5, -9, 5, 9]": "must be (x0, y0, x1, y1)",
            "crowd.walls = [[5, -9, 5]]": "must be (x0, y0, x1, y1)",
            "crowd.set_tiles('...#\\n...', 2.5, -2, -2)": "5",
            "crowd.set_tiles(['..P#'])": "row 0 has the tile 'P'; use #",
            "crowd.set_tiles([list('...#')], 2.5, -2, -1)": "5",
        },
    ),
    "Node.js": (
        "crowd.js", ["node"], JAVASCRIPT,
        {
            "agent.goal = { x: 7, y: 0 }": "7",
            "agent.goal = ['7', '0']": "must be [x, y]",
            "agent.goal = [7, 0, 0]": "must be [x, y]",
            "agent.target = { x: 7, y: 0 }": "new Agent()",
            "agent.radius = '1'": "must be numbers",
            "new Agent({ max_speed: 1 })": "maxSpeed",
            "crowd.step(agent, 0.1)": "not iterable",
            "crowd.step([agent])": "agents and dt",
            "crowd.walls = [[[5.5, -99], { x: 5.5, y: 99 }]]; agent.goal = null; agent.wishX = 3": "5",
            "crowd.walls = [5, -9, 5, 9]": "must be [x0, y0, x1, y1]",
            "crowd.walls = [{ x0: 5, y0: -9, x1: 5, y1: 9 }]": "must be [x0, y0, x1, y1]",
            "crowd.setTiles(['..P#'])": 'row 0 has the tile "P"; use #',
            "crowd.findPath([0, 0], [1, 1])": "a radius",
            "crowd.setTiles([0, 1, 0, 0], 2)": "takes rows",
            "crowd.setTiles(['...#', '...'], 2.5, -2, -2)": "5",
        },
    ),
    "Lua 5.4": (
        "crowd.lua", ["lua5.4"], LUA,
        {
            "agent.goal = { x = 7, y = 0 }": "7",
            "agent.goal = { 7 }": "must be { x, y }",
            "agent.target = { 7, 0 }": "Crowd.agent",
            "Crowd.agent({ maxSpeed = 1 })": "max_speed",
            "crowd:step(agent, 0.1)": "as a list",
            "crowd.walls = {}": "set_walls",
            "crowd:set_walls({ { { 5.5, -99 }, { 5.5, 99 } } }) agent.goal = nil agent.wish_x = 3": "5",
            "crowd:set_walls({ 5, -9, 5, 9 })": "must be { x0, y0, x1, y1 }",
            "crowd:set_tiles({ '..P#' })": 'row 1 has the tile "P"; use #',
            "crowd:set_tiles({ '...#', '...' }, 2.5, -2, -2)": "5",
        },
    ),
}  # fmt: skip


@pytest.mark.parametrize("name", CASES)
def test_it_is_taken_or_refused(cli, name):
    library, command, script, outcomes = CASES[name]
    need(command[0])
    lines = repr(list(outcomes))
    Path(library).write_text(champions_code(name))
    Path("game").write_text(script.replace("LINES", f"{{{lines[1:-1]}}}" if script is LUA else lines))
    printed = subprocess.check_output([*command, "game"], text=True).splitlines()
    for (line, expected), outcome in zip(outcomes.items(), printed, strict=True):
        assert outcome == expected if expected.isdigit() else expected in outcome, line


GODOT = """extends SceneTree
func _init():
    var Crowd = load("crowd.gd")
    var crowd = Crowd.new([[Vector2(5, -2), [5, 2]], [1, 2, 3]])
    var agents = []
    for goal in [{"x": 7, "y": 0}, "here"]:
        agents.append(Crowd.CrowdAgent.new(0, 9 * agents.size()))
        agents[-1].goal = goal
    agents[1].target = Vector2(7, 0)
    crowd.step(agents, 0.1)
    print("veers: ", abs(agents[0].vy) > 0.1)
    quit()
"""


def test_godot_logs_what_it_cannot_take(cli):
    need("godot3-server")
    Path("crowd.gd").write_text(champions_code("Godot 3"))
    Path("game.gd").write_text(GODOT)
    home = os.environ | {"HOME": str(Path.cwd())}
    ran = subprocess.run(
        ["godot3-server", "-s", "game.gd"], env=home, capture_output=True, text=True, timeout=60
    )
    assert "veers: True" in ran.stdout
    assert all(f"A {role} must be" in ran.stderr for role in ("wall", "goal", "target"))
