"""Reads files, mail and tables into an archive."""
