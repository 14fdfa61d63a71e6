"""Units that change shape: loading, conversion, breakdown and recombination (6.3, 11.0)."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from msgspec.structs import replace

from hexreplay_engine import events as ev
from hexreplay_engine.data.titles import unit_id
from hexreplay_engine.pieces import OffMap, Piece
from hexreplay_engine.provenance import Provenance
from hexreplay_engine.rules.crisis import replacements, terms, trips
from hexreplay_engine.rules.crisis.memory import Errand
from hexreplay_engine.rules.crisis.terms import EGYPTIAN, ISRAELI

if TYPE_CHECKING:
    from hexreplay_engine.rules.crisis.play import Crisis

HANDLING = 3
"""Movement points to load or unload; or for any but a leg unit to break down or recombine."""
CONVERSIONS = {
    ("halftrack", "motorized"): ["half-mech", "truck"],
    ("APC", "motorized"): ["mech", "truck"],
    ("APC", "half-mech"): ["mech", "halftrack"],
    ("", "anti-tank"): ["TOW"],
}
_BATTALIONS = {
    "infantry": "infantry 2-6",
    "motorized": "motorized 2-15",
    "mech": "half-mech 2-15",
    "half-mech": "half-mech 2-15",
}


def carrier_in(group: Iterable[Piece]) -> Piece | None:
    return next((unit for unit in group if unit.counter.type in terms.CARRIERS), None)


def riders_of(play: Crisis, carrier: Piece) -> list[Piece]:
    return [play.unit(rider) for rider, each in play.war.riders.items() if each == carrier.id]


def load(play: Crisis, errand: Errand) -> None:
    if carrier := carrier_in(errand.units):
        for rider in (unit for unit in errand.units if unit != carrier):
            trips.spend(play, carrier, HANDLING * bool(play.board.turn))
            play.war.riders[rider.id] = carrier.id
            # From here on it goes as far as its transport can.
            play.phase.progress[rider.id] = play.phase.progress[carrier.id]._replace(walked=False)


def unloading(play: Crisis, errand: Errand) -> list[Piece]:
    """The riders that are named; or if none is, all those of the transport."""
    carrier = carrier_in(errand.units)
    named = [unit for unit in errand.units if unit.id in play.war.riders]
    return named or (riders_of(play, carrier) if carrier else [])


def unload(play: Crisis, errand: Errand) -> None:
    for rider in unloading(play, errand):
        trips.spend(play, trips.vehicle(play, rider), HANDLING)
        del play.war.riders[rider.id]
        trips.halt(play, rider, "6.3.1")


def conversion(errand: Errand) -> tuple[str, str]:
    carrier = carrier_in(errand.units)
    others = [unit.counter.type for unit in errand.units if unit != carrier]
    return carrier.counter.type if carrier else "", others[0] if len(others) == 1 else ""


def convert(play: Crisis, errand: Errand) -> None:
    """The log places the new counters, since only it knows their factors."""
    if made := CONVERSIONS.get(conversion(errand)):
        play.phase.awaited, play.phase.awaited_at = list(made), errand.units[0].hex
        play.send([unit.id for unit in errand.units], terms.SET_ASIDE)
    for _ in range(play.profile(errand.units[0]).steps or 1) if made == ["TOW"] else ():
        replacements.use(play, errand.side, "anti-tank")


def parts_of(play: Crisis, unit: Piece) -> list[str]:
    """The counters that a unit breaks down into (11.1); none if it cannot."""
    profile = play.profile(unit)
    if unit.side == ISRAELI:
        whole = profile.kind in terms.TANKS and profile.size == "battalion" and not profile.remnant
        return ["tank 2-15", *["tank 1-15"] * ((profile.steps or 1) - 1)] if whole else []
    if not profile.brigade or profile.full != 4:
        return []
    if profile.kind == "tank":
        return ["tank 3-15", "tank 2-15", "tank 2-15", "mech 2-15"] * (profile.steps == 4)
    if profile.kind not in _BATTALIONS or profile.steps == 1:
        return []
    infantry = [_BATTALIONS[profile.kind]] * min(profile.steps or 0, 3)
    return ["tank 2-15"] * (profile.steps == 4) + infantry


def listing(unit: Piece) -> str:
    """As ``parts_of`` names it."""
    kind = "tank" if unit.counter.type in terms.TANKS else unit.counter.type
    return f"{kind} {unit.counter.factors}"


def cost(play: Crisis, unit: Piece) -> int:
    return (1 if play.profile(unit).moves == "Leg" else HANDLING) * bool(play.board.turn)


def break_down(play: Crisis, errand: Errand) -> None:
    taken = set(play.board.pieces)
    for unit in errand.units:
        if not unit.hex or not (parts := parts_of(play, unit)):
            continue
        trips.spend(play, unit, cost(play, unit))
        play.send([unit.id], terms.BREAKDOWN)
        for part in parts:
            counter = play.setting.title.counter(unit.side, part, "")
            assert counter, part
            kind = unit.counter.type if unit.side == ISRAELI else counter.type
            number = 1
            while (name := unit_id(unit.side, kind, number)) in taken:
                number += 1
            taken.add(name)
            size = ("size", "company" if unit.side == ISRAELI else "battalion")
            counter = replace(
                counter, id=name, type=kind, provenance=Provenance.PRINTED, values=(size,)
            )
            play.then(ev.Placed(counter, unit.hex))
            allowance = int(counter.factors.partition("-")[2])
            play.phase.progress[name] = play.phase.progress[unit.id]._replace(allowance=allowance)


def parent_for(play: Crisis, errand: Errand) -> Piece | None:
    """The unit of the Breakdown box that the named ones make up, at full strength."""
    box = OffMap("waiting", terms.BREAKDOWN)
    parts = [unit for unit in errand.units if unit.hex]
    named = [unit for unit in errand.units if unit.place == box]
    shelved = named or [
        u for u in play.board.pieces.values() if u.place == box and u.side == errand.side
    ]
    kinds = {unit.counter.type for unit in parts}
    return next(
        (
            unit
            for unit in shelved
            if parts
            and sorted(parts_of(play, replace(unit, face=0))) == sorted(map(listing, parts))
            and (unit.side == EGYPTIAN or kinds == {unit.counter.type})
        ),
        None,
    )


def recombine(play: Crisis, errand: Errand) -> None:
    if parent := parent_for(play, errand):
        parts = [unit for unit in errand.units if unit.hex]
        play.send([unit.id for unit in parts], terms.SET_ASIDE)
        play.then(ev.Moved((parent.id,), (parts[0].hex,), "recombined"))
        if parent.face:
            play.then(ev.Flipped(parent.id, 0))
        trips.spend(play, parent, cost(play, parent))


def absorb(play: Crisis, errand: Errand) -> None:
    """11.2.2, 14.1.3. The first unit that is named takes in the others."""
    if len(errand.units) > 1:
        parent, *parts = errand.units
        play.send([unit.id for unit in parts], terms.SET_ASIDE)
        if parent.face:
            play.then(ev.Flipped(parent.id, max(parent.face - len(parts), 0)))
        trips.spend(play, parent, HANDLING * (parent.side == ISRAELI))
