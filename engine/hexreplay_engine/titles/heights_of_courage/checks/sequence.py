"""The sequence of play, the tempo, the cease-fire and the result."""

from hexreplay_engine.mechanics import combat_checks, sequence_checks
from hexreplay_engine.model import events as ev
from hexreplay_engine.referee.findings import Fault, MissingData
from hexreplay_engine.referee.rule import PhaseEnded, Reports, Rules
from hexreplay_engine.titles.heights_of_courage import terms, updates, victory
from hexreplay_engine.titles.heights_of_courage.state import HeightsState
from hexreplay_engine.titles.standard_combat.checks import attacks, movement

rules = Rules()

rules.check("1.4 4.0a 4.0b 4.2", on=ev.PhaseBegan)(sequence_checks.phases_come_in_order)
rules.check("1.4", on=(ev.PhaseBegan, ev.Moved, ev.CombatDeclared))(
    sequence_checks.nothing_follows_the_result
)
rules.check("1.4 2.1", on=ev.Moved)(movement.moves_in_its_own_phase)
rules.check("1.4", on=ev.CombatDeclared)(attacks.attacks_in_its_own_phase)


@rules.check("1.11 4.3", on=ev.GameEnded)
def result_is_the_scenarios(state: HeightsState, event: ev.GameEnded) -> Reports:
    if not victory.stars(state, terms.SYRIAN) and not event.conceded:
        advice = "A pack's map can give them, or lines such as “terrain 31.10 Syrian star”."
        yield MissingData("the hexes of the victory stars", advice)
    else:
        yield from sequence_checks.result_is_the_scenarios(state, event)


@rules.check("1.9 2.1", on=(ev.Acted, ev.Moved, ev.CombatDeclared, ev.Flipped))
def keeps_to_one_tempo(state: HeightsState, event: ev.Event) -> Reports:
    stating = type(event) is ev.Acted and event.action == terms.TEMPO
    if not (shown := updates.tempo_shown(state, event)):
        if stating:
            yield MissingData("a tempo", "Write “tempo fast” or “tempo slow”.")
        return
    side, tempo = shown
    if tempo == terms.SLOW and state.board.turn < terms.TEMPO_FROM:
        yield Fault(f"The slow tempo can only be chosen from turn {terms.TEMPO_FROM}.")
    elif (chosen := state.turn.tempo.get(side, tempo)) != tempo:
        if stating:
            what = f"cannot change to the {tempo}"
        elif tempo == terms.SLOW:
            what = "has no replacements"
        else:
            flying = isinstance(event, ev.Moved) and event.how == terms.AIRLIFT
            what = "has no airmobile movement" if flying else f"skips {state.phase_name}"
        yield Fault(f"The {side} player is at the {chosen} tempo in this turn, and so {what}.")


@rules.check("1.11a", on=ev.Rolled)
def rolls_for_a_cease_fire_when_it_is_due(state: HeightsState, event: ev.Rolled) -> Reports:
    if updates.purpose_of(state, event) != terms.CEASE_FIRE:
        return
    yield from combat_checks.dice_faults(event, 2)
    board = state.board
    if board.phase != terms.CEASE_FIRE or board.turn < terms.CEASE_FIRE_FROM:
        message = f"The roll is made in the Cease-Fire Phase, from turn {terms.CEASE_FIRE_FROM} on."
        yield Fault(message, "when")
    elif state.turn.cease_fire_rolled:
        yield Fault("The roll for a cease-fire has been made already in this turn.", "when")
    elif not state.on_the_track("", terms.CEASE_FIRE_VALUE) and not _is_last_turn(state):
        advice = "A pack can supply them, or a line such as “track cease-fire 11” in each turn."
        yield MissingData("the turn track's cease-fire values", advice)


def _is_last_turn(state: HeightsState) -> bool:
    return state.board.turn == state.scenario.turns


@rules.check("1.11a", on=PhaseEnded)
def cease_fire_is_rolled_for(state: HeightsState, _moment: PhaseEnded) -> Reports:
    due = state.board.phase == terms.CEASE_FIRE and state.board.turn >= terms.CEASE_FIRE_FROM
    if due and not (state.turn.cease_fire_rolled or _is_last_turn(state)):
        yield MissingData(
            "the rolls for a cease-fire", "Give each under “Cease-Fire”, as in “roll 3+4”."
        )


@rules.check("1.11a", on=ev.PhaseBegan)
def play_ends_with_the_cease_fire(state: HeightsState, event: ev.PhaseBegan) -> Reports:
    if event.turn > state.war.cease_fire == state.board.turn > 0:
        needed = state.on_the_track("", terms.CEASE_FIRE_VALUE)
        message = f"Play went on, but the roll of turn {state.board.turn} brought a cease-fire."
        yield Fault(message, rests_on=needed.rests_on if needed else ())
