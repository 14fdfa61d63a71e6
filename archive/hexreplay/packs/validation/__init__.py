"""Checks a pack's files before they are stored."""
