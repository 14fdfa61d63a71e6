"""Hits from artillery and from the air, and what they do (10.2, 18.7)."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from hexreplay_engine.pieces import Piece
from hexreplay_engine.rules.crisis import debts, deeds, defences, tables, zones
from hexreplay_engine.rules.crisis.memory import Debt, Errand
from hexreplay_engine.rules.crisis.tables import Reading
from hexreplay_engine.rules.crisis.terms import ISRAELI
from hexreplay_engine.rules.crisis.units import unknown
from hexreplay_engine.rules.findings import Gap

if TYPE_CHECKING:
    from hexreplay_engine.rules.crisis.play import Crisis

DUG_IN = "dug in"
_MOST_STRENGTH = 3
_DUG_IN_MODIFIER = 2


def is_divisional(play: Crisis, gun: Piece) -> bool:
    """For Israeli artillery: all but Southern Command's (10.2.1)."""
    profile = play.profile(gun)
    return gun.side == ISRAELI and bool(profile.hq) and "soc" not in (profile.hq, profile.name)


def range_to(play: Crisis, gun: Piece, where: str) -> float:
    return play.ground.grid.nearest(gun.hex, where.split("/")) if gun.hex and where else 0


def _row(play: Crisis, side: str, target: str, where: str) -> str:
    if "/" in where:
        return "bridge"
    if target not in ("", DUG_IN):
        return {"site": "SAM site", "display": "display"}.get(target, "track")
    stack = debts.can_be_hit(play.friends_at(where, play.enemy(side)))
    sheltered = stack == [zones.in_strongpoint(play, where, play.enemy(side))]
    return "strongpoint" if sheltered else "ground"


def read_hits(
    play: Crisis, side: str, target: str, where: str, strength: int, roll: int
) -> Reading | Gap:
    column = tables.read(play.charts["Targets"], _row(play, side, target, where), strength)
    if isinstance(column, Gap):
        return column
    found = tables.read(
        play.charts["Hits"], roll + _DUG_IN_MODIFIER * (target == DUG_IN), column.value
    )
    return found if isinstance(found, Gap) else found._replace(value=deeds.HITS[int(found.value)])


def aim(errand: Errand) -> str:
    return re.sub(r"\s*[-+]\d$", "", errand.detail)


def open_fire(play: Crisis, errand: Errand) -> None:
    play.turn.fired.update(gun.id for gun in errand.units)


def read_bombardment(play: Crisis, errand: Errand) -> Reading | Gap:
    factors = [
        1
        if is_divisional(play, gun) and range_to(play, gun, errand.place) > 1
        else play.profile(gun).combat
        for gun in errand.units
    ]
    if None in factors:
        return unknown("factors")
    strength = min(sum(filter(None, factors)), _MOST_STRENGTH)
    return read_hits(play, errand.side, aim(errand), errand.place, strength, errand.total)


def bombard(play: Crisis, errand: Errand) -> None:
    if aim(errand) != "site":
        strike(play, errand, aim(errand), errand.place, "10.2.3")
    elif errand.hits:
        defences.ruin(play, [errand.place])


def strike(
    play: Crisis, errand: Errand, target: str, where: str, rule: str, debt: Debt | None = None
) -> Debt | None:
    """On a bridge or a stack. The hits of one mission add up to one debt."""
    if bridge := play.war.bridges.get(where):
        bridge.turned += errand.hits
        return None
    if not debt:
        stack = debts.can_be_hit(play.friends_at(where, play.enemy(errand.side)))
        cause = "the bombardment" if errand.verb == "bombard" else "the air strike"
        debt = debts.owe(play, Debt(rule, cause, errand.mark, [u.id for u in stack], 0, "hits"))
        debt.dug_in_first = target == DUG_IN
    debt.steps = (debt.steps or 0) + errand.hits
    return debt


def allocate(play: Crisis, errand: Errand) -> None:
    """On an odd die the attacker picks the odd hits, and on an even die the even ones."""
    if debt := next((d for d in reversed(play.phase.debts) if d.kind == "hits"), None):
        debt.attacker_picks = errand.total % 2
