"""gym:ID: a Gymnasium task. docs/gymnasium.md describes it."""
