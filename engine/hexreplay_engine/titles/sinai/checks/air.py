"""Air strikes, and their attacks on SAMs: section 16 and 24.10."""

from hexreplay_engine.model import events as ev
from hexreplay_engine.problems import counted
from hexreplay_engine.referee.findings import Fault
from hexreplay_engine.referee.rule import Reports, Rules
from hexreplay_engine.titles.sinai.special import AIR_STRIKE, COMBAT, ISRAELI
from hexreplay_engine.titles.sinai.state import SinaiState
from hexreplay_engine.titles.sinai.units import is_sam

rules = Rules()
AGAINST_A_SAM = 3


def strikes_left(state: SinaiState) -> int:
    """Count this turn's air markers that have neither attacked a SAM nor been placed."""
    raids = [each for each in state.phase_combats if not each.attackers]
    lost = sum(each.number in state.air.lost for each in raids)
    flown = sum(each.points("air") for each in raids)
    return state.air_strikes + lost - flown - state.air.strikes.total()


def _too_many(state: SinaiState) -> Fault:
    message = f"Israel has {counted(state.air_strikes, 'air strike')} on turn {state.board.turn}."
    return Fault(message, rule=state.scenario.cites.get("air", "16.1"))


@rules.check("16.1", on=ev.GroundMarked, only=AIR_STRIKE)
def strikes_when_it_may(state: SinaiState, event: ev.GroundMarked) -> Reports:
    if not event.on:
        return
    if not state.in_phase(ISRAELI, COMBAT) or not state.has_phase(ISRAELI, COMBAT):
        yield Fault("Air strikes are placed at the end of the Israeli Combat Phase.")
    elif strikes_left(state) < 1:
        yield _too_many(state)
    elif state.umbrella(event.where):
        yield Fault(f"{event.where} is under a SAM umbrella.", rule="24.10.2")


@rules.check("24.10.3.1", on=ev.CombatDeclared)
def attacks_only_sams_and_first(state: SinaiState, event: ev.CombatDeclared) -> Reports:
    if event.attackers:
        return
    sams = [unit for unit in event.defenders if is_sam(state.unit(unit))]
    if len(sams) != 1:
        yield Fault("An attack from the air is made on one SAM, and on nothing else.")
    elif any(each.attackers or sams[0] in each.defenders for each in state.phase_combats):
        yield Fault("Each SAM is attacked from the air once, before any attack on the ground.")
    elif state.air_strikes < AGAINST_A_SAM:
        yield Fault(
            f"With fewer than {AGAINST_A_SAM} air strikes in the game, none may attack a SAM."
        )


@rules.check("24.10.3.1", on=ev.SupportGiven, only="air")
def sends_three_at_most(state: SinaiState, event: ev.SupportGiven) -> Reports:
    combat = state.combat_of(event)
    if not combat or combat.attackers:
        return
    if not 1 <= combat.points("air") + event.points <= AGAINST_A_SAM:
        yield Fault(f"A SAM is attacked by 1 to {AGAINST_A_SAM} air strikes.")
    elif event.points > strikes_left(state):
        yield _too_many(state)
