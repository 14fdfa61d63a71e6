"""The ten conditions of each side, numbered in the rulebook's order (19.2)."""

import re
from collections.abc import Iterable

from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.titles.crisis import arrivals, supply, terms, victory, zones
from hexreplay_engine.titles.crisis.state import CrisisState
from hexreplay_engine.titles.crisis.state_data import Action
from hexreplay_engine.titles.crisis.terms import EGYPTIAN, ISRAELI

NEEDED = 4
_SOLIDARITY = 10
_SOLIDARITY_TURNS = 6


def _steps(state: CrisisState, group: Iterable[Piece]) -> int:
    return state.steps(*(u for u in group if u.type not in (*terms.HQS, "commander", "garrison")))


def _israeli(state: CrisisState) -> list[bool]:
    def has(place: str) -> bool:
        return all(zones.controller(state, h) == ISRAELI for h in state.setup.map.landmark(place))

    war = state.war
    entries = (
        zones.controller(state, label) == ISRAELI for label in state.region("Egyptian entry")
    )
    sams = (state.defences[f"{zone} SAM"].value for zone in ("Ismailia", "Suez"))
    blank = not state.costs.west  # With no Canal, every hex is on the Israelis' bank.
    return [
        sum(entries) >= 3,
        False,
        war.ground_losses[EGYPTIAN] >= 250,
        not blank and has("Port Said"),
        not blank and (has("Qantara") or has("Ismailia")),
        not blank and (has("Suez") or has("Port Tewfik")),
        war.warplane_losses[EGYPTIAN] >= 25,
        any(value is not None and value <= 3 for value in sams),
    ]


def _egyptian(state: CrisisState) -> list[bool]:
    def has(*places: str) -> bool:
        hexes = (label for place in places for label in state.setup.map.landmark(place))
        return any(victory.holds(state, EGYPTIAN, label) for label in hexes)

    war, inland = state.war, state.region("strongpoint") - state.costs.banks
    return [
        sum(victory.holds(state, EGYPTIAN, label) for label in inland) >= 7,
        war.bridges_lost[ISRAELI] > 0,
        has("Baluza"),
        has("El Tasa"),
        has("Giddi Pass", "Mitla Pass"),
        war.ground_losses[ISRAELI] >= 75,
        war.ground_losses[ISRAELI] >= 200,
        war.warplane_losses[ISRAELI] >= 10,
        war.warplane_losses[ISRAELI] >= 14,
    ]


def met(state: CrisisState, side: str) -> frozenset[int]:
    """Return the numbers of the conditions that a side has met."""
    now = _israeli(state) if side == ISRAELI else _egyptian(state)
    lasting = (number for whose, number in state.war.achieved if whose == side)
    return frozenset((*(number for number, holds in enumerate(now, 1) if holds), *lasting))


def end_player_turn(state: CrisisState, side: str) -> None:
    """Record the conditions that are judged as a side's player-turn ends."""
    war = state.war
    starved = _steps(state, supply.cut_off(state, state.enemy(side)))
    if side == ISRAELI:
        across = _steps(state, arrivals.israelis_west(state))
        war.achieved.update(
            (side, n) for n, holds in ((2, across >= 30), (9, starved >= 20)) if holds
        )
        return
    if starved >= 15:
        war.achieved.add((side, 10))
    brigades = [u for u in map(state.unit, state.turn.attacked_with) if state.profile(u).brigade]
    tanks = sum(unit.type == "tank" for unit in brigades)
    # Any twelve of them will do, so six of tanks are enough.
    if len(brigades) >= 12 and tanks >= 6:
        war.solidarity = 0
    elif 0 < war.solidarity <= state.board.turn:
        war.achieved.add((ISRAELI, _SOLIDARITY))


def draw(state: CrisisState, action: Action) -> None:
    """Record the chits that a side has drawn."""
    state.war.chits[action.side] = tuple(map(int, re.findall(r"\d+", action.detail)))


def demand_solidarity(state: CrisisState, _action: Action) -> None:
    state.war.solidarity = state.board.turn + _SOLIDARITY_TURNS


def winner(state: CrisisState) -> str:
    """Return the side that has met enough of its chits' conditions, if any."""
    chits = state.war.chits if state.special.sudden_death else {}
    return next((s for s in chits if len(met(state, s) & set(chits[s])) >= NEEDED), "")
