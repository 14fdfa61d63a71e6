"""The machine sets up, and brings in its reinforcements."""

from hexreplay_engine import events as ev
from hexreplay_engine.data.scenarios import Force
from hexreplay_engine.hexes import Hex
from hexreplay_engine.pieces import Piece
from hexreplay_engine.rules.sinai import supply
from hexreplay_engine.rules.sinai.checks.arrivals import gates
from hexreplay_engine.rules.sinai.machine.staff import Staff
from hexreplay_engine.rules.sinai.special import ARAB, ARAB_COUNTRIES, EGYPT, ISRAEL, ISRAELI
from hexreplay_engine.rules.sinai.units import is_sam, is_supply, profile

_BEHIND_THE_LINE = 2
_SHARES = {EGYPT: 0.55, "Syria": 0.25, "Jordan": 0.2}


def _front(staff: Staff, unit: Piece) -> int:
    """The ground that a unit is set up to face."""
    play = staff.play
    countries = play.geography.countries
    if unit.side == ARAB:
        return countries[ISRAEL]
    homes = {play.home(each) for each in play.board.pieces.values()}
    foes = [country for country in ARAB_COUNTRIES if country in homes]
    return countries[staff.dice.choices(foes, [_SHARES[each] for each in foes])[0]]


def _site(staff: Staff, unit: Piece, force: Force) -> Hex:
    play, geography, sets = staff.play, staff.play.geography, staff.play.geography.sets
    special, hold = play.special, play.special.must_hold
    if profile(unit).nation == "Palestinian" and special.palestinians_in_gaza:
        return staff.dice.choice(play.setting.map.landmark("Gaza Strip"))
    if (
        hold
        and play.home(unit) == EGYPT
        and not profile(unit).mechanized
        and not play.board.at(hold)
    ):
        return hold
    area = geography.region(*(each.region for each in force.areas)) & geography.land
    area &= ~play.occupied(play.enemy(unit.side)) & ~sets.of([hold])
    area &= supply.supplied_hexes(play, play.home(unit)) & sets.spread(
        sets.every, play.going.clear_and_roads
    )
    if is_sam(unit) or is_supply(unit):
        others = sum(
            hexes for name, hexes in geography.countries.items() if name != play.home(unit)
        )
        area &= ~sets.spread(others) & ~sets.spread(sets.spread(sets.of(play.sams())))
    depth = _BEHIND_THE_LINE * (is_supply(unit) or unit.side == ISRAELI)
    for far, ring in enumerate(sets.rings(_front(staff, unit), sets.every, {1: sets.anywhere})):
        free = [
            h
            for h in sets.labels(ring & area)
            if len(play.board.at(h)) < 2 and staff.has_room(unit, h)
        ]
        if free and far >= depth:
            return staff.dice.choice(free)
    raise ValueError(f"There is no room to set up {unit.counter.name}.")


def set_up(staff: Staff) -> None:
    play = staff.play
    for side in (ARAB, ISRAELI):
        for counter, force, start in play.setting.roster.values():
            if counter.side == side and not (start or force.turn or force.trigger):
                label = _site(staff, play.unit(counter.id), force)
                name = f'"{counter.designation}"' if counter.designation else ""
                parts = ("place", side, counter.factors, counter.type, name, label)
                staff.pen.write(" ".join(filter(None, parts)))


def arrive(staff: Staff, side: str) -> None:
    """Each unit is only placed. It moves with the rest."""
    play = staff.play
    foes = [unit.hex for unit in play.on_map(play.enemy(side))]
    for unit in list(play.board.pieces.values()):
        if unit.status != "waiting" or unit.side != side or not play.is_due(unit):
            continue
        if not (force := play.terms(unit)) or play.idle(unit):
            continue
        choices = gates(play, unit, force)
        choices.sort(key=lambda h: (not staff.has_room(unit, h), play.ground.grid.nearest(h, foes)))
        for label in choices[: 1 if force.trigger else None]:
            if staff.allows(ev.Moved((unit.id,), (label,), "enter")):
                staff.pen.write(f"enter {unit.id} {label}")
                break
