"""Stocks of replacements, and the tank wrecks that add to them (12.0)."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from hexreplay_engine import events as ev
from hexreplay_engine.pieces import Piece
from hexreplay_engine.rules.crisis import politics, tables, terms, trips, zones
from hexreplay_engine.rules.crisis.memory import Errand, Wreck
from hexreplay_engine.rules.crisis.tables import Reading
from hexreplay_engine.rules.crisis.terms import EGYPTIAN, ISRAELI, SIDES

if TYPE_CHECKING:
    from hexreplay_engine.rules.crisis.play import Crisis

GROUND = ("tank", "Ti-67", "infantry", "anti-tank", "artillery")
PERISHABLE = ("SAM", "bridge", *terms.AIRCRAFT)
TRANSPORT = "ground transport"
_CODES = {"t": "tank", "ti": "Ti-67", "at": "anti-tank", "art": "artillery", "i": "infantry"} | {
    kind.lower(): kind for kind in PERISHABLE
}
_RECOVERS = {"held": {ISRAELI: 5, EGYPTIAN: 4}, "disputed": dict.fromkeys(SIDES, 3)}
SPONSORS = {ISRAELI: "US", EGYPTIAN: "USSR"}


def kind_for(unit: Piece) -> str:
    """The replacement that rebuilds a unit; empty if none does."""
    kind = unit.counter.type
    for name, kinds in (
        ("", ("commando", "garrison")),
        ("Ti-67", ("Ti-67 tank",)),
        ("tank", ("tank", "recon", "amphibious")),
        ("infantry", terms.INFANTRY),
        ("anti-tank", terms.ANTITANK),
        ("artillery", terms.ARTILLERY),
        (TRANSPORT, terms.CARRIERS),
        ("bridge", ("PMP", "Uniflote")),
        (kind, terms.AIRCRAFT),
    ):
        if kind in kinds:
            return name
    return ""


def use(play: Crisis, side: str, kind: str) -> None:
    play.war.stocks[side, kind] = max(play.war.stocks[side, kind] - 1, 0)


def _receive(play: Crisis, side: str, found: Reading | None, kinds: Sequence[str]) -> None:
    if not found:
        play.war.uncounted.update((side, kind) for kind in kinds)
    for code in found.value.lower().split(",") if found else ():
        if _CODES.get(code) in kinds:
            play.war.stocks[side, _CODES[code]] += 1


def receive(play: Crisis, side: str, kinds: Sequence[str]) -> None:
    """What the schedule and the side's airlift bring this turn."""
    row = play.calendar.row(play.board.turn)
    scheduled = tables.look_up(play.charts["Schedule"], row, f"{side} replacements")
    _receive(play, side, scheduled, [kind for kind in kinds if kind in (*GROUND, "SAM")])
    began = politics.airlift_began(play, side)
    if play.half is None:
        _receive(play, side, None, kinds)
    elif began is not None and began <= play.half and not play.night:
        day = (play.half - began) // 2 + 1
        _receive(play, side, tables.look_up(play.charts["Airlifts"], day, SPONSORS[side]), kinds)


def lapse(play: Crisis) -> None:
    for side in SIDES:
        for kind in PERISHABLE:
            if kind != "bridge":
                del play.war.stocks[side, kind]
                play.war.uncounted.discard((side, kind))


def absorb(play: Crisis, unit: Piece) -> None:
    use(play, unit.side, kind_for(unit))
    if unit.counter.type in terms.AIRCRAFT:
        return
    play.phase.replaced.add(unit.id)
    if unit.hex:
        trips.spend(play, unit, (trips.begun(play, unit).allowance or 0) // 2)
        play.war.hasty.add(unit.id)
    if play.board.phase == terms.INITIATIVE:
        trips.halt(play, unit, "3.6.2")


def rebuild(play: Crisis, unit: Piece) -> None:
    """It comes back with one step."""
    absorb(play, unit)
    if unit.face != (face := (play.profile(unit).full or unit.face + 1) - 1):
        play.then(ev.Flipped(unit.id, face))


def wreck_at(play: Crisis, errand: Errand) -> Wreck | None:
    there = [wreck for wreck in play.war.wrecks if wreck.hex == errand.place]
    wanted = (w for w in there if errand.detail in ("", w.side, w.kind.lower()))
    return next(wanted, None)


def recovery_number(play: Crisis, wreck: Wreck) -> int:
    """The highest roll that brings a replacement (12.2.3)."""
    enemy = play.enemy(wreck.side)
    own, other = (wreck.hex in zones.presence(play, side).zone for side in (wreck.side, enemy))
    friends = play.friends_at(wreck.hex, wreck.side)
    if play.friends_at(wreck.hex, enemy) or (other and not (own or friends)):
        return 0
    return _RECOVERS["held" if friends or (own and not other) else "disputed"][wreck.side]


def read_recovery(play: Crisis, errand: Errand) -> Reading | None:
    if not (wreck := wreck_at(play, errand)):
        return None
    most = recovery_number(play, wreck)
    why = f"Where {f'up to {most}' if most else 'no roll'} succeeds, a roll of {errand.total}"
    return Reading("recovered" if errand.total <= most else "lost", (play.ground.basis,), why)


def recover(play: Crisis, errand: Errand) -> None:
    if wreck := wreck_at(play, errand):
        play.war.wrecks.remove(wreck)
        play.war.stocks[wreck.side, wreck.kind] += errand.outcome == "recovered"
