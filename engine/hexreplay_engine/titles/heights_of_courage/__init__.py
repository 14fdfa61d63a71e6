"""Heights of Courage: the Golan in 1973, under the rules of the Standard Combat Series."""

from hexreplay_engine.referee.chance import Chance, Dice
from hexreplay_engine.referee.rulebook import Rulebook
from hexreplay_engine.referee.vocabulary import Vocabulary
from hexreplay_engine.titles.heights_of_courage import terms, victory
from hexreplay_engine.titles.heights_of_courage.checks import RULES
from hexreplay_engine.titles.heights_of_courage.conventions import CONVENTIONS
from hexreplay_engine.titles.heights_of_courage.game import HeightsGame
from hexreplay_engine.titles.heights_of_courage.machine import play_game
from hexreplay_engine.titles.heights_of_courage.outline import outline
from hexreplay_engine.titles.standard_combat import terms as series
from hexreplay_engine.titles.standard_combat.checks import aftermath, attacks, movement

_VOCABULARY = Vocabulary(
    phases=tuple(dict.fromkeys(phase for side, phase in terms.SEQUENCE if side)),
    opening_phases=(terms.AIR_POINT, terms.CEASE_FIRE),
    sequence=terms.SEQUENCE,
    phase_words={"Exploit": series.EXPLOITATION, "Reinforcements": series.REINFORCEMENT},
    result_pattern=series.RESULT,
    factors=series.FACTORS,
    unit_support=(terms.BARRAGE, terms.FPF),
    point_support=(terms.AIR, terms.FPF_AIR),
    rolls=(terms.ZVIKA_ROLL, terms.COMMITMENT_ROLL),
    markers=(series.UNSUPPLIED,),
    attacks=(series.OVERRUN,),
    moves=(terms.HALFTRACK, terms.AIRLIFT, terms.DISLODGE),
    after_combat=(terms.RELOCATE,),
    landings=(terms.REBUILD,),
    title_actions={terms.TEMPO: rf"(?:(?:syrian|israeli)\s+)?(?:{terms.FAST}|{terms.SLOW})"},
    tracks=(terms.AIR, terms.REPLACEMENTS, terms.CEASE_FIRE_VALUE),
    stacks_arrive=True,
)

RULEBOOK = Rulebook(
    vocabulary=_VOCABULARY,
    begin=HeightsGame,
    rules=RULES,
    # Where a counter shows its range, and playing two games side by side.
    recorded="1.5d 1.11b",
    machine=play_game,
    shown_by_moves=(movement.follows_a_legal_path, movement.ends_within_the_stacking_limit),
    shown_by_attacks=(*attacks.rules, *aftermath.rules),
    combat="chart.combat",
    levels=victory.levels,
    conventions=CONVENTIONS,
    chance=Chance(
        dice=Dice(2),
        other_dice=dict.fromkeys(
            (terms.ZVIKA_ROLL, terms.COMMITMENT_ROLL, terms.COMMITMENT, series.REINFORCEMENT),
            Dice(),
        ),
        rolled_by={terms.ZVIKA_ROLL: terms.ISRAELI},
        worth=lambda _combat, result, _board: series.ScsCombatResult.read(result).worth,
        yardstick="a step counts 2 and a hex of retreat 1",
        convention="Each step that the defender loses counts 2 for the attacker, and each hex that "
        "it retreats 1. The attacker's own losses and retreat count as much against it. No account "
        "is taken of a retreat that may be ignored, or of steps that are not there to lose.",
    ),
    outline=outline,
)
