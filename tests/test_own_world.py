"""A world from the user's own file or class."""

import pickle
import re
import runpy
import shutil
from pathlib import Path

import numpy as np
import pygame
import pytest

import ufo_evo
from tests.helpers import ROOT, SAMPLES, fingerprint, launch, lines_in, run_of, wait_until
from tests.test_train import contents, logs_in
from ufo_evo.analysis.evaluate import Exam
from ufo_evo.registry import LOADED
from ufo_evo.runs.trials import fly_trial
from ufo_evo.scenarios.own.loading import code_digest, own_world
from ufo_evo.scenarios.own.pen import Pen
from ufo_evo.store.checkpoint import read_checkpoint
from ufo_evo.store.migrations import upgrade_checkpoint
from ufo_evo.ui.state.race import TeamWorld
from ufo_evo.world.pilots import Pilot

SAMPLE = SAMPLES / "own_v1"
HUNT = (SAMPLE / "world.py").read_text()
W = "--scenario w.py"
CMA = "--optimizer cma --cma-candidates 4 --validate-every 2"
MOVE, REWARD = "self.position += 300 * outputs * self.dt", "return -gap / 1000 - 9 * (gap > 400)"
START, PREY = "self.notes = {", "self.prey = [self.rng.uniform(200, 400, 2)]"
LATE = "1 / (not (self.time > 1.5 and self.rng.random() < 0.1 and self.count == 9))  # here"


@pytest.fixture(autouse=True)
def hunt(in_empty_folder):
    write()
    yield
    LOADED.clear()


def write(old="", new="", name="w.py"):
    """Returns how a message names the line that is marked."""
    assert old in HUNT
    text = HUNT.replace(old, new, 1)
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(text)
    return f"{name}, line {text[: text.find('# here')].count(chr(10)) + 1}: "


def add(line, before=MOVE):
    return write(before, f"{line}\n        {before}")


def world(name="w.py"):
    return own_world(name, "the test")


def test_the_example_learns_within_a_simulated_minute():
    result = ufo_evo.evolve(ROOT / "examples/own_scenario.py", seed=1, seconds=60)
    learned = ufo_evo.evaluate(result, trials=2)
    for baseline in ("still", "random"):
        rival = ufo_evo.evaluate(baseline, scenario=result.champion.scenario, trials=2)
        assert learned["score"] > 3 * rival["score"] > 0


def test_the_world_in_the_docs_learns():
    (text,) = re.findall(r"```python\n(.*?)```", (ROOT / "docs/own_world.md").read_text("utf-8"), re.DOTALL)
    exec(text, cell := {"__name__": "a notebook"})
    result = ufo_evo.evolve(cell["Homing"], seed=1, generations=8, tick_rate=5)
    still = ufo_evo.evaluate("still", scenario=cell["Homing"], tick_rate=5, trials=5)
    assert ufo_evo.evaluate(result, trials=5)["score"] > still["score"] / 2


def test_batches_copies_and_drawing_change_no_history():
    whole, single = run_of(world()), run_of(world())
    whole.advance(95)
    for _ in range(95):
        single.advance(1)
        single.world.draw(Pen(single.world.scene.count))
        single.world.twin().advance(3)
        single.world.excerpt([3, 1]).advance(3)
    assert fingerprint(single) == fingerprint(whole)
    sent = pickle.loads(pickle.dumps(whole.world))
    assert sent.advance(4) == whole.world.advance(4)
    assert (sent.fleet.counters == whole.fleet.counters).all()


@pytest.mark.parametrize(
    ("flags", "first", "last"),
    [("", "--seconds 4.7", "--seconds 12"), (CMA, "--generations 1", "--generations 3")],
)
def test_a_resumed_run_is_an_unbroken_one_however_the_file_is_saved(cli, flags, first, last):
    cli(f"train {W} {flags} --seed 4 {last} --out whole --jobs 1")
    cli(f"train {W} {flags} --seed 4 {first} --out parts")
    edited = HUNT.replace("Catch the prey", "Get it").replace('"population": 8', '"pool_size": 3')
    Path("moved.PY").write_text(f'"""A file."""  # Grüße\n\n{edited}', "utf-8-sig", newline="\r\n")
    assert cli(f"train --resume parts --scenario moved.PY {last}").status == 0
    assert logs_in("parts") == logs_in("whole")


def test_the_digest_is_the_same_on_every_python_and_follows_only_the_rules():
    assert code_digest(HUNT) == "d8285c7369985072"
    reads_them = HUNT.replace("300 *", "self.settings['population'] *")
    sources = [HUNT, reads_them, reads_them.replace('"population": 8', '"population": 9')]
    sources += [f"x = {value}" for value in (0, None, False, "''", [], 0.0)]
    assert len(set(map(code_digest, sources))) == len(sources)


@pytest.mark.parametrize("digest", ["87de476187b2cad8", "6f6f86980271793b", "e4909e8230d57e8d"])
def test_the_digest_that_any_python_stored_is_still_known(digest):
    world()
    state = read_checkpoint(SAMPLE).state
    upgraded = upgrade_checkpoint(
        state | {"format_version": 2, "edition": digest}, LOADED[state["settings"]["scenario"]]
    )
    assert upgraded["edition"] == code_digest(HUNT)


def test_a_class_and_its_file_give_one_history():
    by_class = ufo_evo.evolve(runpy.run_path("w.py")["Hunt"], seed=2, generations=3)
    assert by_class.history == ufo_evo.evolve("w.py", seed=2, generations=3).history


def test_a_life_that_has_ended_stays_and_earns_nothing():
    add("self.crash(np.arange(self.count) == 0); outputs[0] = np.nan if self.time > 0.1 else 1")
    run = run_of(world())
    run.advance(1)
    ended = run.fleet[0].position, run.fleet[0].fitness, run.fleet[0].age
    run.advance(3)
    assert (run.fleet[0].position, run.fleet[0].fitness, run.fleet[0].age) == ended
    assert ended[2] == 0.1


def test_a_young_life_with_few_penalties_is_no_champion():
    run = run_of(world(), champion_by="fitness")
    run.advance(10**6, last_generation=2)
    champion = run.champion().fitness
    run.advance(1)
    assert run.fleet.fitness.max() > run.champion().fitness == champion


def test_teams_of_one_brain_fly_as_one_fleet_of_it_does():
    run = run_of(world(), frozen=True)
    genome, alone = run.champion().genome, Exam.of(run.settings).world(0)
    heat = TeamWorld(run.settings, [(run.settings, genome)] * 3, np.arange(8) % 3, 0)
    fly_trial(alone, Pilot(alone, genome), 0)
    while not heat.is_over:
        heat.tick()
    assert (heat.world.fleet.counters == alone.fleet.counters).all()


def test_only_the_user_can_have_a_file_run(cli, open_app):
    write("class Hunt", "open('mark', 'w').close()\nclass Hunt")
    cli(f"train {W} --generations 2 --out logs/run")
    Path("mark").unlink()
    Path("file.toml").write_text('scenario = "w.py"')
    Path("file.json").write_text(Path("logs/run/champion.json").read_text().replace("own.Hunt", "w.py"))
    for command in [
        "train --config file.toml", "train --config logs/run/settings.toml", "train --resume logs/run",
        "train --brain file.json", "evaluate logs/run", "mend logs/run --out x.json",
        "record x.gif --resume logs/run", "compare file.toml",
        "train --scenario own.Hunt",
    ]:  # fmt: skip
        assert cli(command).is_refusal("add --scenario FILE")
    assert "add --scenario FILE" in cli("tournament logs/run file.json").err
    assert cli("report logs/run").status == cli(f"export logs/run {W} --to c").status == 0
    with pytest.raises(ufo_evo.InputError, match="scenario=FILE"):
        ufo_evo.load_brain("file.json")
    app = open_app("seek")
    app.press("K")
    app.send(pygame.DROPFILE, file="logs/run")
    row = [entry.name for entry in app.brain_list.entries].index("run")
    for button in ("Load", "Reopen"):
        app.state.dismiss_notice()
        app.click(f"{button} {row}")
        assert "add --scenario FILE" in app.notice
    assert not Path("mark").exists()
    assert cli(f"train --config file.toml {W} --generations 1").status == 0
    assert Path("mark").exists()


def test_every_command_takes_the_file(cli, brief_mend):
    trained = cli(f"train {W} --seed 1 --generations 2 --out a")
    assert trained.out.endswith(f"evaluate {Path('a/champion.json')} {W}\n")
    cli(f"train {W} --seed 2 --generations 0 --hidden 3 3 --out b")
    exam = cli(f"evaluate a {W} --trials 3 --json").json
    assert (exam["scenario"], list(exam["baselines"])) == ("own.Hunt", ["still", "random"])
    ranking = cli(f"tournament a b {W} --trials 3 --jobs 1 --json").json["ranking"]
    assert {one["name"]: one["score"] for one in ranking}["a"] == exam["score"]
    assert cli(f"mend b {W} --generations 1 --trials 2 --out m.json --jobs 1").status == 0
    assert ufo_evo.load_brain("m.json", "w.py").layers == (3, 3, 3, 2)
    assert cli(f"record a.gif --resume a {W} --seconds 0.2").status == 0
    assert "def think(inputs)" in cli(f"export a {W} --to python").out
    assert cli(f"evaluate champion {W}").is_refusal("no champion ships")


def test_workers_find_a_file_that_has_the_name_of_a_module(cli):
    flags = "--vary mutation_sigma=0.5 --seeds 2 --generations 2 --trials 2 --json"
    alone = cli(f"compare {W} {flags} --jobs 1").json
    write("class Hunt", "assert __name__ != 'random'\nclass Hunt", "random.py")
    process = launch("compare", "--scenario", "random.py", *flags.split(), "--jobs", 2)
    out, err = process.communicate()
    assert process.returncode == 0, err
    assert f'"scores": {alone["variants"][0]["scores"]}' in out


def test_worlds_of_one_name_are_kept_apart():
    write(name="a/seek.py")
    write(REWARD, "return 1", "b/seek.py")
    write('"crowd x"', '"herd x"', "c/seek.py")
    first, second = (ufo_evo.evolve(f"{name}/seek.py", seed=1, generations=1) for name in "ab")
    assert ufo_evo.evaluate(first, trials=2)["score"] < 0 < ufo_evo.evaluate(second, trials=2)["score"]
    assert ufo_evo.evaluate(first, scenario="b/seek.py", trials=2)["score"] > 0
    with pytest.raises(ufo_evo.InputError, match=r"crowd x.*now has.*herd x"):
        ufo_evo.evaluate(first, scenario="c/seek.py")
    assert ufo_evo.load_brain("champion", "seek").inputs == ("angle off target",)


def test_what_no_longer_fits_the_file_is_refused(cli):
    cli(f"train {W} --generations 1 --out a")
    before = contents("a")
    write('"velocity x", "velocity y"', '"both",')
    for command in ("evaluate a", "train --resume a", "train --brain a"):
        assert cli(f"{command} {W}").is_refusal("outputs ['velocity x', 'velocity y']", "now has ['both']")
    assert contents("a") == before


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("def start(self):", "def start(self)  # here", "SyntaxError"),
        ("import numpy as np", "import numpi  # here", "No module named 'numpi'"),
        ("import numpy as np", "raise SystemExit  # here", "SystemExit"),
        ("class Hunt", "class A(OwnWorld): pass\nclass Hunt(OwnWorld):  # here\n  class B", "second world"),
        ("(OwnWorld):", "(OwnWorld):  # here\n    step = None\nclass Other:", "has no inputs"),
        ('("velocity x", "velocity y")', '"turn"  # here', "outputs cannot be 'turn'"),
        ("settings = {", 'settings = {"populaton": 3}  # here {', "did you mean population"),
        ("def step(self, outputs):", "def step(self):  # here", "takes 1 positional argument"),
        ("/ 100 + noise", ".T  # here", "shape (3, 8); it must be numbers in shape (8, 3)"),
        ("/ 100 + noise", "* 1e39  # here", "keep it finite"),
        (REWARD, "return None  # here", "reward that step returns is None"),
        (REWARD, "return np.sqrt(-gap)  # here", "holds nan; it may come from w.py"),
        (MOVE, "self.position = outputs[:, 0]; return 0  # here", "self.position has shape (8,)"),
        (MOVE, "self.speed += 1  # here", "no attribute 'speed'"),
        (MOVE, "self.crash([0, 1])  # here", "True or False for each UFO"),
        (MOVE, "self.seen = {1}  # here", "cannot hold self.seen (set)"),
        (MOVE, "self.time > 99 and np.random.rand()  # here", "np.random.rand does not follow the run"),
        (MOVE, "global best; best = 1  # here", "the global best"),
        (MOVE, "Hunt.runs = getattr(Hunt, 'runs', 0) + 1; Hunt.runs  # here", "Hunt.runs is shared"),
        (START, "self.x = self.position[:, 0]  # here\n        self.notes = {", "give one a .copy()"),
        ("settings = {", "life_seconds = 3  # here\n    settings = {", 'settings = {"life_seconds": 3}'),
        ("def start(self):", "def setup(self):  # here", "did you mean start?"),
        ("def draw(self, pen):", "def drwa(self, pen):  # here", "did you mean draw?"),
        (MOVE, "self.crash(self.alive or self.alive)  # here", "| for 'or'"),
        ('"grey")', 'color="grey")  # here', "circle(centre, radius, colour)"),
        ('"grey")', '"gray")  # here', "colour cannot be 'gray'"),
    ],
)  # fmt: skip
def test_a_mistake_is_one_message_with_its_line(cli, old, new, words):
    place = write(old, new)
    assert cli(f"train {W} --seconds 1").is_refusal(place, words)
    assert not Path("logs").exists()


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("(OwnWorld)", "", "w.py: it defines no world"),
        ("def sense", "def senses", "w.py, line 6: Hunt has no sense"),
        (
            MOVE,
            "self.position += np.random.default_rng().random()",
            "line 6: two flights from one seed differ",
        ),
    ],
)
def test_a_mistake_of_the_whole_class_is_one_message(cli, old, new, words):
    write(old, new)
    assert cli(f"evaluate random {W}").is_refusal(words)


@pytest.mark.parametrize(
    ("line", "before"), [(LATE, MOVE), ("1 / (self.rng.random() > 0.2 or self.count != 9)  # here", PREY)]
)
def test_after_a_late_mistake_the_run_is_whole_and_goes_on(cli, line, before):
    place, flags = add(line, before), f"{W} --seed 3 --population 9"
    status, _, err = cli(f"train {flags} --seconds 500 --out a")
    assert status == 2
    assert f"{place}ZeroDivisionError: division by zero" in err
    assert err.endswith(f"train --resume a {W}\n")
    stopped = read_checkpoint(Path("a")).revive()
    clean = run_of(stopped.settings.scenario, seed=3, population=9)
    clean.advance(stopped.ticks)
    assert stopped.generation > 0
    assert fingerprint(stopped) == fingerprint(clean)
    with pytest.raises(ufo_evo.InputError, match=place):
        ufo_evo.evolve("w.py", seed=3, population=9, out="b")
    assert lines_in("b/history.csv") == lines_in("a/history.csv")
    assert read_checkpoint(Path("b")).state["ticks"] == stopped.ticks

    Path("w.py").write_text(HUNT.replace("300 *", "self.pace *").replace(PREY, f"{PREY}; self.pace = 300"))
    log = lines_in("a/ga_log.txt")
    assert cli(f"train --resume a {W} --generations {len(log) + 2}").status == 0
    assert lines_in("a/ga_log.txt")[:-2] == log
    assert "code changed" in Path("a/events.csv").read_text()


def test_the_window_shows_it_races_it_and_comes_back_to_it(open_app):
    app = open_app(world())
    app.press("P")
    app.advance(45)
    before = fingerprint(app.run)
    assert {"Catch the prey, which jumps when it is caught", "own.Hunt"} <= set(app.words())
    app.run.world.draw(pen := Pen(len(app.run.fleet)))
    prey = pen._shapes[0].points[0, 0]
    left, top = (app.state.camera.to_screen(prey) - 45).astype(int).tolist()
    ring = [app.display.surface.get_at((left + x, top + y))[:3] for x in range(90) for y in range(90)]
    assert any(red == blue > 200 > green for red, green, blue in ring)
    app.press("I", "G")
    assert {"prey x", "Output: velocity y"} <= set(app.words())
    app.press("Esc", "S", "K")
    app.frame()
    for name in ("tick 0", "tick 1", "Race"):
        app.click(name)
    app.advance(500)
    assert app.mode.race.is_over
    app.press("Esc", "Tab")
    app.click("own.Hunt")
    assert fingerprint(app.run) == before


def test_the_windows_search_finds_it_in_another_process(open_app):
    app = open_app(world(), optimizer="cma", cma_candidates=4, generations=2)
    Path("w.py").unlink()
    wait_until(lambda: app.frame() or app.state.session.search.ending, pause=0.1)
    assert "reached its limit" in app.notice


@pytest.mark.parametrize("before", [MOVE, "pen.circle("])
def test_a_mistake_pauses_the_window(open_app, before):
    place = add("1 / (self.count != 9 or self.time < 0.2)  # here", before)
    app = open_app(world(), population=9)
    wait_until(lambda: app.frame() or app.state.pacer.paused)
    assert app.notice.startswith(f"{place}ZeroDivisionError")
    assert app.notice in app.words()
    assert app.state.running


@pytest.mark.parametrize("sample", ["own_v1", "own_v2"])
def test_a_stored_run_still_opens(cli, sample):
    shutil.copytree(SAMPLES / sample, "old")
    log, flag = lines_in("old/ga_log.txt"), "--scenario old/world.py"
    assert cli(f"train --config old/settings.toml {flag} --json").json["generation"] == len(log)
    assert cli(f"evaluate old {flag} --trials 2").status == 0
    assert cli(f"train --resume old {flag} --generations 6 --json").json["generation"] == 6
    assert lines_in("old/ga_log.txt")[: len(log)] == log
    assert lines_in("old/events.csv") == lines_in(SAMPLE / "events.csv")
    last = float(lines_in("old/ga_log.txt")[-1].removeprefix("6:"))
    assert last == pytest.approx(-2.458864, abs=1e-3)  # as the release that stored it went on


def test_the_champion_of_the_old_rules_is_kept(cli):
    cli(f"train {W} --seed 1 --generations 2 --out a")
    before = Path("a/champion.json").read_text()
    write(REWARD, "return gap / 1000")
    assert "champion.json.1.bak" in cli(f"train --resume a {W} --generations 3").err
    assert "bak" not in cli(f"train --resume a {W} --generations 4").err
    assert ufo_evo.load_brain("a/champion.json.1.bak", "w.py")._as_json() == before


@pytest.mark.parametrize("name", ["format_version", "map", "brain", "_hidden", "seed"])
def test_a_parameter_cannot_have_a_name_that_a_stored_run_needs(cli, name):
    write("    def start", f'    parameters = {{"{name}": 1}}\n\n    def start')
    assert cli(f"train {W} --generations 1").is_refusal("w.py", name, "give it another")


def test_a_parameter_called_stroke_is_no_drawing(cli):
    write("    def start", '    parameters = {"stroke": 1}\n\n    def start')
    cli(f"train {W} --generations 1 --out a")
    assert cli(f"train --resume a {W} --generations 2 --stroke 2").status == 0
    assert "stroke: 1 to 2" in Path("a/events.csv").read_text()
