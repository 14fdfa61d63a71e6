"""The rules of each game system and title, and their machine players."""
