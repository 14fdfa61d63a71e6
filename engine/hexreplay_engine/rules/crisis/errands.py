"""Gathers each deed from its events, and hands it to the part of the rules that it belongs to."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import replace as copy_with
from typing import TYPE_CHECKING, TypeAlias

from hexreplay_engine import events as ev
from hexreplay_engine.provenance import weakest
from hexreplay_engine.rules.crisis import (
    ambushes,
    arrivals,
    bridges,
    calendar,
    deeds,
    defences,
    fights,
    hangars,
    missions,
    organisation,
    politics,
    replacements,
    shelling,
    sudden_death,
    units,
)
from hexreplay_engine.rules.crisis.memory import Errand
from hexreplay_engine.rules.crisis.tables import Reading
from hexreplay_engine.rules.crisis.terms import EGYPTIAN, ISRAELI, SIDES
from hexreplay_engine.rules.findings import Gap, Mark
from hexreplay_engine.rules.vocabulary import OUTCOME

if TYPE_CHECKING:
    from hexreplay_engine.rules.crisis.play import Crisis

_Act: TypeAlias = "Callable[[Crisis, Errand], object]"
_Read: TypeAlias = "Callable[[Crisis, Errand], Reading | Gap | None]"


def _date(play: Crisis, errand: Errand) -> None:
    if day := re.search(r"\d+", errand.detail):
        dates = play.calendar
        dates.opening = calendar.half_of(int(day[0]), errand.detail.endswith("night"))
        dates.first_turn, dates.rests_on = max(play.board.turn, 1), ()


def _first(play: Crisis, errand: Errand) -> None:
    if errand.detail and not play.board.turn:
        play.calendar.first = errand.detail


def _boundary(play: Crisis, errand: Errand) -> None:
    if errand.detail:
        hexes = tuple(where.partition("/")[0] for where in errand.where)
        play.war.boundaries[units.key(errand.detail)] = hexes


_BEGIN: dict[str, _Act] = {
    "date": _date,
    "first": _first,
    "boundary": _boundary,
    "relieve": arrivals.relieve,
    "load": organisation.load,
    "unload": organisation.unload,
    "convert": organisation.convert,
    "breakthru": lambda play, errand: fights.claim_breakthru(play, errand.units),
    "antitank": ambushes.open_fire,
    "bombard": shelling.open_fire,
    "break down": organisation.break_down,
    "recombine": organisation.recombine,
    "absorb": organisation.absorb,
    "build": bridges.begin,
    "bridge": bridges.complete,
    "demolish": bridges.demolish_unopposed,
    "dismantle": bridges.dismantle,
    "ambush": ambushes.attempt,
    "replenish": defences.replenish,
    **dict.fromkeys(missions.KINDS, missions.begin),
    **dict.fromkeys(("escort", "intercept"), missions.join),
    "fire": missions.take_aim,
    "SAM": missions.lock_on,
    "bomb": missions.drop,
    **dict.fromkeys(("Egyptian chits", "Israeli chits"), sudden_death.draw),
    "solidarity": sudden_death.demand_solidarity,
    "violate": politics.violate,
}
_ROLLED: dict[str, _Act] = {"allocate": shelling.allocate, "repair": defences.repair}
# What a roll comes to, and what follows from that.
_DECIDED: dict[str, tuple[_Read, _Act]] = {
    "snafu": (fights.read_snafu, fights.snafu),
    "antitank": (ambushes.read_fire, ambushes.hit),
    "bombard": (shelling.read_bombardment, shelling.bombard),
    "recover": (replacements.read_recovery, replacements.recover),
    "release": (arrivals.read_release, arrivals.release),
    "demolish": (bridges.read_demolition, bridges.demolish),
    "ambush": (ambushes.read_attempt, ambushes.spring),
    "maintain": (hangars.read_maintenance, hangars.maintain),
    "Golan": (hangars.read_golan, hangars.commit),
    "attrition": (hangars.read_attrition, hangars.wear),
    "detect": (missions.read_detection, missions.detect),
    "fire": (missions.read_air_combat, missions.shoot),
    "SAM": (missions.read_sam_fire, missions.sam_fire),
    "bomb": (missions.read_bombing, missions.bomb),
    "airlift": (politics.read_airlift, politics.begin_airlift),
    "vote": (politics.read_vote, politics.vote),
}


def _side(play: Crisis, errand: Errand) -> str:
    """Whose deed it is: as it is stated, or by its units, or by what it is done to."""
    verb = errand.verb
    if stated := next((side for side in SIDES if side in (errand.detail, verb.split()[0])), ""):
        return stated
    if verb in ("detect", "SAM") and play.mission:
        return play.enemy(play.mission.side)
    if errand.units:
        return errand.units[0].side
    if verb in ("boundary", "release"):
        return EGYPTIAN
    if verb in ("relieve", "Golan", "solidarity"):
        return ISRAELI
    if track := defences.named(errand.detail):
        return defences.owner(track)
    if verb == "antitank" and (stack := play.board.at(errand.place)):
        return play.enemy(stack[-1].side)
    if verb == "dismantle" and (bridge := play.war.bridges.get(errand.place)):
        return bridge.side
    if verb in ("build", "bridge") and (kit := bridges.equipment(play, errand)):
        return kit.side
    if verb == "snafu" and (now := fights.current(play)) and now[1].attack.snafu:
        return now[1].defense.side
    return play.board.side or play.first_player


def _roller(play: Crisis, errand: Errand) -> str:
    wreck = replacements.wreck_at(play, errand) if errand.verb == "recover" else None
    return wreck.side if wreck else errand.side


def of(play: Crisis, event: ev.Acted) -> Errand:
    named = list(map(play.unit, event.pieces))
    errand = Errand(
        event.action, event.detail, named, event.where, Mark(play.step, event.source), ""
    )
    errand.side = _side(play, errand)
    return errand


def awaiting_roll(play: Crisis) -> Errand | None:
    """The last deed, if it is one that is rolled for and has not been."""
    errand = play.errand
    rolled = errand and errand.verb in _DECIDED.keys() | _ROLLED.keys()
    return errand if errand and rolled and not (errand.roll or errand.outcome) else None


def reading(play: Crisis, errand: Errand, roll: ev.Rolled) -> Reading | Gap | None:
    """What the rules make of a roll for a deed, were it made now."""
    if errand.verb not in _DECIDED:
        return None
    return _DECIDED[errand.verb][0](play, copy_with(errand, roll=roll))


def remember(play: Crisis, event: ev.Acted | ev.Rolled) -> None:
    if isinstance(event, ev.Rolled):
        if errand := awaiting_roll(play):
            errand.roll, errand.reading = event, reading(play, errand, event)
            play.rollers[play.step] = _roller(play, errand)
            if errand.verb in _ROLLED:
                _ROLLED[errand.verb](play, errand)
    elif event.action == OUTCOME:
        if (errand := play.errand) and errand.verb in _DECIDED and not errand.outcome:
            errand.outcome = event.detail
            _DECIDED[errand.verb][1](play, errand)
    elif event.action in deeds.DEEDS:
        errand = play.errand = of(play, event)
        play.phase.deeds.append(errand)
        if errand.verb not in missions.PARTS:
            play.mission = None
        if errand.verb in _BEGIN:
            _BEGIN[errand.verb](play, errand)


def unstated_outcome(play: Crisis) -> Iterator[ev.Event]:
    errand = play.errand
    if errand and isinstance(errand.reading, Reading) and not errand.outcome:
        yield ev.Acted(OUTCOME, detail=errand.reading.value, derived=weakest(errand.rests_on))
