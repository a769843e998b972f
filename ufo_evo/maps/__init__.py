"""Maps: grids of wall, floor and stations, and the routes across them."""
