"""Rank brains of one scenario, whatever their shapes, on the same unseen starts and beside the baselines.

All fly in one world: the one that they share, but for what --config and the flags name.
"""

import json
from functools import partial
from math import inf
from pathlib import Path
from typing import Any

from ufo_evo.analysis.evaluate import Exam, Score
from ufo_evo.analysis.tournament import Entrant, Standing, admit, overruled, printable, rank
from ufo_evo.cli import output
from ufo_evo.cli.evaluate import bound_note, describe, remark_on_exam, score_cells
from ufo_evo.cli.flags import Parser, layers_of
from ufo_evo.cli.output import CHART, RESULTS, TABLE, remark, table_of_rows
from ufo_evo.cli.signals import deferred_signals, run_in_workers
from ufo_evo.cli.window import show
from ufo_evo.errors import InputError
from ufo_evo.store.brain import Brain
from ufo_evo.store.config import Setup
from ufo_evo.store.folder import RunFolder


def main(arguments: list[str]) -> int:
    parser = Parser("tournament", __doc__, "BRAIN_OR_FOLDER ...")
    about = "a brain file, a run's folder, a folder of either, or `champion`"
    parser.add_argument("entries", nargs="+", metavar="BRAIN_OR_FOLDER", help=about)
    parser.add_argument("--watch", action="store_true", help="then race the best eight in the window")
    parser.add_results_options("tournament")
    parser.add_settings(
        arguments,
        "population",
        scenario="the one to rank (that of the most brains)",
        seconds="simulated seconds in a trial (as evaluate)",
        seed="picks the starts, which training never uses (0)",
    )
    options = parser.read(arguments)
    skipped: list[dict[str, str]] = []

    def skip(path: Path, why: str) -> None:
        skipped.append({"file": str(path), "reason": printable(why)})
        remark(f"Skipped {printable(why)}")

    world, entrants = admit(options.entries, layers_of(options), skip)
    if not entrants:
        raise InputError("tournament: there is no brain to rank; give brain files, runs, or folders of those")
    exam = Exam.of(world, options.trials)
    if options.watch:
        exam.scenario.need_arena("a race", "leave out --watch")
    out = output.claim_results(options.out, "tournament")
    remark_on_exam(exam, world)

    # The baselines are the slowest, so they go first.
    flights = [partial(exam.run, name) for name in exam.baselines()]
    for name, brain, settings in entrants:
        flights.append(partial(Exam.of(settings, exam.trials).run, name, brain.weights))
    scores = run_in_workers(flights, options.jobs, "flying")
    baselines = scores[: -len(entrants)]
    standings = rank(entrants, scores[-len(entrants) :], baselines, exam.scenario.failures)

    text = _in_words(standings, baselines, exam)
    rows = [_csv_row(one.name, one.score, one.rank, one.lowest_rank) for one in standings]
    rows += [_csv_row(f"baseline: {one.pilot}", one) for one in baselines]
    output.write_results(out, text + "".join(f"\n\nSkipped {one['reason']}" for one in skipped), rows)
    from ufo_evo.analysis.charts import draw_tournament

    draw_tournament(standings, baselines, exam, out / CHART)
    result = {
        "format_version": output.VERSION,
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


def _watch(entrants: list[Entrant], out: Path) -> None:
    from ufo_evo.ui.display import has_display
    from ufo_evo.ui.state.race import MOST_TEAMS
    from ufo_evo.ui.state.session import Session

    if not has_display():
        return remark("No display was found, so there is no race to watch.")
    # With the settings that they were ranked with, since a flag may have imposed a style.
    racers = {one.name: Brain._of(one.settings, one.brain.weights) for one in entrants[:MOST_TEAMS]}
    winner = entrants[0]  # its fleet is the run that is behind the race
    settings = Exam.of(winner.settings).settings.replace(seconds=None, optimizer="ga")
    setup = Setup(settings, [racers[winner.name]])
    with deferred_signals() as signals:
        show(Session(RunFolder.create(setup, parent=out)), signals, racers=racers)


def _csv_row(name: str, one: Score, best: int | None = None, worst: int | None = None) -> dict[str, Any]:
    low, high = one.interval
    figures = {"score": one.score, "low": low, "high": high, "is_bound": int(one.is_bound)}
    return {"name": name, "rank": best, "lowest_rank": worst} | figures | one.measures


def _in_words(standings: list[Standing], baselines: list[Score], exam: Exam) -> str:
    # The second measure shows what a score has cost: in traffic, flying through the others delivers most.
    shown = list(exam.scenario.measures[:2])
    shown += [measure for measure in exam.scenario.measures[2:] if measure.key in exam.scenario.tie_breakers]
    rows = []
    for one in standings:
        beaten = {"Beats baselines": ", ".join(one.beaten_baselines)}
        rows.append({"Brain": one.name, "Place": one.place} | score_cells(one.score, shown) | beaten)
    rows += [{"Brain": f"baseline: {one.pilot}"} | score_cells(one, shown) for one in baselines]
    leaders = [one.name for one in standings if one.rank == 1]
    text = f"{describe(exam)}\n\n{table_of_rows(rows, width=inf)}\n\n"
    text += f"First place is a tie: {', '.join(leaders)}." if leaders[1:] else f"The winner is {leaders[0]}."
    if any(one.tied_with for one in standings):
        text += (
            "\nA tie is a difference within the noise, so the brain could hold any place in its range. "
            "More --trials may break it."
        )
    text += bound_note([*baselines, *(one.score for one in standings)])
    return text + _overrulings([one.entrant for one in standings])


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
    heading = "\n\nAll fly in one world. These were trained in another:"
    return "\n".join([heading, *lines]) if lines else ""
