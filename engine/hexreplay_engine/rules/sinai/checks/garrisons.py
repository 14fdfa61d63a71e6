"""What the Israelis must keep covered from 1973 on: 24.13 and 24.23."""

from hexreplay_engine.problems import listed
from hexreplay_engine.rules.findings import Fault
from hexreplay_engine.rules.rule import PhaseEnded, Reports, Rules
from hexreplay_engine.rules.sinai import territory
from hexreplay_engine.rules.sinai.play import Sinai
from hexreplay_engine.rules.sinai.special import ISRAEL, ISRAELI, JORDAN, SECOND_MOVEMENT
from hexreplay_engine.rules.sinai.units import SIZES, profile

rules = Rules()
VALLEY_FROM = 3


def watches_jordan(play: Sinai) -> bool:
    held = "West Bank" in play.special.occupied
    return play.special.garrisons and held and not (play.jordan.at_war or play.jordan.stood_down)


def west_bank_garrison(play: Sinai) -> list[str]:
    """The units of which one must stay."""
    bank = play.region("West Bank")
    units = play.on_map(ISRAELI) if watches_jordan(play) and play.board.turn < VALLEY_FROM else []
    return [
        unit.id
        for unit in units
        if (unit.counter.type, unit.factors) == ("mech", "5-8") and play.starts.get(unit.id) in bank
    ]


@rules.check("24.13.1", on=PhaseEnded)
def watches_the_jordan(play: Sinai, _moment: PhaseEnded) -> Reports:
    if not (play.moving(ISRAELI) and watches_jordan(play)):
        return
    geography, on_the_map = play.geography, (play.ground.basis,)
    garrison = west_bank_garrison(play)
    if garrison and not any(play.unit(unit).hex in play.region("West Bank") for unit in garrison):
        yield Fault(
            "A 5-8 mechanized unit must stay in the West Bank through turn 2.", "", on_the_map
        )
    if play.board.turn >= VALLEY_FROM and play.board.phase == SECOND_MOVEMENT:
        units = play.on_map(ISRAELI)
        valley = geography.region("Jordan valley") & geography.countries[ISRAEL]
        brigades = territory.covered(play, [unit for unit in units if profile(unit).brigade])
        if bare := valley & ~brigades:
            hexes = listed(geography.sets.labels(bare), most=6)
            sizes = () if valley & ~territory.covered(play, units) else (SIZES,)
            message = f"No Israeli brigade or its zone covers the Jordan at {hexes}."
            yield Fault(message, "valley", (*on_the_map, *sizes))


@rules.check("24.13.2", on=PhaseEnded)
def keeps_what_it_covers_of_syrias_rim(play: Sinai, _moment: PhaseEnded) -> Reports:
    if play.phase.covered:
        now = play.geography.sets.labels(territory.rim_covered(play))
        if given_up := sorted(play.phase.covered.difference(now)):
            message = f"The Israelis uncovered {listed(given_up, most=6)}, on the rim of Syria."
            yield Fault(message, rests_on=(play.ground.basis,))


@rules.check("24.23", on=PhaseEnded)
def holds_amman(play: Sinai, _moment: PhaseEnded) -> Reports:
    if play.jordan.front is None or not (play.moving(ISRAELI) and play.phase.progress):
        return
    geography = play.geography
    brigades = [unit for unit in play.on_map(ISRAELI) if profile(unit).brigade]
    gates = geography.sets.spread(geography.region("Amman"))
    inside = [unit for unit in brigades if geography.country.get(unit.hex) == JORDAN]
    if len(inside) < 2 or not any(geography.sets.bit[unit.hex] & gates for unit in inside):
        message = "Israel must keep a brigade beside Amman, and another in Jordan."
        yield Fault(message, rests_on=(play.ground.basis,))
