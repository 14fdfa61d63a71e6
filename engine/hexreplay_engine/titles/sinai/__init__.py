"""Sinai: the wars of 1956, 1967 and 1973, and one of the mid-1970s."""

from hexreplay_engine.model.board import Board
from hexreplay_engine.referee.chance import Chance
from hexreplay_engine.referee.combat import Combat
from hexreplay_engine.referee.rulebook import Rulebook
from hexreplay_engine.referee.vocabulary import Vocabulary
from hexreplay_engine.titles.sinai import special, victory
from hexreplay_engine.titles.sinai.aftermath import retreat_length
from hexreplay_engine.titles.sinai.checks import RULES, attacks, movement, results, retreats
from hexreplay_engine.titles.sinai.conventions import CONVENTIONS
from hexreplay_engine.titles.sinai.game import SinaiGame
from hexreplay_engine.titles.sinai.machine import play_game
from hexreplay_engine.titles.sinai.outline import outline
from hexreplay_engine.titles.sinai.units import profile

# Introductions, components, definitions, and leave to do what nothing forbids.
_RECORDED = """
    1.0 2.0 3.1 3.2.1 3.2.2 3.2.3 3.2.4.1 3.2.4.2 3.2.4.3 3.2.5 3.3.1 3.3.2.1 3.3.2.2 3.4 3.5 3.6
    4.2.3 6.3 7.1.2 8.1.2 8.1.3 8.2.2 15.4.2 18.3 21.4.1 22.2.1 24.4.3 24.18.1 26.0
"""

_VOCABULARY = Vocabulary(
    phases=(
        *(special.COMMAND, "Supply", special.MOVEMENT, special.COMBAT, special.PARTICIPATION),
        *("Second Supply", special.SECOND_MOVEMENT),
    ),
    opening_phases=(special.CEASEFIRE,),
    phase_words={
        "First Supply": "Supply",
        **dict.fromkeys(("First Movement", "1st Movement"), special.MOVEMENT),
        "2nd Movement": special.SECOND_MOVEMENT,
    },
    results=("R1", "R2", "R3", "R4", "NE", special.DESTROYED),
    factors=r"\d{1,2}-\d{1,2}(-\d{1,2})?",
    unit_support=("waive",),
    point_support=("air",),
    leading_support=("air",),
    markers=(special.UNMOBILIZED,),
    hex_markers=(special.AIR_STRIKE,),
    moves=("overrun", *special.FLIGHTS),
    title_actions={"entruck": "(?!)", "detruck": "(?!)", "request": "israeli|arab"},
    ground_targets=True,
)


def _worth(_combat: Combat, result: str, _board: Board) -> int:
    return retreat_length(result)


RULEBOOK = Rulebook(
    vocabulary=_VOCABULARY,
    begin=SinaiGame,
    rules=RULES,
    recorded=_RECORDED,
    machine=play_game,
    shown_by_moves=(movement.follows_a_legal_path, movement.ends_within_the_stacking_limit),
    shown_by_attacks=(*attacks.rules, *results.rules, *retreats.rules),
    combat="8.0",
    levels=victory.levels,
    conventions=CONVENTIONS,
    chance=Chance(
        worth=_worth,
        yardstick="each hex of retreat on the table counts 1",
        convention="R1 to R4 count 1 to 4 for the attacker, and NE nothing. No account is taken "
        "of Fear, of a defender on foot, or of a retreat that is blocked.",
    ),
    strength=lambda unit: profile(unit).strength,
    outline=outline,
)
