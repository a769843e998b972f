"""Draw a chart and print a summary, from a run's folder or a bare ga_log.txt."""

import json
from pathlib import Path

from ufo_evo.analysis.eras import MOST_ERAS, ArmsRace
from ufo_evo.analysis.report import Report, counts_behind
from ufo_evo.cli.flags import SOURCE, Parser
from ufo_evo.cli.output import progress_bar, remark, table_text
from ufo_evo.cli.signals import quit_on_signal
from ufo_evo.errors import InputError
from ufo_evo.registry import load_world
from ufo_evo.runs.live import LiveRun
from ufo_evo.store.checkpoint import read_checkpoint
from ufo_evo.store.files import refuse_to_replace
from ufo_evo.store.resume import recall_champion

FORMATS = (".png", ".svg", ".pdf")
CAVEAT = (
    "A pool of the best lives ever cannot get worse, and its average rises even when nothing is learned.\n"
    "`python -m ufo_evo evaluate BRAIN` shows what a champion can really do."
)


def main(arguments: list[str]) -> int:
    parser = Parser("report", __doc__, "PATH")
    parser.add_argument("path", type=Path, metavar="PATH", help="a run's folder, or a ga_log.txt")
    parser.add_argument(
        "--out", type=Path, metavar="FILE", help="the chart (PATH/report.png, or <log>_report.png here)"
    )
    parser.add_argument("--scenario", metavar="FILE.py", help="a world of your own, to fly its eras")
    parser.add_argument(
        "--eras", type=int, default=MOST_ERAS, metavar="N",
        help=f"with two species: the most past champions of each to fly; 0 for none ({MOST_ERAS})",
    )  # fmt: skip
    parser.add_argument("--species", metavar="NAME", help="only this one, in a world with species")
    parser.add_json()
    options = parser.read(arguments)
    path = options.path
    load_world(options.scenario, SOURCE)
    out = options.out or (path / "report.png" if path.is_dir() else Path(f"{path.stem}_report.png"))
    if out.suffix.lower() not in FORMATS:
        raise InputError(f"{SOURCE}: --out cannot be {out}; end it in {', '.join(FORMATS)}")
    if options.eras < 0 or options.eras == 1:
        raise InputError(f"{SOURCE}: --eras cannot be {options.eras}; use 2 or more, or 0 for none")
    refuse_to_replace(out, path)
    reports = Report.read_each(path)
    if options.species:
        if options.species not in reports:
            cure = f"use {' or '.join(reports)}" if "" not in reports else "leave it out"
            raise InputError(f"{SOURCE}: species cannot be {options.species!r:.40} for {path}; {cure}")
        reports = {options.species: reports[options.species]}
    from ufo_evo.analysis.charts import draw_arms_race, draw_report

    draw_report(reports, str(path), out)
    parts = {name: report.as_dict() for name, report in reports.items()}
    summary = parts.get("", {"format_version": 1, "species": parts}) | {"chart": str(out)}
    text = "\n\n".join(
        f"{name.capitalize()}\n\n{_in_words(one)}".lstrip("\n") for name, one in reports.items()
    )
    charts = f"Chart: {out}"
    if len(reports) == 2 and options.eras and (race := _arms_race(path, options.eras)):
        draw_arms_race(race, str(path), second := out.with_stem(f"{out.stem}_eras"))
        summary["eras"] = race.as_dict() | {"chart": str(second)}
        text, charts = f"{text}\n\n{_race_in_words(race)}", f"Charts: {out} and {second}"
    print(json.dumps(summary) if options.json else f"{text}\n\n{charts}")
    return 0


def _arms_race(folder: Path, most: int) -> ArmsRace | None:
    try:
        run = read_checkpoint(folder).revive()
    except InputError as error:  # the logs are worth a report without it
        remark(f"The eras are left out. {error}")
        return None
    assert isinstance(run, LiveRun)
    for one in run.species:
        recall_champion(one, folder / one.settings.species)
    with progress_bar() as bar, quit_on_signal():
        task = bar.add_task("flying the eras", total=1)
        race = ArmsRace.of(run, most, lambda share: bar.update(task, completed=share))
        bar.update(task, completed=1)
    return race


def _race_in_words(race: ArmsRace) -> str:
    rows = []
    for side, curve in zip(race.sides, race.curves, strict=True):
        (opponent,) = side.exam.opponents.values()
        label = f"{side.exam.settings.species}: {side.measure.label.lower()}, against {opponent}"
        rows.append([label, side.measure.text(curve[0]), side.measure.text(curve[-1])])
    return table_text(["Against a fixed opponent", "First generation", "Champion"], rows)


def _cell(report: Report, column: str, row: dict[str, float]) -> str:
    if measure := report.measure_in(column):
        return measure._replace(decimals=2).text(row[column], counts_behind(row, report.measures))
    return f"{row[column]:,.2f}"


def _in_words(report: Report) -> str:
    rows = [
        [str(number), str(run["generations"]), *(f"{run[key]:.2f}" for key in ("first", "last", "highest"))]
        for number, run in enumerate(report.as_dict()["runs"], 1)
    ]
    parts = [table_text(["Run", "Generations", "First pool average", "Last", "Highest"], rows)]
    if report.history:
        keys = ["simulated_seconds", "best_fitness", "diversity", *report.recent_columns]
        ends = [{key: column[at] for key, column in report.history.items()} for at in (0, -1)]
        ends += [report.final] if report.final.keys() >= set(keys) else []
        rows = [[report.title_of(key), *(_cell(report, key, row) for row in ends)] for key in keys]
        parts.append(table_text(["", "First generation", "Last", "At the end"][: len(ends) + 1], rows))
    if report.champion_fitness is not None:
        parts.append(f"Champion's fitness: {report.champion_fitness:,.2f}. It need not be the pool's best.")
    if report.families:
        parts.append(report.families.verdict())
    if events := sorted([*report.events, *report.milestones], key=lambda event: event.tick):
        parts.append("\n".join(f"Generation {event.generation}: {event.text}" for event in events))
    if all(list(run.values()) == sorted(run.values()) for run in report.runs):
        parts.append(CAVEAT)
    return "\n\n".join(parts)
