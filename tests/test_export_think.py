"""An own world's brain, exported from its file alone and run in each real runtime."""

import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest

import ufo_evo
from benchmarks.runtimes import RECIPES, STRICT, TESTED
from tests.helpers import ROOT, need
from ufo_evo.export.languages import LANGUAGES
from ufo_evo.registry import LOADED

LABELS = ["a\nb\r*/ ]] \\", "$name ${x} {0} ??/", 'c\u2028d\x85\0\ud800\u202e </script> """ größe']
ROWS = [[0.3, -0.7, 0.1], [0, 0, 0], [-2, 1, 3], [900, -400, 0.001]]
SHAPES = [
    {"hidden": [5, 9], "activation": "relu", "bias": False},
    {"hidden": [4], "activation": "softsign"},
    {"hidden": []},
    {"hidden": [6]},
]
SPECIES = "abcd"
# One program uses every brain. EACH stands for the calls, and the last call has too few inputs.
PROGRAMS = {
    "python": (
        "import a, b, c, d\nEACH\ntry: a.think([1, 2])\nexcept ValueError as error: print(error)",
        "print(*{s}.think([{row}]))",
    ),
    "javascript": (
        'const fs = require("fs"), vm = require("vm");\n'
        'for (const s of "abcd") vm.runInThisContext(fs.readFileSync(s + ".js", "utf8"));\n'
        'EACH\ntry { require("./a.js").think([1, 2]); } catch (error) { console.log(error.message); }',
        "console.log(...Own3Due9{S}Brain.think([{row}]));",
    ),
    "csharp": (
        "using System; class Driver { static void Main() {\nEACH\ntry { Own3Due9ABrain.Think(new float[2]); }"
        " catch (ArgumentException error) { Console.WriteLine(error.Message); } } }",
        'Console.WriteLine(string.Join(" ", Own3Due9{S}Brain.Think(Array.ConvertAll(new double[] {{{row}}}, '
        "x => (float)x))));",
    ),
    "c": (
        "".join(f'#include "{s}.h"\n' for s in SPECIES * 2) + "#include <stdio.h>\nint main(void) {\nEACH\n}",
        "{{ float x[] = {{{row}}}, y[2]; own_3_due9_{s}_brain_think(x, y); "
        'printf("%f %f\\n", y[0], y[1]); }}',
    ),
    "lua": (
        'EACH\nprint(pcall(require("a").think, {1, 2}))',
        'print(table.concat(require("{s}").think({{{row}}}), " "))',
    ),
    "gdscript": (
        'extends SceneTree\nfunc _init():\nEACH\n    preload("a.gd").think([1, 2])\n    quit()',
        '    print(PoolStringArray(preload("{s}.gd").think([{row}])).join(" "))',
    ),
}


class Still(ufo_evo.OwnWorld):
    inputs, outputs = ("x", "y", "z"), ("u", "v")

    def sense(self):
        return np.zeros((self.count, 3))

    def step(self, outputs):
        return outputs[:, 0]


@pytest.fixture(scope="module")
def brains():
    yield [ufo_evo.evolve(Still, seed=1, generations=0, **shape).champion for shape in SHAPES]
    LOADED.clear()


def write(brain, name="a.json", **changes):
    Path(name).write_text(json.dumps(json.loads(brain._as_json()) | changes))


@pytest.mark.parametrize("runtime", TESTED)
def test_brains_with_awkward_names_think_side_by_side(cli, brains, runtime):
    first_settings = RECIPES[runtime]
    need(*first_settings.programs)
    suffix = LANGUAGES[first_settings.language].suffixes[0]
    for s, brain in zip(SPECIES, brains, strict=True):
        write(brain, scenario="gym:3\n*/Dé\\", species=s, inputs=LABELS, outputs=LABELS[:2])
        assert cli(f"export a.json --out {s}{suffix}").status == 0
    assert all(words in Path(f"a{suffix}").read_text("utf-8") for words in ("größe", "$name ${x} {0}"))
    program, each = PROGRAMS[first_settings.language]
    calls = [each.format(s=s, S=s.upper(), row=str(row)[1:-1]) for s in SPECIES for row in ROWS]
    Path(first_settings.driver).write_text(program.replace("EACH", "\n".join(calls)) + "\n")
    if build := [word for word in first_settings.build if word != "crowd.cs"]:
        subprocess.run(build + [f"{s}.cs" for s in SPECIES if suffix == ".cs"], check=True)
    command, own = [word for word in first_settings.run if word != "--quiet"], {"HOME": ".", "LANG": "en_US"}
    done = subprocess.run(command, capture_output=True, text=True, timeout=60, env=os.environ | own)
    lines = [line.split() for line in done.stdout.splitlines() if line and line[0] in "-0123456789"]
    expected = np.vstack([brain(ROWS) for brain in brains])
    assert np.array(lines, float) == pytest.approx(expected, abs=1e-4), done.stderr
    assert suffix == ".h" or "give 3 inputs, not 2" in done.stdout + done.stderr


def test_it_is_cpp_an_es_module_and_godot_4_too(cli, brains):
    need("g++", "node")
    write(brains[0], inputs=LABELS)
    for out in ("a.h", "a.mjs"):
        cli(f"export a.json --out {out}")
    subprocess.run(["g++", *STRICT, "-fsyntax-only", "-include", "a.h", "-xc++", os.devnull], check=True)
    script = 'import { think } from "./a.mjs"; think([1, 2, 3]);'
    subprocess.run(["node", "--input-type=module", "-e", script], check=True)
    assert pytest.importorskip("gdtoolkit.parser").parser.parse(cli("export a.json --to gdscript").out)


def test_a_run_with_species_needs_one_named(cli):
    cli(["train", "--scenario", str(ROOT / "tests/tag.py"), "--seconds", "1", "--out", "a"])
    assert cli("export a --to c").is_refusal("--species chaser|runner")
    assert cli("export a --to c --species cat").is_refusal("'cat'", "chaser|runner")
    assert cli("export a --to c --species runner --scenario seek").is_refusal("own.Tag", "not seek")
    assert cli("export a --to c --species runner --out a/runner/champion.json").is_refusal("another name")
    assert "tag_runner_brain_think" in cli("export a --to c --species runner").out
    assert "class HuntPreyBrain" in cli("export champion --to csharp --scenario hunt --species prey").out


@pytest.mark.parametrize(
    ("changes", "word"),
    [
        ({"layers": [3, 129, 2]}, "hidden"),
        ({"layers": [3, 5, 2]}, "weights"),
        ({"bias": True}, "weights"),
        ({"inputs": ["x"]}, "inputs"),
        ({"outputs": []}, "outputs"),
        ({"activation": "exit()"}, "activation"),
    ],
)
def test_a_damaged_brain_is_refused(cli, brains, changes, word):
    write(brains[0], **changes)
    assert cli("export a.json --to lua").is_refusal("a.json", word)
