"""Heron River: a small game of our own, from which the sample VASSAL module and logs are made."""
