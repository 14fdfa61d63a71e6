"""Chinese Farm: the Modern Battles rules, with the Canal, the Engineer and the SAMs."""

from dataclasses import replace

from hexreplay_engine.mechanics import sequence_checks
from hexreplay_engine.referee.rule import with_rule_numbers
from hexreplay_engine.referee.rulebook import Rulebook
from hexreplay_engine.titles import modern_battles as system
from hexreplay_engine.titles.chinese_farm import checks, sams, victory
from hexreplay_engine.titles.chinese_farm.conventions import CONVENTIONS
from hexreplay_engine.titles.chinese_farm.game import ChineseFarmGame
from hexreplay_engine.titles.chinese_farm.machine import ChineseFarmMachine
from hexreplay_engine.titles.chinese_farm.special import EGYPTIAN
from hexreplay_engine.titles.modern_battles import (
    arrivals,
    factors,
    movement,
    results,
    retreats,
    support,
)

_STANDARD = with_rule_numbers(
    system.RULES,
    {
        movement.stays_in_an_enemy_zone: "11.11",
        movement.crosses_no_barrier: "11.12 11.13 11.21 11.22 11.24 11.25 11.26 18.16",
        movement.keeps_within_its_allowance: "11.0 11.14 11.23",
        retreats.falls_back_through_open_hexes: "11.13",
        arrivals.places_only_the_scenarios_units: "18.12 18.13 18.22 18.23",
        arrivals.sets_up_in_its_area: "18.32 18.33",
        arrivals.arrives_on_time: "11.27 12.21 12.22 18.14 18.15 18.25 18.35",
        support.air_is_available: "14.11 14.13 14.14 18.24 18.34",
        results.result_is_the_tables: "14.4 14.5",
        sequence_checks.phases_come_in_order: "18.17 18.27 18.37",
        sequence_checks.result_is_the_scenarios: (
            "17.4 exit.12 17.0 17.11 17.12 17.21 17.31 17.32 17.33 17.34 17.35 18.18 18.28 18.38"
        ),
    },
)

_TURNS_SUPPRESSED = {"S0": 0, "S1": 1, "S2": 2}
_CHANCE = replace(
    factors.CHANCE,
    rolled_by={"SAM roll": EGYPTIAN},
    worth=lambda fought, result, board: _TURNS_SUPPRESSED.get(
        result, factors.result_worth(fought, result, board)
    ),
    convention=f"{factors.CHANCE.convention} Suppressing a SAM counts 1 for each turn.",
)

RULEBOOK = Rulebook(
    vocabulary=replace(
        system.VOCABULARY,
        results=(*system.VOCABULARY.results, "S0", "S1", "S2"),
        unit_support=(*system.VOCABULARY.unit_support, "SAM"),
        rolls=("SAM roll",),
        combats=("suppress",),
    ),
    begin=ChineseFarmGame,
    rules=[*_STANDARD, *checks.rules, *sams.rules],
    recorded=system.RECORDED + "10.0 18.11 18.21 18.31 19.1 19.2",
    machine=lambda state, writer, dice: ChineseFarmMachine(state, writer, dice).play_game(),
    shown_by_moves=system.SHOWN_BY_MOVES,
    shown_by_attacks=system.SHOWN_BY_ATTACKS,
    renumbered={"entry": "15", "exit": "16"},
    levels=victory.levels,
    conventions=CONVENTIONS,
    chance=_CHANCE,
    strength=factors.strength,
)
