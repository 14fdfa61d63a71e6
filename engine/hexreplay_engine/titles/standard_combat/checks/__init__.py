"""The series' checks. Those that a title's own rulebook states are left for it to number."""

from hexreplay_engine.titles.standard_combat.checks import aftermath, attacks, movement

RULES = [*movement.rules, *attacks.rules, *aftermath.rules]
