"""Boards as SVG, and charts. Each drawing is a pure function of what it shows."""
