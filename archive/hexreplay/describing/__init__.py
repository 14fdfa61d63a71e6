"""What a game is called, when it was played, and who won."""
