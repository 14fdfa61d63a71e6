"""The machine sets up, and brings in its reinforcements."""

from hexreplay_engine.model import events as ev
from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.titledata.scenarios import Force
from hexreplay_engine.titles.sinai import supply
from hexreplay_engine.titles.sinai.checks.arrivals import arrival_hexes
from hexreplay_engine.titles.sinai.machine.player import SinaiPlayer
from hexreplay_engine.titles.sinai.special import ARAB, ARAB_COUNTRIES, EGYPT, ISRAEL, ISRAELI
from hexreplay_engine.titles.sinai.units import is_sam, is_supply, profile

_BEHIND_THE_LINE = 2
_SHARES = {EGYPT: 0.55, "Syria": 0.25, "Jordan": 0.2}


def _front(player: SinaiPlayer, unit: Piece) -> int:
    """The ground that a unit is set up to face."""
    state = player.state
    countries = state.geography.countries
    if unit.side == ARAB:
        return countries[ISRAEL]
    homes = {state.home(each) for each in state.board.pieces.values()}
    foes = [country for country in ARAB_COUNTRIES if country in homes]
    return countries[player.dice.choices(foes, [_SHARES[each] for each in foes])[0]]


def _site(player: SinaiPlayer, unit: Piece, force: Force) -> Hex:
    state, geography, sets = player.state, player.state.geography, player.state.sets
    special, hold = state.special, state.special.must_hold
    if profile(unit).nation == "Palestinian" and special.palestinians_in_gaza:
        return player.dice.choice(state.setup.map.landmark("Gaza Strip"))
    if (
        hold
        and state.home(unit) == EGYPT
        and not profile(unit).mechanized
        and not state.board.at(hold)
    ):
        return hold
    area = state.region_set(*(each.region for each in force.areas)) & geography.land
    area &= ~state.occupied(state.enemy(unit.side)) & ~sets.of([hold])
    area &= supply.supplied_hexes(state, state.home(unit)) & sets.spread(
        sets.every, state.costs.clear_and_roads
    )
    if is_sam(unit) or is_supply(unit):
        others = sum(
            hexes for name, hexes in geography.countries.items() if name != state.home(unit)
        )
        area &= ~sets.spread(others) & ~sets.spread(sets.spread(sets.of(state.sams())))
    depth = _BEHIND_THE_LINE * (is_supply(unit) or unit.side == ISRAELI)
    for far, ring in enumerate(sets.rings(_front(player, unit), sets.every, {1: sets.anywhere})):
        free = [
            h
            for h in sets.labels(ring & area)
            if len(state.board.at(h)) < 2 and player.has_room(unit, h)
        ]
        if free and far >= depth:
            return player.dice.choice(free)
    raise ValueError(f"There is no room to set up {unit.name}.")


def set_up(player: SinaiPlayer) -> None:
    state = player.state
    for side in (ARAB, ISRAELI):
        for counter, force, start in state.setup.roster.values():
            if counter.side == side and not (start or force.turn or force.trigger):
                label = _site(player, state.unit(counter.id), force)
                name = f'"{counter.designation}"' if counter.designation else ""
                parts = ("place", side, counter.factors, counter.type, name, label)
                player.writer.write(" ".join(filter(None, parts)))


def arrive(player: SinaiPlayer, side: str) -> None:
    """Bring in the units that are due. They are only placed, and move with the rest."""
    state = player.state
    foes = [unit.hex for unit in state.on_map(state.enemy(side))]
    for unit in list(state.board.pieces.values()):
        if unit.status != "waiting" or unit.side != side or not state.is_due(unit):
            continue
        if not (force := state.terms(unit)) or state.idle(unit):
            continue
        choices = arrival_hexes(state, unit, force)
        choices.sort(
            key=lambda h: (not player.has_room(unit, h), state.ground.grid.nearest(h, foes))
        )
        for label in choices[: 1 if force.trigger else None]:
            if player.allows(ev.Moved((unit.id,), (label,), "enter")):
                player.writer.write(f"enter {unit.id} {label}")
                break
