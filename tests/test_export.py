"""Each export runs in the real thing, on situations recorded from the simulation."""

import json
import os
import shutil
import subprocess
import sys
from cmath import rect
from functools import cache
from math import radians
from pathlib import Path

import numpy as np
import pytest

import ufo_evo
from tests.helpers import SAMPLES, launch, need, one_species
from ufo_evo.export.languages import LANGUAGES, TEMPLATES, find_languages
from ufo_evo.sim.walls import cast_ray
from ufo_evo.store.config import make_setup

SITUATIONS = 300
TOLERANCE = 0.01  # px/s; degrees or px a tick in seek and course
SHAPES = {
    "relu": {"activation": "relu", "hidden": [5, 4], "bias": False},
    "tanh": {"activation": "tanh", "hidden": [14]},
}
# A line of input holds steer's numbers, then four for each neighbour.
ARGUMENTS = {"classic": 6, "seek": 5, "traffic": 8, "course": 5}
DRIVERS = {
    "python": """
import sys, brain
for line in sys.stdin:
    v = [float(word) for word in line.split()]
    neighbours = [v[i : i + 4] for i in range(COUNT, len(v), 4)]
    result = brain.steer(*v[:COUNT], neighbours) if neighbours else brain.steer(*v)
    print(*result if isinstance(result, tuple) else [result])
""",
    "javascript": """
const { steer } = require("./brain.js");
for (const line of require("fs").readFileSync(0, "utf8").trim().split("\\n")) {
    const v = line.split(" ").map(Number), neighbours = [];
    for (let i = COUNT; i < v.length; i += 4) neighbours.push(v.slice(i, i + 4));
    console.log([steer(...v.slice(0, COUNT), neighbours)].flat().join(" "));
}
""",
    "csharp": """
using System; using System.Linq; using System.Globalization;
class Driver { static void Main() {
    CultureInfo.CurrentCulture = CultureInfo.InvariantCulture;
    for (string line; (line = Console.ReadLine()) != null;) {
        float[] v = line.Split(' ').Select(float.Parse).ToArray();
#if Seek
        Console.WriteLine(BRAIN.Steer(NUMBERS));
#elif Course
        var move = BRAIN.Steer(NUMBERS);
        Console.WriteLine(move.Turn + " " + move.Speed);
#else
        var result = BRAIN.Steer(NUMBERS,
            Enumerable.Range(0, (v.Length - COUNT) / 4).Select(n => COUNT + 4 * n)
            .Select(i => new BRAIN.Neighbour(v[i], v[i + 1], v[i + 2], v[i + 3])).ToList());
        Console.WriteLine(result.X + " " + result.Y);
#endif
    }
} }
""",
}


def situation(world, slot):
    """The arguments of `steer` for one UFO, and what the simulation has it do."""
    fleet, s = world.fleet, world.settings
    position, velocity, wish = fleet.position[:, slot], fleet.velocity[:, slot], fleet.wish[:, slot]
    if s.scenario == "seek":
        return [*position, fleet.heading[slot], s.target_x, s.target_y], [s.turn * wish[0]]
    if s.scenario == "course":  # rays longer than the whiskers, as a game may cast
        ways = [rect(1, -radians(fleet.heading[slot] + angle)) for angle, _ in s.whiskers]
        rays = [cast_ray(world.track.walls, complex(*position), way, 500.0) for way in ways]
        return [*rays, np.hypot(*velocity) / s.tick_rate], [s.turn * wish[0], s.step * (wish[1] + 1) / 2]
    others = np.delete(np.vstack([fleet.position, fleet.velocity]), slot, axis=1).T.ravel()
    if s.scenario == "classic":
        return [*position, *velocity, *s.size, *others], s.smoothing * velocity + (1 - s.smoothing) * wish
    return [*position, *velocity, *fleet.waypoint[:, slot], *s.size, *others], wish.copy()


def record(brain):
    in_arena = brain.scenario in ("classic", "traffic")
    crowd = {"population": 30, "width": 900, "height": 600} if in_arena else {}
    setup = make_setup(("", {"brain": brain, "frozen": True, "seed": 1} | crowd))
    run, rng, rows = setup.make_run(), np.random.default_rng(0), []
    for _ in range(SITUATIONS):
        run.advance(10)
        run.world.observe()
        rows.append(situation(run.world, rng.integers(len(run.fleet))))
    return "\n".join(" ".join(repr(float(v)) for v in arguments) for arguments, _ in rows), [
        row[1] for row in rows
    ]


def build(cli, language, scenario):
    """Export brain.json, and return the command that runs it."""
    driver = DRIVERS[language].replace("COUNT", str(ARGUMENTS[scenario]))
    suffix = LANGUAGES[language].suffixes[0].lstrip(".")
    assert cli(f"export brain.json --to {language} --out brain.{suffix}").status == 0
    numbers = ", ".join(f"v[{index}]" for index in range(ARGUMENTS[scenario]))
    Path(f"driver.{suffix}").write_text(
        driver.replace("BRAIN", f"{scenario.title()}Brain").replace("NUMBERS", numbers)
    )
    if language == "python":
        return [sys.executable, "-S", "driver.py"]  # -S: no installed package can be imported
    if language == "javascript":
        need("node")
        return ["node", "driver.js"]
    need("mcs", "mono")
    subprocess.run(
        [
            "mcs",
            "-warnaserror",
            "-langversion:4",
            f"-d:{scenario.title()}",
            "driver.cs",
            "brain.cs",
        ],
        check=True,
    )
    return ["mono", "driver.exe"]


@cache  # the languages share one recording
def recorded(scenario, shape):
    if shape == "champion":
        brain = ufo_evo.load_brain("champion", scenario)
    else:
        rules = {"preset": "original"} if shape == "tanh" else {}
        brain = ufo_evo.evolve(scenario, seed=1, generations=3, **SHAPES[shape], **rules).champion
    return brain, *record(brain)


@pytest.mark.parametrize("language", DRIVERS)
@pytest.mark.parametrize("scenario", ARGUMENTS)
@pytest.mark.parametrize("shape", ["champion", *SHAPES])
def test_exported_code_steers_as_the_simulation_does(cli, scenario, language, shape):
    brain, lines, expected = recorded(scenario, shape)
    brain.save("brain.json")
    output = subprocess.check_output(build(cli, language, scenario), input=lines, text=True)
    assert np.ptp(expected) > 0.1
    np.testing.assert_allclose(np.loadtxt(output.splitlines(), ndmin=2), expected, rtol=0, atol=TOLERANCE)


def test_an_mjs_file_is_an_es_module(cli):
    need("node")
    cli("export champion --scenario traffic --out brain.mjs")
    code = "import { steer } from './brain.mjs'; console.log(typeof steer)"
    assert (
        subprocess.check_output(["node", "--input-type=module", "-e", code], text=True).strip() == "function"
    )


def test_every_language_is_run_by_these_tests():
    assert {name for name, language in LANGUAGES.items() if language.path_of("frame").exists()} == set(
        DRIVERS
    )


def test_a_language_is_one_folder_and_may_lack_scenarios(cli, monkeypatch):
    folder = Path("templates/snake")
    shutil.copytree(TEMPLATES / "python", folder, ignore=shutil.ignore_patterns("crowd.txt"))
    (folder / "helpers" / "hiss.txt").write_text("def hiss(): ...\n")
    (folder / "frame.txt").write_text("$hiss\n$functions\n")
    monkeypatch.setitem(LANGUAGES, "snake", find_languages(folder.parent)["snake"])
    code = cli("export champion --scenario seek --to snake").out
    assert code.startswith("def hiss(): ...\n\n") and "def steer(x, y, heading, target_x, target_y):" in code
    assert cli("export champion --scenario crowd --to snake").is_refusal("crowd.json", "--to c|csharp|")
    assert cli("export champion --to lua").is_refusal("classic.json", "--to csharp|javascript|python|snake\n")


@pytest.mark.parametrize("language", LANGUAGES)
def test_no_text_from_a_brain_file_reaches_the_code(cli, language):
    ufo_evo.load_brain("champion", "classic" if language in DRIVERS else "crowd").save("plain.json")
    content = json.loads(Path("plain.json").read_text()) | {"origin": {'\n*/ """ EVIL()': 1}}
    Path("EVIL.json").write_text(json.dumps(content))
    assert cli(f"export EVIL.json --to {language}").out == cli(f"export plain.json --to {language}").out != ""
    assert cli(f"export EVIL.json --to {language} --out EVIL.json").is_refusal("EVIL.json")


def files_here():
    return {str(path): path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def test_no_file_of_a_run_is_replaced(cli):
    shutil.copytree(SAMPLES / "v1" / "seek", "run")
    shutil.copy("run/champion.json", "brain.txt")
    before = files_here()
    for brain in ("run", "run/champion.json", "champion"):
        for file in Path("run").iterdir():
            assert cli(f"export {brain} --to python --out {file}").is_refusal(file.name, "another name")
    assert cli("export brain.txt --to python --out brain.txt").is_refusal("brain.txt", "another name")
    assert cli("export run --to python --out run").is_refusal("run", "folder")
    assert files_here() == before
    assert cli("export run --out run/brain.py").status == 0


@pytest.mark.parametrize(
    "work",
    [b"print('mine')\n", "# \u043c\u043e\u0451\n".encode("cp1251"), b"\x89PNG\0\xff", b"\xff\xfe\0"],
    ids=["source", "cp1251", "binary", "broken UTF-16"],
)
def test_a_file_of_the_user_is_kept_under_a_free_name(cli, work):
    Path("mine.py").write_bytes(work)
    Path("mine.py.1.bak").write_bytes(b"older")
    outcome = cli("export champion --out mine.py")
    assert outcome.status == 0 and "kept as mine.py.2.bak" in outcome.err
    code = cli("export champion --to python").out.encode()
    assert files_here() == {"mine.py": code, "mine.py.1.bak": b"older", "mine.py.2.bak": work}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_an_untouched_export_is_replaced_silently(cli, encoding, newline):
    exports = [cli(f"export champion --scenario traffic --to {language}").out for language in DRIVERS]
    exports.append(cli("export champion --scenario crowd --to lua").out)
    code = cli("export champion --to javascript").out.encode()
    for earlier in (*exports, exports[0].rstrip()):
        Path("brain.js").write_text(earlier, encoding, newline=newline)
        assert cli("export champion --out brain.js").err == ""
        assert files_here() == {"brain.js": code}


def test_an_edited_export_is_kept(cli):
    new = cli("export champion --scenario seek --to javascript").out
    tuned = new.replace("TURN = 5.0", "TURN = 9.0")
    edits = [
        tuned,
        "".join(tuned.splitlines(keepends=True)[:-1]),
        new + "console.log(steer);\n",
    ]
    for number, edited in enumerate(edits, 1):
        Path("brain.js").write_text(edited)
        assert f"brain.js.{number}.bak" in cli("export champion --out brain.js").err
        assert Path(f"brain.js.{number}.bak").read_text() == edited


@one_species
def test_an_export_suits_any_encoding_of_stdout(cli, scenario):
    for language in LANGUAGES if scenario == "crowd" else DRIVERS:
        code = cli(f"export champion --scenario {scenario} --to {language}").out
        assert code and code.isascii()


def test_an_export_to_a_stdout_in_cp1251_is_the_same(cli):
    environment = os.environ | {"PYTHONIOENCODING": "cp1251"}
    process = launch("export", "champion", "--to", "python", env=environment)
    assert process.communicate() == (cli("export champion --to python").out, "")


TYPESCRIPT = """
import { Agent, Crowd } from "./crowd.mjs";
import { Agent as Loaded } from "./crowd.cjs";
import { steer } from "./traffic.js";
import { think } from "./own.mjs";

const crowd: Crowd = new Crowd([[0, 0, 10, 0]]);
const agents: Agent[] = [new Agent({ x: 1, maxSpeed: 2 }), new Agent({ goal: [1, 2] })];
const radius: number = new Loaded().radius;
agents[0].goal = [10, 4];
crowd.step(agents, 1 / 60);
const numbers: number[] = [agents[0].vx, ...steer(0, 0, 0, 0, 9, 9, 99, 99, [[1, 2, 0, 0]]), ...think([1])];
// @ts-expect-error
agents[0].radius = "wide";
// @ts-expect-error
steer("left");
// @ts-expect-error
think(1);
"""


def test_the_javascript_passes_typescripts_strict_mode(cli):
    need("tsc")
    files = ["crowd.mjs", "crowd.cjs", *(f"{scenario}.js" for scenario in ARGUMENTS)]
    for file in files:
        cli(f"export champion --scenario {Path(file).stem} --out {file}")
    cli(f"export {SAMPLES / 'own_v1' / 'champion.json'} --out own.mjs")
    Path("game.mts").write_text(TYPESCRIPT)
    flags = (
        "--strict --allowJs --checkJs --noEmit --skipLibCheck --lib es2022 --target es2022 --module node16"
    )
    checked = subprocess.run(["tsc", *flags.split(), "game.mts", *files], capture_output=True, text=True)
    assert (checked.returncode, checked.stdout) == (0, "")


def test_scripts_leave_a_game_its_names(cli):
    need("node")
    game = "const RADIUS = 1, LAYERS = 2, SIGHT = 3; let length, think, guard; class Grid {}; class World {};"
    scripts = (cli(f"export champion --scenario {name} --to javascript").out for name in ("traffic", "crowd"))
    Path("page.js").write_text("\n".join([game, *scripts, "console.log(steer.name, Agent.name, Crowd.name)"]))
    assert subprocess.check_output(["node", "page.js"], text=True) == "steer Agent Crowd\n"
