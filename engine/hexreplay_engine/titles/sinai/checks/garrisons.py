"""What the Israelis must keep covered from 1973 on: 24.13 and 24.23."""

from hexreplay_engine.problems import listed
from hexreplay_engine.referee.findings import Fault
from hexreplay_engine.referee.rule import PhaseEnded, Reports, Rules
from hexreplay_engine.titles.sinai import territory
from hexreplay_engine.titles.sinai.special import ISRAEL, ISRAELI, JORDAN, SECOND_MOVEMENT
from hexreplay_engine.titles.sinai.state import SinaiState
from hexreplay_engine.titles.sinai.units import SIZES, profile

rules = Rules()
VALLEY_FROM = 3


def watches_jordan(state: SinaiState) -> bool:
    """Whether the Israelis must now keep a garrison on the West Bank."""
    held = "West Bank" in state.special.occupied
    return state.special.garrisons and held and not (state.jordan.at_war or state.jordan.stood_down)


def west_bank_garrison(state: SinaiState) -> list[str]:
    """The units of which one must stay."""
    if not watches_jordan(state) or state.board.turn >= VALLEY_FROM:
        return []
    units = (unit.id for unit in state.on_map(ISRAELI, "mech") if unit.factors == "5-8")
    return [unit for unit in units if state.starts.get(unit) in state.region("West Bank")]


@rules.check("24.13.1", on=PhaseEnded)
def watches_the_jordan(state: SinaiState, _moment: PhaseEnded) -> Reports:
    if not (state.moving(ISRAELI) and watches_jordan(state)):
        return
    geography, on_the_map = state.geography, state.by_the_map
    garrison = west_bank_garrison(state)
    if garrison and not any(state.unit(unit).hex in state.region("West Bank") for unit in garrison):
        yield Fault(
            "A 5-8 mechanized unit must stay in the West Bank through turn 2.", "", on_the_map
        )
    if state.board.turn >= VALLEY_FROM and state.board.phase == SECOND_MOVEMENT:
        units = state.on_map(ISRAELI)
        valley = state.region_set("Jordan valley") & geography.countries[ISRAEL]
        brigades = territory.covered(state, [unit for unit in units if profile(unit).brigade])
        if bare := valley & ~brigades:
            hexes = listed(state.sets.labels(bare), most=6)
            sizes = () if valley & ~territory.covered(state, units) else (SIZES,)
            message = f"No Israeli brigade or its zone covers the Jordan at {hexes}."
            yield Fault(message, "valley", (*on_the_map, *sizes))


@rules.check("24.13.2", on=PhaseEnded)
def keeps_what_it_covers_of_syrias_rim(state: SinaiState, _moment: PhaseEnded) -> Reports:
    if state.phase.covered:
        now = state.sets.labels(territory.rim_covered(state))
        if given_up := sorted(state.phase.covered.difference(now)):
            message = f"The Israelis uncovered {listed(given_up, most=6)}, on the rim of Syria."
            yield Fault(message, rests_on=state.by_the_map)


@rules.check("24.23", on=PhaseEnded)
def holds_amman(state: SinaiState, _moment: PhaseEnded) -> Reports:
    if state.jordan.front is None or not (state.moving(ISRAELI) and state.phase.progress):
        return
    geography = state.geography
    brigades = [unit for unit in state.on_map(ISRAELI) if profile(unit).brigade]
    gates = state.geography.gates_of_amman
    inside = [unit for unit in brigades if geography.country.get(unit.hex) == JORDAN]
    if len(inside) < 2 or not any(state.sets.bit[unit.hex] & gates for unit in inside):
        message = "Israel must keep a brigade beside Amman, and another in Jordan."
        yield Fault(message, rests_on=state.by_the_map)
