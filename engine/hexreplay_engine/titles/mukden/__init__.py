"""Mukden: the Modern Battles rules, with guerrillas, supply, paratroops and nuclear weapons."""

from dataclasses import replace

from hexreplay_engine.mechanics import combat_checks, sequence_checks
from hexreplay_engine.referee.rule import with_rule_numbers
from hexreplay_engine.referee.rulebook import Rulebook
from hexreplay_engine.titles import modern_battles as system
from hexreplay_engine.titles.modern_battles import (
    arrivals,
    factors,
    movement,
    results,
    sequence,
    support,
)
from hexreplay_engine.titles.mukden import (
    bridges,
    guerrillas,
    nuclear,
    paratroops,
    specialists,
    victory,
)
from hexreplay_engine.titles.mukden.conventions import CONVENTIONS
from hexreplay_engine.titles.mukden.game import MukdenGame
from hexreplay_engine.titles.mukden.machine import MukdenMachine
from hexreplay_engine.titles.mukden.special import SOVIET

_STANDARD = with_rule_numbers(
    system.RULES,
    {
        movement.keeps_within_its_allowance: (
            "11.0 14.11 14.22 16.11 16.21 16.22 16.23 16.31 16.32 16.33"
        ),
        movement.ends_unstacked: "18.12",
        movement.stays_in_an_enemy_zone: "18.13",
        combat_checks.retreats_only_when_told: "14.21 18.2",
        sequence.attacks_in_its_own_phase: "21.16 21.26",
        arrivals.sets_up_in_its_area: "21.13 21.22 21.23 21.32 21.33",
        arrivals.places_only_the_scenarios_units: "21.35",
        arrivals.arrives_on_time: "21.14 21.15 21.25",
        arrivals.arrives_in_its_place: "21.12",
        support.air_is_available: "21.24 21.34",
        results.result_is_the_tables: "15.0 14.23 16.12 16.24 16.25 16.34 16.35 19.1 20.1",
        sequence_checks.phases_come_in_order: "21.17 21.27 21.37",
        sequence_checks.result_is_the_scenarios: "21.18 20.47 21.28 21.38",
    },
)

RULEBOOK = Rulebook(
    vocabulary=replace(
        system.VOCABULARY,
        rolls=("scatter",),
        combats=("blast",),
        markers=("guerrilla",),
        ground_markers=("demolish",),
        landings=("drop",),
        actions=dict.fromkeys(("plot", "detonate"), ("5kt", "20kt", "50kt", "100kt", "200kt")),
        secrets={"plot": SOVIET},
    ),
    begin=MukdenGame,
    rules=[
        *_STANDARD,
        *guerrillas.rules,
        *bridges.rules,
        *paratroops.rules,
        *specialists.rules,
        *nuclear.rules,
    ],
    # 15.0 lifts 7.62: each attack chooses its own table.
    recorded=system.RECORDED + "7.62 10.0 20.46 21.11 21.21 21.31 22.0",
    machine=lambda state, writer, dice: MukdenMachine(state, writer, dice).play_game(),
    shown_by_moves=system.SHOWN_BY_MOVES,
    shown_by_attacks=system.SHOWN_BY_ATTACKS,
    renumbered={"entry": "12", "exit": "13"},
    levels=victory.levels,
    conventions=CONVENTIONS,
    chance=factors.CHANCE,
    strength=factors.strength,
)
