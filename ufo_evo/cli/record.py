"""Render a run or a brain to a GIF. It needs no display, and changes no run's folder."""

from argparse import Namespace
from pathlib import Path

from PIL.Image import Image

from ufo_evo.cli.flags import SOURCE, Parser, layers_of, within
from ufo_evo.cli.output import progress_bar, remark
from ufo_evo.cli.signals import quit_on_signal
from ufo_evo.errors import InputError
from ufo_evo.registry import LoadedName
from ufo_evo.runs.live import LiveRun
from ufo_evo.settings import Settings
from ufo_evo.store.checkpoint import read_checkpoint
from ufo_evo.store.config import make_setup
from ufo_evo.store.files import check_output
from ufo_evo.ui.film import USUAL_SECONDS, as_gif, count_frames, film, side_by_side, write_gif


def main(arguments: list[str]) -> int:
    parser = Parser("record", __doc__, "OUT.gif")
    parser.add_argument("out", type=Path, metavar="OUT.gif")
    parser.add_brain()
    parser.add_argument("--resume", type=Path, metavar="DIR", help="film this run from where it stopped")
    parser.add_argument("--speed", type=float, default=1, metavar="N", help="times real time (1)")
    parser.add_argument(
        "--skip", type=within(float, 0, 1e6), default=0, metavar="N", help="simulated seconds to evolve first"
    )
    parser.add_argument(
        "--before-after", action="store_true", help="show the start beside what follows --skip"
    )
    parser.add_argument("--pixels", type=int, default=640, metavar="N", help="the arena's width (640)")
    parser.add_settings(
        arguments,
        "scenario",
        "population",
        "seed",
        "frozen",
        seconds=f"simulated seconds to film ({USUAL_SECONDS} x speed)",
    )
    options = parser.read(arguments)
    seconds = Settings.from_layers((SOURCE, {"seconds": options.flags.get("seconds")})).seconds
    if options.out.suffix.lower() != ".gif":
        raise InputError(f"{options.out}: the name must end in .gif")
    frames = count_frames(SOURCE, seconds, options.speed, options.pixels, 2 if options.before_after else 1)
    if options.before_after and not options.skip:
        raise InputError(f"{SOURCE}: --before-after needs time between the two; add --skip 180")
    brains = [values.get("brain") for _, values in layers_of(options)]
    check_output(options.out, options.config, options.resume, *brains)
    with quit_on_signal():
        run = _run_to_film(options)
    remark(f"{run.settings.title}, seed {run.settings.seed}")

    with progress_bar() as bar:

        def film_frames() -> list[Image]:
            pictures = film(run, frames, options.speed, options.pixels)
            return list(bar.track(pictures, frames, description="filming"))

        end = run.ticks + run.settings.ticks(options.skip)
        before = film_frames() if options.before_after else []
        if end > run.ticks:
            for _ in bar.track(range(run.ticks, end, 60), description="evolving"):
                run.advance(min(60, end - run.ticks))
        pictures = list(map(side_by_side, before, film_frames())) if before else film_frames()
    write_gif(options.out, as_gif(pictures))
    print(f"{options.out}: {frames} frames, {options.out.stat().st_size / 1e6:.1f} MB")
    return 0


def _run_to_film(options: Namespace) -> LiveRun:
    if options.resume:
        flags = options.flags
        allowed = {"seconds", "scenario"} if isinstance(flags.get("scenario"), LoadedName) else {"seconds"}
        if options.config or flags.keys() - allowed:
            raise InputError(
                f"{SOURCE}: --resume films the run as it is; leave out --config, --brain and settings"
            )
        checkpoint = read_checkpoint(options.resume)
        if checkpoint.warning:
            remark(checkpoint.warning)
        run = checkpoint.revive()
    else:
        run = make_setup(*layers_of(options)).seeded().make_run()
    if not isinstance(run, LiveRun):
        raise InputError(
            "record: optimizer cma has no living fleet to film; give its champion to --brain, with --frozen"
        )
    return run
