"""Play: a round against one level of the run, with its score, its announcements and its sounds."""

from functools import partial

import pygame
from pygame import Rect
from pygame._sdl2 import controller

from ufo_evo.registry import FOR_PLAY
from ufo_evo.runs.live import LiveRun
from ufo_evo.store.records import read_bests
from ufo_evo.ui.figures import cut_short
from ufo_evo.ui.gui import Column, Gui
from ufo_evo.ui.modes.base import Action, Input, Stack, WorldMode
from ufo_evo.ui.modes.levels import EvolvingLevels, maturity
from ufo_evo.ui.sounds import load_sounds
from ufo_evo.ui.state import commands
from ufo_evo.ui.state.game import Game
from ufo_evo.ui.theme import DIM, MINT, ORANGE, SKY, TEXT, WELL, YELLOW
from ufo_evo.ui.views.view import view_class, view_of

LEAST_RADIUS = 5  # px on the screen; a large map is zoomed in to this
HURRY_SECONDS = 5
# The keys that a gamepad's buttons stand for, and the directions of its pad.
PAD_KEYS = {
    pygame.CONTROLLER_BUTTON_A: "Enter",
    pygame.CONTROLLER_BUTTON_B: "R",
    pygame.CONTROLLER_BUTTON_X: "X",
}
PAD_ARROWS = {
    pygame.CONTROLLER_BUTTON_DPAD_LEFT: (-1, 0), pygame.CONTROLLER_BUTTON_DPAD_RIGHT: (1, 0),
    pygame.CONTROLLER_BUTTON_DPAD_UP: (0, -1), pygame.CONTROLLER_BUTTON_DPAD_DOWN: (0, 1),
}  # fmt: skip
PAD_AXES = (pygame.CONTROLLER_AXIS_LEFTX, pygame.CONTROLLER_AXIS_LEFTY)
FULL_TILT, DEAD_ZONE = 32767, 0.2  # A stick at rest is seldom at 0.


def enter(stack: Stack, levels_from: LiveRun | None = None) -> str:
    """Starts at the first level not yet won. If this scenario has no game, it switches to one that has."""
    state = stack.state
    has_game = view_class(state.run.scenario).has_game(state.run.scenario)
    notice = "" if has_game else commands.switch(state, FOR_PLAY)
    kind, loaded = view_class(state.run.scenario).round, state.session.again().brains
    run = levels_from or max(state.run, state.older_copy or state.run, key=lambda one: one.ticks)
    if not kind or not (game := Game(run, kind, state.levels_won, loaded)).levels:
        return "To play, let all the species evolve: start without --species"
    if not levels_from and not loaded and not state.session.search and maturity(run) < 1:
        stack.open(EvolvingLevels(stack))
        return notice
    stack.open(Play(stack, game))
    game.bests = read_bests()
    return notice


class Play(WorldMode):
    def __init__(self, stack: Stack, game: Game) -> None:
        super().__init__(stack)
        self.game, self._sounds = game, load_sounds()
        controller.init()  # This can be slow, so it is done only for a game.
        self._open_pads()
        self.begin(next(iter(game.levels)))

    def _open_pads(self) -> None:
        """A pad sends events only while it is kept."""
        indices = filter(controller.is_controller, range(controller.get_count()))
        self._pads = [controller.Controller(index) for index in indices]

    def begin(self, role: str, number: int | None = None) -> None:
        self.state.dismiss_notice()
        self.closed()
        self.game.begin(role, number)
        attempt, self.pacer.paused = self.game.round, False
        self.view, self.controls = view_of(attempt.world), attempt.controls
        self.view.player, attempt.on_deaths = attempt.controls.slot, self.view.note_deaths

    def closed(self) -> None:
        if self.controls:
            self.state.do(partial(self.game.keep_record, is_leaving=True))

    def advance(self, ticks: int) -> None:
        was_won = self.game.is_won
        self.game.advance(ticks)
        if self.game.is_won and not was_won and not self.game.is_over:
            self.state.notify("You win! Play on for a better score, or press Enter to go on")
        self.state.do(self.game.keep_record)

    def handle(self, given: Input) -> str | None:
        """A gamepad steers with its left stick or its pad."""
        event, controls = given.value, self.game.round.controls
        if given.kind != "pad":
            return super().handle(given)
        if event.type == pygame.CONTROLLERDEVICEADDED:
            self._open_pads()
        elif event.type == pygame.CONTROLLERAXISMOTION:
            if event.axis in PAD_AXES:
                tilt = event.value / FULL_TILT
                controls.tilt(PAD_AXES.index(event.axis), tilt if abs(tilt) > DEAD_ZONE else 0)
        elif event.button in PAD_ARROWS:
            controls.push(PAD_ARROWS[event.button], event.type == pygame.CONTROLLERBUTTONDOWN)
        elif event.button in PAD_KEYS and event.type == pygame.CONTROLLERBUTTONDOWN:
            return self.stack.press(PAD_KEYS[event.button])
        return None

    def actions(self) -> dict[str, Action]:
        game, roles = self.game, [*self.game.levels]
        easier, again, harder = (partial(self.begin, game.role, game.number + step) for step in (-1, 0, 1))
        go_on = harder if game.is_won else again if game.is_over else lambda: None
        onward = "Go on" if game.is_won else "Try again"
        swap = partial(self.begin, roles[roles.index(game.role) - 1])
        common = {key: action for key, action in super().actions().items() if key not in ("-", "+", ".", "Z")}
        return common | {
            "Enter": Action(onward, "The next level, if this one is won", go_on, game.is_won or game.is_over),
            "R": Action("Again", "This level again, from a new start", again),
            "-": Action("Easier", "The level before", easier),
            "+": Action("Harder", "The next level", harder),
            "X": Action("Swap sides", "Play as the other species", swap, len(roles) > 1),
            "M": Action("Mute", "Sound off or on", self._toggle_sound, is_lit=self.state.is_muted),
        }

    def _toggle_sound(self) -> str:
        self.state.is_muted = not self.state.is_muted
        return "Sound off" if self.state.is_muted else "Sound on"

    def draw_arena(self, gui: Gui, arena: Rect, now: float) -> None:
        game, view, camera, head = self.game, self.view, self.view.camera, arena.move_to(height=gui.px(44))
        camera.viewport = arena = arena.move_to(top=head.bottom, height=arena.height - head.height)
        camera.zoom *= max(LEAST_RADIUS / (view.radius * camera.scale), 1)
        camera.look_at(place := view.world.fleet.position[:, game.round.controls.slot])
        view.lag = 0 if game.countdown or game.is_over else self.pacer.lag(game.tick_rate)
        view.draw(gui, arena, now)
        _draw_head(gui, head, game)
        with view.pen(gui) as pen:
            for shift in (0, 0.5) if game.countdown else ():  # Rings close in on the player's craft.
                pen.ring(place, gui.px(20 + 70 * (-(now + shift) % 1)) / camera.scale, TEXT)
        if lines := _announcement(game, self.pacer.paused):
            half, is_above = (
                arena.move_to(height=arena.height // 2),
                camera.to_screen(place)[1] < arena.centery,
            )
            gui.banner(half.move_to(top=arena.centery) if is_above else half, *lines)
        for name in game.sounds if self._sounds and not self.state.is_muted else ():
            self._sounds[name].play()
        game.sounds.clear()

    def draw_panel(self, column: Column) -> None:
        game = self.game
        gui, levels = column.gui, game.levels[game.role]
        gui.text(f"Level {game.number + 1} of {len(levels)}", 20, TEXT, True, midleft=column.take(44).midleft)
        if len(game.levels) > 1:
            column.choice("role", [*game.levels], game.role, self.begin, "Play as")
        column.heading(f"Against the {' and '.join(filter(None, game.level.brains)) or 'brain'} of")
        for number, level in enumerate(levels):
            row = column.take(32).inflate(0, -gui.px(4))
            gui.button(f"level {number + 1}", row, "", partial(self.begin, game.role, number))
            if level is game.level:
                gui.box(row, WELL, SKY)
            row = row.inflate(-gui.px(18), 0)
            is_won = game.has_won(game.role, level)
            gui.text(
                "✓" if is_won else str(number + 1), 13, MINT if is_won else DIM, True, midleft=row.midleft
            )
            gui.text(
                cut_short(level.name, 44),
                13,
                room=row.width - gui.px(22),
                midleft=(row.left + gui.px(22), row.centery),
            )
        column.take(6)
        best = game.best_at(game.level)
        column.row("Your best, to beat", "none yet" if best is None else game.round.score_text(best))
        column.heading("How to play")
        column.paragraph(f"{game.round.controls.how.capitalize()}. A gamepad works too.", TEXT)
        column.paragraph("The levels come from one evolution. Watch what its UFOs do differently in each.")


def _draw_head(gui: Gui, head: Rect, game: Game) -> None:
    """The task, the score so far with a bar, and the time left."""
    gui.surface.fill(WELL, head)
    attempt, row = game.round, head.inflate(-gui.px(28), 0).move(0, -gui.px(2))
    left = max(attempt.seconds - attempt.elapsed, 0)
    colour = MINT if attempt.progress >= 1 else TEXT
    gui.text(attempt.task, 16, YELLOW, True, row.width // 3, midleft=row.midleft)
    gui.text(attempt.score_text(attempt.score), 20, colour, True, row.width // 3, center=row.center)
    gui.text(f"{left:.1f} s left", 16, ORANGE if left < HURRY_SECONDS else DIM, midright=row.midright)
    gui.bar(
        head.move_to(top=head.bottom - gui.px(4), height=gui.px(4)),
        attempt.progress,
        colour if colour == MINT else SKY,
    )


def _announcement(game: Game, is_paused: bool) -> list[str]:
    """A title, and the lines below it."""
    attempt = game.round
    if is_paused:
        return ["Paused", "Space goes on"]
    if game.countdown:
        role = f"You are the white {game.role or 'craft'}"
        rival = [f"Against {cut_short(game.level.name, 60)}"] * game.level.is_challenge
        return [str(game.countdown), *rival, f"{role}. {attempt.task}", attempt.controls.how.capitalize()]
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
