"""Clone a brain into a whole fleet and fly it beside the baselines, with evolution off, on unseen seeds."""

import json

from ufo_evo.analysis.evaluate import MAX_TRIALS, Exam, Score, candidate, world_only
from ufo_evo.cli.flags import Parser, layers_of, within
from ufo_evo.cli.signals import quit_on_signal
from ufo_evo.cli.terminal import interval_text, progress_bar, remark, table_text
from ufo_evo.scenarios import SCENARIOS
from ufo_evo.settings import Settings


def main(arguments: list[str]) -> int:
    baselines = "".join(f"\n  {name:<9}{', '.join(one.baselines)}" for name, one in SCENARIOS.items())
    lengths = ", ".join(
        f"{name} {one.exam_seconds:g}" for name, one in SCENARIOS.items() if not one.ends_one_by_one
    )
    parser = Parser("evaluate", f"{__doc__}\n\nbaselines:{baselines}", "BRAIN")
    parser.add_argument(
        "pilot", metavar="BRAIN", help="a brain file, a run's folder, `champion` or a baseline"
    )
    parser.add_argument(
        "--trials", type=within(int, 1, MAX_TRIALS), metavar="N", help="fleets flown (5; seek 100, course 20)"
    )
    parser.add_argument("--no-baselines", action="store_true", help="fly only BRAIN")
    parser.add_json()
    parser.add_settings(
        ("scenario", "population", "layout", "generated"),
        seconds=f"simulated seconds in a trial ({lengths})",
        seed="picks the exam's starts, which training never uses (0)",
    )
    options = parser.read(arguments)
    *files, flags = layers_of(options)
    settings, name, genome = candidate(options.pilot, *map(world_only, files), flags)
    exam = Exam.of(settings, options.trials)
    remark_on_world(exam, settings)
    rivals = [] if options.no_baselines else [rival for rival in exam.baselines() if rival != name]
    with progress_bar() as bar, quit_on_signal(bar):
        task = bar.add_task("", total=exam.trials * (1 + len(rivals)))
        scores = []
        for pilot, weights in [(name, genome), *((rival, None) for rival in rivals)]:
            bar.update(task, description=f"flying {pilot}")
            scores.append(exam.run(pilot, weights, lambda: bar.advance(task)))
    if not options.no_baselines:
        remark_on_baselines(exam)
    print(json.dumps(exam.as_dict(scores)) if options.json else _in_words(exam, scores))
    return 0


def remark_on_world(exam: Exam, given: Settings) -> None:
    if exam.scenario.ends_one_by_one and given.seconds is not None:
        remark("Each flight is flown to its end, so --seconds is not used; --life-seconds limits a life.")
    if getattr(given, "drawn", False) and (trouble := exam.world(0).map_trouble()):
        remark(trouble)


def remark_on_baselines(exam: Exam) -> None:
    for rival, baseline in exam.scenario.baselines.items():
        if baseline.missing():
            remark(f"The baseline {rival} is left out: {baseline.missing()}")


def describe(exam: Exam) -> str:
    s = exam.first_trial
    return f"{s.title}: {exam.extent} with {s.population:,} UFOs, evolution off"


def score_rows(exam: Exam, scores: list[Score]) -> list[list[str]]:
    first, *others = exam.scenario.measures
    return [
        [first.label, *(("over " if one.is_bound else "") + first.text(one.score) for one in scores)],
        ["  95% interval", *(interval_text(one.interval, first.decimals) for one in scores)],
        *(
            [measure.label, *(measure.text(one.measures[measure.key], one.counts) for one in scores)]
            for measure in others
        ),
    ]


def _in_words(exam: Exam, scores: list[Score]) -> str:
    rows = score_rows(exam, scores)
    names = [one.pilot if len(one.pilot) < 24 else f"...{one.pilot[-20:]}" for one in scores]
    text = f"{describe(exam)}, exam seed {exam.settings.seed}\n\n{table_text(['', *names], rows)}"
    if any(one.is_bound for one in scores):
        text += '\n\n"over": nobody died, so the score is a 95% lower bound.'
    return text
