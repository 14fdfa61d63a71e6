"""What can be read off a line of play: its story, its units' lives, its score."""
