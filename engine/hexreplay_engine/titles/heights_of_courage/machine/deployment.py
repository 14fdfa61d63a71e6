"""The machine sets up, brings in its reinforcements, and spends its replacements."""

from collections.abc import Sequence

from hexreplay_engine.bots.player import names
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.titledata.scenarios import Force
from hexreplay_engine.titles.heights_of_courage import terms, victory
from hexreplay_engine.titles.heights_of_courage.checks.replacements import points_for
from hexreplay_engine.titles.heights_of_courage.machine.player import HeightsPlayer
from hexreplay_engine.titles.heights_of_courage.terms import ISRAELI, SYRIAN
from hexreplay_engine.titles.standard_combat.checks.arrivals import arrival_hexes


def _sites(player: HeightsPlayer, force: Force) -> list[Hex]:
    """The nearest to the enemy first, more or less."""
    state = player.state
    hexes = [label for label in arrival_hexes(state, force) if state.is_home(label, force.side)]
    if force.areas[0].region == "strongpoint hexes":
        return hexes
    posts = sorted(state.region("strongpoint hexes"))
    mobile = (h for h in hexes if len(state.costs.steps(h, True, force.side)) > 2)
    return sorted(
        mobile, key=lambda h: state.ground.grid.nearest(h, posts) + 1.5 * player.dice.random()
    )


def set_up(player: HeightsPlayer, side: str) -> None:
    state, roster = player.state, player.state.setup.roster.values()
    for force in (f for f in state.scenario.forces if f.side == side and f.units and not f.turn):
        units = [state.unit(each.counter.id) for each in roster if each.force is force]
        sites = _sites(player, force)
        # The Syrians mass by brigade, and the Israelis are spread thin.
        for party in player.parties(
            units, lambda u: (side == SYRIAN and not player.follows(u)) or u.id
        ):
            free = [label for label in sites if player.has_room(party, label)]
            behind = free[len(free) // 2 :] if player.follows(party[0]) else free
            forts = {h: list(map(terms.is_strongpoint, state.board.at(h))) for h in behind}
            label = min(behind, key=lambda h: forts[h].count(terms.is_strongpoint(party[0])))
            for unit in party:
                player.write(f'place {side} "{unit.counter.designation}" {label}')


def _enter(player: HeightsPlayer, units: Sequence[Piece], hexes: Sequence[Hex], how: str) -> None:
    emptiest = sorted(hexes, key=lambda h: (len(player.state.board.at(h)), player.dice.random()))
    any(player.try_move(units, [label], how) for label in emptiest)


def arrive(player: HeightsPlayer, side: str) -> None:
    """Bring in the units that are due. They are only placed, and move with the rest."""
    state = player.state
    due = [unit for unit in state.waiting(side) if 0 < state.due(unit) <= state.board.turn]
    for party in player.parties(due, lambda unit: id(state.terms(unit))):
        if force := state.terms(party[0]):
            _enter(player, party, arrival_hexes(state, force), "enter")


def replace_losses(player: HeightsPlayer, side: str) -> None:
    state, points = player.state, points_for(player.state, side)
    own = (u for u in state.board.pieces.values() if u.side == side and not terms.is_strongpoint(u))
    worn = (unit for unit in own if unit.face or unit.status == "eliminated")
    for unit in sorted(worn, key=lambda unit: (not unit.hex, player.dice.random())):
        if not points or state.turn.spent[side, terms.REPLACEMENTS] >= points.value:
            return
        if not unit.hex:
            _enter(player, [unit], state.entry_hexes(side), terms.REBUILD)
        elif player.allows(ev.Flipped(unit.id, unit.face - 1)):
            player.write(f"restore {names([unit])}")


def fly(player: HeightsPlayer, side: str) -> None:
    """Commandos and paratroops land at or beside a star that the other side has."""
    state = player.state
    stars = [h for h in sorted(victory.stars(state, side)) if victory.controller(state, h) != side]
    fresh = (u for u in state.on_map(side) if u.id in state.turn.arrivals and terms.is_raider(u))
    for unit in list(fresh) if stars else ():
        hermon = [h for h in state.setup.map.landmark("Mount Hermon") if h in stars]
        star = player.dice.choice(hermon * (side == ISRAELI or state.board.turn == 1) or stars)
        for label in (star, *state.costs.steps(star, False, side)):
            event = ev.Moved((unit.id,), (label,), terms.AIRLIFT)
            dry = label == star or star in state.costs.steps(label, False, side)
            if dry and player.has_room([unit], label) and player.allows(event):
                player.write(f"{terms.AIRLIFT} {names([unit])} -> {label}")
                break
