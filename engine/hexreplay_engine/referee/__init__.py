"""The referee: a game's state, the running of its rules, findings and the score."""
