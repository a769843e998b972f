"""The fleet's arrays, and the compiled parts that scenarios share."""
