"""How the user takes part in a scenario: following one UFO, and flying one."""
