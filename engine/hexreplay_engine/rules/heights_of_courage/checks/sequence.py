"""The sequence of play, the tempo, the cease-fire and the result."""

from hexreplay_engine import events as ev
from hexreplay_engine.rules import conduct
from hexreplay_engine.rules.findings import Fault, Gap
from hexreplay_engine.rules.heights_of_courage import chronicle, terms, victory
from hexreplay_engine.rules.heights_of_courage.play import Heights
from hexreplay_engine.rules.rule import PhaseEnded, Reports, Rules
from hexreplay_engine.rules.standard_combat.checks import attacks, movement

rules = Rules()

rules.check("1.4 4.0a 4.0b 4.2", on=ev.PhaseBegan)(conduct.phases_come_in_order)
rules.check("1.4", on=(ev.PhaseBegan, ev.Moved, ev.CombatDeclared))(
    conduct.nothing_follows_the_result
)
rules.check("1.4 2.1", on=ev.Moved)(movement.moves_in_its_own_phase)
rules.check("1.4", on=ev.CombatDeclared)(attacks.attacks_in_its_own_phase)


@rules.check("1.11 4.3", on=ev.GameEnded)
def result_is_the_scenarios(play: Heights, event: ev.GameEnded) -> Reports:
    if not victory.stars(play, terms.SYRIAN) and not event.conceded:
        advice = "A pack's map can give them, or lines such as “terrain 31.10 Syrian star”."
        yield Gap("the hexes of the victory stars", advice)
    yield from conduct.result_is_the_scenarios(play, event)


@rules.check("1.9 2.1", on=(ev.Acted, ev.Moved, ev.CombatDeclared, ev.Flipped))
def keeps_to_one_tempo(play: Heights, event: ev.Event) -> Reports:
    stating = isinstance(event, ev.Acted) and event.action == terms.TEMPO
    if not (shown := chronicle.tempo_shown(play, event)):
        if stating:
            yield Gap("a tempo", "Write “tempo fast” or “tempo slow”.")
        return
    side, tempo = shown
    if tempo == terms.SLOW and play.board.turn < terms.TEMPO_FROM:
        yield Fault(f"The slow tempo can only be chosen from turn {terms.TEMPO_FROM}.")
    elif (chosen := play.turn.tempo.get(side, tempo)) != tempo:
        if stating:
            deed = f"cannot change to the {tempo}"
        elif tempo == terms.SLOW:
            deed = "has no replacements"
        else:
            flying = isinstance(event, ev.Moved) and event.how == terms.AIRLIFT
            deed = "has no airmobile movement" if flying else f"skips {play.phase_name}"
        yield Fault(f"The {side} player is at the {chosen} tempo in this turn, and so {deed}.")


@rules.check("1.11a", on=ev.Rolled)
def rolls_for_a_cease_fire_when_it_is_due(play: Heights, event: ev.Rolled) -> Reports:
    if chronicle.purpose_of(play, event) != terms.CEASE_FIRE:
        return
    yield from attacks.two_dice(event)
    board = play.board
    if board.phase != terms.CEASE_FIRE or board.turn < terms.CEASE_FIRE_FROM:
        message = f"The roll is made in the Cease-Fire Phase, from turn {terms.CEASE_FIRE_FROM} on."
        yield Fault(message, "when")
    elif play.turn.cease_fire_rolled:
        yield Fault("The roll for a cease-fire has been made already in this turn.", "when")
    elif not play.on_the_track("", terms.CEASE_FIRE_VALUE) and not _is_last_turn(play):
        advice = "A pack can supply them, or a line such as “track cease-fire 11” in each turn."
        yield Gap("the turn track's cease-fire values", advice)


def _is_last_turn(play: Heights) -> bool:
    return play.board.turn == play.scenario.turns


@rules.check("1.11a", on=PhaseEnded)
def cease_fire_is_rolled_for(play: Heights, _moment: PhaseEnded) -> Reports:
    due = play.board.phase == terms.CEASE_FIRE and play.board.turn >= terms.CEASE_FIRE_FROM
    if due and not (play.turn.cease_fire_rolled or _is_last_turn(play)):
        yield Gap("the rolls for a cease-fire", "Give each under “Cease-Fire”, as in “roll 3+4”.")


@rules.check("1.11a", on=ev.PhaseBegan)
def play_ends_with_the_cease_fire(play: Heights, event: ev.PhaseBegan) -> Reports:
    if event.turn > play.war.cease_fire == play.board.turn > 0:
        needed = play.on_the_track("", terms.CEASE_FIRE_VALUE)
        message = f"Play went on, but the roll of turn {play.board.turn} brought a cease-fire."
        yield Fault(message, rests_on=needed.rests_on if needed else ())
