"""Everything that is kept on disk: brains, settings, checkpoints and logs. docs/files.md has the formats."""
