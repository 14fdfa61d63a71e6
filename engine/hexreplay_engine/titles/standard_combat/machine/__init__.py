"""The parts of a machine player that serve any game of the series."""
