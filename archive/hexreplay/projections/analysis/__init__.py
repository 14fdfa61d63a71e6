"""What is worked out from a whole game: histories, turning points and luck."""
