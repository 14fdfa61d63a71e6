"""What is worked out from stored games: the interpreted line, analysis, search and statistics."""
