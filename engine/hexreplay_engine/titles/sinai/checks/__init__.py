"""Sinai's rules, a module for each part of the rulebook."""

from hexreplay_engine.titles.sinai.checks import (
    air,
    arrivals,
    attacks,
    command,
    garrisons,
    jordan,
    movement,
    results,
    retreats,
    sequence,
    set_up,
    transport,
)

RULES = [
    *sequence.rules,
    *set_up.rules,
    *arrivals.rules,
    *movement.rules,
    *transport.rules,
    *command.rules,
    *garrisons.rules,
    *jordan.rules,
    *attacks.rules,
    *results.rules,
    *retreats.rules,
    *air.rules,
]
