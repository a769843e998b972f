"""A run's story: its family tree, its families over time, its milestones, and clips of it."""

import csv
import shutil
from pathlib import Path

import numpy as np
import pygame
import pytest
from PIL import Image
from PIL.ImageSequence import Iterator

import ufo_evo
from tests.helpers import SAMPLES, fingerprint, run_of, settings_of
from ufo_evo.analysis.families import Families, colour_of_family
from ufo_evo.replacement import lineage
from ufo_evo.runs import make_run
from ufo_evo.runs.milestones import Milestones
from ufo_evo.sim.fleet import FAMILY, SERIAL
from ufo_evo.store.checkpoint import read_checkpoint
from ufo_evo.ui.theme import WELL, blend


def evolved(scenario="classic", seconds=60, **values):
    run = run_of(scenario, **values)
    run.advance(run.settings.ticks(seconds))
    return run


def milestones_of(run):
    return [event.text for one in run.species for event in one.timeline.milestones.found]


def rows_of(path):
    return list(csv.DictReader(Path(path).read_text().splitlines()))


def test_every_line_is_a_true_line_of_mothers_back_to_its_founder(scenario, monkeypatch):
    monkeypatch.setattr(lineage, "SPARE", 5)
    monkeypatch.setattr(lineage, "DENSITY", 1)
    run = run_of(scenario)
    mothers, births, breed = {}, {}, run.ga.breed

    def noted():
        child = breed()
        mothers[child.serial], births[child.serial] = child.parents[0], run.ticks
        return child

    run.ga.breed = noted
    run.advance(run.settings.ticks({"course": 200, "seek": 200}.get(scenario, 25)))
    assert any(mothers.values())
    for serial, family in run.fleet.pedigree[[SERIAL, FAMILY]].T.tolist():
        whole = [serial]
        while mothers.get(whole[-1]):
            whole.append(mothers[whole[-1]])
        line = run.lineage.line_of(serial)
        assert (line[0].ending, line[-1].individual.serial) == ("", family)
        for life in line:
            assert whole[-1 - life.depth] == life.individual.serial
            assert life.born == births.get(life.individual.serial, 0)
            assert bool(run.lineage.differences_of(life)) == bool(life.depth)


def test_a_record_says_when_and_how_a_life_ended():
    run, deaths = run_of(), {}
    run.on_deaths = lambda slots: deaths.update(
        {run.fleet.pedigree[SERIAL, s]: (run.ticks, run.fleet[s].age, run.world.ending(s)) for s in slots}
    )
    run.advance(3600)
    dead = [life for life in run.lineage.tree() if life.ending]
    assert {life.ending for life in dead} == {"hit the wall", "was worn down by collisions"}
    for life in dead:
        assert (life.died, life.ticks / 60, life.ending) == deaths[life.individual.serial]


def test_a_long_line_is_thinned_but_keeps_both_ends():
    youngest_wins = {"fitness": lambda ufo: float(ufo._fleet.pedigree[SERIAL, ufo.slot])}
    run = make_run(settings_of("seek", generation_seconds=0.1), custom=youngest_wins)
    run.advance(3000)
    run.lineage._limit = 0
    run.lineage.thin_if_due()
    depths = [life.depth for life in run.lineage.line_of(run.fleet.pedigree[SERIAL].max())]
    assert depths[0] > 400 and len(run.lineage.records) < 150
    assert (depths[-16:], depths[:12]) == ([*range(15, -1, -1)], [*range(depths[0], depths[0] - 12, -1)])


def test_lineage_csv_follows_the_standard_and_is_the_same_after_resuming(cli):
    for command in (
        "--seed 1 --seconds 90 --out a",
        "--seed 1 --seconds 31 --out b",
        "--resume b --seconds 90",
    ):
        assert cli(f"train {command}").status == 0
    rows, known = rows_of("a/lineage.csv"), {"[none]": 0.0}
    assert rows == rows_of("b/lineage.csv")
    assert [row["ancestor_list"] for row in rows].count("[none]") == 1
    assert [*rows[0]][:3] == ["id", "ancestor_list", "origin_time"]
    for row in rows:
        assert known[row["ancestor_list"]] <= float(row["origin_time"])
        known[f"[{row['id']}]"] = float(row["origin_time"])
    assert sum(not row["destruction_time"] for row in rows) == 80 < len(rows)


@pytest.mark.parametrize("sample", ["v1/seek", "v2/classic", "hunt_v2"])
def test_a_run_of_an_earlier_release_starts_its_tree_where_it_is_resumed(cli, sample):
    shutil.copytree(SAMPLES / sample, "old")
    began = read_checkpoint(Path("old")).revive().seconds
    assert cli(f"train --resume old --seconds {began + 25}").status == 0
    for path in [*Path("old").rglob("lineage.csv")] or [Path("missing")]:
        rows = rows_of(path)
        assert {float(row["origin_time"]) for row in rows if row["ancestor_list"] == "[0]"} == {
            round(began, 3)
        }
        assert any(row["depth"] == "1" for row in rows)


def test_the_families_are_counted_over_time_and_reported(cli):
    cli("train --scenario seek --seed 1 --seconds 60 --out a")
    run = evolved("seek")
    families, (winner,) = Families.of(run), {*run.fleet.pedigree[FAMILY].tolist()}
    assert np.allclose(families.shares.sum(axis=0), 1)
    assert np.count_nonzero(families.shares[:, 0]) == len(run.fleet)
    assert families.verdict() == f"Family {winner} took over at 0:11."
    out = cli("report a --out a.svg").out
    assert families.verdict() in out and f"Family {winner} has taken over" in out
    assert "#{:02x}{:02x}{:02x}".format(*colour_of_family(winner)) in Path("a.svg").read_text()


@pytest.mark.parametrize(
    ("sizes", "words"),
    [
        ((4, 95), "leads, and is 95%"),
        ((60, 95), "has led since 0:10, and is 95%"),
        ((91, 95), "took over at 0:10"),
    ],
)
def test_a_family_s_lead_is_never_dated_by_the_moving_present(sizes, words):
    for now in (11, 12):
        census = [
            row
            for tick, n in zip((10, now), sizes, strict=True)
            for row in ((tick, 7, n), (tick, 8, 100 - n))
        ]
        assert words in Families(np.array(census), 100, 1).verdict()


@pytest.mark.parametrize(
    ("scenario", "seconds", "expected"),
    [
        ("classic", 240, ["learned to park", "Collision deaths", "UFO-seconds per death: from"]),
        ("sandbox", 150, ["now avoids meteors", "Collision deaths", "UFO-seconds per death: from"]),
        ("seek", 200, ["has taken over", "Mean fitness: from"]),
        ("traffic", 130, ["Contacts per 1,000 deliveries: from"]),
    ],
)
def test_evolution_has_a_story_and_no_selection_has_almost_none(scenario, seconds, expected):
    told = " ".join(milestones_of(evolved(scenario, seconds)))
    assert [words for words in expected if words not in told] == []
    assert len(milestones_of(evolved(scenario, seconds, selection="none"))) <= 1


def test_a_loaded_brain_has_achieved_nothing_yet():
    run = run_of("sandbox")
    run.adopt(ufo_evo.load_brain("champion", "sandbox").weights)
    run.advance(run.settings.ticks(25))
    assert milestones_of(run) == []


def test_a_cause_that_the_user_removes_is_no_milestone():
    run = evolved("sandbox", 30, selection="none")
    run.change(meteors=0)
    run.advance(run.settings.ticks(90))
    assert not [words for words in milestones_of(run) if "Meteor deaths" in words]


def test_a_shrunken_body_and_an_instinct_that_turns_round_are_told_of():
    run = run_of("sandbox")
    genome = ufo_evo.load_brain("champion", "sandbox").weights
    milestones, counts = Milestones(run.world), run.recent_counts()
    for second in range(30):
        run.hand_over(genome if second < 15 else -genome)
        recent = run.recent() | {"size": 1 if second < 15 else 0.66}
        milestones.check(20 * second, 0, 0, counts, recent, (1, 80))
    told = {event.text: event.tick for event in milestones.found}
    assert told["Size has shrunk by a third"] == 300
    assert told["An instinct has turned round: the fleet now rushes to other UFOs"] == 300


def test_a_click_on_a_band_marks_its_members_and_its_founder_flies_beside_the_champion(open_app):
    app = open_app()
    app.press("P")
    app.advance(3600)
    before, chart = fingerprint(app.run), app.words() and app.controls["families"].rect
    point = chart.right - 3, chart.centery
    colour = app.display.surface.get_at(point)[:3]
    app.click(point)
    family = app.view.marked_family
    members = np.count_nonzero(app.run.fleet.pedigree[FAMILY] == family)
    assert colour == blend(WELL, colour_of_family(family), 0.85)
    assert (app.mode.tab, f"Family {family} has {members} living" in app.notice) == ("Story", True)

    app.click(f"Fly #{family} beside the champion")
    then, now = (flight.run.fleet.genes.T for flight in app.mode.flights)
    assert (then == run_of().lineage.line_of(family)[0].individual.genome).all()
    assert (now == app.run.champions.present.genome).all()
    app.click("Younger ▶")
    assert any(f"of family {family}, 1 birth after its founder" in text.lower() for text in app.words())
    app.press("V")
    assert fingerprint(app.run) == before


def test_any_ufo_s_mother_is_a_click_away_and_can_be_flown(open_app, scenario):
    app = open_app(scenario)
    app.press("P")
    app.run.advance(10**5, 2)
    slot = app.run.fleet.pedigree[SERIAL].argmax()
    mother = app.run.fleet.individual(slot, 0).parents[0]
    app.follow(slot)
    app.words()
    app.click("parents")
    app.click("ancestor 1")
    assert any(text.startswith("Born at") for text in app.words())
    app.click(f"Fly #{mother} beside the champion")
    app.advance(30)
    assert any(text.startswith(f"Then: #{mother}") for text in app.words())


def test_a_key_saves_the_last_ten_seconds_and_none_of_a_pause(open_app):
    app = open_app(size=(640, 400))
    clips, surface = app.modes.clips, pygame.Surface((64, 36), depth=32)
    for frame in range(30 * 12):  # These are 12 s, at 30 frames a second. The first two are white.
        surface.fill("white" if frame < 58 else (frame % 2 * 200, 0, 100))
        clips.note(app.state, surface, surface.get_rect(), 10**9 + frame / 30)
        clips._frames[-1][1].result()
    app.state.pacer.paused = True
    assert app.press("J") == "Saving the last 10 s as a GIF..."
    notice, (path,) = clips.finish(None), Path("logs/clips").glob("*.gif")
    with Image.open(path) as gif:
        frames = [(one.info["duration"], one.convert("RGB").getpixel((5, 5))) for one in Iterator(gif)]
    assert (str(path) in notice, sum(duration for duration, _ in frames)) == (True, 10_000)
    assert {pixel[1] for _, pixel in frames} == {0}
