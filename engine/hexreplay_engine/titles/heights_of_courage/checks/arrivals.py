"""The set-up, the orders of arrival, and the 3rd Armored Division."""

from hexreplay_engine.mechanics import combat_checks
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.model.provenance import Basis, Provenance
from hexreplay_engine.problems import listed
from hexreplay_engine.referee.findings import Fault, MissingData, unit_fault
from hexreplay_engine.referee.rule import PhaseEnded, Reports, Rules, SetUpEnded
from hexreplay_engine.titles.heights_of_courage import terms, updates
from hexreplay_engine.titles.heights_of_courage.costs import FORTIFICATION, flag_at
from hexreplay_engine.titles.heights_of_courage.state import HeightsState
from hexreplay_engine.titles.heights_of_courage.terms import COMMITMENT_TURN, ISRAELI, SYRIAN
from hexreplay_engine.titles.standard_combat.checks import arrivals
from hexreplay_engine.titles.standard_combat.terms import MOVEMENT, REINFORCEMENT

rules = Rules()
_COULD_MOVE = Basis("its having been able to move", Provenance.INFERRED)
_NO_ROLL = MissingData(
    "the roll for the 3rd Armored Division",
    "Give it in the Syrian Reinforcement Phase of turn 2, as in “commitment roll 4”.",
    "3.2",
)

rules.check("4.1 4.0c", on=SetUpEnded)(arrivals.sets_up_where_it_belongs)
rules.check("4.1", on=ev.Placed)(arrivals.has_only_the_scenarios_units)
rules.check("5.0 4.4", on=ev.Moved, only="enter")(arrivals.arrives_when_and_where_it_is_due)
rules.check("5.0", on=PhaseEnded, only=MOVEMENT)(arrivals.arrives_on_time)


@rules.check("2.2", on=SetUpEnded)
def each_strongpoint_has_its_own_hex(state: HeightsState, _moment: SetUpEnded) -> Reports:
    for label in state.board.stacks:
        if len(units := list(filter(terms.is_strongpoint, state.board.at(label)))) > 1:
            message = f"{listed(u.name for u in units)} share {label}. Each has its own hex."
            yield Fault(message, str(label), at=state.arrived[units[-1].id])


@rules.check("1.3a", on=SetUpEnded)
def fortifications_have_flags(state: HeightsState, _moment: SetUpEnded) -> Reports:
    pairs = (side.split("/") for side in state.ground.having(FORTIFICATION))
    if not all(any(flag_at(state.ground, label) for label in pair) for pair in pairs):
        yield MissingData(
            "the flags of some fortifications",
            "Give each, as in “terrain 23.14 Israeli flag”. Until then it hinders both sides.",
        )


def awaits_commitment(state: HeightsState) -> bool:
    """Whether the scenario has a force that comes in only once it is committed."""
    return any(force.trigger == terms.COMMITMENT for force in state.scenario.forces)


def is_time_to_commit(state: HeightsState) -> bool:
    board = state.board
    return (board.turn, board.side, board.phase) == (COMMITMENT_TURN, SYRIAN, REINFORCEMENT)


@rules.check("3.2 3.3c", on=ev.Rolled)
def rolls_once_for_the_division(state: HeightsState, event: ev.Rolled) -> Reports:
    if updates.purpose_of(state, event) != terms.COMMITMENT_ROLL:
        return
    if state.scenario.special.get("accelerated"):
        yield Fault("In Al-Owda there is no roll for the 3rd Armored Division.", rule="3.3c")
    elif state.war.commitment or not is_time_to_commit(state):
        yield Fault(
            "The 3rd Armored Division is rolled for once, in the Syrian Reinforcement Phase of "
            f"turn {COMMITMENT_TURN}."
        )
    else:
        yield from combat_checks.dice_faults(event)


@rules.check("3.2", on=PhaseEnded)
def division_is_rolled_for(state: HeightsState, _moment: PhaseEnded) -> Reports:
    if is_time_to_commit(state) and awaits_commitment(state) and not state.war.commitment:
        yield _NO_ROLL


@rules.each_unit("3.2 3.3b", "enter")
def division_waits_until_it_is_released(
    state: HeightsState, unit: Piece, _event: ev.Moved
) -> Reports:
    turn, war = state.board.turn, state.war
    force = state.terms(unit)
    held_back = force and force.trigger == terms.COMMITMENT and state.due(unit) > turn
    if not held_back or unit.status != "waiting":
        return
    if turn == COMMITMENT_TURN and not war.commitment:
        yield _NO_ROLL
    elif turn > 1 and not state.region("Syria"):
        advice = "A pack's map can give it, or lines such as “terrain 30.20 Syria”."
        yield MissingData("the Syrian side of the ditch", advice, "3.3b")
    else:
        yield unit_fault(
            unit,
            f"arrived on turn {turn}, but no roll has released it, and "
            "no Israeli unit crossed the ditch in an earlier turn.",
            state.by_the_map * (turn > 1),
            "3.3b" * (turn > COMMITMENT_TURN),
        )


def is_restricted(state: HeightsState, unit: Piece) -> bool:
    """Whether a unit is of the 15th Mechanized Brigade, while that is held back."""
    held_back = state.war.commitment == "restricted" and not state.war.crossed
    return held_back and unit.side == SYRIAN and "15 Mech Bde" in state.lineage(unit)


@rules.check("3.2a", on=(ev.Moved, ev.CombatDeclared))
def restricted_brigade_stays_home(
    state: HeightsState, event: ev.Moved | ev.CombatDeclared
) -> Reports:
    if state.war.commitment != "restricted":
        return
    acting = event.pieces if isinstance(event, ev.Moved) else event.attackers
    for unit in [unit for unit in map(state.unit, acting) if is_restricted(state, unit)]:
        if isinstance(event, ev.CombatDeclared):
            hexes, what = [unit.hex, *state.declared(event).targets], "attack on"
        else:
            hexes, what = updates.hexes_entered(state, event, unit), "move to"
            # One that was driven across may pass through the Golan on its way back.
            if event.how == "retreat" or (unit.hex and not state.is_home(unit.hex, SYRIAN)):
                continue
        if not all(state.is_home(label, SYRIAN) for label in hexes):
            yield unit_fault(
                unit,
                f"is restricted, and cannot {what} the {ISRAELI} side of the "
                "ditch until the Israelis cross it.",
                state.by_the_map,
            )


@rules.check("3.2a", on=PhaseEnded, only=MOVEMENT)
def restricted_brigade_goes_back(state: HeightsState, _moment: PhaseEnded) -> Reports:
    held_back = state.board.side == SYRIAN and state.war.commitment == "restricted"
    for unit in state.on_map(SYRIAN) if held_back and not state.war.crossed else ():
        stayed = state.phase.starts.get(unit.id) == unit.hex
        if stayed and is_restricted(state, unit) and not state.is_home(unit.hex, SYRIAN):
            what = "is restricted, and must go back across the ditch."
            yield unit_fault(unit, what, (state.ground.basis, _COULD_MOVE))
