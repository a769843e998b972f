"""One record for each scenario in the window. One with no record is shown as plain saucers."""

from typing import NamedTuple

from ufo_evo.scenarios.base import Scenario
from ufo_evo.scenarios.gym import Gym
from ufo_evo.scenarios.own.scenario import Own
from ufo_evo.ui.camera import Camera
from ufo_evo.ui.interactions import player
from ufo_evo.ui.interactions.crowd_follower import CrowdFollower
from ufo_evo.ui.interactions.follower import CourseFollower, Follower, GymFollower, OwnFollower
from ufo_evo.ui.interactions.rounds import CourseRound, OwnRound, Round
from ufo_evo.ui.views import classic, course, crowd, gym, own, seek, traffic
from ufo_evo.ui.views.base import View


class Look(NamedTuple):
    view: type[View] = View
    controls: type[player.PlayerControls] | None = None
    """For flying among the fleet of a run, as `guest`."""
    guest: type[player.Player] = player.Player
    player_races: bool = False
    """True if the player can enter a race too. It is not, where to do nothing could win."""
    round: type[Round] | None = None
    """For Play."""
    follower: type[Follower] = Follower
    space_breeds: bool = False


LOOKS = {
    "classic": Look(classic.ClassicView, player.PlayerControls),
    "hunt": Look(own.HuntView, round=OwnRound, follower=OwnFollower),
    "seek": Look(seek.SeekView, space_breeds=True),
    "traffic": Look(traffic.TrafficView, player.TrafficControls, player_races=True),
    "crowd": Look(crowd.CrowdView, player.CrowdControls, player.CrowdPlayer, True, follower=CrowdFollower),
    "course": Look(course.CourseView, round=CourseRound, follower=CourseFollower),
}


def look_of(scenario: type[Scenario]) -> Look:
    if look := LOOKS.get(scenario.settings_class.default("scenario")):
        return look
    if issubclass(scenario, Gym):
        return Look(gym.GymView, follower=GymFollower)
    if issubclass(scenario, Own):
        return Look(
            own.OwnView, round=OwnRound if scenario.rules.declared.has_player else None, follower=OwnFollower
        )
    return Look()


def view_of(world: Scenario, camera: Camera | None = None) -> View:
    return look_of(type(world)).view(world, camera or Camera(world.size))
