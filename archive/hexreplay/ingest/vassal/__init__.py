"""Sorts VASSAL logs into games, and joins each game's logs into its main line."""
