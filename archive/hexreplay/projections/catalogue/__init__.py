"""The read models: lists, search and sums over every game."""
