"""Turns files into steps: one importer for each source."""
