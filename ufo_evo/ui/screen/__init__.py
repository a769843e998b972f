"""Drawing and input. They know the state and its commands, and nothing of the main loop."""
