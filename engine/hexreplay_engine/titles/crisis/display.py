"""What the replay shows of the rules' state: words on counters, signs on the map, and tracks."""

from collections import Counter as Tally
from collections.abc import Iterable, Iterator
from functools import partial

from hexreplay_engine.mechanics.state import BOTH
from hexreplay_engine.model.hexes import Hex, Hexside, hexside
from hexreplay_engine.model.pieces import PieceId
from hexreplay_engine.problems import counted
from hexreplay_engine.referee.map_state import MapOutline, MapState
from hexreplay_engine.referee.state import MapSign
from hexreplay_engine.titledata.titles import GameSetup
from hexreplay_engine.titles.crisis import bridges, politics, replacements, supply, terms, victory
from hexreplay_engine.titles.crisis.state import CrisisState
from hexreplay_engine.titles.crisis.state_data import Mission
from hexreplay_engine.titles.crisis.terms import EGYPTIAN, ISRAELI, SIDES

_BOXES = {
    "ready": (terms.READY_1, terms.READY_2),
    "flown": (terms.FLOWN,),
    "on the Golan": (terms.GOLAN,),
}
_ROLES = {"strike": "strike", "cas": "support", "transport": "airlift"}


def conditions(state: CrisisState) -> dict[PieceId, str]:
    """Return one word for each counter, later kinds winning. Supply is as the phase began."""
    war, turn = state.war, state.turn
    sides, since = SIDES if state.board.turn else (), (state.phase_began, len(war.bridges))
    cut_off = state.reusing(
        "cut off", since, lambda: [u.id for s in sides for u in supply.cut_off(state, s)]
    )
    kinds: dict[str, Iterable[PieceId]] = {
        "aboard": war.riders,
        "hasty": war.hasty,
        "fired": turn.fired,
        "committed": turn.committed,
        "building": war.building,
        "no supply": [u for u in cut_off if terms.UNSUPPLIED not in state.unit(u).markers],
        "breakthru": turn.breakthru,
    }
    pieces = state.board.pieces
    return {unit: word for word, group in kinds.items() for unit in group if pieces[unit].hex}


def _aloft(state: CrisisState, mission: Mission) -> Iterator[MapSign]:
    if not (where := "".join(mission.where[:1]) or _stand_for(state, mission)):
        return
    roles = (
        (mission.planes, _ROLES[mission.verb]),
        (mission.escorts, "escort"),
        (mission.interceptors, "intercept"),
    )
    for planes, role in roles:
        for plane in planes:
            gone = "shot down" if state.unit(plane).status == "eliminated" else "aborted"
            yield MapSign(where, gone if plane in mission.out else role, piece=plane)


def _stand_for(state: CrisisState, mission: Mission) -> Hex:
    """A strike on a track or on airfields has no hex, so it is shown over a likely place."""
    zone = next((zone for zone in terms.ZONES if mission.target.startswith(zone.lower())), "")
    place = zone or ("El Tasa" if mission.side == EGYPTIAN else "Ismailia")
    return state.setup.map.landmark(place)[0]


def signs(state: CrisisState) -> tuple[MapSign, ...]:
    """Return the bridges, aircraft and other signs that are drawn on the map."""
    war = state.war
    beset = state.cached(BOTH, "beset", lambda: [bridges.beset(state, s) for s in SIDES])
    spans = [(where, bridge.side, bridge.turned) for where, bridge in war.bridges.items()]
    marks = (spans, beset, war.bridgeheads.copy(), war.wrecks.copy(), len(war.ruined_sites))
    found = state.reusing("signs", marks, lambda: _on_the_ground(state))
    return (*found, *_aloft(state, state.mission)) if state.mission else found


def _on_the_ground(state: CrisisState) -> tuple[MapSign, ...]:
    war, found = state.war, list[MapSign]()
    for where, bridge in war.bridges.items():
        contested = bridges.contested(state, where, bridge.side)
        price = None if contested else bridges.marker_cost(state, bridge, bridge.turned)
        text = "blocked" if not price else f"+{price.points:g}" if price.exact else ""
        found.append(MapSign(where, text, bridge.side))
    found += [MapSign(label, "bridgehead", side) for label, (side, _) in war.bridgeheads.items()]
    wrecks = Tally((wreck.hex, wreck.side) for wreck in war.wrecks)
    found += [
        MapSign(label, counted(count, "wreck"), side) for (label, side), count in wrecks.items()
    ]
    found += [MapSign(label, "destroyed") for label in sorted(war.ruined_sites)]
    return tuple(found)


def _of_side(state: CrisisState, side: str) -> dict[tuple[str, str], int | str]:
    war, found = state.war, dict[str, int | str]()
    for kind in ("radar", "SAM"):
        names = [kind] if side == ISRAELI else [f"{zone} {kind}" for zone in terms.ZONES]
        found[kind] = " / ".join([state.defences[name].shown for name in names])
    boxes = list(state.aircraft[side].values())
    counts = [(sum(map(boxes.count, at)), word) for word, at in _BOXES.items()]
    stocks = [(war.stocks.get((side, kind), 0), kind) for kind in replacements.GROUND]
    for name, figures in (("aircraft", counts), ("replacements", stocks)):
        if words := ", ".join([f"{number} {word}" for number, word in figures if number]):
            found[name] = words
    if side in war.met:
        air = counted(war.air_losses[side], "air step")
        found["losses"] = f"{war.ground_losses[side]} VP, {air}"
        found["sudden death"] = f"{len(war.met[side])} of 10"
    return {(side, name): value for name, value in found.items()}


def tracks(state: CrisisState) -> dict[tuple[str, str], int | str]:
    """Return the date, stocks and tracks that are shown beside the score."""
    war, boxes = state.war, [(track.down, track.boxes) for track in state.defences.values()]
    date = (state.board.turn, state.calendar.opening, len(state.earned_points), war.ceasefire)
    # The losses are shown only with the conditions that are met, and each of them earns points.
    stocks = (boxes, dict(war.stocks), war.met, war.met and len(state.earned_points))
    planes = {side: [*each.values()] for side, each in state.aircraft.items()}

    def gather() -> dict[tuple[str, str], int | str]:
        found = state.reusing("war", date, lambda: _of_the_war(state)).copy()
        for side in SIDES:
            inputs = (stocks, planes[side])
            found |= state.reusing((side, "tracks"), inputs, partial(_of_side, state, side))
        return found

    return state.reusing("tracks", (date, stocks, planes), gather)


def _of_the_war(state: CrisisState) -> dict[tuple[str, str], int | str]:
    found: dict[tuple[str, str], int | str] = {}
    if row := state.calendar.row(state.board.turn):
        found["", "October"] = row.replace(" ", ", ")
    total = victory.total(state.totals())
    found["", terms.VP_TOTAL] = f"{total:+}".replace("-", "−") if total else 0
    if state.war.ceasefire or state.war.violations:
        found["", "ceasefire after turn"] = politics.last_turn(state)
    return found


def outline(setup: GameSetup, ground: MapState) -> MapOutline:
    """Return the sites and boundaries that are drawn on the map."""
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
    passes = [h for name in ("Giddi Pass", "Mitla Pass") for h in setup.map.landmark(name)]
    limits = {"SAM belt": rim(regions["SAM belt"]), "radar boundary": rim(regions["Ismailia zone"])}
    return MapOutline(
        {name: sorted(hexes) for name, hexes in drawn.items() if hexes} | {"pass": passes},
        limits={name: sorted(sides) for name, sides in limits.items() if sides},
    )
