"""Every rule of Crisis: Sinai 1973."""

from hexreplay_engine.rules.crisis.checks import (
    aftermath,
    air,
    arrivals,
    attacks,
    bombardment,
    canal,
    movement,
    organisation,
    politics,
    replacements,
    responses,
    sequence,
    support,
    upkeep,
)

_PARTS = (
    sequence,
    movement,
    canal,
    attacks,
    support,
    responses,
    aftermath,
    bombardment,
    organisation,
    replacements,
    arrivals,
    upkeep,
    air,
    politics,
)
RULES = [rule for part in _PARTS for rule in part.rules]
