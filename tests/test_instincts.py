"""Instincts, traits and tools: what is sensed, what a brain does with it, and changes to one instinct."""

import json
import os
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest

from benchmarks.runtimes import RECIPES, TESTED
from tests.helpers import ROOT, need, run_of
from ufo_evo.errors import InputError
from ufo_evo.export.languages import LANGUAGES
from ufo_evo.network import NeuralNetwork, Topology
from ufo_evo.scenarios.own.declarations import Instinct
from ufo_evo.scenarios.own.habits import habit_of
from ufo_evo.scenarios.own.instincts import cut_to_one
from ufo_evo.store.brain import Brain

EVERY_KIND = "black_hole 30 40; beacon 60 60; hunter 70 20; fuel 50 50; meteor 10 90 100 -50"
(ROCKS,) = re.findall(r"```python\n(.*?)```", (ROOT / "docs/instincts.md").read_text("utf-8"), re.DOTALL)


def busy_run(**values):
    run = run_of("sandbox", things=EVERY_KIND, meteors=20, **values)
    run.advance(45)
    run.world.advance(1)  # A newborn's last senses are those of the body that it has replaced.
    return run


def things_around(world, slot):
    """(kind, x, y, vx, vy, radius) for everything in the world, as a game has it."""
    values, (width, height) = world.arena.snapshot.values, world.size
    x, y = values["position"][slot]
    ufos = np.column_stack([values["position"], values["velocity"], 16 * world.traits[1]])
    walls = [(*point, 0, 0, 0) for point in [(0, y), (width, y), (x, 0), (x, height)]]
    rows = values["things"] | {"ufo": np.delete(ufos, slot, axis=0), "wall": walls}
    return [(kind, *map(float, row)) for kind in rows for row in rows[kind] if kind != "fuel" or row[4] > 0]


def test_the_nearest_things_are_found():
    world = busy_run().world
    sights, values = world.sights(), world.arena.snapshot.values
    for slot in np.flatnonzero(world.fleet.outcome == 0):
        here, things = complex(*values["position"][slot]), things_around(world, slot)
        for kind, instinct in world.rules.instincts.items():
            found = sorted((abs(complex(*one[1:3]) - here), one[5]) for one in things if one[0] == kind)
            gaps = [away - radius - 16 * world.traits[1, slot] for away, radius in found[: instinct.number]]
            seen = sights[kind].gap[slot]
            assert seen[seen < 1e6] == pytest.approx([gap for gap in gaps if gap < instinct.sight])


@pytest.mark.parametrize("values", [{}, {"hidden": [3], "population": 300}], ids=["usual", "many batches"])
def test_the_compiled_pushes_are_the_plain_ones(values):
    world = busy_run(**values).world
    for slot in np.flatnonzero(world.fleet.outcome == 0)[-60:]:
        total = sum(pushes.sum() for _, pushes in world.excerpt([slot]).first_pushes().values())
        assert complex(*world.fleet.orders[:, slot]) == pytest.approx(cut_to_one(total), abs=1e-4)


def test_a_blind_fleet_senses_nothing_of_that_kind_and_still_dies_of_it():
    run = run_of("sandbox", sees_meteor=False, meteors=30)
    run.advance(100)
    assert run.world.sights()["meteor"].gap.min() > 1e6
    assert run.recent()["meteor_deaths"] > 10


# Each program prints what `steer` returns. THINGS stands for the things, each in the second pattern.
PROGRAMS = {
    "python": (
        "import a\nprint(*a.steer(ME, [THINGS], {'fuel': NEED}))",
        "({kind!r}, {0}, {1}, {2}, {3}, {4})",
    ),
    "javascript": (
        'const { x, y } = require("./a.js").steer(ME, [THINGS], { fuel: NEED });\nconsole.log(x, y);',
        "{{ kind: {kind!r}, x: {0}, y: {1}, vx: {2}, vy: {3}, radius: {4} }}",
    ),
    "lua": (
        'print(require("a").steer(ME, { THINGS }, { fuel = NEED }))',
        "{{ kind = {kind!r}, x = {0}, y = {1}, vx = {2}, vy = {3}, radius = {4} }}",
    ),
    "c": (
        '#include "a.h"\n#include <stdio.h>\nint main(void) {\nSandboxBrainThing all[] = {THINGS};\n'
        "float needs[SANDBOX_BRAIN_KINDS] = {0, NEED}, v[2];\n"
        "sandbox_brain_steer(ME, all, sizeof all / sizeof *all, needs, v);\n"
        'printf("%f %f\\n", v[0], v[1]);\n}',
        "{{SANDBOX_BRAIN_{KIND}, {0}, {1}, {2}, {3}, {4}}}",
    ),
    "csharp": (
        "class Driver { static void Main() {\n"
        "double[] me = {ME}; float vx = (float)me[2], vy = (float)me[3];\n"
        "SandboxBrain.Steer((float)me[0], (float)me[1], ref vx, ref vy, new[] {THINGS}, "
        'new float[] {0, NEEDf, 0, 0, 0, 0, 0});\nSystem.Console.WriteLine(vx + " " + vy); } }',
        "new SandboxBrain.Thing {{ Kind = SandboxBrain.Kind.{KIND}, X = {0}f, Y = {1}f, Vx = {2}f, "
        "Vy = {3}f, Radius = {4}f }}",
    ),
    "gdscript": (
        'extends SceneTree\nfunc _init():\n    var me = [ME]\n    var v = preload("a.gd").steer('
        'Vector2(me[0], me[1]), Vector2(me[2], me[3]), [THINGS], {"fuel": NEED})\n'
        '    print(v.x, " ", v.y)\n    quit()',
        '{{"kind": {kind!r}, "position": Vector2({0}, {1}), "velocity": Vector2({2}, {3}), "radius": {4}}}',
    ),
}


@pytest.fixture(scope="module")
def crowded_ufo():
    """The UFO with the most things in sight. Its weights are small, so that its pushes are not cut."""
    world = busy_run(hidden=[3], weight_range=0.3).world
    slot = int(sum((sight.gap < 1e6).sum(axis=1) for sight in world.sights().values()).argmax())
    assert 0.01 < np.hypot(*world.fleet.orders[:, slot]) < 0.99
    return world, slot


@pytest.mark.parametrize("runtime", TESTED)
def test_an_export_takes_things_as_a_game_has_them_and_steers_as_the_world_does(cli, crowded_ufo, runtime):
    recipe, (world, slot) = RECIPES[runtime], crowded_ufo
    need(*recipe.programs)
    suffix, values = LANGUAGES[recipe.language].suffixes[0], world.arena.snapshot.values
    Brain._of(world.settings, world.fleet.genes[:, slot].copy()).save("a.json")
    assert cli(f"export a.json --out a{suffix}").status == 0
    program, pattern = PROGRAMS[recipe.language]
    things = (pattern.format(*row, kind=kind, KIND=kind.upper()) for kind, *row in things_around(world, slot))
    me = str([*values["position"][slot].tolist(), *values["velocity"][slot].tolist()])[1:-1]
    program = program.replace("NEED", f"{1 - values['tank'][slot]:f}").replace("ME", me)
    Path(recipe.driver).write_text(program.replace("THINGS", ", ".join(things)) + "\n")
    if build := [word.replace("crowd.cs", "a.cs") for word in recipe.build]:
        subprocess.run(build, check=True)
    command, own = [word for word in recipe.run if word != "--quiet"], {"HOME": ".", "LANG": "en_US"}
    done = subprocess.run(command, capture_output=True, text=True, timeout=60, env=os.environ | own)
    lines = [line.split() for line in done.stdout.splitlines() if line and line[0] in "-0123456789"]
    expected = world.fleet.orders[:, slot] * 140 * world.traits[0, slot]
    assert np.array(lines, float).ravel() == pytest.approx(expected, abs=0.01), done.stderr


def test_an_altered_name_of_an_instinct_never_reaches_the_code(cli, crowded_ufo):
    file = json.loads(Brain._of(crowded_ufo[0].settings, crowded_ufo[0].fleet.genes[:, 0])._as_json())
    file["instincts"]["x); exit("] = file["instincts"].pop("hunter")
    for scenario in ("sandbox", "own.Mine"):
        Path("a.json").write_text(json.dumps(file | {"scenario": scenario}))
        assert cli("export a.json --to c").is_refusal("a.json", "instincts")


def genes(run, kind):
    """(UFO or member of the pool, gene)."""
    everyone = np.vstack([run.fleet.genes.T, *(member.genome for member in run.ga.pool.members)])
    return everyone[:, run.topology.genes_of(kind)]


def living(run):
    return {kind: genes(run, kind)[: len(run.fleet)] for kind in run.topology.instincts}


def changed_kinds(run, change):
    before = living(run)
    change()
    return [kind for kind, now in living(run).items() if not np.array_equal(now, before[kind])]


def test_only_the_first_thing_of_a_kind_renews_its_instinct():
    run = run_of("sandbox", meteors=0)
    run.advance(200)
    assert changed_kinds(run, lambda: run.change(meteors=4)) == ["meteor"]
    assert changed_kinds(run, lambda: run.edit("place", "hunter 50 50")) == ["hunter"]
    assert run.aftermath == "Each brain has a new random hunter instinct"
    assert changed_kinds(run, lambda: [run.change(meteors=count) for count in (0, 8)]) == []
    assert changed_kinds(run, lambda: run.edit("forget", "fuel")) == ["fuel"]
    run.change(frozen=True)
    assert changed_kinds(run, lambda: run.edit("place", "beacon 50 50")) == []


def test_a_locked_instinct_is_the_same_in_every_child_and_can_be_taken_from_another_brain():
    run = run_of("sandbox")
    run.advance(100)
    run.change(lock_fuel=True)
    locked = genes(run, "fuel")[0]
    run.advance(100)
    assert (genes(run, "fuel") == locked).all() and genes(run, "wall").std(axis=0).min() > 0
    with pytest.raises(InputError, match="unlock it first"):
        run.edit("forget", "fuel")
    assert changed_kinds(run, lambda: run.edit("take", "fuel " + " ".join("0123456789"))) == ["fuel"]
    run.advance(100)
    assert (genes(run, "fuel") == range(10)).all()
    run.change(lock_fuel=False)
    run.advance(100)
    assert genes(run, "fuel").std(axis=0).min() > 0


# The weights of the two outputs, along and across: closeness, speed along, speed across, need and bias.
@pytest.mark.parametrize(
    ("along", "across", "options", "words"),
    [
        ([0, 0, 0, 0, 0], [0, 0, 0, 0, 0], {}, "barely reacts to x"),
        ([0, 0, 0, 0, 3], [0, 0, 0, 0, 0], {}, "backs away from x, in good time"),
        ([0, 0, 0, 0, 0], [0, 0, 0, 0, 0.5], {}, "steps aside from x, but late"),
        ([0, 0, 0, 0, 0], [0, -2, 0, 0, 0], {}, "steps into the path of x"),
        ([0, 0, 0, 0, 1], [0, 0, 0, 0, 0], {"moves": False}, "keeps away from x"),
        ([0, 0, 0, 2, 0], [0, 0, 0, 0, 0], {"fades": False, "need": "dry"}, "heads for x, mostly when dry"),
        (
            [0, 0, 0, 0, -2],
            [0, 0, 0, 0, 0],
            {"fades": False, "need": "dry"},
            "heads for x, even when not dry",
        ),
        ([0, 0, 0, 0, 0], [0, 0, 0, 0, 2], {"fades": False}, "circles x"),
    ],
)
def test_a_sentence_says_what_an_instinct_does(along, across, options, words):
    network, instinct = NeuralNetwork(Topology((4, 2)), np.float32(along + across)), Instinct(200, **options)
    assert habit_of([network], "x", instinct, 100).words == words
    opposite = NeuralNetwork(network.topology, -network.genome)
    expected = "has no common habit with x" if network.genome.any() else words
    assert habit_of([network, opposite], "x", instinct, 100).words == expected


def test_the_example_in_the_docs_learns_and_resumes(cli):
    Path("rocks.py").write_text(ROCKS)
    command = "train --scenario rocks.py --tick-rate 20 --seed 1 --champion-by fitness --json --seconds"
    early = cli(f"{command} 10 --out a").json["recent"]
    late = cli("train --resume a --scenario rocks.py --seconds 60 --json").json["recent"]
    assert late["seconds_per_death"] > 2 * early["seconds_per_death"]
    assert "def steer(" in cli("export a --to python").out


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('Instinct(200, "rocks", "orange")', "200", "instincts cannot be"),
        ('"hit a rock", "orange"', '"hit a rock", "puce"', "causes_of_death cannot be"),
        ("Parameter(6,", "Parameter(60,", "a default within them"),
        ("gap < 1, kind)", "gap < 1)", "the causes_of_death are ['rock', 'wall']"),
        ("np.vstack([yours, falling])", "falling[:, :2]", "x, y, vx, vy and radius"),
        ("self.slide(velocity)", "self.closest('bird')", "'bird' is not among the instincts"),
        ("speed = 150", "speed, species = 150, {'a': 2}", "both instincts and species"),
    ],
)
def test_a_mistake_in_such_a_world_gets_one_message(cli, old, new, words):
    Path("rocks.py").write_text(ROCKS.replace(old, new))
    assert cli("train --scenario rocks.py --seconds 1").is_refusal("rocks.py, line", words)


def test_traits_need_no_instincts(cli):
    Path("w.py").write_text(
        "from ufo_evo import OwnWorld\n"
        "class Tall(OwnWorld):\n"
        "    inputs, outputs, inherited_traits = ['x'], ['y'], ['height']\n"
        "    settings = {'life_seconds': 0.1}\n"
        "    def sense(self): return self.position[:, 0] / 500\n"
        "    def step(self, outputs): return self.trait('height')\n"
    )
    assert (
        cli("train --scenario w.py --seed 1 --generations 10 --out a --json").json["recent"]["height"] > 1.5
    )
    assert re.search(r'"height": (1\.9|2)', cli("export a --to lua").out)
    alike = cli("train --scenario w.py --generations 2 --same-bodies --json").json
    assert alike["recent"]["height"] == 1
