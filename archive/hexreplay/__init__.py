"""A replay and archive service for hex-and-counter wargames."""
