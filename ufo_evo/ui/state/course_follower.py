"""Following one craft along a track. Its life may end long before its flight does."""

from ufo_evo.scenarios.course import Course
from ufo_evo.scenarios.course.tick import CRASHED, DEAD_END, FINISHED, IDLE, LATE, ROUTE
from ufo_evo.sim.fleet import Doubles
from ufo_evo.sim.walls import way_is_clear
from ufo_evo.ui.state.follower import Fact, Follower

ENDINGS = {
    CRASHED: "crashed",
    FINISHED: "finished",
    DEAD_END: "got as far as it could",
    IDLE: "stopped gaining ground",
    LATE: "ran out of time",
}


class CourseFollower(Follower):
    world: Course
    scene: Course

    @property
    def fate(self) -> str | None:
        fleet = self.scene.fleet
        return ENDINGS.get(fleet.state.item(0), "called back to the start" if fleet.fate.item(0) else None)

    @property
    def close_up(self) -> float:
        return 10 / self.world.settings.radius

    @property
    def field_radius(self) -> float:
        return 12 * self.world.settings.radius

    def facts(self) -> list[Fact]:
        return [
            Fact("State", self.fate or "driving", bool(self.fate)),
            Fact("Driven for", f"{self.ufo.age:,.1f} s"),
            Fact("Route gained", f"{self.scene.fleet.tally[ROUTE, 0]:.0%}"),
        ]

    def field_points(self) -> Doubles:
        """Returns only the points that no wall hides from the craft."""
        points, walls, here = super().field_points(), self.scene.track.walls, complex(*self.ufo.position)
        return points[[way_is_clear(walls, here, complex(*point), 0.0) for point in points.tolist()]]
