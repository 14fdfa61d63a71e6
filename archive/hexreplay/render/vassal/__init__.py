"""Draws a VASSAL game with its module's art."""
