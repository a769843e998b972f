"""What the side panel can show of a run."""
