"""crowd: agents travel to their goals among walls and each other. Start reading at tick.py."""
