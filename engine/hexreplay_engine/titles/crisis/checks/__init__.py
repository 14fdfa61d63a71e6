"""Every rule of Crisis: Sinai 1973."""

from hexreplay_engine.titles.crisis.checks import (
    aftermath,
    air,
    arrivals,
    attacks,
    bombardment,
    canal,
    maintenance,
    movement,
    organisation,
    politics,
    replacements,
    responses,
    sequence,
    support,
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
    maintenance,
    air,
    politics,
)
RULES = [rule for part in _PARTS for rule in part.rules]
