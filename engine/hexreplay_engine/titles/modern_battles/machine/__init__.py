"""A player that is no general, but keeps the rules and makes a game look like a battle."""
