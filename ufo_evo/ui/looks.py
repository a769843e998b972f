"""One record for each scenario in the window. One with no record is shown as plain saucers."""

from typing import NamedTuple

from ufo_evo.scenarios.base import Scenario
from ufo_evo.scenarios.gym import Gym
from ufo_evo.scenarios.own.scenario import Own
from ufo_evo.ui.camera import Camera
from ufo_evo.ui.interactions import player
from ufo_evo.ui.interactions.crowd_follower import CrowdFollower
from ufo_evo.ui.interactions.follower import CourseFollower, Follower, GymFollower, OwnFollower
from ufo_evo.ui.views import classic, course, crowd, gym, own, seek, traffic
from ufo_evo.ui.views.base import View


class Look(NamedTuple):
    view: type[View] = View
    controls: type[player.PlayerControls] | None = None
    """For flying in a race."""
    guest: type[player.Player] | None = None
    """For flying among the fleet of a run, with those controls."""
    follower: type[Follower] = Follower


LOOKS = {
    "classic": Look(classic.ClassicView, player.PlayerControls, player.Player),
    "seek": Look(seek.SeekView, player.SeekControls),
    "traffic": Look(traffic.TrafficView, player.TrafficControls, player.Player),
    "crowd": Look(crowd.CrowdView, player.CrowdControls, player.CrowdPlayer, CrowdFollower),
    "course": Look(course.CourseView, player.CourseControls, follower=CourseFollower),
}


def look_of(scenario: type[Scenario]) -> Look:
    if issubclass(scenario, Gym):
        return Look(gym.GymView, follower=GymFollower)
    if issubclass(scenario, Own):
        controls = player.OwnControls if scenario.rules.declared.has_player else None
        return Look(own.OwnView, controls, follower=OwnFollower)
    return LOOKS.get(scenario.settings_class.default("scenario"), Look())


def view_of(world: Scenario, camera: Camera | None = None) -> View:
    return look_of(type(world)).view(world, camera or Camera(world.size))
