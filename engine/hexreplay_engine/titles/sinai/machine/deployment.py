"""The machine sets up, and brings in its reinforcements."""

from hexreplay_engine.mechanics.arrivals import starting_units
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
    home = state.home(unit)
    if hold and home == EGYPT and not (profile(unit).mechanized or state.board.at(hold)):
        return hold
    area = state.region_set(*(each.region for each in force.areas)) & geography.land
    area &= ~state.occupied(state.enemy(unit.side)) & ~sets.of([hold])
    area &= supply.supplied_hexes(state, home) & sets.spread(
        sets.every, state.costs.lines("clear", "road")
    )
    if is_sam(unit) or is_supply(unit):
        others = sum(geography.countries.values()) - geography.countries[home]
        area &= ~sets.spread(others) & ~sets.spread(sets.spread(sets.of(state.sams())))
    depth = _BEHIND_THE_LINE * (is_supply(unit) or unit.side == ISRAELI)
    for far, ring in enumerate(sets.rings(_front(player, unit), sets.every, {1: sets.anywhere})):
        roomy = (label for label in sets.labels(ring & area) if player.has_room([unit], label))
        free = [label for label in roomy if len(state.board.at(label)) < 2]
        if free and far >= depth:
            return player.dice.choice(free)
    raise ValueError(f"There is no room to set up {unit.name}.")


def set_up(player: SinaiPlayer) -> None:
    unplaced = [each for each in starting_units(player.state) if not each[0].hex]
    for unit, force in sorted(unplaced, key=lambda each: each[0].side != ARAB):
        name = unit.counter.designation and f' "{unit.counter.designation}"'
        label = _site(player, unit, force)
        player.write(f"place {unit.side} {unit.factors} {unit.type}{name} {label}")


def arrive(player: SinaiPlayer, side: str) -> None:
    """Bring in the units that are due. They are only placed, and move with the rest."""
    state = player.state
    for unit in filter(state.is_due, state.waiting(side)):
        if (force := state.terms(unit)) and not state.idle(unit):
            choices = arrival_hexes(state, unit, force)
            choices.sort(key=lambda h: (not player.has_room([unit], h), player.gap(h, side)))
            any(
                player.try_move([unit], [h], "enter")
                for h in choices[: 1 if force.trigger else None]
            )
