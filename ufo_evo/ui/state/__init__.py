"""What the window shows, and the commands that change it. Nothing here draws or reads input."""
