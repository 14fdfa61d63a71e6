"""The units that Jordan sends into Syria before it joins the war: 24.8.1."""

from hexreplay_engine.model import events as ev
from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.model.provenance import Basis, Provenance
from hexreplay_engine.referee.findings import Fault, unit_fault
from hexreplay_engine.referee.rule import PhaseEnded, Reports, Rules
from hexreplay_engine.titles.sinai import borders
from hexreplay_engine.titles.sinai.special import ARAB, JORDAN, SYRIA
from hexreplay_engine.titles.sinai.state import SinaiState
from hexreplay_engine.titles.sinai.units import profile

rules = Rules()
_SENT = ("armor", "armor", "mech")
_AT_ONCE = Basis("the reading that such a unit sets out at once", Provenance.INFERRED)


def _is_staged(state: SinaiState) -> bool:
    special = state.special
    return special.jordan == "staged" and not (special.cooperation or state.jordan_may_fight)


def arms_owed(state: SinaiState) -> list[str]:
    """Return the arm of each unit that Jordan's rolls call for, and that is not yet in Syria."""
    owed = list(_SENT[: state.jordan.ones]) if _is_staged(state) else []
    for name in state.jordan.sent:
        if (arm := profile(state.unit(name)).arm) in owed:
            owed.remove(arm)
    return owed


def unsent(state: SinaiState, arm: str) -> list[Piece]:
    """Return the Jordanian units of an arm that could be sent."""
    units = (u for u in state.on_map(ARAB) if state.home(u) == JORDAN and profile(u).arm == arm)
    return [unit for unit in units if unit.id not in state.jordan.sent and not state.idle(unit)]


@rules.check("24.8.1", on=ev.Moved)
def sends_jordanians_as_rolled(state: SinaiState, event: ev.Moved) -> Reports:
    if not (SYRIA in map(state.geography.country.get, event.hexes) and _is_staged(state)):
        return
    units = [unit for unit in map(state.unit, event.pieces) if state.home(unit) == JORDAN]
    allowed = arms_owed(state)
    for unit in (each for each in units if each.id not in state.jordan.sent):
        if profile(unit).arm in allowed:
            allowed.remove(profile(unit).arm)
        else:
            yield unit_fault(
                unit,
                "entered Syria. Jordan sends an armored unit for each of its "
                "first two rolls of 1, and a mechanized one for the third.",
                state.by_the_map,
            )


def _is_on_its_way(state: SinaiState, unit: Piece) -> bool:
    """Whether a unit is making for Syria, or cannot take a step that way."""
    grid, syria = state.ground.grid, state.region("Syria")
    left = grid.nearest(unit.hex, syria)
    if (origin := state.phase.origins.get(unit.id)) is not None:
        return not origin or left <= grid.nearest(origin, syria)  # A road may lead sideways.

    def is_open(label: Hex) -> bool:
        step = borders.step_for(state, unit, state.mover(unit), unit.hex, label)
        return not (step.rule or state.board.at(label))

    nearer = (label for label in grid.neighbours[unit.hex] if grid.nearest(label, syria) < left)
    return unit.id in state.turn.leaderless or not any(map(is_open, nearer))


@rules.check("24.8.1", on=PhaseEnded)
def sends_the_jordanians_that_it_must(state: SinaiState, _moment: PhaseEnded) -> Reports:
    owed = arms_owed(state) if state.moving(ARAB) and state.phase.progress else []
    for arm in dict.fromkeys(owed):
        units = unsent(state, arm)
        if sum(_is_on_its_way(state, unit) for unit in units) < min(owed.count(arm), len(units)):
            kind = "an armored" if arm == "armor" else "a mechanized"
            message = f"Jordan's rolls call for {kind} unit in Syria, and none went that way."
            yield Fault(message, arm, (state.ground.basis, _AT_ONCE))
