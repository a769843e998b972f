"""Train variants on the same seeds and budget, examine every champion, and say which differences are real.

A variant is a settings file, or one value of --vary. The first is the reference. A control with no selection
is added. --config and the flags apply to all, and also set the world in which champions are examined.
"""

import json
from argparse import Namespace
from dataclasses import asdict
from pathlib import Path

from ufo_evo.analysis.compare import Outcome, Summary, run_variants, summarise, with_control
from ufo_evo.analysis.evaluate import MAX_TRIALS, Exam, Score
from ufo_evo.cli.evaluate import describe
from ufo_evo.cli.flags import SOURCE, Parser, layers_of, parse_value, within
from ufo_evo.cli.signals import exit_on_signal, start_workers
from ufo_evo.cli.terminal import interval_text, progress_bar, table_text
from ufo_evo.errors import InputError
from ufo_evo.settings import Layer
from ufo_evo.store.config import Setup, make_setup, read_config, training_setup
from ufo_evo.store.files import csv_text, write_text
from ufo_evo.store.results import CHART, RESULTS, TABLE, claim_results

VERSION = 1
MAX_VARIANTS = 100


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
    parser.add_argument(
        "--trials", type=within(int, 1, MAX_TRIALS), metavar="N", help="as evaluate's --trials"
    )
    parser.add_argument(
        "--out", type=Path, metavar="DIR", help="for the table, CSV and chart (logs/<time>-compare)"
    )
    parser.add_json()
    parser.add_jobs()
    parser.add_settings(("scenario", "population", "seconds", "generations"), seed="the first seed (1)")
    options = parser.read(arguments)
    *config, flags = layers_of(options)
    variants = with_control(_variants(options, config, flags))
    scenario = ("the variants", {"scenario": next(iter(variants.values())).settings.scenario})
    world = make_setup(scenario, *config, flags).settings
    exam = Exam.of(world.replace(seconds=options.exam_seconds, seed=None), options.trials)
    first_seed = 1 if world.seed is None else world.seed
    seeds = range(first_seed, first_seed + options.seeds)
    out = claim_results(options.out, "compare", "comparison", options.config, *options.files)

    with exit_on_signal(), progress_bar() as bar:
        runs = start_workers(lambda: run_variants(variants, seeds, exam, options.jobs))
        outcomes = list(bar.track(runs, len(variants) * len(seeds), description="training and examining"))
        baselines = [exam.run(name) for name in bar.track(exam.baselines(), description="baselines")]
    summaries = summarise(outcomes, exam)
    text = _in_words(summaries, baselines, exam, seeds)
    write_text(out / TABLE, text + "\n")
    write_text(out / RESULTS, _as_csv(outcomes))
    from ufo_evo.analysis.charts import draw_comparison

    draw_comparison(summaries, baselines, exam.scenario, out / CHART)
    result = {
        "format_version": VERSION,
        "folder": str(out),
        "seeds": list(seeds),
        "variants": [{k: v for k, v in asdict(summary).items() if k != "counts"} for summary in summaries],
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
        if len(variants) > MAX_VARIANTS:
            break
    if len(variants) > MAX_VARIANTS or len(dict(variants)) < len(variants):
        raise InputError(f"{SOURCE}: give at most {MAX_VARIANTS} variants, and each only once")
    return {name: training_setup(*layers) for name, layers in variants}


def _as_csv(outcomes: list[Outcome]) -> str:
    keys = list(outcomes[0].exam.measures)
    header = ["variant", "seed", "generation", "pool_average", "score", "is_bound", *keys, "format_version"]
    rows = [
        [*(one.variant, one.seed, one.generation, one.pool_average, one.exam.score, int(one.exam.is_bound)),
         *one.exam.measures.values(), VERSION]
        for one in outcomes
    ]  # fmt: skip
    return csv_text([header, *rows])


def _span(counts: list[int]) -> str:
    return f"{min(counts):,}" + (f" to {max(counts):,}" if max(counts) > min(counts) else "")


def _stall_note(summary: Summary) -> str:
    stalls = [stall for stall in summary.stalls if stall]
    if not stalls:
        return ""
    share = f"{len(stalls)} of {len(summary.stalls)}"
    return f"\n\n{summary.variant} stalled on {share} seeds. The first: {stalls[0]}"


def _in_words(summaries: list[Summary], baselines: list[Score], exam: Exam, seeds: range) -> str:
    first, *others = exam.scenario.measures
    titles = [
        first.label,
        "95% interval",
        "Against the first",
        "Against the control",
        "Living fleet",
        "Pool average",
        "Generations",
    ]

    def row(name: str, one: Summary | Score, *middle: str) -> list[str]:
        rest = [measure.text(one.measures[measure.key], one.counts) for measure in others]
        return [name, first.text(one.score), interval_text(one.interval, first.decimals), *middle, *rest]

    rows = [
        row(
            one.variant,
            one,
            one.against_first,
            one.against_control,
            first.text(one.recent)
            + (f" ({one.recent_against_control})" if one.recent_against_control else ""),
            f"{one.pool_average:,.1f}",
            _span(one.generations),
        )
        for one in summaries
    ]
    rows += [row(f"baseline: {one.pilot}", one, "", "", "", "", "") for one in baselines]
    return (
        f"Champions of seeds {seeds[0]} to {seeds[-1]}, examined in {describe(exam)}\n\n"
        f"{table_text(['Variant', *titles, *(measure.label for measure in others)], rows)}\n\n"
        f"The score is the {'geometric ' if exam.scenario.failures else ''}mean over seeds; "
        "the other figures are medians.\n"
        '"Living fleet" is the recent score as training ended, and how that stands against the control.\n'
        'A difference is "within the noise" unless a paired t test at 95% tells it from zero.'
        + "".join(map(_stall_note, summaries))
    )
