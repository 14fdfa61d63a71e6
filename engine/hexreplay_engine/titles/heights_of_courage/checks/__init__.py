"""The rules of Heights of Courage: the series', then a module for each part of its own."""

from hexreplay_engine.referee.rule import with_rule_numbers
from hexreplay_engine.titles.heights_of_courage.checks import (
    arrivals,
    combat,
    movement,
    replacements,
    sequence,
    supply,
    transport,
)
from hexreplay_engine.titles.standard_combat import checks as series

_SERIES = with_rule_numbers(
    series.RULES,
    {
        series.movement.keeps_to_its_allowance: "1.2a 1.3f 2.2c",
        series.attacks.odds_are_as_stated: "1.3a 1.3e",
        series.attacks.result_is_the_tables: "1.5c",
    },
)

RULES = [
    *sequence.rules,
    *arrivals.rules,
    *_SERIES,
    *movement.rules,
    *transport.rules,
    *combat.rules,
    *supply.rules,
    *replacements.rules,
]
