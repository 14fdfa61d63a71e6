"""Sides, turns, attacks, losses and points, worked out from drags, dice and chat."""
