"""Retells the drags, dice and markers of a game that is bound to a title in that title's terms."""
