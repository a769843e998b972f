"""Train variants on the same seeds and budget, examine every champion, and say which differences are real.

A variant is a settings file, or one value of --vary. The first is the reference. A control with no selection
is added. --config and the flags apply to all, and also set the world in which champions are examined.
"""

import json
from argparse import Namespace
from functools import partial
from pathlib import Path
from typing import Any

from ufo_evo.analysis.compare import Outcome, Summary, summarise, train_and_examine, with_control
from ufo_evo.analysis.evaluate import Exam, Score
from ufo_evo.cli.evaluate import bound_note, describe, score_cells
from ufo_evo.cli.flags import SOURCE, Parser, layers_of, parse_value, within
from ufo_evo.cli.results import CHART, RESULTS, TABLE, VERSION, claim_results, write_results
from ufo_evo.cli.signals import run_in_workers
from ufo_evo.cli.terminal import table_of_rows
from ufo_evo.errors import InputError
from ufo_evo.settings import Layer
from ufo_evo.store.config import Setup, make_setup, read_config, training_setup


def main(arguments: list[str]) -> int:
    parser = Parser("compare", __doc__, "[FILE.toml ...] [--vary KEY=A,B,...]")
    parser.add_argument(
        "files", nargs="*", metavar="FILE.toml", help="a variant each; `defaults` changes nothing"
    )
    parser.add_argument(
        "--vary", action="append", default=[], metavar="KEY=A,B", help="such as mutation=swap,gaussian"
    )
    parser.add_argument(
        "--seeds", type=within(int, 2, 1000), default=10, metavar="N", help="runs a variant (10)"
    )
    parser.add_argument(
        "--exam-seconds", type=within(float, 1, 1e6), metavar="N", help="as evaluate's --seconds"
    )
    parser.add_results_options("compare")
    parser.add_settings(("scenario", "population", "seconds", "generations"), seed="the first seed (1)")
    options = parser.read(arguments)
    *config, flags = layers_of(options)
    variants = with_control(_variants(options, config, flags))
    scenario = ("the variants", {"scenario": next(iter(variants.values())).settings.scenario})
    world = make_setup(scenario, *config, flags).settings
    exam = Exam.of(world.replace(seconds=options.exam_seconds, seed=None), options.trials)
    first_seed = 1 if world.seed is None else world.seed
    seeds = range(first_seed, first_seed + options.seeds)
    out = claim_results(options.out, "compare")

    runs = [partial(train_and_examine, *named, seed, exam) for named in variants.items() for seed in seeds]
    outcomes = run_in_workers(runs, options.jobs, "training and examining")
    flights = [partial(exam.run, name) for name in exam.baselines()]
    baselines = run_in_workers(flights, options.jobs, "baselines")
    summaries = summarise(outcomes, exam)
    text = _in_words(summaries, baselines, exam, seeds)
    write_results(out, text, [_csv_row(outcome) for outcome in outcomes])
    from ufo_evo.analysis.charts import draw_comparison

    draw_comparison(summaries, baselines, exam, out / CHART)
    result = {
        "format_version": VERSION,
        "folder": str(out),
        "seeds": list(seeds),
        "variants": [summary.as_dict() for summary in summaries],
        "baselines": {score.pilot: score.as_dict() for score in baselines},
    }
    print(json.dumps(result) if options.json else f"{text}\n\n{TABLE}, {RESULTS} and {CHART} are in {out}")
    return 0


def _variants(options: Namespace, config: list[Layer], flags: Layer) -> dict[str, Setup]:
    """Every file, with every combination of the varied values."""
    if not options.files and not options.vary:
        raise InputError(
            f"{SOURCE}: there is nothing to compare; give settings files, or --vary mutation=swap,gaussian"
        )
    stems = [Path(file).stem for file in options.files]
    names = stems if len(set(stems)) == len(stems) else options.files
    variants: list[tuple[str, list[Layer]]] = [
        (name, [*config, *([] if file == "defaults" else [read_config(file)]), flags])
        for name, file in zip(names, options.files, strict=True)
    ] or [("", [*config, flags])]
    for vary in options.vary:
        key, _, texts = vary.partition("=")
        key, values = key.strip().replace("-", "_"), [text.strip() for text in texts.split(",")]
        if not texts or key in ("seed", "scenario", "seconds", "generations"):
            raise InputError(
                f"{SOURCE}: --vary cannot be {vary!r:.60}; vary a setting, as in mutation=swap,gaussian"
            )
        variants = [
            (f"{name} {key}={text}".strip(), [*layers, ("--vary", {key: parse_value(key, text)})])
            for name, layers in variants
            for text in values
        ]
    if len(dict(variants)) < len(variants):
        raise InputError(f"{SOURCE}: two variants are the same; give each only once")
    return {name: training_setup(*layers) for name, layers in variants}


def _csv_row(one: Outcome) -> dict[str, Any]:
    training = {key: getattr(one, key) for key in ("variant", "seed", "generation", "pool_average")}
    return training | {"score": one.exam.score, "is_bound": int(one.exam.is_bound)} | one.exam.measures


def _in_words(summaries: list[Summary], baselines: list[Score], exam: Exam, seeds: range) -> str:
    measures, rows, stall_notes = exam.scenario.measures, [], ""
    for one in summaries:
        fewest, most = min(one.generations), max(one.generations)
        verdict = f" ({one.recent_against_control})" if one.recent_against_control else ""
        remarks = {
            "Against the first": one.against_first,
            "Against the control": one.against_control,
            "Living fleet": measures[0].text(one.recent) + verdict,
            "Pool average": f"{one.pool_average:,.1f}",
            "Generations": f"{fewest:,} to {most:,}" if fewest < most else f"{most:,}",
        }
        rows.append({"Variant": one.pilot} | score_cells(one, measures, **remarks))
        if why := [stall for stall in one.stalls if stall]:
            stall_notes += f"\n\n{one.pilot} stalled on {len(why)} of {len(seeds)} seeds. The first: {why[0]}"
    rows += [{"Variant": f"baseline: {one.pilot}"} | score_cells(one, measures) for one in baselines]
    return (
        f"Champions of seeds {seeds[0]} to {seeds[-1]}, examined in {describe(exam)}\n\n"
        f"{table_of_rows(rows)}\n\n"
        f"The score is the {'geometric ' if exam.scenario.failures else ''}mean over seeds; "
        "the other figures are medians.\n"
        '"Living fleet" is the recent score as training ended, and how that stands against the control.\n'
        'A difference is "within the noise" unless a paired t test at 95% tells it from zero.'
        f"{bound_note(baselines)}{stall_notes}"
    )
