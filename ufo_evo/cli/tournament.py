"""Rank brains of one scenario, whatever their shapes, on the same unseen starts and beside the baselines.

All fly in one world: the one that they share, but for what --config and the flags name.
"""

import json
from argparse import Namespace
from pathlib import Path

from ufo_evo.analysis.entrants import (
    SHAPE,
    SHIPPED,
    Entrant,
    Skip,
    admit,
    overruled,
    printable,
    read_brains,
    shared_world,
    usual_scenario,
)
from ufo_evo.analysis.evaluate import MAX_TRIALS, Exam, Score, world_only
from ufo_evo.analysis.tournament import Standing, examine_all, rank
from ufo_evo.cli.evaluate import describe, remark_on_baselines, remark_on_world
from ufo_evo.cli.flags import SOURCE, Parser, layers_of, within
from ufo_evo.cli.signals import deferred_signals, exit_on_signal, start_workers
from ufo_evo.cli.terminal import interval_text, progress_bar, remark, table_text
from ufo_evo.cli.window import show
from ufo_evo.errors import InputError
from ufo_evo.scenarios import scenario_named
from ufo_evo.settings import last_to_give
from ufo_evo.store.brain import Brain
from ufo_evo.store.config import Setup, make_setup, world_under
from ufo_evo.store.files import csv_text, write_text
from ufo_evo.store.folder import RunFolder
from ufo_evo.store.results import CHART, RESULTS, TABLE, claim_results

VERSION = 1


def main(arguments: list[str]) -> int:
    parser = Parser("tournament", __doc__, "BRAIN_OR_FOLDER ...")
    parser.add_argument(
        "entries", nargs="+", metavar="BRAIN_OR_FOLDER",
        help="a brain file, a run's folder, a folder of either, or `champion`",
    )  # fmt: skip
    parser.add_argument(
        "--trials", type=within(int, 1, MAX_TRIALS), metavar="N", help="starts (as evaluate); more break ties"
    )
    parser.add_argument(
        "--out", type=Path, metavar="DIR", help="for the table, CSV and chart (logs/<time>-tournament)"
    )
    parser.add_argument("--watch", action="store_true", help="then race the best eight in the window")
    parser.add_json()
    parser.add_jobs()
    parser.add_settings(
        ("population",),
        scenario="the one to rank (that of the most brains)",
        seconds="simulated seconds in a trial (as evaluate)",
        seed="picks the starts, which training never uses (0)",
    )
    options = parser.read(arguments, intermixed=True)
    skipped: list[dict[str, str]] = []

    def skip(path: Path, why: str) -> None:
        skipped.append({"file": str(path), "reason": printable(why)})
        remark(f"Skipped {printable(why)}")

    exam, entrants = _exam_and_entrants(options, skip)
    out = claim_results(options.out, "tournament", "result", options.config)
    remark_on_baselines(exam)
    count = len(exam.baselines())
    with exit_on_signal(), progress_bar() as bar:
        flights = start_workers(lambda: examine_all(entrants, exam, options.jobs))
        scores = list(bar.track(flights, count + len(entrants), description="flying"))
    baselines = scores[:count]
    standings = rank(entrants, scores[count:], baselines, exam.scenario.failures)

    text = _in_words(standings, baselines, exam)
    reasons = "".join(f"\nSkipped {one['reason']}\n" for one in skipped)
    write_text(out / TABLE, f"{text}\n{reasons}")
    write_text(out / RESULTS, _as_csv(standings, baselines))
    from ufo_evo.analysis.charts import draw_tournament

    draw_tournament(standings, baselines, exam, out / CHART)
    result = {
        "format_version": VERSION,
        **exam.as_heading(),
        "folder": str(out),
        "ranking": [standing.as_dict() for standing in standings],
        "baselines": {score.pilot: score.as_dict() for score in baselines},
        "skipped": skipped,
    }
    files = f"{TABLE}, {RESULTS} and {CHART} are in {out}"
    if skipped:
        files = f"Some entries were skipped: {TABLE} names them, and says why.\n{files}"
    print(json.dumps(result) if options.json else f"{text}\n\n{files}", flush=True)
    if options.watch:
        _watch([standing.entrant for standing in standings], out)
    return 0


def _exam_and_entrants(options: Namespace, skip: Skip) -> tuple[Exam, list[Entrant]]:
    *files, flags = layers_of(options)
    if shape := [key for key in SHAPE if key in flags[1]]:
        raise InputError(f"{SOURCE}: each brain has its own {shape[0]}; leave out --{shape[0]}")
    # A run's settings.toml may name the brain that the run began from, which has no say in the world.
    files = [(source, {k: v for k, v in values.items() if k != "brain"}) for source, values in files]
    layers = [*map(world_only, files), flags]
    asked = make_setup(*layers).settings if last_to_give("scenario", layers)[1] else None
    brains = read_brains(options.entries, skip)
    scenario = asked.scenario if asked else usual_scenario(brains.values())
    rivals = [brain for brain in brains.values() if brain.scenario == scenario]
    shared = world_under(shared_world(rivals, scenario_named(scenario).settings_class), layers)
    world = make_setup(("the brains", {"scenario": scenario} | shared), *layers).settings
    exam = Exam.of(world, options.trials)
    if not (entrants := admit(brains, SHIPPED in options.entries, exam.settings, flags[1], skip)):
        raise InputError(
            f"tournament: there is no {f'{world.scenario} ' if asked else ''}brain to rank; "
            "give brain files, runs' folders, or a folder of either"
        )
    remark_on_world(exam, world)
    return exam, entrants


def _watch(entrants: list[Entrant], out: Path) -> None:
    from ufo_evo.ui.display import has_display
    from ufo_evo.ui.state.race import MOST_TEAMS
    from ufo_evo.ui.state.session import Session

    if not has_display():
        return remark("No display was found, so there is no race to watch.")
    # With the settings that they were ranked with, since a flag may have imposed a style.
    racers = {one.name: Brain._of(one.settings, one.brain.weights) for one in entrants[:MOST_TEAMS]}
    winner = entrants[0]  # its fleet is the run that is behind the race
    setup = Setup(winner.settings.replace(seconds=None, optimizer="ga"), racers[winner.name])
    with deferred_signals() as signals:
        show(Session(RunFolder.create(setup, parent=out)), signals, racers=racers)


def _as_csv(standings: list[Standing], baselines: list[Score]) -> str:
    def figures(score: Score) -> list[float | None]:
        return [score.score, *score.interval, int(score.is_bound), *score.measures.values(), VERSION]

    header = ["name", "rank", "lowest_rank", "score", "low", "high", "is_bound"]
    return csv_text(
        [
            [*header, *standings[0].score.measures, "format_version"],
            *([one.name, one.rank, one.lowest_rank, *figures(one.score)] for one in standings),
            *([f"baseline: {one.pilot}", None, None, *figures(one)] for one in baselines),
        ]
    )


def _in_words(standings: list[Standing], baselines: list[Score], exam: Exam) -> str:
    # The second measure shows what a score has cost: in traffic, flying through the others delivers most.
    first, *others = exam.scenario.measures
    others[1:] = [measure for measure in others[1:] if measure.key in exam.scenario.tie_breakers]
    header = [
        "Brain",
        "Place",
        first.label,
        "95% interval",
        *(one.label for one in others),
        "Beats baselines",
    ]

    def figures(one: Score) -> list[str]:
        return [
            ("over " if one.is_bound else "") + first.text(one.score),
            interval_text(one.interval, first.decimals),
            *(measure.text(one.measures[measure.key], one.counts) for measure in others),
        ]

    rows = [[one.name, one.place, *figures(one.score), ", ".join(one.beaten_baselines)] for one in standings]
    rows += [[f"baseline: {one.pilot}", "", *figures(one), ""] for one in baselines]
    leaders = [one.name for one in standings if one.rank == 1]
    parts = [
        f"{describe(exam)}, exam seed {exam.settings.seed}",
        table_text(header, rows),
        f"First place is a tie: {', '.join(leaders)}." if leaders[1:] else f"The winner is {leaders[0]}.",
    ]
    if any(one.tied_with for one in standings):
        parts[-1] += (
            "\nA tie is a difference within the noise, so the brain could hold any place in its range. "
            "More --trials may break it."
        )
    if any(one.is_bound for one in (*baselines, *(standing.score for standing in standings))):
        parts[-1] += '\n"over": nobody died, so the score is a 95% lower bound.'
    return "\n\n".join([*parts, _overrulings([one.entrant for one in standings])]).rstrip()


def _overrulings(entrants: list[Entrant]) -> str:
    groups: dict[str, list[str]] = {}
    for name, brain, settings in entrants:
        changes = [
            f"{key} {json.dumps(getattr(settings, key))}, not {json.dumps(value)}"
            for key, value in overruled(brain, settings).items()
        ]
        if changes:
            groups.setdefault("; ".join(changes), []).append(name)
    lines = [f"  {', '.join(names)}: {changes}" for changes, names in groups.items()]
    heading = "All fly in one world. These were trained in another:"
    return "\n".join([heading, *lines]) if lines else ""
