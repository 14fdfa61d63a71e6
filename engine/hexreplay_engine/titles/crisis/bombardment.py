"""Hits from artillery and from the air, and what they do (10.2, 18.7)."""

import re

from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.titles.crisis import air_defences, losses, tables, zones
from hexreplay_engine.titles.crisis.state import CrisisState
from hexreplay_engine.titles.crisis.state_data import Action, PendingLoss
from hexreplay_engine.titles.crisis.tables import TableResult
from hexreplay_engine.titles.crisis.terms import ISRAELI
from hexreplay_engine.titles.crisis.units import missing_value

DUG_IN = "dug in"
_MOST_STRENGTH = 3
_DUG_IN_MODIFIER = 2
_CAUSES = {"bombard": ("10.2.3", "the bombardment"), "bomb": ("18.7.2", "the air strike")}


def is_divisional(state: CrisisState, gun: Piece) -> bool:
    """Whether a gun is Israeli, and not Southern Command's (10.2.1)."""
    profile = state.profile(gun)
    return gun.side == ISRAELI and bool(profile.hq) and "soc" not in (profile.hq, profile.name)


def range_to(state: CrisisState, gun: Piece, where: str) -> float:
    return state.ground.grid.nearest(gun.hex, where.split("/")) if gun.hex and where else 0


def _row(state: CrisisState, side: str, target: str, where: str) -> str:
    if "/" in where:
        return "bridge"
    if target not in ("", DUG_IN):
        return {"site": "SAM site", "display": "display"}.get(target, "track")
    stack = losses.can_be_hit(state.friends_at(where, state.enemy(side)))
    sheltered = stack == [zones.in_strongpoint(state, where, state.enemy(side))]
    return "strongpoint" if sheltered else "ground"


def read_hits(
    state: CrisisState, side: str, target: str, where: str, strength: int, roll: int
) -> TableResult:
    """Read the hits that a roll gives a strength against a target."""
    column = tables.read(state.charts["Targets"], _row(state, side, target, where), strength)
    roll += _DUG_IN_MODIFIER * (target == DUG_IN)
    return tables.read_hits(state.charts["Hits"], roll, column.value)


def target_kind(action: Action) -> str:
    return re.sub(r"\s*[-+]\d$", "", action.detail)


def open_fire(state: CrisisState, action: Action) -> None:
    """Record that guns have fired in this player-turn."""
    state.turn.fired.update(gun.id for gun in action.units)


def read_bombardment(state: CrisisState, action: Action) -> TableResult:
    """Read the roll of an artillery bombardment."""
    total, gap = 0, missing_value("factors")
    for gun in action.units:
        afar = is_divisional(state, gun) and range_to(state, gun, action.place) > 1
        total += 1 if afar else tables.required(state.profile(gun).combat, gap)
    strength = min(total, _MOST_STRENGTH)
    return read_hits(state, action.side, target_kind(action), action.place, strength, action.total)


def bombard(state: CrisisState, action: Action) -> None:
    """Apply the hits of an artillery bombardment."""
    if target_kind(action) != "site":
        strike(state, action, target_kind(action), action.place)
    elif action.hits:
        air_defences.destroy_sites(state, [action.place])


def strike(
    state: CrisisState, action: Action, target: str, where: str, loss: PendingLoss | None = None
) -> PendingLoss | None:
    """Apply hits to a bridge or a stack. Those of one mission add up to one pending loss."""
    if bridge := state.war.bridges.get(where):
        bridge.turned += action.hits
        return None
    if not loss:
        stack = losses.can_be_hit(state.friends_at(where, state.enemy(action.side)))
        loss = state.owe(*_CAUSES[action.verb], [unit.id for unit in stack], 0, action.mark)
        loss.kind, loss.dug_in_first = "hits", target == DUG_IN
    loss.steps = (loss.steps or 0) + action.hits
    return loss


def allocate(state: CrisisState, action: Action) -> None:
    """Record who picks the hits: the attacker has the odd ones on an odd die, else the even."""
    if loss := next((d for d in reversed(state.phase.pending_losses) if d.kind == "hits"), None):
        loss.attacker_picks = action.total % 2
