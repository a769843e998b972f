"""How each scenario is drawn, on the screen and in a film."""
