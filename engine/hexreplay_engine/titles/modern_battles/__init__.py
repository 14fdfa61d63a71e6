"""The standard rules of the Modern Battles system, shared by Chinese Farm and Mukden.

The two books number their reinforcement and exit rules differently, so those rules are written
here as ``entry.13`` and ``exit.11``, and each title's rulebook gives the sections their numbers.
"""

from hexreplay_engine.referee.vocabulary import Vocabulary
from hexreplay_engine.titles.modern_battles import (
    advances,
    arrivals,
    attacks,
    movement,
    results,
    retreats,
    sequence,
    support,
)

RULES = [
    *sequence.rules,
    *movement.rules,
    *arrivals.rules,
    *attacks.rules,
    *support.rules,
    *results.rules,
    *retreats.rules,
    *advances.rules,
]

SHOWN_BY_MOVES = (
    movement.keeps_out_of_enemy_hexes,
    movement.stays_in_an_enemy_zone,
    movement.stops_in_an_enemy_zone,
    movement.crosses_no_barrier,
    movement.keeps_within_its_allowance,
    movement.ends_unstacked,
)

# That no attack was found does not show that none was made.
SHOWN_BY_ATTACKS = (
    *(rule for rule in attacks.rules if rule.check is not attacks.contact_means_combat),
    *support.rules,
    *results.rules,
    *retreats.rules,
    *advances.rules,
)

# Introductions, components, definitions, examples, and leave to do what nothing forbids.
RECORDED = """
    1.0 2.1 2.2 2.31 2.32 2.4 2.5 5.16 5.32 5.33 6.12 6.21 6.22 6.23 7.51 7.61 7.92 7.93
    8.61 9.13 entry.14 entry.23 entry.25 exit.12
"""

VOCABULARY = Vocabulary(
    phases=("Movement", "Combat"),
    opening_phases=("Special Weapons",),
    tables=("Active", "Mobile"),
    results=("D1", "D2", "D3", "D4", "De", "A1", "Ae", "Ax", "Br", "Ex"),
    factors=r"\d+-\d+-\d+(/\d+-\d+)?|\d+-\d+/\d+-\d+",
    unit_support=("barrage", "FPF"),
    point_support=("air", "FPF air"),
    shared_phase="Interphase",
    leading_support=("barrage", "air"),
)
