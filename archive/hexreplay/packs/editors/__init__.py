"""The sheets and the map that owners fill in."""
