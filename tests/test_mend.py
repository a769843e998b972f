"""Finding a brain's failures, replaying them, and mending them."""

import pickle
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

import ufo_evo
from tests.helpers import fingerprint, run_of, settings_of
from ufo_evo.analysis.evaluate import Exam, Merit, Score
from ufo_evo.mending.clips import FailureRecorder
from ufo_evo.mending.mend import mend_brain
from ufo_evo.mending.result import FlightResults, Mended, findings
from ufo_evo.world.faults import Failure


@pytest.fixture(scope="module")
def drifter():
    return ufo_evo.evolve(config="original", seed=101, seconds=600).champion


def follow(run, slots=range(10), seconds=60):
    """As the window does, until one of `slots` fails."""
    recorders = [FailureRecorder(run.world, slot) for slot in slots]
    run.on_deaths = lambda dead: [recorder.clip() for recorder in recorders]
    while run.seconds < seconds:
        run.advance(min(10, *(recorder.ticks_until_due for recorder in recorders)))
        for recorder in recorders:
            if clip := recorder.clip():
                return clip
            recorder.note()


def test_a_followed_failure_is_repeated_by_its_replay_and_the_run_is_unchanged(scenario):
    values = {"population": 60, "unyielding": 20} if scenario == "crowd" else {}
    run, unwatched = run_of(scenario, **values), run_of(scenario, **values)
    clip = pickle.loads(pickle.dumps(follow(run)))
    unwatched.advance(run.ticks)
    assert fingerprint(run) == fingerprint(unwatched)

    start = clip.start.fleet.position.copy()
    replay = clip.replay(clip.genome)
    assert replay.failure is None
    for _ in range(clip.ticks):
        replay.advance(1)
    assert replay.failure == clip.what
    assert np.array_equal(clip.start.fleet.position, start)


def test_the_command_mends_a_wall_habit_and_another_exam_agrees(cli, drifter):
    drifter.save("old.json")
    report = cli("mend old.json --out new.json --generations 8 --seconds 60 --json").json
    assert report["is_better"]
    assert " wall, " in report["findings"][0]
    assert report["before"]["score"] == ufo_evo.evaluate(drifter, seconds=60)["score"]
    old, new = (ufo_evo.evaluate(name, seed=7, seconds=60) for name in ("old.json", "new.json"))
    assert new["wall_deaths"] < old["wall_deaths"] / 10
    assert new["score"] > old["score"]
    assert (ufo_evo.load_brain("old.json").weights == drifter.weights).all()


def test_the_known_cure_is_told_apart_from_the_search(cli, drifter):
    drifter.save("old.json")
    text = cli("mend old.json --out new.json --generations 2 --seconds 30").out
    assert all(words in text for words in ("cure alone", "holds still", "new.json holds the mended brain"))


def results(failures, jitter):
    score = Score("", 0, (None, None), False, {"jitter": jitter}, merits=[Merit(-failures, [-failures] * 5)])
    return FlightResults(score, [failures // 5] * 5, Counter({Failure("", ""): failures}), 1 + jitter / 10)


def test_a_little_is_not_bought_with_a_lot(drifter):
    old, rough, calm = results(100, 100), results(90, 3655), results(10, 3)
    assert calm.beats(old) and not rough.beats(old)
    assert calm.cost() < results(5, 3655).cost()
    exam = Exam.of(settings_of())
    refused = Mended(drifter.weights, False, ["a finding"], "deaths", exam, old, rough)
    assert "gained little, but jitter rose from 100 to 3,655" in refused.verdict
    paid = Mended(drifter.weights, True, [], "deaths", exam, old, results(5, 400))
    assert paid.verdict == "Better: deaths fell from 100 to 5, but jitter rose from 100 to 400."


def test_the_mended_brain_is_never_worse_than_the_cure_alone(drifter):
    mended = ufo_evo.mend(drifter, generations=8, seconds=30)
    assert mended.after.cost() <= mended.cured.cost() < mended.before.cost()


def test_a_brain_that_cannot_be_bettered_is_kept(cli):
    text = cli("mend champion --scenario course --map river --out new.json --trials 2").out
    assert "No better: there is no failure to mend" in text
    assert (ufo_evo.load_brain("new.json").weights == ufo_evo.load_brain("champion", "course").weights).all()


@pytest.mark.parametrize(
    ("name", "trained", "values"),
    [
        ("seek", {"population": 2, "generations": 1}, {"generations": 8, "trials": 30}),
        ("course", {"generations": 1}, {"generations": 8, "trials": 5}),
        ("traffic", {"generations": 10}, {"generations": 16, "seconds": 20, "population": 40}),
    ],
)
def test_a_weak_brain_is_made_better(name, trained, values):
    mended = ufo_evo.mend(ufo_evo.evolve(name, seed=1, champion_by="fitness", **trained), **values)
    assert mended.is_better, mended.verdict
    assert mended.findings
    assert mended.as_dict()["after"]["score"] >= mended.as_dict()["before"]["score"]


def test_a_mended_crowd_brain_is_never_worse(brief_mend):
    values = {"scenario": "crowd", "population": 30, "unyielding": 10, "seconds": 10, "trials": 2}
    mended = ufo_evo.mend("champion", generations=1, **values)
    assert "touches by one that does not yield" in mended.findings[0]
    assert (
        ufo_evo.evaluate(mended.brain, **values)["score"] >= ufo_evo.evaluate("champion", **values)["score"]
    )


def test_a_craft_that_gets_further_is_better_though_it_does_not_finish():
    run = run_of("course", map="hairpins")
    mended = mend_brain(run.settings.replace(generations=1), run.fleet.genes[:, 1].copy(), trials=5)
    assert mended.verdict.startswith('Better: "Route gained, %" went from ')


def test_one_seed_gives_one_mend_on_any_number_of_cores(drifter, brief_mend):
    settings = settings_of(preset="original")
    settings = settings.replace(generations=2, seconds=20)
    one, two = (mend_brain(settings, drifter.weights, jobs=n) for n in (1, 2))
    assert one.as_dict() == two.as_dict()
    assert (one.genome == two.genome).all()


def test_no_file_is_replaced(cli, drifter):
    drifter.save("old.json")
    Path("other.json").write_text("mine")
    assert cli("mend old.json --out old.json").is_refusal("old.json")
    assert cli("mend old.json --out other.json").is_refusal("other.json", "--out")
    assert Path("other.json").read_text() == "mine"


def test_findings_give_the_commonest_first():
    alone, seen = (Failure("", "at the left wall", when) for when in ("alone", "in company"))
    assert findings(Counter({Failure("", "in collisions"): 1, alone: 5, seen: 2}), "deaths") == [
        "7 of 8 deaths were at the left wall, mostly alone.",
        "1 of 8 deaths was in collisions.",
    ]
