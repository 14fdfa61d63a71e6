"""The facts of a game, with no rules: hexes, pieces, events, boards and lines of play."""
