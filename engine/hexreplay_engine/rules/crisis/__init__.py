"""Crisis: Sinai 1973: the war on the Suez Canal, on the ground and in the air."""

from hexreplay_engine.data.charts import Chart as Chart
from hexreplay_engine.data.entries import Valid as Valid
from hexreplay_engine.data.scenarios import Force as Force
from hexreplay_engine.data.titles import Setting as Setting
from hexreplay_engine.data.titles import Title as Title
from hexreplay_engine.data.titles import unit_id as unit_id
from hexreplay_engine.hexes import Hex as Hex
from hexreplay_engine.hexes import Hexside as Hexside
from hexreplay_engine.hexes import hexside as hexside
from hexreplay_engine.hexes import numbers as numbers
from hexreplay_engine.pieces import Counter as Counter
from hexreplay_engine.pieces import OffMap as OffMap
from hexreplay_engine.pieces import Piece as Piece
from hexreplay_engine.pieces import PieceId as PieceId
from hexreplay_engine.problems import counted as counted
from hexreplay_engine.problems import listed as listed
from hexreplay_engine.provenance import Basis as Basis
from hexreplay_engine.provenance import Provenance as Provenance
from hexreplay_engine.provenance import doubtful as doubtful
from hexreplay_engine.provenance import weakest as weakest
from hexreplay_engine.rules import conduct as conduct
from hexreplay_engine.rules.chance import Chance, Dice
from hexreplay_engine.rules.combat import Combat as Combat
from hexreplay_engine.rules.combat import Reckoning as Reckoning
from hexreplay_engine.rules.crisis import (
    calendar,
    deeds,
    defences,
    display,
    replacements,
    terms,
    victory,
)
from hexreplay_engine.rules.crisis.checks import RULES, movement
from hexreplay_engine.rules.crisis.machine import Machine
from hexreplay_engine.rules.crisis.play import Crisis
from hexreplay_engine.rules.crisis.terms import EGYPTIAN, SIDES, Result
from hexreplay_engine.rules.findings import Fault as Fault
from hexreplay_engine.rules.findings import Gap as Gap
from hexreplay_engine.rules.findings import Mark as Mark
from hexreplay_engine.rules.ground import Ground as Ground
from hexreplay_engine.rules.ground import Outline as Outline
from hexreplay_engine.rules.hexsets import HexSet as HexSet
from hexreplay_engine.rules.hexsets import Ways as Ways
from hexreplay_engine.rules.hexsets import hex_sets as hex_sets
from hexreplay_engine.rules.paths import Reach as Reach
from hexreplay_engine.rules.paths import Steps as Steps
from hexreplay_engine.rules.paths import reach as reach
from hexreplay_engine.rules.play import Lifeline as Lifeline
from hexreplay_engine.rules.play import Sign as Sign
from hexreplay_engine.rules.rule import PhaseEnded as PhaseEnded
from hexreplay_engine.rules.rule import Reports as Reports
from hexreplay_engine.rules.rule import Rules as Rules
from hexreplay_engine.rules.rule import SetUpEnded as SetUpEnded
from hexreplay_engine.rules.rule import allows as allows
from hexreplay_engine.rules.rulebook import Rulebook
from hexreplay_engine.rules.score import Band as Band
from hexreplay_engine.rules.score import Levels as Levels
from hexreplay_engine.rules.score import Points as Points
from hexreplay_engine.rules.score import Standing as Standing
from hexreplay_engine.rules.vocabulary import OUTCOME as OUTCOME
from hexreplay_engine.rules.vocabulary import Vocabulary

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
    tables=(),
    results=(),
    result_pattern=terms.RESULT,
    factors=r"((\d\d?|\(\d\d?\))-\d\d?)?",
    unit_support=(terms.SUPPORT, terms.LEADER, terms.COMMAND),
    point_support=(terms.COVER,),
    leading_support=(),
    flags=(terms.HASTY,),
    markers=(terms.UNSUPPLIED, terms.UNCOMMANDED),
    moves=(terms.FERRY, terms.RESERVE, terms.SAIL),
    landings=(terms.LAND, terms.REBUILD),
    deeds={verb: deed.detail for verb, deed in deeds.DEEDS.items()},
    outcomes={verb: deed.outcome for verb, deed in deeds.DEEDS.items() if deed.outcome},
    phrases=deeds.PHRASES,
    secrets={f"{side} chits": side for side in SIDES},
    tracks=(
        terms.VP_TOTAL,
        *defences.NAMES,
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
    begin=Crisis,
    rules=RULES,
    # The components and their glossaries; what is only shown; and what the Play Book decides.
    recorded="1.2 2.1 2.2.1 2.2.3 2.2.4 2.2.6 2.2.7 2.2.8 3.5 19.1.4 20.1.2",
    machine=lambda play, pen, dice: Machine(play, pen, dice).play_game(),
    shown_by_moves=(movement.ends_within_the_stacking_limit,),
    combat="9.0",
    levels=victory.levels,
    chance=Chance(
        dice=Dice(2),
        other_dice={verb: Dice(deed.dice) for verb, deed in deeds.DEEDS.items() if deed.dice},
        row=lambda combat, roll: dict(combat.reckoning.row_of).get(roll, ""),
        worth=lambda _combat, result, _board: Result.read(result).worth,
        yardstick="a step counts 2 and a hex of retreat 1",
        convention="Each step that the defender loses counts 2 for the attacker, and each hex that "
        "it retreats 1. The attacker's own losses and retreat count as much against it. A rout or "
        "a breakthrough is counted for one unit. Only ground combats are weighed.",
    ),
    outline=display.outline,
)
