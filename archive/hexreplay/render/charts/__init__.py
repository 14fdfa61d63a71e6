"""Charts: their data, and the two ways in which they are drawn."""
