import json
from typing import NamedTuple

import pygame
import pytest

from tests.driven import Driven
from ufo_evo.cli import main
from ufo_evo.registry import SCENARIOS
from ufo_evo.runs import champion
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
