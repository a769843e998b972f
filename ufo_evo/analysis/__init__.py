"""What was learned: evaluate one brain, compare settings, report on a run."""
