"""What a number of games add up to: a player's, a scenario's, or two side by side."""
