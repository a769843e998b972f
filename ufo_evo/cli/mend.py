"""Find where a brain fails, and search near its weights for one that does not. The old one is never lost."""

import json
from pathlib import Path

from ufo_evo.cli.evaluate import describe, score_cells
from ufo_evo.cli.flags import SOURCE, Parser, layers_of
from ufo_evo.cli.output import progress_bar, table_of_columns
from ufo_evo.cli.signals import quit_on_signal
from ufo_evo.errors import InputError
from ufo_evo.mending.mend import mend_brain
from ufo_evo.mending.result import Mended
from ufo_evo.store.config import make_setup, world_only
from ufo_evo.store.files import check_output


def main(arguments: list[str]) -> int:
    parser = Parser("mend", __doc__, "BRAIN --out FILE")
    parser.add_argument("pilot", metavar="BRAIN", help="a brain file, a run's folder or `champion`")
    parser.add_argument("--out", type=Path, metavar="FILE", required=True, help="a new file for the brain")
    parser.add_trials(least=2)
    parser.add_json()
    parser.add_jobs()
    parser.add_settings(
        arguments,
        "scenario",
        "species",
        "population",
        generations="how long to search; raise it for a stubborn habit",
        seconds="simulated seconds in a trial of the exam, as in evaluate",
        seed="picks the starts of the search, and others for the exam (0)",
    )
    options = parser.read(arguments)
    setup = make_setup(*world_only(layers_of(options)), (SOURCE, {"brain": options.pilot}))
    settings, brain, out = setup.settings, setup.only_brain("mend"), options.out
    brain._scenario.need_arena("mend", "go on from the brain with train --brain")
    check_output(out, brain._source, options.config)
    if out.exists():
        raise InputError(f"{out}: it exists already; give --out another name")

    with progress_bar() as bar, quit_on_signal("Stopped. Nothing was written."):
        task = bar.add_task("", total=1)

        def show(share: float, words: str) -> None:
            bar.update(task, completed=share, description=words)

        mended = mend_brain(settings, brain.weights, options.trials, options.jobs, on_progress=show)
    (mended.brain if mended.is_better else brain).save(out)
    print(json.dumps(mended.as_dict() | {"out": str(out)}) if options.json else _in_words(mended, out))
    return 0


def _in_words(mended: Mended, out: Path) -> str:
    exam = mended.exam
    columns = {"before": mended.before}
    method, kept = "", "mended" if mended.is_better else "unchanged"
    if mended.cured:
        columns["cure alone"] = mended.cured
        method = f"A known cure was used as well as the search: {mended.cure}.\n"
    if mended.after is not mended.before:
        columns["after" if mended.is_better else "best try"] = mended.after
    cells = {
        title: score_cells(one.score, exam.scenario.measures) | {f"All {mended.noun}": f"{one.failures:,}"}
        for title, one in columns.items()
    }
    findings = "\n".join(mended.findings) or f"The brain had no {mended.noun}."
    return (
        f"{findings}\n\n{describe(exam)}: starts that the search never saw\n\n{table_of_columns(cells)}\n\n"
        f"{method}{mended.verdict}\n{out} holds the {kept} brain."
    )
