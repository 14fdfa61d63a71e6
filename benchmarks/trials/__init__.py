"""Trials of what a club relies on. Each prints its figures, and fails if something was lost."""
