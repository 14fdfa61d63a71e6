"""The ten conditions of each side, numbered in the rulebook's order (19.2)."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

from hexreplay_engine.pieces import Piece
from hexreplay_engine.rules.crisis import arrivals, supply, terms, victory, zones
from hexreplay_engine.rules.crisis.memory import Errand
from hexreplay_engine.rules.crisis.terms import EGYPTIAN, ISRAELI

if TYPE_CHECKING:
    from hexreplay_engine.rules.crisis.play import Crisis

NEEDED = 4
_SOLIDARITY = 10
_SOLIDARITY_TURNS = 6


def _steps(play: Crisis, group: Iterable[Piece]) -> int:
    fighting = (u for u in group if u.counter.type not in (*terms.HQS, "commander", "garrison"))
    return sum(play.profile(unit).steps or 1 for unit in fighting)


def _israeli(play: Crisis) -> list[bool]:
    def has(place: str) -> bool:
        return all(zones.controller(play, h) == ISRAELI for h in play.setting.map.landmark(place))

    war = play.war
    entries = (zones.controller(play, label) == ISRAELI for label in play.region("Egyptian entry"))
    sams = (play.defences[f"{zone} SAM"].value for zone in ("Ismailia", "Suez"))
    blank = not play.going.west  # With no Canal, every hex is on the Israelis' bank.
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


def _egyptian(play: Crisis) -> list[bool]:
    def has(*places: str) -> bool:
        hexes = (label for place in places for label in play.setting.map.landmark(place))
        return any(victory.holds(play, EGYPTIAN, label) for label in hexes)

    war, inland = play.war, play.region("strongpoint") - play.going.banks
    return [
        sum(victory.holds(play, EGYPTIAN, label) for label in inland) >= 7,
        war.bridges_lost[ISRAELI] > 0,
        has("Baluza"),
        has("El Tasa"),
        has("Giddi Pass", "Mitla Pass"),
        war.ground_losses[ISRAELI] >= 75,
        war.ground_losses[ISRAELI] >= 200,
        war.warplane_losses[ISRAELI] >= 10,
        war.warplane_losses[ISRAELI] >= 14,
    ]


def met(play: Crisis, side: str) -> frozenset[int]:
    now = _israeli(play) if side == ISRAELI else _egyptian(play)
    lasting = (number for whose, number in play.war.achieved if whose == side)
    return frozenset((*(number for number, holds in enumerate(now, 1) if holds), *lasting))


def end_player_turn(play: Crisis, side: str) -> None:
    war = play.war
    starved = _steps(play, supply.cut_off(play, play.enemy(side)))
    if side == ISRAELI:
        across = _steps(play, arrivals.israelis_west(play))
        war.achieved.update(
            (side, n) for n, holds in ((2, across >= 30), (9, starved >= 20)) if holds
        )
        return
    if starved >= 15:
        war.achieved.add((side, 10))
    brigades = [u for u in map(play.unit, play.turn.attacked_with) if play.profile(u).brigade]
    tanks = sum(unit.counter.type == "tank" for unit in brigades)
    # Any twelve of them will do, so six of tanks are enough.
    if len(brigades) >= 12 and tanks >= 6:
        war.solidarity = 0
    elif 0 < war.solidarity <= play.board.turn:
        war.achieved.add((ISRAELI, _SOLIDARITY))


def draw(play: Crisis, errand: Errand) -> None:
    play.war.chits[errand.side] = tuple(map(int, re.findall(r"\d+", errand.detail)))


def demand_solidarity(play: Crisis, _errand: Errand) -> None:
    play.war.solidarity = play.board.turn + _SOLIDARITY_TURNS


def winner(play: Crisis) -> str:
    chits = play.war.chits if play.special.sudden_death else {}
    return next((s for s in chits if len(met(play, s) & set(chits[s])) >= NEEDED), "")
