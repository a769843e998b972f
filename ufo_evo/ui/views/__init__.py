"""How each scenario looks. One without a view of its own is drawn as plain saucers."""

from ufo_evo.scenarios.base import Scenario
from ufo_evo.scenarios.own.scenario import Own
from ufo_evo.ui.camera import Camera
from ufo_evo.ui.views.base import View
from ufo_evo.ui.views.classic import ClassicView
from ufo_evo.ui.views.course import CourseView
from ufo_evo.ui.views.crowd import CrowdView
from ufo_evo.ui.views.own import own_view
from ufo_evo.ui.views.seek import SeekView
from ufo_evo.ui.views.traffic import TrafficView

VIEWS: dict[str, type[View]] = {
    "classic": ClassicView,
    "seek": SeekView,
    "traffic": TrafficView,
    "crowd": CrowdView,
    "course": CourseView,
}


def look_of(world: Scenario) -> type[View]:
    return own_view(type(world)) if isinstance(world, Own) else VIEWS.get(world.settings.scenario, View)


def view_of(world: Scenario, camera: Camera | None = None) -> View:
    return look_of(world)(world, camera or Camera(world.size))
