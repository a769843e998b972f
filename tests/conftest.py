import compileall
import gc
import json
from typing import NamedTuple

import pygame
import pytest

from tests.driven import Driven
from ufo_evo.cli import main
from ufo_evo.registry import SCENARIOS
from ufo_evo.runs import champion
from ufo_evo.scenarios.crowd import export as crowd_export
from ufo_evo.store.config import make_setup
from ufo_evo.store.folder import RunFolder
from ufo_evo.ui.state.session import Session


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def short_test_flights(request, monkeypatch):
    """Hundreds of tests save a run, and few care how well its champion was chosen."""
    if "real_test_flights" not in request.keywords:
        monkeypatch.setattr(champion, "FINAL_STARTS", (2, 4))
        for length in ("SHORTEST", "USUAL", "LONGEST"):
            monkeypatch.setattr(champion, length, 0.5)
        monkeypatch.setattr(champion, "SHARE_ON_THE_WAY", 0)
        monkeypatch.setattr(champion, "BESIDE_STILL", (1, 2.0))


@pytest.fixture(autouse=True, scope="session")
def each_library_translated_once():
    """Translating the crowd's rules is slow, and dozens of tests export the same brain."""
    translate, known = crowd_export.translate, {}

    def remembered(module, entries, symbols):
        key = repr((module, entries, symbols.target.forms, symbols.fixed))
        if key not in known:
            known[key] = translate(module, entries, symbols), symbols.classes
        values, symbols.classes = known[key]
        return values.copy()

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(crowd_export, "translate", remembered)
        yield


@pytest.fixture(autouse=True)
def no_levels_evolved(request, monkeypatch):
    """Enter starts a game at once, however young the run is."""
    if "evolves_levels" not in request.keywords:
        monkeypatch.setattr("ufo_evo.ui.modes.play.maturity", lambda run: 1)


@pytest.fixture
def brief_mend(monkeypatch):
    """For a test of `mend` that does not need the search to find a better brain."""
    monkeypatch.setattr("ufo_evo.mending.search.CANDIDATES", 4)
    monkeypatch.setattr("ufo_evo.mending.search.REPLAYS", 2)
    monkeypatch.setattr("ufo_evo.mending.mend.CLIPS", 4)
    for faults in ("world.faults.Faults", "scenarios.own.scenario.OwnFaults"):
        monkeypatch.setattr(f"ufo_evo.{faults}.surveys", (0.2, 0.2))


@pytest.fixture
def few_puzzles(monkeypatch):
    """CMA-ES validates a crowd's brain on one puzzle of each kind."""
    monkeypatch.setattr("ufo_evo.scenarios.crowd.scenario.PUZZLES_IN_A_ROUND", 1)


@pytest.fixture(params=SCENARIOS)
def scenario(request):
    return request.param


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)

    def is_refusal(self, *words):
        """Exit status 2, and one line that holds all of `words`."""
        assert (self.status, self.out, self.err.count("\n")) == (2, "", 1), self.err
        assert [word for word in words if word not in self.err] == [], self.err
        return True


@pytest.fixture
def cli(capsys):
    def run(command):
        capsys.readouterr()
        return Outcome(main(command.split() if isinstance(command, str) else command), *capsys.readouterr())

    return run


@pytest.fixture
def open_app(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    pygame.display.init()
    apps = []

    def start(scenario="classic", size=(1310, 675), folder=None, **values):
        folder = folder or RunFolder.create(make_setup(("", {"scenario": scenario, "seed": 1} | values)))
        apps.append(Driven(Session(folder, keeps_seed=True), size=size))
        apps[-1].frame()
        return apps[-1]

    yield start
    for app in apps:
        app.close()
    pygame.display.quit()


# Workers share the kernels on the disk, but two that need one at the same time both compile it. So while the
# first file compiles the crowd's, which take longest, the next few must not run a crowd.
FIRST = ["export_crowd", "own_species", "traffic", "own_world", "gym", "learning", "course", "hunt"]
# Short files, so that the workers finish together.
LAST = ["births", "classic", "seek", "original", "evolution", "network", "export_translator"]


def pytest_configure(config):
    config.option.loadscopereorder = False  # or xdist would sort the files by their numbers of tests
    # The tests start many processes. Where Python writes no bytecode, each would compile the package anew.
    compileall.compile_dir(config.rootpath / "ufo_evo", quiet=2)


def pytest_collection_finish():
    """The collector need not search all that has been imported again and again, as Numba makes it do."""
    gc.freeze()
    gc.set_threshold(20_000)


def pytest_collection_modifyitems(items):
    places = {f"test_{name}": place for place, name in enumerate([*FIRST, "others", *LAST])}
    items.sort(key=lambda item: places.get(item.path.stem, len(FIRST)))


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail the tests that lack a tool or an extra")
    parser.addoption(
        "--may-lack", metavar="NAME", help="with --no-skips, still skip the tests that need this"
    )


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--no-skips"):
        excused = item.config.getoption("--may-lack")
        report.outcome = "skipped" if excused and excused in str(report.longrepr) else "failed"
    return report
