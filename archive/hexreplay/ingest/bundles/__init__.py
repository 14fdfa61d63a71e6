"""Checks a bundle from another archive, and merges it into this one."""
