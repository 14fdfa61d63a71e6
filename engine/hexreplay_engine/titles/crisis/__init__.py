"""Crisis: Sinai 1973: the war on the Suez Canal, on the ground and in the air."""

from hexreplay_engine.referee.chance import Chance, Dice
from hexreplay_engine.referee.rulebook import Rulebook
from hexreplay_engine.referee.vocabulary import Vocabulary
from hexreplay_engine.titles.crisis import (
    action_specs,
    air_defences,
    calendar,
    display,
    replacements,
    terms,
    victory,
)
from hexreplay_engine.titles.crisis.checks import RULES, aftermath, attacks, movement
from hexreplay_engine.titles.crisis.conventions import CONVENTIONS
from hexreplay_engine.titles.crisis.game import CrisisGame
from hexreplay_engine.titles.crisis.machine import play_game
from hexreplay_engine.titles.crisis.terms import EGYPTIAN, SIDES, CrisisCombatResult

_VOCABULARY = Vocabulary(
    phases=terms.PLAYER_TURN,
    opening_phases=(terms.POLITICAL, terms.MAINTENANCE, terms.INITIATIVE, terms.ADVANCEMENT),
    sequence=tuple(calendar.ORDER[EGYPTIAN]),
    shared_phase="Step",
    phase_words={
        "Ground Combat": terms.COMBAT,
        "Withheld": terms.WITHHELD,
        "Exploitation Movement": terms.EXPLOITATION,
        "Turn Advancement": terms.ADVANCEMENT,
    },
    result_pattern=terms.RESULT,
    factors=r"((\d\d?|\(\d\d?\))-\d\d?)?",
    unit_support=(terms.SUPPORT, terms.LEADER, terms.COMMAND),
    point_support=(terms.COVER,),
    flags=(terms.HASTY,),
    markers=(terms.UNSUPPLIED, terms.UNCOMMANDED),
    moves=(terms.FERRY, terms.RESERVE, terms.SAIL),
    landings=(terms.LAND, terms.REBUILD),
    title_actions={verb: spec.detail for verb, spec in action_specs.ACTIONS.items()},
    outcomes={verb: spec.outcome for verb, spec in action_specs.ACTIONS.items() if spec.outcome},
    phrases=action_specs.PHRASES,
    secrets={f"{side} chits": side for side in SIDES},
    tracks=(
        terms.VP_TOTAL,
        *air_defences.NAMES,
        *replacements.GROUND,
        terms.SAM_REPLACEMENTS,
        *terms.AIRCRAFT,
        "bridge",
        "release value",
        "Golan modifier",
    ),
    boxes=(
        terms.READY_1,
        terms.READY_2,
        terms.FLOWN,
        terms.GOLAN,
        terms.AIR_TRANSPORT,
        terms.GHQ_RESERVE,
        terms.BREAKDOWN,
        terms.BRIDGES,
        terms.SET_ASIDE,
    ),
    covered_stacks=True,
    stacks_arrive=True,
)

RULEBOOK = Rulebook(
    vocabulary=_VOCABULARY,
    begin=CrisisGame,
    rules=RULES,
    # The components and their glossaries; what is only shown; and what the Play Book decides.
    recorded="1.2 2.1 2.2.1 2.2.3 2.2.4 2.2.6 2.2.7 2.2.8 3.5 19.1.4 20.1.2",
    machine=play_game,
    shown_by_moves=(movement.ends_within_the_stacking_limit,),
    shown_by_attacks=(
        *(rule for rule in attacks.rules if rule.check is not attacks.every_contact_is_fought),
        *aftermath.rules,
    ),
    combat="9.0",
    levels=victory.levels,
    conventions=CONVENTIONS,
    chance=Chance(
        dice=Dice(2),
        other_dice={
            verb: Dice(spec.dice) for verb, spec in action_specs.ACTIONS.items() if spec.dice
        },
        row=lambda combat, roll: dict(combat.computed_odds.row_of).get(roll, ""),
        worth=lambda _combat, result, _board: CrisisCombatResult.read(result).worth,
        yardstick="a step counts 2 and a hex of retreat 1",
        convention="Each step that the defender loses counts 2 for the attacker, and each hex that "
        "it retreats 1. The attacker's own losses and retreat count as much against it. A rout or "
        "a breakthrough is counted for one unit. Only ground combats are weighed.",
    ),
    outline=display.outline,
)
