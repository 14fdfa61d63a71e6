"""The forces that a game begins with."""

from hexreplay_engine import events as ev
from hexreplay_engine.pieces import Piece
from hexreplay_engine.problems import counted, listed
from hexreplay_engine.rules.findings import Fault, Gap
from hexreplay_engine.rules.rule import Reports, Rules, SetUpEnded
from hexreplay_engine.rules.sinai.checks.movement import overstacked
from hexreplay_engine.rules.sinai.play import Sinai
from hexreplay_engine.rules.sinai.special import ARAB, UNMOBILIZED
from hexreplay_engine.rules.sinai.units import is_sam, profile

rules = Rules()
IRAQI_BRIGADES = 3


def _is_added_freely(play: Sinai, unit: Piece) -> bool:
    """Whether the rulebook leaves room for a unit that it does not list."""
    if not (force := play.terms(unit)):
        return False
    others = (each for each in play.board.pieces.values() if each.id != unit.id)
    return "Iraqi" not in force.groups or (
        sum(play.terms(each) == force for each in others) < IRAQI_BRIGADES
    )


@rules.check(
    "20.0 20.1.1 20.1.2 20.1.3 20.1.4 23.7.1 23.7.2 23.7.3 23.7.4 24.19.1 24.22.1", on=SetUpEnded
)
def has_only_the_scenarios_units(play: Sinai, _moment: SetUpEnded) -> Reports:
    for unit in () if play.setting.custom else play.board.pieces.values():
        if unit.id not in play.setting.roster and not _is_added_freely(play, unit):
            message = f"{unit.counter.name} was added, but the scenario has no such unit left."
            yield Fault(message, unit.id, at=play.arrived[unit.id])
    for force in play.scenario.wanting:
        advice = "The rulebook does not list it, so the log's own “place” lines are taken on trust."
        yield Gap(force.name, advice, force.rule)


@rules.check("20.0", on=ev.Placed)
def places_before_play(play: Sinai, event: ev.Placed) -> Reports:
    late = play.board.turn and isinstance(event.place, str) and not play.setting.custom
    if late:
        name = event.counter.name
        yield Fault(f"{name} was added to the map. Once play has begun, units only “enter”.")


@rules.check("20.2", on=ev.Marked)
def sleeps_only_when_napping(play: Sinai, event: ev.Marked) -> Reports:
    if event.marker != UNMOBILIZED or event.derived or not event.on:
        return
    if play.board.turn or not (play.special.napping or play.setting.custom):
        yield Fault(f"{play.name(event.piece)} was turned face down, which no rule here allows.")


def _on_a_border(play: Sinai, unit: Piece) -> bool:
    country = play.geography.country
    around = (country.get(label) for label in play.ground.grid.neighbours[unit.hex])
    return any(each not in (None, country.get(unit.hex)) for each in around)


@rules.check(
    "22.2.3 22.5 22.6 23.4 23.5 23.8 24.20.1 24.21.1 24.21.6 24.22.7 25.3 25.6 25.7 25.8",
    on=SetUpEnded,
)
def sets_up_where_it_belongs(play: Sinai, moment: SetUpEnded) -> Reports:
    special, absent = play.special, dict[str, list[str]]()
    for unit in play.board.pieces.values():
        force, name = play.terms(unit), unit.counter.name
        if not force or force.turn or force.trigger:
            continue
        at, on_the_map = play.arrived[unit.id], (play.ground.basis,)
        if not unit.hex:
            absent.setdefault(force.rule, []).append(name)
        elif profile(unit).nation == "Palestinian" and special.palestinians_in_gaza:
            if unit.hex not in play.setting.map.landmark("Gaza Strip"):
                yield Fault(f"{name} must start in the Gaza Strip.", unit.id, (), "22.2.3", at)
        elif not play.in_areas(unit.hex, force):
            message = f"{name} was set up at {unit.hex}. It must start {force.where}."
            yield Fault(message, unit.id, on_the_map, force.rule, at)
        elif is_sam(unit) and special.sams_roam and _on_a_border(play, unit):
            yield Fault(f"{name} was set up in a border hex.", unit.id, on_the_map, "25.1", at)
    for rule, names in absent.items() if moment.play_follows else ():
        many = counted(len(names), "unit")
        yield Fault(f"Play began with {many} not set up: {listed(names, most=6)}.", rule, rule=rule)
    held = any(unit.side == ARAB for unit in play.board.at(special.must_hold))
    if special.must_hold and moment.play_follows and not held:
        yield Fault(f"An Egyptian battalion must start at {special.must_hold}.", rule="23.4")
    yield from overstacked(play)
