"""What the replay shows of the rules' state: words on counters, signs on the map, and tracks."""

from __future__ import annotations

from collections import Counter as Tally
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from hexreplay_engine.data.titles import Setting
from hexreplay_engine.hexes import Hex, Hexside, hexside
from hexreplay_engine.pieces import PieceId
from hexreplay_engine.problems import counted
from hexreplay_engine.rules.crisis import (
    bridges,
    defences,
    hangars,
    politics,
    replacements,
    supply,
    terms,
    victory,
)
from hexreplay_engine.rules.crisis.memory import Mission
from hexreplay_engine.rules.crisis.terms import EGYPTIAN, SIDES
from hexreplay_engine.rules.ground import Ground, Outline
from hexreplay_engine.rules.play import Sign

if TYPE_CHECKING:
    from hexreplay_engine.rules.crisis.play import Crisis

_ROLES = {"strike": "strike", "cas": "support", "transport": "airlift"}


def conditions(play: Crisis) -> dict[PieceId, str]:
    """One word to a counter, the later kinds winning. Supply is shown as each phase began."""
    war, turn = play.war, play.turn
    if play.shown_for != (play.now, len(war.bridges)):
        play.shown_for = (play.now, len(war.bridges))
        play.shown_cut_off = (
            [u.id for side in SIDES for u in supply.cut_off(play, side)] if play.board.turn else []
        )
    kinds: dict[str, Iterable[PieceId]] = {
        "aboard": war.riders,
        "hasty": war.hasty,
        "fired": turn.fired,
        "committed": turn.committed,
        "building": war.building,
        "no supply": (
            u for u in play.shown_cut_off if terms.UNSUPPLIED not in play.unit(u).markers
        ),
        "breakthru": turn.breakthru,
    }
    return {unit: word for word, group in kinds.items() for unit in group if play.unit(unit).hex}


def _aloft(play: Crisis, mission: Mission) -> Iterator[Sign]:
    if not (where := "".join(mission.where[:1]) or _stand_for(play, mission)):
        return
    roles = (
        (mission.planes, _ROLES[mission.verb]),
        (mission.escorts, "escort"),
        (mission.interceptors, "intercept"),
    )
    for planes, role in roles:
        for plane in planes:
            gone = "shot down" if play.unit(plane).status == "eliminated" else "aborted"
            yield Sign(where, gone if plane in mission.out else role, piece=plane)


def _stand_for(play: Crisis, mission: Mission) -> Hex:
    """A strike on a track or on airfields has no hex, so it is shown over a likely place."""
    zone = next((zone for zone in terms.ZONES if mission.target.startswith(zone.lower())), "")
    place = zone or ("El Tasa" if mission.side == EGYPTIAN else "Ismailia")
    return play.setting.map.landmark(place)[0]


def signs(play: Crisis) -> tuple[Sign, ...]:
    war, found = play.war, list[Sign]()
    for where, bridge in war.bridges.items():
        price = (
            None
            if bridges.contested(play, where, bridge.side)
            else bridges.edge(play, bridge, bridge.turned)
        )
        state = "blocked" if not price else f"+{price.points:g}" if price.exact else ""
        found.append(Sign(where, state, bridge.side))
    found += [Sign(label, "bridgehead", side) for label, (side, _) in war.bridgeheads.items()]
    wrecks = Tally((wreck.hex, wreck.side) for wreck in war.wrecks)
    found += [Sign(label, counted(count, "wreck"), side) for (label, side), count in wrecks.items()]
    found += [Sign(label, "destroyed") for label in sorted(war.ruined_sites)]
    return (*found, *(_aloft(play, play.mission) if play.mission else ()))


def _defence(play: Crisis, name: str) -> str:
    track = play.defences[name]
    return track.box or (f"−{track.down}" if track.down else "full")


def _of_side(play: Crisis, side: str) -> dict[str, int | str]:
    war, found = play.war, dict[str, int | str]()
    for kind in ("radar", "SAM"):
        names = [
            name for name in defences.NAMES if name.endswith(kind) and defences.owner(name) == side
        ]
        found[kind] = " / ".join(_defence(play, name) for name in names)
    boxes = (terms.READY_1, terms.READY_2, terms.FLOWN, terms.GOLAN)
    parked = Tally(hangars.box_of(play, unit) for unit in hangars.air_force(play, side, *boxes))
    if parked:
        counts = {
            "ready": parked[terms.READY_1] + parked[terms.READY_2],
            "flown": parked[terms.FLOWN],
            "on the Golan": parked[terms.GOLAN],
        }
        found["aircraft"] = ", ".join(f"{n} {state}" for state, n in counts.items() if n)
    if stocks := [f"{n} {kind}" for kind in replacements.GROUND if (n := war.stocks[side, kind])]:
        found["replacements"] = ", ".join(stocks)
    if side in war.met:
        found["losses"] = (
            f"{war.ground_losses[side]} VP, {counted(war.air_losses[side], 'air step')}"
        )
        found["sudden death"] = f"{len(war.met[side])} of 10"
    return found


def tracks(play: Crisis) -> dict[tuple[str, str], int | str]:
    found: dict[tuple[str, str], int | str] = {}
    if row := play.calendar.row(play.board.turn):
        found["", "October"] = row.replace(" ", ", ")
    total = victory.total(play.banked)
    found["", terms.VP_TOTAL] = f"{total:+}".replace("-", "−") if total else 0
    if play.war.ceasefire or play.war.violations:
        found["", "ceasefire after turn"] = politics.last_turn(play)
    return found | {(s, name): value for s in SIDES for name, value in _of_side(play, s).items()}


def outline(setting: Setting, ground: Ground) -> Outline:
    regions, grid = ground.regions, ground.grid

    def rim(inside: frozenset[Hex]) -> set[Hexside]:
        return {
            hexside(h, other) for h in inside for other in grid.neighbours[h] if other not in inside
        }

    drawn = {
        "Bar Lev hex": regions["strongpoint"],
        "SAM site": regions["SAM site"],
        "airfields": regions["airbase"],
        "Israeli entry": regions["Israeli entry"],
        "Egyptian entry": regions["Egyptian entry"],
    }
    passes = [h for name in ("Giddi Pass", "Mitla Pass") for h in setting.map.landmark(name)]
    limits = {"SAM belt": rim(regions["SAM belt"]), "radar boundary": rim(regions["Ismailia zone"])}
    return Outline(
        {name: sorted(hexes) for name, hexes in drawn.items() if hexes} | {"pass": passes},
        limits={name: sorted(sides) for name, sides in limits.items() if sides},
    )
