"""Boards, events, notation and rules. Pure Python: no web server and no database."""
