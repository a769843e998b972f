"""Locked files, odd encodings, closed pipes and signals."""

import errno
import io
import os
import signal
import sys
from itertools import repeat
from pathlib import Path

import pytest

import ufo_evo
from tests.helpers import launch, lines_in, wait_until
from tests.test_train import contents
from ufo_evo.cli import main
from ufo_evo.store import folder
from ufo_evo.store.files import refuse_to_replace

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals, pipes or links")


@pytest.fixture
def lock(monkeypatch):
    """Once a run has begun, the named file cannot be replaced or moved, as when it is open on Windows."""
    monkeypatch.setattr(folder, "CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(folder, "CHECKPOINT_SHARE", float("inf"))
    replace = Path.replace

    def lock(name, times=10**9):
        refusals = repeat(True, times)

        def guarded(path, target):
            has_begun = lines_in(target.with_name("ga_log.txt"))
            if name in (path.name, target.name) and has_begun and next(refusals, False):
                raise PermissionError(13, "Access is denied")
            return replace(path, target)

        monkeypatch.setattr(Path, "replace", guarded)

    return lock


@pytest.mark.parametrize("name", ["champion.json", "checkpoint.npz", "events.csv"])
def test_a_locked_file_is_one_warning(cli, lock, name):
    cli("train --seed 1 --seconds 300 --out whole")
    lock(name, times=5)
    outcome = cli("train --seed 1 --seconds 300 --out a")
    assert (outcome.status, outcome.err.count("The run goes on")) == (0, 1)
    assert contents("a") == contents("whole")


def test_a_file_that_stays_locked_costs_no_other(cli, lock):
    whole = ufo_evo.evolve(seed=1, seconds=200, out="whole")
    lock("checkpoint.npz")
    with pytest.warns(RuntimeWarning, match="checkpoint.npz.*has it open") as caught:
        assert ufo_evo.evolve(seed=1, seconds=200, out="a").history == whole.history
    assert len(caught) == 2  # at the first failure, and at the end
    assert contents("a") == contents("whole")
    outcome = cli("train --seed 1 --seconds 200 --out b")
    assert (outcome.status, "Pool average" in outcome.out) == (2, True)


def test_a_checkpoint_is_on_the_disk_before_it_replaces_the_last(cli, monkeypatch):
    cli("train --seconds 1 --out a")
    before, seen = Path("a/checkpoint.npz").read_bytes(), []
    monkeypatch.setattr(os, "fsync", lambda _: seen.append(Path("a/checkpoint.npz").read_bytes()))
    cli("train --resume a --seconds 2")
    assert seen[0] == before


@posix
def test_no_output_replaces_an_input_or_a_runs_file(cli):
    brain = ufo_evo.evolve(seed=1, generations=1, out="a").champion
    Path("log.svg").write_text("1: 2")
    Path("link").symlink_to("a")
    Path("soft.png").symlink_to("a/checkpoint.npz")
    Path("hard.png").hardlink_to("a/history.csv")
    Path("brain.gif").write_text(brain._as_json())
    for command in (
        "report log.svg --out log.svg",
        "report log.svg --out a/../log.svg",
        "report a --out soft.png",
        "report a --out hard.png",
        "record brain.gif --brain brain.gif",
    ):
        assert cli(command).is_refusal("another name")
    for path in ("a/checkpoint.npz", "link/champion.json", "a/start.json"):
        with pytest.raises(ufo_evo.InputError, match="of the run in"):
            brain.save(path, overwrite=True)
    assert Path("log.svg").read_text() == "1: 2"
    refuse_to_replace("a/mine.json", "a")
    refuse_to_replace("champion.json", "a")


@pytest.mark.parametrize("encoding", ["cp1251", "ascii"])
def test_an_output_encoding_that_lacks_a_character_still_gets_the_text(monkeypatch, encoding):
    stream = io.TextIOWrapper(io.BytesIO(), encoding)
    monkeypatch.setattr(sys, "stdout", stream)
    monkeypatch.setattr(sys, "stderr", stream)
    assert main(["train", "--seconds", "1", "--out", "né 1"]) == 0
    assert main(["evaluate", "still", "--seconds", "1"]) == 0
    with pytest.raises(SystemExit, match="0"):
        main(["train", "--help-all"])
    text = stream.buffer.getvalue().decode(encoding)
    assert text.count("px/s\\xb2") == 2 and "--jitter-penalty" in text
    assert "evaluate 'n\\xe9 1/champion.json'" in text or sys.platform == "win32"


@pytest.mark.parametrize("command", ["train --resume a", "train --config a/b", "evaluate a/b", "report a"])
def test_an_unreadable_folder_is_named(cli, monkeypatch, command):
    stat = Path.stat

    def guarded(path, **options):
        if path.parts[:1] == ("a",):
            raise PermissionError(13, "Permission denied", str(path))
        return stat(path, **options)

    monkeypatch.setattr(Path, "stat", guarded)
    assert cli(command).is_refusal("ufo_evo: a", "check")


@posix
def test_a_closed_pipe_ends_quietly():
    with launch("train", "--help") as process:
        process.stdout.close()
        assert process.stderr.read() == ""


@posix
def test_ctrl_c_is_heard_in_a_long_cma_validation():
    flags = "--optimizer cma --trial-seconds 3600 --validation-rounds 1000 --out a"
    with launch("train", *flags.split()) as process:
        try:
            wait_until(Path("a/checkpoint.npz").exists)
            process.send_signal(signal.SIGINT)
            assert "--resume a" in process.communicate(timeout=60)[1]
        finally:
            process.kill()
    assert process.returncode == 130


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_sigterm_stops_the_workers_of_compare():
    with launch("compare", "defaults", "--seconds", 1e8, "--jobs", 2, start_new_session=True) as process:

        def workers():
            children = " ".join(
                one.read_text() for one in Path(f"/proc/{process.pid}").glob("task/*/children")
            )
            return sum("spawn_main" in Path(f"/proc/{pid}/cmdline").read_text() for pid in children.split())

        try:
            wait_until(lambda: workers() == 2)
            process.terminate()
            process.communicate(timeout=60)  # a worker that lived on would hold the pipes open
        except BaseException:
            os.killpg(process.pid, signal.SIGKILL)
            raise
    assert process.returncode == 143


@pytest.mark.parametrize("key", ["S", "C"])
def test_a_full_disk_is_one_notice_and_leaves_no_empty_file(open_app, monkeypatch, capfd, key):
    app = open_app()

    def fail(path, *arguments, **options):
        path.touch()
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        for method in ("write_text", "write_bytes"):
            patch.setattr(Path, method, fail)
        assert "the disk is full" in app.refusal(key)
    files = [path for path in Path().rglob("*") if path.suffix in (".json", ".png", ".tmp")]
    assert [path.name for path in files] == ["champion.json"] and files[0].stat().st_size
    assert capfd.readouterr().err == ""
