"""Mend a brain's bad habits: find where it fails, replay those clips, and search near its weights."""
