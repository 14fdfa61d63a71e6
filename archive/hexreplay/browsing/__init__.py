"""Finding games, and what a number of them add up to."""
