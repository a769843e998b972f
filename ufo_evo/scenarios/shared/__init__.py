"""What two or more scenarios share. No scenario imports another."""
