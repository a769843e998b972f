"""What is seen and heard of Play: the round, its score and its announcements."""

import pygame
from pygame import Rect

from ufo_evo.ui.gui import Gui
from ufo_evo.ui.looks import view_of
from ufo_evo.ui.screen.banner import draw_banner
from ufo_evo.ui.screen.sounds import load_sounds
from ufo_evo.ui.state.game import Game
from ufo_evo.ui.state.shown import State
from ufo_evo.ui.theme import DIM, EDGE, MINT, ORANGE, SKY, TEXT, WELL, YELLOW
from ufo_evo.ui.views.base import View

LEAST_RADIUS = 5  # px on the screen; a large map is zoomed in to this
HURRY_SECONDS = 5


class GameScreen:
    view: View

    def __init__(self, state: State, mode: Game) -> None:
        self.state, self.mode, self._sounds = state, mode, load_sounds()
        pygame.joystick.init()
        self._show_round()

    def _show_round(self) -> None:
        game = self.mode
        self.view = view_of(game.world, game.camera)
        game.round.on_deaths = self.view.note_deaths

    def draw(self, gui: Gui, arena: Rect, now: float) -> None:
        game = self.mode
        if self.view.world is not game.world:
            self._show_round()
        head = arena.move_to(height=gui.px(44))
        arena, seat = (
            arena.move_to(top=head.bottom, height=arena.height - head.height),
            game.round.controls.seat,
        )
        camera, place = game.camera, game.world.fleet.position[:, seat]
        camera.viewport = arena
        camera.zoom *= max(LEAST_RADIUS / (self.view.radius * camera.scale), 1)
        camera.look_at(place)
        self.view.lag = 0 if game.countdown or game.is_over else game.pacer.lag(game.tick_rate)
        self.view.draw(gui, arena, now, guest=seat)
        _draw_head(gui, head, game)
        x, y = camera.to_screen(place).tolist()
        if game.countdown:
            gui.surface.set_clip(arena)
            for shift in (0, 0.5):  # rings that close in on the player's craft
                pygame.draw.aacircle(gui.surface, TEXT, (x, y), gui.px(20 + 70 * (-(now + shift) % 1)), 2)
            gui.surface.set_clip(None)
        if lines := _announcement(game):
            half = arena.move_to(height=arena.height // 2)
            draw_banner(gui, half.move_to(top=arena.centery) if y < arena.centery else half, *lines)
        self._play_sounds()

    def _play_sounds(self) -> None:
        for name in self.mode.sounds:
            if self._sounds and not self.state.is_muted:
                self._sounds[name].play()
        self.mode.sounds.clear()


def _draw_head(gui: Gui, head: Rect, game: Game) -> None:
    """The task, the score so far with a bar, and the time left."""
    gui.surface.fill(WELL, head)
    attempt, row = game.round, head.inflate(-gui.px(28), 0).move(0, -gui.px(2))
    left = max(attempt.seconds - attempt.elapsed, 0)
    colour = MINT if attempt.progress >= 1 else TEXT
    gui.text(attempt.task, 16, YELLOW, True, row.width // 3, midleft=row.midleft)
    gui.text(attempt.score_text(attempt.score), 20, colour, True, row.width // 3, center=row.center)
    gui.text(f"{left:.1f} s left", 16, ORANGE if left < HURRY_SECONDS else DIM, midright=row.midright)
    bar = head.move_to(top=head.bottom - gui.px(4), height=gui.px(4))
    gui.surface.fill(EDGE, bar)
    done = min(max(attempt.progress, 0), 1)
    gui.surface.fill(MINT if done == 1 else SKY, bar.move_to(width=bar.width * done))


def _announcement(game: Game) -> list[str]:
    """A title, and the lines below it."""
    attempt = game.round
    if game.pacer.paused:
        return ["Paused", "Space goes on"]
    if game.countdown:
        role = f"You are the white {game.role or 'craft'}"
        return [str(game.countdown), f"{role}. {attempt.task}", attempt.controls.how.capitalize()]
    if game.is_abandoned:
        return ["You lose", f"You did not steer: {attempt.controls.how}", "Enter: try again"]
    if not game.is_over:
        return ["Crashed", "Again, from the start"] if game.has_just_crashed else []
    score, best = attempt.score_text(attempt.score), game.best_at(game.level)
    if game.is_new_best:
        score += ": your best yet"
    elif best is not None and best != attempt.score:
        score += f". Your best is {attempt.score_text(best)}"
    if not game.is_won:
        return ["You lose", score, "Enter: try again"]
    return ["You win!", score, "That was the last level" if game.is_last_level else "Enter: the next level"]
