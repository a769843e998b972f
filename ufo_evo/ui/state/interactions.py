"""How the user takes part in each scenario. One with no entry can still be watched and followed."""

from typing import NamedTuple

from ufo_evo.scenarios.base import Scenario
from ufo_evo.scenarios.classic import Classic
from ufo_evo.scenarios.course import Course
from ufo_evo.scenarios.crowd import Crowd
from ufo_evo.scenarios.own.scenario import Own
from ufo_evo.scenarios.seek import Seek
from ufo_evo.scenarios.traffic import Traffic
from ufo_evo.ui.state.course_follower import CourseFollower
from ufo_evo.ui.state.crowd_follower import CrowdFollower
from ufo_evo.ui.state.follower import Follower
from ufo_evo.ui.state.own_follower import OwnFollower
from ufo_evo.ui.state.player import CrowdPlayer, Player
from ufo_evo.ui.state.player_controls import (
    CourseControls,
    CrowdControls,
    PlayerControls,
    SeekControls,
    TrafficControls,
)


class Interaction(NamedTuple):
    controls: type[PlayerControls] | None = None
    """For flying in a race."""
    player: type[Player] | None = None
    """For flying among the fleet of a run, with those controls."""
    follower: type[Follower] = Follower


INTERACTIONS: dict[type, Interaction] = {
    Classic: Interaction(PlayerControls, Player),
    Seek: Interaction(SeekControls),
    Course: Interaction(CourseControls, follower=CourseFollower),
    Traffic: Interaction(TrafficControls, Player),
    Crowd: Interaction(CrowdControls, CrowdPlayer, CrowdFollower),
    Own: Interaction(follower=OwnFollower),
}


def interaction_of(scenario: type[Scenario]) -> Interaction:
    return next((INTERACTIONS[kind] for kind in scenario.__mro__ if kind in INTERACTIONS), Interaction())
