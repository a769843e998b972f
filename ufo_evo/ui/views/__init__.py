"""How a world is drawn, on the screen and in a film. A scenario's own view is in its folder."""
