"""The window: the only package that imports pygame. Nothing that it draws changes a run.

`app` is the main loop. `state` has what is shown, and the commands that change it. `modes` has the drawing
and the input for each thing that the window can be doing, such as watching a run or playing against it.
"""

import os

from ufo_evo.errors import InputError

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
os.environ.setdefault("SDL_VIDEO_X11_WMCLASS", "ufo_evo")  # Otherwise task bars show __main__.py.
os.environ.setdefault("SDL_WINDOWS_DPI_AWARENESS", "permonitorv2")  # Otherwise Windows blurs the window.
import pygame

if not getattr(pygame, "IS_CE", False):
    raise InputError(
        "pygame: it has overwritten pygame-ce, which the window needs; "
        "run `pip uninstall -y pygame pygame-ce`, then `pip install pygame-ce`"
    )
