"""How children take the place of the dead: one at a time as each dies, or a whole generation at once."""
