"""The machine sets up, brings in its reinforcements, and spends its replacements."""

from collections.abc import Sequence

from hexreplay_engine import events as ev
from hexreplay_engine.data.scenarios import Force
from hexreplay_engine.hexes import Hex
from hexreplay_engine.pieces import Piece
from hexreplay_engine.rules.heights_of_courage import terms, victory
from hexreplay_engine.rules.heights_of_courage.checks.replacements import points_for
from hexreplay_engine.rules.heights_of_courage.machine.staff import GolanStaff
from hexreplay_engine.rules.heights_of_courage.terms import ISRAELI, SYRIAN
from hexreplay_engine.rules.standard_combat.checks.arrivals import gates


def _sites(staff: GolanStaff, force: Force) -> list[Hex]:
    """The nearest to the enemy first, more or less."""
    play = staff.play
    hexes = [label for label in gates(play, force) if play.is_home(label, force.side)]
    if force.areas[0].region == "strongpoint hexes":
        return hexes
    posts = sorted(play.region("strongpoint hexes"))
    mobile = (h for h in hexes if len(play.going.steps(h, True, force.side)) > 2)
    return sorted(
        mobile, key=lambda h: play.ground.grid.nearest(h, posts) + 1.5 * staff.dice.random()
    )


def set_up(staff: GolanStaff, side: str) -> None:
    play, roster = staff.play, staff.play.setting.roster.values()
    for force in (f for f in play.scenario.forces if f.side == side and f.units and not f.turn):
        units = [play.unit(each.counter.id) for each in roster if each.force is force]
        sites = _sites(staff, force)
        # The Syrians mass by brigade, and the Israelis are spread thin.
        for party in staff.parties(
            units, lambda u: (side == SYRIAN and not staff.follows(u)) or u.id
        ):
            free = [label for label in sites if staff.has_room(party, label)]
            behind = free[len(free) // 2 :] if staff.follows(party[0]) else free
            label = min(
                behind,
                key=lambda h: sum(
                    terms.is_strongpoint(u) == terms.is_strongpoint(party[0])
                    for u in play.board.at(h)
                ),
            )
            for unit in party:
                staff.pen.write(f'place {side} "{unit.counter.designation}" {label}')


def _enter(staff: GolanStaff, units: Sequence[Piece], hexes: Sequence[Hex], how: str) -> None:
    play, pieces = staff.play, tuple(unit.id for unit in units)
    for label in sorted(hexes, key=lambda h: (len(play.board.at(h)), staff.dice.random())):
        if staff.allows(ev.Moved(pieces, (label,), how)):
            staff.pen.write(f"{how} {staff.names(units)} {label}")
            return


def _due(staff: GolanStaff, side: str) -> list[Piece]:
    play = staff.play
    waiting = (u for u in play.board.pieces.values() if u.status == "waiting" and u.side == side)
    return [unit for unit in waiting if 0 < play.due(unit) <= play.board.turn]


def arrive(staff: GolanStaff, side: str) -> None:
    """Units are only placed. They move with the rest."""
    play = staff.play
    for party in staff.parties(_due(staff, side), lambda unit: id(play.terms(unit))):
        if force := play.terms(party[0]):
            _enter(staff, party, gates(play, force), "enter")


def replace_losses(staff: GolanStaff, side: str) -> None:
    play, points = staff.play, points_for(staff.play, side)
    own = (u for u in play.board.pieces.values() if u.side == side and not terms.is_strongpoint(u))
    worn = (unit for unit in own if unit.face or unit.status == "eliminated")
    for unit in sorted(worn, key=lambda unit: (not unit.hex, staff.dice.random())):
        if not points or play.turn.spent[side, terms.REPLACEMENTS] >= points.value:
            return
        if not unit.hex:
            _enter(staff, [unit], play.entry_hexes(side), terms.REBUILD)
        elif staff.allows(ev.Flipped(unit.id, unit.face - 1)):
            staff.pen.write(f"restore {staff.names([unit])}")


def fly(staff: GolanStaff, side: str) -> None:
    """Commandos and paratroops land at or beside a star that the other side has."""
    play, grid = staff.play, staff.play.ground.grid
    stars = [h for h in sorted(victory.stars(play, side)) if victory.controller(play, h) != side]
    fresh = (u for u in play.on_map(side) if u.id in play.turn.arrivals and terms.is_raider(u))
    for unit in list(fresh) if stars else ():
        hermon = [h for h in play.setting.map.landmark("Mount Hermon") if h in stars]
        star = staff.dice.choice(
            hermon if hermon and (side == ISRAELI or play.board.turn == 1) else stars
        )
        for label in (
            star,
            *(h for h in grid.neighbours[star] if star in play.going.steps(h, False, side)),
        ):
            event = ev.Moved((unit.id,), (label,), terms.AIRLIFT)
            dry = label == star or label in play.going.steps(star, False, side)
            if dry and staff.has_room([unit], label) and staff.allows(event):
                staff.pen.write(f"{terms.AIRLIFT} {staff.names([unit])} -> {label}")
                break
