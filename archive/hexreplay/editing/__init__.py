"""What people add to a stored game: notes, variations, corrections, details and settings."""
