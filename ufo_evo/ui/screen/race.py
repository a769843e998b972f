"""What the arena shows of a race: the teams in their colours, the countdown and the result."""

from pygame import Rect

from ufo_evo.ui.gui import Gui
from ufo_evo.ui.looks import view_of
from ufo_evo.ui.screen.banner import draw_banner
from ufo_evo.ui.state.race import YOU, Race
from ufo_evo.ui.theme import TEAM_COLOURS, TEXT, Colour
from ufo_evo.ui.views.base import View


def colour_of(race: Race, team: int) -> Colour:
    return TEXT if race.names[team] == YOU else TEAM_COLOURS[team]


class RaceScreen:
    def __init__(self, mode: Race) -> None:
        self.mode, self.view = mode, self._new_view(mode)

    @staticmethod
    def _new_view(race: Race) -> View:
        view = view_of(race.world, race.camera)
        view.paint = [colour_of(race, team) for team in race.heat.team_of.tolist()]
        race.on_deaths = view.note_deaths
        return view

    def draw(self, gui: Gui, arena: Rect, now: float) -> None:
        race = self.mode
        if self.view.world is not race.world:
            self.view = self._new_view(race)
        if race.player_controls:
            race.camera.look_at(race.world.fleet.position[:, race.player_controls.seat])
        self.view.draw(gui, arena, now, guest=race.player_controls.seat if race.player_controls else None)
        if race.countdown:
            draw_banner(gui, arena.move_to(height=gui.px(140)), str(race.countdown))
        elif race.is_over:
            draw_banner(gui, arena.move_to(height=gui.px(140)), *_result(race))


def _result(race: Race) -> tuple[str, str]:
    standings = race.standings()
    winners = [one.name for one in standings if one.merits == standings[0].merits]
    title = "A tie" if winners[1:] else "You win" if winners == [YOU] else f"{winners[0]} wins"
    if not race.has_player:
        return title, "One round can be luck. R races again"
    score = race.players_score
    best = "your best yet" if race.best is None or score >= race.best else f"your best is {race.best:,.1f}"
    return title, f"You scored {score:,.1f}: {best}. R races again"
