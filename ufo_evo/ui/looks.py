"""One record for each scenario in the window. One with no record is shown as plain saucers."""

from typing import NamedTuple

from ufo_evo.scenarios.base import Scenario
from ufo_evo.scenarios.own.scenario import Own
from ufo_evo.ui.camera import Camera
from ufo_evo.ui.interactions import player_controls
from ufo_evo.ui.interactions.crowd_follower import CrowdFollower
from ufo_evo.ui.interactions.follower import CourseFollower, Follower, OwnFollower
from ufo_evo.ui.interactions.player import CrowdPlayer, Player
from ufo_evo.ui.views import classic, course, crowd, own, seek, traffic
from ufo_evo.ui.views.base import View


class Look(NamedTuple):
    view: type[View] = View
    controls: type[player_controls.PlayerControls] | None = None
    """For flying in a race."""
    player: type[Player] | None = None
    """For flying among the fleet of a run, with those controls."""
    follower: type[Follower] = Follower


LOOKS = {
    "classic": Look(classic.ClassicView, player_controls.PlayerControls, Player),
    "seek": Look(seek.SeekView, player_controls.SeekControls),
    "traffic": Look(traffic.TrafficView, player_controls.TrafficControls, Player),
    "crowd": Look(crowd.CrowdView, player_controls.CrowdControls, CrowdPlayer, CrowdFollower),
    "course": Look(course.CourseView, player_controls.CourseControls, follower=CourseFollower),
}


def look_of(scenario: type[Scenario]) -> Look:
    if issubclass(scenario, Own):
        return Look(own.OwnView, follower=OwnFollower)
    return LOOKS.get(scenario.settings_class.default("scenario"), Look())


def view_of(world: Scenario, camera: Camera | None = None) -> View:
    return look_of(type(world)).view(world, camera or Camera(world.size))
