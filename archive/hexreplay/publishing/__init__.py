"""What is made from a game for others to read."""
