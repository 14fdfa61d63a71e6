"""What several titles share: path searches, sets of hexes, and common checks."""
